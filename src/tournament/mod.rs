//! Contests: many games in parallel, a store that survives a kill, standings, and paired trials.
//!
//! A [`Draft`] (a contest file and flags) becomes a [`Contest`], which numbers its games and gives each a key made from
//! its inputs. Games are played into a [`Store`] under those keys. Every output is then made from the store alone, in
//! the contest's own order, so none depends on when, where or in what order the games were played.

pub mod audit;
mod contest;
mod draft;
mod entries;
mod game;
mod manifest;
mod play;
mod pool;
mod probe;
mod report;
mod results;
mod rulebook;
mod sequential;
pub mod site;
pub mod slurm;
mod standings;
mod statistics;
mod store;
mod trials;

pub use contest::Contest;
pub use draft::Draft;
pub use game::{Game, Record};
pub use manifest::Publish;
pub use play::{Backlog, Shard};
pub use pool::Pool;
pub use probe::Roles;
pub use report::{standings_json, write_tables};
pub use results::Results;
pub use rulebook::{Format, Kind, is_guessable};
pub use sequential::Verdict;
pub use standings::{Figure, Standings};
pub use store::Store;
pub use trials::{Arena, Candidate, Comparison, Trial};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread's panic is raised again where it is joined, so a poisoned lock needs no second report.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
