//! Finding a contest's entries from paths, folders, zips, globs and built-in names.
//!
//! A path that matches nothing is the staff's slip, and an error. What is wrong with a file that
//! exists is the entry's, and gives it a row with the reason. Nothing depends on the order of
//! files, or on their dates.

mod blackboard;
mod brightspace;
mod canvas;
mod export;
mod gradescope;
mod listing;
mod moodle;
mod owned;
mod reading;
mod submission;

pub use reading::{Found, MAPS_ALONE, is_maps_alone};
pub use submission::LeftOut;

use super::format::GameKind;
use super::manifest::Rejected;
use crate::error::Error;
use crate::referee::intake::Node;
use crate::referee::{Player, naming, patterns};
use crate::setting::file;
use crate::text;
use listing::Listing;
use reading::EntryReader;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use submission::Why;
use toml::Value;

const MOST_ENTRIES: usize = 2000;
/// The key of an `[entries]` table that stands for the list, since a file cannot have both.
const THE_REST: &str = "*";

/// The `entries` of a contest file, as a list or as a table.
#[derive(Clone, Default)]
pub struct EntryList {
    /// Paths, globs and built-ins, whose entries are named by their files or their owners.
    pub patterns: Vec<String>,
    /// Paths by name. Each takes the place of any entry with that name or that file, and a name
    /// with no path is left out.
    pub named: BTreeMap<String, Option<String>>,
}

impl EntryList {
    /// Takes one line of an `[entries]` table.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let path = match (name, value) {
            (THE_REST, Value::String(_) | Value::Array(_)) => {
                self.patterns = file::words(value);
                return Ok(());
            }
            _ if name.trim().is_empty() => return Err("an entry's name cannot be empty".to_owned()),
            (_, Value::String(path)) if !path.is_empty() => Some(path.clone()),
            (_, Value::Boolean(false)) => None,
            (_, Value::Table(_)) => {
                return Err(format!(
                    "`{name}` cannot be a table; a name with a dot needs quotes"
                ));
            }
            _ => {
                return Err(format!(
                    "`{name}` takes one path, or false to leave that entry out"
                ));
            }
        };
        self.named.insert(name.to_owned(), path);
        Ok(())
    }
}

/// All that a contest's `entries` lead to.
pub struct Intake {
    /// The entries, in order of name.
    pub found: Vec<Found>,
    /// The files that are no one's entry, in order of path.
    pub left_out: Vec<LeftOut>,
}

impl Intake {
    /// Finds and reads the entries. Paths are relative to `folder`.
    pub fn gather(
        list: &EntryList,
        folder: &Path,
        contest_file: Option<&Path>,
    ) -> Result<Self, Error> {
        let reader = EntryReader::new(folder, contest_file);
        let Listing {
            submissions,
            mut found,
            left_out,
        } = Listing::of(&list.patterns, &reader)?;
        check_count(submissions.len() + found.len())?;
        found.extend(
            submissions
                .into_iter()
                .map(|submission| reader.read(submission)),
        );
        let names = naming::tell_apart(found.iter().map(|each| (&*each.name, &*each.path)));
        for (each, name) in found.iter_mut().zip(names) {
            each.name = name;
        }
        let mut intake = Self { found, left_out };
        intake.apply_table(&list.named, &reader)?;
        check_count(intake.found.len())?;
        intake.found.sort_by(|one, other| one.name.cmp(&other.name));
        intake
            .left_out
            .sort_by(|one, other| one.path.cmp(&other.path));
        Ok(intake)
    }

