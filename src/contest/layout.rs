//! The files of a results folder, and how to tell that Minos wrote them.

use super::shard::Shard;
use crate::error::Error;
use crate::referee::files;
use crate::referee::output::{self, OutputKind};
use crate::viewer;
use std::fs;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

pub const STORE: &str = "results.sqlite";
pub const SHARDS: &str = "shards";
/// Marks an SQLite file as a store. SQLite keeps it at this place in its header.
pub const APPLICATION_ID: [u8; 4] = *b"Mino";
const APPLICATION_ID_OFFSET: usize = 68;
pub const WORKBOOK: &str = "tables.xlsx";
/// This is in the name of the first part of a workbook of ours. A spreadsheet program keeps no such
/// part, so a workbook that someone has edited is no longer ours.
pub const WORKBOOK_MARK: &str = "minos";
/// Where a zip has the name of its first part.
const FIRST_NAME_IN_A_ZIP: Range<usize> = 30..64;
pub const GALLERY: &str = "maps.html";
pub const LOG_OPENING: &str = "Minos log of ";

pub const SITE_PAGE: OutputKind = OutputKind {
    noun: "a page of a contest's site",
    begins: |head| viewer::begins_page(head, "style-src"),
};
pub const VIEWER_PAGE: OutputKind = OutputKind {
    noun: "a page",
    begins: |head| viewer::begins_page(head, "script-src"),
};
pub const VIEWER_SCRIPT: OutputKind = OutputKind {
    noun: "a script of the viewer",
    begins: viewer::begins_script,
};
pub const MAP_SCRIPT: OutputKind = OutputKind {
    noun: "a map for the viewer",
    begins: |head| head.starts_with(viewer::MAP_SCRIPT_OPENING.as_bytes()),
};
pub const GAME_LOG: OutputKind = OutputKind {
    noun: "a game's log",
    begins: |head| head.starts_with(LOG_OPENING.as_bytes()),
};
const WORKBOOK_FILE: OutputKind = OutputKind {
    noun: "a workbook",
    begins: |head| {
        let first_name = head.get(FIRST_NAME_IN_A_ZIP).unwrap_or_default();
        head.starts_with(b"PK") && output::contains(first_name, WORKBOOK_MARK)
    },
};
pub const JOB_SCRIPT: OutputKind = OutputKind {
    noun: "a script for Slurm",
    begins: |head| head.starts_with(b"#!/bin/sh\ncd ") && output::contains(head, " || exit 2"),
};
const STANDINGS_CSV: OutputKind = OutputKind {
    noun: "a table of standings",
    begins: |head| head.starts_with(b"rank,entry,"),
};
const STANDINGS_JSON: OutputKind = OutputKind {
    noun: "a table of standings",
    begins: |head| head.starts_with(b"{") && output::contains(head, "\"commitment\": "),
};
const GAMES_CSV: OutputKind = OutputKind {
    noun: "a table of games",
    begins: |head| output::contains(head, ",fault,message,repeatable,seed,digest,key"),
};

const MAPS_CSV: OutputKind = OutputKind {
    noun: "a table of maps",
    begins: |head| head.starts_with(b"map,author,rank,"),
};

/// Only a contest whose entries bring maps has these.
pub const MAP_FILES: [(&str, OutputKind); 2] = [("maps.csv", MAPS_CSV), (GALLERY, SITE_PAGE)];
const FILES: [(&str, OutputKind); 6] = [
    ("standings.csv", STANDINGS_CSV),
    ("standings.json", STANDINGS_JSON),
    ("games.csv", GAMES_CSV),
    (WORKBOOK, WORKBOOK_FILE),
    ("index.html", SITE_PAGE),
    ("games/viewer.js", VIEWER_SCRIPT),
];
const PAGE_FOLDERS: [&str; 2] = ["entries", "games"];

pub fn is_results_folder(folder: &Path) -> bool {
    folder.join(STORE).is_file() || !shard_files(folder).is_empty()
}

/// Refuses a folder in which results would replace, or be mixed up with, someone's own files.
///
/// The store must not be open in this process, since closing any handle on a file
/// gives up its locks.
pub fn check_writable(folder: &Path) -> Result<(), Error> {
    let head = output::head(&folder.join(STORE)).unwrap_or_default();
    let has_store = head
        .get(APPLICATION_ID_OFFSET..)
        .is_some_and(|rest| rest.starts_with(&APPLICATION_ID));
    let mut names = FILES.iter().map(|(name, _)| *name).chain(PAGE_FOLDERS);
    let exists = |name: &&str| folder.join(name).symlink_metadata().is_ok();
    if !has_store && let Some(name) = names.find(exists) {
        let (place, cause) = match head.is_empty() {
            true => (folder.to_owned(), format!("it has `{name}` but no store")),
            false => (
                folder.join(STORE),
                "this is not a Minos results store".to_owned(),
            ),
        };
        return Err(Error::in_file(
            &place,
            format!("{cause}, so this is not a results folder; choose another --out"),
        ));
    }
    for name in PAGE_FOLDERS {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() && !path.is_dir() {
            return Err(Error::in_file(
                &path,
                "the site needs a folder of this name; move this away",
            ));
        }
    }
    FILES
        .iter()
        .try_for_each(|(name, kind)| kind.check_file_replaceable(&folder.join(name)))
}

/// Refuses a place for private files that is inside a results folder, since those are
/// published whole.
pub fn check_private(path: &Path) -> Result<(), Error> {
    // It may not exist yet, so links are followed only as far as it does.
    let absolute = std::path::absolute(path).map_err(|error| files::io_error(path, &error))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = fs::canonicalize(&real).unwrap_or(real);
        }
    }
    match real.ancestors().find(|folder| is_results_folder(folder)) {
        Some(results) => Err(Error::in_file(
            path,
            format!(
                "this is inside the results in {}, which are public; choose another --out",
                results.display()
            ),
        )),
        None => Ok(()),
    }
}

pub fn shard_file(folder: &Path, Shard { index, count }: Shard) -> PathBuf {
    folder
        .join(SHARDS)
        .join(format!("{index}-of-{count}.sqlite"))
}

/// The inverse of [`shard_file`].
pub fn shard_of(path: &Path) -> Option<Shard> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".sqlite")?;
    stem.replace("-of-", "/").parse().ok()
}

pub fn shard_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(SHARDS))
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| shard_of(path).is_some())
        .collect();
    paths.sort();
    paths
}
