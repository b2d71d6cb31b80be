//! WebAssembly, compiled by wasmtime once the meter has been written into it.

mod answers;
mod binder;
mod counter;
mod engine;
mod guest;
mod instance;
mod limits;
mod memory_cap;
mod meter;
mod outline;
mod profiler;
mod region;
mod segments;
mod shortage;
mod system;
mod unit;

pub use engine::{address_space_is_limited, machine_code};

use super::per_thread;
use crate::api::{Monitor, Plugin, Program, Role};
use crate::fault::Fallible;
use binder::Bindings;
use instance::Linked;
use shortage::unloadable;
use unit::Unit;

pub fn compile<R: Role>(
    plugin: &Plugin,
    profile: bool,
    monitor: &dyn Monitor,
) -> Fallible<Box<dyn Program<R>>> {
    let bindings = per_thread(Bindings::<R>::new);
    let bindings = Result::as_ref(&bindings).map_err(unloadable)?;
    let tabulated = bindings.answer_table.as_ref().map(|(meta, _)| meta);
    let unit = Unit::get(plugin, tabulated, profile, monitor)?;
    Ok(Box::new(Linked {
        linked: bindings.link(&unit.module)?,
        answer_table: bindings.answer_table.filter(|_| unit.reads_table),
        unit,
    }))
}
