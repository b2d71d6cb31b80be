//! Lua 5.5, metered inside the VM (see `vm/edits.rs`).
//!
//! mlua makes and owns each state. Once a script is in it, only the raw API touches it, under `lua_pcall`.

mod binder;
mod chunks;
mod meter;
mod portable;
mod profiler;
mod trace;

use super::{TOP_LEVEL, per_thread, suggest_name};
use crate::api::{Agent, Entry, Host, Plugin, Program, Role, Value};
use crate::fault::{Fallible, Fault, FaultKind};
use binder::{Bindings, with_host};
use meter::{Heap, Session, meter};
use mlua::ffi::{self, lua_State};
use mlua::{Lua, LuaOptions, StdLib};
use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

// The main thread's stack keeps these between calls, so that a call allocates nothing outside protected mode.
const HANDLER_SLOT: c_int = 1;
const GLOBALS_SLOT: c_int = 2;
const FIRST_ENTRY_NAME_SLOT: c_int = 3;

/// No one pays for reading an answer, and no fault shows more of one than this.
const MAX_ANSWER_BYTES: usize = 4096;

pub fn compile<R: Role>(plugin: &Plugin) -> Box<dyn Program<R>> {
    Box::new(Script {
        plugin: plugin.clone(),
        bindings: per_thread(Bindings::new),
    })
}

/// Lua is compiled by each instance, on its own fuel.
struct Script<R> {
    plugin: Plugin,
    bindings: Rc<Bindings<R>>,
}

impl<R: Role> Program<R> for Script<R> {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        let created = Instance::new(self, host);
        let mut instance = created
            .map_err(|error| Fault::new(FaultKind::Load, format!("cannot start Lua: {error}")))?;
        // SAFETY: the stack has room, and pushing a C function without upvalues allocates nothing.
        unsafe { ffi::lua_pushcfunction(instance.state, chunks::run_main::<R>) };
        instance.run(host, TOP_LEVEL)?;
        Ok(Box::new(instance))
    }
}

struct Instance<R> {
    state: *mut lua_State,
    /// The meter and the allocator point into it.
    session: Rc<Session>,
    _lua: Lua,
    bindings: Rc<Bindings<R>>,
}

impl<R: Role> Instance<R> {
    fn new(script: &Script<R>, host: &Host<R>) -> mlua::Result<Self> {
        meter().open();
        trace::forget_last_return();
        let libraries =
            StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let mut state = ptr::null_mut();
        // SAFETY: no script has run and the meter is open, so the pushes outside protected mode cannot raise.
        unsafe {
            let hooks = (
                lua.create_c_function(draw_seed::<R>)?,
                lua.create_c_function(chunks::load_module::<R>)?,
            );
            lua.load(include_str!("prelude.lua"))
                .set_name(trace::PRELUDE_CHUNK)
                .call::<()>(hooks)?;
            lua.exec_raw::<()>((), |main| {
                state = main;
                script.bindings.install(main);
            })?;
            ffi::lua_settop(state, 0);
            ffi::lua_pushcfunction(state, describe_error);
            ffi::lua_pushglobaltable(state);
            for entry in R::ENTRIES {
                ffi::lua_pushlstring(state, entry.name.as_ptr().cast(), entry.name.len());
            }
            let mut inner_data = ptr::null_mut();
            let inner = (ffi::lua_getallocf(state, &mut inner_data), inner_data);
            let session = Rc::new(Session {
                plugin: script.plugin.clone(),
                host: Default::default(),
                stop: Default::default(),
                error: Default::default(),
                profiler: host.profile.is_some().then(RefCell::default),
                outgoing: Default::default(),
                free_source_bytes: chunks::free_source_bytes(&script.plugin, host).into(),
                heap: Heap {
                    inner,
                    cap: host.memory_cap() as i64,
                    used: 0.into(),
                    refused: None.into(),
                },
            });
            let heap = ptr::from_ref(&session.heap).cast_mut();
            ffi::lua_setallocf(state, meter::allocate, heap.cast());
            Ok(Self {
                state,
                session,
                _lua: lua,
                bindings: script.bindings.clone(),
            })
        }
    }

    /// Pushes the global of that name, without metamethods, and gives its type.
    fn push_entry(&self, entry: &Entry) -> c_int {
        // SAFETY: the slots were filled in `new`; a raw read cannot raise.
        unsafe {
            ffi::lua_pushvalue(self.state, FIRST_ENTRY_NAME_SLOT + entry.index as c_int);
            ffi::lua_rawget(self.state, GLOBALS_SLOT)
        }
    }

