//! A contest as it is written: the keys of a contest file, which flags set through the same parser.

use super::contest::{Contest, Manifest, Publish, Seeds};
use super::entries::{self, Field};
use super::rulebook::{DynalabFormat, Format, Kind, LARGEST_SETTING, MapId, Rulebook, TimingFormat, Told};
use crate::api::Params;
use crate::dynalab::{Rules, toml_word};
use crate::error::Error;
use crate::fuel::{Amount, Budgets};
use crate::referee::{builtin, distinct_names, files};
use crate::text;
use crate::timing::{self, Maze, RandomMap, Size};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::{Spanned, Value};

const TOP_KEYS: [&str; 10] =
    ["version", "name", "game", "entries", "seed", "publish", "timing", "dynalab", "budget", "params"];
const TIMING_KEYS: [&str; 8] =
    ["maps", "random_maps", "size", "random_max_frequency", "radius", "max_frequency", "max_turns", "helpers"];
const MOST_ROUNDS: u32 = 1_000_000;
const DEFAULT_RANDOM_MAPS: u32 = 10;

#[derive(Clone)]
pub struct Draft {
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub game: Option<Kind>,
    pub entries: Vec<String>,
    pub seed: String,
    pub publish: Publish,
    pub budgets: Budgets,
    pub params: Params,
    /// Patterns, and the folder that they are relative to.
    pub maps: Option<(Vec<String>, PathBuf)>,
    random_maps: Option<u32>,
    /// Whether a key that describes random maps was given.
    describes_random_maps: bool,
    timing: TimingFormat,
    dynalab: DynalabFormat,
}

/// A map file or built-in map, and how a command would name it.
pub struct MapFile {
    pub path: PathBuf,
    pub maze: Arc<Maze>,
}

type Keys = BTreeMap<Spanned<String>, Value>;

/// The tables are read a second time, to learn the lines of their keys.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tables {
    timing: Keys,
    dynalab: Keys,
    budget: Keys,
    params: Keys,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            file: None,
            name: None,
            game: None,
            entries: Vec::new(),
            seed: "0".into(),
            publish: Publish::default(),
            budgets: Budgets::default(),
            params: Params::new(),
            maps: None,
            random_maps: None,
            describes_random_maps: false,
            timing: TimingFormat {
                maps: Vec::new(),
                random_maps: 0,
                size: Size::default(),
                random_max_frequency: vec![RandomMap::DEFAULT_MAX_FREQUENCY],
                radius: vec![5, 15, 40],
                max_frequency: vec![Told::Map],
                max_turns: timing::Rules::DEFAULT_MAX_TURNS,
                helpers: true,
            },
            dynalab: DynalabFormat { rules: Rules::default(), seeds: 10 },
        }
    }
}

