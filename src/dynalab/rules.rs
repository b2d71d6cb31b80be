//! The rules of a duel, and the presets.

use crate::error::Error;
use crate::fuel::{AMOUNT, Amount};
use crate::setting::read::{choice, shown_as_in_files, switch, whole};
use crate::setting::{Form, Name, Setting, Settings, setting};
use crate::text;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

const MAX_CELLS: u64 = 1_000_000;
const MOST_TURNS: u32 = 100_000;

pub const PRESETS: [&str; 6] = [
    "newcomer",
    "classic",
    "deduction",
    "hunter",
    "stepwise",
    "hardcore",
];

/// The key and flag that choose a preset, which the rules then override.
pub const PRESET: Name = Name::new(
    "preset",
    Form::One("NAME"),
    "newcomer, classic, deduction, hunter, stepwise or hardcore [default: classic]",
);

/// Whether the walls move before or after the runner walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Foresight,
    WalkFirst,
}

/// How the players of a duel are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    Race,
    Eleusis,
}

/// Where a runner that has not escaped begins the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnMiss {
    #[default]
    Stay,
    Restart,
}

/// Something that a keeper may be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grant {
    SetWall,
    Turn,
    Memory,
    Position,
    Path,
    Random,
}

const GRANTS: [Grant; 6] = [
    Grant::SetWall,
    Grant::Turn,
    Grant::Memory,
    Grant::Position,
    Grant::Path,
    Grant::Random,
];

shown_as_in_files!(Order, Scoring, OnMiss, Grant);

/// The rules of a Dynalab duel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub(crate) size: u32,
    pub(crate) dimensions: u32,
    pub(crate) initial_walls: Amount,
    pub(crate) changes_per_turn: Amount,
    pub(crate) change_stock: Amount,
    pub(crate) order: Order,
    pub(crate) stride: Amount,
    pub(crate) keeper_may: Vec<Grant>,
    pub(crate) helpers: bool,
    pub(crate) runner_memory: bool,
    pub(crate) max_turns: u32,
    pub(crate) scoring: Scoring,
    /// Replays of version 1 lack this key, and were played under its default.
    #[serde(default)]
    pub(crate) on_miss: OnMiss,
}

impl Default for Rules {
    /// The `classic` preset.
    fn default() -> Self {
        Self {
            size: 9,
            dimensions: 2,
            initial_walls: Amount::new(36),
            changes_per_turn: Amount::UNLIMITED,
            change_stock: Amount::UNLIMITED,
            order: Order::Foresight,
            stride: Amount::UNLIMITED,
            keeper_may: vec![Grant::SetWall, Grant::Turn, Grant::Memory],
            helpers: true,
            runner_memory: true,
            max_turns: 60,
            scoring: Scoring::Eleusis,
            on_miss: OnMiss::Stay,
        }
    }
}

impl Settings for Rules {
    const ALL: &[Setting<Self>] = &[
        setting!(size, Form::One("N"), read_size, "Cells on each axis"),
        setting!(
            dimensions,
            Form::One("N"),
            |word| whole(word, 2, 6),
            "Axes, from 2 to 6"
        ),
        setting!(
            initial_walls,
            AMOUNT,
            Amount::from_str,
            "The most walls that `initiate` may leave"
        ),
        setting!(
            changes_per_turn,
            AMOUNT,
            Amount::from_str,
            "The most cells that may change in a turn"
        ),
        setting!(
            change_stock,
            AMOUNT,
            Amount::from_str,
            "The most changes in a game"
        ),
        setting!(
            order,
            Form::One("ORDER"),
            |word| choice(word, &[Order::Foresight, Order::WalkFirst]),
            "foresight (the walls move, then the runner walks) or walk-first"
        ),
        setting!(
            stride,
            AMOUNT,
            read_stride,
            "The most directions in a route"
        ),
        setting!(list keeper_may, Form::One("LIST"), read_grants,
            "Any of set_wall, turn, memory, position, path and random, with commas; or none"),
        setting!(
            helpers,
            Form::Switch,
            switch,
            "Whether the helpers may be used"
        ),
        setting!(
            runner_memory,
            Form::Switch,
            switch,
            "Whether a runner keeps anything from turn to turn"
        ),
        setting!(
            max_turns,
            Form::One("N"),
            |word| whole(word, 1, MOST_TURNS),
            "The last turn"
        ),
        setting!(
            scoring,
            Form::One("SCORING"),
            |word| choice(word, &[Scoring::Race, Scoring::Eleusis]),
            "race or eleusis"
        ),
        setting!(
            on_miss,
            Form::One("WHAT"),
            |word| choice(word, &[OnMiss::Stay, OnMiss::Restart]),
            "stay (where the turn left the runner) or restart (it goes back to the start)"
        ),
    ];
}

