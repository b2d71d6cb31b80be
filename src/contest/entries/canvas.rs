//! Canvas's export: a flat list of files, each named `NAME_[LATE_]USER_FILE_original`, where `USER`
//! and `FILE` are ids.

use super::submission::{HandIn, Owner, Why, no_strategy_among};
use crate::api::Language;
use crate::referee::files::MAX_SOURCE_BYTES;
use crate::referee::intake::{self, Node};
use crate::sorting::Sorting;
use crate::text;
use std::cmp::Reverse;
use std::collections::HashSet;

/// The lowest id that a file can have, so that a name such as `bot_2_10_fast.lua` is not
/// taken for Canvas's.
const LEAST_FILE_ID: u64 = 100;
const UUID_LENGTH: usize = 36;

#[derive(Debug, PartialEq)]
pub struct CanvasName {
    pub owner: Owner,
    is_late: bool,
    /// The file's id. Ids only grow, so the highest is the latest. Text that was typed in has none.
    file_id: Option<u64>,
    original: String,
}

impl CanvasName {
    pub fn parse(file_name: &str) -> Option<Self> {
        let parts: Vec<_> = file_name.split('_').collect();
        let number = |at: usize| parts.get(at).and_then(|part| id(part));
        let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
        // An anonymous export has `anon_` and a code in place of the name and the user.
        let is_anonymous =
            |at: usize| parts[at - 1] == "anon" && parts[..at - 1].iter().all(is_late);
        (1..parts.len()).find_map(|user| {
            let (file_id, original) = match parts[user + 1..] {
                [typed @ ("text.html" | "link.html")] => (None, typed.to_owned()),
                [file, _, ..] => (
                    Some(id(file).filter(|&id| id >= LEAST_FILE_ID)?),
                    parts[user + 2..].join("_"),
                ),
                _ => return None,
            };
            // In `team_2_1234_5678_bot.lua` the short number is part of the name.
            let ends_name =
                parts[user].len() < 3 && number(user + 2).is_some_and(|id| id >= LEAST_FILE_ID);
            let (name, is_late) = match &parts[..user] {
                before if is_anonymous(user) && number(user).is_none() => {
                    (format!("anon_{}", parts[user]), before.len() > 1)
                }
                _ if number(user).is_none() || ends_name => return None,
                [name @ .., last] if is_late(last) && !name.is_empty() => (name.join("_"), true),
                name => (name.join("_"), false),
            };
            let owner = Owner {
                name,
                id: parts[user].to_owned(),
            };
            (!owner.name.is_empty()).then_some(Self {
                owner,
                is_late,
                file_id,
                original,
            })
        })
    }
}

fn id(part: &str) -> Option<u64> {
    part.parse().ok().filter(|_| !part.starts_with(['0', '+']))
}

/// One of an owner's files, under the name that they gave it.
struct CanvasFile {
    node: Node,
    is_late: bool,
}

/// The latest strategy among one owner's files: a zip, a lone script, or a main file and the
/// modules that came with it.
pub fn latest(owner: Owner, mut files: Vec<(CanvasName, Node)>) -> HandIn {
    files.order_by_key(|(name, node)| (Reverse(name.file_id), node.path.clone()));
    let quoted = quoted_in_scripts(&files);
    let uploads: Vec<_> = files
        .into_iter()
        .map(|(name, node)| CanvasFile {
            node: node.renamed(without_copy_marks(&name.original, &quoted)),
            is_late: name.is_late,
        })
        .collect();
    // A Python tool that is handed in after a strategy does not replace it.
    let strategies = || {
        uploads
            .iter()
            .filter(|upload| may_be_strategy(&upload.node))
    };
    let newest = strategies()
        .find(|upload| !is_only_python(&upload.node))
        .or_else(|| strategies().next());
    let used = newest
        .map(|newest| with_its_modules(newest, &uploads))
        .unwrap_or_default();
    let unused = uploads
        .iter()
        .map(|upload| &upload.node)
        .filter(|node| used.iter().all(|used| used.path != node.path))
        .map(|node| match node.junk() {
            Some(junk) => Why::Junk(junk).of(&node.path),
            None if may_be_strategy(node) => Why::Superseded.of(&node.path),
            None => Why::Unused.of(&node.path),
        });
    HandIn {
        content: match &used[..] {
            [] => Err(no_strategy_among(
                uploads.iter().map(|upload| &*upload.node.name),
            )),
            [only] => Ok(only.clone()),
            _ => Ok(Node::gathered(&owner.name, used.clone())),
        },
        owner: Some(owner),
        used: used.iter().map(|node| node.path.clone()).collect(),
        unused: unused.collect(),
        is_late: newest
            .or(uploads.first())
            .is_some_and(|upload| upload.is_late),
        is_named_outright: false,
    }
}

/// Whether a file could hold a strategy. A zip that cannot be read could, and its owner is
/// then told why.
fn may_be_strategy(node: &Node) -> bool {
    let is_empty = || intake::count_candidates(node).is_ok_and(|count| count == 0);
    node.junk().is_none() && (node.script().is_some() || node.is_zip() && !is_empty())
}

