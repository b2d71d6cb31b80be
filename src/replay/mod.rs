//! Replays: everything about a game, in a form that can be stored, shown and audited without its plugins.

mod file;

use crate::api::{Params, PluginId};
use crate::dynalab::{self, Run, Standing};
use crate::error::Error;
use crate::fuel::Budgets;
use crate::timing::{self, Maze};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Fuel counts and digests repeat within one engine version. Moves can be checked by any.
pub const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");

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
    /// Best first.
    pub standings: Vec<Standing>,
    pub(crate) engine: String,
    pub(crate) budgets: Budgets,
    pub(crate) params: Params,
    pub(crate) rules: dynalab::Rules,
    pub(crate) players: Vec<PlayerId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerId {
    pub name: String,
    pub runner: PluginId,
    pub keeper: PluginId,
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
    fn verify(&self) -> Result<(), Error> {
        self.map.validate()?;
        self.rules.check(&self.map)?;
        if self.walkers.is_empty() || self.par != self.map.par() {
            return Err(Error::new("the walker is missing, or par is not the map's"));
        }
        timing::audit(&self.map, &self.rules, &self.budgets, self.walkers.len(), &self.record).map_err(Error::new)
    }
}

impl DuelReplay {
    /// Scores the labyrinths. A game by hand has only one, and no standings.
    pub(crate) fn new(
        rules: dynalab::Rules,
        budgets: Budgets,
        params: Params,
        players: Vec<PlayerId>,
        labyrinths: Vec<LabyrinthReplay>,
    ) -> Self {
        let engine = ENGINE_VERSION.to_owned();
        let mut replay = Self { labyrinths, standings: Vec::new(), engine, budgets, params, rules, players };
        replay.standings = replay.score().unwrap_or_default();
        replay
    }

    /// `None` unless every ordered pair of players met exactly once on every seed.
    fn score(&self) -> Option<Vec<Standing>> {
        let names: Vec<_> = self.players.iter().map(|player| player.name.clone()).collect();
        let index = |name: &String| names.iter().position(|known| known == name);
        let mut runs = Vec::new();
        for LabyrinthReplay { runner, keeper, seed, record } in &self.labyrinths {
            runs.push(Run {
                runner: index(runner)?,
                keeper: index(keeper)?,
                seed,
                time: record.time,
                outcome: record.outcome,
            });
        }
        let seeds: BTreeSet<_> = runs.iter().map(|run| run.seed).collect();
        let meetings: BTreeSet<_> =
            runs.iter().filter(|run| run.runner != run.keeper).map(|run| (run.runner, run.keeper, run.seed)).collect();
        let expected = names.len() * names.len().saturating_sub(1) * seeds.len();
        let complete = expected > 0 && runs.len() == expected && meetings.len() == expected;
        complete.then(|| dynalab::standings(&names, &runs, self.rules.scoring_for(names.len())))
    }

    fn verify(&self) -> Result<(), Error> {
        self.rules.check()?;
        for LabyrinthReplay { runner, keeper, seed, record } in &self.labyrinths {
            dynalab::audit(&self.rules, &self.budgets, record)
                .map_err(|cause| Error::new(format!("{runner} in {keeper}'s labyrinth, seed {seed}: {cause}")))?;
        }
        let alone = (self.labyrinths.len() == 1).then(Vec::new);
        if self.score().or(alone).as_ref() != Some(&self.standings) {
            return Err(Error::new("the standings do not follow from the labyrinths"));
        }
        Ok(())
    }
}
