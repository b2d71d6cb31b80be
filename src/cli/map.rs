//! `minos map`

use super::flags::{self, BudgetFlags, ParamFlags, ScriptFlags, TurnLimit};
use super::terminal::{self, Status};
use super::{advice, diagnostic, map_check, map_hunt};
use crate::api::Plugin;
use crate::fuel::Budgets;
use crate::referee::maps::GivenMap;
use crate::referee::{DesignJob, Worker, files, output};
use crate::text::{self, counted};
use crate::timing::{self, Maze, Picture, Problems, RandomMap, Size, shown_par};
use anyhow::{Result, anyhow, bail};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  minos map new -m 8 -s tuesday --size 60x40 -o mine.json
  minos map new --script maps/medium.lua -o medium.json
  minos map check mine.json
  minos map check maps --rate
  minos map check river.lua --param kind=easy --rate --against mine explorer
  minos map hunt mine --size 20x20 -r 5 -o trap.json
  minos map solve easy
  minos map draw difficult -o difficult.png";

/// Make, check, solve, draw and hunt for Timing maze maps
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Args {
    /// Make a map at random or from a script
    #[command(after_help = EXAMPLES)]
    New(New),
    /// Check maps: their problems, duplicates and par, and how hard they are
    #[command(after_help = EXAMPLES)]
    Check(map_check::Args),
    /// Show a best route, turn by turn
    #[command(after_help = EXAMPLES)]
    Solve(Input),
    /// Draw a map: crossings shaded by period, with a best route or its problems on top
    #[command(after_help = EXAMPLES)]
    Draw {
        /// A map file, a map script, a replay, or easy, medium or difficult
        map: PathBuf,
        /// A .svg or .png file [default: SVG on standard output]
        #[arg(short, long = "out", value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        script: ScriptFlags,
    },
    /// Search for the map on which walkers fault, do not arrive, or lose most to par
    #[command(after_help = EXAMPLES)]
    Hunt(map_hunt::Args),
}

#[derive(clap::Args)]
pub struct Input {
    /// A map file, a map script, a replay, or easy, medium or difficult
    map: PathBuf,
    #[command(flatten)]
    script: ScriptFlags,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct New {
    /// L, the largest period of a door [default: 5, which a script may exceed]
    #[arg(
        short,
        long,
        value_name = "L",
        value_parser = flags::positive()
    )]
    max_frequency: Option<u32>,
    /// Any text
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    seed: String,
    /// Width and height, up to 2000
    #[arg(long, value_name = "WxH", default_value_t)]
    size: Size,
    /// The chance that a door never opens [default: 1 in L + 1]
    #[arg(long, value_name = "P", value_parser = flags::probability, conflicts_with = "script")]
    closed: Option<f64>,
    /// A plugin with a design() function
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    turn_limit: TurnLimit,
    /// Where to write the map [default: standard output]
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long, requires = "output")]
    json: bool,
    #[command(flatten)]
    budgets: BudgetFlags,
}

pub fn run(args: Args) -> Result<Status> {
    match args {
        Args::New(args) => return new(&args),
        Args::Check(args) => return map_check::run(args),
        Args::Solve(input) => solve(&input)?,
        Args::Draw {
            map,
            output,
            script,
        } => return draw(&find(&map, &script)?, output.as_deref()),
        Args::Hunt(args) => return map_hunt::run(args),
    }
    Ok(Status::Done)
}

fn new(args: &New) -> Result<Status> {
    if let Some(path) = &args.output {
        output::MAP.check_replaceable(path)?;
    }
    let (maze, redrawn) = match &args.script {
        Some(path) => match design(args, path)? {
            Some(maze) => (maze, 0),
            None => return Ok(Status::Faulted),
        },
        None => {
            let max_frequency = args
                .max_frequency
                .unwrap_or(RandomMap::DEFAULT_MAX_FREQUENCY);
            RandomMap {
                size: args.size,
                max_frequency,
                closed: args.closed,
            }
            .draw(&args.seed)
        }
    };
    let par = maze.par();
    let warnings = Vec::from_iter(timing::out_of_reach(par, args.turn_limit.max_turns));
    warnings.iter().for_each(|warning| terminal::warn(warning));
    let joined = if args.script.is_some() {
        String::new()
    } else {
        format!("; {} redrawn to join it up", counted(redrawn, "crossing"))
    };
    let summary = format!(
        "{}, L = {}, par {}{joined}",
        args.size,
        maze.max_frequency,
        shown_par(par)
    );
    let Some(path) = &args.output else {
        say!("{}", maze.to_json().trim_end());
        note!("{summary}");
        return Ok(Status::Done);
    };
    files::write(path, maze.to_json().as_bytes())?;
    if args.json {
        let (width, height) = maze.size();
        terminal::say_json(json!({
            "width": width,
            "height": height,
            "max_frequency": maze.max_frequency,
            "par": par,
            "redrawn": redrawn,
            "warnings": warnings,
        }));
    } else {
        say!(
            "Wrote {}: {summary}",
            text::one_line(&path.display().to_string())
        );
    }
    Ok(Status::Done)
}

