//! What a person is told. Times are milliseconds since 1970.

use super::keepers::KeeperChoice;
use crate::catalog::Reference;
use crate::dynalab::{Record, Turn};
use crate::fault::Fault;
use serde::Serialize;

/// What never changes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceKit {
    pub rules: RaceRules,
    pub built_ins: Vec<BuiltInRule>,
    pub starters: [KeeperChoice; 2],
    pub reference: Reference,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceRules {
    pub size: u32,
    pub dimensions: u32,
    pub stride: usize,
    pub max_turns: u32,
    pub walls_move_first: bool,
    pub restarts: bool,
    pub has_memory: bool,
    pub clock_ms: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BuiltInRule {
    pub name: &'static str,
    pub grade: String,
    pub summary: &'static str,
    pub source: Option<KeeperChoice>,
}

/// A labyrinth as its runner has seen it.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lane {
    /// The first grid, in index order, `1` for a wall.
    pub grid: String,
    pub position: u32,
    pub turns: Vec<LaneTurn>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaneTurn {
    route: Vec<u8>,
    changes: Vec<u32>,
    bump: Option<u32>,
    walked: u32,
    restarted_from: Option<u32>,
    position: u32,
}

impl Lane {
    pub fn of(record: &Record) -> Self {
        Self {
            grid: record.initial.clone(),
            position: 0,
            turns: record.turns.iter().map(LaneTurn::of).collect(),
        }
    }

    /// The lane after so many turns, for a runner that may not look back.
    pub fn without_past(&self) -> Self {
        let mut grid = self.grid.clone().into_bytes();
        for &cell in self.turns.iter().flat_map(|turn| &turn.changes) {
            grid[cell as usize] ^= b'0' ^ b'1';
        }
        let position = self
            .turns
            .last()
            .map_or(self.position, |turn| turn.position);
        Self {
            grid: grid.into_iter().map(char::from).collect(),
            position,
            turns: Vec::new(),
        }
    }
}

impl LaneTurn {
    pub fn of(turn: &Turn) -> Self {
        let Turn {
            route,
            changes,
            bump,
            walked,
            restarted_from,
            position,
            ..
        } = turn.clone();
        Self {
            route,
            changes,
            bump,
            walked,
            restarted_from,
            position,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    pub lane: Lane,
    pub has_escaped: bool,
    /// The first turn on which the keeper changed more than the rules allow, and so nothing.
    pub refused_turn: Option<u32>,
    pub fault: Option<Fault>,
    /// What the keeper printed, and on which turn.
    pub log: Vec<(u32, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceState {
    pub now_ms: i64,
    /// There is no name for someone who has not joined, nor a keeper or a race.
    pub you: Option<String>,
    /// The one that you have locked.
    pub keeper: Option<KeeperChoice>,
    pub people: Vec<Racer>,
    /// When those in the lobby who are not ready are given a built-in.
    pub lobby_ends_ms: Option<i64>,
    pub is_racing: bool,
    /// The race that you are in, until you ask for a rematch.
    pub race: Option<RaceView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Racer {
    pub name: String,
    pub points: f64,
    /// There is one once their keeper is locked.
    pub seal: Option<String>,
    pub is_away: bool,
    pub is_in_race: bool,
    pub has_committed: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceView {
    pub number: u32,
    /// The turn that the next route is for, from 1.
    pub turn: u32,
    pub turn_ends_ms: i64,
    /// What you have committed for it.
    pub route: Option<Vec<u8>>,
    /// Whose labyrinth you are in, and who is in yours.
    pub keeper: String,
    pub rival: String,
    pub own_lane: Lane,
    pub rival_lane: Lane,
    pub ending: Option<RaceEnding>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceEnding {
    /// Several draw. There are none if nobody got out.
    pub winners: Vec<String>,
    pub seed: String,
    pub keepers: Vec<RevealedKeeper>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RevealedKeeper {
    pub author: String,
    pub runner: String,
    pub choice: KeeperChoice,
    /// The seal is the BLAKE3 of the salt and then the hash.
    pub salt: String,
    pub hash: String,
    pub seal: String,
    pub fault: Option<Fault>,
}
