//! `minos run`

use super::course::CourseFlags;
use super::debugger::{BreakFlag, Debugger};
use super::flags::{BudgetFlags, MazeFlags, OutputFlags, ParamFlags};
use super::terminal::{self, BAD, DIM, GOOD, Status, TIMED, WARN};
use super::watch::{self, Figures};
use super::{advice, diagnostic, profile, view};
use crate::api::Plugin;
use crate::fuel::{Amount, rounded};
use crate::referee::{TimingGame, Worker, add_locals};
use crate::replay::TimingReplay;
use crate::text::{self, counted};
use crate::timing::{Outcome, Record, Split, Tally, shown_par};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos run explorer --view
  minos run mine.lua --maze medium -r 20 --watch
  minos run mine.rhai -m 8 -s tuesday --param caution=3 --json
  minos run greedy --swap 200:explorer --replay game.minos";

/// Play the Timing maze with a strategy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .lua, .rhai, .wasm, .wat or .py file, a folder, a zip, or a built-in (see `minos list`)
    #[arg(required_unless_present = "player")]
    strategy: Option<PathBuf>,
    #[arg(short, long, hide = true, conflicts_with = "strategy")]
    player: Option<PathBuf>,
    #[command(flatten)]
    course: CourseFlags,
    #[command(flatten)]
    params: ParamFlags,
    /// Turn off the notebook and its routes
    #[arg(long)]
    no_help: bool,
    /// Hand the game and its notebook to another strategy on that turn; may be repeated
    #[arg(long, value_name = "TURN:STRATEGY", value_parser = turn_and_strategy)]
    swap: Vec<(u32, PathBuf)>,
    #[command(flatten)]
    maze: MazeFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    stop: BreakFlag,
    #[command(flatten)]
    budgets: BudgetFlags,
}

fn turn_and_strategy(text: &str) -> Result<(u32, PathBuf), String> {
    let parts = text
        .split_once(':')
        .and_then(|(turn, strategy)| Some((turn.parse().ok()?, strategy.into())));
    parts
        .filter(|&(turn, _)| turn > 0)
        .ok_or_else(|| "write it as TURN:STRATEGY, with a turn from 1".to_owned())
}

pub fn run(args: Args) -> Result<Status> {
    args.output.check()?;
    args.course.prepare_logs()?;
    let strategy = args
        .strategy
        .clone()
        .or(args.player.clone())
        .unwrap_or_default();
    let inputs = [&strategy]
        .into_iter()
        .chain(args.swap.iter().map(|(_, path)| path))
        .chain(&args.maze.maze);
    watch::once_or_on_save(args.output.watch, inputs.cloned().collect(), |worker| {
        let mut game = args
            .maze
            .game(Plugin::load(&strategy)?, args.params.values())?;
        game.budgets = args.budgets.over(args.course.budgets());
        game.rules.helpers = !args.no_help;
        game.profile = args.output.profile;
        for (turn, path) in &args.swap {
            ensure!(
                game.swaps.iter().all(|(taken, _)| taken != turn),
                "two strategies are swapped in on turn {turn}"
            );
            game.swaps.push((*turn, Plugin::load(path)?));
        }
        game.swaps.sort_by_cached_key(|(turn, _)| *turn);
        let walkers = game.walkers().map(|(_, plugin)| plugin);
        let designer = args.maze.designer();
        advice::before_play(walkers.clone().chain(&designer), &game.params);
        let (replay, report) = play_out(&game, args.stop.debugger(walkers)?, worker)?;
        let logged = args
            .course
            .write_logs(&to_json(&replay), &replay.record.journal);
        let shown = conclude(&replay, report, &args.output, json!({}));
        logged.and(shown)
    })
}

/// Plays a game and shows it. `more_keys` gives what to add to its JSON.
pub fn play(
    game: &TimingGame,
    output: &OutputFlags,
    debugger: Debugger,
    worker: &mut Worker,
    more_keys: impl FnOnce(&TimingReplay) -> Value,
) -> Result<(Status, Figures)> {
    let (replay, report) = play_out(game, debugger, worker)?;
    conclude(&replay, report, output, more_keys(&replay))
}

/// Plays a game, and shows its prints and its fault but not yet its result.
fn play_out(
    game: &TimingGame,
    mut debugger: Debugger,
    worker: &mut Worker,
) -> Result<(TimingReplay, Option<profile::Report>)> {
    let mut lines_shown = debugger.lead_through(game, "")?;
    let mut print = |turn, line: &str| match lines_shown {
        0 => terminal::note_print("", turn, line),
        _ => lines_shown -= 1,
    };
    let (mut record, profile) = worker.run_printing(game, Some(&mut print))?;
    debugger.warn_if_never_stopped();
    let walkers = || game.walkers().map(|(_, plugin)| plugin);
    if let Some(fault) = &mut record.fault {
        add_locals(fault, game, walkers(), |(again, _)| again.fault);
    }
    show_troubles(&record, walkers());
    if record.fault.is_some() {
        advice::after_walker_fault(&game.walker);
    }
    let replay = game.replay(record);
    let report = profile.map(|profile| profile::Report::new(walkers(), &profile));
    Ok((replay, report))
}

