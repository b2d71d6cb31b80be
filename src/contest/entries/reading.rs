//! From a submission to a player, or to the reason why it is none.

use super::submission::{HandIn, LeftOut, Owner, Why};
use crate::api::{Language, Plugin};
use crate::error::Error;
use crate::referee::intake::{self, Node, python_class};
use crate::referee::{Player, builtin, patterns};
use std::fs;
use std::path::{Path, PathBuf};

/// Why an entry has no place among the players.
pub const MAPS_ALONE: &str = "it is maps alone, with no strategy";

pub fn is_maps_alone(hand_in: &Node) -> bool {
    let has_no_script = intake::is_maps_folder(hand_in)
        || intake::count_candidates(hand_in).is_ok_and(|count| count == 0);
    has_no_script && !intake::maps_folders(hand_in).is_empty()
}

/// An entry, sound or not.
pub struct Found {
    pub name: String,
    /// What tells it from its namesakes: its path as the contest gives it, or its
    /// owner's name and id.
    pub(super) path: PathBuf,
    /// The player, or the reason why it cannot be read. A reason is published, so it leaves out
    /// where the entry is kept.
    pub player: Result<Player, String>,
    /// The files and folders that it was read from. A built-in has none.
    pub(super) used: Vec<PathBuf>,
    pub(super) unused: Vec<LeftOut>,
    /// Its folder `maps/`.
    pub maps: Option<Node>,
    pub is_late: bool,
    pub is_named_outright: bool,
}

impl Found {
    /// Every file and folder of its owner's, used or not.
    pub fn handed_in(&self) -> Vec<PathBuf> {
        let unused = self.unused.iter().map(|each| &each.path);
        self.used.iter().chain(unused).cloned().collect()
    }

    /// The main file that was found in its folder or zip, or else all that it was read from.
    pub fn files(&self) -> Vec<&Path> {
        let main = self
            .player
            .as_ref()
            .map(|player| Path::new(&player.plugin_in(0).origin));
        match (&self.used[..], main) {
            ([only], Ok(main)) if main.starts_with(only) => vec![main],
            (used, _) => used.iter().map(PathBuf::as_path).collect(),
        }
    }
}

pub struct EntryReader<'a> {
    pub folder: &'a Path,
    pub contest_file: Option<&'a Path>,
    /// Where the contest file really is.
    secret: Option<PathBuf>,
}

impl<'a> EntryReader<'a> {
    pub fn new(folder: &'a Path, contest_file: Option<&'a Path>) -> Self {
        let secret = contest_file.and_then(|path| fs::canonicalize(path).ok());
        Self {
            folder,
            contest_file,
            secret,
        }
    }

    /// What is at a path, on disk or in a zip.
    pub fn locate(&self, spec: &str) -> Result<Option<Node>, Error> {
        let path = self.folder.join(spec);
        if path.symlink_metadata().is_ok() {
            return Ok(Some(Node::on_disk(&path).unless_endless()));
        }
        match Node::in_zip(&path) {
            // `a.zip/bot+rows` is a pair.
            Err(_) if Player::splits(spec).next().is_some() => Ok(None),
            found => found,
        }
    }

    pub fn read(&self, submission: HandIn) -> Found {
        let HandIn {
            owner,
            content,
            mut parts,
            mut unused,
            is_late,
            is_named_outright,
        } = submission;
        let maps = content.iter().flat_map(intake::maps_folders).next();
        let mut read = content
            .as_ref()
            .map_err(String::clone)
            .and_then(|node| self.read_plugin(node));
        if let (Ok(folder), Ok(plugin), [_, _, ..]) = (&content, &mut read, &parts[..]) {
            unused.extend(set_aside_unread(&mut parts, folder, plugin));
        }
        let used: Vec<_> = parts.into_iter().map(|node| node.path).collect();
        let (name, path) = match (&owner, &read) {
            (Some(Owner { name, id }), _) => (name.clone(), format!("{name}_{id}").into()),
            (None, Ok(plugin)) => (plugin.name().to_owned(), self.as_given(&used[0])),
            (None, Err(_)) => (
                content.map(|node| node.name).unwrap_or_default(),
                self.as_given(&used[0]),
            ),
        };
        // An upload's name holds the course site's ids, which are not for publishing.
        let player = read.map(|mut plugin| {
            plugin.id.name.clone_from(&name);
            Player::new(plugin)
        });
        Found {
            name,
            path,
            player: self.unless_secret(&used, player),
            used,
            unused,
            maps,
            is_late,
            is_named_outright,
        }
    }