impl Draft {
    pub fn of_entries(entries: Vec<String>) -> Self {
        Self { entries, ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let source = text::decode_lines(&files::read(path, files::MAX_SOURCE_BYTES)?);
        let mut draft = Self { file: Some(path.to_owned()), ..Self::default() };
        draft.parse(&source).map_err(|(offset, cause)| {
            let line = 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            Error::in_file(path, format!("line {line}: {cause}"))
        })?;
        match draft.game {
            Some(_) => Ok(draft),
            None => Err(Error::in_file(path, "a contest file needs `game = \"timing\"` or `game = \"dynalab\"`")),
        }
    }

    /// An error has the offset of its cause.
    fn parse(&mut self, source: &str) -> Result<(), (usize, String)> {
        let syntax = |error: toml::de::Error| (error.span().map_or(0, |span| span.start), error.message().to_owned());
        let top: Keys = toml::from_str(source).map_err(syntax)?;
        self.apply("", &top)?;
        let Tables { timing, dynalab, budget, params } = toml::from_str(source).map_err(syntax)?;
        [("timing", timing), ("dynalab", dynalab), ("budget", budget), ("params", params)]
            .iter()
            .try_for_each(|(table, keys)| self.apply(table, keys))
    }

    fn apply(&mut self, table: &str, keys: &Keys) -> Result<(), (usize, String)> {
        let mut keys: Vec<_> = keys.iter().map(|(key, value)| (key.span().start, key.get_ref(), value)).collect();
        keys.sort_by_key(|&(offset, key, _)| (!["version", "preset"].contains(&key.as_str()), offset));
        let mut seen = HashSet::new();
        for (offset, key, value) in keys {
            let key = if table == "params" { key.clone() } else { key.replace('-', "_") };
            let words = match value {
                _ if !seen.insert(key.clone()) => return Err((offset, format!("`{key}` is set twice"))),
                Value::Table(_) if table.is_empty() && TOP_KEYS[6..].contains(&key.as_str()) => continue,
                Value::Table(_) if TOP_KEYS.contains(&key.as_str()) || !table.is_empty() => {
                    return Err((offset, format!("`{key}` cannot be a table")));
                }
                Value::Array(items) => items.iter().map(toml_word).collect(),
                single => vec![toml_word(single)],
            };
            self.set(table, &key, &words).map_err(|cause| (offset, cause))?;
        }
        Ok(())
    }

    /// Sets one key of a table, or of the top level if `table` is empty. A single value stands for a list of one.
    pub fn set(&mut self, table: &str, key: &str, words: &[String]) -> Result<(), String> {
        let word = words.join(",");
        match table {
            "" => self.set_top(key, words),
            "params" => {
                self.params.insert(key.to_owned(), word);
                Ok(())
            }
            "budget" if Budgets::KEYS.contains(&key) => self.budgets.set(key, &word),
            "budget" => Err(unknown(key, table, &Budgets::KEYS)),
            _ if let Some(game) = self.game.filter(|game| game.name() != table) => {
                Err(format!("`{key}` is set for {table}, but the game is {}", game.name()))
            }
            "timing" if TIMING_KEYS.contains(&key) => {
                self.set_timing(key, words).map_err(|cause| format!("{key}: {cause}"))
            }
            "timing" => Err(unknown(key, table, &TIMING_KEYS)),
            _ => self.set_dynalab(key, &word),
        }
    }

    fn set_top(&mut self, key: &str, words: &[String]) -> Result<(), String> {
        let word = words.join(",");
        match key {
            "version" if word == "1" => {}
            "version" if word.parse().is_ok_and(|version: u64| version > 1) => {
                return Err(format!("version {word} needs a newer Minos"));
            }
            "version" => return Err(format!("version must be 1, not `{word}`")),
            "name" => self.name = Some(word),
            "game" => self.game = Some(word.parse()?),
            "entries" => self.entries = words.to_vec(),
            "seed" => self.seed = word,
            "publish" => self.publish = Publish::from_words(words)?,
            _ if TOP_KEYS.contains(&key) => return Err(format!("`{key}` is a table: write [{key}] above its keys")),
            _ => return Err(unknown(key, "", &TOP_KEYS)),
        }
        Ok(())
    }

    fn set_timing(&mut self, key: &str, words: &[String]) -> Result<(), String> {
        let (word, folder) = (words.join(","), self.folder().to_owned());
        let format = &mut self.timing;
        let setting = |word: &str| whole(word, 1, LARGEST_SETTING);
        let told = |word: &str| match word.trim().to_lowercase().as_str() {
            "map" => Ok(Told::Map),
            "double" => Ok(Told::Double),
            _ => setting(word).map(Told::Number).map_err(|cause| format!("{cause}; \"map\" and \"double\" also do")),
        };
        match key {
            "maps" => self.maps = Some((words.to_vec(), folder)),
            "random_maps" => self.random_maps = Some(whole(&word, 0, MOST_ROUNDS)?),
            "size" => format.size = word.parse()?,
            "random_max_frequency" => format.random_max_frequency = sorted_list(words, setting)?,
            "radius" => format.radius = sorted_list(words, setting)?,
            "max_frequency" => format.max_frequency = sorted_list(words, told)?,
            "max_turns" => format.max_turns = whole(&word, 1, timing::Rules::MOST_TURNS)?,
            _ => format.helpers = word.parse().map_err(|_| format!("must be true or false, not `{word}`"))?,
        }
        self.describes_random_maps |= ["size", "random_max_frequency"].contains(&key);
        Ok(())
    }

    fn set_dynalab(&mut self, key: &str, word: &str) -> Result<(), String> {
        let format = &mut self.dynalab;
        match key {
            "preset" => format.rules = Rules::preset(word).map_err(|error| error.to_string())?,
            "seeds" => format.seeds = whole(word, 1, MOST_ROUNDS).map_err(|cause| format!("seeds: {cause}"))?,
            _ if Rules::KEYS.contains(&key) => format.rules.set(key, word).map_err(|error| error.to_string())?,
            _ => return Err(unknown(key, "dynalab", &[&["preset", "seeds"][..], &Rules::KEYS].concat())),
        }
        Ok(())
    }

    /// What the contest file's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    fn in_file(&self, error: Error) -> Error {
        self.file.as_ref().map_or(error.clone(), |path| Error::in_file(path, error))
    }

    /// Entrants may have a contest's file but not its secret maps. Gives the reason, if they are dropped.
    pub fn do_without_missing_maps(&mut self) -> Option<Error> {
        let missing = self.maps.as_ref().and_then(|(patterns, folder)| entries::find_maps(patterns, folder).err())?;
        (self.maps, self.random_maps) = (None, Some(DEFAULT_RANDOM_MAPS));
        Some(missing)
    }

    /// Reads the maps, which are in the rulebook's order.
    pub fn rulebook(&self) -> Result<(Rulebook, Vec<MapFile>), Error> {
        let (format, maps) = match self.game {
            Some(Kind::Dynalab) => (Format::Dynalab(self.dynalab.clone()), Vec::new()),
            _ => self.timing_format().map_err(|error| self.in_file(error))?,
        };
        let rulebook = Rulebook { budgets: self.budgets, params: self.params.clone(), format };
        rulebook.check().map_err(|error| self.in_file(error))?;
        Ok((rulebook, maps))
    }

