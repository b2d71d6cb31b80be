//! The rules that a game is played under.

use super::maze::{MAX_PERIOD, Maze};
use crate::error::Error;
use serde::{Deserialize, Serialize};

/// The settings of a Timing maze game, apart from its map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// How far the drone sees.
    pub radius: u32,
    /// The L that the walker is told. No door of the map may be above it.
    pub max_frequency: u32,
    /// The game ends after this turn.
    pub max_turns: u32,
    /// Whether the notebook and its routes may be used.
    pub helpers: bool,
}

impl Rules {
    pub(crate) const DEFAULT_RADIUS: u32 = 15;
    pub(crate) const DEFAULT_MAX_TURNS: u32 = 10_000;
    /// The highest turn limit. It is below 2²⁴, which the bulk read relies on.
    pub(crate) const MOST_TURNS: u32 = 10_000_000;

    /// The defaults, with the map's own L.
    pub fn for_maze(maze: &Maze) -> Self {
        Self {
            radius: Self::DEFAULT_RADIUS,
            max_frequency: maze.max_frequency,
            max_turns: Self::DEFAULT_MAX_TURNS,
            helpers: true,
        }
    }

    pub(crate) fn check(&self, maze: &Maze) -> Result<(), Error> {
        let ranges = [
            ("radius", self.radius, MAX_PERIOD),
            ("max_frequency", self.max_frequency, MAX_PERIOD),
            ("max_turns", self.max_turns, Self::MOST_TURNS),
        ];
        for (key, value, most) in ranges {
            if !(1..=most).contains(&value) {
                return Err(Error::new(format!(
                    "{key} must be from 1 to {most}, not {value}"
                )));
            }
        }
        maze.check_periods(self.max_frequency)
    }
}
