//! Dynalab by hand: the person is the runner.

mod board;
mod escape;
mod secret;

use super::event_loop::SeatLink;
use super::{ReplayFlags, person};
use crate::api::{Host, Unwatched, Value};
use crate::cli::flags::{BudgetFlags, ParamFlags, RuleFlags};
use crate::cli::terminal::{DIM, GOOD, Status, WARN};
use crate::cli::{diagnostic, duel};
use crate::dynalab::{self, Outcome, Record};
use crate::referee::builtin::{self, BuiltIn, Grade};
use crate::referee::{Duel, Player};
use crate::replay::{DuelReplay, LabyrinthReplay};
use crate::setting::read::choice;
use crate::text::{self, counted};
use anyhow::Result;
use escape::EscapeScene;
use std::rc::Rc;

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
    /// Any text: it picks the secret keeper and a keeper's random numbers [default: a new one, or 0
    /// with --against]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<String>,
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
    let duel_against = |rival: Player| {
        let mut duel = Duel::new(vec![Player::new(person::plugin()), rival]);
        duel.rules = settings.rules.clone();
        duel.budgets = args.budgets.over(settings.budgets);
        duel.params = args.params.values();
        duel
    };
    let is_secret = args.against.is_none();
    let seed = match args.seed {
        Some(seed) => seed,
        None if is_secret => secret::fresh_seed(),
        None => "0".to_owned(),
    };
    let duel = match &args.against {
        Some(player) => duel_against(Player::load(player)?),
        None => secret::draw(args.grade, &seed, duel_against)?,
    };
    let keeper = duel.players[1].keeper.clone();
    let scene = EscapeScene::new(&duel.rules, &keeper, is_secret);
    let play = move |link: SeatLink<EscapeScene>| {
        let runner = person::entrant(move |host: &mut Host<dynalab::RunnerOrKeeper>| {
            let route = link.ask(host.role.walls().to_vec())?;
            host.role.extend_route(&route);
            Some(Value::Nothing)
        });
        let [you, rival] = [&duel.players[0], &duel.players[1]];
        let (record, _) = duel
            .game(you, rival, &seed)
            .run_with(Rc::new(Unwatched), |_| runner);
        duel.replay(vec![LabyrinthReplay {
            runner: you.name.clone(),
            keeper: rival.name.clone(),
            seed,
            record,
        }])
    };
    super::play(scene, &args.output, play, |replay| {
        let record = record(replay);
        let keeper_faulted = record.outcome == Outcome::KeeperFault;
        if keeper_faulted {
            duel::show_fault(
                record,
                [&person::plugin(), &keeper],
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
        if is_secret {
            let seed = text::one_line(&text::shell_word(&replay.labyrinths[0].seed));
            say!(
                "{DIM}The same labyrinth:{DIM:#} --against {} --seed {seed}",
                keeper.name()
            );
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
