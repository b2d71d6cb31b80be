//! A contest as it is written, in a file and in flags, before its maps and entries have been found.

use super::conditions::Conditions;
use super::edition::Edition;
use super::entries::{EntryList, Field, Intake};
use super::format::{FormatDraft, GameKind};
use super::manifest::{Entry, Manifest, Publish};
use super::python::{self, PrivatePlaces, PythonAccess, PythonTable};
use super::rulebook::Rulebook;
use super::schedule::{Contest, Seeds};
use crate::error::Error;
use crate::referee::{Player, Worker};
use crate::replay::ENGINE_VERSION;
use std::path::{Path, PathBuf};

/// The settings of a contest, as they were given.
pub struct Draft {
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub entries: EntryList,
    pub seed: String,
    /// Whether its file gave the seed.
    pub has_own_seed: bool,
    pub publish: Publish,
    pub conditions: Conditions,
    pub python: Option<PythonTable>,
    /// Where the results will go, so that Python entries can be kept from them.
    pub results: Option<PathBuf>,
    /// The newest, unless stored results are being checked against their file.
    pub edition: Edition,
    game: Option<(&'static GameKind, Box<dyn FormatDraft>)>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            file: None,
            name: None,
            entries: EntryList::default(),
            seed: "0".into(),
            has_own_seed: false,
            publish: Publish::default(),
            conditions: Conditions::default(),
            python: None,
            results: None,
            edition: Edition::NEWEST,
            game: None,
        }
    }
}

impl Draft {
    /// What the contest file's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.file
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
    }

    fn in_file(&self, error: Error) -> Error {
        match &self.file {
            Some(path) => Error::in_file(path, error),
            None => error,
        }
    }

    pub fn game(&self) -> Option<&'static GameKind> {
        self.game.as_ref().map(|(kind, _)| *kind)
    }

    /// Starts from the game's default rules.
    pub fn choose_game(&mut self, kind: &'static GameKind) {
        self.game = Some((kind, (kind.draft)()));
    }

    /// Sets a key of the chosen game. Paths are relative to `folder`. An error gives
    /// only the cause.
    pub fn set_rule(&mut self, key: &str, words: &[String], folder: &Path) -> Result<(), String> {
        let (_, rules) = self.game.as_mut().ok_or("the game is not chosen yet")?;
        rules.set(key, words, folder)
    }

    /// Drops the maps if they cannot be found, since entrants may have a contest's file but not its
    /// secret maps. Gives a notice if it does.
    pub fn do_without_missing_files(&mut self) -> Option<String> {
        let (_, rules) = self.game.as_mut()?;
        rules.do_without_missing_files()
    }

    /// Reads the maps, and checks the rules together.
    pub fn rulebook(&self) -> Result<Rulebook, Error> {
        let (_, rules) = self
            .game
            .as_ref()
            .ok_or_else(|| Error::new("the game is not chosen yet"))?;
        let format = rules
            .finish(self.edition)
            .map_err(|error| self.in_file(error))?;
        Ok(Rulebook {
            conditions: self.conditions.clone(),
            format,
        })
    }

    /// Finds and reads the entries.
    pub fn intake(&self) -> Result<Intake, Error> {
        let gathered = Intake::gather(&self.entries, self.folder(), self.file.as_deref());
        let mut intake = gathered.map_err(|error| self.in_file(error))?;
        for found in &mut intake.found {
            let refusal = match (&self.python, &self.file) {
                (None, Some(_)) => python::NOT_TAKEN,
                (None, None) if !found.is_named_outright => python::NOT_NAMED,
                _ => continue,
            };
            if found.player.as_ref().is_ok_and(Player::is_timed) {
                found.player = Err(refusal.to_owned());
            }
        }
        Ok(intake)
    }

    /// How Python plays under these rules, if it may.
    fn python_access(
        &self,
        table: &PythonTable,
        rules: &Rulebook,
        entries: Vec<&Path>,
    ) -> PythonAccess {
        let places = PrivatePlaces {
            contest_file: self.file.as_deref(),
            results: self.results.as_deref(),
            maps: rules.format.private_files(),
            entries,
        };
        PythonAccess::new(table, self.folder(), places)
    }

    /// Makes players that are no entries play as entries would. Gives a warning if their Python
    /// cannot be confined here, or may not play at all.
    pub fn admit_visitors(
        &self,
        rules: &Rulebook,
        players: Vec<&mut Player>,
    ) -> Result<Option<String>, Error> {
        let mut timed = players;
        timed.retain(|player| player.is_timed());
        if timed.is_empty() {
            return Ok(None);
        }
        let Some(table) = self.python.clone().map(PythonTable::confined_if_possible) else {
            for plugin in timed.into_iter().flat_map(Player::plugins_mut) {
                plugin.python = None;
            }
            return Ok(Some(
                "this contest does not take Python, since its file has no [python] table".into(),
            ));
        };
        let access = self.python_access(&table, rules, Vec::new());
        access.check().map_err(|error| self.in_file(error))?;
        timed.into_iter().for_each(|player| access.admit(player));
        Ok(access.warning().filter(|_| table.unconfined))
    }

    pub fn field(&self) -> Result<Field, Error> {
        self.intake()?
            .into_field()
            .map_err(|error| self.in_file(error))
    }

    /// The contest, ready to be played.
    pub fn contest(&self, field: Field) -> Result<Contest, Error> {
        self.unstamped_contest(field)?.stamped()
    }

    /// The contest, without asking anything of Python, which an auditor may not have.
    pub fn unstamped_contest(&self, mut field: Field) -> Result<Contest, Error> {
        let rules = self.rulebook()?;
        let kind = rules.kind();
        field.reject_spare_roles(kind);
        if field.players.len() + field.rejected.len() <= kind.rivals_in_a_game() {
            return Err(self.in_file(Error::new(format!(
                "a {} contest needs two or more entries",
                kind.title
            ))));
        }
        let maps = std::mem::take(&mut field.maps);
        self.contest_under(rules, field)?
            .with_team_maps(&maps, &mut Worker::default())
            .map_err(|error| self.in_file(error))
    }

    /// The contest under other rules, and with any number of entries.
    pub fn contest_under(&self, rules: Rulebook, mut field: Field) -> Result<Contest, Error> {
        let table = match (&self.python, &self.file) {
            (None, None) if field.players.iter().any(Player::is_timed) => {
                Some(PythonTable::without_a_file())
            }
            (table, _) => table.clone(),
        };
        let entries = field
            .files
            .values()
            .flatten()
            .map(PathBuf::as_path)
            .collect();
        let python = table.map(|table| self.python_access(&table, &rules, entries));
        if let Some(python) = &python {
            field
                .players
                .iter_mut()
                .for_each(|player| python.admit(player));
        }
        let kind = rules.kind();
        let manifest = Manifest {
            edition: self.edition,
            name: self
                .name
                .clone()
                .unwrap_or_else(|| format!("{} contest", kind.title)),
            engine: ENGINE_VERSION.into(),
            commitment: rules.commitment(&self.seed),
            rules: rules.stored(),
            publish: self.publish,
            entries: field
                .players
                .iter()
                .map(|player| Entry::new(player, self.publish))
                .collect(),
            rejected: field.rejected,
            python: None,
        };
        let contest = Contest::new(manifest, rules, Seeds::Secret(self.seed.clone()));
        let mut contest = contest.map_err(|error| self.in_file(error))?;
        contest.python = python;
        Ok(contest.with_players(field.players))
    }
}
