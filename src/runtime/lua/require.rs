//! `require`, over the plugin's own files.
//!
//! It is a C function, so that a tail call of it leaves the calling module on the stack.

use super::binder::{self, with_host};
use super::meter::meter;
use super::{chunks, trace};
use crate::api::{Host, Plugin, Role, Value};
use crate::fault::Fallible;
use crate::runtime::modules;
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_int};

const PACKAGE: c_int = ffi::lua_upvalueindex(1);
const LOADED: c_int = ffi::lua_upvalueindex(2);
const PRELOAD: c_int = ffi::lua_upvalueindex(3);
/// The slot of the argument, which is the module's key in `package.loaded`.
const NAME: c_int = 1;

/// These are tried whatever a script has done to `package.path`.
const USUAL_TEMPLATES: [&str; 2] = ["?.lua", "?/init.lua"];
/// Trying a path costs this, and 1 for each of its bytes.
const FUEL_PER_TRY: usize = 20;
/// No file of a plugin has a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// The price of compiling stand_ins.lua.
const STAND_INS_FUEL: i64 = 500;

/// # Safety
/// Runs in protected mode, after the prelude and before any script.
pub unsafe fn install<R: Role>(state: *mut lua_State, plugin: &Plugin) {
    // SAFETY: the prelude has made these tables, and the closure takes all that is pushed.
    unsafe {
        ffi::lua_getglobal(state, c"package".as_ptr());
        ffi::lua_getfield(state, -1, c"loaded".as_ptr());
        // A strategy's own `math.lua` comes before the library.
        for library in [
            c"coroutine",
            c"math",
            c"package",
            c"string",
            c"table",
            c"utf8",
        ] {
            if plugin.sources().len() > 1
                && find_in(plugin, "", &library.to_string_lossy()).is_some()
            {
                ffi::lua_pushnil(state);
                ffi::lua_setfield(state, -2, library.as_ptr());
            }
        }
        ffi::lua_getfield(state, -2, c"preload".as_ptr());
        ffi::lua_pushcclosure(state, require::<R>, 3);
        ffi::lua_setglobal(state, c"require".as_ptr());
    }
}

unsafe extern "C-unwind" fn require<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua, with the upvalues that `install` gave it. Nothing here
    // has a destructor.
    unsafe {
        let name = ffi::luaL_checkstring(state, NAME);
        ffi::lua_settop(state, NAME);
        if push_entry_of(state, LOADED) {
            return 1;
        }
        if push_entry_of(state, PRELOAD) {
            return run_loader(state, ":preload:");
        }
        let Some(FoundModule { file, is_relative }) = search::<R>(state) else {
            let name = CStr::from_ptr(name);
            if name != c"io" && name != c"debug" {
                return ffi::luaL_error(state, c"module '%s' not found".as_ptr(), name.as_ptr());
            }
            push_stand_ins(state);
            return run_loader(state, ":preload:");
        };
        // A relative name means different files in different places, so the file's full
        // name is the key.
        if is_relative {
            let path = file.trim_end_matches(".lua").trim_end_matches("/init");
            binder::push(state, Value::Text(path.replace('/', ".")));
            ffi::lua_replace(state, NAME);
            if push_entry_of(state, LOADED) {
                return 1;
            }
        }
        refuse_cycle(state, file);
        let source = chunks::push_file::<R>(state, file);
        if source.contains("io.stdout") {
            define_io(state);
        }
        run_loader(state, file)
    }
}

/// Pushes what a table holds for the module, unless that is nil.
unsafe fn push_entry_of(state: *mut lua_State, table: c_int) -> bool {
    // SAFETY: the caller is `require`.
    unsafe {
        ffi::lua_pushvalue(state, NAME);
        let is_there = ffi::lua_gettable(state, table) != ffi::LUA_TNIL;
        if !is_there {
            ffi::lua_pop(state, 1);
        }
        is_there
    }
}

/// Calls the function on top of the stack, and keeps and returns the module that it makes.
unsafe fn run_loader(state: *mut lua_State, origin: &str) -> c_int {
    // SAFETY: the caller is `require`.
    unsafe {
        ffi::lua_pushvalue(state, NAME);
        ffi::lua_pushlstring(state, origin.as_ptr().cast(), origin.len());
        ffi::lua_call(state, 2, 1);
        // A module that returns nothing may have put itself in `package.loaded`.
        if ffi::lua_isnil(state, -1) != 0 && !push_entry_of(state, LOADED) {
            ffi::lua_pushboolean(state, 1);
        }
        ffi::lua_pushvalue(state, NAME);
        ffi::lua_pushvalue(state, -2);
        ffi::lua_settable(state, LOADED);
    }
    1
}

struct FoundModule<'a> {
    file: &'a str,
    /// Whether it was found from the folder of the file that asked for it.
    is_relative: bool,
}

