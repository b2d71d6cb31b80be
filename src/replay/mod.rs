//! Replays: everything about a game, in a form that can be stored, shown and audited
//! without its plugins.

mod checksum;
mod file;
pub mod gzip;
mod parts;

pub use parts::MapPart;

use crate::api::{Journal, Language, Params, PluginId};
use crate::dynalab::scoring::{Formula, Run, Scorer};
use crate::dynalab::{self, Scoring, Standing};
use crate::error::Error;
use crate::fault::Fault;
use crate::fuel::Budgets;
use crate::timing::{self, Maze};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// The version within which fuel counts and digests repeat. Moves can be checked by any version.
///
/// It changes only when a fuel count does, so stored games outlive releases that leave fuel alone.
pub const ENGINE_VERSION: &str = "0.2.0";

/// A finished game of either kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "game", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Replay {
    /// A Timing maze game.
    Timing(Box<TimingReplay>),
    /// A Dynalab duel.
    Dynalab(Box<DuelReplay>),
}

/// A finished Timing maze game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimingReplay {
    /// What happened.
    pub record: timing::Record,
    /// The best possible arrival, or `None` above 2⁵³.
    pub par: Option<u64>,
    pub(crate) engine: String,
    pub(crate) seed: String,
    pub(crate) budgets: Budgets,
    pub(crate) params: Params,
    pub(crate) rules: timing::Rules,
    pub(crate) map: Arc<Maze>,
    pub(crate) walkers: Vec<Stint>,
}

/// A strategy, and the turn from which it played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stint {
    pub from_turn: u32,
    pub plugin: PluginId,
}

/// A finished Dynalab duel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DuelReplay {
    /// Each runner in each rival's labyrinth, on each seed.
    pub labyrinths: Vec<LabyrinthReplay>,
    /// The players, best first.
    pub standings: Vec<Standing>,
    pub(crate) engine: String,
    pub(crate) budgets: Budgets,
    pub(crate) params: Params,
    pub(crate) rules: dynalab::Rules,
    pub(crate) players: Vec<PlayerId>,
    /// How `eleusis` was scored, which follows from the file's version.
    #[serde(
        rename = "version",
        default,
        deserialize_with = "formula_of_version",
        skip_serializing
    )]
    formula: Formula,
}

fn formula_of_version<'de, D: Deserializer<'de>>(input: D) -> Result<Formula, D::Error> {
    Ok(match u64::deserialize(input)? {
        1 => Formula::MeanTime,
        2 => Formula::Halves,
        _ => Formula::Sorting,
    })
}

/// How replays name a Dynalab player and its two plugins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerId {
    pub name: String,
    pub runner: PluginId,
    pub keeper: PluginId,
}

impl PlayerId {
    /// The plugin of each role.
    pub(crate) fn plugin_ids_mut(&mut self) -> [&mut PluginId; 2] {
        [&mut self.runner, &mut self.keeper]
    }
}

/// One labyrinth of a duel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabyrinthReplay {
    /// The player whose runner this is.
    pub runner: String,
    /// The player whose keeper this is.
    pub keeper: String,
    /// The seed of both roles.
    pub seed: String,
    /// What happened.
    pub record: dynalab::Record,
}

impl Replay {
    /// Plays the recorded moves under the rules, with no plugin. An error says what is untrue.
    pub fn verify(&self) -> Result<(), Error> {
        match self {
            Self::Timing(replay) => replay.verify(),
            Self::Dynalab(replay) => replay.verify(),
        }
    }

    /// [`Self::verify`], for a game whose map and par are known to be right.
    pub(crate) fn verify_moves(&self) -> Result<(), Error> {
        match self {
            Self::Timing(replay) => replay.verify_moves(),
            Self::Dynalab(replay) => replay.verify(),
        }
    }

