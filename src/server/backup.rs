//! `minos backup`: a whole copy of a data folder, which its server may be using.

use super::database;
use super::folder::{
    self, CONTESTS, DATABASE, ENTRIES, FINAL, LADDER, PACKETS, PAST_ENTRIES, TEAM_MAPS,
};
use crate::contest::Store;
use crate::contest::layout::STORE;
use crate::error::Error;
use crate::referee::files;
use std::fs::{self, File};
use std::path::Path;

/// Writes the copy at `out`, whole or not at all. Gives its size in bytes.
pub fn back_up(data: &Path, out: &Path) -> Result<u64, Error> {
    if !data.join(DATABASE).is_file() {
        let cause = format!("it has no {DATABASE}, so this is not a server's folder");
        return Err(Error::in_file(data, cause));
    }
    let is_empty_folder = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    if out.symlink_metadata().is_ok() && !is_empty_folder {
        return Err(Error::in_file(
            out,
            "this is there already, and is not replaced; give a new name",
        ));
    }
    let failed = |error| files::io_error(out, &error);
    let out = std::path::absolute(out).map_err(failed)?;
    let parent = files::folder_of(&out);
    files::make_folder(parent)?;
    let unfinished = tempfile::Builder::new()
        .prefix(".unfinished-backup-")
        .tempdir_in(parent)
        .map_err(failed)?;
    let copy = unfinished.path().join("data");
    folder::make_private(&copy)?;
    database::copy(&data.join(DATABASE), &copy.join(DATABASE))?;
    // The rest can be made again, so whatever of it is missing, damaged or being written is left out.
    if database::copy_sqlite(&data.join(LADDER), &copy.join(LADDER)).is_err() {
        fs::remove_file(copy.join(LADDER)).ok();
    }
    if copy_final(data, &copy).is_err() {
        for name in [FINAL, ENTRIES] {
            fs::remove_dir_all(copy.join(name)).ok();
        }
    }
    for name in [CONTESTS, PAST_ENTRIES, TEAM_MAPS] {
        copy_folder(data, &copy, name, None)?;
    }
    // The present contest's packets may be being written, and its final then writes them again.
    copy_folder(data, &copy, PACKETS, None).ok();
    let written = folder::files_in(&copy);
    for (path, _) in &written {
        let file = File::options().append(true).open(copy.join(path));
        file.and_then(|file| file.sync_all()).map_err(failed)?;
    }
    fs::remove_dir(&out).ok();
    fs::rename(&copy, &out).map_err(failed)?;
    Ok(written.iter().map(|(_, bytes)| bytes).sum())
}

fn copy_final(data: &Path, copy: &Path) -> Result<(), Error> {
    let store = Path::new(FINAL).join(STORE);
    // While its store is being read, nobody can write to a results folder.
    let _reading = Store::read(&data.join(&store))?;
    copy_folder(data, copy, ENTRIES, None)?;
    copy_folder(data, copy, FINAL, Some(&store))?;
    // This comes last, since closing any handle on a file gives up its locks.
    copy_file(data, copy, &store)
}

fn copy_folder(data: &Path, copy: &Path, name: &str, but_for: Option<&Path>) -> Result<(), Error> {
    let found = folder::files_in(&data.join(name)).into_iter();
    let paths = found.map(|(path, _)| Path::new(name).join(path));
    paths
        .filter(|path| but_for != Some(path))
        .try_for_each(|path| copy_file(data, copy, &path))
}

fn copy_file(data: &Path, copy: &Path, path: &Path) -> Result<(), Error> {
    files::make_folder(files::folder_of(&copy.join(path)))?;
    let copied = fs::copy(data.join(path), copy.join(path));
    copied
        .map(drop)
        .map_err(|error| files::io_error(&data.join(path), &error))
}
