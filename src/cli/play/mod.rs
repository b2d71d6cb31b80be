//! `minos play`: both games by hand.
//!
//! The game is stepped on a thread of its own, since a keeper may be slow. The screen knows only what
//! that thread sends it.

mod chrome;
mod dynalab;
mod event_loop;
mod screen;
mod timing;

use super::flags::OutputFlags;
use super::terminal::{self, DIM, Status};
use super::view;
use crate::error::Error;
use crate::referee::files;
use crate::referee::output::REPLAY;
use crate::replay::Replay;
use crate::text;
use anyhow::{Result, bail};
use event_loop::Scene;
use std::path::{Path, PathBuf};

/// How replays name the person.
const PLAYER: &str = "you";

const EXAMPLES: &str = "\
Examples:
  minos play timing --size 12x12 -m 3
  minos play dynalab --preset deduction
  minos play dynalab --against rows --preset newcomer";

/// Play a game yourself, in the terminal
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Args {
    Timing(timing::Args),
    Dynalab(dynalab::Args),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct ReplayFlags {
    /// Where to write the replay [default: the first unused of play-1.minos, play-2.minos, …]
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Open the game in the browser afterwards
    #[arg(long)]
    view: bool,
}

pub fn run(args: Args) -> Result<Status> {
    match args {
        Args::Timing(args) => timing::run(args),
        Args::Dynalab(args) => dynalab::run(args),
    }
}

/// Plays a game on the screen, keeps its replay, and has `describe` print the result.
fn play<S: Scene<Result: Clone + Into<Replay>>>(
    scene: S,
    flags: &ReplayFlags,
    game: impl FnOnce(event_loop::SeatLink<S>) -> Result<S::Result> + Send + 'static,
    describe: impl FnOnce(&S::Result) -> Status,
) -> Result<Status> {
    screen::check()?;
    check_writable(&flags.path())?;
    let departure = event_loop::run(scene, game)?;
    let status = match departure.result {
        Some(result) if !departure.began => describe(&result),
        Some(result) => {
            // Saved first, since there may be no terminal left to print on.
            let replay = result.clone().into();
            let saved = save(&replay, flags.path());
            let status = describe(&result);
            let path = text::one_line(&text::shell_word(&saved?.to_string_lossy()));
            say!("{DIM}Watch it again:{DIM:#} minos view {path}");
            let view = flags.view && departure.signal.is_none();
            view::keep(
                &replay,
                &OutputFlags {
                    view,
                    ..OutputFlags::default()
                },
            )?;
            status
        }
        None => {
            terminal::warn("the game was left in the middle of a turn, so there is no replay");
            Status::Faulted
        }
    };
    if let Some(signal) = departure.signal {
        screen::die_of(signal);
    }
    Ok(status)
}

impl ReplayFlags {
    fn path(&self) -> PathBuf {
        let mut names = (1u64..).map(|number| PathBuf::from(format!("play-{number}.minos")));
        self.replay
            .clone()
            .or_else(|| names.find(|path| path.symlink_metadata().is_err()))
            .unwrap_or_default()
    }
}

/// Refuses a bad path before the game starts, since a game by hand cannot be run again.
fn check_writable(path: &Path) -> Result<()> {
    let can_be_made = || tempfile::tempfile_in(files::folder_of(path)).is_ok();
    if path.is_dir() || (!path.exists() && !can_be_made()) {
        bail!(Error::in_file(
            path,
            "the replay cannot be written there; choose a file with --replay"
        ));
    }
    Ok(REPLAY.check_replaceable(path)?)
}

/// Saves the replay, in the temporary folder if all else fails, and says where it went.
fn save(replay: &Replay, path: PathBuf) -> Result<PathBuf> {
    let Err(error) = replay.save(&path) else {
        return Ok(path);
    };
    terminal::warn(&error.to_string());
    let (_, spare) = tempfile::Builder::new()
        .prefix("play-")
        .suffix(".minos")
        .tempfile()?
        .keep()?;
    replay.save(&spare)?;
    Ok(spare)
}
