//! `minos check`

use super::diagnostic;
use super::flags::ParamFlags;
use super::practice::PracticeFlags;
use super::terminal::{self, BAD, GOOD, Status};
use crate::contest::Candidate;
use crate::fuel::rounded;
use crate::practice::Arena;
use crate::practice::check::{self, Checkup, SHORT_TURNS};
use crate::referee::Pool;
use crate::referee::intake::{self, Node};
use crate::text::{self, counted};
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  minos check mine.lua
  minos check mine.lua --contest contest.toml --full

Exit status: 0 if the strategy never faulted, 1 if it did, 2 for bad usage or input.";

/// Try a strategy under a contest's limits, and show how much fuel it has to spare
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .lua, .rhai, .wasm, .wat or .py file, a folder, a built-in, or RUNNER+KEEPER
    strategy: String,
    /// Play each game to its end, and not only its first 1000 turns
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    practice: PracticeFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let mut candidates = [Candidate {
        params: args.params.values(),
        ..Candidate::load(&args.strategy)?
    }];
    let pool = args.practice.jobs.pool();
    let (rules, rivals) = args.practice.rules(&mut candidates)?;
    let [candidate] = &candidates;
    let mut roles = Arena::shared_roles(rules.kind(), &candidates)?;
    // A contest plays every entry in every role.
    if args.practice.contest.is_some() {
        roles.fill(true);
    }
    let arena = Arena::new(rules, roles, rivals, &[], &pool)?;
    let bar = terminal::progress(0, "trials");
    let mut checkup = check::check(
        &arena,
        candidate,
        &args.practice.seed,
        args.full,
        &pool,
        &terminal::growing(&bar),
    )?;
    drop(bar);
    let about_maps = map_warnings(&arena, &args.strategy, &pool)?;
    checkup.warnings.extend(about_maps);
    // `run` and `duel` do not confine Python, so they might not repeat its fault.
    if args.practice.contest.is_some() && candidate.player.is_timed() {
        for mishap in &mut checkup.faults {
            mishap.command = diagnostic::own_command();
        }
    }

    // The same fault in every game is worth reading once.
    let mut shown = HashSet::new();
    for mishap in &checkup.faults {
        let fault = &mishap.fault;
        let role = fault.line.is_none().then_some(mishap.role);
        if shown.insert((fault.kind.to_string(), &fault.file, fault.line, role)) {
            diagnostic::show(
                fault,
                [&candidate.player.runner, &candidate.player.keeper],
                &mishap.command,
            );
        }
    }
    if args.practice.json {
        terminal::say_json(to_json(&checkup, &arena));
    } else {
        describe(&checkup, &arena, &text::one_line(&args.strategy));
        for warning in &checkup.warnings {
            terminal::warn(warning);
        }
    }
    Ok(Status::faulted_if(!checkup.faults.is_empty()))
}

/// Says which of the strategy's maps the contest would leave out. That costs its walker nothing.
fn map_warnings(arena: &Arena, strategy: &str, pool: &Pool) -> Result<Vec<String>> {
    let Some(rules) = arena.rules.team_maps() else {
        return Ok(Vec::new());
    };
    let folders = intake::maps_folders(&Node::find(Path::new(strategy))?);
    let Some(folder) = folders.first() else {
        return Ok(Vec::new());
    };
    let objections = rules.objections(folder, &mut pool.worker())?;
    let warning = |(name, reason)| format!("{name} would be left out: {reason}");
    Ok(objections.into_iter().map(warning).collect())
}

fn to_json(checkup: &Checkup, arena: &Arena) -> Value {
    let mut fuel = json!({});
    for usage in &checkup.usage {
        for room in usage.headroom(&arena.rules.conditions.budgets) {
            fuel[usage.role][room.key] =
                json!({"most": room.used, "budget": room.budget, "headroom": room.share()});
        }
    }
    let faults = checkup
        .faults
        .iter()
        .map(|each| json!({"role": each.role, "fault": each.fault, "command": each.command}));
    json!({
        "ok": checkup.faults.is_empty(),
        "game": arena.rules.kind().name,
        "games": checkup.games,
        "cut_short": checkup.cut_short,
        "fuel": fuel,
        "faults": faults.collect::<Vec<_>>(),
        "refused_turns": checkup.usage.iter().map(|usage| usage.refused_turns).sum::<usize>(),
        "warnings": checkup.warnings,
        "grid": {"games": checkup.grid_games, "cpu_seconds": checkup.grid_time.as_secs_f64()},
    })
}

fn describe(checkup: &Checkup, arena: &Arena, name: &str) {
    let kind = arena.rules.kind();
    let games = counted(checkup.games, &format!("{} game", kind.title));
    match checkup.faults.len() {
        0 => say!("{GOOD}{name} passes{GOOD:#}: no fault in {games}."),
        faults => say!("{BAD}{name} fails{BAD:#}: it faulted in {faults} of {games}."),
    }
    let rows = checkup.usage.iter().flat_map(|usage| {
        usage.headroom(&arena.rules.conditions.budgets).map(|room| {
            let spare = room.share().map_or("all".into(), |share| {
                format!("{}%", (share * 100.0).floor())
            });
            vec![
                format!("{}, {}", usage.role, room.title),
                rounded(room.used),
                room.budget.to_string(),
                spare,
            ]
        })
    });
    terminal::say_table(&["Fuel", ">Most used", ">Budget", ">Headroom"], rows);
    if checkup.cut_short > 0 {
        say!(
            "{} stopped on turn {SHORT_TURNS}; --full plays to the end.",
            counted(checkup.cut_short, "game")
        );
    }
    // Games that end in a fault say nothing of how long whole ones take.
    if !checkup.faults.is_empty() {
        return;
    }
    let games = counted(checkup.grid_games, "game");
    let each = if kind.rivals_in_a_game() > 0 {
        ", for each rival,"
    } else {
        ""
    };
    let about = if checkup.cut_short > 0 {
        "up to about"
    } else {
        "about"
    };
    let time = text::duration(checkup.grid_time);
    say!("Its {games} in a contest{each} would take {about} {time} of CPU time here.");
}
