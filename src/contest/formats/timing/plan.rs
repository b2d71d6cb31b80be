//! The maps, radii and values of L that a contest is played at.

use super::maps::{LeftOutMap, MapFile, MapId};
use crate::contest::format::ReadAttachment;
use crate::error::Error;
use crate::setting::read::{switch, whole};
use crate::setting::{Form, Setting, Settings, setting};
use crate::text;
use crate::timing::{self, MAX_PERIOD, Maze, RandomMap, Size};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;
use std::str::FromStr;

pub const DEFAULT_RANDOM_MAPS: u32 = 10;
const MOST_RANDOM_MAPS: u32 = 1_000_000;
const MOST_TEAM_MAPS: u32 = 20;

/// The `[timing]` table. The lists of numbers are sorted.
#[derive(Clone, Serialize, Deserialize)]
pub struct TimingSettings {
    /// The patterns for map files, as they were written. A plan has the maps that they found.
    #[serde(skip)]
    pub maps: Vec<String>,
    /// How many random maps are drawn for each of `random_max_frequency`.
    pub random_maps: u32,
    pub size: Size,
    pub random_max_frequency: Vec<u32>,
    pub radius: Vec<u32>,
    pub max_frequency: Vec<Told>,
    pub max_turns: u32,
    pub helpers: bool,
    /// How many maps each entry may bring.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub team_maps: u32,
    /// The largest L that they may have, or 0 for any.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub team_max_frequency: u32,
    /// The names of the maps that are dropped from the standings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub void: Vec<String>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Default for TimingSettings {
    fn default() -> Self {
        Self {
            maps: Vec::new(),
            random_maps: DEFAULT_RANDOM_MAPS,
            size: Size::default(),
            random_max_frequency: vec![RandomMap::DEFAULT_MAX_FREQUENCY],
            radius: vec![5, 15, 40],
            max_frequency: vec![Told::Map],
            max_turns: timing::Rules::DEFAULT_MAX_TURNS,
            helpers: true,
            team_maps: 0,
            team_max_frequency: 0,
            void: Vec::new(),
        }
    }
}

impl Settings for TimingSettings {
    const ALL: &[Setting<Self>] = &[
        setting!(list maps, Form::Repeated("MAP"), read_names,
            "A map file or script, a folder, zip or glob of them, or easy, medium or difficult; \
             may be repeated")
        .flag("maze"),
        setting!(
            random_maps,
            Form::One("N"),
            |word| whole(word, 0, MOST_RANDOM_MAPS),
            "How many random maps to draw for each L [default: 10]"
        ),
        setting!(
            size,
            Form::One("SIZE"),
            Size::from_str,
            "The size of random maps, and of the entries' own [default: 100x100]"
        ),
        setting!(list random_max_frequency, Form::List, |words| sorted_list(words, read_period),
            "The L that random maps are drawn with [default: 5]")
        .flag("max_frequency")
        .short('m'),
        setting!(list radius, Form::List, |words| sorted_list(words, read_period),
            "How far the drone sees [default: 5,15,40]")
        .short('r'),
        setting!(list max_frequency, Form::List, |words| sorted_list(words, Told::from_str),
            "The L that walkers are told: map, double or a number [default: map]")
        .flag("tell_max_frequency"),
        setting!(
            max_turns,
            Form::One("N"),
            |word| whole(word, 1, timing::Rules::MOST_TURNS),
            "The last turn"
        ),
        setting!(
            helpers,
            Form::Switch,
            switch,
            "Whether the helpers may be used"
        ),
        setting!(
            team_maps,
            Form::One("N"),
            |word| whole(word, 0, MOST_TEAM_MAPS),
            "How many maps each entry may bring, in its folder maps/ [default: 0]"
        )
        .only_in_contests(),
        setting!(
            team_max_frequency,
            Form::One("L"),
            read_period,
            "The largest L that those maps may have [default: any]"
        )
        .only_in_contests(),
        setting!(list void, Form::Repeated("MAP"), read_names,
            "A map to drop from the standings, which keeps the commitment; may be repeated")
        .only_in_contests(),
    ];
}

