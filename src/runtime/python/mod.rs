//! Python: a guest in a child process, which pays fuel for its time, since its instructions
//! cannot be counted.
//!
//! Workers can start no process, and that must stay so for the other languages' sake. So
//! the worker's parent keeps the [`Processes`], and passes messages between each of them
//! and its `instance` in the worker, unread. The player's side of the conversation is the
//! Python code in `guest`.

mod binder;
mod importable;
mod instance;
mod interpreter;
mod launch;
mod messages;
mod process;
mod processes;
mod requests;
mod scratch;
mod system;

pub use importable::{Importable, Sharing};
pub use instance::compile;
pub use interpreter::{Interpreter, choose as choose_interpreter};
pub use launch::check as check_setup;
pub use processes::Processes;
pub use system::check_confinable;
