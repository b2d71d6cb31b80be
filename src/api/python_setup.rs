//! How a Python plugin is run. Unlike the other languages it needs a process, and so reaches
//! into the machine.

use crate::fuel::Amount;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// The part of a contest's `[python]` table that decides games, and so is committed to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PythonLimits {
    /// What a second of its time costs.
    pub fuel_per_second: Amount,
    /// The process's address space, in bytes.
    pub memory: Amount,
}

impl Default for PythonLimits {
    fn default() -> Self {
        Self {
            fuel_per_second: Amount::new(1_000_000),
            memory: Amount::new(2 << 30),
        }
    }
}

impl PythonLimits {
    pub fn fuel_for(self, time: Duration) -> u64 {
        let fuel = time
            .as_nanos()
            .saturating_mul(self.fuel_per_second.ceiling().into())
            / 1_000_000_000;
        u64::try_from(fuel).unwrap_or(u64::MAX)
    }
}

/// All paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct PythonSetup {
    pub limits: PythonLimits,
    /// The usual one, unless it is given.
    pub interpreter: Option<PathBuf>,
    /// Further folders to import from.
    pub path: Vec<PathBuf>,
    /// The main file's real place, for a player that may look for files beside it.
    pub origin: Option<PathBuf>,
    /// Without this, the player can do all that the user can, except start a process.
    pub confinement: Option<Confinement>,
}

/// What a contest keeps from an entry, even where it lies inside a folder that the entry may read.
/// All are real paths.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The contest file, the maps, the results and every entry.
    pub private: Arc<[PathBuf]>,
    /// Those among them that are this entry's own.
    pub own: Vec<PathBuf>,
}

impl Confinement {
    pub fn hidden(&self) -> impl Iterator<Item = &PathBuf> {
        self.private.iter().filter(|path| !self.own.contains(path))
    }
}