fn read_names(words: &[String]) -> Result<Vec<String>, String> {
    Ok(words.to_vec())
}

fn read_period(word: &str) -> Result<u32, String> {
    whole(word, 1, MAX_PERIOD)
}

fn sorted_list<T: Ord>(
    words: &[String],
    read: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut list = words
        .iter()
        .map(|word| read(word))
        .collect::<Result<Vec<_>, _>>()?;
    list.sort();
    list.dedup();
    if (1..=100).contains(&list.len()) {
        Ok(list)
    } else {
        Err("give from 1 to 100 values".into())
    }
}

impl TimingSettings {
    /// How many settings there are. A setting is a radius and an L.
    pub fn count(&self) -> usize {
        self.radius.len() * self.max_frequency.len()
    }

    /// The position of a setting's radius in its list.
    pub fn radius_index(&self, setting: usize) -> usize {
        setting / self.max_frequency.len()
    }

    /// The position of a setting's L in its list.
    pub fn told_index(&self, setting: usize) -> usize {
        setting % self.max_frequency.len()
    }
}

/// The L that walkers are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Told {
    Map,
    Double,
    #[serde(untagged)]
    Number(u32),
}

impl Told {
    fn given(self, own: u32) -> u32 {
        match self {
            Self::Map => own,
            Self::Double => own.saturating_mul(2).min(MAX_PERIOD),
            Self::Number(number) => number,
        }
    }
}

impl FromStr for Told {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.trim().to_lowercase().as_str() {
            "map" => Ok(Self::Map),
            "double" => Ok(Self::Double),
            _ => read_period(word)
                .map(Self::Number)
                .map_err(|cause| format!("{cause}; \"map\" and \"double\" also do")),
        }
    }
}

impl fmt::Display for Told {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Map => out.write_str("map"),
            Self::Double => out.write_str("double"),
            Self::Number(number) => write!(out, "{number}"),
        }
    }
}

/// Where a round's map comes from.
#[derive(Clone, Copy)]
pub enum MapSource {
    /// A position in [`TimingPlan::maps`].
    File(usize),
    Random {
        max_frequency: u32,
        number: usize,
    },
}

/// Checked settings, with their map files. A round is a map: the files come first, and then
/// the random ones.
#[derive(Clone, Serialize, Deserialize)]
pub struct TimingPlan {
    pub maps: Vec<MapId>,
    #[serde(flatten)]
    pub settings: TimingSettings,
    /// The maps themselves, in the order of `maps`.
    #[serde(skip)]
    pub files: Vec<MapFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOutMap>,
    /// Whether the entries' maps are still to be added.
    #[serde(skip)]
    pub awaits_team_maps: bool,
}

impl TimingPlan {
    pub fn new(settings: TimingSettings, maps: Vec<MapId>, files: Vec<MapFile>) -> Self {
        Self {
            awaits_team_maps: settings.team_maps > 0,
            maps,
            settings,
            files,
            left_out: Vec::new(),
        }
    }

    pub fn restore(stored: &Value, attachment: ReadAttachment) -> Result<Self, Error> {
        let mut plan = Self::deserialize(stored).map_err(Error::new)?;
        for (index, id) in plan.maps.iter().enumerate() {
            plan.files.push(MapFile::restore(id, &attachment(index)?)?);
        }
        let drawable = plan.left_out.iter_mut().filter(|map| map.hash.is_some());
        for (map, index) in drawable.zip(plan.maps.len()..) {
            map.restore(&attachment(index)?)?;
        }
        plan.check()?;
        Ok(plan)
    }

