//! What a results folder held when the final was done, by which to tell that it is still whole.

use super::folder::files_in;
use crate::contest::Store;
use crate::contest::layout::{self, STORE};
use crate::error::Error;
use crate::referee::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The length and the hash of each file, by its path in the folder.
#[derive(Serialize, Deserialize)]
pub struct Seal(BTreeMap<String, (u64, String)>);

impl Seal {
    /// The folder's store must not be open, since closing any handle on a file gives up its locks.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let sealed = |(path, length): (PathBuf, u64)| {
            let whole = folder.join(&path);
            let hash = hash_of(&whole).map_err(|error| files::io_error(&whole, &error))?;
            Ok((path.to_string_lossy().replace('\\', "/"), (length, hash)))
        };
        files_in(folder)
            .into_iter()
            .map(sealed)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// The files that are missing or changed. Only those written since `sound_at` are read.
    pub fn broken(&self, folder: &Path, sound_at: SystemTime) -> Vec<PathBuf> {
        let is_whole = |path: &Path, (length, hash): &(u64, String)| {
            let found = fs::metadata(path)?;
            io::Result::Ok(
                found.len() == *length && (found.modified()? < sound_at || hash_of(path)? == *hash),
            )
        };
        let files = self
            .0
            .iter()
            .map(|(name, sealed)| (folder.join(name), sealed));
        let broken = files.filter(|(path, sealed)| !is_whole(path, sealed).unwrap_or(false));
        broken.map(|(path, _)| path).collect()
    }
}

fn hash_of(path: &Path) -> io::Result<String> {
    let hash = blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize();
    Ok(hash.to_hex()[..32].to_owned())
}

/// Moves a results folder aside if it has no sound store, and gives the place.
pub fn set_aside_if_ruined(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let has_lost_its_store = !layout::is_results_folder(folder) && !files_in(folder).is_empty();
    if !has_lost_its_store && !Store::is_damaged(&folder.join(STORE)) {
        return Ok(None);
    }
    let aside = folder.with_extension("damaged");
    fs::remove_dir_all(&aside).ok();
    fs::rename(folder, &aside).map_err(|error| files::io_error(folder, &error))?;
    Ok(Some(aside))
}
