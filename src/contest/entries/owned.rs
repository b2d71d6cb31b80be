//! The files of a course site's export, gathered into one hand-in for each owner.

use super::submission::{HandIn, Owner, Why};
use crate::referee::intake::{self, Node};
use crate::text;
use std::collections::HashSet;

/// A file or folder that a course site has put its owner's name on.
pub struct OwnedFile {
    pub owner: Owner,
    pub attempt: Attempt,
    /// The file, under the name that its owner gave it.
    pub node: Node,
    /// Of two files with one name, that with the higher number replaces the other.
    pub number: Option<u64>,
    /// False for what the site wrote itself, such as a receipt or text that was typed in.
    pub is_upload: bool,
}

/// When files were handed in. Those of one attempt belong together, and later attempts sort last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Attempt {
    /// The export holds no other, or only a late one.
    #[default]
    Only,
    Late,
    /// A time that sorts as text.
    At(String),
    /// A time in a language and an order that Minos cannot be sure of.
    Unordered(String),
}

impl OwnedFile {
    pub fn upload(owner: Owner, node: Node) -> Self {
        Self {
            owner,
            attempt: Attempt::Only,
            node,
            number: None,
            is_upload: true,
        }
    }
}

/// One owner's latest attempt, as one folder.
pub fn hand_in(owner: Owner, mut files: Vec<OwnedFile>) -> HandIn {
    let newest_first =
        |file: &OwnedFile| (file.attempt.clone(), file.number, file.node.path.clone());
    files.sort_by_cached_key(|file| std::cmp::Reverse(newest_first(file)));
    // A report that is handed in afterwards does not replace the strategy.
    let with_strategy = files
        .iter()
        .find(|file| file.is_upload && may_hold_strategy(&file.node))
        .or_else(|| {
            files
                .iter()
                .find(|file| !intake::maps_folders(&file.node).is_empty())
        });
    let latest = with_strategy.or(files.first());
    let attempt = latest.map(|file| file.attempt.clone()).unwrap_or_default();
    let mut doubt = doubt_about(&files);
    if with_strategy.is_none() {
        doubt = Some(no_strategy_among(&files));
    }

    let mut used: Vec<Node> = Vec::new();
    let mut unused = Vec::new();
    for file in files {
        let is_replaced = used.iter().any(|newer| newer.name == file.node.name);
        if !file.is_upload || file.attempt > attempt {
            unused.push(Why::Unused.of(&file.node.path));
        } else if is_replaced || file.attempt < attempt {
            unused.push(Why::Superseded.of(&file.node.path));
        } else {
            used.push(file.node);
        }
    }
    HandIn {
        parts: used.iter().rev().cloned().collect(),
        content: match (doubt, &used[..]) {
            (Some(reason), _) => Err(reason),
            (None, [only]) => Ok(only.clone()),
            (None, _) => Ok(Node::gathered(&owner.name, used)),
        },
        owner: Some(owner),
        unused,
        is_late: attempt == Attempt::Late,
        is_named_outright: false,
    }
}

/// A zip that cannot be read may hold one, and its owner is then told why.
fn may_hold_strategy(node: &Node) -> bool {
    let is_empty = || intake::count_candidates(node).is_ok_and(|count| count == 0);
    node.script().is_some() || node.is_folder() || node.is_zip() && !is_empty()
}

/// Why it cannot be told which of an owner's files count, if it cannot.
fn doubt_about(files: &[OwnedFile]) -> Option<String> {
    let uploads = || files.iter().filter(|file| file.is_upload);
    let mut times: Vec<_> = uploads()
        .filter_map(|file| match &file.attempt {
            Attempt::Unordered(time) => Some(time.as_str()),
            _ => None,
        })
        .collect();
    times.dedup();
    if times.len() > 1 {
        return Some(format!(
            "it was handed in more than once ({}); keep only the one that counts, or choose it in \
             the [entries] table",
            text::shortened(&times.join("; "), 200)
        ));
    }
    let mut seen = HashSet::new();
    let mut unnumbered = uploads().filter(|file| file.number.is_none());
    unnumbered
        .any(|file| !seen.insert((&file.node.name, file.attempt.clone())))
        .then(|| "it is in more than one export; choose in the [entries] table".to_owned())
}

fn no_strategy_among(files: &[OwnedFile]) -> String {
    let mut names: Vec<_> = files.iter().map(|file| file.node.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let names = text::shortened(&names.join(", "), 200);
    format!("there is no .lua, .rhai, .wasm, .wat or .py file in what was handed in: {names}")
}