    fn timing_format(&self) -> Result<(Format, Vec<MapFile>), Error> {
        let wants_random = self.describes_random_maps || self.maps.is_none();
        let random_maps = self.random_maps.unwrap_or(if wants_random { DEFAULT_RANDOM_MAPS } else { 0 });
        let paths = match &self.maps {
            Some((patterns, folder)) => entries::find_maps(patterns, folder)?,
            None if self.random_maps.is_some() || self.describes_random_maps => Vec::new(),
            None => builtin::MAPS.iter().map(|map| map.name.into()).collect(),
        };
        let least =
            self.timing.max_frequency.iter().find(|told| matches!(told, Told::Number(_))).map(|told| told.given(0));
        let mut maps = Vec::new();
        for path in paths {
            let maze = Maze::load(&path)?;
            let too_low = |error| Error::in_file(&path, format!("{error}, which max_frequency would tell walkers"));
            least.map_or(Ok(()), |least| maze.check_periods(least)).map_err(too_low)?;
            let id = MapId::of(&path.file_stem().unwrap_or_default().to_string_lossy(), &maze);
            maps.push((id, MapFile { path, maze: maze.into() }));
        }
        if let Some((least, &drawn)) = least.zip(self.timing.random_max_frequency.last())
            && least < drawn
            && random_maps > 0
        {
            return Err(Error::new(format!("max_frequency {least} is below random_max_frequency {drawn}")));
        }
        maps.sort_by(|(one, _), (other, _)| one.cmp(other));
        let names = distinct_names(maps.iter().map(|(id, _)| id.name.as_str()));
        let (ids, maps) = maps.into_iter().zip(names).map(|((id, map), name)| (MapId { name, ..id }, map)).unzip();
        Ok((Format::Timing(TimingFormat { maps: ids, random_maps, ..self.timing.clone() }), maps))
    }

    /// Finds and reads the entries.
    pub fn field(&self) -> Result<Field, Error> {
        entries::gather(&self.entries, self.folder(), self.file.as_deref()).map_err(|error| self.in_file(error))
    }

    pub fn contest(&self, mut field: Field) -> Result<Contest, Error> {
        let (rulebook, maps) = self.rulebook()?;
        if rulebook.kind() == Kind::Timing {
            field.reject_pairs();
        }
        let name = self.name.clone().unwrap_or_else(|| format!("{} contest", rulebook.kind().title()));
        let manifest = Manifest::new(name, rulebook.commitment(&self.seed), rulebook, &field, self.publish);
        let mazes = maps.into_iter().map(|map| map.maze).collect();
        let contest = Contest::new(manifest, mazes, Seeds::Secret(self.seed.clone()));
        Ok(contest.map_err(|error| self.in_file(error))?.with_players(field.players))
    }
}

fn unknown(key: &str, table: &str, keys: &[&str]) -> String {
    let homes = [
        ("above the first table", &TOP_KEYS[..6]),
        ("in [budget]", &Budgets::KEYS),
        ("in [timing]", &TIMING_KEYS),
        ("in [dynalab]", &Rules::KEYS),
    ];
    let place = if table.is_empty() { String::new() } else { format!(" in [{table}]") };
    match homes.iter().find(|(_, keys)| keys.contains(&key)) {
        Some((home, _)) => format!("`{key}` belongs {home}"),
        None => format!("there is no key `{key}`{place}; {}", text::suggestion(key, keys)),
    }
}

fn whole(word: &str, least: u32, most: u32) -> Result<u32, String> {
    let number = word.parse::<Amount>().ok().and_then(|amount| u32::try_from(amount.get()?).ok());
    number
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| format!("`{word}` is not a whole number from {least} to {most}"))
}

fn sorted_list<T: Ord>(words: &[String], parse: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    let mut list = words.iter().map(|word| parse(word)).collect::<Result<Vec<_>, _>>()?;
    list.sort();
    list.dedup();
    if (1..=100).contains(&list.len()) { Ok(list) } else { Err("give from 1 to 100 values".into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(400))]

        #[test]
        fn any_contest_file_is_read_or_refused_at_a_place_in_it(
            file in "((\\[(timing|dynalab|budget|é)\\]|(game|radius|size|seeds|max_frequency|timing|memory) ?= ?(-?[0-9]{1,22}|[0-9]\\.[0-9]|\"(timing|map|é|)\"|\\[[0-9]?\\]|\\{\\}|\\{))\n){0,5}"
        ) {
            let mut draft = Draft { random_maps: Some(1), ..Draft::default() };
            match draft.parse(&file) {
                Ok(()) => prop_assert!(draft.rulebook().ok().is_none_or(|(rulebook, _)| rulebook.round_count() > 0)),
                Err((offset, _)) => prop_assert!(offset <= file.len()),
            }
        }
    }
}
