//! Flags that several subcommands share.

use super::setting_flags::SettingFlags;
use crate::api::{Params, Plugin};
use crate::dynalab::{PRESET, Rules, RulesFile};
use crate::error::Error;
use crate::fuel::Budgets;
use crate::referee::maps::{GivenMap, ScriptOrders};
use crate::referee::output::REPLAY;
use crate::referee::{TimingGame, files};
use crate::setting::read::choice;
use crate::timing::{self, RandomMap, Size, Variant};
use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use std::path::PathBuf;

/// A whole number from 1 that fits the wasm interface.
pub fn positive() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(i32::MAX))
}

/// Splits `NAME=VALUE`.
pub fn name_and_value(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    parts
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or_else(|| "write it as NAME=VALUE".to_owned())
}

pub fn probability(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or_else(|| "a chance is a number from 0 to 1".to_owned())
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Budgets (amounts take k, M, G or unlimited)")]
pub struct BudgetFlags {
    #[command(flatten)]
    given: SettingFlags<Budgets>,
}

impl BudgetFlags {
    /// `base`, with the flags that were given.
    pub fn over(&self, base: Budgets) -> Budgets {
        self.given.over(base)
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct ParamFlags {
    /// A value for the scripts' param(NAME, fallback); may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = name_and_value)]
    params: Vec<(String, String)>,
}

impl ParamFlags {
    pub fn values(&self) -> Params {
        self.params.iter().cloned().collect()
    }
}

/// What a map script is to design.
#[derive(clap::Args)]
pub struct ScriptFlags {
    /// The map's size, for which a script designs [default: 100x100]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    params: ParamFlags,
}

impl ScriptFlags {
    pub fn orders(&self) -> ScriptOrders {
        ScriptOrders {
            size: self.size,
            params: self.params.values(),
        }
    }
}

#[derive(clap::Args)]
pub struct TurnLimit {
    /// The contest's last turn; a par above it is a warning
    #[arg(
        long,
        value_name = "N",
        value_parser = positive(),
        default_value_t = timing::Rules::DEFAULT_MAX_TURNS
    )]
    pub max_turns: u32,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The maze")]
pub struct MazeFlags {
    /// A map file, a map script, a replay, or easy, medium or difficult [default: a random map]
    #[arg(long, value_name = "FILE", conflicts_with = "closed")]
    pub maze: Option<PathBuf>,
    /// Play the map mirrored, turned, swapped or with other-ends, as `minos bench --vary` does
    #[arg(long, value_name = "HOW", requires = "maze", value_parser = |word: &str| choice(word, &Variant::ALL))]
    pub variant: Option<Variant>,
    /// L, the largest period of a door [default: the map's own, or 5 for a random map]
    #[arg(
        short,
        long,
        value_name = "L",
        value_parser = positive(),
        alias = "max_door_frequency"
    )]
    pub max_frequency: Option<u32>,
    /// The L that the walker is told, if larger than the one the map is drawn with
    #[arg(long, value_name = "L", value_parser = positive())]
    pub tell_max_frequency: Option<u32>,
    /// How far the drone sees
    #[arg(
        short,
        long,
        value_name = "R",
        value_parser = positive(),
        default_value_t = timing::Rules::DEFAULT_RADIUS
    )]
    pub radius: u32,
    /// Any text: it picks the random map and the strategy's random numbers
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    pub seed: String,
    /// The size of a random or scripted map [default: 100x100]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// The chance that a door of a random map never opens [default: 1 in L + 1]
    #[arg(long, value_name = "P", value_parser = probability)]
    pub closed: Option<f64>,
    /// The last turn
    #[arg(long, value_name = "N", default_value_t = timing::Rules::DEFAULT_MAX_TURNS)]
    pub max_turns: u32,
}

impl MazeFlags {
    /// How the map is drawn when none is named.
    pub fn random_map(&self) -> RandomMap {
        RandomMap {
            size: self.size.unwrap_or_default(),
            max_frequency: self
                .max_frequency
                .unwrap_or(RandomMap::DEFAULT_MAX_FREQUENCY),
            closed: self.closed,
        }
    }

    /// The map's script, if it has one.
    pub fn designer(&self) -> Option<Plugin> {
        GivenMap::find(self.maze.as_ref()?).ok()?.designer()
    }

    /// A checked game with default budgets. A map script is given the params too.
    pub fn game(&self, walker: Plugin, params: Params) -> Result<TimingGame> {
        let orders = ScriptOrders {
            size: self.size,
            params,
        };
        let maze = match &self.maze {
            Some(path) => GivenMap::find(path)?.ordered_strictly(&orders)?.load()?,
            None => self.random_map().draw(&self.seed).0,
        };
        let varied = self.variant.map(|variant| maze.varied(variant, &self.seed));
        let mut game = TimingGame::new(varied.unwrap_or(maze), walker);
        game.seed.clone_from(&self.seed);
        game.params = orders.params;
        game.rules.max_frequency = self
            .tell_max_frequency
            .or(self.max_frequency)
            .unwrap_or(game.rules.max_frequency);
        game.rules.radius = self.radius;
        game.rules.max_turns = self.max_turns;
        if let Some(path) = &self.maze {
            game.maze
                .check_periods(game.rules.max_frequency)
                .map_err(|error| Error::in_file(path, error))?;
        }
        game.rules.check(&game.maze)?;
        Ok(game)
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The rules (flags override the file, which overrides the preset)")]
pub struct RuleFlags {
    #[arg(long, value_name = "NAME", help = PRESET.help)]
    pub preset: Option<String>,
    /// A TOML file of rules and budgets, with the same names as the flags
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    #[command(flatten)]
    given: SettingFlags<Rules>,
    /// The same as --helpers false
    #[arg(long, conflicts_with = "helpers")]
    no_help: bool,
}

impl RuleFlags {
    /// Checked rules, and the budgets of the rules file.
    pub fn settings(&self) -> Result<RulesFile> {
        self.settings_over(Rules::default())
    }

    /// `usual` stands unless a preset or a file is named.
    pub fn settings_over(&self, usual: Rules) -> Result<RulesFile> {
        let preset = self.preset.as_deref();
        let mut settings = RulesFile {
            rules: preset.map_or(Ok(usual), Rules::preset)?,
            ..RulesFile::default()
        };
        if let Some(path) = &self.rules {
            let bytes = files::read(path, files::MAX_SOURCE_BYTES)?;
            settings = RulesFile::from_toml(&bytes, preset)
                .map_err(|error| Error::in_file(path, error))?;
        }
        settings.rules = self.given.over(settings.rules);
        settings.rules.helpers &= !self.no_help;
        let in_file = |error| {
            if let Some(path) = &self.rules {
                Error::in_file(path, error)
            } else {
                error
            }
        };
        settings.rules.check().map_err(in_file)?;
        Ok(settings)
    }
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Open the game in the browser
    #[arg(long, conflicts_with = "watch")]
    pub view: bool,
    /// Show where the fuel went
    #[arg(long)]
    pub profile: bool,
    /// Play again whenever an input is saved
    #[arg(long)]
    pub watch: bool,
}

impl OutputFlags {
    /// Refuses a replay that would replace another kind of file, before anything is played.
    pub fn check(&self) -> Result<()> {
        Ok(self
            .replay
            .as_deref()
            .map_or(Ok(()), |path| REPLAY.check_replaceable(path))?)
    }
}
