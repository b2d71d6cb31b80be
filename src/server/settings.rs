//! The `[live]` table of a contest file.

use super::clock;
use crate::contest::LIVE_TABLE;
use crate::error::Error;
use crate::referee::files;
use crate::setting::file;
use crate::setting::read::{duration, switch, whole};
use crate::text;
use std::path::{Path, PathBuf};
use toml::Value;

const KEYS: [&str; 9] = [
    "opens",
    "closes",
    "freeze",
    "join_code",
    "roster",
    "submissions_per_hour",
    "practice_rounds",
    "practice_maps",
    "share_maps",
];
/// The most rounds of a ladder, which keeps every round's map in memory.
const MOST_PRACTICE_ROUNDS: u32 = 100;

#[derive(PartialEq)]
pub enum Joining {
    /// The file does not say, so the server makes up a code.
    Unsaid,
    Open,
    Code(String),
    /// Staff make every team, from this file at first.
    Roster(PathBuf),
}

pub struct LiveSettings {
    pub opens_ms: Option<i64>,
    pub closes_ms: Option<i64>,
    pub freeze_ms: Option<i64>,
    pub joining: Joining,
    pub submissions_per_hour: u32,
    pub practice_rounds: u32,
    pub practice_maps: Vec<String>,
    pub shares_maps: bool,
}

impl LiveSettings {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let source = text::decode_lines(&files::read(path, files::MAX_SOURCE_BYTES)?);
        let mut settings = Self {
            opens_ms: None,
            closes_ms: None,
            freeze_ms: None,
            joining: Joining::Unsaid,
            submissions_per_hour: 30,
            practice_rounds: 5,
            practice_maps: Vec::new(),
            shares_maps: false,
        };
        let set = |key: &str, value: &Value| settings.set(key, value, files::folder_of(path));
        file::parse_table(&source, LIVE_TABLE)
            .and_then(|keys| file::apply(&source, &keys, file::underscored, set))
            .map_err(|cause| Error::in_file(path, cause))?;
        if let Some(opens_ms) = settings.opens_ms {
            settings.check_closes_after(opens_ms, path)?;
        }
        Ok(settings)
    }

    pub fn check_closes_after(&self, opens_ms: i64, path: &Path) -> Result<(), Error> {
        let Some(closes_ms) = self.closes_ms.filter(|&closes_ms| closes_ms <= opens_ms) else {
            return Ok(());
        };
        let [closes, opens] = [closes_ms, opens_ms].map(clock::shown);
        let cause = format!("closes: the close, {closes}, is at or before the opening, {opens}");
        Err(Error::in_file(path, cause))
    }

    fn set(&mut self, key: &str, value: &Value, folder: &Path) -> Result<(), String> {
        let words = file::words(value);
        let word = words.join(",").trim().to_owned();
        let in_key = |cause: String| format!("{key}: {cause}");
        match key {
            _ if value.is_table() => return Err(format!("`{key}` cannot be a table")),
            "opens" => self.opens_ms = Some(clock::parse(&word).map_err(in_key)?),
            "closes" => self.closes_ms = Some(clock::parse(&word).map_err(in_key)?),
            "freeze" => {
                let length = duration(&word).map_err(in_key)?;
                self.freeze_ms = Some(length.as_millis().try_into().unwrap_or(i64::MAX));
            }
            "join_code" | "roster" if self.joining != Joining::Unsaid => {
                return Err("give either `join_code` or `roster`, not both".into());
            }
            "join_code" | "roster" if word.is_empty() => {
                return Err(format!("`{key}` cannot be empty"));
            }
            "join_code" if value.as_bool() == Some(false) => self.joining = Joining::Open,
            "join_code" if value.is_bool() => {}
            "join_code" => self.joining = Joining::Code(word),
            "roster" => self.joining = Joining::Roster(folder.join(word)),
            "submissions_per_hour" => {
                self.submissions_per_hour = whole(&word, 1, 3600).map_err(in_key)?;
            }
            "practice_rounds" => {
                self.practice_rounds = whole(&word, 0, MOST_PRACTICE_ROUNDS).map_err(in_key)?;
            }
            "practice_maps" => self.practice_maps = words,
            "share_maps" => self.shares_maps = switch(&word).map_err(in_key)?,
            _ => {
                let suggestion = text::suggestion(key, &KEYS);
                return Err(format!(
                    "there is no key `{key}` in [{LIVE_TABLE}]; {suggestion}"
                ));
            }
        }
        Ok(())
    }
}