    /// Calls the value on top of the stack, on the host's fuel.
    #[inline]
    fn run(&mut self, host: &mut Host<R>, name: &str) -> Fallible<Value> {
        let (session, meter) = (&*self.session, meter());
        if let (Some(profiler), Some(profile)) = (&session.profiler, &mut host.profile) {
            profiler
                .borrow_mut()
                .begin(host.fuel, &session.plugin, profile);
        }
        meter.lend(session, host.fuel, host.profile.is_some());
        session.host.set(ptr::from_mut(host).cast());
        trace::forget_last_return();
        // SAFETY: the session and the host outlive the call, and the meter forgets both straight after it.
        let (status, left, value) = unsafe {
            let status = ffi::lua_pcall(self.state, 0, 1, HANDLER_SLOT);
            let left = meter.left();
            meter.shut();
            let value = binder::read_up_to(self.state, -1, MAX_ANSWER_BYTES);
            ffi::lua_pop(self.state, 1);
            (status, left, value)
        };
        host.fuel = session.stop.get().map_or(left, |(_, left)| *left);
        if let (Some(profiler), Some(profile)) = (&session.profiler, &mut host.profile) {
            profiler.borrow_mut().finish(host.fuel, profile);
        }
        if status == ffi::LUA_OK && session.stop.get().is_none() {
            Ok(value)
        } else {
            Err(self.explain(value, name))
        }
    }

    #[cold]
    fn explain(&self, raised: Value, entry: &str) -> Box<Fault> {
        let session = &self.session;
        let stop = session.stop.get().map(|(fault, _)| fault.clone());
        let mut fault = stop
            .or(session.error.take())
            .unwrap_or_else(|| Fault::error(trace::error_text(raised)));
        // Lua names a function by how it was called, which it cannot see for the outermost.
        let outermost = fault
            .stack
            .len()
            .checked_sub(1)
            .filter(|&last| last + 1 < Fault::MAX_FRAMES);
        for (depth, frame) in fault
            .stack
            .iter_mut()
            .enumerate()
            .filter(|(_, frame)| frame.function.is_empty())
        {
            frame.function = if Some(depth) == outermost {
                entry
            } else {
                "(anonymous)"
            }
            .to_owned();
        }
        match trace::nil_global(&fault.message.clone()) {
            Some("os" | "io" | "debug" | "package") => {
                fault.with_hint("a strategy has no clock, files or environment")
            }
            Some(name) => suggest_name(fault, name, &self.bindings.names, &session.plugin),
            None => fault,
        }
    }
}

impl<R: Role> Agent<R> for Instance<R> {
    fn defines(&mut self, entry: &Entry) -> bool {
        let found = self.push_entry(entry);
        // SAFETY: one value was just pushed.
        unsafe { ffi::lua_pop(self.state, 1) };
        found == ffi::LUA_TFUNCTION
    }

    fn call(&mut self, host: &mut Host<R>, entry: &Entry) -> Fallible<Value> {
        self.push_entry(entry);
        self.run(host, entry.name)
    }

    fn place_of_answer(&self) -> Option<(String, u32)> {
        // SAFETY: any later call or drop on this thread has forgotten the place, or put its own there.
        unsafe { trace::last_return() }
    }
}

impl<R> Drop for Instance<R> {
    /// mlua closes the state after this; with the meter shut, no finaliser gets past its first instruction.
    fn drop(&mut self) {
        meter().shut();
        trace::forget_last_return();
        let (allocate, data) = self.session.heap.inner;
        // SAFETY: this is the allocator that the state had, and after it nothing points into the session.
        unsafe { ffi::lua_setallocf(self.state, allocate, data) };
    }
}

unsafe extern "C-unwind" fn draw_seed<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua, with room for a result.
    unsafe {
        let bits = with_host::<R, _>(state, |host, _| Ok(host.stream("math.random")?.bits()));
        ffi::lua_pushinteger(state, bits as i64);
    }
    1
}

/// The message handler: records the error while its stack is still there.
unsafe extern "C-unwind" fn describe_error(state: *mut lua_State) -> c_int {
    // SAFETY: `__tostring` may raise, so it runs before anything is owned; it runs on the script's fuel.
    unsafe {
        if ffi::lua_type(state, 1) != ffi::LUA_TSTRING {
            ffi::luaL_tolstring(state, 1, ptr::null_mut());
        }
        if let (Some(session), Value::Text(message)) =
            (meter().session().as_ref(), binder::read(state, -1))
        {
            // `load` passes its syntax errors through here too, so the copy must be paid for.
            let left = meter().left() - message.len() as i64 / 2 - 500;
            let fault = trace::fault_from(FaultKind::Error, &message, &session.plugin);
            session
                .error
                .set(Some(fault.with_stack(trace::frames(state))));
            meter().set_left(left);
        }
    }
    1
}
