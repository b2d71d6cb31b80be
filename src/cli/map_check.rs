//! `minos map check`

use super::contest_flags::JobFlags;
use super::terminal::{self, BAD, DIM, GOOD, Status, WARN};
use super::{advice, flags};
use crate::api::Plugin;
use crate::contest::map_check::{self, Batch, CheckedMap, MapCheck, MapStatus, Rating, ValidMap};
use crate::referee::builtin;
use crate::text::{self, counted};
use crate::timing::{Outcome, Problem, Problems, shown_par};
use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// Map files, map scripts, folders or zips of map files, or easy, medium or difficult
    #[arg(required = true)]
    maps: Vec<PathBuf>,
    /// Also check that no door is above this L
    #[arg(short, long, value_name = "L", value_parser = flags::positive())]
    max_frequency: Option<u32>,
    #[command(flatten)]
    script: flags::ScriptFlags,
    #[command(flatten)]
    turn_limit: flags::TurnLimit,
    /// Also play the built-in walkers on each valid map
    #[arg(long)]
    rate: bool,
    /// Play these walkers in place of the built-in ones
    #[arg(long, value_name = "WALKER", num_args = 1.., requires = "rate")]
    against: Vec<PathBuf>,
    /// The radii at which they play
    #[arg(short, long, value_name = "R,R", value_parser = flags::positive(), value_delimiter = ',')]
    #[arg(default_value = "5,15,40", requires = "rate")]
    radius: Vec<u32>,
    #[command(flatten)]
    jobs: JobFlags,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let orders = args.script.orders();
    let batch = Batch::find(&args.maps, &orders)?;
    let designers: Vec<_> = batch
        .maps
        .iter()
        .filter_map(|(_, map)| map.designer())
        .collect();
    let walkers = match args.against.is_empty() {
        true => map_check::walkers().filter_map(builtin::plugin).collect(),
        false => args
            .against
            .iter()
            .map(Plugin::load)
            .collect::<Result<Vec<_>, _>>()?,
    };
    advice::before_play(designers.iter(), &orders.params);
    let mut radii = args.radius;
    radii.dedup();
    let check = MapCheck {
        max_frequency: args.max_frequency,
        max_turns: args.turn_limit.max_turns,
        size: orders.size,
        walkers,
        radii: if args.rate { radii } else { Vec::new() },
    };
    let bar = terminal::progress(batch.maps.len() as u64, "maps");
    let maps = check.run(&batch, &args.jobs.pool(), &|| bar.inc(1))?;
    bar.finish_and_clear();
    let all_valid = maps.iter().all(|map| valid(map).is_some());
    match &maps[..] {
        [map] if batch.is_one_map => show_one(map, args.json),
        _ if args.json => {
            let maps: Vec<_> = maps.iter().map(to_json).collect();
            terminal::say_json(json!({"valid": all_valid, "maps": maps}));
        }
        _ => show_many(&maps),
    }
    Ok(if all_valid {
        Status::Done
    } else {
        Status::BadInput
    })
}

fn valid(map: &CheckedMap) -> Option<&ValidMap> {
    match &map.status {
        MapStatus::Valid(valid) => Some(valid),
        _ => None,
    }
}

/// A line for each problem that is listed, and one for the rest.
fn problem_lines(problems: &Problems) -> Vec<String> {
    let unlisted = problems.count - problems.listed.len();
    let rest =
        (unlisted > 0).then(|| format!("and {} of these kinds", counted(unlisted, "more problem")));
    problems
        .listed
        .iter()
        .map(Problem::to_string)
        .chain(rest)
        .collect()
}

/// Reports a map's problems as errors.
pub fn report_problems(path: &Path, problems: &Problems) {
    for line in problem_lines(problems) {
        terminal::report(&anyhow!("{}: {line}", path.display()));
    }
}

fn to_json(CheckedMap { name, path, status }: &CheckedMap) -> Value {
    let listed = |problem: &Problem| {
        let (cell, side) = problem.place();
        let side = side.map(|side| side.name());
        json!({"kind": problem.kind(), "message": problem.to_string(), "cell": cell, "side": side})
    };
    let mut object = match status {
        MapStatus::Unreadable(error) => {
            let message = error.clone().relative_to(path).to_string();
            json!({
                "valid": false, "problem": error.to_string(), "problem_count": 1,
                "problems": [{"kind": "unreadable", "message": message, "cell": null, "side": null}],
            })
        }
        MapStatus::Invalid(problems) => json!({
            "valid": false, "problem": format!("{}: {}", path.display(), problems.listed[0]),
            "problem_count": problems.count,
            "problems": problems.listed.iter().map(listed).collect::<Vec<_>>(),
        }),
        MapStatus::Valid(map) => json!({
            "valid": true, "name": map.title, "width": map.width, "height": map.height,
            "max_frequency": map.max_frequency,
            "start": map.start,
            "target": map.target,
            "par": map.par,
            "worst_wait": map.survey.worst_wait, "histogram": map.survey.histogram,
            "duplicate_of": map.duplicate_of, "warnings": map.warnings, "ratings": map.ratings,
            "difficulty": map.difficulty, "score": map.score,
        }),
    };
    object["map"] = json!(name);
    object["path"] = json!(path.to_string_lossy());
    object
}

