//! One cap for an instance's memory and tables together, and their price for a role that gets them
//! anew on every turn.

use super::counter::{self, Counter};
use super::shortage::is_shortage;
use wasmtime::ResourceLimiter;

const TABLE_ELEMENT_BYTES: u64 = 8;
/// This much is free, because a Rust guest starts with just over 1 MiB.
const FREE_FRESH_BYTES: u64 = 2 << 20;
const FRESH_BYTES_PER_FUEL: u64 = 16;

pub struct MemoryCap {
    pub most_bytes: u64,
    /// What the instance would have held, had the growth that ended it been allowed.
    pub refused_bytes: Option<u64>,
    used_bytes: u64,
    /// The counter that pays for growth, unless that is free.
    payer: Option<Counter>,
}

impl MemoryCap {
    pub fn new(most_bytes: u64) -> Self {
        Self {
            most_bytes,
            refused_bytes: None,
            used_bytes: 0,
            payer: None,
        }
    }

    /// Gives the price of the memory and tables so far. That of any growth will be taken
    /// from the counter.
    pub fn begin_charging(&mut self, payer: Counter) -> u64 {
        self.payer = Some(payer);
        self.price()
    }

    fn price(&self) -> u64 {
        self.used_bytes.saturating_sub(FREE_FRESH_BYTES) / FRESH_BYTES_PER_FUEL
    }

    fn grow(
        &mut self,
        from: usize,
        to: usize,
        declared: Option<usize>,
        unit_bytes: u64,
    ) -> wasmtime::Result<bool> {
        if declared.is_some_and(|maximum| to > maximum) {
            return Ok(false);
        }
        let added = ((to - from) as u64).saturating_mul(unit_bytes);
        let wanted = self.used_bytes.saturating_add(added);
        if wanted > self.most_bytes {
            self.refused_bytes = Some(wanted);
            return Err(wasmtime::Error::msg("out of memory"));
        }
        let paid = self.price();
        self.used_bytes = wanted;
        // The guest leaves its fuel in the counter before it grows anything.
        if let Some(payer) = self.payer {
            payer.set_fuel(payer.fuel() - (self.price() - paid) as i64);
        }
        Ok(true)
    }
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(
        &mut self,
        from: usize,
        to: usize,
        declared: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if counter::is_counter_size(to) {
            Ok(true)
        } else {
            self.grow(from, to, declared, 1)
        }
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        trap_on_shortage(error)
    }

    fn table_growing(
        &mut self,
        from: usize,
        to: usize,
        declared: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(from, to, declared, TABLE_ELEMENT_BYTES)
    }

    fn table_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        trap_on_shortage(error)
    }
}

/// A guest is told of a failed growth only if it would fail on any machine.
fn trap_on_shortage(error: wasmtime::Error) -> wasmtime::Result<()> {
    if is_shortage(&error) {
        Err(error)
    } else {
        Ok(())
    }
}
