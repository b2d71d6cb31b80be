//! Host functions as plain Lua C functions, which cost half of mlua's safe wrappers.
//!
//! Lua unwinds with `longjmp`, so nothing with a destructor may be alive across a call
//! that can raise.

use super::meter::{Meter, Sandbox, meter, minos_throw};
use super::peek::Peeked;
use super::show::{Shown, show};
use crate::api::{Args, Binder, Body, Bulk, Host, Kind, Meta, Output, Reader, Role, Value};
use crate::fault::Fallible;
use crate::runtime::extent::Extent;
use mlua::ffi::{self, lua_State};
use std::any::Any;
use std::ffi::{CStr, CString, c_int, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

/// What the VM adds for any C call and its one result. Host functions are spared it: they have one
/// price everywhere.
const C_CALL_FUEL: i64 = 6;

/// `MinosCall` in vm/meter.c.
#[repr(C)]
struct CallStart {
    meter: &'static Meter,
    upvalue: *const c_void,
    /// How many of the first arguments are integers.
    integer_count: c_int,
    integers: [MaybeUninit<i64>; 5],
}

unsafe extern "C" {
    fn minos_begin_call(state: *mut lua_State, call: *mut c_void);
}

/// A role's declarations, ready to be put in any number of instances.
pub struct Bindings<R> {
    pub names: Vec<&'static str>,
    constants: Vec<(CString, i32)>,
    functions: Vec<HostFunction>,
    role: PhantomData<R>,
}

struct HostFunction {
    name: CString,
    call: ffi::lua_CFunction,
    /// The function's upvalue points to this.
    declaration: Box<dyn Any>,
}

impl<R: Role> Bindings<R> {
    pub fn new() -> Self {
        let mut bindings = Self {
            names: Vec::new(),
            constants: Vec::new(),
            functions: Vec::new(),
            role: PhantomData,
        };
        R::declare_all(&mut bindings);
        bindings
    }

    /// # Safety
    /// Runs in protected mode, and `self` outlives the instance.
    pub unsafe fn install(&self, state: *mut lua_State) {
        // SAFETY: each round pushes one value and pops it.
        unsafe {
            for (name, value) in &self.constants {
                ffi::lua_pushinteger(state, (*value).into());
                ffi::lua_setglobal(state, name.as_ptr());
            }
            for function in &self.functions {
                let declaration = ptr::from_ref(&*function.declaration).cast::<c_void>();
                ffi::lua_pushlightuserdata(state, declaration.cast_mut());
                ffi::lua_pushcclosure(state, function.call, 1);
                ffi::lua_setglobal(state, function.name.as_ptr());
            }
        }
    }

    fn name(&mut self, name: &'static str) -> CString {
        self.names.push(name);
        CString::new(name).unwrap_or_default()
    }

    fn add<A: Args, T: Output, F: Body<R, A, T>>(&mut self, meta: Meta, body: F) {
        let name = self.name(meta.name());
        self.functions.push(HostFunction {
            name,
            call: call_function::<R, A, T, F>,
            declaration: Box::new((meta, body)),
        });
    }
}

impl<R: Role> Binder<R> for Bindings<R> {
    fn constant(&mut self, name: &'static str, value: i32, _doc: &'static str) {
        let name = self.name(name);
        self.constants.push((name, value));
    }

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<R, A, T>) {
        self.add(meta, body);
    }

    fn script_function<A: Args>(&mut self, meta: Meta, body: impl Body<R, A, String>) {
        self.add(meta, body);
    }

    fn bulk(&mut self, meta: Meta, bulk: Bulk<R>) {
        let name = self.name(meta.name());
        self.functions.push(HostFunction {
            name,
            call: call_bulk::<R>,
            declaration: Box::new((meta, bulk)),
        });
    }
}

/// Runs `work` on the host with the VM's fuel, and unwinds if it faults.
///
/// # Safety
/// Called from a C function of an instance in role `R`, with nothing to drop in the caller. `work`
/// must not make Lua allocate, since a finaliser could then borrow the host again.
#[inline(always)]
pub unsafe fn with_host<'a, R: Role, T>(
    state: *mut lua_State,
    work: impl FnOnce(&mut Host<R>, &'a Sandbox) -> Fallible<T>,
) -> T {
    // SAFETY: passed on from the caller.
    unsafe { with_meter(state, meter(), work) }
}