    /// A built-in, `FILE.py:CLASS`, or `RUNNER+KEEPER`.
    pub fn read_named(&self, spec: &str) -> Option<Found> {
        let part = |name: &str| match self.locate(name) {
            Ok(Some(node)) if !name.is_empty() => Some((self.read_plugin(&node), Some(node.path))),
            _ => Some((Ok(builtin::plugin(name)?), None)),
        };
        let with_class = || {
            let (file, class) = python_class::split(Path::new(spec))?;
            let (plugin, path) = part(file.to_str()?)?;
            Some((
                plugin.map(|plugin| python_class::choose(&plugin, class)),
                path,
            ))
        };
        let mut pairs =
            Player::splits(spec).filter_map(|[first, second]| part(first).zip(part(second)));
        let (player, used) = match builtin::plugin(spec) {
            Some(plugin) => (Ok(Player::new(plugin)), Vec::new()),
            None if let Some((plugin, path)) = with_class() => {
                (plugin.map(Player::new), Vec::from_iter(path))
            }
            None => {
                let ((runner, runner_path), (keeper, keeper_path)) = pairs.next()?;
                let pair = runner.and_then(|runner| Ok(Player::pair(runner, keeper?)));
                (pair, runner_path.into_iter().chain(keeper_path).collect())
            }
        };
        Some(Found {
            name: player
                .as_ref()
                .map_or(spec, |player| &player.name)
                .to_owned(),
            path: spec.into(),
            player: self.unless_secret(&used, player),
            used,
            unused: Vec::new(),
            maps: None,
            is_late: false,
            is_named_outright: true,
        })
    }

    /// One line of the `[entries]` table, which is one entry whatever it holds.
    pub fn read_as(&self, name: &str, spec: &str) -> Result<Found, Error> {
        if let Some(node) = self.locate(spec)? {
            let owner = Owner {
                name: name.to_owned(),
                id: String::new(),
            };
            return Ok(self.read(HandIn {
                owner: Some(owner),
                ..HandIn::of_file(node)
            }));
        }
        let found = self
            .read_named(spec)
            .ok_or_else(|| patterns::no_match(spec, self.folder, builtin::PLUGINS))?;
        Ok(Found {
            name: name.to_owned(),
            ..found
        })
    }

    fn read_plugin(&self, node: &Node) -> Result<Plugin, String> {
        intake::read_strategy(node).map_err(|error| match is_maps_alone(node) {
            true => MAPS_ALONE.to_owned(),
            false => error.relative_to(&node.path).to_string(),
        })
    }

    /// Refuses what would show the secret seed: a link to the contest file, which an error message
    /// or published source would quote, or a Python entry whose folder holds that file.
    fn unless_secret(
        &self,
        paths: &[PathBuf],
        player: Result<Player, String>,
    ) -> Result<Player, String> {
        let Some(secret) = &self.secret else {
            return player;
        };
        for path in paths.iter().flat_map(fs::canonicalize) {
            if path == *secret {
                return Err("this is a link to the contest file".to_owned());
            }
            if secret.starts_with(path) && player.as_ref().is_ok_and(Player::is_timed) {
                return Err("its folder holds the contest file, which Python could read".to_owned());
            }
        }
        player
    }

    fn as_given(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.folder).unwrap_or(path).to_owned()
    }
}

/// Takes out the parts of a gathered folder that are not in its plugin. The folder exists nowhere,
/// so the plugin's origin becomes the real place of its main file.
fn set_aside_unread(parts: &mut Vec<Node>, folder: &Node, plugin: &mut Plugin) -> Vec<LeftOut> {
    let origin = PathBuf::from(&plugin.origin);
    let mut unread = Vec::new();
    parts.retain(|part| {
        if let Ok(inner) = origin.strip_prefix(folder.path.join(&part.name)) {
            let real: PathBuf = part.path.components().chain(inner.components()).collect();
            plugin.origin = real.display().to_string();
            return true;
        }
        let is_at_top = origin.parent() == Some(&folder.path);
        let is_module = part.script().is_some_and(|script| {
            script.language == plugin.language() && script.language != Language::Wasm
        });
        let is_read = is_at_top && (is_module || plugin.files().any(|(path, _)| path == part.name))
            || intake::is_maps_folder(part);
        if !is_read {
            unread.push(part.junk().map_or(Why::Unused, Why::Junk).of(&part.path));
        }
        is_read
    });
    unread
}