/// Runs a map script. Gives `None` if it faulted, once that has been shown.
fn design(args: &New, script: &Path) -> Result<Option<Maze>> {
    let job = DesignJob {
        size: args.size,
        max_frequency: args.max_frequency,
        seed: args.seed.clone(),
        budgets: args.budgets.over(Budgets::default()),
        params: args.params.values(),
        designer: Plugin::load(script)?,
    };
    let mut print = |turn, line: &str| terminal::note_print("", turn, line);
    match Worker::default().run_printing(&job, Some(&mut print))? {
        Ok(maze) => match maze.validate() {
            Ok(()) => Ok(Some(maze)),
            Err(error) => {
                bail!(
                    "{}: the map is not valid (join_regions() joins sealed regions): {error}",
                    script.display()
                )
            }
        },
        Err(fault) => {
            diagnostic::show(&fault, [&job.designer], &diagnostic::own_command());
            Ok(None)
        }
    }
}

fn solve(input: &Input) -> Result<()> {
    let maze = find(&input.map, &input.script)?.load()?;
    let route = timing::best_route(&maze).unwrap_or_default();
    let par = route.last().map(|last| last.turn);
    if input.json {
        let moves: Vec<_> = route
            .iter()
            .map(|step| json!({"turn": step.turn, "move": step.direction as u8, "to": step.to}))
            .collect();
        terminal::say_json(json!({"par": par, "start": maze.start, "route": moves}));
        return Ok(());
    }
    let mut previous_turn = 0;
    let mut rows = Vec::new();
    for step in &route {
        let waited = step.turn - previous_turn - 1;
        previous_turn = step.turn;
        let [x, y] = step.to;
        rows.push(vec![
            step.turn.to_string(),
            waited.to_string(),
            step.direction.name().to_owned(),
            format!("({x}, {y})"),
        ]);
    }
    terminal::say_table(&[">Turn", ">Waited", "Move", "To"], rows);
    say!(
        "Par is {}: {} from ({}, {}).",
        shown_par(par),
        counted(route.len(), "move"),
        maze.start[0],
        maze.start[1]
    );
    Ok(())
}

fn find(path: &Path, script: &ScriptFlags) -> Result<GivenMap> {
    let orders = script.orders();
    let map = GivenMap::find(path)?.ordered_strictly(&orders)?;
    advice::before_play(map.designer().iter(), &orders.params);
    Ok(map)
}

fn draw(map: &GivenMap, output: Option<&Path>) -> Result<Status> {
    let maze = map.read()?;
    let problems: Problems = maze.problems(None).collect();
    save(&Picture::of(&maze, &problems), output)?;
    if problems.count == 0 {
        return Ok(Status::Done);
    }
    map_check::report_problems(map.path(), &problems);
    note!("The picture marks the problems in magenta.");
    Ok(Status::BadInput)
}

fn save(picture: &Picture, output: Option<&Path>) -> Result<()> {
    let Some(path) = output else {
        say!("{}", picture.to_svg());
        return Ok(());
    };
    let bytes = match path.extension().map(|suffix| suffix.to_ascii_lowercase()) {
        Some(suffix) if suffix == "svg" => {
            output::SVG.check_replaceable(path)?;
            picture.to_svg().into_bytes()
        }
        Some(suffix) if suffix == "png" => {
            output::PNG.check_replaceable(path)?;
            picture
                .to_png()
                .map_err(|error| anyhow!("cannot make the picture: {error}"))?
        }
        _ => bail!(
            "{}: a picture's name must end in .svg or .png",
            path.display()
        ),
    };
    Ok(files::write(path, &bytes)?)
}
