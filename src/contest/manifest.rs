//! What a store says of its contest. It holds no secret, and no source unless that is
//! to be published.

use super::edition::Edition;
use super::rulebook::StoredRules;
use crate::api::{Plugin, PluginId};
use crate::referee::Player;
use crate::replay::PlayerId;
use crate::setting::read::choice;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

/// A contest's rules and entries, as its store keeps them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(default, rename = "version")]
    pub edition: Edition,
    pub name: String,
    pub engine: String,
    pub commitment: String,
    pub rules: StoredRules,
    pub publish: Publish,
    pub entries: Vec<Entry>,
    pub rejected: Vec<Rejected>,
    /// There is none before the third edition, or without a Python entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub python: Option<PythonStamp>,
}

/// What a contest's Python entries could import. It is in the keys of their games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PythonStamp {
    /// Such as `CPython 3.11.7`.
    pub interpreter: String,
    /// A hash of the interpreter's packages.
    pub packages: String,
    /// A hash of the files in the contest's `path`.
    pub path: String,
}

impl Manifest {
    /// What no contest could have left in a manifest, if there is any such thing.
    pub fn contradiction(&self) -> Option<String> {
        let mut seen = HashSet::new();
        let played = self.entries.iter().map(|entry| &entry.name);
        let rejected = self.rejected.iter().map(|entry| &entry.name);
        if let Some(name) = played.chain(rejected).find(|name| !seen.insert(*name)) {
            return Some(format!("the entry {name} is listed twice"));
        }
        let is_too_old = self.edition == Edition::First && self.engine != Edition::FIRST_ENGINE;
        is_too_old.then(|| format!("engine {} never wrote results of version 1", self.engine))
    }
}

/// One entrant's player, by the hashes of its plugins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// What plays the first role, and any other unless there is a `keeper`.
    pub plugin: PluginId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keeper: Option<PluginId>,
    /// The text of each source file by its name, if source is published.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub source: BTreeMap<String, String>,
}

impl Entry {
    pub fn new(player: &Player, publish: Publish) -> Self {
        let mut source = BTreeMap::new();
        for plugin in player.plugins().filter(|_| publish.source) {
            let folder = if player.is_pair() {
                format!("{}/", plugin.name())
            } else {
                String::new()
            };
            for (file, text) in plugin.sources() {
                source.insert(format!("{folder}{file}"), text.clone());
            }
        }
        Self {
            name: player.name.clone(),
            plugin: player.plugin_in(0).id.clone(),
            keeper: player.is_pair().then(|| player.plugin_in(1).id.clone()),
            source,
        }
    }

    /// The inverse of [`Self::id`].
    pub fn of_id(mut id: PlayerId) -> Self {
        let [first, second] = id.plugin_ids_mut().map(|plugin| plugin.clone());
        Self {
            name: id.name,
            keeper: (second != first).then_some(second),
            plugin: first,
            source: BTreeMap::new(),
        }
    }

    pub fn plugins(&self) -> impl Iterator<Item = &PluginId> {
        [&self.plugin].into_iter().chain(&self.keeper)
    }

    pub fn plugin_in(&self, role: usize) -> &PluginId {
        self.keeper
            .as_ref()
            .filter(|_| role > 0)
            .unwrap_or(&self.plugin)
    }

    /// Whether either role is timed and not counted.
    pub fn is_timed(&self) -> bool {
        self.plugins().any(|id| id.language.is_timed())
    }

    /// Its plugin with this hash, made from its source, if that is published.
    pub fn published_plugin(&self, hash: &str) -> Option<Plugin> {
        let id = self.plugins().find(|id| id.hash == hash)?;
        let folder = match self.keeper {
            Some(_) => format!("{}/", id.name),
            None => String::new(),
        };
        let file = |(path, text): (&String, &String)| {
            Some((
                path.strip_prefix(&folder)?.to_owned(),
                text.clone().into_bytes(),
            ))
        };
        let files = self.source.iter().filter_map(file).collect();
        let origin = format!("{}/{}", id.name, id.language.main_file());
        Some(Plugin::new(&id.name, &origin, id.language, files)).filter(|made| made.hash() == hash)
    }

    /// How a replay names it.
    pub fn id(&self) -> PlayerId {
        PlayerId {
            name: self.name.clone(),
            runner: self.plugin_in(0).clone(),
            keeper: self.plugin_in(1).clone(),
        }
    }
}

/// An entry that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub name: String,
    pub reason: String,
}

/// What goes into the results only when staff ask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Publish {
    /// What plugins print and draw.
    pub logs: bool,
    pub source: bool,
}

impl Publish {
    pub fn from_words(words: &[String]) -> Result<Self, String> {
        let chosen = words.iter().map(|word| choice(word, &["logs", "source"]));
        let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            logs: chosen.contains(&"logs"),
            source: chosen.contains(&"source"),
        })
    }
}
