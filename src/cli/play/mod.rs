//! `minos play`: both games by hand.
//!
//! The real game runs on its own thread, with a person in a plugin's seat. The screen knows only what that seat sends it.

mod chrome;
mod dynalab;
mod screen;
mod session;
mod timing;

use super::flags::OutputFlags;
use super::terminal::{self, DIM, Status};
use super::view;
use crate::error::Error;
use crate::referee::output::REPLAY;
use crate::referee::{files, person};
use crate::replay::Replay;
use crate::text;
use anyhow::{Result, bail};
use session::Scene;
use std::path::{Path, PathBuf};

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
    game: impl FnOnce(session::Link<S>) -> S::Result + Send + 'static,
    describe: impl FnOnce(&S::Result) -> Status,
) -> Result<Status> {
    screen::check()?;
    check_writable(&flags.path())?;
    let ending = session::run(scene, game)?;
    let status = match ending.result {
        Some(result) if !ending.began => describe(&result),
        Some(result) => {
            // Saved first, since there may be no terminal left to print on.
            let replay = result.clone().into();
            let saved = save(&replay, flags.path());
            let status = describe(&result);
            let path = text::one_line(&text::shell_word(&saved?.to_string_lossy()));
            say!("{DIM}Watch it again:{DIM:#} minos view {path}");
            let view = flags.view && ending.signal.is_none();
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
    ending.signal.into_iter().for_each(screen::die_of);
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

/// A game by hand cannot be run again, so a bad path is refused before it starts.
fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() || !path.exists() && tempfile::tempfile_in(files::folder_of(path)).is_err() {
        bail!(Error::in_file(
            path,
            "the replay cannot be written there; choose a file with --replay"
        ));
    }
    Ok(REPLAY.check_replaceable(path)?)
}

/// Falls back on the temporary folder, and says where the replay went.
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
