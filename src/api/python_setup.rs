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
    /// How many bytes the process may allocate. The code of its libraries does not count.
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
    /// The main file's real place, for a player outside any contest, which may look for files beside it.
    pub origin: Option<PathBuf>,
    /// Without this, the player can do all that the user can, except start a process.
    pub confinement: Option<Confinement>,
}

/// What a contest's entry can reach, beside the interpreter and a copy of its own files. All are
/// real paths.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The files and whole folders of `path` that it may read.
    pub shared: Arc<[PathBuf]>,
    /// The contest file, the maps, the results and every entry. They are kept from it even inside
    /// a folder that it may read.
    pub private: Arc<[PathBuf]>,
}
