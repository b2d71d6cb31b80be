//! `minos --internal-gym`, which only Python's `minos.gym` runs. Its keywords arrive here as flags.

use super::advice;
use super::flags::{BudgetFlags, MazeFlags, ParamFlags, RuleFlags};
use super::terminal::Status;
use crate::referee::gym::{self, Environment, LabyrinthEpisodes, WalkEpisodes};
use crate::referee::{Duel, Player};
use anyhow::Result;

/// It is not one of the subcommands, since completions would offer even a hidden one.
pub const ARGUMENT: &str = "--internal-gym";

#[derive(clap::Parser)]
pub enum Args {
    Timing {
        #[command(flatten)]
        maze: MazeFlags,
    },
    Dynalab {
        #[arg(long, value_name = "PLAYER")]
        keeper: String,
        #[command(flatten)]
        params: ParamFlags,
        #[command(flatten)]
        rules: RuleFlags,
        #[command(flatten)]
        budgets: BudgetFlags,
    },
}

pub fn run(args: Args) -> Result<Status> {
    let environment: Box<dyn Environment> = match args {
        Args::Timing { maze } => Box::new(WalkEpisodes {
            game: maze.game(gym::agent(), Default::default())?,
            random_map: maze.maze.is_none().then(|| maze.random_map()),
        }),
        Args::Dynalab {
            keeper,
            params,
            rules,
            budgets,
        } => {
            let settings = rules.settings()?;
            let mut duel = Duel::new(vec![Player::new(gym::agent()), Player::load(&keeper)?]);
            duel.rules = settings.rules;
            duel.budgets = budgets.over(settings.budgets);
            duel.params = params.values();
            advice::before_play([&duel.players[1].keeper].into_iter(), &duel.params);
            Box::new(LabyrinthEpisodes { duel })
        }
    };
    gym::serve(environment)?;
    Ok(Status::Done)
}
