//! `minos --internal-gym`, which only Python's `minos.gym` runs. Its keywords arrive here as flags.

use super::advice;
use super::flags::{self, BudgetFlags, MazeFlags, ParamFlags, RuleFlags};
use super::terminal::Status;
use crate::referee::gym::{self, AGENT, EscapeEpisodes, WalkEpisodes};
use crate::referee::{EscapeGame, Player, person};
use anyhow::Result;
use std::path::PathBuf;

/// It is not one of the subcommands, since completions would offer even a hidden one.
pub const ARGUMENT: &str = "--internal-gym";

#[derive(clap::Parser)]
pub struct Args {
    #[arg(long, value_parser = flags::positive())]
    num_envs: u32,
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    Timing {
        #[command(flatten)]
        maze: MazeFlags,
        /// The maps to draw from.
        #[arg(long, conflicts_with = "closed")]
        mazes: Vec<PathBuf>,
        #[arg(long, action = clap::ArgAction::Set)]
        periods: bool,
    },
    Dynalab {
        #[arg(long, value_name = "PLAYER", required = true)]
        keeper: Vec<String>,
        #[command(flatten)]
        params: ParamFlags,
        #[command(flatten)]
        rules: RuleFlags,
        #[command(flatten)]
        budgets: BudgetFlags,
    },
}

pub fn run(Args { num_envs, game }: Args) -> Result<Status> {
    match game {
        Game::Timing {
            maze,
            mazes,
            periods,
        } => {
            let random_map = mazes.is_empty().then(|| maze.random_map());
            let paths = mazes
                .into_iter()
                .map(Some)
                .chain(random_map.is_some().then_some(None));
            let on_map = |path| {
                MazeFlags {
                    maze: path,
                    ..maze.clone()
                }
                .game(person(AGENT), Default::default())
            };
            let games = paths.map(on_map).collect::<Result<_>>()?;
            gym::serve(
                WalkEpisodes::new(games, random_map, periods),
                num_envs as usize,
            )?;
        }
        Game::Dynalab {
            keeper,
            params,
            rules,
            budgets,
        } => {
            let settings = rules.settings()?;
            let against = |spec: &String| {
                let mut game = EscapeGame::new(Player::load(spec)?.keeper);
                (game.rules, game.budgets, game.params) = (
                    settings.rules.clone(),
                    budgets.over(settings.budgets),
                    params.values(),
                );
                Ok(game)
            };
            let games: Vec<_> = keeper.iter().map(against).collect::<Result<_>>()?;
            advice::before_play(games.iter().map(|game| &game.keeper), &params.values());
            gym::serve(EscapeEpisodes { games }, num_envs as usize)?;
        }
    }
    Ok(Status::Done)
}