    /// The fault and the digest of its first game.
    pub(crate) fn ending(&self) -> Option<(Option<&Fault>, &str)> {
        Some(match self {
            Self::Timing(walk) => (walk.record.fault.as_ref(), &walk.record.digest),
            Self::Dynalab(duel) => {
                let record = &duel.labyrinths.first()?.record;
                (record.fault.as_ref(), &record.digest)
            }
        })
    }

    pub(crate) fn engine(&self) -> &str {
        match self {
            Self::Timing(replay) => &replay.engine,
            Self::Dynalab(replay) => &replay.engine,
        }
    }
}

impl From<TimingReplay> for Replay {
    fn from(replay: TimingReplay) -> Self {
        Self::Timing(Box::new(replay))
    }
}

impl From<DuelReplay> for Replay {
    fn from(replay: DuelReplay) -> Self {
        Self::Dynalab(Box::new(replay))
    }
}

impl TimingReplay {
    /// Whether a walker was timed and not counted, so that the game may not repeat.
    pub(crate) fn is_timed(&self) -> bool {
        self.walkers
            .iter()
            .any(|stint| stint.plugin.language.is_timed())
    }

    /// The map that the game was played on.
    pub fn map(&self) -> &Maze {
        &self.map
    }

    fn verify(&self) -> Result<(), Error> {
        self.map.validate()?;
        if self.par != self.map.par() {
            return Err(Error::new("par is not the map's"));
        }
        self.verify_moves()
    }

    /// Checks the moves, and takes the map and its par on trust.
    fn verify_moves(&self) -> Result<(), Error> {
        self.rules.check(&self.map)?;
        let first_turns = || self.walkers.iter().map(|stint| stint.from_turn);
        if first_turns().next() != Some(1) || !first_turns().is_sorted() {
            return Err(Error::new(
                "the walkers are not in order of turn, from turn 1",
            ));
        }
        let Self {
            map,
            rules,
            budgets,
            record,
            ..
        } = self;
        let pre_games = first_turns()
            .filter(|&turn| turn <= record.turns().max(1))
            .count();
        timing::audit(map, rules, budgets, pre_games, record).map_err(Error::new)?;
        let last_turn = record.turns() as usize;
        audit_notes(record.fault.as_ref(), &[&record.journal], last_turn).map_err(Error::new)
    }
}

impl DuelReplay {
    /// Whether a player was timed and not counted, so that the duel may not repeat.
    pub(crate) fn is_timed(&self) -> bool {
        self.players
            .iter()
            .any(|player| player.runner.language.is_timed() || player.keeper.language.is_timed())
    }

    /// Whether a runner was a person, or a program that stepped the game.
    pub(crate) fn is_by_hand(&self) -> bool {
        self.players
            .iter()
            .any(|player| player.runner.language == Language::Human)
    }

    /// The players in whose labyrinths someone ran.
    pub(crate) fn keepers(&self) -> impl Iterator<Item = &PlayerId> {
        let has_kept = |player: &&PlayerId| {
            self.labyrinths
                .iter()
                .any(|each| each.keeper == player.name)
        };
        self.players.iter().filter(has_kept)
    }

    /// Scores the labyrinths, if every player met every other.
    pub(crate) fn new(
        rules: dynalab::Rules,
        budgets: Budgets,
        params: Params,
        players: Vec<PlayerId>,
        labyrinths: Vec<LabyrinthReplay>,
    ) -> Self {
        let engine = ENGINE_VERSION.to_owned();
        let mut replay = Self {
            labyrinths,
            standings: Vec::new(),
            engine,
            budgets,
            params,
            rules,
            players,
            formula: Formula::default(),
        };
        replay.standings = replay.score().unwrap_or_default();
        replay
    }

    /// The scoring that its standings follow.
    pub(crate) fn scoring(&self) -> Scoring {
        if self
            .standings
            .iter()
            .any(|line| line.keeper_score.is_some())
        {
            Scoring::Eleusis
        } else {
            Scoring::Race
        }
    }

