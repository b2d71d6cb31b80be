//! Writing the entries out, a folder for each team, as `minos tournament` reads them.

use super::ledger::Ledger;
use super::names;
use super::team::SubmissionId;
use crate::api::Plugin;
use crate::contest::served::{self, Cover};
use crate::error::Error;
use crate::referee::{Player, files};
use std::fs;
use std::path::Path;

/// Writes the entries in place of whatever the folder held. Gives the players as they are
/// read back from it.
pub fn write(
    ledger: &Ledger,
    entries: &[SubmissionId],
    mut cover: Cover,
    folder: &Path,
) -> Result<Vec<Player>, Error> {
    empty(folder)?;
    let write_one = |&id: &SubmissionId| {
        let plugin = ledger.plugin(id)?;
        let folder_name = names::folder_name(plugin.name());
        let folder = folder.join(&folder_name);
        cover.teams.insert(folder_name, plugin.name().to_owned());
        let read_back = || served::read_entry(&folder, plugin.name());
        let unpacked = unpack(&plugin, &folder).and_then(|()| read_back().ok());
        if let Some(same) = unpacked.filter(|read| read.plugin_in(0).hash() == plugin.hash()) {
            return Ok(same);
        }
        // Some system cannot keep its files apart, so the upload itself stands for them.
        empty(&folder)?;
        let upload = ledger.database().upload(id)?;
        let name = match upload.is_zip() {
            true => "main.zip",
            false => plugin.language().main_file(),
        };
        files::write(&folder.join(name), &upload.bytes)?;
        read_back()
    };
    let players = entries
        .iter()
        .map(write_one)
        .collect::<Result<_, Error>>()?;
    files::write(
        &folder.join(served::COVER),
        &serde_json::to_vec(&cover).map_err(Error::new)?,
    )?;
    Ok(players)
}

fn empty(folder: &Path) -> Result<(), Error> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(|error| files::io_error(folder, &error))?;
    }
    files::make_folder(folder)
}

/// Writes a plugin's files. Gives nothing if one could not be written, or its path is not plain.
fn unpack(plugin: &Plugin, folder: &Path) -> Option<()> {
    let is_plain = |part: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        part.chars().all(is_allowed) && !part.starts_with('.') && !names::is_device(part)
    };
    for (path, bytes) in plugin.files() {
        if !path.split('/').all(is_plain) {
            return None;
        }
        let path = folder.join(path);
        files::make_folder(files::folder_of(&path)).ok()?;
        files::write(&path, bytes).ok()?;
    }
    Some(())
}
