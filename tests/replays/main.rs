//! Replay files, `minos verify` and `minos view`. What the page shows is tested in `tests/browser`.

#[path = "../support/mod.rs"]
mod support;

mod annotations;
#[cfg(unix)]
mod browser;
mod files;
mod forgeries;
mod harness;
mod mutations;
mod reruns;
mod true_games;
