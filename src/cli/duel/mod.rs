//! `minos duel`

mod playthrough;
pub mod single;
mod verdict;

use super::debugger::BreakFlag;
use super::flags::{BudgetFlags, OutputFlags, ParamFlags, RuleFlags};
use super::terminal::{self, Status, WARN};
use super::watch::{self, Figures};
use super::{advice, diagnostic, profile, view};
use crate::api::{Plugin, Profile};
use crate::contest::{game_named, roles_of};
use crate::dynalab::{Outcome, Record, Turn};
use crate::referee::{Duel, LabyrinthGame, Player, Worker, add_locals, builtin};
use crate::replay::{DuelReplay, LabyrinthReplay};
use crate::seed;
use crate::text::{self, counted};
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos duel sleuth+rows naive+rings --show
  minos duel mine.lua sleuth+life odds+gates --seeds 100
  minos duel mine.lua+theirs.rhai naive+switch --preset hunter --changes-per-turn 12 --view";

/// Play Dynalab: each player's runner enters each rival's labyrinth
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A plugin with both roles, or RUNNER+KEEPER; built-ins are in `minos list`
    #[arg(value_name = "PLAYER", required = true, num_args = 2..)]
    players: Vec<String>,
    /// Any text: it picks the players' random numbers
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    seed: String,
    /// How many seeds to play, counting up from --seed
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        value_parser = clap::value_parser!(u32).range(1..=50_000)
    )]
    seeds: u32,
    #[command(flatten)]
    params: ParamFlags,
    /// Draw every turn's grid
    #[arg(long, conflicts_with = "json")]
    show: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    stop: BreakFlag,
    #[command(flatten)]
    budgets: BudgetFlags,
}

pub fn run(args: Args) -> Result<Status> {
    args.output.check()?;
    let parts = args
        .players
        .iter()
        .flat_map(|spec| spec.split('+').chain([spec.as_str()]));
    let inputs = parts
        .map(PathBuf::from)
        .chain(args.rules.rules.clone())
        .collect();
    watch::once_or_on_save(args.output.watch, inputs, |worker| {
        let settings = args.rules.settings()?;
        let mut duel = Duel::new(
            args.players
                .iter()
                .map(|spec| Player::load(spec))
                .collect::<Result<_, _>>()?,
        );
        duel.rules = settings.rules;
        duel.budgets = args.budgets.over(settings.budgets);
        duel.params = args.params.values();
        duel.profile = args.output.profile;
        duel.seeds = (0..args.seeds)
            .map(|index| seed::nth(&args.seed, index))
            .collect();
        advice::before_play(
            duel.players
                .iter()
                .flat_map(|player| [&player.runner, &player.keeper]),
            &duel.params,
        );
        play(&duel, &args, worker)
    })
}

fn play(duel: &Duel, args: &Args, worker: &mut Worker) -> Result<(Status, Figures)> {
    let bar = terminal::progress(
        (duel.players.len() * (duel.players.len() - 1) * duel.seeds.len()) as u64,
        "labyrinths",
    );
    let mut profiles = BTreeMap::new();
    let mut shown = HashSet::new();
    let plugins = duel
        .players
        .iter()
        .flat_map(|player| [&player.runner, &player.keeper]);
    let mut debugger = args.stop.debugger(plugins)?;
    let replay = duel.play_with(|game, [runner, keeper]| {
        let place = format!(
            ", with {} in the labyrinth of {}, seed {}",
            runner.name, keeper.name, game.seed
        );
        let lines_shown = bar.suspend(|| debugger.lead_through(game, &place))?;
        let (mut record, new_profiles) = worker.run(game)?;
        let roles = [
            (runner.name.clone(), "runner"),
            (keeper.name.clone(), "keeper"),
        ];
        bar.suspend(|| {
            note_logs(
                &record,
                &roles
                    .each_ref()
                    .map(|(name, role)| format!("{name} as {role}")),
                lines_shown,
            );
            // The same fault on a hundred seeds is worth reading once.
            if record
                .fault
                .as_ref()
                .is_some_and(|fault| shown.insert((fault.file.clone(), fault.message.clone())))
            {
                find_locals(&mut record, game);
                let mut command = diagnostic::own_command();
                if duel.seeds.len() > 1 {
                    // The last use of a flag counts.
                    command += &format!(" --seeds 1 --seed {}", text::shell_word(&game.seed));
                }
                show_fault(&record, [&game.runner, &game.keeper], &command);
            }
        });
        for ((role, plugin), profile) in roles
            .into_iter()
            .zip([&game.runner, &game.keeper])
            .zip(new_profiles)
        {
            let Some(profile) = profile else { continue };
            profiles
                .entry(role)
                .or_insert_with(|| (plugin.clone(), Profile::default()))
                .1
                .merge(profile);
        }
        bar.inc(1);
        Ok(record)
    })?;
    bar.finish_and_clear();
    debugger.warn_if_never_stopped();
    warn_of_refusals(&replay);
    let no_verdict = reason_for_no_verdict(duel, &args.players);
    conclude(
        &replay,
        &profiles,
        no_verdict,
        args.show,
        &args.output,
        json!({}),
    )
}

