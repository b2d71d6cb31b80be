//! Python players, outside contests.

mod course;
mod mistakes;
mod playing;

use crate::support::{Folder, Ran};

const SMALL_OPEN_MAP: &str = "--size 9x9 -m 1 --closed 0";

/// Plays `bot.py` for three turns.
fn play(source: &str, flags: &str) -> Ran {
    Folder::new().write("bot.py", source).minos(&format!(
        "run bot.py {SMALL_OPEN_MAP} --max-turns 3 --json {flags}"
    ))
}
