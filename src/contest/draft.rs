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
use crate::referee::Player;
use crate::replay::ENGINE_VERSION;
use std::path::{Path, PathBuf};

/// The settings of a contest, as they were given.
pub struct Draft {
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub entries: EntryList,
    pub seed: String,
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
        let gathered = Intake::gather(
            &self.entries,
            self.folder(),
            self.file.as_deref(),
            self.edition,
        );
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

    /// Lets the field's Python play, if the contest takes any, and says what it may reach.
    pub fn admit_python(&self, rules: &Rulebook, field: &mut Field) -> Option<PythonAccess> {
        let table = match (&self.python, &self.file) {
            (Some(table), _) => table.clone(),
            (None, None) if field.players.iter().any(Player::is_timed) => {
                PythonTable::without_a_file()
            }
            (None, _) => return None,
        };
        let places = PrivatePlaces {
            contest_file: self.file.as_deref(),
            results: self.results.as_deref(),
            rules,
            entries: field.files.values().flatten().collect(),
        };
        let access = PythonAccess::new(&table, self.folder(), places);
        for player in &mut field.players {
            let own = field.files.get(&player.name).map_or(&[][..], Vec::as_slice);
            access.admit(player, own);
        }
        Some(access)
    }

    pub fn field(&self) -> Result<Field, Error> {
        self.intake()?
            .into_field()
            .map_err(|error| self.in_file(error))
    }

    pub fn contest(&self, mut field: Field) -> Result<Contest, Error> {
        let rules = self.rulebook()?;
        let kind = rules.kind();
        if !kind.has_rivals() {
            field.reject_pairs(kind.title);
        } else if field.players.len() + field.rejected.len() < 2 {
            return Err(self.in_file(Error::new(format!(
                "a {} contest needs two or more entries",
                kind.title
            ))));
        }
        self.contest_under(rules, field)
    }

    /// The contest under other rules, and with any number of entries.
    pub fn contest_under(&self, rules: Rulebook, mut field: Field) -> Result<Contest, Error> {
        let python = self.admit_python(&rules, &mut field);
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
        };
        let contest = Contest::new(manifest, rules, Seeds::Secret(self.seed.clone()));
        let mut contest = contest.map_err(|error| self.in_file(error))?;
        contest.python = python.filter(|_| field.players.iter().any(Player::is_timed));
        Ok(contest.with_players(field.players))
    }
}
