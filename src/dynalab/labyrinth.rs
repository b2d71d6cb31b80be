//! The rules of a turn, with no plugin in sight. Both playing and auditing go through here.

use super::grid::{Geometry, START, UNREACHED};
use super::rules::{Grant, OnMiss, Order, Rules};
use crate::fuel::Amount;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// How a runner's time in one labyrinth ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The runner reached the exit.
    Escaped,
    /// The last turn passed.
    TurnLimit,
    /// The keeper faulted, or left no path.
    KeeperFault,
    /// The runner faulted.
    RunnerFault,
}

impl Outcome {
    /// The runner's time when the game ends so on this turn.
    pub(crate) fn time(self, turn: usize, rules: &Rules) -> f64 {
        match self {
            Self::Escaped => turn as f64,
            Self::KeeperFault => (turn as f64 - 0.5).max(0.0),
            Self::TurnLimit => f64::from(rules.max_turns + 1),
            Self::RunnerFault => f64::from(rules.max_turns + 2),
        }
    }
}

/// One turn, as replays keep it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// The directions that the runner committed.
    pub route: Vec<u8>,
    /// The cells that changed state.
    pub changes: Vec<u32>,
    /// How many cells the keeper tried to change, if that was over its limit.
    pub refused: u32,
    /// The cell to which the runner was bumped.
    pub bump: Option<u32>,
    /// How many steps of the route were walked.
    pub walked: u32,
    /// The runner's cell at the end of the turn.
    pub position: u32,
    /// The fuel of the runner's call, if one began on this turn.
    pub runner_fuel: u64,
    /// The fuel of the keeper's call, if one began on this turn.
    pub keeper_fuel: u64,
    /// Whether the runner idled to pay off an overdraft.
    pub runner_idle: bool,
    /// Whether the keeper idled to pay off an overdraft.
    pub keeper_idle: bool,
    /// The cell from which the runner was sent back to the start. Replays of version 1
    /// lack this key.
    #[serde(default)]
    pub restarted_from: Option<u32>,
}

impl Turn {
    /// The turn without what only its keeper knows.
    pub(crate) fn as_runner_sees_it(&self) -> Self {
        Self {
            refused: 0,
            keeper_fuel: 0,
            keeper_idle: false,
            ..self.clone()
        }
    }

    /// Makes its changes to a grid. A record that has not been verified may name cells
    /// that do not exist.
    pub(super) fn change(&self, walls: &mut [bool]) {
        for &cell in &self.changes {
            if let Some(wall) = walls.get_mut(cell as usize) {
                *wall = !*wall;
            }
        }
    }
}

/// The rule that a keeper's grid breaks.
pub enum IllegalGrid {
    NoPath,
    TooManyWalls { count: u64, allowed: Amount },
}

/// A game in progress, as the rules see it.
pub struct Labyrinth {
    pub rules: Rules,
    pub geometry: Rc<Geometry>,
    pub walls: Vec<bool>,
    pub position: u32,
    /// The cells that the runner has occupied since the keeper was last told; kept
    /// only if it may be.
    pub new_path: Vec<u32>,
    /// How many more changes the keeper may make in the game.
    stock: Amount,
}

impl Labyrinth {
    /// Makes one with no walls.
    pub fn new(rules: &Rules) -> Self {
        let geometry = Rc::new(Geometry::new(rules.size, rules.dimensions));
        let walls = vec![false; geometry.cell_count() as usize];
        Self {
            rules: rules.clone(),
            geometry,
            walls,
            position: START,
            new_path: vec![START],
            stock: rules.change_stock,
        }
    }

    /// Takes the keeper's first grid.
    pub fn initiate(&mut self, walls: &[bool]) -> Result<(), IllegalGrid> {
        self.walls.copy_from_slice(walls);
        let count = walls.iter().filter(|&&wall| wall).count() as u64;
        let allowed = self.rules.initial_walls;
        if Amount::new(count) > allowed {
            return Err(IllegalGrid::TooManyWalls { count, allowed });
        }
        self.distances_to_exit()
            .map(drop)
            .ok_or(IllegalGrid::NoPath)
    }

    /// How many cells may change on this turn.
    pub fn allowance(&self) -> Amount {
        self.rules.changes_per_turn.min(self.stock)
    }

    /// Plays a turn whose route is committed. `keeper` gives the cells that it switched, or `None`
    /// if it faulted.
    pub fn advance(
        &mut self,
        turn: &mut Turn,
        keeper: impl FnOnce(&mut Self, &mut Turn) -> Option<Vec<u32>>,
    ) -> Option<Outcome> {
        let outcome = self.walk_and_move_walls(turn, keeper);
        if outcome.is_none() && self.rules.on_miss == OnMiss::Restart && self.position != START {
            turn.restarted_from = Some(self.position);
            self.enter(START);
        }
        turn.position = self.position;
        outcome
    }

    fn walk_and_move_walls(
        &mut self,
        turn: &mut Turn,
        keeper: impl FnOnce(&mut Self, &mut Turn) -> Option<Vec<u32>>,
    ) -> Option<Outcome> {
        let order = self.rules.order;
        if order == Order::WalkFirst && self.walk(turn) {
            return Some(Outcome::Escaped);
        }
        let Some(changes) = keeper(self, turn) else {
            return Some(Outcome::KeeperFault);
        };
        if !self.move_walls(changes, turn) {
            return Some(Outcome::KeeperFault);
        }
        (order == Order::Foresight && self.walk(turn)).then_some(Outcome::Escaped)
    }

    /// Makes the keeper's changes, unless they are too many, and bumps the runner. Returns whether
    /// a path is left.
    fn move_walls(&mut self, changes: Vec<u32>, turn: &mut Turn) -> bool {
        if Amount::new(changes.len() as u64) > self.allowance() {
            turn.refused = changes.len() as u32;
            return true;
        }
        if changes.is_empty() {
            return true;
        }
        self.stock = self.stock.minus(changes.len() as u64);
        turn.changes = changes;
        turn.change(&mut self.walls);
        let Some(to_exit) = self.distances_to_exit() else {
            return false;
        };
        let landing = self.geometry.landing(&to_exit, self.position);
        if landing != self.position {
            turn.bump = Some(landing);
            self.enter(landing);
        }
        true
    }

    /// Walks the turn's route until something stops it. Returns whether it reached the exit.
    fn walk(&mut self, turn: &mut Turn) -> bool {
        for &direction in &turn.route {
            let Some(next) = self
                .geometry
                .neighbor(self.position, direction)
                .filter(|&next| !self.walls[next as usize])
            else {
                break;
            };
            self.enter(next);
            turn.walked += 1;
            if next == self.geometry.exit() {
                return true;
            }
        }
        false
    }

    fn enter(&mut self, cell: u32) {
        self.position = cell;
        if self.rules.keeper_may(Grant::Path) {
            self.new_path.push(cell);
        }
    }

    /// Each cell's distance to the exit, or `None` if the start is cut off.
    fn distances_to_exit(&self) -> Option<Vec<u32>> {
        let to_exit = self.geometry.distances(&self.walls, self.geometry.exit());
        (to_exit[START as usize] != UNREACHED).then_some(to_exit)
    }
}
