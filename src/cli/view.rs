//! `minos view`, and what `--replay` and `--view` do after a game.

use super::browser;
use super::flags::OutputFlags;
use super::terminal::Status;
use crate::contest::layout::VIEWER_PAGE;
use crate::error::Error;
use crate::referee::files;
use crate::replay::Replay;
use crate::viewer;
use anyhow::{Result, bail};

use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  minos view game.minos
  minos view before.minos after.minos -o both.html";

/// Watch a replay in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file written by --replay
    replay: PathBuf,
    /// A second Timing maze game on the same map, to lay over the first
    overlay: Option<PathBuf>,
    /// Only write the page, which needs nothing else to work
    #[arg(short, long = "out", value_name = "PAGE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    if let Some(path) = &args.output {
        VIEWER_PAGE.check_replaceable(path)?;
    }
    let paths: Vec<_> = [&args.replay].into_iter().chain(&args.overlay).collect();
    let load = |path: &&PathBuf| {
        let replay = Replay::load(path)?;
        replay
            .verify()
            .map_err(|error| Error::in_file(path, format!("this is not a true replay: {error}")))?;
        Ok::<_, Error>(replay)
    };
    let replays = paths.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    match &replays[..] {
        [Replay::Timing(one), Replay::Timing(other)] if one.map.has_layout_of(&other.map) => {}
        [_, _] => bail!(
            "{} and {} are not Timing maze games on the same map",
            paths[0].display(),
            paths[1].display()
        ),
        _ => {}
    }
    let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
    let page = page(&names.join(" and "), &replays.iter().collect::<Vec<_>>())?;
    match &args.output {
        Some(path) => files::write(path, page.as_bytes())?,
        None => browser::show(&page)?,
    }
    Ok(Status::Done)
}

/// Saves and shows a game that has just been played, as the flags ask.
pub fn keep(replay: &Replay, output: &OutputFlags) -> Result<()> {
    if let Some(path) = &output.replay {
        replay.save(path)?;
    }
    let title = output.replay.as_deref().map_or("Minos".into(), file_name);
    if output.view {
        browser::show(&page(&title, &[replay])?)
    } else {
        Ok(())
    }
}

/// [`keep`], for a result that is still to be printed: a closed pipe, as in `| head -1`,
/// ends the process.
pub fn keep_copy(replay: &(impl Clone + Into<Replay>), output: &OutputFlags) -> Result<()> {
    if output.replay.is_some() || output.view {
        keep(&replay.clone().into(), output)
    } else {
        Ok(())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn page(title: &str, replays: &[&Replay]) -> Result<String> {
    let files = replays
        .iter()
        .map(|replay| replay.to_bytes())
        .collect::<Result<Vec<_>, _>>()?;
    Ok(viewer::page(
        title,
        &files.iter().map(Vec::as_slice).collect::<Vec<_>>(),
    ))
}
