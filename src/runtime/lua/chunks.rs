//! Compiles a plugin's own files: the main file, and the modules that it requires.

use super::binder::{self, with_host};
use super::trace;
use crate::api::{Host, Language, Plugin, Role};
use mlua::ffi::{self, lua_State};
use std::ffi::{CString, c_int};
use std::ptr;

/// Even a role that gets a fresh instance on every turn compiles this much for nothing.
const FREE_SOURCE_BYTES_EACH_TURN: usize = 64 << 10;
const SOURCE_BYTES_PER_FUEL: usize = 4;

/// Comments and layout are free as long as they are compiled once a game, or are short.
pub fn free_source_bytes<R>(plugin: &Plugin, host: &Host<R>) -> usize {
    if host.pays_for_instances {
        FREE_SOURCE_BYTES_EACH_TURN
    } else {
        FREE_SOURCE_BYTES_EACH_TURN + plugin.content_bytes()
    }
}

pub unsafe extern "C-unwind" fn run_main<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua with a lent sandbox.
    unsafe {
        push_file::<R>(state, Language::Lua.main_file());
        ffi::lua_call(state, 0, 0);
    }
    0
}

/// Compiles one of the plugin's files onto the stack, and gives its source. A syntax
/// error is raised.
///
/// # Safety
/// As for [`with_host`].
pub unsafe fn push_file<'a, R: Role>(state: *mut lua_State, file: &str) -> &'a str {
    // SAFETY: compiling can run finalisers, which can call the host, so the host is not
    // borrowed meanwhile.
    unsafe {
        let source = with_host::<R, _>(state, |host, sandbox| {
            let source = sandbox
                .plugin
                .sources()
                .get(file)
                .map_or("", String::as_str);
            let free_bytes = sandbox.free_source_bytes.get().min(source.len());
            sandbox.free_source_bytes.update(|left| left - free_bytes);
            host.charge(((source.len() - free_bytes) / SOURCE_BYTES_PER_FUEL) as u64)?;
            Ok(source)
        });
        let source = without_shebang(source);
        let is_sound = compile(state, &format!("@{file}"), source);
        if !is_sound {
            with_host::<R, _>(state, |_, sandbox| {
                let message = trace::error_text(binder::read(state, -1));
                sandbox.syntax_error.replace(Some(message));
                Ok(())
            });
            ffi::lua_error(state);
        }
        source
    }
}

/// The stock interpreter skips a `#!` line too.
pub fn without_shebang(source: &str) -> &str {
    if source.starts_with('#') {
        source.trim_start_matches(|c| c != '\n')
    } else {
        source
    }
}

/// Pushes the compiled source and gives true, or else pushes the error. It never raises.
///
/// # Safety
/// `state` is a live Lua thread with room on its stack.
pub unsafe fn compile(state: *mut lua_State, chunk_name: &str, source: &str) -> bool {
    let name = CString::new(chunk_name).unwrap_or_default();
    // SAFETY: loading is protected, so it returns rather than unwinds.
    let status = unsafe {
        ffi::luaL_loadbufferx(
            state,
            source.as_ptr().cast(),
            source.len(),
            name.as_ptr(),
            ptr::null(),
        )
    };
    status == ffi::LUA_OK
}
