//! Lua 5.5, metered inside the VM (see `vm/edits.rs`).
//!
//! mlua makes and owns each state. Once a script is in it, only the raw API touches it,
//! under `lua_pcall`.

mod binder;
mod chunks;
mod hints;
mod meter;
mod peek;
mod portable;
mod profiler;
mod prompt;
mod random;
mod require;
mod show;
mod trace;

use super::{TOP_LEVEL, per_thread};
use crate::api::{Agent, EntryPoint, Evaluation, Host, Plugin, Program, Role, Value};
use crate::fault::{Fallible, Fault, FaultKind};
use binder::Bindings;
use meter::{Heap, Sandbox, meter};
use mlua::chunk::ChunkMode;
use mlua::ffi::{self, lua_State};
use mlua::{Lua, LuaOptions, StdLib};
use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

// The main thread's stack keeps these between calls, so that a call allocates nothing outside
// protected mode.
const HANDLER_SLOT: c_int = 1;
const GLOBALS_SLOT: c_int = 2;
const FIRST_ENTRY_NAME_SLOT: c_int = 3;

const ANONYMOUS: &str = "(anonymous)";

/// No one pays for reading an answer, and no fault shows more of one than this.
const MAX_ANSWER_BYTES: usize = 4096;

pub fn compile<R: Role>(plugin: &Plugin) -> Box<dyn Program<R>> {
    Box::new(Script {
        plugin: plugin.clone(),
        bindings: per_thread(Bindings::new),
    })
}

pub fn syntax_error(plugin: &Plugin) -> Option<Box<Fault>> {
    meter().open();
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default()).ok()?;
    let source = chunks::without_shebang(plugin.main_source());
    let chunk = lua.load(source).set_name("@main.lua");
    let message = match chunk.set_mode(ChunkMode::Text).into_function().err()? {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    };
    let fault = trace::fault_from(FaultKind::Load, &message, plugin);
    Some(hints::add(fault, &[], plugin))
}

/// Lua is compiled by each instance, on its own fuel.
struct Script<R> {
    plugin: Plugin,
    bindings: Rc<Bindings<R>>,
}

impl<R: Role> Program<R> for Script<R> {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        let mut instance = Instance::new(self, host).map_err(cannot_start)?;
        // SAFETY: the stack has room, and pushing a C function without upvalues allocates nothing.
        unsafe { ffi::lua_pushcfunction(instance.state, chunks::run_main::<R>) };
        instance.run(host, TOP_LEVEL, 0)?;
        Ok(Box::new(instance))
    }

    fn start_for_tests(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        Ok(Box::new(Instance::new(self, host).map_err(cannot_start)?))
    }
}

fn cannot_start(error: mlua::Error) -> Box<Fault> {
    Fault::new(FaultKind::Load, format!("cannot start Lua: {error}"))
}

struct Instance<R> {
    state: *mut lua_State,
    /// The meter and the allocator point into this.
    sandbox: Rc<Sandbox>,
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
        lua.load(include_str!("prelude.lua"))
            .set_name(trace::PRELUDE_CHUNK)
            .exec()?;
        // SAFETY: no script has run and the meter is open, so the pushes outside protected
        // mode cannot raise.
        unsafe {
            lua.exec_raw::<()>((), |main| {
                state = main;
                script.bindings.install(main);
                random::install::<R>(main);
                require::install::<R>(main, &script.plugin);
            })?;
            ffi::lua_settop(state, 0);
            ffi::lua_pushcfunction(state, describe_error);
            ffi::lua_pushglobaltable(state);
            for entry in R::ENTRIES {
                ffi::lua_pushlstring(state, entry.name.as_ptr().cast(), entry.name.len());
            }
            let mut inner_data = ptr::null_mut();
            let inner = ffi::lua_getallocf(state, &mut inner_data);
            let sandbox = Rc::new(Sandbox {
                plugin: script.plugin.clone(),
                host: Default::default(),
                stop: Default::default(),
                error: Default::default(),
                profiler: host.profile.is_some().then(RefCell::default),
                outgoing: Default::default(),
                free_source_bytes: chunks::free_source_bytes(&script.plugin, host).into(),
                syntax_error: Default::default(),
                is_seeded: Default::default(),
                prompt: Default::default(),
                heap: Heap {
                    inner,
                    inner_data,
                    cap: host.memory_cap() as i64,
                    used: 0.into(),
                    refused: None.into(),
                },
            });
            let heap = ptr::from_ref(&sandbox.heap).cast_mut();
            ffi::lua_setallocf(state, meter::allocate, heap.cast());
            Ok(Self {
                state,
                sandbox,
                _lua: lua,
                bindings: script.bindings.clone(),
            })
        }
    }

    /// Pushes the global of that name, without metamethods, and gives its type.
    fn push_entry(&self, entry: &EntryPoint) -> c_int {
        // SAFETY: the slots were filled in `new`; a raw read cannot raise.
        unsafe {
            ffi::lua_pushvalue(self.state, FIRST_ENTRY_NAME_SLOT + entry.index as c_int);
            ffi::lua_rawget(self.state, GLOBALS_SLOT)
        }
    }

    /// Calls the value that lies on the stack under its arguments, on the host's fuel.
    #[inline]
    fn run(&mut self, host: &mut Host<R>, name: &str, arguments: c_int) -> Fallible<Value> {
        let sandbox = &*self.sandbox;
        let meter = meter();
        if let (Some(profiler), Some(profile)) = (&sandbox.profiler, &mut host.profile) {
            profiler
                .borrow_mut()
                .begin(host.fuel, &sandbox.plugin, profile);
        }
        meter.lend(sandbox, host.fuel, host.profile.is_some());
        sandbox.host.set(ptr::from_mut(host).cast());
        trace::forget_last_return();
        // SAFETY: the sandbox and the host outlive the call, and the meter forgets both
        // straight after it.
        let (status, left, value) = unsafe {
            let status = ffi::lua_pcall(self.state, arguments, 1, HANDLER_SLOT);
            let left = meter.left();
            meter.shut();
            let value = binder::read_up_to(self.state, -1, MAX_ANSWER_BYTES);
            ffi::lua_pop(self.state, 1);
            (status, left, value)
        };
        host.fuel = sandbox.stop.get().map_or(left, |stop| stop.fuel_left);
        if let (Some(profiler), Some(profile)) = (&sandbox.profiler, &mut host.profile) {
            profiler.borrow_mut().finish(host.fuel, profile);
        }
        if status == ffi::LUA_OK && sandbox.stop.get().is_none() {
            Ok(value)
        } else {
            Err(self.explain(value, name))
        }
    }

    #[cold]
    fn explain(&self, raised: Value, entry: &str) -> Box<Fault> {
        let sandbox = &self.sandbox;
        let stop = sandbox.stop.get().map(|stop| stop.fault.clone());
        let mut fault = stop
            .or(sandbox.error.take())
            .unwrap_or_else(|| Fault::error(trace::error_text(raised)));
        // Lua names a function by how it was called, which it cannot see for the outermost.
        let is_whole = fault.stack.len() < Fault::MAX_FRAMES;
        for (height, frame) in fault.stack.iter_mut().rev().enumerate() {
            if frame.function.is_empty() {
                let is_outermost = is_whole && height == 0;
                frame.function = if is_outermost { entry } else { ANONYMOUS }.to_owned();
            }
        }
        hints::add(fault, &self.bindings.names, &sandbox.plugin)
    }
}