    /// Checks what the other methods assume.
    pub fn check(&self) -> Result<(), Error> {
        let settings = &self.settings;
        let is_drawable = |most: &u32| (1..=MAX_PERIOD).contains(most);
        if settings.count() == 0 || !settings.random_max_frequency.iter().all(is_drawable) {
            return Err(Error::new(
                "radius, max_frequency or random_max_frequency is out of range",
            ));
        }
        if self.awaits_team_maps {
            // Only a name with a slash can be that of an entry's map.
            let mut rest = self.clone();
            rest.awaits_team_maps = false;
            rest.settings.random_maps += 1;
            rest.settings.void.retain(|name| !name.contains('/'));
            return rest.check();
        }
        if self.map_count() == 0 && settings.team_maps > 0 {
            let reasons: Vec<_> = self
                .left_out
                .iter()
                .map(|map| format!("{}: {}", map.name, map.reason))
                .collect();
            return Err(Error::new(format!(
                "there is nothing to play on, since no entry has a sound map in its folder maps/. {}",
                reasons[..reasons.len().min(5)].join("; ")
            )));
        }
        if self.map_count() == 0 {
            return Err(Error::new(
                "there is nothing to play on: give some `maps`, or `random_maps` above 0. A folder \
                 gives only its own .json files; `FOLDER/*` reaches those below",
            ));
        }
        let names = || {
            let played = (0..self.map_count()).map(|round| self.map_name(round));
            played.chain(self.left_out.iter().map(|map| map.name.clone()))
        };
        let is_unknown = |void: &&String| names().all(|name| name != **void);
        if let Some(unknown) = settings.void.iter().find(is_unknown) {
            let some: Vec<_> = names().take(100).collect();
            let suggestion = text::suggestion(
                unknown,
                &some.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            return Err(Error::new(format!(
                "void: the contest has no map `{unknown}`; {suggestion}"
            )));
        }
        if !(0..self.map_count()).any(|round| self.counts(round)) {
            return Err(Error::new("void: it drops every map"));
        }
        Ok(())
    }

    pub fn map_count(&self) -> usize {
        let series = self.settings.random_max_frequency.len();
        self.maps.len() + self.settings.random_maps as usize * series
    }

    pub fn source(&self, round: usize) -> MapSource {
        let Some(random) = round.checked_sub(self.maps.len()) else {
            return MapSource::File(round);
        };
        let series = &self.settings.random_max_frequency;
        MapSource::Random {
            max_frequency: series[random % series.len()],
            number: random / series.len() + 1,
        }
    }

    pub fn map_name(&self, round: usize) -> String {
        match self.source(round) {
            MapSource::File(index) => self.maps[index].name.clone(),
            MapSource::Random {
                max_frequency,
                number,
            } => format!("random/{max_frequency}/{number}"),
        }
    }

    pub fn author(&self, round: usize) -> Option<&str> {
        self.maps.get(round)?.author.as_deref()
    }

    /// Whether a round counts in the standings.
    pub fn counts(&self, round: usize) -> bool {
        self.settings.void.is_empty() || !self.settings.void.contains(&self.map_name(round))
    }

    /// A warning for each map whose par is above the turn limit. One sample stands for the random
    /// maps of each L.
    pub fn maps_out_of_reach(&self) -> Vec<String> {
        let settings = &self.settings;
        let mut warnings = Vec::new();
        let mut check = |map: String, maze: &Maze| {
            if let Some(warning) = timing::out_of_reach(maze.par(), settings.max_turns) {
                warnings.push(format!("{map}: {warning}"));
            }
        };
        for (round, file) in self.files.iter().enumerate() {
            if self.counts(round) {
                check(format!("the map {}", self.map_name(round)), &file.maze);
            }
        }
        if settings.random_maps > 0 {
            for &max_frequency in &settings.random_max_frequency {
                let (sample, _) = RandomMap::new(settings.size, max_frequency).draw("0");
                check(
                    format!("a sample of the random maps with L = {max_frequency}"),
                    &sample,
                );
            }
        }
        warnings
    }

    pub fn own_max_frequency(&self, round: usize) -> u32 {
        match self.source(round) {
            MapSource::File(index) => self.maps[index].max_frequency,
            MapSource::Random { max_frequency, .. } => max_frequency,
        }
    }

    pub fn told(&self, setting: usize) -> Told {
        self.settings.max_frequency[self.settings.told_index(setting)]
    }

    pub fn rules(&self, round: usize, setting: usize) -> timing::Rules {
        timing::Rules {
            radius: self.settings.radius[self.settings.radius_index(setting)],
            max_frequency: self.told(setting).given(self.own_max_frequency(round)),
            max_turns: self.settings.max_turns,
            helpers: self.settings.helpers,
        }
    }
}
