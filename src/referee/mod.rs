//! The only place where a game meets a runtime: loading plugins and maps, and playing in this
//! process or a worker.

mod beacon;
pub mod builtin;
mod code_cache;
mod confinement;
mod cpu_time;
mod debugging;
pub mod difference;
mod duel;
pub mod files;
mod games;
pub mod gym;
mod in_process;
pub mod intake;
mod load;
pub mod maps;
pub mod naming;
pub mod output;
pub mod patterns;
pub mod person;
mod places;
mod pool;
mod recovery;
pub mod rematch;
mod schedule;
mod serve;
mod stand_in;
mod stopwatch;
mod syntax;
pub mod testing;
mod time_limit;
mod watchdog;
mod worker;
mod worker_cache;
mod worker_process;

pub use beacon::Breakpoint;
pub use confinement::warn_if_unconfined;
pub use debugging::{PausedGame, add_locals};
pub use duel::{Duel, Player, distinct_names};
pub use games::{DesignJob, Job, LabyrinthGame, TimingGame, deep_thread};
pub use pool::{Pool, spawn};
pub use schedule::{Claim, Priority};
pub use serve::serve_if_worker;
pub use syntax::SyntaxJob;
pub use worker::Worker;
