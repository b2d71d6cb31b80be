//! `minos map hunt`

use super::contest_flags::JobFlags;
use super::flags::ParamFlags;
use super::terminal::{self, BAD, BOLD, DIM, Status, WARN};
use super::{flags, kit};
use crate::api::Plugin;
use crate::contest::describe_fault;
use crate::contest::hunt::{Bag, Catch, Hunt};
use crate::error::Error;
use crate::referee::maps::{GivenMap, ScriptOrders};
use crate::referee::{files, output};
use crate::text::{self, counted};
use crate::timing::{Outcome, RandomMap, Rules, Size};
use anyhow::{Result, ensure};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(clap::Args)]
pub struct Args {
    /// The walkers to beat: files, folders or built-ins
    #[arg(required = true, value_name = "WALKER")]
    walkers: Vec<String>,
    /// Where to write the map
    #[arg(short, long = "out", value_name = "FILE")]
    output: PathBuf,
    /// Harden this map, in place of making new ones
    #[arg(long, value_name = "MAP")]
    from: Option<PathBuf>,
    /// Width and height [default: 100x100]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// L, the largest period of a door [default: 5, or the own L of --from]
    #[arg(short, long, value_name = "L", value_parser = flags::positive())]
    max_frequency: Option<u32>,
    /// How far the drone sees
    #[arg(short, long, value_name = "R", value_parser = flags::positive(), default_value_t = Rules::DEFAULT_RADIUS)]
    radius: u32,
    /// The last turn
    #[arg(long, value_name = "N", value_parser = flags::positive(), default_value_t = Rules::DEFAULT_MAX_TURNS)]
    max_turns: u32,
    /// How many games it may play
    #[arg(long, value_name = "N", value_parser = flags::positive(), default_value_t = 1000)]
    games: u32,
    /// Any text
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    seed: String,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    jobs: JobFlags,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    output::MAP.check_replaceable(&args.output)?;
    let folder = files::folder_of(&args.output);
    ensure!(
        folder.is_dir(),
        "{}: there is no such folder to write the map in",
        folder.display()
    );
    let walkers = args
        .walkers
        .iter()
        .map(Plugin::load)
        .collect::<Result<Vec<_>, _>>()?;
    kit::warn_if_stale(&walkers);
    ensure!(
        args.games as usize >= walkers.len(),
        "--games must allow one game for each walker"
    );
    ensure!(
        args.from.is_some() || args.params.values().is_empty(),
        "--param is for a map script that is given to --from"
    );
    let mut from = None;
    if let Some(path) = &args.from {
        let orders = ScriptOrders {
            size: args.size,
            params: args.params.values(),
        };
        let mut maze = GivenMap::find(path)?.ordered_strictly(&orders)?.load()?;
        maze.max_frequency = args.max_frequency.unwrap_or(maze.max_frequency);
        maze.check_periods(maze.max_frequency)
            .map_err(|error| Error::in_file(path, error))?;
        from = Some(maze);
    }
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends it at once.
        signal_hook::flag::register_conditional_shutdown(signal, 130, is_interrupted.clone())?;
        signal_hook::flag::register(signal, is_interrupted.clone())?;
    }
    let bar = terminal::progress_with_message(args.games.into());
    let hunt = Hunt {
        walkers: &walkers,
        from,
        size: args.size.unwrap_or_default(),
        max_frequency: args
            .max_frequency
            .unwrap_or(RandomMap::DEFAULT_MAX_FREQUENCY),
        radius: args.radius,
        max_turns: args.max_turns,
        most_games: args.games,
        seed: &args.seed,
        is_interrupted: &|| is_interrupted.load(Relaxed),
        progress: &|games, best| {
            bar.set_position(games);
            bar.set_message(match best.has_failed {
                true => format!("games; shrinking a failure, now {}", best.maze.sides()),
                false => format!("games; the best takes {:.1} × par", best.loss),
            });
        },
    };
    let bag = hunt.run(&args.jobs.pool())?;
    bar.finish_and_clear();
    let mut maze = (*bag.best.maze).clone();
    maze.name = args
        .output
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    files::write(&args.output, maze.to_json().as_bytes())?;
    report(&args, &bag, is_interrupted.load(Relaxed));
    Ok(Status::Done)
}

fn report(
    args: &Args,
    Bag {
        best,
        games,
        first_size,
    }: &Bag,
    was_interrupted: bool,
) {
    let Catch {
        maze, par, record, ..
    } = best;
    let walker = &args.walkers[best.walker];
    let path = args.output.to_string_lossy();
    let mut command = format!(
        "minos run {} --maze {} -r {}",
        text::shell_path(walker),
        text::shell_path(&path),
        args.radius
    );
    if args.max_turns != Rules::DEFAULT_MAX_TURNS {
        command += &format!(" --max-turns {}", args.max_turns);
    }
    let turns = record.turns();
    if args.json {
        return terminal::say_json(json!({
            "outcome": record.outcome,
            "turns": turns,
            "par": par,
            "games": games,
            "walker": walker,
            "width": maze.width,
            "height": maze.height,
            "max_frequency": maze.max_frequency,
            "fault": record.fault,
            "command": command,
            "interrupted": was_interrupted,
        }));
    }
    let walker = text::one_line(walker);
    match (&record.fault, record.outcome) {
        (Some(fault), _) => say!(
            "{BAD}{walker} faults on turn {turns}{BAD:#}: {}",
            text::one_line(&describe_fault(fault))
        ),
        (_, Outcome::TurnLimit) => {
            say!("{WARN}{walker} does not arrive in {turns} turns{WARN:#}, though par is {par}")
        }
        _ => say!(
            "{BOLD}{walker} takes {turns} turns{BOLD:#}: {:.2} × par ({par})",
            f64::from(turns) / *par as f64
        ),
    }
    let shrunk = first_size
        .filter(|first| *first != maze.sides())
        .map(|first| format!(", shrunk from {first}"));
    let ending = if was_interrupted {
        ", before it was interrupted"
    } else {
        ""
    };
    say!(
        "  {DIM}map{DIM:#}    {}, {}, L = {}{}",
        text::one_line(&path),
        maze.sides(),
        maze.max_frequency,
        shrunk.unwrap_or_default()
    );
    say!("  {DIM}tried{DIM:#}  {}{ending}", counted(*games, "game"));
    say!("  {DIM}watch{DIM:#}  {} --view", text::one_line(&command));
}
