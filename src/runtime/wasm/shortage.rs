//! Failures that are the machine's doing and not the module's, such as a limit on the
//! address space.
//!
//! On another machine the module would have played on, so such a failure must never pass for a
//! repeatable fault.

use crate::fault::{Fault, FaultKind};

#[cfg(unix)]
type SystemError = rustix::io::Errno;
#[cfg(not(unix))]
type SystemError = std::io::Error;

pub fn is_shortage(error: &wasmtime::Error) -> bool {
    error.is::<SystemError>() || error.is::<std::io::Error>() || error.is::<wasmtime::OutOfMemory>()
}

/// The fault for an error that kept a module from being compiled or started.
pub fn failure(error: &wasmtime::Error) -> Box<Fault> {
    if is_shortage(error) {
        Fault::new(
            FaultKind::Crash,
            format!("the machine could not give it what it needs: {error:#}"),
        )
    } else {
        unloadable(error)
    }
}

/// The fault for a module that would fail to load on any machine.
pub fn unloadable(cause: impl std::fmt::Display) -> Box<Fault> {
    Fault::new(FaultKind::Load, format!("{cause:#}"))
}
