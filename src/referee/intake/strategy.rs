//! Reading a strategy whole, so that a running plugin never touches the disk.

use super::data;
use super::node::Node;
use super::script::ScriptName;
use super::search::{self, CandidateScript, MAX_FILES, MAX_FOLDER_BYTES};
use crate::api::{Language, Plugin};
use crate::error::Error;
use crate::referee::files::MAX_SOURCE_BYTES;
use crate::sorting::Sorting;
use std::path::Path;

/// Debug information can be most of a module; its code has a limit of its own.
const MAX_MODULE_BYTES: u64 = 16 << 20;

const KINDS: &str = "a strategy is a .lua, .rhai, .wasm, .wat or .py file, a folder, a .zip, or a \
    built-in (see `minos list`)";

/// Each file's path inside a plugin, and its content.
type Files = Vec<(String, Vec<u8>)>;

/// Reads a script, or the only candidate in a folder or zip.
pub fn read_strategy(node: &Node) -> Result<Plugin, Error> {
    let candidate = if node.is_folder() || node.is_zip() {
        search::only_candidate(&node.opened()?)?
    } else {
        CandidateScript {
            script: node.clone(),
            folder: None,
        }
    };
    // A script among the junk may be required, and counts in the hash, unless the junk is
    // too much to read.
    let plugin = match read_candidate(node.stem(), &candidate, Reach::WithJunk) {
        Err(_) if candidate.folder.is_some() => {
            read_candidate(node.stem(), &candidate, Reach::WithoutJunk)
        }
        read => read,
    }?;
    match &candidate.folder {
        Some(folder) if plugin.language().can_evaluate() => data::with_data(plugin, folder),
        _ => Ok(plugin),
    }
}

pub fn read_candidate(
    name: &str,
    CandidateScript { script, folder }: &CandidateScript,
    reach: Reach,
) -> Result<Plugin, Error> {
    script.check_allowed()?;
    let main = ScriptName::parse(&script.name).ok_or_else(|| not_a_strategy(&script.path))?;
    let main_file = main.language.main_file();
    let alone = |limit| Ok::<_, Error>(vec![(main_file.to_owned(), script.read(limit)?)]);
    let (origin, files) = match folder {
        _ if main.language == Language::Wasm => (script.path.clone(), alone(MAX_MODULE_BYTES)?),
        Some(folder) if script.is_file() => (
            folder.path.join(main_file),
            read_scripts(folder, main, reach)?,
        ),
        _ => (script.path.clone(), alone(MAX_SOURCE_BYTES)?),
    };
    let origin = origin.display().to_string();
    Ok(Plugin::new(name, &origin, main.language, files))
}

fn not_a_strategy(path: &Path) -> Error {
    let cause = match path.extension() {
        Some(suffix) => format!("unknown suffix `.{}`", suffix.to_string_lossy()),
        None => "this is not a strategy".to_owned(),
    };
    Error::in_file(path, format!("{cause}: {KINDS}"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    WithJunk,
    WithoutJunk,
}

/// Every script in the language of the main file, apart from hidden ones.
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
            let is_main = inner.eq_ignore_ascii_case(main_file);
            let bytes = node.read(MAX_SOURCE_BYTES)?;
            bytes_read += bytes.len();
            files.push((if is_main { main_file.to_owned() } else { inner }, bytes));
        }
        if count > MAX_FILES || bytes_read > MAX_FOLDER_BYTES {
            return Err(search::too_much(folder));
        }
        Ok(is_visible)
    })?;
    files.order_by(Ord::cmp);
    Ok(files)
}