/// By player and role.
type Profiles = BTreeMap<(String, &'static str), (Plugin, Profile)>;

fn conclude(
    replay: &DuelReplay,
    profiles: &Profiles,
    no_verdict: Option<String>,
    show: bool,
    output: &OutputFlags,
    more_keys: Value,
) -> Result<(Status, Figures)> {
    let kept = view::keep_copy(replay, output);

    let reports: BTreeMap<_, _> = profiles
        .iter()
        .map(|(role, (plugin, profile))| (role, profile::Report::new([plugin], profile)))
        .collect();
    if output.json {
        let labyrinths: Vec<_> = replay.labyrinths.iter().map(to_json).collect();
        let scoring = replay.scoring();
        let mut object = json!({
            "labyrinths": labyrinths,
            "standings": replay.standings,
            "scoring": scoring,
            "timed": replay.is_timed(),
        });
        if output.profile {
            let labelled = reports.iter().map(|((player, role), report)| {
                json!({
                    "player": player,
                    "role": role,
                    "profile": report,
                })
            });
            object["profiles"] = labelled.collect();
        }
        no_verdict.iter().for_each(|reason| terminal::warn(reason));
        terminal::say_json_with(object, more_keys);
    } else {
        replay
            .labyrinths
            .iter()
            .filter(|_| show)
            .for_each(|labyrinth| playthrough::show(labyrinth, &replay.rules));
        verdict::describe_labyrinths(replay);
        match &no_verdict {
            Some(reason) => say!("{WARN}No verdict{WARN:#}: {}", text::one_line(reason)),
            None if replay.standings.is_empty() => {}
            None => verdict::describe_standings(replay),
        }
        if replay.is_timed() {
            say!("{}", terminal::TIMED);
        }
        reports.iter().for_each(|((name, role), report)| {
            report.show(&format!("Profile of {name} as {role}"))
        });
    }
    let records = || replay.labyrinths.iter().map(|labyrinth| &labyrinth.record);
    let turns = || records().flat_map(|record| &record.turns);
    let figures = Figures {
        turns: turns().count() as u64,
        fuel: turns()
            .map(|turn| turn.runner_fuel + turn.keeper_fuel)
            .sum(),
    };
    let status = Status::faulted_if(records().any(|record| record.fault.is_some()));
    kept?;
    Ok((status, figures))
}

fn find_locals(record: &mut Record, game: &LabyrinthGame) {
    if let Some(fault) = &mut record.fault {
        add_locals(fault, game, [&game.runner, &game.keeper], |(again, _)| {
            again.fault
        });
    }
}

/// Shows a labyrinth's fault, if it has one. A built-in cannot be given the role that it lacks, so
/// it gets other advice.
pub fn show_fault(record: &Record, [runner, keeper]: [&Plugin; 2], command: &str) {
    let Some(mut fault) = record.fault.clone() else {
        return;
    };
    let (role, plugin) = if record.outcome == Outcome::KeeperFault {
        ("keeper", keeper)
    } else {
        ("runner", runner)
    };
    if let Some(miscast) = builtin::PLUGINS
        .iter()
        .find(|each| each.path == plugin.origin && each.kind != role)
    {
        let fitting: Vec<_> = builtin::PLUGINS
            .iter()
            .filter(|each| each.kind == role)
            .map(|each| each.name)
            .collect();
        fault.hint = Some(format!(
            "`{}` is only a {}. A player is RUNNER+KEEPER, such as sleuth+rows; the built-in \
             {role}s are {}",
            miscast.name,
            miscast.kind,
            fitting.join(", ")
        ));
    }
    diagnostic::show(&fault, [plugin], command);
}

/// Shows what both roles printed, less the first lines, which the debugger has shown.
fn note_logs(record: &Record, [runner, keeper]: &[String; 2], lines_shown: usize) {
    let journals = [
        (runner, &record.runner_journal),
        (keeper, &record.keeper_journal),
    ];
    let mut lines: Vec<_> = journals
        .iter()
        .flat_map(|(who, journal)| journal.log.iter().map(move |line| (who, line)))
        .collect();
    lines.sort_by_cached_key(|(_, line)| line.turn);
    lines
        .iter()
        .skip(lines_shown)
        .for_each(|(who, line)| terminal::note_print(who, line.turn, &line.text));
    for (who, journal) in journals {
        journal
            .notices
            .iter()
            .for_each(|notice| terminal::warn(&format!("{who}: {notice}")));
    }
}

fn refusals(record: &Record) -> impl Iterator<Item = String> {
    let refused = (1..)
        .zip(&record.turns)
        .filter(|(_, turn)| turn.refused > 0);
    refused.map(|(number, turn): (u32, _)| {
        format!(
            "turn {number}: {} over the limit, so no wall moved",
            counted(turn.refused, "change")
        )
    })
}

fn warn_of_refusals(replay: &DuelReplay) {
    for player in &replay.players {
        let own = replay
            .labyrinths
            .iter()
            .filter(|labyrinth| labyrinth.keeper == player.name);
        let count = own
            .flat_map(|labyrinth| refusals(&labyrinth.record))
            .count();
        if count > 0 {
            let name = &player.name;
            let turns = counted(count, "turn");
            terminal::warn(&format!(
                "{name}'s keeper changed more cells than changes_left() allowed on {turns}, so no \
                 wall moved then"
            ));
        }
    }
}

/// A player that lacks a role loses by that alone, which says nothing of the role that it has.
fn reason_for_no_verdict(duel: &Duel, specs: &[String]) -> Option<String> {
    let game = game_named("dynalab").ok()?;
    let half = duel
        .players
        .iter()
        .find(|player| roles_of(player, game).contains(&false))?;
    let words: Vec<_> = specs.iter().map(|spec| text::shell_path(spec)).collect();
    Some(format!(
        "{} has only one role, and a duel needs both. To try runners against keepers, use `minos \
         bench {}`",
        half.name,
        words.join(" ")
    ))
}

fn to_json(
    LabyrinthReplay {
        runner,
        keeper,
        seed,
        record,
    }: &LabyrinthReplay,
) -> Value {
    let fuel = |setup: u64, of: fn(&Turn) -> u64| {
        let steps = || record.turns.iter().map(of);
        json!({
            "setup": setup,
            "steps": steps().sum::<u64>(),
            "max_step": steps().max().unwrap_or(0),
        })
    };
    json!({
        "runner": runner,
        "keeper": keeper,
        "seed": seed,
        "turn": record.turns.len(),
        "time": record.time,
        "position": record.position,
        "grid": record.grid(),
        "outcome": record.outcome,
        "fault": record.fault,
        "warnings": refusals(record).collect::<Vec<_>>(),
        "fuel": {
            "runner": fuel(record.runner_setup_fuel, |turn| turn.runner_fuel),
            "keeper": fuel(record.keeper_setup_fuel, |turn| turn.keeper_fuel),
        },
        "digest": record.digest,
    })
}
