//! Canvas's export: a flat list of files, each named `NAME_[LATE_]USER_FILE_original`, where `USER`
//! and `FILE` are ids. It holds only the latest attempt, so an owner's files came together.

use super::owned::{Attempt, OwnedFile};
use super::submission::Owner;
use crate::referee::files::MAX_SOURCE_BYTES;
use crate::referee::intake::Node;
use crate::text;
use std::collections::HashSet;

/// The lowest id that a file can have, so that a name such as `bot_2_10_fast.lua` is not
/// taken for Canvas's.
const LEAST_FILE_ID: u64 = 100;
const UUID_LENGTH: usize = 36;

#[derive(Debug, PartialEq)]
struct CanvasName {
    owner: Owner,
    is_late: bool,
    /// The file's id. Ids only grow, so the highest is the latest. Text that was typed in has none.
    file_id: Option<u64>,
    original: String,
}

impl CanvasName {
    fn parse(file_name: &str) -> Option<Self> {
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

pub fn recognise(node: &Node) -> Option<OwnedFile> {
    if node.is_folder() {
        return None;
    }
    let name = CanvasName::parse(&node.name)?;
    Some(OwnedFile {
        attempt: if name.is_late {
            Attempt::Late
        } else {
            Attempt::Only
        },
        number: name.file_id,
        is_upload: name.file_id.is_some(),
        ..OwnedFile::upload(name.owner, node.clone().renamed(&name.original))
    })
}

/// Gives one owner's files the names that they were uploaded under.
pub fn restore_names(files: &mut [OwnedFile]) {
    let quoted = quoted_in_scripts(files);
    for file in files.iter_mut().filter(|file| file.number.is_some()) {
        file.node.name = without_copy_marks(&file.node.name, &quoted);
    }
}

/// Every text between quotes in an owner's scripts, up to any suffix. Among them are the names of
/// their modules and data.
fn quoted_in_scripts(files: &[OwnedFile]) -> HashSet<String> {
    let mut quoted = HashSet::new();
    for file in files.iter().filter(|file| file.node.script().is_some()) {
        let bytes = file.node.read(MAX_SOURCE_BYTES).unwrap_or_default();
        let source = text::decode(&bytes);
        let pieces = source.split(['"', '\'', '.']);
        quoted.extend(
            pieces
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
