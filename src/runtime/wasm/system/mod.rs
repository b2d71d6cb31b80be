//! What ordinary toolchains import without being asked to: all of WASI preview 1, and
//! AssemblyScript's `env`.
//!
//! None of it reaches the world outside the game, so a module that uses it still plays the same
//! game every time.

mod assemblyscript;
mod call;
mod state;
mod wasi;

pub use call::{SystemCall, SystemFunction};
pub use state::SystemState;

/// Each module's name and functions.
pub const MODULES: [(&str, &[SystemFunction]); 2] = [
    ("wasi_snapshot_preview1", wasi::FUNCTIONS),
    ("env", assemblyscript::FUNCTIONS),
];
