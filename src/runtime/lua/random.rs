//! Seeds Lua's own `math.random` from the role's stream.
//!
//! The wrappers call Lua's functions directly, in the same frame, so that an error names the
//! script's line.

use super::binder::with_host;
use crate::api::Role;
use mlua::ffi::{self, lua_State};
use std::ffi::c_int;

/// With the price of the call itself, this comes to about that of `random(n)`.
const DRAW_FUEL: u64 = 14;

// The first upvalue of each wrapper is the generator's state, since that is where Lua's
// functions look for it.
const STOCK_RANDOM: c_int = ffi::lua_upvalueindex(2);
const STOCK_RANDOMSEED: c_int = ffi::lua_upvalueindex(3);

/// # Safety
/// Runs in protected mode, before any script.
pub unsafe fn install<R: Role>(state: *mut lua_State) {
    let wrappers: [(_, ffi::lua_CFunction); 2] =
        [(c"random", random::<R>), (c"randomseed", randomseed::<R>)];
    // SAFETY: the library is as Lua made it, and the stack is put back.
    unsafe {
        ffi::lua_getglobal(state, c"math".as_ptr());
        let math = ffi::lua_gettop(state);
        for (name, _) in wrappers {
            ffi::lua_getfield(state, math, name.as_ptr());
        }
        let stock_random = math + 1;
        let stock_randomseed = math + 2;
        for (name, wrapper) in wrappers {
            ffi::lua_getupvalue(state, stock_random, 1);
            ffi::lua_pushvalue(state, stock_random);
            ffi::lua_pushvalue(state, stock_randomseed);
            ffi::lua_pushcclosure(state, wrapper, 3);
            ffi::lua_setfield(state, math, name.as_ptr());
        }
        ffi::lua_settop(state, math - 1);
    }
}

/// Every call draws from the host, which faults if the role may not. Only the first
/// uses what it drew.
unsafe extern "C-unwind" fn random<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua, with the upvalues that `install` gave it.
    unsafe {
        let seed = draw::<R>(state);
        if !mark_as_seeded::<R>(state) {
            ffi::lua_pushvalue(state, STOCK_RANDOMSEED);
            ffi::lua_pushinteger(state, seed);
            ffi::lua_call(state, 1, 0);
        }
        ffi::lua_tocfunction(state, STOCK_RANDOM).map_or(0, |stock| stock(state))
    }
}

unsafe extern "C-unwind" fn randomseed<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua, with the upvalues that `install` gave it.
    unsafe {
        mark_as_seeded::<R>(state);
        if ffi::lua_toboolean(state, 1) == 0 {
            ffi::lua_settop(state, 2);
            ffi::lua_pushinteger(state, draw::<R>(state));
            ffi::lua_replace(state, 1);
        }
        ffi::lua_tocfunction(state, STOCK_RANDOMSEED).map_or(0, |stock| stock(state))
    }
}

unsafe fn draw<R: Role>(state: *mut lua_State) -> i64 {
    // SAFETY: the callers are C functions with nothing to drop.
    unsafe {
        with_host::<R, _>(state, |host, _| {
            host.charge(DRAW_FUEL)?;
            Ok(host.stream("math.random")?.bits() as i64)
        })
    }
}

/// Says whether the generator had been seeded before.
unsafe fn mark_as_seeded<R: Role>(state: *mut lua_State) -> bool {
    // SAFETY: the callers are C functions with nothing to drop.
    unsafe { with_host::<R, _>(state, |_, sandbox| Ok(sandbox.is_seeded.replace(true))) }
}
