//! `minos verify`

use super::terminal::{self, BAD, GOOD, Status};
use crate::api::{Plugin, PluginId};
use crate::dynalab::Turn;
use crate::fault::Fault;
use crate::referee::{Duel, Player, TimingGame, Worker};
use crate::replay::{DuelReplay, ENGINE_VERSION, Replay, TimingReplay};
use crate::text::{self, counted};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos verify game.minos                  Check the moves against the rules
  minos verify game.minos mine.lua         Also play the strategy again
  minos verify duel.minos a.lua b.rhai     The same for a duel, with the players in its order

Exit status: 0 for a true replay, 1 for an untrue one, 2 for a file that is cut, edited or newer.";

/// Check that a replay obeys the rules, and that given plugins play it again
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file written by --replay
    file: PathBuf,
    /// The strategies or players, to play them again
    #[arg(value_name = "PLUGIN")]
    plugins: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// Where a second playing parts from the record.
struct Difference {
    turn: usize,
    message: String,
}

pub fn run(args: Args) -> Result<Status> {
    let replay = Replay::load(&args.file)?;
    let broken_rule = replay.verify().err().map(|error| error.to_string());
    let rerun = broken_rule.is_none() && !args.plugins.is_empty();
    let same_engine = replay.engine() == ENGINE_VERSION;
    if rerun && !same_engine {
        terminal::warn(&format!("the replay is from engine {}, so moves are compared but not fuel", replay.engine()));
    }
    let difference = match &replay {
        Replay::Timing(replay) if rerun => rerun_timing(replay, &args.plugins, same_engine)?,
        Replay::Dynalab(replay) if rerun => rerun_duel(replay, &args.plugins, same_engine)?,
        _ => None,
    };
    let turn = difference.as_ref().map(|difference| difference.turn);
    let problem = broken_rule.or(difference.map(|difference| difference.message));
    let file = text::one_line(&args.file.display().to_string());
    match &problem {
        _ if args.json => {
            terminal::say_json(json!({"valid": problem.is_none(), "rerun": rerun, "problem": problem, "turn": turn}))
        }
        Some(problem) => say!("{BAD}{file} does not verify{BAD:#}: {}", text::printable(problem)),
        None => {
            let again = if rerun { ", and the plugins play it again" } else { "" };
            say!("{GOOD}{file} is a true replay{GOOD:#}: every move obeys the rules{again}.");
        }
    }
    Ok(Status::faulted_if(problem.is_some()))
}

fn rerun_timing(replay: &TimingReplay, paths: &[String], same_engine: bool) -> Result<Option<Difference>> {
    ensure!(paths.len() == replay.walkers.len(), "this game needs {}", counted(replay.walkers.len(), "plugin"));
    let mut walkers = Vec::new();
    for (stint, path) in replay.walkers.iter().zip(paths) {
        let plugin = Plugin::load(path)?;
        warn_if_changed(&stint.plugin, &plugin);
        walkers.push((stint.from_turn, plugin));
    }
    let mut game = TimingGame::new(replay.map.clone(), walkers.remove(0).1);
    (game.rules, game.budgets, game.swaps) = (replay.rules, replay.budgets, walkers);
    (game.seed, game.params) = (replay.seed.clone(), replay.params.clone());
    let (again, _) = Worker::default().run(&game)?;
    let turns = [&replay.record, &again].map(|record| {
        let fuel = |fuel: &u64| if same_engine { format!(" for {fuel} fuel") } else { String::new() };
        let moves = record.moves.chars().zip(&record.fuel).map(|(letter, spent)| format!("{letter:?}{}", fuel(spent)));
        [format!("a pre-game{}", fuel(&record.setup_fuel))].into_iter().chain(moves).collect()
    });
    Ok(first_difference(turns, replay.record.fault.as_ref(), ""))
}

fn rerun_duel(replay: &DuelReplay, specs: &[String], same_engine: bool) -> Result<Option<Difference>> {
    ensure!(specs.len() == replay.players.len(), "this duel needs {}", counted(replay.players.len(), "player"));
    let mut duel = Duel::new(specs.iter().map(|spec| Player::load(spec)).collect::<Result<_, _>>()?);
    (duel.rules, duel.budgets, duel.params) = (replay.rules.clone(), replay.budgets, replay.params.clone());
    for (recorded, given) in replay.players.iter().zip(&duel.players) {
        warn_if_changed(&recorded.runner, &given.runner);
        warn_if_changed(&recorded.keeper, &given.keeper);
    }
    let given = |name: &str| {
        replay.players.iter().zip(&duel.players).find(|(recorded, _)| recorded.name == name).map(|(_, given)| given)
    };
    let mut worker = Worker::default();
    for each in &replay.labyrinths {
        let (Some(runner), Some(keeper)) = (given(&each.runner), given(&each.keeper)) else {
            anyhow::bail!("the replay lacks a player")
        };
        let (again, _) = worker.run(&duel.game(runner, keeper, &each.seed))?;
        let turns = [&each.record, &again].map(|record| {
            let fuel = |runner: u64, keeper: u64| {
                if same_engine { format!(" for {runner} and {keeper} fuel") } else { String::new() }
            };
            let turn = |turn: &Turn| {
                format!(
                    "route {:?} and changes {:?}{}",
                    turn.route,
                    turn.changes,
                    fuel(turn.runner_fuel, turn.keeper_fuel)
                )
            };
            let first =
                format!("the grid {}{}", record.initial, fuel(record.runner_setup_fuel, record.keeper_setup_fuel));
            [first].into_iter().chain(record.turns.iter().map(turn)).collect()
        });
        let place = format!("{} in {}'s labyrinth, seed {}: ", each.runner, each.keeper, each.seed);
        if let Some(difference) = first_difference(turns, each.record.fault.as_ref(), &place) {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

fn warn_if_changed(recorded: &PluginId, given: &Plugin) {
    if recorded.hash != given.hash() {
        terminal::warn(&format!("{} differs in content from the recorded {}", given.origin, recorded.name));
    }
}

/// Compares turns, from 0 for the pre-game, up to any fault that would not repeat.
fn first_difference([recorded, again]: [Vec<String>; 2], fault: Option<&Fault>, place: &str) -> Option<Difference> {
    let end =
        fault.filter(|fault| !fault.repeatable).map_or(recorded.len().max(again.len()), |fault| fault.turn as usize);
    let turn = (0..end).find(|&turn| recorded.get(turn) != again.get(turn))?;
    let [was, is] = [&recorded, &again]
        .map(|turns| turns.get(turn).map_or("the end".to_owned(), |words| text::shortened(words, 200)));
    Some(Difference {
        turn,
        message: format!("{place}turn {turn} differs: the replay has {was}, and playing again gives {is}"),
    })
}
