//! Finding the strategy in a folder, at any depth.
//!
//! People keep modules and Python tools beside their strategies. So a script that defines an entry
//! point goes before one that does not, and then any other language goes before Python.

use super::maps::is_maps_folder;
use super::node::{MAX_INNER_ZIP_BYTES, Node};
use super::script::{MAIN_FILES, ScriptName};
use crate::api::{Language, Plugin};
use crate::error::Error;
use crate::referee::files::MAX_SOURCE_BYTES;
use crate::runtime::Synopsis;
use crate::text;
use std::path::Path;

/// How many files and folders one strategy may have, apart from junk.
pub const MAX_FILES: usize = 10_000;
/// How large its scripts and data files may be in all.
pub const MAX_FOLDER_BYTES: usize = 8 << 20;
/// Debug information can be most of a module; its code has a limit of its own.
pub const MAX_MODULE_BYTES: u64 = 16 << 20;
/// The functions by which a player of either game is known.
pub const PLAYER_ENTRY_POINTS: &[&str] = &["step", "transform"];
/// This also ends the search of a zip that holds itself.
pub const MAX_INNER_ZIPS: usize = 16;
const MOST_CANDIDATES_SHOWN: usize = 8;

const NOT_BUILT: &str = "there is no main.wasm yet: run the folder's build.sh";

/// Something that could be played: a script, and the folder of its modules and data.
#[derive(Clone)]
pub struct CandidateScript {
    pub script: Node,
    /// A script that is given alone has none.
    pub folder: Option<Node>,
}

impl CandidateScript {
    pub fn is_main_file(&self) -> bool {
        self.script.script().is_some_and(|name| name.is_main())
    }

    /// The script, without its folder.
    fn read_alone(&self) -> Option<Plugin> {
        let language = self.script.script()?.language;
        let bytes = self.script.read(match language {
            Language::Wasm => MAX_MODULE_BYTES,
            _ => MAX_SOURCE_BYTES,
        });
        let files = vec![(language.main_file().to_owned(), bytes.ok()?)];
        Some(Plugin::new("", "", language, files))
    }

    /// Whether it is meant as a strategy. One that cannot be read may be, and its owner is then
    /// told why.
    fn is_strategy(&self, entry_points: &[&str]) -> bool {
        let is_entered = |plugin| Synopsis::is_entered_by(&plugin, entry_points);
        self.is_main_file() || self.read_alone().is_none_or(is_entered)
    }
}

/// Which languages a search sees.
#[derive(Clone, Copy, PartialEq)]
enum Sought {
    Metered,
    Python,
}

impl Sought {
    fn script(self, node: &Node) -> Option<ScriptName<'_>> {
        node.script()
            .filter(|script| script.language.is_timed() == (self == Self::Python))
    }
}

/// Whether it is meant as one strategy, sound or not.
pub fn is_strategy_folder(folder: &Node) -> bool {
    let children = folder.children().unwrap_or_default();
    let has_python_main = children.iter().any(|child| is_main(child, Sought::Python));
    is_metered_strategy_folder(folder)
        || has_python_main && !has_metered_strategy(folder)
        || is_script_with_modules(folder)
        || children.iter().any(is_maps_folder) && has_at_most_one_script(folder)
}

/// A script that lies deeper would be in another entry's folder.
fn has_at_most_one_script(folder: &Node) -> bool {
    candidates(folder, PLAYER_ENTRY_POINTS).is_ok_and(|found| match &found[..] {
        [] => true,
        [only] => only.script.path.parent() == Some(&folder.path),
        _ => false,
    })
}

/// Whether it has a main file in any language but Python, or the means to build one.
pub fn is_metered_strategy_folder(folder: &Node) -> bool {
    let children = folder.children().unwrap_or_default();
    has_build_script(&children) || !usual_main_files(&children).is_empty()
}

/// Whether only one script in a folder defines an entry point, and it names another. Without the
/// name, the others might be classmates' entries that lack theirs.
fn is_script_with_modules(folder: &Node) -> bool {
    let Ok([strategy]) =
        <[_; 1]>::try_from(candidates(folder, PLAYER_ENTRY_POINTS).unwrap_or_default())
    else {
        return false;
    };
    let is_at_top = strategy.script.path.parent() == Some(&folder.path);
    let Some(plugin) = strategy.read_alone().filter(|_| is_at_top) else {
        return false;
    };
    let lines = plugin.main_source().lines();
    let imports: Vec<_> = lines
        .filter(|line| text::words(line).any(|word| ["require", "import"].contains(&word)))
        .collect();
    let is_imported = |other: &Node| {
        let name: Vec<_> = text::words(other.stem()).collect();
        let is_named_in = |line: &&str| {
            let words: Vec<_> = text::words(line).collect();
            words.windows(name.len().max(1)).any(|words| words == name)
        };
        let could_be_module = other.is_folder() || other.script().is_some();
        could_be_module && other.path != strategy.script.path && imports.iter().any(is_named_in)
    };
    folder
        .children()
        .unwrap_or_default()
        .iter()
        .any(is_imported)
}

/// A folder or zip that cannot be searched may have one.
fn has_metered_strategy(node: &Node) -> bool {
    let is_strategy = |each: &CandidateScript| each.is_strategy(PLAYER_ENTRY_POINTS);
    candidates_in(node, Sought::Metered).map_or(true, |found| found.iter().any(is_strategy))
}

