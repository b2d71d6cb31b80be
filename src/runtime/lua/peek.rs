//! Reads Lua's values where they lie, through vm/peek.c. No Lua code runs, and nothing is
//! allocated or raised.
//!
//! A [`Peeked`] points into Lua's heap, so it must be dropped before Lua next runs or allocates.
//! That is the safety condition of the functions that make one.

use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;

/// `MinosValue` in vm/peek.c.
#[repr(C)]
struct RawValue {
    lua_type: c_int,
    is_integer: c_int,
    integer: i64,
    number: f64,
    text: *const u8,
    length: usize,
    object: *const c_void,
}

type Out = MaybeUninit<RawValue>;

unsafe extern "C" {
    fn minos_peek_stack(state: *mut lua_State, index: c_int, out: &mut Out);
    fn minos_peek_local(
        state: *mut lua_State,
        call: &ffi::lua_Debug,
        number: c_int,
        out: &mut Out,
    ) -> *const c_char;
    fn minos_count_slots(table: *const c_void) -> usize;
    fn minos_peek_slot(table: *const c_void, slot: usize, key: &mut Out, value: &mut Out) -> c_int;
    fn minos_peek_upvalue(function: *const c_void, index: c_int, out: &mut Out) -> *const c_char;
    fn minos_share_upvalue(
        state: *mut lua_State,
        function: *const c_void,
        index: c_int,
        owner: *const c_void,
        owner_index: c_int,
    );
}

#[derive(Clone, Copy)]
pub enum Peeked<'a> {
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
    Table(LuaTable),
    LuaFunction(LuaFunction<'a>),
    CFunction,
    /// A coroutine or a userdata, by the name of its type.
    Other(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LuaTable(*const c_void);

#[derive(Clone, Copy)]
pub struct LuaFunction<'a> {
    pub address: *const c_void,
    /// The name of its chunk, which is `@` and a path for a file.
    pub chunk: &'a [u8],
}

/// A local variable that a function has captured.
#[derive(Clone, Copy)]
pub struct Upvalue<'a> {
    pub name: &'a [u8],
    pub value: Peeked<'a>,
    pub owner: LuaFunction<'a>,
    index: c_int,
}

impl<'a> Peeked<'a> {
    /// # Safety
    /// `index` is a positive, valid index of `state`, and the module's condition holds.
    pub unsafe fn on_stack(state: *mut lua_State, index: c_int) -> Self {
        let mut value = Out::uninit();
        // SAFETY: passed on from the caller.
        unsafe {
            minos_peek_stack(state, index, &mut value);
            Self::from_raw(value)
        }
    }

    /// The local variables of a call in progress, in the order of their declarations, each
    /// after its name.
    ///
    /// # Safety
    /// `call` comes from `lua_getstack` on `state`, and the module's condition holds.
    pub unsafe fn locals(
        state: *mut lua_State,
        call: &ffi::lua_Debug,
    ) -> Vec<(*const c_char, Self)> {
        let mut locals = Vec::new();
        for number in 1.. {
            let mut value = Out::uninit();
            // SAFETY: a name is a C string, and comes with a value.
            unsafe {
                let name = minos_peek_local(state, call, number, &mut value);
                let is_internal = !name.is_null() && *name as u8 == b'(';
                // Temporaries follow the variables, and may hold anything.
                if name.is_null() || is_internal && CStr::from_ptr(name) == c"(temporary)" {
                    break;
                } else if !is_internal {
                    locals.push((name, Self::from_raw(value)));
                }
            }
        }
        locals
    }

    /// # Safety
    /// vm/peek.c has just filled `raw` in.
    unsafe fn from_raw(raw: Out) -> Self {
        // SAFETY: every field is written, and `text` is never null.
        let (raw, text) = unsafe {
            let raw = raw.assume_init();
            let text = std::slice::from_raw_parts(raw.text, raw.length);
            (raw, text)
        };
        match raw.lua_type {
            ffi::LUA_TNIL => Self::Nil,
            ffi::LUA_TBOOLEAN => Self::Boolean(raw.integer != 0),
            ffi::LUA_TNUMBER if raw.is_integer != 0 => Self::Integer(raw.integer),
            ffi::LUA_TNUMBER => Self::Float(raw.number),
            ffi::LUA_TSTRING => Self::Text(text),
            ffi::LUA_TTABLE => Self::Table(LuaTable(raw.object)),
            ffi::LUA_TFUNCTION if raw.object.is_null() => Self::CFunction,
            ffi::LUA_TFUNCTION => Self::LuaFunction(LuaFunction {
                address: raw.object,
                chunk: text,
            }),
            ffi::LUA_TTHREAD => Self::Other("thread"),
            _ => Self::Other("userdata"),
        }
    }
}

impl LuaTable {
    /// Each slot's key and value in the order of `next`, or `None` for a slot that is empty.
    pub fn slots<'a>(self) -> impl Iterator<Item = Option<(Peeked<'a>, Peeked<'a>)>> {
        // SAFETY: the table is alive and unchanged, by the module's condition.
        let count = unsafe { minos_count_slots(self.0) };
        (0..count).map(move |slot| {
            let mut key = Out::uninit();
            let mut value = Out::uninit();
            // SAFETY: as above; both are written unless the slot is empty.
            unsafe {
                let is_filled = minos_peek_slot(self.0, slot, &mut key, &mut value) != 0;
                is_filled.then(|| (Peeked::from_raw(key), Peeked::from_raw(value)))
            }
        })
    }
}

impl<'a> LuaFunction<'a> {
    pub fn upvalues(self) -> impl Iterator<Item = Upvalue<'a>> {
        (0..).map_while(move |index| {
            let mut value = Out::uninit();
            // SAFETY: the function is alive, by the module's condition. A name is a C string, and
            // comes with a value.
            unsafe {
                let name = minos_peek_upvalue(self.address, index, &mut value);
                (!name.is_null()).then(|| Upvalue {
                    name: CStr::from_ptr(name).to_bytes(),
                    value: Peeked::from_raw(value),
                    owner: self,
                    index,
                })
            }
        })
    }
}

impl Upvalue<'_> {
    /// Makes this the same variable as `other`.
    ///
    /// # Safety
    /// Both belong to the instance that `state` is a thread of.
    pub unsafe fn join(&self, state: *mut lua_State, other: &Self) {
        // SAFETY: passed on from the caller; both indices came from their owners.
        unsafe {
            minos_share_upvalue(
                state,
                self.owner.address,
                self.index,
                other.owner.address,
                other.index,
            )
        }
    }
}
