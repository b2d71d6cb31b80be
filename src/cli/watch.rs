//! `--watch`: plays again at every save.

use super::terminal::{self, BOLD, DIM, Status};
use crate::api::Language;
use crate::fuel::rounded;
use crate::referee::intake::python_class;
use crate::referee::{Worker, files};
use anyhow::{Context, Result, ensure};
use notify::{Event, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// An editor's save is several events; the game starts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);

/// What is compared from one save to the next.
#[derive(Clone, Copy)]
pub struct Figures {
    pub turns: u64,
    pub fuel: u64,
}

/// Plays once, or with `watch` until interrupted. Inputs that are not on disk, such as built-ins, are ignored.
pub fn once_or_on_save(
    watch: bool,
    inputs: Vec<PathBuf>,
    mut play: impl FnMut(&mut Worker) -> Result<(Status, Figures)>,
) -> Result<Status> {
    let mut worker = Worker::default();
    if !watch {
        return play(&mut worker).map(|(status, _)| status);
    }
    let inputs: Vec<_> = inputs
        .iter()
        .map(|path| python_class::split(path).map_or(&**path, |(file, _)| file))
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    if inputs.is_empty() {
        play(&mut worker)?;
    }
    ensure!(
        !inputs.is_empty(),
        "there is nothing to watch: all the inputs are built in"
    );
    let (sender, saves) = mpsc::channel();
    let watched = inputs.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| {
            !event.kind.is_access() && event.paths.iter().any(|path| is_input(path, &watched))
        }) {
            sender.send(()).ok();
        }
    })?;
    for input in &inputs {
        // A file is watched through its folder, since many editors save by renaming a new file over it.
        let (path, depth) = if input.is_dir() {
            (&**input, RecursiveMode::Recursive)
        } else {
            (files::folder_of(input), RecursiveMode::NonRecursive)
        };
        watcher
            .watch(path, depth)
            .with_context(|| format!("cannot watch {}", path.display()))?;
    }
    let mut last: Option<Figures> = None;
    loop {
        match play(&mut worker) {
            Ok((Status::Done, now)) => last
                .replace(now)
                .into_iter()
                .for_each(|before| show_change(before, now)),
            Ok(_) => {}
            Err(error) => drop(terminal::report(&error)),
        }
        note!("{DIM}Waiting for a save; Ctrl-C stops.{DIM:#}\n");
        saves.recv()?;
        while saves.recv_timeout(QUIET).is_ok() {}
    }
}

fn is_input(path: &Path, inputs: &[PathBuf]) -> bool {
    inputs.iter().any(|input| {
        path == input || (path.starts_with(input) && Language::of_path(path).is_some())
    })
}

fn show_change(before: Figures, now: Figures) {
    let turns = now.turns as i64 - before.turns as i64;
    let fuel = 100.0 * (now.fuel as f64 - before.fuel as f64) / before.fuel.max(1) as f64;
    let (from, to) = (rounded(before.fuel), rounded(now.fuel));
    note!(
        "  {BOLD}change{BOLD:#} turns {} → {} ({turns:+}), fuel {from} → {to} ({fuel:+.1}%)",
        before.turns,
        now.turns
    );
}