    fn apply_table(
        &mut self,
        table: &BTreeMap<String, Option<String>>,
        reader: &EntryReader,
    ) -> Result<(), Error> {
        let in_table = |name: &str, cause: &dyn std::fmt::Display| {
            Error::new(format!("`{name}` in [entries]: {cause}"))
        };
        let mut named = Vec::new();
        for (name, spec) in table {
            match spec {
                Some(spec) => named.push(
                    reader
                        .read_as(name, spec)
                        .map_err(|error| in_table(name, &error))?,
                ),
                None if self.found.iter().any(|each| each.name == *name) => {}
                None => {
                    let near = text::nearest(name, self.found.iter().map(|each| &*each.name));
                    let hint = near
                        .map(|near| format!("; did you mean `{near}`?"))
                        .unwrap_or_default();
                    return Err(in_table(
                        name,
                        &format!("there is no such entry to leave out{hint}"),
                    ));
                }
            }
        }
        let chosen: Vec<_> = named
            .iter()
            .flat_map(|each| &each.used)
            .map(|path| patterns::identity(path))
            .collect();
        let is_chosen = |path: &Path| {
            let path = patterns::identity(path);
            chosen
                .iter()
                .any(|chosen| chosen.starts_with(&path) || path.starts_with(chosen))
        };
        let is_overridden = |each: &mut Found| {
            let mut files = each
                .used
                .iter()
                .chain(each.unused.iter().map(|unused| &unused.path));
            table.contains_key(&each.name) || files.any(|path| is_chosen(path))
        };
        for overridden in self.found.extract_if(.., is_overridden) {
            self.left_out
                .extend(overridden.used.iter().map(|path| Why::Overridden.of(path)));
            self.left_out.extend(overridden.unused);
        }
        self.left_out
            .extend(self.found.iter().flat_map(|each| each.unused.clone()));
        self.left_out.retain(|each| !is_chosen(&each.path));
        self.found.extend(named);
        Ok(())
    }

    /// Sorts the entries into those that can play and those that cannot.
    pub fn into_field(self) -> Result<Field, Error> {
        if self.found.is_empty() {
            let left_out = text::counted(self.left_out.len(), "file");
            return Err(Error::new(match self.left_out.len() {
                0 => "there are no entries".to_owned(),
                _ => format!("there are no entries, only {left_out} left out; --list says why"),
            }));
        }
        let mut field = Field {
            left_out: self.left_out,
            ..Field::default()
        };
        for found in self.found {
            field.files.insert(found.name.clone(), found.handed_in());
            let Found {
                name, player, maps, ..
            } = found;
            field.maps.extend(maps.map(|folder| (name.clone(), folder)));
            match player {
                Ok(player) => field.players.push(Player { name, ..player }),
                Err(reason) => field.rejected.push(Rejected { name, reason }),
            }
        }
        Ok(field)
    }
}

fn check_count(count: usize) -> Result<(), Error> {
    match count {
        0..=MOST_ENTRIES => Ok(()),
        _ => Err(Error::new(format!(
            "{count} entries are over the limit of {MOST_ENTRIES}"
        ))),
    }
}

/// The entries, in order of name.
#[derive(Default)]
pub struct Field {
    pub players: Vec<Player>,
    pub rejected: Vec<Rejected>,
    pub left_out: Vec<LeftOut>,
    /// By entry: all that its owner handed in.
    pub files: BTreeMap<String, Vec<PathBuf>>,
    /// By entry: its folder `maps/`.
    pub maps: BTreeMap<String, Node>,
}

impl Field {
    pub fn sort(&mut self) {
        self.players.sort_by(|one, other| one.name.cmp(&other.name));
        self.rejected
            .sort_by(|one, other| one.name.cmp(&other.name));
    }

    /// Turns away each `RUNNER+KEEPER`, in a game that has only one role.
    pub fn reject_spare_roles(&mut self, kind: &GameKind) {
        let game_title = kind.title;
        let pairs = self
            .players
            .extract_if(.., |player| !kind.has_roles_for(player));
        self.rejected.extend(pairs.map(|pair| Rejected {
            name: pair.name,
            reason: format!("RUNNER+KEEPER is for Dynalab, and this is the {game_title}"),
        }));
    }
}
