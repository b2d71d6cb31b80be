//! A final that a server played. Its entries and its seed are not in its contest file, but in the
//! server's folder, around the results.

use super::entries::{Field, MAPS_ALONE, is_maps_alone};
use super::manifest::Rejected;
use crate::error::Error;
use crate::referee::intake::{self, Node};
use crate::referee::{Player, files};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const DATABASE: &str = "server.sqlite";
pub const FINAL: &str = "final";
pub const ENTRIES: &str = "entries";
/// These two have a folder for each earlier contest, which was its `FINAL` or its `ENTRIES`.
pub const CONTESTS: &str = "contests";
pub const PAST_ENTRIES: &str = "past-entries";
/// The file among the entries that holds a [`Cover`].
pub const COVER: &str = ".final.json";

/// What the folders of the entries do not say themselves.
#[derive(Default, Serialize, Deserialize)]
pub struct Cover {
    /// There is one only if the server drew it.
    pub seed: Option<String>,
    /// The team of each folder.
    pub teams: BTreeMap<String, String>,
    /// The teams that had no entry.
    pub absent: Vec<Rejected>,
}

pub struct Served {
    pub cover: Cover,
    entries: PathBuf,
}

impl Served {
    /// There is none unless these results lie in a server's folder.
    pub fn around(results: &Path) -> Result<Option<Self>, Error> {
        let results =
            fs::canonicalize(results).map_err(|error| files::io_error(results, &error))?;
        let parent = files::folder_of(&results);
        let (data, entries) = match results.file_name() {
            Some(name) if name == FINAL => (parent, PathBuf::from(ENTRIES)),
            Some(number) if parent.ends_with(CONTESTS) => (
                files::folder_of(parent),
                Path::new(PAST_ENTRIES).join(number),
            ),
            _ => return Ok(None),
        };
        if !data.join(DATABASE).is_file() {
            return Ok(None);
        }
        let entries = data.join(entries);
        let path = entries.join(COVER);
        let cover = match path.exists() {
            true => serde_json::from_slice(&files::read(&path, files::MAX_DATA_BYTES)?)
                .map_err(|error| Error::in_file(&path, error))?,
            false => Cover::default(),
        };
        Ok(Some(Self { cover, entries }))
    }

    /// Adds the teams to the house players, unless the file has named their folder itself.
    pub fn add_teams(&self, field: &mut Field) -> Result<(), Error> {
        let listed =
            fs::read_dir(&self.entries).map_err(|error| files::io_error(&self.entries, &error))?;
        for folder in listed.flatten().filter(|found| found.path().is_dir()) {
            let own_name = folder.file_name().to_string_lossy().into_owned();
            let team = self.cover.teams.get(&own_name).unwrap_or(&own_name);
            field.players.retain(|player| player.name != own_name);
            field.rejected.retain(|entry| entry.name != own_name);
            field.maps.remove(&own_name);
            add_team(field, &folder.path(), team)?;
        }
        field.sort();
        Ok(())
    }
}

/// Adds a team's folder to a field. It has a strategy, maps or both.
pub fn add_team(field: &mut Field, folder: &Path, team: &str) -> Result<(), Error> {
    let node = Node::on_disk(folder);
    field.files.insert(team.to_owned(), vec![folder.to_owned()]);
    if let Some(maps) = node.children()?.into_iter().find(intake::is_maps_folder) {
        field.maps.insert(team.to_owned(), maps);
    }
    if is_maps_alone(&node) {
        field.rejected.push(Rejected {
            name: team.to_owned(),
            reason: MAPS_ALONE.to_owned(),
        });
    } else {
        field.players.push(read_entry(folder, team)?);
    }
    Ok(())
}

pub fn read_entry(folder: &Path, team: &str) -> Result<Player, Error> {
    let mut plugin = intake::read_strategy(&Node::on_disk(folder))?;
    team.clone_into(&mut plugin.id.name);
    Ok(Player::new(plugin))
}
