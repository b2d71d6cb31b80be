//! Writing the entries out, a folder for each team, as `minos tournament` reads them.

use super::folder::{ENTRIES, TEAM_MAPS};
use super::ledger::Ledger;
use super::names;
use super::team::{MapId, SubmissionId};
use crate::api::Plugin;
use crate::contest::Field;
use crate::contest::served::{self, Cover};
use crate::error::Error;
use crate::referee::files;
use crate::referee::intake::MAPS;
use std::fs;
use std::path::Path;

/// Writes the entries in place of those that the data folder held. Gives the field as it is read
/// back from there. There are no `maps` in a contest that takes none.
pub fn write(
    ledger: &Ledger,
    entries: &[SubmissionId],
    maps: Option<&[MapId]>,
    mut cover: Cover,
    data_folder: &Path,
) -> Result<Field, Error> {
    let all = data_folder.join(ENTRIES);
    empty(&all)?;
    let mut folder_of = |team: &str| {
        let name = names::folder_name(team);
        cover.teams.insert(name.clone(), team.to_owned());
        name
    };
    let mut plugins = Vec::new();
    for &id in entries {
        let team = ledger.register().submission(id)?.0.name.clone();
        plugins.push((id, all.join(folder_of(&team))));
    }
    let mut map_paths = Vec::new();
    let register = ledger.register();
    for team in register.teams.values() {
        for map in team
            .maps
            .iter()
            .filter(|map| maps.is_some_and(|ids| ids.contains(&map.id)))
        {
            map_paths.push((map.id, folder_of(&team.name), format!("{}.json", map.name)));
        }
    }
    // These stay where they are when the next contest begins, so that its file can name them.
    let lasting = data_folder
        .join(TEAM_MAPS)
        .join(register.contest.to_string());
    drop(register);
    if maps.is_some() {
        empty(&lasting)?;
        // With a folder of its own, even an empty one, no team plays a map that it has withdrawn.
        cover
            .teams
            .keys()
            .try_for_each(|name| files::make_folder(&all.join(name).join(MAPS)))?;
    }
    for (id, team, file) in map_paths {
        let json = ledger.database().map_file(id)?;
        files::make_folder(&lasting.join(&team))?;
        files::write(&lasting.join(&team).join(&file), json.as_bytes())?;
        files::write(&all.join(&team).join(MAPS).join(&file), json.as_bytes())?;
    }
    for (id, folder) in plugins {
        write_strategy(ledger, id, &folder, maps.is_some())?;
    }
    files::write(
        &all.join(served::COVER),
        &serde_json::to_vec(&cover).map_err(Error::new)?,
    )?;
    let mut field = Field::default();
    for (folder, team) in &cover.teams {
        served::add_team(&mut field, &all.join(folder), team)?;
    }
    Ok(field)
}

fn write_strategy(
    ledger: &Ledger,
    id: SubmissionId,
    folder: &Path,
    has_maps: bool,
) -> Result<(), Error> {
    let plugin = ledger.plugin(id)?;
    let is_among_maps = |path: &str| path.to_lowercase().starts_with(&format!("{MAPS}/"));
    let would_mingle = has_maps && plugin.files().any(|(path, _)| is_among_maps(path));
    let is_same = || {
        served::read_entry(folder, plugin.name())
            .is_ok_and(|read| read.plugin_in(0).hash() == plugin.hash())
    };
    if !would_mingle && unpack(&plugin, folder).is_some() && is_same() {
        return Ok(());
    }
    // Its files cannot be kept apart here, so the upload itself stands for them.
    files::make_folder(folder)?;
    for found in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = found.path();
        if !has_maps || found.file_name() != MAPS {
            let removed = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            removed.map_err(|error| files::io_error(&path, &error))?;
        }
    }
    let upload = ledger.database().upload(id)?;
    let name = match upload.is_zip() {
        true => "main.zip",
        false => plugin.language().main_file(),
    };
    files::write(&folder.join(name), &upload.bytes)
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
