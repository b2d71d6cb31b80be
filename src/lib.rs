//! A referee for maze-programming contests, with strategies in Lua, Rhai and wasm.
//!
//! The library loads plugins and maps, plays games in the calling process, reads and verifies
//! replays, and runs contests in worker processes.
//!
//! ```
//! use minos::{Language, Maze, Plugin, Replay, TimingGame, TimingOutcome};
//!
//! let walker = Plugin::from_bytes("wanderer", Language::Lua, "function step() return random(4) end");
//! let mut game = TimingGame::new(Maze::random(3, 3, 2, "a seed")?, walker);
//! game.rules.radius = 1;
//! let played = game.play()?;
//! assert_eq!(played.record.outcome, TimingOutcome::Reached);
//!
//! let bytes = Replay::from(played).to_bytes()?;
//! Replay::from_bytes(&bytes)?.verify()?;
//! # Ok::<(), minos::Error>(())
//! ```
//!
//! To make the moves in your own code, step a [`Walk`] or an [`Escape`].
//!
//! A contest is played as `minos tournament` plays it, by workers that are further processes
//! of your program:
//!
//! ```no_run
//! #[global_allocator]
//! static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;
//!
//! fn main() -> Result<(), minos::Error> {
//!     minos::serve_if_worker();
//!     let contest = minos::Contest::load("contest.toml")?;
//!     let standings = contest.play("results", &mut minos::Pool::new(4))?;
//!     assert_eq!(standings[0].rank, 1);
//!     Ok(())
//! }
//! ```
//!
//! To play Rhai plugins, install [`CountingAllocator`]. To store or send a game, use
//! [`Replay::to_bytes`]: what the types' `serde` implementations write on their own is not part of
//! the interface.
//!
//! # Features
//!
//! Both are on by default, and this library's interface needs neither: `default-features = false`
//! builds sooner.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `cli` | The `minos` binary |
//! | `server` | Its commands `serve`, `race`, `submit` and `backup`, and so `cli` too |
#![warn(missing_docs)]
// The lower modules hold much that only the command or the server uses. The full build finds
// what nothing uses.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod account;
mod api;
mod catalog;
#[cfg(feature = "cli")]
mod cli;
mod contest;
mod dynalab;
mod error;
mod fault;
mod fuel;
mod number;
#[cfg(feature = "cli")]
mod practice;
#[cfg(feature = "server")]
mod race;
mod referee;
mod replay;
mod runtime;
mod seed;
#[cfg(feature = "server")]
mod server;
mod setting;
mod site;
mod sorting_score;
mod sync;
mod text;
mod timing;

mod viewer;

pub use api::{Drawing, Journal, Language, LogLine, Plugin, Shape, Window};
pub use contest::Contest;
pub use dynalab::{
    Outcome as LabyrinthOutcome, Record as LabyrinthRecord, Rules as DynalabRules, Standing,
    Turn as LabyrinthTurn,
};
pub use error::Error;
pub use fault::{Fault, FaultKind, Frame, Local};
pub use fuel::{Amount, Budgets};
pub use referee::{Duel, Escape, EscapeGame, Player, Pool, TimingGame, serve_if_worker};
pub use replay::{DuelReplay, ENGINE_VERSION, LabyrinthReplay, Replay, TimingReplay};
pub use runtime::CountingAllocator;
pub use site::ContestStanding;
pub use timing::{
    Direction, DoorState, Maze, Outcome as TimingOutcome, Record as TimingRecord,
    Rules as TimingRules, View, Walk,
};

/// The `minos` binary's entry point. Not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
