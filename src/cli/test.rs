//! `minos test`

use super::api::Game;
use super::diagnostic;
use super::flags::{BudgetFlags, ParamFlags};
use super::terminal::{self, BAD, GOOD, Status};
use crate::api::Plugin;
use crate::contest::recognise_game;
use crate::fault::Fault;
use crate::fuel::Budgets;
use crate::referee::testing::{Test, TestBed, TestJob, find_tests};
use crate::referee::{Duel, Player, TimingGame, Worker, add_locals, builtin};
use crate::text::{self, counted};
use crate::timing::Maze;
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
A test is a function named test_*, in a file named test_* or *_test, or under tests/. It fails if it raises an error.

Examples:
  minos test mine
  minos test mine heap

Exit status: 0 if every test passed, 1 if one failed, 2 for bad usage or input.";

/// Run the test_* functions of a Lua or Rhai strategy's test files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder or a zip with a main.lua or a main.rhai
    strategy: PathBuf,
    /// Run only the tests whose file or name holds this text
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// The game whose functions the tests may call [default: the one that the strategy
    /// is written for]
    #[arg(long, value_parser = Game::playable())]
    game: Option<Game>,
    #[command(flatten)]
    params: ParamFlags,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budgets: BudgetFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let plugin = Plugin::load(&args.strategy)?;
    let tests = chosen_tests(&plugin, &args)?;
    let bed = test_bed(&plugin, &args)?;
    let mut worker = Worker::default();
    let mut results = Vec::new();
    let mut failed = 0;
    for test in tests {
        let Test { file, function, .. } = test.clone();
        let fault = run_one(
            &TestJob {
                bed: bed.clone(),
                test,
            },
            &plugin,
            &mut worker,
        )?;
        let file = plugin.shown_path(&file);
        if !args.json {
            let (style, word) = if fault.is_some() {
                (BAD, "FAILED")
            } else {
                (GOOD, "passed")
            };
            say!(
                "{style}{word}{style:#}  {}",
                text::one_line(&format!("{function} in {file}"))
            );
        }
        if let Some(fault) = &fault {
            failed += 1;
            diagnostic::show(fault, [&plugin], &diagnostic::own_command());
        }
        results.push(
            json!({"file": file, "name": function, "passed": fault.is_none(), "fault": fault}),
        );
    }
    let passed = results.len() - failed;
    if args.json {
        terminal::say_json(json!({"passed": passed, "failed": failed, "tests": results}));
    } else {
        say!(
            "{}: {passed} passed, {failed} failed.",
            counted(results.len(), "test")
        );
    }
    Ok(Status::faulted_if(failed > 0))
}

fn run_one(job: &TestJob, plugin: &Plugin, worker: &mut Worker) -> Result<Option<Fault>> {
    let mut print = |turn, line: &str| terminal::note_print(&job.test.function, turn, line);
    let mut fault = worker.run_printing(job, Some(&mut print))?;
    if let Some(fault) = &mut fault {
        add_locals(fault, job, [plugin], |output| output);
    }
    Ok(fault)
}

fn chosen_tests(plugin: &Plugin, args: &Args) -> Result<Vec<Test>> {
    let strategy = args.strategy.display();
    ensure!(
        plugin.language().can_evaluate(),
        "{strategy}: only a strategy in Lua or Rhai can be tested here"
    );
    let mut tests = find_tests(plugin);
    for Test { file, function, .. } in tests.extract_if(.., |test| !test.is_global) {
        let file = plugin.shown_path(&file);
        terminal::warn(&format!(
            "{file}: `{function}` is not run, since a test must be a global function"
        ));
    }
    ensure!(
        !tests.is_empty(),
        "{strategy}: there are no tests. A test is a function named test_*, in a file named test_* \
         or *_test, or under tests/, in the folder of the strategy's {}",
        plugin.language().main_file()
    );
    let count = counted(tests.len(), "test");
    let filter = &args.filter;
    tests.retain(|test| test.file.contains(filter) || test.function.contains(filter));
    ensure!(
        !tests.is_empty(),
        "{strategy}: of its {count}, none has `{filter}` in its file or name"
    );
    Ok(tests)
}

/// A game of one turn: on a random 20x20 map, or in a labyrinth of `rain`.
fn test_bed(plugin: &Plugin, args: &Args) -> Result<TestBed> {
    let player = Player::new(plugin.clone());
    let is_dynalab = match args.game {
        Some(game) => game == Game::Dynalab,
        None => recognise_game([&player]).is_some_and(|game| game.name == "dynalab"),
    };
    let budgets = args.budgets.over(Budgets::default());
    if is_dynalab {
        let keeper = Player::new(builtin::plugin("rain").context("the keeper `rain` is missing")?);
        let mut game = Duel::new(Vec::new()).game(&player, &keeper, "0");
        game.rules.max_turns = 1;
        game.budgets = budgets;
        game.params = args.params.values();
        return Ok(TestBed::Dynalab(game));
    }
    let mut game = TimingGame::new(Maze::random(20, 20, 5, "0")?, plugin.clone());
    game.rules.max_turns = 1;
    game.budgets = budgets;
    game.params = args.params.values();
    Ok(TestBed::Timing(game))
}
