//! The store's data: the host, the fuel that it is owed, and the memory cap.

use crate::api::{Host, Meta, Role};
use crate::fault::{Fallible, Fault};
use wasmtime::{AsContextMut, Caller, Extern, Memory, ResourceLimiter};

/// wasmtime traps on reaching zero, but a call may spend its whole budget, and the profiler's own two instructions.
pub const SPARE_FUEL: i64 = 4;
/// Telling wasmtime about a host call costs more than the call, so small prices are added up first.
const MAX_OWED_FUEL: i64 = 4096;
const TABLE_ELEMENT_BYTES: u64 = 8;

pub struct Guest<R> {
    /// Set for the length of a call.
    pub host: *mut Host<R>,
    /// The host's fuel when wasmtime's counter last agreed with it.
    pub settled: i64,
    pub fault: Option<Box<Fault>>,
    pub limits: Limits,
    pub memory: Option<Memory>,
    /// What WASI has written since the last newline.
    pub unfinished_line: Vec<u8>,
    /// Fuel by function, the function that is running, and the fuel when it began to.
    pub profile: (Vec<u64>, usize, i64),
}

/// Brings the host's counter and wasmtime's into agreement.
pub fn settle<R: Role>(mut store: impl AsContextMut<Data = Guest<R>>, host: &mut Host<R>) {
    let mut store = store.as_context_mut();
    let owed = store.data().settled - host.fuel;
    host.fuel = store.get_fuel().unwrap_or(0) as i64 - SPARE_FUEL - owed;
    store.data_mut().settled = host.fuel;
    store.set_fuel((host.fuel + SPARE_FUEL).max(0) as u64).ok();
}

/// Runs a host function for a guest. A fault is kept in the store, and traps.
#[inline(always)]
pub fn with_host<R: Role, T>(
    caller: &mut Caller<Guest<R>>,
    meta: &Meta,
    body: impl FnOnce(&mut Host<R>, &mut Caller<Guest<R>>) -> Fallible<T>,
) -> wasmtime::Result<T> {
    // SAFETY: guest code only runs inside `Instance::run`, which lends the host for that long.
    let host = unsafe { &mut *caller.data().host };
    if meta.reads_fuel {
        pay_up(caller, host)?;
    }
    let value = host.invoke(meta, |host| body(host, caller)).map_err(|fault| trap(caller, fault))?;
    if caller.data().settled - host.fuel > MAX_OWED_FUEL {
        pay_up(caller, host)?;
    }
    Ok(value)
}

#[cold]
fn pay_up<R: Role>(caller: &mut Caller<Guest<R>>, host: &mut Host<R>) -> wasmtime::Result<()> {
    settle(&mut *caller, host);
    host.charge(0).map_err(|fault| trap(caller, fault))
}

#[cold]
fn trap<R>(caller: &mut Caller<Guest<R>>, fault: Box<Fault>) -> wasmtime::Error {
    caller.data_mut().fault = Some(fault);
    wasmtime::Error::msg("the host ended the call")
}

/// Part of the guest's exported memory. An error is the cause, in words.
pub fn bytes<'a, R: Role>(caller: &'a mut Caller<Guest<R>>, start: u32, length: u32) -> Result<&'a mut [u8], String> {
    let known = caller.data().memory.or_else(|| caller.get_export("memory").and_then(Extern::into_memory));
    let memory = known.ok_or("needs the module to export its memory as `memory`")?;
    caller.data_mut().memory = known;
    let range = start as usize..(start as usize).saturating_add(length as usize);
    memory.data_mut(caller).get_mut(range).ok_or_else(|| format!("({length} bytes at {start}) lies outside the memory"))
}

/// One cap for the memory and the tables together.
pub struct Limits {
    pub cap: u64,
    pub used: u64,
    pub refused: Option<u64>,
}

impl Limits {
    fn grow(&mut self, from: usize, to: usize, declared: Option<usize>, unit: u64) -> wasmtime::Result<bool> {
        if declared.is_some_and(|maximum| to > maximum) {
            return Ok(false);
        }
        let wanted = self.used.saturating_add(((to - from) as u64).saturating_mul(unit));
        if wanted > self.cap {
            self.refused = Some(wanted);
            return Err(wasmtime::Error::msg("out of memory"));
        }
        self.used = wanted;
        Ok(true)
    }
}

impl ResourceLimiter for Limits {
    fn memory_growing(&mut self, from: usize, to: usize, declared: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(from, to, declared, 1)
    }

    fn table_growing(&mut self, from: usize, to: usize, declared: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(from, to, declared, TABLE_ELEMENT_BYTES)
    }
}
