//! Reading a strategy whole, so that a running plugin never touches the disk.

use super::node::Node;
use super::script::ScriptName;
use super::search::{self, CandidateScript, MAX_FILES, MAX_FOLDER_BYTES, MAX_MODULE_BYTES};
use super::{data, maps};
use crate::api::{Language, Plugin};
use crate::error::Error;
use crate::referee::files::MAX_SOURCE_BYTES;
use std::path::Path;

const KINDS: &str = "a strategy is a .lua, .rhai, .wasm, .wat or .py file, a folder, a .zip, or a \
    built-in (see `minos list`)";

/// Each file's path inside a plugin, and its content.
type Files = Vec<(String, Vec<u8>)>;

/// Reads a player: a script, or the only candidate in a folder or zip.
pub fn read_strategy(node: &Node) -> Result<Plugin, Error> {
    read_plugin(node, search::PLAYER_ENTRY_POINTS)
}

/// [`read_strategy`], for any role. Among several scripts, it is the one with these entry points.
pub fn read_plugin(node: &Node, entry_points: &[&str]) -> Result<Plugin, Error> {
    let candidate = if node.is_folder() || node.is_zip() {
        search::only_candidate(&node.opened()?, entry_points)?
    } else {
        CandidateScript {
            script: node.clone(),
            folder: None,
        }
    };
    let CandidateScript { script, folder } = &candidate;
    script.check_allowed()?;
    let main = ScriptName::parse(&script.name).ok_or_else(|| not_a_strategy(&script.path))?;
    let main_file = main.language.main_file();
    let plugin_of = |origin: &Path, files| {
        Plugin::new(
            node.stem(),
            &origin.display().to_string(),
            main.language,
            files,
        )
    };
    let alone = |limit| {
        Ok(plugin_of(
            &script.path,
            vec![(main_file.to_owned(), script.read(limit)?)],
        ))
    };
    let folder = match folder {
        _ if main.language == Language::Wasm => return alone(MAX_MODULE_BYTES),
        Some(folder) => folder,
        None => return alone(MAX_SOURCE_BYTES),
    };
    let read = |folder: &Node| {
        let scripts = |reach| read_scripts(folder, main, reach);
        let (origin, mut files) = if main.is_main() {
            // A script among the junk may be required, and counts in the hash, unless the junk is
            // too much to read.
            let files = scripts(Reach::WithJunk).or_else(|_| scripts(Reach::WithoutJunk))?;
            (folder.path.join(main_file), files)
        } else {
            (script.path.clone(), scripts(Reach::WithoutJunk)?)
        };
        if main.language == Language::Python {
            files.extend(data::of_python(folder)?);
            return Ok(plugin_of(&origin, files));
        }
        data::with_data(plugin_of(&origin, files), folder)
    };
    let (maps, rest): (Vec<_>, _) = folder
        .children()?
        .into_iter()
        .partition(maps::is_maps_folder);
    let plugin = read(&folder.holding_only(rest))?;
    if !maps.is_empty() && maps::is_named_by(&plugin) {
        return read(folder);
    }
    Ok(plugin)
}

fn not_a_strategy(path: &Path) -> Error {
    let cause = match path.extension() {
        Some(suffix) => format!("unknown suffix `.{}`", suffix.to_string_lossy()),
        None => "this is not a strategy".to_owned(),
    };
    Error::in_file(path, format!("{cause}: {KINDS}"))
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    WithJunk,
    WithoutJunk,
}

/// Every script in the language of `main`, apart from hidden ones. `main` gets the name of a
/// main file.
fn read_scripts(folder: &Node, main: ScriptName, reach: Reach) -> Result<Files, Error> {
    let main_file = main.language.main_file();
    let suffix = main_file.trim_start_matches("main");
    let is_module = |script: &ScriptName| {
        script.language == main.language && (main.saved_as_text || !script.saved_as_text)
    };
    let mut files = Files::new();
    let mut count = 0;
    let mut bytes_read = 0;
    folder.walk(|node| {
        if reach == Reach::WithoutJunk && node.junk().is_some() {
            return Ok(false);
        }
        count += 1;
        let is_visible = !node.name.starts_with('.');
        if let Some(script) = node.script().filter(is_module)
            && is_visible
            && node.is_file()
        {
            let inner = node.path_from(&folder.path);
            let inner = format!(
                "{}{}{suffix}",
                inner.trim_end_matches(&node.name),
                script.stem
            );
            let is_main =
                inner == format!("{}{suffix}", main.stem) || inner.eq_ignore_ascii_case(main_file);
            let bytes = node.read(MAX_SOURCE_BYTES)?;
            bytes_read += bytes.len();
            files.push((if is_main { main_file.to_owned() } else { inner }, bytes));
        }
        if count > MAX_FILES || bytes_read > MAX_FOLDER_BYTES {
            return Err(search::too_much(folder));
        }
        Ok(is_visible)
    })?;
    files.sort();
    Ok(files)
}