unsafe fn search<'a, R: Role>(state: *mut lua_State) -> Option<FoundModule<'a>> {
    // SAFETY: the caller is `require`. The texts are copied only once nothing more can raise.
    unsafe {
        let caller = trace::files_on_stack(state)
            .next()
            .map_or("", |running| running.file);
        ffi::lua_getfield(state, PACKAGE, c"path".as_ptr());
        let found = with_host::<R, _>(state, |host, sandbox| {
            let [name, path] = [NAME, -1].map(|slot| match binder::read(state, slot) {
                Value::Text(text) => text,
                _ => String::new(),
            });
            resolve(
                host,
                &sandbox.plugin,
                &name,
                &path,
                modules::folder_of(caller),
            )
        });
        ffi::lua_settop(state, NAME);
        found
    }
}

/// `./name` is looked for beside the caller, then at the top. Any other name is looked for along
/// `package.path`, then at the top, then beside the caller.
fn resolve<'a, R: Role>(
    host: &mut Host<R>,
    plugin: &'a Plugin,
    name: &str,
    package_path: &str,
    beside: &str,
) -> Fallible<Option<FoundModule<'a>>> {
    let found =
        |file: Option<&'a str>, is_relative| file.map(|file| FoundModule { file, is_relative });
    let tries_in_a_folder = USUAL_TEMPLATES.len() + 1;
    let fuel =
        2 * tries_in_a_folder * (FUEL_PER_TRY + name.len() + beside.len()) + package_path.len();
    host.charge(fuel as u64)?;
    if name.starts_with("./") || name.starts_with("../") {
        let file = find_in(plugin, beside, name).or_else(|| find_in(plugin, "", name));
        return Ok(found(file, true));
    }
    let path = name.replace('.', "/");
    for template in package_path.split(';') {
        let added_bytes = template.matches('?').count().saturating_mul(path.len());
        host.charge((FUEL_PER_TRY + template.len() + added_bytes.min(1 << 60)) as u64)?;
        if added_bytes <= MAX_PATH_BYTES
            && let Some(file) = modules::find(plugin, &template.replace('?', &path))
        {
            return Ok(found(Some(file), false));
        }
    }
    let at_the_top = found(find_in(plugin, "", name), false);
    Ok(at_the_top.or_else(|| found(find_in(plugin, beside, name), true)))
}

/// The file that a name stands for in one folder. The name may also be the file's own,
/// with its suffix.
fn find_in<'a>(plugin: &'a Plugin, folder: &str, name: &str) -> Option<&'a str> {
    let dotted = name.trim_start_matches(['.', '/']);
    let climb = &name[..name.len() - dotted.len()];
    let path = format!("{climb}{}", dotted.replace('.', "/"));
    let paths = USUAL_TEMPLATES
        .into_iter()
        .map(|template| template.replace('?', &path));
    paths
        .chain([name.to_owned()])
        .find_map(|path| modules::find(plugin, &format!("{folder}{path}")))
}

/// Raises an error if a file is being loaded for the third time at once. Stock Lua lets a module
/// require itself, so one that guards against going round again still works.
unsafe fn refuse_cycle(state: *mut lua_State, file: &str) {
    // SAFETY: the caller is `require`. The message is moved into Lua before anything can raise.
    unsafe {
        let message = {
            let running = trace::files_on_stack(state).filter(|running| running.is_top_level);
            let mut loading: Vec<_> = running.map(|running| running.file).collect();
            loading.reverse();
            let is_same = |other: &&str| *other == file;
            match loading.iter().rposition(is_same) {
                Some(last) if loading[..last].contains(&file) => {
                    modules::cycle_message(&loading[last..])
                }
                _ => return,
            }
        };
        binder::push(state, Value::Text(message));
        ffi::lua_error(state)
    }
}

/// Libraries take `io.stdout` as they load. Until one does, `io` stays nil, which is how scripts
/// tell that they have no files.
unsafe fn define_io(state: *mut lua_State) {
    // SAFETY: the caller is `require`, and the stack is put back.
    unsafe {
        let top = ffi::lua_gettop(state);
        ffi::lua_pushglobaltable(state);
        ffi::lua_pushstring(state, c"io".as_ptr());
        if ffi::lua_rawget(state, top + 1) == ffi::LUA_TNIL {
            ffi::lua_pushstring(state, c"io".as_ptr());
            push_stand_ins(state);
            ffi::lua_pushvalue(state, -2);
            ffi::lua_call(state, 1, 1);
            ffi::lua_rawset(state, top + 1);
        }
        ffi::lua_settop(state, top);
    }
}

unsafe fn push_stand_ins(state: *mut lua_State) {
    const SOURCE: &str = include_str!("stand_ins.lua");
    // SAFETY: the caller is `require`. Loading fails only if the instance has been stopped, and
    // then the call raises.
    unsafe {
        meter().charge(STAND_INS_FUEL);
        chunks::compile(state, trace::PRELUDE_CHUNK, SOURCE);
    }
}
