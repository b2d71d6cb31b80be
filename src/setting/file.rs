//! The keys of a TOML file, in order and with their lines.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use std::collections::{BTreeMap, HashSet};
use toml::de::DeTable;
use toml::{Spanned, Value};

/// A table's keys, with their places in the file.
pub type Keys = BTreeMap<Spanned<String>, Value>;

/// Reads the keys at the top of a file. An error names its line.
pub fn parse(source: &str) -> Result<Keys, String> {
    toml::from_str(source).map_err(|error| placed(source, &error))
}

/// Reads the keys of one table of a file. There are none if it lacks that table.
pub fn parse_table(source: &str, name: &str) -> Result<Keys, String> {
    let read = || match DeTable::parse(source)?.into_inner().remove(name) {
        Some(table) => Keys::deserialize(table.into_deserializer()),
        None => Ok(Keys::new()),
    };
    read().map_err(|error| placed(source, &error))
}

fn placed(source: &str, error: &toml::de::Error) -> String {
    on_line(
        source,
        error.span().map_or(0, |span| span.start),
        error.message(),
    )
}

/// Calls `set` for each key: the version first, then the preset, and then the others as they are
/// written. `spelling` gives a key's standard form. An error names its line.
pub fn apply(
    source: &str,
    keys: &Keys,
    spelling: fn(&str) -> String,
    mut set: impl FnMut(&str, &Value) -> Result<(), String>,
) -> Result<(), String> {
    let mut seen = HashSet::new();
    for (offset, key, value) in in_order(keys, spelling) {
        if !seen.insert(key.clone()) {
            return Err(on_line(source, offset, &format!("`{key}` is set twice")));
        }
        set(&key, value).map_err(|cause| on_line(source, offset, &cause))?;
    }
    Ok(())
}

/// Each key's offset in the file, its spelling and its value.
fn in_order(keys: &Keys, spelling: fn(&str) -> String) -> Vec<(usize, String, &Value)> {
    let mut keys: Vec<_> = keys
        .iter()
        .map(|(key, value)| (key.span().start, spelling(key.get_ref()), value))
        .collect();
    keys.sort_by_cached_key(|(offset, key, _)| (key != "version", key != "preset", *offset));
    keys
}

fn on_line(source: &str, offset: usize, cause: &str) -> String {
    let earlier_lines = source.bytes().take(offset).filter(|&byte| byte == b'\n');
    format!("line {}: {cause}", 1 + earlier_lines.count())
}

/// The standard form of a key, in which dashes may stand for underscores as they do in flags.
pub fn underscored(key: &str) -> String {
    key.replace('-', "_")
}

/// A value in a file, as its flag would take it. A single value stands for a list of one.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(word) => vec![word.clone()],
        Value::Array(items) => items.iter().map(|item| words(item).join(",")).collect(),
        other => vec![other.to_string()],
    }
}

pub fn check_version(word: &str, newest: u64) -> Result<(), String> {
    match word.parse::<u64>() {
        Ok(version) if version > newest => Err(format!("version {word} needs a newer Minos")),
        Ok(version @ 1..) if word == version.to_string() => Ok(()),
        _ => Err(format!("version must be {newest}, not `{word}`")),
    }
}
