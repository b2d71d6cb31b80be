//! The store's data, and how a host function gets at the host and at the guest's memory.

use super::counter::Counter;
use super::memory_cap::MemoryCap;
use super::profiler::Profiler;
use super::region::GuestMemory;
use super::system::SystemState;
use crate::api::{Host, Meta, Role};
use crate::fault::{Fallible, Fault};
use wasmtime::{Caller, Extern, Memory};

pub struct Guest<R> {
    /// The host is lent for the length of a call.
    pub host: *mut Host<R>,
    pub counter: Counter,
    /// The fault with which a host function ended the call.
    pub fault: Option<Box<Fault>>,
    pub memory_cap: MemoryCap,
    pub system: SystemState,
    pub profiler: Profiler,
    /// The exported memory, once a host function has needed it.
    memory: Option<Memory>,
}

impl<R> Guest<R> {
    /// # Safety
    /// `counter` is set before any guest code runs, and `host` whenever some does.
    pub unsafe fn new(memory_cap: u64) -> Self {
        Self {
            host: std::ptr::null_mut(),
            // SAFETY: the caller replaces it in time.
            counter: unsafe { Counter::missing() },
            fault: None,
            memory_cap: MemoryCap::new(memory_cap),
            system: SystemState::default(),
            profiler: Profiler::default(),
            memory: None,
        }
    }
}

/// Answers by a short cut, and charges for it, if that is all there is to do.
#[inline(always)]
pub fn try_short_cut<R: Role>(
    guest: &mut Guest<R>,
    meta: &Meta,
    answer: impl FnOnce(&R) -> Option<i32>,
) -> Option<i32> {
    // SAFETY: guest code is running, so the host is lent.
    let host = unsafe { &*guest.host };
    let counter = guest.counter;
    counter.count_host_question();
    let left = counter.fuel() - i64::from(meta.price);
    if left >= 0 && host.only_charges(meta) {
        answer(&host.role).inspect(|_| counter.set_fuel(left))
    } else {
        None
    }
}

/// Runs a host function on the guest's fuel. A fault is kept in the store, and traps.
#[inline(always)]
pub fn with_host<R: Role, T>(
    caller: &mut Caller<Guest<R>>,
    meta: &Meta,
    body: impl FnOnce(&mut Host<R>, &mut Caller<Guest<R>>) -> Fallible<T>,
) -> wasmtime::Result<T> {
    // SAFETY: guest code is running, so the host is lent.
    let host = unsafe { &mut *caller.data().host };
    host.fuel = caller.data().counter.fuel();
    let result = host.invoke(meta, |host| body(host, caller));
    caller.data().counter.set_fuel(host.fuel);
    result.map_err(|fault| trap(caller.data_mut(), fault))
}

#[cold]
fn trap<R>(guest: &mut Guest<R>, fault: Box<Fault>) -> wasmtime::Error {
    guest.fault = Some(fault);
    wasmtime::Error::msg("the host ended the call")
}

/// Borrows the guest's exported memory together with the store's data.
pub fn memory_and_guest<'a, R: Role>(
    caller: &'a mut Caller<Guest<R>>,
) -> (GuestMemory<'a>, &'a mut Guest<R>) {
    if caller.data().memory.is_none() {
        caller.data_mut().memory = caller.get_export("memory").and_then(Extern::into_memory);
    }
    match caller.data().memory {
        Some(memory) => {
            let (bytes, guest) = memory.data_and_store_mut(caller);
            (GuestMemory(Some(bytes)), guest)
        }
        None => (GuestMemory(None), caller.data_mut()),
    }
}

/// Borrows part of the guest's exported memory. An error is the cause, in words.
pub fn bytes<'a, R: Role>(
    caller: &'a mut Caller<Guest<R>>,
    start: u32,
    length: u32,
) -> Result<&'a mut [u8], String> {
    let (memory, _) = memory_and_guest(caller);
    memory.into_region(start, length)
}
