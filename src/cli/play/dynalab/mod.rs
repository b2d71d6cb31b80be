//! Dynalab by hand: the person is the runner.

mod board;
mod escape;

use super::event_loop::SeatLink;
use super::{PLAYER, ReplayFlags};
use crate::cli::flags::{BudgetFlags, ParamFlags, RuleFlags};
use crate::cli::terminal::{DIM, GOOD, Status, WARN};
use crate::cli::{diagnostic, duel};
use crate::dynalab::{Outcome, Record};
use crate::referee::builtin::{self, BuiltIn, Grade};
use crate::referee::{EscapeGame, Player, person, secret_keeper};
use crate::replay::DuelReplay;
use crate::setting::read::{choice, duration};
use crate::text::{self, counted};
use anyhow::{Result, anyhow};
use escape::EscapeScene;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  minos play dynalab --preset deduction --grade plain
  minos play dynalab --against rows --preset newcomer
  minos play dynalab --against mine.lua -s 7";

/// Escape from a keeper's labyrinth by working out its rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The player whose keeper moves the walls; built-ins are in `minos list` [default: a
    /// secret built-in]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// How hard the secret keeper is: plain, medium or hard [default: any]
    #[arg(
        long,
        conflicts_with = "against",
        value_parser = |word: &str| choice(word, &Grade::WITH_A_RULE)
    )]
    grade: Option<Grade>,
    /// Any text: it picks the secret keeper and a keeper's random numbers [default: a new one]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// The time for each turn, such as 30s. When it runs out you stay where you are [default: none]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    clock: Option<Duration>,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    output: ReplayFlags,
    #[command(flatten)]
    budgets: BudgetFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let settings = args.rules.settings()?;
    let seed = args.seed.clone().unwrap_or_else(secret_keeper::fresh_seed);
    let against = |keeper| {
        let mut game = EscapeGame::new(keeper);
        game.rules = settings.rules.clone();
        game.budgets = args.budgets.over(settings.budgets);
        game.params = args.params.values();
        game.seed.clone_from(&seed);
        game
    };
    let game = match &args.against {
        Some(player) => against(Player::load(player)?.keeper),
        None => secret_keeper::draw(args.grade, &seed, against)
            .map_err(|error| anyhow!("{error}, or name a keeper with --against"))?,
    };
    let keeper = game.keeper.clone();
    let scene = EscapeScene::new(&game.rules, &keeper, args.against.is_none(), args.clock);
    let play = move |link: SeatLink<EscapeScene>| {
        let mut escape = game.start_confined()?;
        while escape.outcome().is_none()
            && let Some(route) = link.ask(escape.sight().clone())
        {
            escape.step(&route)?;
        }
        Ok(escape.finish(PLAYER)?)
    };
    super::play(scene, &args.output, play, |replay| {
        let record = record(replay);
        let keeper_faulted = record.outcome == Outcome::KeeperFault;
        if keeper_faulted {
            duel::show_fault(
                record,
                [&person(PLAYER), &keeper],
                &diagnostic::own_command(),
            );
        }
        let style = if record.outcome == Outcome::Escaped {
            GOOD
        } else {
            WARN
        };
        say!("{style}{}{style:#}", verdict(record));
        if let Some(puzzle) = builtin::graded_keeper(&keeper) {
            say!("{}", solution(puzzle));
        }
        if args.against.is_none() || args.seed.is_none() {
            let words = [args.against.as_deref().unwrap_or(keeper.name()), &seed];
            let [keeper, seed] = words.map(|word| text::one_line(&text::shell_word(word)));
            say!("{DIM}The same labyrinth:{DIM:#} --against {keeper} --seed {seed}");
        }
        Status::faulted_if(keeper_faulted)
    })
}

fn solution(keeper: &BuiltIn) -> String {
    format!("The keeper was {}. {}.", keeper.name, keeper.summary)
}

/// The record of a game by hand, which has only one labyrinth.
fn record(replay: &DuelReplay) -> &Record {
    &replay.labyrinths[0].record
}

fn verdict(record: &Record) -> String {
    let turn = record.turns.len();
    match record.outcome {
        Outcome::Escaped => format!("You escaped on turn {turn}."),
        Outcome::TurnLimit => format!("You are still inside after {}.", counted(turn, "turn")),
        Outcome::KeeperFault if turn == 0 => "The keeper faulted before the game.".to_owned(),
        Outcome::KeeperFault => format!(
            "The keeper faulted on turn {turn}, so your time is {}.",
            record.time
        ),
        Outcome::RunnerFault => format!("You gave up on turn {turn}."),
    }
}
