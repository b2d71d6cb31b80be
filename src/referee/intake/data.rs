//! The data files of a strategy's folder.
//!
//! A folder also holds reports, notes and results, which must not count in its hash. So in Lua and
//! Rhai a file is data only if the scripts call `read_data`, and it is under `data/` or they spell
//! its path out in quotes. Python can open any file, so it has them all.

use super::junk::Junk;
use super::node::Node;
use super::search::{self, MAX_FILES, MAX_FOLDER_BYTES};
use crate::api::{Language, Plugin, READ_DATA};
use crate::error::Error;
use crate::referee::files::MAX_SOURCE_BYTES;
use crate::text;
use std::collections::HashSet;

const DATA_FOLDER: &str = "data/";
/// How large a Python strategy's other files may be in all. A trained model must fit.
const MAX_PYTHON_DATA_BYTES: u64 = 64 << 20;

/// Every file of a Python strategy's folder but its scripts, and what tools and the system left.
pub fn of_python(folder: &Node) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut data = Vec::new();
    let mut count = 0;
    let mut room = MAX_PYTHON_DATA_BYTES;
    folder.walk(|node| {
        if node.junk().is_some_and(|junk| junk != Junk::Document) {
            return Ok(false);
        }
        count += 1;
        if count > MAX_FILES {
            return Err(search::too_much(folder));
        }
        if node.is_file() && Language::of_path(&node.path) != Some(Language::Python) {
            if node.size() > room {
                let cause = "with this file, the Python strategy's data passes the limit of 64MiB";
                return Err(Error::in_file(&node.path, cause));
            }
            let bytes = node.read(room)?;
            room -= bytes.len() as u64;
            data.push((node.path_from(&folder.path), bytes));
        }
        Ok(true)
    })?;
    Ok(data)
}

/// The plugin, with the data files from the folder of its scripts.
pub fn with_data(plugin: Plugin, folder: &Node) -> Result<Plugin, Error> {
    if !reads_data(&plugin) {
        return Ok(plugin);
    }
    let quoted = quoted_texts(&plugin);
    let mut data = Vec::new();
    let mut count = 0;
    let mut bytes_read = plugin.content_bytes();
    folder.walk(|node| {
        if node.junk().is_some_and(|junk| junk != Junk::Document) {
            return Ok(false);
        }
        count += 1;
        let path = node.path_from(&folder.path);
        let is_script = node
            .script()
            .is_some_and(|script| script.language == plugin.language());
        if node.is_file()
            && !is_script
            && (path.starts_with(DATA_FOLDER) || quoted.contains(&*path))
        {
            let bytes = node.read(MAX_SOURCE_BYTES)?;
            bytes_read += bytes.len();
            if is_text(&bytes) {
                data.push((path, bytes));
            }
        }
        if count > MAX_FILES || bytes_read > MAX_FOLDER_BYTES {
            return Err(search::too_much(folder));
        }
        Ok(true)
    })?;
    let scripts = plugin
        .scripts()
        .map(|(path, source)| (path.to_owned(), source.into()));
    let files = scripts.chain(data).collect();
    Ok(Plugin::new(
        plugin.name(),
        &plugin.origin,
        plugin.language(),
        files,
    ))
}

/// A strategy that has a `read_data` of its own may be older than the host's, and must
/// keep its hash.
fn reads_data(plugin: &Plugin) -> bool {
    let name = READ_DATA.name();
    let mut is_mentioned = false;
    for (_, source) in plugin.scripts().filter(|(_, source)| source.contains(name)) {
        let words: Vec<_> = text::words(source).collect();
        if words
            .windows(2)
            .any(|pair| pair == ["function", name] || pair == ["fn", name])
        {
            return false;
        }
        is_mentioned |= words.contains(&name);
    }
    is_mentioned
}

/// Whatever lies between two quotes of one kind, in a string or not.
fn quoted_texts(plugin: &Plugin) -> HashSet<&str> {
    let pieces = plugin.scripts().flat_map(|(_, source)| {
        ['"', '\'', '`']
            .into_iter()
            .flat_map(|quote| source.split(quote))
    });
    pieces.map(|piece| piece.trim_start_matches("./")).collect()
}

/// Decoding would spoil any other file.
pub fn is_text(bytes: &[u8]) -> bool {
    !text::decode(bytes).contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace())
}