/// Shows a game that was played earlier, as [`play`] would have.
pub fn show_recorded(
    replay: &TimingReplay,
    output: &OutputFlags,
    more_keys: Value,
) -> Result<(Status, Figures)> {
    for line in &replay.record.journal.log {
        terminal::note_print("", line.turn, &line.text);
    }
    show_troubles(&replay.record, []);
    conclude(replay, None, output, more_keys)
}

fn show_troubles<'a>(record: &Record, walkers: impl IntoIterator<Item = &'a Plugin>) {
    for notice in &record.journal.notices {
        terminal::warn(notice);
    }
    if let Some(fault) = &record.fault {
        diagnostic::show(fault, walkers, &diagnostic::own_command());
    }
}

fn conclude(
    replay: &TimingReplay,
    report: Option<profile::Report>,
    output: &OutputFlags,
    more_keys: Value,
) -> Result<(Status, Figures)> {
    let kept = view::keep_copy(replay, output);
    if output.json {
        let mut object = to_json(replay);
        report
            .iter()
            .for_each(|report| object["profile"] = json!(report));
        terminal::say_json_with(object, more_keys);
    } else {
        describe(replay);
        report.iter().for_each(|report| report.show("Profile"));
    }
    let record = &replay.record;
    let figures = Figures {
        turns: record.turns().into(),
        fuel: record.setup_fuel + record.fuel.iter().sum::<u64>(),
    };
    let status = Status::faulted_if(record.fault.is_some());
    kept?;
    Ok((status, figures))
}

fn to_json(replay: &TimingReplay) -> Value {
    let TimingReplay { record, par, .. } = replay;
    json!({
        "outcome": record.outcome,
        "turns": record.turns(),
        "par": par,
        "position": record.position,
        "tally": record.tally(),
        "split": split_of(replay),
        "fuel": {
            "setup": record.setup_fuel,
            "steps": record.fuel.iter().sum::<u64>(),
            "max_step": record.fuel.iter().max().unwrap_or(&0),
        },
        "fault": record.fault,
        "digest": record.digest,
        "timed": replay.is_timed(),
        "notices": record.journal.notices,
    })
}

fn split_of(replay: &TimingReplay) -> Option<Split> {
    Split::of(&replay.map, replay.rules.radius, &replay.record)
}

fn describe_split(
    Split {
        sighting,
        search,
        approach,
        seen,
    }: Split,
) -> String {
    let (search, seen) = (counted(search, "turn"), text::percentage(seen));
    match sighting {
        Some(turn) => format!(
            "{search} in the search and {approach} in the approach; it saw the target on turn {turn}, with {seen} of the maze"
        ),
        None => format!("{search} in the search; it saw {seen} of the maze, but never the target"),
    }
}

/// The result, for people.
pub fn describe(replay: &TimingReplay) {
    let TimingReplay {
        record,
        par,
        map,
        rules,
        budgets,
        walkers,
        ..
    } = replay;
    let played = walkers
        .iter()
        .filter(|stint| stint.from_turn <= record.turns().max(1));
    let names: Vec<_> = played
        .map(|stint| text::one_line(&stint.plugin.name))
        .collect();
    let (who, turns, [x, y]) = (names.join(" then "), record.turns(), record.position);
    let par_is = format!("par is {}", shown_par(*par));
    match (record.outcome, par) {
        (Outcome::Reached, Some(par)) => {
            let ratio = f64::from(turns) / *par as f64;
            say!(
                "{GOOD}{who} reached the target on turn {turns}{GOOD:#}: {ratio:.2} × par ({par})"
            );
        }
        (Outcome::Fault, _) if turns == 0 => {
            say!("{BAD}{who} faulted before the game{BAD:#}; {par_is}")
        }
        (Outcome::Fault, _) => {
            say!("{BAD}{who} faulted on turn {turns}{BAD:#} at ({x}, {y}); {par_is}")
        }
        _ => say!(
            "{WARN}{who} did not arrive in {}{WARN:#}; it ended at ({x}, {y}), and {par_is}",
            counted(turns, "turn")
        ),
    }
    let name = text::one_line(&map.name);
    let width = map.width;
    let height = map.height;
    say!(
        "  {DIM}map{DIM:#}    {name}, {width}x{height}, L = {}, radius {}",
        rules.max_frequency,
        rules.radius
    );
    let Tally {
        moved,
        waited,
        blocked,
        overdraft,
    } = record.tally();
    say!(
        "  {DIM}turns{DIM:#}  {moved} moved, {waited} waited, {blocked} blocked, {overdraft} overdraft"
    );
    if let Some(split) = split_of(replay).filter(|_| turns > 0) {
        say!("  {DIM}lost{DIM:#}   {}", describe_split(split));
    }
    let of = |used: u64, budget: Amount| format!("{} of {budget}", rounded(used));
    say!(
        "  {DIM}fuel{DIM:#}   pre-game {}, dearest turn {}, total {}",
        of(record.setup_fuel, budgets.setup_fuel),
        of(
            record.fuel.iter().copied().max().unwrap_or(0),
            budgets.step_fuel
        ),
        of(
            record.setup_fuel + record.fuel.iter().sum::<u64>(),
            budgets.total_fuel
        ),
    );
    if replay.is_timed() {
        say!("  {DIM}{TIMED}{DIM:#}");
    }
}