fn read_size(word: &str) -> Result<u32, String> {
    whole(word, 2, 1000).map_err(|cause| cause + " (a grid has at most 1,000,000 cells)")
}

fn read_stride(word: &str) -> Result<Amount, String> {
    match word.parse()? {
        stride if stride > Amount::new(0) => Ok(stride),
        _ => Err("must be at least 1".into()),
    }
}

fn read_grants(lists: &[String]) -> Result<Vec<Grant>, String> {
    let words = lists.iter().flat_map(|list| list.trim().split([',', ' ']));
    let named =
        words.filter(|word| !["", "none", "nothing"].contains(&word.to_lowercase().as_str()));
    let mut grants = named
        .map(|word| choice(word, &GRANTS))
        .collect::<Result<Vec<_>, _>>()?;
    grants.sort();
    grants.dedup();
    Ok(grants)
}

impl Rules {
    /// The rules of a preset: `newcomer`, `classic`, `deduction`, `hunter`, `stepwise`
    /// or `hardcore`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let classic = Self::default();
        let race = Self {
            scoring: Scoring::Race,
            ..classic.clone()
        };
        let watched = Self {
            change_stock: Amount::new(60),
            keeper_may: vec![Grant::SetWall, Grant::Turn, Grant::Memory, Grant::Position],
            ..race.clone()
        };
        Ok(match name.trim().to_lowercase().as_str() {
            "newcomer" => Self {
                size: 5,
                initial_walls: Amount::new(10),
                keeper_may: Vec::new(),
                max_turns: 20,
                ..race
            },
            "classic" => classic,
            "deduction" => Self {
                on_miss: OnMiss::Restart,
                ..classic
            },
            "hunter" => Self {
                changes_per_turn: Amount::new(8),
                max_turns: 61,
                ..watched
            },
            "stepwise" => Self {
                changes_per_turn: Amount::new(4),
                order: Order::WalkFirst,
                stride: Amount::new(1),
                max_turns: 400,
                ..watched
            },
            "hardcore" => Self {
                size: 7,
                dimensions: 3,
                initial_walls: Amount::new(200),
                keeper_may: GRANTS.to_vec(),
                helpers: false,
                max_turns: 100,
                ..classic
            },
            _ => {
                return Err(Error::new(format!(
                    "there is no preset `{name}`; {}",
                    text::suggestion(name, &PRESETS)
                )));
            }
        })
    }

    /// Sets one key of a rules file, from text such as a flag would take.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let result = match Self::setting(key) {
            Some(setting) => setting.set(self, &[value.to_owned()]),
            None => Err(format!(
                "there is no such rule; {}",
                text::suggestion(key, &Self::keys())
            )),
        };
        result.map_err(|cause| Error::new(format!("{key}: {cause}")))
    }

    /// Checks the keys together, once all are set.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self {
            size,
            dimensions,
            max_turns,
            ..
        } = *self;
        if size < 2 || !(2..=6).contains(&dimensions) || !(1..=MOST_TURNS).contains(&max_turns) {
            return Err(Error::new("size, dimensions or max_turns is out of range"));
        }
        let cells = u64::from(size).saturating_pow(dimensions);
        if cells > MAX_CELLS {
            return Err(Error::new(format!(
                "size {size} in {dimensions} dimensions is {cells} cells; the limit is 1,000,000"
            )));
        }
        let steps_to_exit = (dimensions * (size - 1)) as usize;
        if self.on_miss == OnMiss::Restart && self.longest_route() < steps_to_exit {
            return Err(Error::new(format!(
                "no runner could escape: on_miss is restart, and the exit is {steps_to_exit} steps \
                 from the start, but the stride is {}",
                self.stride
            )));
        }
        Ok(())
    }

    pub(crate) fn keeper_may(&self, grant: Grant) -> bool {
        self.keeper_may.contains(&grant)
    }

    /// Refuses a route that no runner could commit.
    pub(crate) fn check_route(&self, route: &[u8]) -> Result<(), Error> {
        let (longest, directions) = (self.longest_route(), 2 * self.dimensions);
        if route.len() > longest || route.iter().any(|&code| u32::from(code) >= directions) {
            return Err(Error::new(format!(
                "a route is at most {longest} directions, each from 0 to {}",
                directions - 1
            )));
        }
        Ok(())
    }

    /// The most directions that a route holds.
    pub(crate) fn longest_route(&self) -> usize {
        self.stride
            .get()
            .map_or(self.size.pow(self.dimensions) as usize, |stride| {
                stride.min(MAX_CELLS) as usize
            })
    }

    /// The scoring that applies to this many players.
    pub(crate) fn scoring_for(&self, players: usize) -> Scoring {
        if players < 3 {
            Scoring::Race
        } else {
            self.scoring
        }
    }
}
