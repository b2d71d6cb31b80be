//! What a game must provide to be played as a contest. `formats` has one of each of these
//! for every game.
//!
//! A **round** is one seed. In each, every way of casting the entries in the game's **roles** plays
//! at every **setting**. The Timing maze has one role and a setting for each radius and L; Dynalab
//! has two roles and one setting.

use super::conditions::Conditions;
use super::edition::Edition;
use super::map_lines::{JudgedMap, MapLimits, MapLine};
use super::measures::{Ranking, Sheet, Working};
use super::sparring::{Sparring, SparringOptions};
use super::statistics::Better;
use super::summary::{NamedEnding, Spending, Summary};
use crate::api::{Journal, Language, Plugin};
use crate::catalog::Catalog;
use crate::error::Error;
use crate::fault::Fault;

use crate::referee::intake::Node;
use crate::referee::rematch::ReadyGame;
use crate::referee::{Player, Pool, Worker};
use crate::replay::{PlayerId, Replay};
use crate::setting::Name;
use serde_json::Value;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// What is true of a game under any rules.
pub struct GameKind {
    /// Its name, as files, flags and JSON spell it.
    pub name: &'static str,
    pub title: &'static str,
    pub roles: &'static [RoleName],
    pub outcomes: &'static [NamedEnding],
    /// What a round is, in the plural.
    pub rounds: &'static str,
    /// What an entry is tried against, in the singular.
    pub opponent: &'static str,
    /// Which marks are the better for the first role.
    pub better_mark: Better,
    /// The headings of games.csv that are the game's own.
    pub csv_headings: Columns<&'static [&'static str]>,
    /// The heading over the result, in the site's lists of games.
    pub result_heading: &'static str,
    /// The keys of its table in a contest file, which are also its flags.
    pub settings: fn() -> Vec<Name>,
    /// The constants and functions that its plugins can use.
    pub catalog: fn() -> Catalog,
    /// A working player in each language that needs no build.
    pub starters: &'static [(Language, &'static str)],
    /// Whether a plugin moves by what it returns.
    pub answers_by_returning: bool,
    /// Its rules at their defaults.
    pub draft: fn() -> Box<dyn FormatDraft>,
    /// The inverse of [`Format::stored`] and [`Format::attachments`].
    pub restore: Restore,
}

type Restore = fn(&Value, ReadAttachment) -> Result<Arc<dyn Format>, Error>;

/// Gives the JSON of a store's attachment, by its position.
pub type ReadAttachment<'a> = &'a dyn Fn(usize) -> Result<Vec<u8>, Error>;

impl GameKind {
    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name
    }

    /// Whether a player has a plugin for each role, and none to spare.
    pub fn has_roles_for(&self, player: &Player) -> bool {
        player.plugins().count() <= self.roles.len()
    }

    /// The name that tells a role from the others. A game with one role needs none.
    pub fn label_of(&self, role: usize) -> Option<&'static str> {
        match self.roles {
            [_] => None,
            roles => Some(roles[role].name),
        }
    }

    /// How many other entries each game of an entry has.
    pub fn rivals_in_a_game(&self) -> usize {
        self.roles.len() - 1
    }
}

pub struct RoleName {
    pub name: &'static str,
    /// The function that a plugin must define to have the role.
    pub function: &'static str,
    /// The title and the headings of the site's list of an entry's games in the role.
    pub list_title: &'static str,
    pub list_headings: &'static [&'static str],
}

/// A game's rules while they are being written.
pub trait FormatDraft {
    /// Sets one of [`GameKind::settings`]. Paths are relative to `folder`. An error gives
    /// only the cause.
    fn set(&mut self, key: &str, words: &[String], folder: &Path) -> Result<(), String>;

    /// Drops any secret files that cannot be found, since entrants may have the contest's file
    /// without them. Gives a notice if it does.
    fn do_without_missing_files(&mut self) -> Option<String> {
        None
    }

    /// Reads the files that the rules name, and checks the rules together.
    fn finish(&self, edition: Edition) -> Result<Arc<dyn Format>, Error>;
}

