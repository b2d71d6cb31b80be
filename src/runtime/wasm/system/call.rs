//! One call of a system function. Nothing here is generic, so the functions are compiled once
//! for all roles.

use super::state::SystemState;
use crate::api::{Host, Kind, LOOKUP, Meta, Role};
use crate::fault::{Fallible, Fault};
use crate::runtime::wasm::region::GuestMemory;
use crate::seed::Stream;
use wasmtime::Val;

/// What a system function counts as, in prices and profiles, unless it prints or draws.
pub const INERT: Meta = Meta::new("wasi()", LOOKUP, "");
pub const RANDOM: Meta = Meta::new("random_get()", 20, "");

pub struct SystemFunction {
    pub name: &'static str,
    pub parameters: &'static [Kind],
    pub result: Kind,
    pub meta: Meta,
    /// It gives a value of the result's kind, or none.
    pub body: SystemBody,
}

pub type SystemResult = Fallible<Option<Val>>;
pub type SystemBody = fn(&mut SystemCall) -> SystemResult;

/// The part of a [`Host`] that is the same in every role.
pub trait Services {
    fn charge(&mut self, fuel: u64) -> Fallible<()>;

    fn print(&mut self, text: &str) -> Fallible<()>;

    fn stream(&mut self, name: &str) -> Fallible<&mut Stream>;
}

impl<R: Role> Services for Host<R> {
    fn charge(&mut self, fuel: u64) -> Fallible<()> {
        Host::charge(self, fuel)
    }

    fn print(&mut self, text: &str) -> Fallible<()> {
        Host::print(self, text)
    }

    fn stream(&mut self, name: &str) -> Fallible<&mut Stream> {
        Host::stream(self, name)
    }
}

pub struct SystemCall<'a> {
    pub arguments: &'a [Val],
    pub host: &'a mut dyn Services,
    pub memory: GuestMemory<'a>,
    pub state: &'a mut SystemState,
}

impl SystemCall<'_> {
    /// The first `N` arguments, which the function declares as `i32`s.
    pub fn ints<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|index| self.int(index))
    }

    pub fn int(&self, index: usize) -> u32 {
        self.arguments[index].unwrap_i32() as u32
    }

    pub fn read<const N: usize>(&mut self, address: u32) -> Fallible<[u8; N]> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(region(&mut self.memory, address, N as u32)?);
        Ok(bytes)
    }

    pub fn read_u32(&mut self, address: u32) -> Fallible<u32> {
        self.read(address).map(u32::from_le_bytes)
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Fallible<()> {
        region(&mut self.memory, address, bytes.len() as u32)?.copy_from_slice(bytes);
        Ok(())
    }
}

pub fn region<'a>(memory: &'a mut GuestMemory, start: u32, length: u32) -> Fallible<&'a mut [u8]> {
    memory
        .region(start, length)
        .map_err(|cause| Fault::error(format!("an argument of a system call {cause}")))
}

pub fn exit(call: &mut SystemCall) -> SystemResult {
    let status = call.int(0) as i32;
    Err(Fault::error(format!("it exited with status {status}")))
}
