//! What is kept of a game, and the letter for each turn in it. Both playing and auditing
//! go through here.

use super::maze::{Cell, Direction, Maze};
use crate::api::Journal;
use crate::fault::Fault;
use crate::seed;
use serde::{Deserialize, Serialize};

pub(super) const WAITED: char = '.';
pub(super) const OVERDRAFT: char = '~';
pub(super) const FAULTED: char = '!';

/// How a Timing maze game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The walker entered the target.
    Reached,
    /// The last turn passed.
    TurnLimit,
    /// The plugin faulted.
    Fault,
}

/// All that happened in a Timing maze game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// How it ended.
    pub outcome: Outcome,
    /// The walker's last cell, `[x, y]`.
    pub position: [i32; 2],
    /// A character a turn: `LURD` moved, `lurd` blocked, `.` waited, `~` overdraft, `!` faulted.
    pub moves: String,
    /// The fuel of the pre-game.
    pub setup_fuel: u64,
    /// The fuel of each turn.
    pub fuel: Vec<u64>,
    /// What went wrong, if anything.
    pub fault: Option<Fault>,
    /// A hash of the moves and the fuel.
    pub digest: String,
    /// What the walker printed and drew.
    pub journal: Journal,
}

/// How the turns of a game went.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tally {
    pub moved: usize,
    pub waited: usize,
    pub blocked: usize,
    pub overdraft: usize,
}

impl Record {
    /// The last turn played; the score, if the target was reached.
    pub fn turns(&self) -> u32 {
        self.moves.len() as u32
    }

    pub(crate) fn tally(&self) -> Tally {
        let count = |letters: &[char]| self.moves.matches(letters).count();
        Tally {
            moved: count(&['L', 'U', 'R', 'D']),
            waited: count(&[WAITED]),
            blocked: count(&['l', 'u', 'r', 'd']),
            overdraft: count(&[OVERDRAFT]),
        }
    }

    pub(super) fn computed_digest(&self) -> String {
        let fuel: Vec<u8> = [self.setup_fuel]
            .iter()
            .chain(&self.fuel)
            .flat_map(|fuel| fuel.to_le_bytes())
            .collect();
        seed::digest_of(&[self.moves.as_bytes(), &fuel])
    }
}

/// Applies an answer, and gives the turn's character.
#[inline]
pub(super) fn attempt(
    maze: &Maze,
    position: &mut Cell,
    answer: Option<Direction>,
    turn: u32,
) -> char {
    match answer {
        None => WAITED,
        Some(side) if maze.can_cross(*position, side, turn) => {
            *position = side.from(*position);
            side.letter()
        }
        Some(side) => side.letter().to_ascii_lowercase(),
    }
}
