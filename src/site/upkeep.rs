//! Keeping a folder of pages up to date. Every file is made anew on every run, so none can
//! be out of date.

use super::addresses::is_our_stem;
use crate::contest::layout::{GAME_LOG, MAP_SCRIPT, SITE_PAGE, VIEWER_PAGE};
use crate::error::Error;
use crate::referee::files;
use crate::referee::output::OutputKind;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

/// What a folder of games holds beside the viewer, by suffix.
pub const GAME_FILES: &[(&str, OutputKind)] = &[
    (".html", VIEWER_PAGE),
    (".js", MAP_SCRIPT),
    (".txt", GAME_LOG),
];
pub const ENTRY_FILES: &[(&str, OutputKind)] = &[(".html", SITE_PAGE)];

/// Replaces only a file of the same kind. One that is right already is left alone, which spares the
/// disk and any mirror.
pub fn update(path: &Path, kind: &OutputKind, content: &[u8]) -> Result<(), Error> {
    if let Ok(found) = fs::metadata(path) {
        let may_be_same = found.is_file() && found.len() == content.len() as u64;
        if may_be_same && fs::read(path).is_ok_and(|old| old == content) {
            return Ok(());
        }
        kind.check_file_replaceable(path)?;
    }
    files::write(path, content)
}

/// Removes the files of earlier runs, which may show what is no longer to be published, and what a
/// kill left half written. A file is one of ours only if both its name and its content say so.
pub fn sweep(
    folder: &Path,
    kinds: &[(&str, OutputKind)],
    wanted: &HashSet<String>,
) -> Result<(), Error> {
    let entries = fs::read_dir(folder).map_err(|error| files::io_error(folder, &error))?;
    for entry in entries.flatten() {
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_of_kind = |(suffix, kind): &(&str, OutputKind)| {
            name.strip_suffix(suffix).is_some_and(is_our_stem) && kind.is_at(&path)
        };
        let is_stale = !wanted.contains(&name) && kinds.iter().any(is_of_kind);
        if is_stale || files::is_left_half_written(&path) {
            fs::remove_file(&path).map_err(|error| files::io_error(&path, &error))?;
        }
    }
    Ok(())
}