impl<R: Role> Agent<R> for Instance<R> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        let found = self.push_entry(entry);
        // SAFETY: one value was just pushed.
        unsafe { ffi::lua_pop(self.state, 1) };
        found == ffi::LUA_TFUNCTION
    }

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value> {
        self.push_entry(entry);
        self.run(host, entry.name, 0)
    }

    fn evaluate(&mut self, host: &mut Host<R>, entry: &EntryPoint, source: &str) -> Evaluation {
        self.sandbox.prompt.replace(source.to_owned());
        // SAFETY: the stack has room, and neither push allocates.
        unsafe {
            ffi::lua_pushcfunction(self.state, prompt::evaluate);
            ffi::lua_pushvalue(self.state, GLOBALS_SLOT);
        }
        self.push_entry(entry);
        match self.run(host, ANONYMOUS, prompt::ARGUMENT_COUNT) {
            Ok(_) => Evaluation::Value(self.sandbox.prompt.take()),
            Err(fault) if self.sandbox.stop.get().is_some() => Evaluation::Fatal(fault),
            Err(fault) => Evaluation::Mistake(fault),
        }
    }

    fn place_of_answer(&self) -> Option<(String, u32)> {
        // SAFETY: any later call or drop on this thread has forgotten the place, or put
        // its own there.
        unsafe { trace::last_return() }
    }
}

impl<R> Drop for Instance<R> {
    /// mlua closes the state after this; with the meter shut, no finaliser gets past its
    /// first instruction.
    fn drop(&mut self) {
        meter().shut();
        trace::forget_last_return();
        let heap = &self.sandbox.heap;
        // SAFETY: this is the allocator that the state had, and after it nothing points
        // into the sandbox.
        unsafe { ffi::lua_setallocf(self.state, heap.inner, heap.inner_data) };
    }
}

/// The message handler: records the error while its stack is still there.
unsafe extern "C-unwind" fn describe_error(state: *mut lua_State) -> c_int {
    // SAFETY: `__tostring` may raise, so it runs before anything is owned; it runs on the
    // script's fuel.
    unsafe {
        if ffi::lua_type(state, 1) != ffi::LUA_TSTRING {
            ffi::luaL_tolstring(state, 1, ptr::null_mut());
        }
        if let (Some(sandbox), Value::Text(message)) =
            (meter().sandbox().as_ref(), binder::read(state, -1))
        {
            let is_syntax_error = sandbox.syntax_error.borrow().as_ref() == Some(&message);
            let kind = if is_syntax_error {
                FaultKind::Load
            } else {
                FaultKind::Error
            };
            let fault = trace::fault_from(kind, &message, &sandbox.plugin);
            let (frames, fuel) = trace::frames(state);
            sandbox.error.set(Some(fault.with_stack(frames)));
            // `load` passes its syntax errors through here too, and the script goes on, so the work
            // must be paid for.
            meter().charge(500 + message.len() as i64 / 2 + fuel);
        }
    }
    1
}