fn is_only_python(node: &Node) -> bool {
    match node.script() {
        Some(script) => script.language == Language::Python,
        None => !intake::has_metered_candidate(node),
    }
}

/// The newest upload alone, unless it came with a main file. Then it is the latest copy of each
/// script in its language.
fn with_its_modules(newest: &CanvasFile, uploads: &[CanvasFile]) -> Vec<Node> {
    let language = |upload: &CanvasFile| upload.node.script().map(|script| script.language);
    let mut names = HashSet::new();
    // All the files of one submission are late, or none is.
    let scripts: Vec<_> = uploads
        .iter()
        .filter(|upload| upload.is_late == newest.is_late && language(upload) == language(newest))
        .map(|upload| upload.node.clone())
        .filter(|node| node.junk().is_none() && names.insert(node.stem().to_lowercase()))
        .collect();
    match scripts
        .iter()
        .find(|node| node.script().is_some_and(|script| script.is_main()))
    {
        None => vec![newest.node.clone()],
        Some(main) if language(newest) == Some(Language::Wasm) => vec![main.clone()],
        Some(_) => scripts,
    }
}

/// Every text between quotes in an owner's scripts, among which are the names of their modules.
fn quoted_in_scripts(files: &[(CanvasName, Node)]) -> HashSet<String> {
    let mut quoted = HashSet::new();
    for (_, node) in files.iter().filter(|(_, node)| node.script().is_some()) {
        let bytes = node.read(MAX_SOURCE_BYTES).unwrap_or_default();
        let source = text::decode(&bytes);
        quoted.extend(
            source
                .split(['"', '\''])
                .filter(|piece| piece.contains('-'))
                .map(str::to_owned),
        );
    }
    quoted
}

/// Drops the `-1`, `-2` or UUID that Canvas adds when a name is uploaded again. A name that a
/// script asks for is kept.
fn without_copy_marks(name: &str, quoted: &HashSet<String>) -> String {
    let (mut stem, suffixes) = name.split_at(name.find('.').unwrap_or(name.len()));
    while !quoted.contains(stem)
        && let Some(shorter) = strip_uuid(stem).or_else(|| strip_count(stem))
    {
        stem = shorter;
    }
    format!("{stem}{suffixes}")
}

fn strip_count(stem: &str) -> Option<&str> {
    let (rest, count) = stem.rsplit_once('-')?;
    id(count).and(Some(rest)).filter(|rest| !rest.is_empty())
}

fn strip_uuid(stem: &str) -> Option<&str> {
    let (rest, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let is_uuid = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    rest.strip_suffix('-')
        .filter(|rest| is_uuid && !rest.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn parts(file_name: &str) -> Option<String> {
        let CanvasName {
            owner,
            is_late,
            file_id,
            original,
        } = CanvasName::parse(file_name)?;
        Some(format!(
            "{} {} {is_late} {file_id:?} {original}",
            owner.name, owner.id
        ))
    }

    #[test]
    fn each_form_of_name_is_read() {
        for (name, expected) in [
            (
                "group1_12345_678_bot-1.lua",
                "group1 12345 false Some(678) bot-1.lua",
            ),
            (
                "leeann_LATE_7_678_my_bot.lua",
                "leeann 7 true Some(678) my_bot.lua",
            ),
            (
                "team_2_1234_5678_main.lua",
                "team_2 1234 false Some(5678) main.lua",
            ),
            (
                "leeann_123_456_2026_bot.lua",
                "leeann 123 false Some(456) 2026_bot.lua",
            ),
            (
                "LATE_anon_aB3xZ_678_bot.zip",
                "anon_aB3xZ aB3xZ true Some(678) bot.zip",
            ),
            ("leeann_123_text.html", "leeann 123 false None text.html"),
        ] {
            assert_eq!(parts(name).as_deref(), Some(expected));
        }
        for name in [
            "bot.lua",
            "bot_2_10_fast.lua",
            "run_2026_0131_a.lua",
            "123_456_a.lua",
            "a_123_456",
        ] {
            assert_eq!(parts(name), None, "{name}");
        }
    }

    #[test]
    fn copy_marks_go_unless_a_script_asks_for_the_name() {
        let quoted = HashSet::from(["part-2".to_owned()]);
        for (name, expected) in [
            ("main-1-3.lua.txt", "main.lua.txt"),
            ("main-123e4567-e89b-42d3-a456-426614174000.lua", "main.lua"),
            ("part-2-1.lua", "part-2.lua"),
            ("a-star.lua", "a-star.lua"),
        ] {
            assert_eq!(without_copy_marks(name, &quoted), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn what_canvas_writes_is_read_back(
            name in "[b-zé]{1,3}[0-9]?(_[b-k]{1,3})?",
            is_late: bool,
            user in 100..1_000_000_u64,
            file in LEAST_FILE_ID..1_000_000_000,
            original in "[a-z0-9é_ -]{1,40}\\.lua",
        ) {
            let late = if is_late { "_LATE" } else { "" };
            prop_assert_eq!(
                parts(&format!("{name}{late}_{user}_{file}_{original}")),
                Some(format!("{name} {user} {is_late} Some({file}) {original}"))
            );
            prop_assert!(without_copy_marks(&original, &HashSet::new()).ends_with(".lua"));
        }
    }
}
