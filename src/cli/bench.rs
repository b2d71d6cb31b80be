//! `minos bench`

use super::diagnostic;
use super::flags::ParamFlags;
use super::practice::{self, PracticeFlags};
use super::standings::interval;
use super::study::StudyFlags;
use super::terminal::{self, DIM, Status};
use crate::contest::{Candidate, GameKind};
use crate::fuel::rounded;
use crate::practice::Arena;
use crate::practice::bench::{self, ExactGame, Row};
use crate::text::{self, counted};
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::HashSet;

pub const DEFAULT_SEEDS: u32 = 20;

const EXAMPLES: &str = "\
Examples:
  minos bench greedy explorer mine.lua --size 40x40    Walkers, at each radius
  minos bench mine.lua --by-map --vary                 Where it loses turns, also on unseen variants
  minos bench mine.lua --preset deduction              A runner, against every built-in keeper
  minos bench sleuth odds --against mine.lua           Runners, against your keeper

Exit status: 0, or 1 if a strategy that you named faulted; 2 for bad usage or input.";

/// Show how strategies fare over many seeds: their median time, arrivals, faults and fuel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Walkers, or Dynalab runners. One that is only a keeper is tried as a keeper
    #[arg(value_name = "STRATEGY", required = true)]
    strategies: Vec<String>,
    /// How many seeds to play, counting up from --seed
    #[arg(
        long,
        value_name = "N",
        default_value_t = DEFAULT_SEEDS,
        value_parser = clap::value_parser!(u32).range(1..=10_000)
    )]
    seeds: u32,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    practice: PracticeFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let mut strategies = args
        .strategies
        .iter()
        .map(|spec| Candidate::load(spec))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut rules, rivals) = args.practice.rules(&mut strategies)?;
    rules.conditions.params.extend(args.params.values());
    args.study.check(&rules)?;
    practice::check_no_map_reads(&rules, args.params.values().keys().map(String::as_str))?;
    let kind = rules.kind();
    for strategy in strategies.chunks(1) {
        Arena::shared_roles(kind, strategy)?;
    }
    let contenders = bench::contenders(kind, &strategies, &rivals);
    let bar = terminal::progress(0, "games");
    let table = bench::bench(
        &rules,
        &contenders,
        &args.practice.seed,
        args.seeds,
        &args.practice.jobs.pool(),
        &terminal::growing(&bar),
    )?;
    drop(bar);
    let findings = args
        .study
        .study(&rules, &strategies, &args.practice, args.seeds)?;

    let named = || {
        table
            .iter()
            .flat_map(|series| &series.parts)
            .filter(|part| part.contender.was_named)
    };
    let mut shown = HashSet::new();
    for part in named().filter(|part| part.faults > 0 && shown.insert(&part.contender.name)) {
        if let Some((seed, fault)) = &part.first_fault {
            let command = format!("{} (on seed {seed})", diagnostic::own_command());
            diagnostic::show(fault, [&part.contender.plugin], &command);
        }
    }
    if args.practice.json {
        let rows: Vec<_> = table.iter().map(|series| to_json(kind, series)).collect();
        let mut object = json!({"game": kind.name, "seeds": args.seeds, "rows": rows});
        findings.add_to(&mut object);
        terminal::say_json(object);
    } else {
        describe(kind, &table);
        let seeds = counted(args.seeds, "seed");
        let last_turn = rules.format.last_turn();
        say!(
            "{DIM}{seeds} a row. A time above {last_turn} is no arrival, and fuel is the mean for \
             a game.{DIM:#}"
        );
        if !args.study.by_map {
            describe_exact(kind, &table);
        }
        findings.show();
    }
    Ok(Status::faulted_if(named().any(|part| part.faults > 0)))
}

fn to_json(kind: &GameKind, series: &Row) -> Value {
    let game = |game: &ExactGame| json!({"map": game.map, "time": game.time, "score": game.score});
    let mut row = json!({
        "setting": series.setting,
        "games": series.games,
        "arrived": series.arrived,
        "median_time": series.median_time.value,
        "median_time_interval": series.median_time.interval,
        "score": series.mean_score,
        "exact": series.exact.as_ref().map(|games| games.iter().map(game).collect::<Value>()),
    });
    for (role, part) in kind.roles.iter().zip(&series.parts) {
        row[role.name] = part.contender.name.as_str().into();
        row["faults"][role.name] = part.faults.into();
        row["mean_fuel"][role.name] = part.mean_fuel.into();
    }
    row
}

fn describe(kind: &GameKind, table: &[Row]) {
    // Each heading, with the row's value.
    let cells = |series: &Row| {
        let mut cells = Vec::new();
        let mut add = |heading: &str, value: String| cells.push((heading.to_owned(), value));
        for (role, part) in kind.roles.iter().zip(&series.parts) {
            add(&capitalised(role.name), part.contender.name.clone());
        }
        if let Some(setting) = &series.setting {
            add("Setting", setting.clone());
        }
        add(">Median time", series.median_time.value.to_string());
        let certainty = match series.exact {
            Some(_) => "exact".to_owned(),
            None => interval(&series.median_time, 0),
        };
        add("95% interval", certainty);
        if let Some(score) = series.mean_score {
            add(">Score", format!("{score:.3}"));
        }
        add(">Arrived", format!("{}/{}", series.arrived, series.games));
        let by_role = |cell: fn(&bench::Part) -> String| {
            series.parts.iter().map(cell).collect::<Vec<_>>().join(", ")
        };
        add(">Faults", by_role(|part| part.faults.to_string()));
        add(">Fuel", by_role(|part| rounded(part.mean_fuel)));
        cells
    };
    let first = table.first().map(cells).unwrap_or_default();
    let headings: Vec<_> = first.iter().map(|(heading, _)| heading.as_str()).collect();
    let rows = table.iter().map(|series| {
        cells(series)
            .into_iter()
            .map(|(_, value)| text::shortened(&value, 60))
            .collect()
    });
    terminal::say_table(&headings, rows);
}

/// Breaks down by map the rows that are exact.
fn describe_exact(kind: &GameKind, table: &[Row]) {
    let mut rows = Vec::new();
    for row in table {
        for game in row.exact.iter().flatten() {
            if let (Some(map), Some(score)) = (&game.map, game.score) {
                rows.push(vec![
                    text::shortened(&row.parts[0].contender.name, 60),
                    map.clone(),
                    row.setting.clone().unwrap_or_default(),
                    game.time.to_string(),
                    format!("{score:.3}"),
                ]);
            }
        }
    }
    if !rows.is_empty() {
        say!("");
        let role = capitalised(kind.roles[0].name);
        terminal::say_table(&[&role, "Map", "Setting", ">Time", ">Score"], rows);
    }
    if table.iter().any(|row| row.exact.is_some()) {
        practice::say_exact(kind);
    }
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
