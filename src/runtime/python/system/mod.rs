//! What differs between systems in starting, timing and confining a process. Only Linux
//! can do all three.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod proc_folder;
#[cfg(target_os = "linux")]
mod system_calls;

#[cfg(target_os = "linux")]
pub use linux::{Link, check_confinable, spawn};
#[cfg(not(target_os = "linux"))]
pub use portable::{Link, check_confinable, spawn};

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// How often a process that has not answered is looked at.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);

/// Begins the name of each process's own folder, which holds a copy of its source.
pub const SCRATCH_PREFIX: &str = "minos-python-";

/// What a process has taken of the machine, beside its time.
#[derive(Default)]
pub struct Holdings {
    pub threads: usize,
    /// The memory that it has really used, apart from files.
    pub memory_bytes: u64,
    /// The size of the files that it has deleted from its working folder, but still holds.
    pub unnamed_bytes: u64,
}

/// All the files that a confined process can reach, beside the system's libraries.
#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only Linux confines")
)]
pub struct Walls {
    pub readable: Vec<PathBuf>,
    /// These can be read too, unless they are links.
    pub shared: Arc<[PathBuf]>,
    /// Python lists a folder to import from it, so the names in these can be seen.
    pub listable: Vec<PathBuf>,
    /// These stay out of reach, even inside what is readable. They are real paths.
    pub hidden: Arc<[PathBuf]>,
    pub writable: PathBuf,
}