#[inline(always)]
unsafe fn with_meter<'a, R: Role, T>(
    state: *mut lua_State,
    meter: &Meter,
    work: impl FnOnce(&mut Host<R>, &'a Sandbox) -> Fallible<T>,
) -> T {
    // SAFETY: fuel is never positive without a lent sandbox, whose host is alive for the call.
    unsafe {
        let left = meter.left();
        if left >= 0 {
            let sandbox = &*meter.sandbox();
            let host = &mut *sandbox.host.get().cast::<Host<R>>();
            host.fuel = left;
            let result = work(host, sandbox);
            meter.set_left(host.fuel);
            match result {
                Ok(value) => return value,
                Err(fault) => sandbox.stop(state, fault),
            }
        }
        minos_throw(state)
    }
}

unsafe extern "C-unwind" fn call_function<R: Role, A: Args, T: Output, F: Body<R, A, T>>(
    state: *mut lua_State,
) -> c_int {
    // SAFETY: `Bindings::add` paired this instantiation with an upvalue of this type.
    unsafe {
        if matches!(A::KINDS, [Kind::Words]) {
            join_arguments(state, Quoting::Plain);
        }
        let mut call = MaybeUninit::<CallStart>::uninit();
        minos_begin_call(state, call.as_mut_ptr().cast());
        let call = call.assume_init_ref();
        let (meta, body) = &*call.upvalue.cast::<(Meta, F)>();
        let value = with_meter::<R, _>(state, call.meter, |host, _| {
            let mut arguments = Arguments {
                state,
                call,
                index: 0,
            };
            host.invoke(meta, |host| body(host, A::read(&mut arguments, meta)?))
        });
        let results = push(state, value.into_value());
        call.meter.refund(C_CALL_FUEL + i64::from(results));
        results
    }
}

unsafe extern "C-unwind" fn call_bulk<R: Role>(state: *mut lua_State) -> c_int {
    // SAFETY: `Bindings::bulk` paired this instantiation with an upvalue of this type.
    unsafe {
        let (meta, bulk) =
            &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<(Meta, Bulk<R>)>();
        let length = with_host::<R, _>(state, |host, _| host.invoke(meta, bulk.measure));
        // Making the table can run a finaliser, which can use the buffer too, so the buffer is
        // filled afterwards.
        ffi::lua_createtable(state, length as c_int, 0);
        let bytes = with_host::<R, _>(state, |host, sandbox| {
            let mut bytes = sandbox.outgoing.take();
            bytes.resize(length, 0);
            (bulk.fill)(&host.role, &mut bytes);
            Ok(bytes)
        });
        // The table has room for them all, so this neither allocates nor raises.
        for (index, &byte) in (1..).zip(&bytes) {
            ffi::lua_pushinteger(state, byte.into());
            ffi::lua_rawseti(state, -2, index);
        }
        (*meter().sandbox()).outgoing.replace(bytes);
        meter().refund(C_CALL_FUEL + 1);
        1
    }
}

/// How a string is shown when it is not inside a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Plain,
    Quoted,
}

/// Puts one string before all the arguments. It shows them as Lua's own `print` would, except that
/// a table without `__tostring` shows its contents.
///
/// # Safety
/// As for [`with_host`].
pub unsafe fn join_arguments(state: *mut lua_State, quoting: Quoting) {
    // SAFETY: at most five values are pushed above the arguments.
    unsafe {
        let count = ffi::lua_gettop(state);
        ffi::luaL_checkstack(state, 5, ptr::null());
        ffi::lua_pushstring(state, c"".as_ptr());
        for index in 1..=count {
            ffi::lua_pushstring(state, if index == 1 { c"" } else { c"\t" }.as_ptr());
            let is_spelt_out = match ffi::lua_type(state, index) {
                ffi::LUA_TTABLE => !has_tostring(state, index),
                ffi::LUA_TSTRING => quoting == Quoting::Quoted,
                _ => false,
            };
            if is_spelt_out {
                let Shown { text, fuel } = show(Peeked::on_stack(state, index), Extent::PRINTED);
                meter().charge(fuel);
                push(state, Value::Text(text));
            } else {
                ffi::luaL_tolstring(state, index, ptr::null_mut());
            }
            ffi::lua_concat(state, 3);
        }
        ffi::lua_insert(state, 1);
    }
}