/// How many scripts in a folder or zip might be strategies, going by their names alone.
pub fn count_candidates(node: &Node) -> Result<usize, Error> {
    match candidates_in(node, Sought::Metered)?.len() {
        0 => Ok(candidates_in(node, Sought::Python)?.len()),
        count => Ok(count),
    }
}

/// The likeliest candidates, all equally so.
fn candidates(root: &Node, entry_points: &[&str]) -> Result<Vec<CandidateScript>, Error> {
    let strategies_among = |found: &[CandidateScript]| -> Vec<_> {
        let strategies = found.iter().filter(|each| each.is_strategy(entry_points));
        strategies.cloned().collect()
    };
    let metered = candidates_in(root, Sought::Metered)?;
    let strategies = strategies_among(&metered);
    if !strategies.is_empty() {
        return Ok(strategies);
    }
    if has_build_script(&root.opened()?.children()?) {
        return Ok(metered);
    }
    let python = candidates_in(root, Sought::Python)?;
    let choices = [strategies_among(&python), metered, python];
    Ok(choices
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default())
}

/// Every candidate in a folder or zip, in order of path. Nothing beside or below a main
/// file is another.
fn candidates_in(root: &Node, sought: Sought) -> Result<Vec<CandidateScript>, Error> {
    let mut found = Vec::new();
    let mut pending = vec![root.clone()];
    let mut files = 0;
    let mut zips = 0;
    let mut inflated = 0;
    while let Some(node) = pending.pop() {
        let folder = node.opened()?;
        let mut children = folder.children()?;
        let main = match sought {
            Sought::Metered => main_file(&folder, &children)?,
            Sought::Python => children
                .iter()
                .find(|child| is_main(child, sought))
                .cloned(),
        };
        if let Some(script) = main {
            found.push(CandidateScript {
                script,
                folder: Some(folder),
            });
            continue;
        }
        children.retain(|child| child.junk().is_none() && !is_maps_folder(child));
        files += children.len();
        for child in children {
            if child.is_zip() {
                zips += 1;
                inflated += child.zipped_size();
                pending.push(child);
            } else if child.is_folder() {
                pending.push(child);
            } else if sought.script(&child).is_some() {
                found.push(CandidateScript {
                    script: child,
                    folder: Some(folder.clone()),
                });
            }
        }
        if files > MAX_FILES {
            return Err(too_much(root));
        }
        if zips > MAX_INNER_ZIPS || inflated > MAX_INNER_ZIP_BYTES {
            let cause = "a strategy may hold 16 zips, of 256MiB in all";
            return Err(Error::in_file(&root.path, cause));
        }
    }
    found.sort_by(|one, other| one.script.path.cmp(&other.script.path));
    Ok(found)
}

pub fn only_candidate(folder: &Node, entry_points: &[&str]) -> Result<CandidateScript, Error> {
    let mut found = candidates(folder, entry_points)?;
    let cause = match found.len() {
        1 => return Ok(found.remove(0)),
        0 if has_build_script(&folder.children()?) => NOT_BUILT.to_owned(),
        0 => "there is no .lua, .rhai, .wasm, .wat or .py file in it".to_owned(),
        count => format!(
            "{count} files could be the strategy: {}; keep one, or put a main file at the top",
            listed(&found, &folder.path)
        ),
    };
    Err(Error::in_file(&folder.path, cause))
}

pub fn too_much(folder: &Node) -> Error {
    let cause = "a strategy folder may hold 10,000 files, and 8MiB of scripts and data";
    Error::in_file(&folder.path, cause)
}

/// `main.lua`, `main.rhai` or `main.wasm`, in any case. Only without one does `main.wat` or
/// `main.lua.txt` count.
pub fn main_file(folder: &Node, children: &[Node]) -> Result<Option<Node>, Error> {
    let mut mains = usual_main_files(children);
    if mains.is_empty() {
        mains.extend(
            children
                .iter()
                .filter(|child| is_main(child, Sought::Metered)),
        );
    }
    if let [one, other, ..] = mains[..] {
        let [one, other] = [one, other].map(|main| main.name.to_lowercase());
        let cause = format!("the folder has both {one} and {other}; keep one");
        return Err(Error::in_file(&folder.path, cause));
    }
    Ok(mains.pop().cloned())
}

fn usual_main_files(children: &[Node]) -> Vec<&Node> {
    // Small letters sort last, so of two spellings the usual one is taken.
    let spelled = |name: &str| {
        children
            .iter()
            .rfind(|child| child.name.eq_ignore_ascii_case(name))
    };
    MAIN_FILES.into_iter().filter_map(spelled).collect()
}

fn is_main(node: &Node, sought: Sought) -> bool {
    sought.script(node).is_some_and(|script| script.is_main())
}

fn has_build_script(children: &[Node]) -> bool {
    children
        .iter()
        .any(|child| child.name.eq_ignore_ascii_case("build.sh"))
}

fn listed(candidates: &[CandidateScript], root: &Path) -> String {
    let shown =
        |candidate: &CandidateScript| text::shortened(&candidate.script.path_from(root), 200);
    let mut paths: Vec<_> = candidates
        .iter()
        .take(MOST_CANDIDATES_SHOWN)
        .map(shown)
        .collect();
    if candidates.len() > paths.len() {
        paths.push("…".to_owned());
    }
    paths.join(", ")
}