    /// Works out the standings. There are none unless every ordered pair of players met exactly
    /// once on every seed.
    fn score(&self) -> Option<Vec<Standing>> {
        let names: Vec<_> = self
            .players
            .iter()
            .map(|player| player.name.clone())
            .collect();
        let index = |name: &String| names.iter().position(|known| known == name);
        let mut rounds = HashMap::new();
        let mut runs = HashMap::new();
        for each in self
            .labyrinths
            .iter()
            .filter(|each| each.runner != each.keeper)
        {
            let next_round = rounds.len();
            let round = *rounds.entry(&each.seed).or_insert(next_round);
            let run = Run {
                half_turns: (each.record.time * 2.0) as u32,
                outcome: each.record.outcome,
                // A duel of version 1 ranked every player, whether or not it loaded.
                is_load_fault: false,
            };
            runs.insert((round, index(&each.runner)?, index(&each.keeper)?), run);
        }
        let expected = names.len() * names.len().saturating_sub(1) * rounds.len();
        if expected == 0 || runs.len() != expected || self.labyrinths.len() != expected {
            return None;
        }
        let run = |round, runner, keeper| runs[&(round, runner, keeper)];
        let scorer = Scorer::new(self.formula, names.len(), rounds.len(), &run);
        Some(dynalab::standings(&names, &scorer, &self.rules))
    }

    fn verify(&self) -> Result<(), Error> {
        self.rules.check()?;
        let names: BTreeSet<_> = self.players.iter().map(|player| &player.name).collect();
        for labyrinth in &self.labyrinths {
            let record = &labyrinth.record;
            let untrue = |cause: String| Error::new(format!("{}: {cause}", labyrinth.title()));
            if !names.contains(&labyrinth.runner) || !names.contains(&labyrinth.keeper) {
                return Err(untrue(
                    "its runner or keeper is not one of the players".into(),
                ));
            }
            dynalab::audit(&self.rules, &self.budgets, record).map_err(untrue)?;
            let journals = [&record.runner_journal, &record.keeper_journal];
            audit_notes(record.fault.as_ref(), &journals, record.turns.len()).map_err(untrue)?;
        }
        // A single labyrinth has no standings, and nor has a ring of three or more people.
        let alone = (self.labyrinths.len() == 1 || self.is_by_hand()).then(Vec::new);
        let agree = |standings: Vec<Standing>| {
            standings.len() == self.standings.len()
                && standings
                    .iter()
                    .zip(&self.standings)
                    .all(|(one, other)| one.agrees_with(other))
        };
        if !self.score().or(alone).is_some_and(agree) {
            return Err(Error::new(
                "the standings do not follow from the labyrinths",
            ));
        }
        Ok(())
    }
}

impl LabyrinthReplay {
    pub(crate) fn title(&self) -> String {
        format!(
            "{} in {}'s labyrinth, seed {}",
            self.runner, self.keeper, self.seed
        )
    }
}

/// Refuses a fault or a journal that no game would leave. The rules cannot tell
/// whether one is true.
fn audit_notes(
    fault: Option<&Fault>,
    journals: &[&Journal],
    last_turn: usize,
) -> Result<(), String> {
    let possible = |fault: &Fault| {
        fault.turn as usize == last_turn
            && fault.repeatable == Fault::new(fault.kind, "").repeatable
    };
    if !fault.is_none_or(possible) {
        return Err("the fault is not on the last turn, or is not of its kind".into());
    }
    for Journal { log, drawings, .. } in journals {
        let log_turns = log.iter().map(|line| line.turn as usize);
        let drawing_turns = drawings.iter().map(|drawing| drawing.turn as usize);
        let are_in_order = log_turns.chain([last_turn]).is_sorted()
            && drawing_turns.chain([last_turn]).is_sorted();
        let are_in_palette = drawings
            .iter()
            .all(|drawing| drawing.shape.unknown_colour().is_none());
        if !are_in_order || !are_in_palette {
            return Err("a log line or a drawing does not fit the game".into());
        }
    }
    Ok(())
}