/// A game under checked rules.
pub trait Format: Presentation + Send + Sync {
    fn kind(&self) -> &'static GameKind;

    fn round_count(&self) -> usize;

    fn setting_count(&self) -> usize;

    fn last_turn(&self) -> u32;

    /// The same rules, with games that end on another turn.
    fn ending_on(&self, turn: u32) -> Arc<dyn Format>;

    /// The same rules for a live contest's ladder, with nothing secret: so many random rounds,
    /// and these maps. Those may be the final's only if it shares them.
    fn for_ladder(
        &self,
        rounds: u32,
        maps: &[String],
        folder: &Path,
        shares_maps: bool,
    ) -> Result<Arc<dyn Format>, Error>;

    /// Where the games of a round are played. Making one is cheap, since it does its work
    /// when first used.
    fn stage(self: Arc<Self>, round: usize, seed: &str) -> Box<dyn Stage>;

    /// What tells a round's stage from the others, unless the stage is drawn from the seed.
    fn fixed_stage(&self, round: usize) -> Option<&str>;

    /// How many turns the first role took. Not arriving takes longer than any arrival.
    fn time(&self, summary: &Summary) -> f64;

    /// A game's score from 0 to 1, if it has one of its own, apart from the rest of the field's.
    fn score(&self, _summary: &Summary) -> Option<f64> {
        None
    }

    /// The number that [`Self::rank`] wants of a game.
    fn mark(&self, summary: &Summary) -> u32;

    /// Works out every entry's figures.
    fn rank(&self, sheet: &Sheet) -> Ranking;

    /// How an entry's figures come about, where its own games do not show that.
    fn workings(&self, _sheet: &Sheet, _entry: usize) -> Vec<Working> {
        Vec::new()
    }

    /// There are none in a game that has no maps.
    fn map_rules(&self) -> Option<&dyn MapRules> {
        None
    }

    /// Whether staff have dropped this round from the standings.
    fn is_void(&self, _round: usize) -> bool {
        false
    }

    /// The files that the rules were read from, which entries must not read.
    fn private_files(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// What staff should know of these rules before they commit to them or play.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Sets up practice under these rules.
    fn sparring(
        self: Arc<Self>,
        options: SparringOptions,
        pool: &Pool,
    ) -> Result<Box<dyn Sparring>, Error>;

    /// The most bytes of JSON that the moves of a game of this many turns can take.
    fn longest_record(&self, turns: u32) -> u64;

    /// The rules as a manifest holds them.
    fn stored(&self) -> Value;

    /// What a store must keep beside the rules, as JSON.
    fn attachments(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(Vec::new())
    }

    /// The rules as a commitment holds them. Like the next three, this is `frozen`: it
    /// must never change.
    fn committed(&self) -> String;

    /// What a round's seed is derived from, with the secret. It stays the same when other
    /// rounds come or go.
    fn round_label(&self, round: usize) -> String;

    /// The rules that decide every game alike.
    fn key_of_rules(&self) -> String;

    /// The number that a game's key begins with, and what else decides the game beside its
    /// seed and plugins.
    fn key_of_game(&self, round: usize, setting: usize) -> (usize, Option<String>);
}

/// What a game must provide if it is played on maps that people make.
pub trait MapRules {
    fn limits(&self) -> MapLimits;

    /// Reads one map that an entry brings. Gives it as a map file, or why it cannot play.
    fn judge(&self, file: &Node, worker: &mut Worker) -> Result<JudgedMap, Error>;

    /// The name of each map in an entry's folder of maps that could not play, and the reason.
    fn objections(
        &self,
        folder: &Node,
        worker: &mut Worker,
    ) -> Result<Vec<(String, String)>, Error>;

    /// The same rules, with a round for each sound map in the entries' folders of maps.
    fn with_team_maps(
        &self,
        folders: &BTreeMap<String, Node>,
        worker: &mut Worker,
    ) -> Result<Arc<dyn Format>, Error>;

    /// The same rules, on this map file alone.
    fn on_one_map(&self, json: &[u8]) -> Result<Arc<dyn Format>, Error>;