unsafe fn has_tostring(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: the field is pushed only if it is there.
    unsafe {
        let is_there =
            ffi::luaL_getmetafield(state, index, c"__tostring".as_ptr()) != ffi::LUA_TNIL;
        ffi::lua_pop(state, is_there.into());
        is_there
    }
}

/// Pushes a value, and says how many slots it took.
///
/// # Safety
/// As for [`with_host`].
#[inline(always)]
pub unsafe fn push(state: *mut lua_State, value: Value) -> c_int {
    // SAFETY: a C function has room for a result, and text is moved out of this frame before
    // Lua copies it.
    unsafe {
        match value {
            Value::Nothing | Value::Other(_) => return 0,
            Value::Bool(flag) => ffi::lua_pushboolean(state, flag.into()),
            Value::Int(whole) => ffi::lua_pushinteger(state, whole),
            Value::Float(float) => ffi::lua_pushnumber(state, float),
            Value::Text(text) => {
                // Lua copies the bytes before it runs any finaliser that could replace them.
                let (start, length) = {
                    let mut outgoing = (*meter().sandbox()).outgoing.borrow_mut();
                    *outgoing = text.into_bytes();
                    (outgoing.as_ptr(), outgoing.len())
                };
                ffi::lua_pushlstring(state, start.cast(), length);
            }
        }
    }
    1
}

/// Reads a stack slot without coercing it, and so without raising.
///
/// # Safety
/// `index` is an acceptable index of `state`.
#[inline]
pub unsafe fn read(state: *mut lua_State, index: c_int) -> Value {
    // SAFETY: passed on from the caller.
    unsafe { read_up_to(state, index, usize::MAX) }
}

/// [`read`], cutting text short.
#[inline]
pub unsafe fn read_up_to(state: *mut lua_State, index: c_int, most_bytes: usize) -> Value {
    // SAFETY: each accessor matches the slot's type; type names are static.
    unsafe {
        if ffi::lua_isinteger(state, index) != 0 {
            return Value::Int(ffi::lua_tointeger(state, index));
        }
        match ffi::lua_type(state, index) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Value::Nothing,
            ffi::LUA_TBOOLEAN => Value::Bool(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TNUMBER => Value::Float(ffi::lua_tonumber(state, index)),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, index, &mut length);
                let bytes = std::slice::from_raw_parts(start.cast(), length.min(most_bytes));
                Value::Text(String::from_utf8_lossy(bytes).into_owned())
            }
            other => Value::Other(
                CStr::from_ptr(ffi::lua_typename(state, other))
                    .to_str()
                    .unwrap_or_default(),
            ),
        }
    }
}

struct Arguments<'a> {
    state: *mut lua_State,
    call: &'a CallStart,
    index: c_int,
}

impl Reader for Arguments<'_> {
    fn value(&mut self, _kind: Kind) -> Fallible<Value> {
        self.index += 1;
        // SAFETY: no function has more parameters than a C function has acceptable indices.
        Ok(unsafe { read(self.state, self.index) })
    }

    #[inline(always)]
    fn whole(&mut self, _kind: Kind) -> Fallible<i64> {
        self.index += 1;
        // SAFETY: the VM has written that many integers; otherwise as for `value`.
        unsafe {
            if self.index <= self.call.integer_count {
                return Ok(self.call.integers[self.index as usize - 1].assume_init());
            }
            read_whole(self.state, self.index)
        }
    }
}

#[cold]
unsafe fn read_whole(state: *mut lua_State, index: c_int) -> Fallible<i64> {
    // SAFETY: passed on from the caller.
    let value = unsafe { read(state, index) };
    value
        .as_whole()
        .ok_or_else(|| value.mismatch("a whole number"))
}
