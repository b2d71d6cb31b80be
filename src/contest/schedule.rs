//! A contest's games: who plays each, on which seed, and under which key it is stored.

use super::format::{AnyRecord, GameKind, GameRow, Stage};
use super::frozen;
use super::manifest::{Entry, Manifest};
use super::numbering::{Numbering, Slot};
use super::python::PythonAccess;
use super::rulebook::Rulebook;
use super::summary::Summary;
use crate::api::Plugin;
use crate::error::Error;
use crate::referee::intake::Node;
use crate::referee::{Player, Worker};
use crate::replay::Replay;
use crate::{runtime, seed};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_GAMES: usize = 10_000_000;
/// Ends the key of a game that was kept with its logs.
pub const LOGS_MARK: &str = "-logs";

/// Where a contest's rounds get their seeds.
#[derive(Clone)]
pub enum Seeds {
    Secret(String),
    /// One for each round, as a store keeps them.
    Listed(Vec<blake3::Hash>),
}

/// A contest that is ready to play: its rules, maps and entries have been read and checked.
#[derive(Clone)]
pub struct Contest {
    pub(crate) manifest: Manifest,
    pub(crate) rules: Rulebook,
    pub(crate) numbering: Numbering,
    /// Entries that are left out of the numbering, because some of their games are not played yet.
    pub(crate) unfinished: Vec<Unfinished>,
    /// How Python plays, if it may.
    pub(crate) python: Option<PythonAccess>,
    seeds: Seeds,
    /// The code of each entry, in their order. A contest that was read from a store has none.
    players: Vec<Player>,
    shared_inputs: blake3::Hash,
    /// A ladder has all its rounds, so that each map is drawn once for every field.
    ladder_rounds: Option<Arc<[Arc<Round>]>>,
}

/// An entry that still has games to play.
#[derive(Clone)]
pub struct Unfinished {
    /// Its position in the whole contest.
    pub entry: usize,
    pub name: String,
    pub games_left: usize,
}

/// One game of a contest.
pub struct Fixture {
    pub number: usize,
    pub round: Arc<Round>,
    /// The entry in each role.
    pub cast: Vec<usize>,
    pub setting: usize,
}

/// What the games on one seed share.
pub struct Round {
    pub number: usize,
    pub seed: String,
    pub stage: Box<dyn Stage>,
}

impl Contest {
    pub(crate) fn new(manifest: Manifest, rules: Rulebook, seeds: Seeds) -> Result<Self, Error> {
        let numbering = Numbering {
            rounds: rules.format.round_count(),
            entries: manifest.entries.len(),
            roles: rules.kind().roles.len(),
            settings: rules.format.setting_count(),
        };
        let count = numbering.game_count();
        if count > MOST_GAMES {
            return Err(Error::new(format!(
                "{count} games are over a contest's limit of 10,000,000"
            )));
        }
        Ok(Self {
            shared_inputs: rules.shared_inputs(&manifest.engine),
            manifest,
            rules,
            numbering,
            unfinished: Vec::new(),
            python: None,
            seeds,
            players: Vec::new(),
            ladder_rounds: None,
        })
    }

    /// Gives the contest its players. Plugins play without their names and paths, so that a stored
    /// game is true of any copy and reveals no folder.
    pub(crate) fn with_players(mut self, mut players: Vec<Player>) -> Self {
        for plugin in players.iter_mut().flat_map(Player::plugins_mut) {
            plugin.id.name.clear();
            plugin.origin = plugin.language().main_file().into();
        }
        self.players = players;
        self
    }

    /// Notes what its Python entries can import, if it has any.
    pub(crate) fn stamped(mut self) -> Result<Self, Error> {
        let has_python = self.manifest.entries.iter().any(Entry::is_timed);
        let python = self.python.as_ref().filter(|_| has_python);
        self.manifest.python = python.map(PythonAccess::stamp).transpose()?;
        Ok(self)
    }

    /// The same contest on another secret.
    pub(crate) fn with_secret(mut self, secret: &str) -> Self {
        self.manifest.commitment = self.rules.commitment(secret);
        self.seeds = Seeds::Secret(secret.to_owned());
        self
    }

    /// Makes it a ladder, whose field changes. A game is a function of its inputs, so a ladder's
    /// store keeps no record of one that can be played again.
    pub(crate) fn into_ladder(mut self) -> Self {
        let rounds = (0..self.numbering.rounds).map(|number| self.round(number));
        self.ladder_rounds = Some(rounds.collect());
        self
    }

