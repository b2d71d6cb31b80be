//! Reading a contest file.

use super::draft::Draft;
use super::format::GameKind;
use super::formats::{GAMES, game_named};
use super::manifest::Publish;
use super::python::PythonTable;
use super::schedule::Contest;
use crate::error::Error;
use crate::fuel::Budgets;
use crate::referee::files;
use crate::setting::{Settings, file};
use crate::text;
use std::path::Path;
use toml::Value;

const VERSION: u64 = 1;
const TOP_KEYS: [&str; 6] = ["version", "name", "game", "entries", "seed", "publish"];
/// The key that drops maps. Staff add it last, when the contest is over, so it may stand at the top
/// as well as in its game's table.
const VOID: &str = "void";
/// The key that holds a list of entries, or a table of their names and paths.
const ENTRIES: &str = "entries";
/// The table that only `minos serve` reads. It decides no game, so it is outside the commitment.
pub const LIVE_TABLE: &str = "live";

/// The tables that a file may have.
#[derive(Clone, Copy)]
enum FileTable {
    Game(&'static GameKind),
    Budget,
    Params,
    Python,
}

impl FileTable {
    fn all() -> impl Iterator<Item = Self> {
        GAMES
            .into_iter()
            .map(Self::Game)
            .chain([Self::Budget, Self::Params, Self::Python])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Game(kind) => kind.name,
            Self::Budget => "budget",
            Self::Params => "params",
            Self::Python => "python",
        }
    }

    fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Game(kind) => (kind.settings)().iter().map(|name| name.key).collect(),
            Self::Budget => Budgets::keys(),
            Self::Params => Vec::new(),
            Self::Python => PythonTable::keys(),
        }
    }
}

impl Contest {
    /// Reads a contest file, and the maps and entries that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let draft = Draft::read(path.as_ref())?;
        draft.contest(draft.field()?)
    }
}

impl Draft {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let source = text::decode_lines(&files::read(path, files::MAX_SOURCE_BYTES)?);
        let mut draft = Self::default();
        draft.file = Some(path.to_owned());
        draft
            .parse(&source)
            .map_err(|cause| Error::in_file(path, cause))?;
        Ok(draft)
    }

    fn parse(&mut self, source: &str) -> Result<(), String> {
        let top = file::parse(source)?;
        file::apply(source, &top, file::underscored, |key, value| {
            self.set_top(key, value)
        })?;
        let Some(game) = self.game() else {
            let choices = GAMES.map(|game| format!("`game = \"{}\"`", game.name));
            return Err(format!("a contest file needs {}", choices.join(" or ")));
        };
        file::apply(source, &top, file::underscored, |key, value| match key {
            VOID => self.set_in_table(FileTable::Game(game), key, value),
            _ => Ok(()),
        })?;
        if top
            .iter()
            .any(|(key, value)| key.get_ref() == ENTRIES && value.is_table())
        {
            let names = file::parse_table(source, ENTRIES)?;
            file::apply(source, &names, str::to_owned, |name, value| {
                self.entries.set(name, value)
            })?;
        }
        for table in FileTable::all() {
            let spelling = if let FileTable::Params = table {
                str::to_owned
            } else {
                file::underscored
            };
            let keys = file::parse_table(source, table.name())?;
            file::apply(source, &keys, spelling, |key, value| {
                self.set_in_table(table, key, value)
            })?;
        }
        self.conditions.python = self.python.as_ref().map(PythonTable::limits);
        Ok(())
    }

    fn set_top(&mut self, key: &str, value: &Value) -> Result<(), String> {
        // The table allows Python even if it is empty.
        if key == FileTable::Python.name() {
            self.python.get_or_insert_default();
        }
        if key == LIVE_TABLE || FileTable::all().any(|table| table.name() == key) {
            return match value {
                Value::Table(_) => Ok(()),
                _ => Err(format!("`{key}` is a table: write [{key}] above its keys")),
            };
        }
        if !TOP_KEYS.contains(&key) && key != VOID {
            let keys: Vec<_> = TOP_KEYS
                .into_iter()
                .chain(FileTable::all().map(FileTable::name))
                .chain([LIVE_TABLE])
                .collect();
            return Err(unknown(key, "", &keys));
        }
        if key == ENTRIES && value.is_table() {
            return Ok(());
        }
        let words = plain_words(key, value)?;
        let word = words.join(",");
        match key {
            "version" => file::check_version(&word, VERSION)?,
            "name" => self.name = Some(word),
            "game" => self.choose_game(game_named(&word)?),
            ENTRIES => self.entries.patterns = words,
            "seed" => (self.seed, self.has_own_seed) = (word, true),
            "publish" => {
                self.publish =
                    Publish::from_words(&words).map_err(|cause| format!("{key}: {cause}"))?
            }
            _ => {}
        }
        Ok(())
    }

    fn set_in_table(&mut self, table: FileTable, key: &str, value: &Value) -> Result<(), String> {
        let words = plain_words(key, value)?;
        let folder = self.folder().to_owned();
        let result = match (table, self.game()) {
            (FileTable::Params, _) => {
                self.conditions
                    .params
                    .insert(key.to_owned(), words.join(","));
                Ok(())
            }
            (FileTable::Budget, _) if let Some(budget) = Budgets::setting(key) => {
                budget.set(&mut self.conditions.budgets, &words)
            }
            (FileTable::Python, _) if let Some(setting) = PythonTable::setting(key) => {
                setting.set(self.python.get_or_insert_default(), &words)
            }
            (FileTable::Game(named), Some(game)) if !named.is(game) => {
                return Err(format!(
                    "`{key}` is set for {}, but the game is {}",
                    named.name, game.name
                ));
            }
            (FileTable::Game(_), _) if table.keys().contains(&key) => {
                self.set_rule(key, &words, &folder)
            }
            _ => {
                return Err(unknown(
                    key,
                    &format!(" in [{}]", table.name()),
                    &table.keys(),
                ));
            }
        };
        result.map_err(|cause| format!("{key}: {cause}"))
    }
}

fn plain_words(key: &str, value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Table(_) => Err(format!("`{key}` cannot be a table")),
        value => Ok(file::words(value)),
    }
}

/// The words for a key that does not belong in this `place`, where only `keys` may stand.
fn unknown(key: &str, place: &str, keys: &[&str]) -> String {
    if TOP_KEYS.contains(&key) {
        return format!("`{key}` belongs above the first table");
    }
    match FileTable::all().find(|table| table.keys().contains(&key)) {
        Some(home) => format!("`{key}` belongs in [{}]", home.name()),
        None => format!(
            "there is no key `{key}`{place}; {}",
            text::suggestion(key, keys)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(400))]

        #[test]
        fn any_contest_file_is_read_or_refused_at_a_place_in_it(
            game in "timing|dynalab",
            rest in "((\\[(timing|dynalab|budget|entries|é)\\]|(game|radius|size|seeds|max_frequency|timing|memory|void) ?= ?(-?[0-9]{1,22}|[0-9]\\.[0-9]|\"(timing|map|é|)\"|\\[[0-9]?\\]|\\{\\}|\\{))\n){0,5}"
        ) {
            let file = format!("game = '{game}'\n{rest}");
            let mut draft = Draft::default();
            match draft.parse(&file) {
                Ok(()) => prop_assert!(draft.rulebook().ok().is_none_or(|rules| rules.format.round_count() > 0)),
                Err(cause) => {
                    let lines = 1..=file.lines().count() + 1;
                    prop_assert!(lines.into_iter().any(|line| cause.starts_with(&format!("line {line}: "))), "{cause}");
                }
            }
        }
    }
}