    /// All that `void` names, which may be maps that have not come yet.
    fn void_names(&self) -> &[String];

    /// A line for each map that an entry brought, best first.
    fn rank_maps(&self, sheet: &Sheet) -> Vec<MapLine>;

    /// One of those maps as a PNG, with its best route or its problems.
    fn picture(&self, name: &str) -> Option<Vec<u8>>;
}

/// Whom rules are shown to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Staff,
    /// Until the contest has been played, an entrant is not told what is secret.
    Entrant,
}

/// How people are told of a format's rules and games.
pub trait Presentation {
    /// Each key of the contest file, with its value.
    fn shown_rules(&self, reader: Reader) -> Vec<(&'static str, String)>;

    fn round_name(&self, round: usize) -> String;

    /// A setting in words. There is none if the game has no choice of settings.
    fn setting_name(&self, _setting: usize) -> Option<String> {
        None
    }

    /// The game in a few words. `names` are by role.
    fn describe(&self, round: usize, setting: usize, names: &[&str]) -> String;

    fn csv_cells(&self, game: &GameRow) -> Columns<Vec<String>>;

    fn list_cells(&self, game: &GameRow, role: usize) -> Vec<String>;
}

/// A format's cells in a row of games.csv. Programs read that, so the columns of the second edition
/// follow all the others.
pub struct Columns<T> {
    /// Those before the columns that every game has.
    pub first: T,
    /// Those after them.
    pub last: T,
}

/// One game, as a table shows it.
pub struct GameRow<'a> {
    pub round: usize,
    pub setting: usize,
    /// The name of the entry in each role.
    pub names: Vec<&'a str>,
    pub summary: &'a Summary,
}

/// What the games on one seed share, such as a map.
pub trait Stage: Send + Sync {
    /// Makes the game at a setting, with a plugin for each role.
    fn game(&self, setting: usize, conditions: &Conditions, plugins: &[&Plugin]) -> ReadyGame;

    /// Plays [`Self::game`].
    fn play_once(
        &self,
        setting: usize,
        conditions: &Conditions,
        plugins: &[&Plugin],
        worker: &mut Worker,
    ) -> Result<Box<dyn AnyRecord>, Error>;

    /// The inverse of [`AnyRecord::write_json`].
    fn read(&self, setting: usize, json: &[u8]) -> serde_json::Result<Box<dyn AnyRecord>>;

    /// Takes what a sound game of the round tells of the stage, to save working that out again.
    fn learn_from(&self, _summary: &Summary) {}

    /// Plays a game. A crash or a watchdog may be the machine's doing, so such a game gets a second
    /// try, and that one counts.
    fn play(
        &self,
        setting: usize,
        conditions: &Conditions,
        plugins: &[&Plugin],
        worker: &mut Worker,
    ) -> Result<Box<dyn AnyRecord>, Error> {
        let first = self.play_once(setting, conditions, plugins, worker)?;
        if first.summary().is_repeatable() {
            Ok(first)
        } else {
            self.play_once(setting, conditions, plugins, worker)
        }
    }
}

/// Where a record is written. JSON comes in very small pieces, which the buffer saves from each
/// being a call through a pointer.
pub type JsonWriter<'a, 'b> = &'a mut io::BufWriter<&'b mut dyn io::Write>;

/// All that happened in one game, of whichever kind.
pub trait AnyRecord: Send {
    fn summary(&self) -> Summary;

    fn spending(&self, role: usize) -> Spending;

    /// A hash of what a role did, whatever fuel that took.
    fn moves(&self, role: usize) -> blake3::Hash;

    /// What each role printed and drew.
    fn journals(&mut self) -> Vec<&mut Journal>;

    fn fault(&mut self) -> Option<&mut Fault>;

    fn write_json(&self, out: JsonWriter) -> serde_json::Result<()>;

    /// Makes a replay, with a player for each role. Games are played without names, which
    /// this puts back.
    fn into_replay(
        self: Box<Self>,
        engine: &str,
        conditions: &Conditions,
        players: Vec<PlayerId>,
    ) -> Replay;
}