    pub(crate) fn is_ladder(&self) -> bool {
        self.ladder_rounds.is_some()
    }

    /// What staff should know of its rules before it is played.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.rules.format.warnings();
        let python = self.python.as_ref();
        // A field that is still empty may yet have a Python entry.
        if self.manifest.python.is_some() || self.manifest.entries.is_empty() {
            warnings.extend(python.and_then(PythonAccess::warning));
        }
        warnings
    }

    /// The same contest, with these entries in place of its own.
    pub(crate) fn among(&self, mut players: Vec<Player>) -> Result<Self, Error> {
        let mut manifest = self.manifest.clone();
        let entry = |player| Entry::new(player, manifest.publish);
        manifest.entries = players.iter().map(entry).collect();
        let mut contest = Self::new(manifest, self.rules.clone(), self.seeds.clone())?;
        contest.python.clone_from(&self.python);
        contest.ladder_rounds.clone_from(&self.ladder_rounds);
        if let Some(python) = &self.python {
            players.iter_mut().for_each(|player| python.admit(player));
        }
        contest.with_players(players).stamped()
    }

    /// The same contest, on the maps in its entries' folders too, if it takes any.
    pub(crate) fn with_team_maps(
        mut self,
        folders: &BTreeMap<String, Node>,
        worker: &mut Worker,
    ) -> Result<Self, Error> {
        let Some(rules) = self.rules.team_maps() else {
            return Ok(self);
        };
        self.rules.format = rules.with_team_maps(folders, worker)?;
        self.manifest.rules = self.rules.stored();
        Ok(Self {
            python: self.python,
            players: self.players,
            ..Self::new(self.manifest, self.rules, self.seeds)?
        })
    }

    /// The contest among the other entries, whose games keep their keys. It is for standings, and
    /// cannot be played.
    pub(crate) fn without(&self, unfinished: Vec<Unfinished>) -> Self {
        let mut rest = Self {
            players: Vec::new(),
            ..self.clone()
        };
        let is_finished = |entry: usize| unfinished.iter().all(|each| each.entry != entry);
        rest.manifest.entries = (0..)
            .zip(rest.manifest.entries)
            .filter_map(|(index, entry)| is_finished(index).then_some(entry))
            .collect();
        rest.numbering.entries = rest.manifest.entries.len();
        rest.unfinished = unfinished;
        rest
    }

    /// The hash of the secret seed and the rules, to publish before the contest.
    pub fn commitment(&self) -> &str {
        &self.manifest.commitment
    }

    /// How many games it has.
    pub fn game_count(&self) -> usize {
        self.numbering.game_count()
    }

    pub(crate) fn kind(&self) -> &'static GameKind {
        self.rules.kind()
    }

    pub(crate) fn seed(&self, round: usize) -> blake3::Hash {
        match &self.seeds {
            Seeds::Secret(secret) => self.rules.round_seed(secret, round),
            Seeds::Listed(seeds) => seeds[round],
        }
    }

    /// The games with these numbers. Neighbours in the same round share its stage, which is made
    /// once, and dropped with the last of them.
    pub(crate) fn fixtures(
        &self,
        numbers: impl Iterator<Item = usize> + Send,
    ) -> impl Iterator<Item = Fixture> + Send {
        let mut last: Option<Arc<Round>> = None;
        numbers.map(move |number| {
            let Slot {
                round,
                cast,
                setting,
            } = self.numbering.slot(number);
            let round = last
                .take()
                .filter(|last| last.number == round)
                .unwrap_or_else(|| self.round(round));
            last = Some(round.clone());
            Fixture {
                number,
                round,
                cast,
                setting,
            }
        })
    }

    pub(crate) fn round(&self, number: usize) -> Arc<Round> {
        if let Some(rounds) = &self.ladder_rounds {
            return rounds[number].clone();
        }
        let seed = self.seed(number).to_hex().to_string();
        let stage = self.rules.format.clone().stage(number, &seed);
        Arc::new(Round {
            number,
            seed,
            stage,
        })
    }

    pub(crate) fn all_fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        self.fixtures(0..self.game_count())
    }

    /// The key under which a game is stored: a hash of all that decides it. That follows the seed's
    /// number, so that a store's index grows at its end.
    pub(crate) fn key(&self, fixture: &Fixture) -> String {
        let content = |(role, &entry): (usize, &usize)| {
            let plugin = self.manifest.entries[entry].plugin_in(role);
            format!("{} {}", plugin.language.main_file(), plugin.hash)
        };
        let python = || {
            let limits = frozen::python(self.rules.conditions.python.unwrap_or_default());
            let stamp = self.manifest.python.iter();
            let stamp = stamp.flat_map(|stamp| [&stamp.interpreter, &stamp.packages, &stamp.path]);
            [limits].into_iter().chain(stamp.cloned())
        };
        let (number, rest) = self
            .rules
            .format
            .key_of_game(fixture.round.number, fixture.setting);
        let own_inputs: Vec<_> = fixture
            .cast
            .iter()
            .enumerate()
            .map(content)
            .chain(rest)
            .chain(self.is_timed(fixture).then(python).into_iter().flatten())
            .collect();
        let mut parts = vec![
            &self.shared_inputs.as_bytes()[..],
            fixture.round.seed.as_bytes(),
        ];
        parts.extend(own_inputs.iter().map(String::as_bytes));
        let mark = if self.manifest.publish.logs {
            LOGS_MARK
        } else {
            ""
        };
        format!("{number:07}-{}{mark}", seed::digest_of(&parts))
    }

    /// Whether a role is played by Python, so that the game may not repeat.
    pub(crate) fn is_timed(&self, fixture: &Fixture) -> bool {
        let mut cast = fixture.cast.iter().enumerate();
        cast.any(|(role, &entry)| {
            self.manifest.entries[entry]
                .plugin_in(role)
                .language
                .is_timed()
        })
    }

    pub(crate) fn has_players(&self) -> bool {
        !self.players.is_empty()
    }

    /// What plays a role for an entry. Only for a contest that has its players.
    pub(crate) fn plugin(&self, entry: usize, role: usize) -> &Plugin {
        self.players[entry].plugin_in(role)
    }

    /// The plugin in each role. The contest must have its players.
    pub(crate) fn plugins(&self, fixture: &Fixture) -> Vec<&Plugin> {
        let plugin = |(role, &entry): (usize, &usize)| self.plugin(entry, role);
        fixture.cast.iter().enumerate().map(plugin).collect()
    }

    /// Plays a game, and keeps all its logs. The contest must have its players.
    pub(crate) fn play_game(
        &self,
        fixture: &Fixture,
        worker: &mut Worker,
    ) -> Result<Box<dyn AnyRecord>, Error> {
        fixture.round.stage.play(
            fixture.setting,
            &self.rules.conditions,
            &self.plugins(fixture),
            worker,
        )
    }

    /// A fault's message as everyone may read it. The contest must have its players.
    pub(crate) fn public_message(&self, fixture: &Fixture, summary: &Summary) -> Option<String> {
        let (role, fault) = summary.blame()?;
        let plugin = self.plugin(fixture.cast[role], role);
        Some(runtime::without_source(&fault.message, plugin))
    }

    /// Drops the source that a fault quotes. The logs and a fault's local variables go too, unless
    /// they are to be published.
    pub(crate) fn as_published(
        &self,
        fixture: &Fixture,
        mut record: Box<dyn AnyRecord>,
    ) -> Box<dyn AnyRecord> {
        if let Some(message) = self.public_message(fixture, &record.summary())
            && let Some(fault) = record.fault()
        {
            fault.message = message;
        }
        if !self.manifest.publish.logs {
            record
                .journals()
                .into_iter()
                .for_each(|journal| *journal = Default::default());
            for frame in record
                .fault()
                .into_iter()
                .flat_map(|fault| &mut fault.stack)
            {
                frame.locals.clear();
            }
        }
        record
    }

    pub(crate) fn replay(&self, fixture: &Fixture, record: Box<dyn AnyRecord>) -> Replay {
        let players = fixture
            .cast
            .iter()
            .map(|&entry| self.manifest.entries[entry].id());
        record.into_replay(
            &self.manifest.engine,
            &self.rules.conditions,
            players.collect(),
        )
    }

    fn names(&self, fixture: &Fixture) -> Vec<&str> {
        fixture
            .cast
            .iter()
            .map(|&entry| self.manifest.entries[entry].name.as_str())
            .collect()
    }

    pub(crate) fn row<'a>(&'a self, fixture: &Fixture, summary: &'a Summary) -> GameRow<'a> {
        GameRow {
            round: fixture.round.number,
            setting: fixture.setting,
            names: self.names(fixture),
            summary,
        }
    }

    /// The game in a few words.
    pub(crate) fn describe(&self, fixture: &Fixture) -> String {
        self.rules
            .format
            .describe(fixture.round.number, fixture.setting, &self.names(fixture))
    }
}