fn show_one(map: &CheckedMap, json: bool) {
    if json {
        terminal::say_json(to_json(map));
    }
    match &map.status {
        MapStatus::Unreadable(error) => drop(terminal::report(&error.clone().into())),
        MapStatus::Invalid(problems) => report_problems(&map.path, problems),
        MapStatus::Valid(_) if json => {}
        MapStatus::Valid(valid) => {
            describe(valid);
            show_ratings(std::slice::from_ref(map));
            for warning in &valid.warnings {
                terminal::warn(warning);
            }
        }
    }
}

fn describe(map: &ValidMap) {
    let ValidMap {
        width,
        height,
        start,
        target,
        survey,
        ..
    } = map;
    say!(
        "{GOOD}{} is valid{GOOD:#}: {width}x{height}, L = {}, par {}",
        text::one_line(&map.title),
        map.max_frequency,
        shown_par(map.par)
    );
    if !map.description.is_empty() {
        say!("  {}", text::one_line(&map.description));
    }
    say!(
        "  {DIM}route{DIM:#}       from ({}, {}) to ({}, {})",
        start[0],
        start[1],
        target[0],
        target[1]
    );
    let ([x, y], side) = survey.worst_crossing;
    say!(
        "  {DIM}worst wait{DIM:#}  {}, going {} from ({x}, {y})\n",
        counted(survey.worst_wait, "turn"),
        side.name()
    );
    let most = survey
        .histogram
        .iter()
        .map(|band| band.doors)
        .max()
        .unwrap_or(1);
    let rows = survey.histogram.iter().map(|band| {
        let periods = if band.from == band.to {
            band.from.to_string()
        } else {
            format!("{}-{}", band.from, band.to)
        };
        vec![
            periods,
            band.doors.to_string(),
            "█".repeat((band.doors * BAR_WIDTH).div_ceil(most)),
        ]
    });
    terminal::say_table(&[">Period", ">Doors", ""], rows);
}

fn show_many(maps: &[CheckedMap]) {
    terminal::say_table(
        &["Map", "Result", ">Size", ">L", ">Par", ">Worst wait"],
        maps.iter().map(row),
    );
    show_ratings(maps);
    for map in maps {
        let (style, lines) = match &map.status {
            MapStatus::Unreadable(error) => {
                (BAD, vec![error.clone().relative_to(&map.path).to_string()])
            }
            MapStatus::Invalid(problems) => (BAD, problem_lines(problems)),
            MapStatus::Valid(valid) => (WARN, valid.warnings.clone()),
        };
        if !lines.is_empty() {
            say!(
                "\n{style}{}{style:#}",
                text::one_line(&map.path.to_string_lossy())
            );
            for line in &lines {
                say!("  {}", text::one_line(line));
            }
        }
    }
    let valid_count = maps.iter().filter_map(valid).count();
    say!(
        "\n{}: {valid_count} valid, {} not.",
        counted(maps.len(), "map"),
        maps.len() - valid_count
    );
}

fn row(CheckedMap { name, status, .. }: &CheckedMap) -> Vec<String> {
    match status {
        MapStatus::Unreadable(_) => vec![name.clone(), counted(1, "problem")],
        MapStatus::Invalid(problems) => vec![name.clone(), counted(problems.count, "problem")],
        MapStatus::Valid(map) => vec![
            name.clone(),
            match map.warnings.len() {
                0 => "valid".to_owned(),
                count => format!("valid, {}", counted(count, "warning")),
            },
            format!("{}x{}", map.width, map.height),
            map.max_frequency.to_string(),
            shown_par(map.par),
            map.survey.worst_wait.to_string(),
        ],
    }
}

/// A row for each map and radius, with each walker's turns and how many times par that is.
fn show_ratings(maps: &[CheckedMap]) {
    let Some(first) = maps
        .iter()
        .filter_map(valid)
        .find(|map| !map.ratings.is_empty())
    else {
        return;
    };
    let at_one_radius = first
        .ratings
        .iter()
        .take_while(|rating| rating.radius == first.ratings[0].radius);
    let walkers: Vec<_> = at_one_radius
        .map(|rating| format!(">{}", rating.walker))
        .collect();
    let mut figures = Vec::new();
    let mut rows = Vec::new();
    for (name, map) in maps.iter().filter_map(|map| Some((&map.name, valid(map)?))) {
        let cell = |rating: &Rating| match (rating.outcome, map.par) {
            (Outcome::Reached, Some(par)) => {
                format!(
                    "{} = {:.2} × par",
                    rating.turns,
                    f64::from(rating.turns) / par as f64
                )
            }
            (Outcome::Fault, _) => "faulted".to_owned(),
            _ => "did not arrive".to_owned(),
        };
        let shown =
            |figure: Option<f64>| figure.map_or("-".to_owned(), |figure| format!("{figure:.3}"));
        figures.push(vec![name.clone(), shown(map.difficulty), shown(map.score)]);
        for ratings in map.ratings.chunks(walkers.len()) {
            let mut row = vec![name.clone(), ratings[0].radius.to_string()];
            row.extend(ratings.iter().map(cell));
            rows.push(row);
        }
    }
    let walkers = walkers.iter().map(String::as_str);
    let headings: Vec<_> = ["Map", ">Radius"].into_iter().chain(walkers).collect();
    say!("");
    terminal::say_table(&headings, rows);
    say!("");
    terminal::say_table(&["Map", ">Difficulty", ">Sorting score"], figures);
    if first.score.is_none() {
        say!(
            "{DIM}The sorting score rates the walkers on other maps, so name some too: easy medium difficult.{DIM:#}"
        );
    }
}
