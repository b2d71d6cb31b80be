//! What a runner or a keeper holds during a call, and the permissions that tell the two apart.

use super::history::History;
use crate::api::{Binder, Host, MAY_DRAW, Meta};
use crate::dynalab::grid::{Geometry, UNREACHED};
use crate::dynalab::labyrinth::Labyrinth;
use crate::dynalab::rules::{Grant, Rules};
use crate::fault::{Fallible, Fault};
use crate::fuel::Amount;
use std::rc::Rc;

// These are the permission bits. The lowest is `MAY_DRAW`, which every role has.
pub(super) const RUNNER: u32 = 1 << 1;
pub(super) const KEEPER: u32 = 1 << 2;
pub(super) const HELPERS: u32 = 1 << 3;
pub(super) const RUNNER_MEMORY: u32 = 1 << 4;
pub(super) const SET_WALL: u32 = 1 << 5;
pub(super) const TURN: u32 = 1 << 6;
pub(super) const POSITION: u32 = 1 << 7;
pub(super) const PATH: u32 = 1 << 8;

pub(super) const SEARCH_PRICE: &str = "2 × dimensions for each cell of the grid";

/// What one role can see and has done during a call.
pub struct RunnerOrKeeper {
    pub(super) rules: Rules,
    pub(super) geometry: Rc<Geometry>,
    /// The runner's view, or the keeper's copy to edit.
    pub(in crate::dynalab) walls: Vec<bool>,
    pub(super) position: u32,
    pub(super) turn: u32,
    /// The runner's route so far.
    pub(in crate::dynalab) route: Vec<u8>,
    /// The runner's guess at the next grid; empty until it is first used in a call.
    pub(super) predicted: Vec<bool>,
    /// The grids that the runner has been shown, if it may look back.
    pub(super) history: History,
    /// The keeper's grid as the call began.
    pub(super) before: Vec<bool>,
    /// In how many cells the keeper's copy differs from `before`.
    pub(super) changed: u32,
    /// In how many cells it may differ.
    pub(super) allowance: Amount,
    /// Every cell that the runner has occupied, if the keeper may know.
    pub(super) runner_path: Vec<u32>,
}

impl RunnerOrKeeper {
    pub(in crate::dynalab) fn new(labyrinth: &Labyrinth) -> Self {
        Self {
            rules: labyrinth.rules.clone(),
            geometry: labyrinth.geometry.clone(),
            walls: labyrinth.walls.clone(),
            position: labyrinth.position,
            turn: 0,
            route: Vec::new(),
            predicted: Vec::new(),
            history: History::default(),
            before: labyrinth.walls.clone(),
            changed: 0,
            allowance: labyrinth.rules.initial_walls,
            runner_path: Vec::new(),
        }
    }

    pub(super) fn look(&mut self, labyrinth: &Labyrinth, turn: u32) {
        self.walls.copy_from_slice(&labyrinth.walls);
        self.position = labyrinth.position;
        self.turn = turn;
    }

    /// The permission bits that a runner lacks.
    pub(in crate::dynalab) fn denied_to_runner(rules: &Rules) -> u32 {
        let mut denied = KEEPER;
        if !rules.helpers {
            denied |= HELPERS;
        }
        if !rules.runner_memory {
            denied |= RUNNER_MEMORY;
        }
        denied
    }

    /// The permission bits that a keeper lacks, before the game or in it.
    pub(in crate::dynalab) fn denied_to_keeper(rules: &Rules, pre_game: bool) -> u32 {
        let bits = [
            (Grant::SetWall, SET_WALL),
            (Grant::Turn, TURN),
            (Grant::Position, POSITION),
            (Grant::Path, PATH),
            (Grant::Random, MAY_DRAW),
        ];
        let denied = bits
            .iter()
            .filter(|(grant, _)| !rules.keeper_may(*grant))
            .fold(RUNNER, |all, (_, bit)| all | bit);
        if pre_game {
            denied & !(SET_WALL | MAY_DRAW)
        } else {
            denied
        }
    }

    /// Checks a script's argument that names a cell.
    #[inline]
    pub(super) fn cell(&self, cell: i32) -> Fallible<u32> {
        within("cell", cell, self.geometry.cell_count())
    }

    pub(super) fn direction(&self, direction: i32) -> Fallible<u8> {
        within(
            "direction",
            direction,
            self.geometry.direction_count().into(),
        )
        .map(|direction| direction as u8)
    }

    /// Whether a cell is the start or the exit, which never change.
    pub(super) fn is_fixed(&self, cell: u32) -> bool {
        cell == 0 || cell == self.geometry.exit()
    }

    /// The steps between two cells, or -1.
    pub(super) fn distance(&self, walls: &[bool], from: i32, to: i32) -> Fallible<i32> {
        let steps = self.geometry.distances(walls, self.cell(to)?)[self.cell(from)? as usize];
        Ok(if steps == UNREACHED { -1 } else { steps as i32 })
    }
}

/// Checks that a script's argument is below `count`, and not negative.
#[inline]
pub(super) fn within(what: &str, value: i32, count: u32) -> Fallible<u32> {
    u32::try_from(value)
        .ok()
        .filter(|&value| value < count)
        .ok_or_else(|| {
            Fault::error(format!(
                "{what} {value} is out of range: it must be from 0 to {}",
                i64::from(count) - 1
            ))
        })
}

/// Pays for this many searches of the whole grid.
pub(super) fn pay_for_searches(host: &mut Host<RunnerOrKeeper>, searches: u64) -> Fallible<()> {
    let geometry = &host.role.geometry;
    host.charge(searches * u64::from(geometry.cell_count()) * u64::from(geometry.direction_count()))
}

/// Declares a function of no arguments that looks something up.
pub(super) fn fact(
    api: &mut impl Binder<RunnerOrKeeper>,
    meta: Meta,
    read: fn(&RunnerOrKeeper) -> u32,
) {
    api.function(meta, move |host: &mut Host<RunnerOrKeeper>, ()| {
        Ok(read(&host.role) as i32)
    });
}
