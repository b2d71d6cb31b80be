//! wasmtime's settings. What a module may use and what it pays are decided by the meter.

use super::counter;
use crate::api::Monitor;
use crate::fault::Fault;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use wasmtime::{Config, Engine, Module};

/// The meter ends a recursion first. This only guards the thread's own stack, which
/// is larger still.
const MACHINE_STACK_BYTES: usize = counter::STACK_BYTES as usize * 3 / 2;

pub fn shared() -> Result<&'static Engine, String> {
    static ENGINE: OnceLock<Result<Engine, String>> = OnceLock::new();
    ENGINE
        .get_or_init(|| Engine::new(&config()).map_err(|error| error.to_string()))
        .as_ref()
        .map_err(Clone::clone)
}

/// Compiles a metered module, unless the monitor has its code.
pub fn load(engine: &Engine, binary: &[u8], monitor: &dyn Monitor) -> wasmtime::Result<Module> {
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    monitor
        .machine_code(settings.finish(), binary)
        // SAFETY: the monitor gives only what `machine_code` made of this module.
        .and_then(|code| unsafe { Module::deserialize(engine, code) }.ok())
        .map_or_else(|| Module::new(engine, binary), Ok)
}

/// Compiles a metered module for another process to load.
pub fn machine_code(binary: &[u8]) -> Option<Vec<u8>> {
    shared().ok()?.precompile_module(binary).ok()
}

fn config() -> Config {
    let mut config = Config::new();
    // The meter's counter is a memory that is not whole pages.
    config
        .wasm_custom_page_sizes(true)
        .cranelift_nan_canonicalization(true);
    config
        .max_wasm_stack(MACHINE_STACK_BYTES)
        .async_stack_size(MACHINE_STACK_BYTES)
        .wasm_backtrace_max_frames(NonZeroUsize::new(2 * Fault::MAX_FRAMES));
    if address_space_is_limited() {
        // Bounds are then checked by instructions and not by a 4 GiB reservation. Fuel is the same.
        config
            .memory_reservation(0)
            .memory_guard_size(64 << 10)
            .memory_reservation_for_growth(16 << 20);
    }
    config
}

/// Whether `ulimit -v` is in force, as it often is on clusters.
#[cfg(unix)]
pub fn address_space_is_limited() -> bool {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the pointer is to a live struct.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY
    }
}

#[cfg(not(unix))]
pub fn address_space_is_limited() -> bool {
    false
}
