//! The flags that describe a contest's games, and how many to play at once.

use super::flags::BudgetFlags;
use super::setting_flags::{flag, id};
use crate::contest::{Draft, GAMES, GameKind, game_named, recognise_game};
use crate::dynalab::PRESET;
use crate::referee::{Player, Pool};
use crate::setting::Name;
use anyhow::{Result, anyhow, bail, ensure};
use clap::{ArgMatches, Command};
use std::path::Path;

#[derive(clap::Args, Clone)]
pub struct JobFlags {
    /// How many games to play at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    jobs: Option<u32>,
}

impl JobFlags {
    pub fn pool(&self) -> Pool {
        // A Slurm job may see all of a node's cores, whatever it was given.
        let allotted = || std::env::var("SLURM_CPUS_ON_NODE").ok()?.parse().ok();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let by_default = cores.min(allotted().unwrap_or(cores));
        Pool::new(self.jobs.map_or(by_default, |jobs| jobs as usize))
    }
}

const SHARED_HEADING: &str = "The games (flags override the contest file; lists take commas)";

/// The flags that choose a game and set its rules. `FOR_CONTEST` adds those that mean
/// nothing in practice.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = SHARED_HEADING)]
pub struct GameFlags<const FOR_CONTEST: bool> {
    /// timing or dynalab [default: the one that the strategies are written for]
    #[arg(long, value_parser = game_named)]
    game: Option<&'static GameKind>,
    #[command(flatten)]
    rules: RuleWords<FOR_CONTEST>,
    /// The same as --helpers false
    #[arg(long, conflicts_with = "helpers")]
    no_help: bool,
    #[command(flatten)]
    budgets: BudgetFlags,
}

impl<const FOR_CONTEST: bool> GameFlags<FOR_CONTEST> {
    /// Chooses the game, unless the draft has one, and sets its rules. The command's other flags
    /// may have `implied` it.
    pub fn apply<'a>(
        &self,
        draft: &mut Draft,
        implied: Option<&'static GameKind>,
        players: impl IntoIterator<Item = &'a Player>,
    ) -> Result<&'static GameKind> {
        let game = match (self.game, draft.game()) {
            (Some(flag), Some(file)) if !flag.is(file) => {
                bail!(
                    "--game is {}, but the contest file's game is {}",
                    flag.name,
                    file.name
                )
            }
            (_, Some(file)) => file,
            (flag, None) => {
                let game = flag
                    .or(implied)
                    .map_or_else(|| self.infer_game(players), Ok)?;
                draft.choose_game(game);
                game
            }
        };
        let names = (game.settings)();
        for flag in self.rules.flags() {
            let is_known = names.iter().any(|name| name.flag() == flag);
            ensure!(
                is_known,
                "--{flag} is set for another game, but the game is {}",
                game.name
            );
        }
        for name in names {
            let flag = name.flag();
            let Some(words) = self.rules.words_of(&flag) else {
                continue;
            };
            draft
                .set_rule(name.key, words, Path::new(""))
                .map_err(|cause| anyhow!("--{flag}: {cause}"))?;
        }
        if self.no_help {
            draft
                .set_rule("helpers", &[false.to_string()], Path::new(""))
                .map_err(|cause| anyhow!(cause))?;
        }
        draft.conditions.budgets = self.budgets.over(draft.conditions.budgets);
        Ok(game)
    }

    /// Tells the game when no flag or file names it. A preset decides. Any other flag that only one
    /// game has counts if the strategies cannot tell.
    fn infer_game<'a>(
        &self,
        players: impl IntoIterator<Item = &'a Player>,
    ) -> Result<&'static GameKind> {
        let owner = |flag: &str| match games_with(flag)[..] {
            [(game, _)] => Some(game),
            _ => None,
        };
        let flags = || self.rules.flags();
        let by_preset = flags().filter(|flag| *flag == PRESET.key).find_map(owner);
        let game = by_preset
            .or_else(|| recognise_game(players))
            .or_else(|| flags().find_map(owner));
        let Some(game) = game else {
            let choices = GAMES.map(|game| format!("--game {}", game.name));
            bail!(
                "cannot tell which game this is for: a walker returns its move from `step`, and a \
                 Dynalab player builds a route or defines `transform`. Add {}",
                choices.join(" or ")
            );
        };
        Ok(game)
    }
}

/// The games that have a flag, each with its setting.
fn games_with(flag: &str) -> Vec<(&'static GameKind, Name)> {
    let setting = |game: &'static GameKind| {
        let mut names = (game.settings)().into_iter();
        let name = names.find(|name| name.flag() == flag)?;
        Some((game, name))
    };
    GAMES.into_iter().filter_map(setting).collect()
}

/// A flag for each setting of any game, and the words given to each. Games may read one flag
/// differently, so the words wait until the game is known.
#[derive(Clone)]
struct RuleWords<const FOR_CONTEST: bool>(Vec<(String, Vec<String>)>);

impl<const FOR_CONTEST: bool> RuleWords<FOR_CONTEST> {
    /// The flags that were given.
    fn flags(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(flag, _)| flag.as_str())
    }

    fn words_of(&self, flag: &str) -> Option<&[String]> {
        let (_, words) = self.0.iter().find(|(given, _)| given == flag)?;
        Some(words)
    }

    /// The settings of all the games, with one for each flag.
    fn names() -> Vec<Name> {
        let mut seen = std::collections::HashSet::new();
        let all = GAMES.into_iter().flat_map(|game| (game.settings)());
        all.filter(|name| (FOR_CONTEST || !name.is_only_in_contests) && seen.insert(name.flag()))
            .collect()
    }
}

impl<const FOR_CONTEST: bool> clap::Args for RuleWords<FOR_CONTEST> {
    fn augment_args(command: Command) -> Command {
        command.args(
            Self::names()
                .into_iter()
                .map(|name| match &games_with(&name.flag())[..] {
                    [(game, _)] => flag(name).help_heading(game.title),
                    games if games.iter().all(|(_, other)| other.help == name.help) => flag(name),
                    games => {
                        let helps: Vec<_> = games
                            .iter()
                            .map(|(game, name)| format!("{}: {}", game.title, name.help))
                            .collect();
                        flag(name).help(helps.join("\n"))
                    }
                }),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const FOR_CONTEST: bool> clap::FromArgMatches for RuleWords<FOR_CONTEST> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name: Name| {
            Some((
                name.flag(),
                matches.get_many::<String>(id(name))?.cloned().collect(),
            ))
        };
        Ok(Self(Self::names().into_iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
