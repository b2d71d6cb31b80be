//! No plugin can hang, crash or outwit the host, and every game repeats exactly.

#[path = "../support/mod.rs"]
mod support;

mod answer_table;
mod budgets;
mod compiling;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod confinement;
#[cfg(unix)]
mod corpus;
mod depth;
mod languages;
mod limits;
mod python;
mod repeating;
#[cfg(unix)]
mod runaway;
mod wasi;
#[cfg(target_os = "linux")]
mod workers;

use support::{Folder, Ran};

/// Plays one file on a small open map.
fn run(file: &str, source: impl AsRef<[u8]>, flags: &str) -> Ran {
    Folder::new().write(file, source).minos(&format!(
        "run {file} --size 9x9 -m 1 --closed 0 --json {flags}"
    ))
}
