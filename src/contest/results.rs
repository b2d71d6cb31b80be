//! A results folder: its store, the stores of its shards, and merging them.

use super::layout::{self, SHARDS, STORE, shard_files, shard_of};
use super::manifest::Manifest;
use super::schedule::Contest;
use super::shard::Shard;
use super::store::{Precedence, Store};
use crate::error::Error;
use crate::referee::files;
use std::fs;
use std::path::{Path, PathBuf};

/// A results folder, which need not exist yet.
pub struct Results {
    pub folder: PathBuf,
}

impl Results {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
        }
    }

    /// Opens the store for writing, unless the results would replace something that Minos
    /// did not write.
    pub fn open(&self) -> Result<Store, Error> {
        layout::check_writable(&self.folder)?;
        files::make_folder(&self.folder)?;
        Store::write(&self.folder.join(STORE))
    }

    /// Opens a shard's store for writing. One that could never be merged is refused too.
    pub fn open_shard(&self, shard: Shard) -> Result<Store, Error> {
        layout::check_writable(&self.folder)?;
        files::make_folder(&self.folder.join(SHARDS))?;
        Store::write(&layout::shard_file(&self.folder, shard))
    }

    pub fn read(&self) -> Result<Store, Error> {
        let path = self.folder.join(STORE);
        Store::read(&path)?.ok_or_else(|| Error::in_file(&path, "the store is empty"))
    }

    /// Moves the games of this folder's shards into its store. A shard plays only what the store
    /// lacks or must play again, so its games win.
    pub fn absorb_shards(&self, store: &Store) -> Result<(), Error> {
        for path in shard_files(&self.folder) {
            store.absorb(&Store::write(&path)?, Precedence::Theirs)?;
            fs::remove_file(&path).map_err(|error| files::io_error(&path, &error))?;
        }
        Ok(())
    }

    /// Takes in the games and the contest of `sources`, which are results folders or store files.
    /// Also gives how many shards the contest was split into, if their names tell.
    pub fn merge(&self, sources: &[PathBuf]) -> Result<(Store, Contest, Option<u32>), Error> {
        let Sources { current, earlier } = Sources::find(sources)?;
        let contest = agreed_contest(&current)?;
        if let Some(cause) = contest.manifest.contradiction() {
            return Err(Error::in_file(
                &current[0],
                format!("the store is damaged: {cause}"),
            ));
        }
        let store = self.open()?;
        let real = |path: &Path| fs::canonicalize(path).ok();
        let inside: Vec<_> = shard_files(&self.folder)
            .iter()
            .map(|path| real(path))
            .chain([real(store.path())])
            .collect();
        let is_outside = |path: &&PathBuf| !inside.contains(&real(path));
        for path in current.iter().chain(&earlier).filter(is_outside) {
            let precedence = if shard_of(path).is_some() {
                Precedence::Theirs
            } else {
                Precedence::Ours
            };
            if let Some(other) = Store::read(path)? {
                store.absorb(&other, precedence)?;
            }
        }
        store.set_contest(&contest)?;
        self.absorb_shards(&store)?;
        let shard = current.iter().find_map(|path| shard_of(path));
        Ok((store, contest, shard.map(|shard| shard.count)))
    }
}

/// The store files that a merge takes in.
#[derive(Default)]
struct Sources {
    /// These must all be of one contest.
    current: Vec<PathBuf>,
    /// These give only their games, since they may be of an earlier version of the contest.
    earlier: Vec<PathBuf>,
}

impl Sources {
    fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut sources = Self::default();
        for path in paths {
            let shards = shard_files(path);
            let store = path.join(STORE);
            if path.is_file() {
                sources.current.push(path.clone());
            } else if !shards.is_empty() {
                // Shards are moved in when they are merged, so any that are left are newer than the
                // folder's store.
                sources.current.extend(shards);
                sources.earlier.extend(store.is_file().then_some(store));
            } else if store.is_file() {
                sources.current.push(store);
            } else {
                return Err(Error::in_file(path, "there is no store or shard here"));
            }
        }
        Ok(sources)
    }
}

/// In words, what differs between two manifests that are not equal.
fn difference(one: &Manifest, other: &Manifest) -> &'static str {
    if one.engine != other.engine {
        "engine"
    } else if one.commitment != other.commitment {
        "seed or rules"
    } else if one.entries != other.entries || one.rejected != other.rejected {
        "entries"
    } else if one.python != other.python {
        "Python, packages or `path`"
    } else {
        "name, `publish` or `void`"
    }
}

/// The contest that all these stores have, apart from the empty ones.
fn agreed_contest(paths: &[PathBuf]) -> Result<Contest, Error> {
    let mut agreed: Option<(Contest, &PathBuf)> = None;
    for path in paths {
        let Some(store) = Store::read(path)? else {
            continue;
        };
        match (store.manifest()?, &agreed) {
            (Some(_), None) => agreed = Some((store.contest()?, path)),
            (Some(manifest), Some((first, first_path))) if manifest != first.manifest => {
                let differs = difference(&first.manifest, &manifest);
                return Err(Error::new(format!(
                    "{} and {} are from different contests, with other {differs}; run the older \
                     one again",
                    first_path.display(),
                    path.display()
                )));
            }
            _ => {}
        }
    }
    agreed
        .map(|(contest, _)| contest)
        .ok_or_else(|| Error::new("no game has been played into these stores"))
}
