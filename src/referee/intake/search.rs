//! Finding the strategy in a folder, at any depth.
//!
//! People keep Python tools beside their strategies, so Python is looked for only where there
//! is nothing else.

use super::node::{MAX_INNER_ZIP_BYTES, Node};
use super::script::{MAIN_FILES, ScriptName};
use crate::error::Error;
use crate::sorting::Sorting;
use crate::text;
use std::path::Path;

/// How many files and folders one strategy may have, apart from junk.
pub const MAX_FILES: usize = 10_000;
/// How large its scripts and data files may be in all.
pub const MAX_FOLDER_BYTES: usize = 8 << 20;
/// This also ends the search of a zip that holds itself.
const MAX_INNER_ZIPS: usize = 16;
const MOST_CANDIDATES_SHOWN: usize = 8;

const NOT_BUILT: &str = "there is no main.wasm yet: run the folder's build.sh";

/// Something that could be played: a lone script, or a main file and the folder of its modules.
pub struct CandidateScript {
    pub script: Node,
    pub folder: Option<Node>,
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
    is_metered_strategy_folder(folder) || has_python_main && !has_metered_candidate(folder)
}

/// A folder or zip that cannot be searched may have one.
pub fn has_metered_candidate(node: &Node) -> bool {
    !candidates_in(node, Sought::Metered).is_ok_and(|found| found.is_empty())
}

/// [`is_strategy_folder`], for all languages but Python.
pub fn is_metered_strategy_folder(folder: &Node) -> bool {
    let children = folder.children().unwrap_or_default();
    has_build_script(&children) || !usual_main_files(&children).is_empty()
}

pub fn count_candidates(node: &Node) -> Result<usize, Error> {
    candidates(node).map(|found| found.len())
}

fn candidates(root: &Node) -> Result<Vec<CandidateScript>, Error> {
    let metered = candidates_in(root, Sought::Metered)?;
    if metered.is_empty() && !has_build_script(&root.opened()?.children()?) {
        candidates_in(root, Sought::Python)
    } else {
        Ok(metered)
    }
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
        children.retain(|child| child.junk().is_none());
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
                    folder: None,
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
    found.order_by(|one, other| one.script.path.cmp(&other.script.path));
    Ok(found)
}

pub fn only_candidate(folder: &Node) -> Result<CandidateScript, Error> {
    let mut found = candidates(folder)?;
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

pub fn usual_main_files(children: &[Node]) -> Vec<&Node> {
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
