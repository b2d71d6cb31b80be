//! A contest's map files: finding, reading and naming them.

use crate::contest::edition::Edition;
use crate::contest::frozen;
use crate::error::Error;
use crate::referee::intake::{Junk, Node};
use crate::referee::maps::{GivenMap, names_of};
use crate::referee::naming::natural_order;
use crate::referee::{builtin, distinct_names, patterns};
use crate::timing::Maze;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How a manifest names a map.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MapId {
    /// Its name in the standings.
    pub name: String,
    pub hash: String,
    pub max_frequency: u32,
    /// The file's stem, which commitments go by. The first edition has none, since it shows the
    /// committed name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stem: Option<String>,
    /// The entry that brought it. Staff's own maps have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
}

impl MapId {
    fn by_stem(&self) -> Self {
        Self {
            name: self.stem.as_ref().unwrap_or(&self.name).clone(),
            stem: None,
            ..self.clone()
        }
    }
}

/// A map that an entry brought, and that does not play.
#[derive(Clone, Serialize, Deserialize)]
pub struct LeftOutMap {
    pub name: String,
    pub author: String,
    pub reason: String,
    /// The hash of `maze`, which is kept to be drawn if it could be read and is not too large.
    pub hash: Option<String>,
    #[serde(skip)]
    pub maze: Option<Arc<Maze>>,
}

impl LeftOutMap {
    pub fn restore(&mut self, json: &[u8]) -> Result<(), Error> {
        let is_true =
            |maze: &Maze| maze.check_shape().is_ok() && Some(maze.layout_hash()) == self.hash;
        let maze = serde_json::from_slice(json).ok().filter(is_true);
        let untrue = || Error::new(format!("the map {} is not the contest's", self.name));
        self.maze = Some(maze.ok_or_else(untrue)?.into());
        Ok(())
    }
}

#[derive(Clone)]
pub struct MapFile {
    /// Its path, as a command would name it. A map from a store has only its name.
    pub path: PathBuf,
    pub maze: Arc<Maze>,
}

impl MapFile {
    pub fn restore(id: &MapId, json: &[u8]) -> Result<Self, Error> {
        let is_true = |maze: &Maze| {
            maze.validate().is_ok()
                && maze.layout_hash() == id.hash
                && maze.max_frequency == id.max_frequency
        };
        match serde_json::from_slice(json) {
            Ok(maze) if is_true(&maze) => Ok(Self {
                path: id.name.clone().into(),
                maze: Arc::new(maze),
            }),
            _ => Err(Error::new(format!(
                "the map {} is not the contest's",
                id.name
            ))),
        }
    }
}

/// The maps that files, scripts, folders, zips, globs and built-in names stand for.
pub fn find(specs: &[String], folder: &Path) -> Result<Vec<GivenMap>, Error> {
    let mut found = Vec::new();
    for spec in specs {
        let path = folder.join(spec);
        let paths = match builtin::map(spec) {
            _ if path.is_file() || Node::in_zip(&path)?.is_some() => vec![path],
            Some(_) => vec![spec.into()],
            None if path.is_dir() => match in_folder(&path)? {
                files if files.is_empty() && GivenMap::find(&path)?.is_script() => vec![path],
                files => files,
            },
            None => patterns::matches(spec, folder, builtin::MAPS)?,
        };
        for path in paths {
            found.extend(GivenMap::find(&path)?.each_map()?);
        }
    }
    let mut seen = HashSet::new();
    found.retain(|map| seen.insert(patterns::identity(map.path())));
    Ok(found)
}

/// The maps of a folder. Only the `.json` files at its top count, since any more would change the
/// commitments that have been made.
fn in_folder(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let children = Node::on_disk(folder).separate_children()?;
    let is_map = |child: &Node| child.has_suffix("json") && child.junk() != Some(Junk::Hidden);
    Ok(children
        .into_iter()
        .filter(is_map)
        .map(|child| child.path)
        .collect())
}

/// Reads the maps, and puts them in the order of their rounds.
pub fn read(
    specs: &[String],
    folder: &Path,
    edition: Edition,
) -> Result<(Vec<MapId>, Vec<MapFile>), Error> {
    let found = find(specs, folder)?;
    let mut maps = Vec::new();
    for (name, map) in names_of(&found, folder).into_iter().zip(found) {
        let path = map.path().to_owned();
        // Reading a pipe or a device might never end.
        if path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
        {
            return Err(Error::in_file(
                &path,
                "this is a pipe or a device, and a contest's map must be a file",
            ));
        }
        let maze = map.load()?;
        let id = MapId {
            name,
            hash: maze.layout_hash(),
            max_frequency: maze.max_frequency,
            stem: Some(map.stem()),
            author: None,
        };
        maps.push((
            id,
            MapFile {
                path,
                maze: maze.into(),
            },
        ));
    }
    match edition {
        Edition::First => maps.sort_by_cached_key(|(id, _)| id.by_stem()),
        _ => maps.sort_by_cached_key(|(id, _)| natural_order(&id.name)),
    }
    let (ids, files): (Vec<_>, _) = maps.into_iter().unzip();
    match edition {
        Edition::First => Ok((as_committed(&ids), files)),
        _ => Ok((ids, files)),
    }
}

/// The maps by stem and then by hash, with namesakes called `easy`, `easy#2` and so on. The first
/// edition shows them so.
fn as_committed(maps: &[MapId]) -> Vec<MapId> {
    if maps.iter().all(|map| map.stem.is_none()) {
        return maps.to_vec();
    }
    let mut ids: Vec<_> = maps.iter().map(MapId::by_stem).collect();
    ids.sort();
    let names = distinct_names(ids.iter().map(|id| id.name.as_str()));
    ids.into_iter()
        .zip(names)
        .map(|(id, name)| MapId { name, ..id })
        .collect()
}

/// The maps as a commitment holds them.
pub fn committed(maps: &[MapId]) -> String {
    let of_staff: Vec<_> = maps
        .iter()
        .filter(|map| map.author.is_none())
        .cloned()
        .collect();
    frozen::list(as_committed(&of_staff).iter().map(|map| {
        frozen::object([
            ("name", frozen::text(&map.name)),
            ("hash", frozen::text(&map.hash)),
            ("max_frequency", map.max_frequency.to_string()),
        ])
    }))
}
