//! Turns Lua's errors and stacks into faults.

use super::peek::Peeked;
use super::show::show;
use crate::api::{Plugin, Value};
use crate::fault::{Fault, FaultKind, Frame, Local};
use crate::runtime::TOP_LEVEL;
use crate::runtime::extent::{Extent, MOST_LOCALS};
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_char, c_int, c_void};

/// The name of every chunk that is not the script's own. Stacks and profiles leave these out.
pub const PRELUDE_CHUNK: &str = "=[minos]";
/// `require` looks no further up the stack. Lua refuses to nest 200 modules, of two levels each.
const MOST_LEVELS_SEARCHED: c_int = 400;

unsafe extern "C" {
    fn minos_note_return(function: *const c_void, instruction: *const c_void);
    fn minos_last_return(line: &mut c_int) -> *const c_char;
}

#[inline]
pub fn forget_last_return() {
    // SAFETY: null stands for none.
    unsafe { minos_note_return(std::ptr::null(), std::ptr::null()) }
}

/// The file and line at which the host's last call returned.
///
/// # Safety
/// No Lua has run on this thread since, and the instance is alive.
pub unsafe fn last_return() -> Option<(String, u32)> {
    let mut line = 0;
    // SAFETY: nothing has been collected since the function returned.
    let chunk = unsafe { CStr::from_ptr(minos_last_return(&mut line).as_ref()?) };
    Some((
        chunk.to_str().ok()?.strip_prefix('@')?.to_owned(),
        line as u32,
    ))
}

/// The script's functions on the stack, innermost first, and the price of showing their variables.
/// Lua allocates nothing for this.
///
/// # Safety
/// `state` is a live Lua thread.
pub unsafe fn frames(state: *mut lua_State) -> (Vec<Frame>, i64) {
    let mut frames = Vec::new();
    let mut fuel = 0;
    // SAFETY: `lua_Debug` is plain data that Lua fills in, with pointers to strings that outlive
    // this function.
    unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        for level in 0..4 * Fault::MAX_FRAMES {
            if frames.len() == Fault::MAX_FRAMES
                || ffi::lua_getstack(state, level as _, &mut info) == 0
            {
                break;
            }
            ffi::lua_getinfo(state, c"Sln".as_ptr(), &mut info);
            let source = CStr::from_ptr(info.source).to_string_lossy();
            if info.currentline <= 0 || source == PRELUDE_CHUNK {
                continue;
            }
            let function = match info.name.is_null() {
                false => crate::text::shortened(&start_of(info.name), 80),
                true if info.linedefined == 0 => TOP_LEVEL.to_owned(),
                true => String::new(),
            };
            let file = source
                .strip_prefix('@')
                .map(|file| crate::text::shortened(file, 300));
            let line = file.is_some().then_some(info.currentline as u32);
            let locals = locals(state, &info, &mut fuel);
            frames.push(Frame {
                function,
                file,
                line,
                locals,
            });
        }
    }
    (frames, fuel)
}

/// The variables of a call that are not functions. Adds the price of showing them to `fuel`.
unsafe fn locals(state: *mut lua_State, call: &ffi::lua_Debug, fuel: &mut i64) -> Vec<Local> {
    // SAFETY: the caller has `call` from `lua_getstack`, and Lua does not run here.
    let mut peeked = unsafe { Peeked::locals(state, call) };
    peeked.retain(|(_, value)| !matches!(value, Peeked::LuaFunction(_) | Peeked::CFunction));
    let mut locals = Vec::new();
    for &(name, value) in &peeked[peeked.len().saturating_sub(MOST_LOCALS)..] {
        let shown = show(value, Extent::BRIEF);
        *fuel += shown.fuel;
        locals.push(Local {
            // SAFETY: a variable's name is a C string.
            name: unsafe { start_of(name) },
            value: shown.text,
        });
    }
    locals
}

/// A file whose code is on the stack.
pub struct RunningFile<'a> {
    pub file: &'a str,
    /// Whether the code is outside any function, so that the file is being loaded.
    pub is_top_level: bool,
}

/// The file of each call on the stack, innermost first.
///
/// # Safety
/// `state` is a live Lua thread, and the results are dropped before any of those calls returns.
pub unsafe fn files_on_stack<'a>(state: *mut lua_State) -> impl Iterator<Item = RunningFile<'a>> {
    // SAFETY: `lua_Debug` is plain data that Lua fills in, and a running function keeps its
    // chunk's name alive.
    let calls = (0..MOST_LEVELS_SEARCHED).map_while(move |level| unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        (ffi::lua_getstack(state, level, &mut info) != 0).then(|| {
            ffi::lua_getinfo(state, c"S".as_ptr(), &mut info);
            (CStr::from_ptr(info.source), info.linedefined == 0)
        })
    });
    calls.filter_map(|(chunk, is_top_level)| {
        let file = chunk.to_str().ok()?.strip_prefix('@')?;
        Some(RunningFile { file, is_top_level })
    })
}

/// The first bytes of a C string. A function's name can be as long as any string of the script.
unsafe fn start_of(text: *const c_char) -> String {
    // SAFETY: the caller's string goes on until its zero.
    let bytes = (0..100).map(|index| unsafe { *text.cast::<u8>().add(index) });
    String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned()
}

/// A value that was raised, as a message.
pub fn error_text(raised: Value) -> String {
    match raised {
        Value::Text(text) => text,
        other => other.to_string(),
    }
}

/// Moves the `file:line:` that Lua puts before a message into the fault's own fields.
pub fn fault_from(kind: FaultKind, mut message: &str, plugin: &Plugin) -> Box<Fault> {
    let mut fault = Fault::new(kind, "");
    // An error that passed through `coroutine.wrap` has several, the innermost last.
    while let Some((file, line, rest)) = split_place(message) {
        if plugin.sources().contains_key(file) {
            fault.file = Some(file.to_owned());
            fault.line = Some(line);
        } else if file != &PRELUDE_CHUNK[1..] {
            break;
        }
        message = rest;
    }
    fault.message = message.to_owned();
    fault
}

fn split_place(message: &str) -> Option<(&str, u32, &str)> {
    let (place, rest) = message.split_once(": ")?;
    let (file, line) = place.rsplit_once(':')?;
    Some((file, line.parse().ok()?, rest))
}
