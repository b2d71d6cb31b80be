//! What is kept of a game.

use super::grid;
use super::labyrinth::{Outcome, Turn};
use crate::api::Journal;
use crate::fault::Fault;
use crate::seed;
use serde::{Deserialize, Serialize};

/// All that happened in one labyrinth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// How it ended.
    pub outcome: Outcome,
    /// The runner's time; lower is better for it.
    pub time: f64,
    /// The runner's last cell.
    pub position: u32,
    /// What went wrong, if anything.
    pub fault: Option<Fault>,
    /// A hash of the routes, the changes and the fuel.
    pub digest: String,
    /// The grid after `initiate`, in index order, `1` for a wall.
    pub initial: String,
    /// What both roles did on each turn.
    pub turns: Vec<Turn>,
    /// The fuel of the runner's pre-game.
    pub runner_setup_fuel: u64,
    /// The fuel of the keeper's pre-game.
    pub keeper_setup_fuel: u64,
    /// What the runner printed and drew.
    pub runner_journal: Journal,
    /// What the keeper printed and drew.
    pub keeper_journal: Journal,
}

impl Record {
    /// The last grid, in index order, `1` for a wall.
    pub fn grid(&self) -> String {
        grid::to_text(&self.last_walls())
    }

    /// The grid before the game and then after each turn, written as [`Self::grid`] is.
    pub fn grids(&self) -> impl Iterator<Item = String> {
        let later = self.turns.iter().scan(self.initial_walls(), |walls, turn| {
            turn.change(walls);
            Some(grid::to_text(walls))
        });
        [self.initial.clone()].into_iter().chain(later)
    }

    pub(crate) fn initial_walls(&self) -> Vec<bool> {
        self.initial.chars().map(|cell| cell == '1').collect()
    }

    pub(crate) fn last_walls(&self) -> Vec<bool> {
        let mut walls = self.initial_walls();
        self.turns.iter().for_each(|turn| turn.change(&mut walls));
        walls
    }

    pub(super) fn computed_digest(&self) -> String {
        let mut bytes = [self.runner_setup_fuel, self.keeper_setup_fuel]
            .map(u64::to_le_bytes)
            .concat();
        for turn in &self.turns {
            let numbers = [
                turn.runner_fuel,
                turn.keeper_fuel,
                turn.refused.into(),
                turn.route.len() as u64,
                turn.changes.len() as u64,
            ];
            bytes.extend(numbers.map(u64::to_le_bytes).as_flattened());
            bytes.extend(&turn.route);
            bytes.extend(turn.changes.iter().flat_map(|cell| cell.to_le_bytes()));
        }
        seed::digest_of(&[self.initial.as_bytes(), &bytes])
    }
}
