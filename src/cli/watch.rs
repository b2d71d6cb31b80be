//! `--watch`: plays again at every save, and first builds a kit whose source was saved.

use super::kit::{self, WatchedKit};
use super::terminal::{self, BOLD, DIM, Status};
use crate::api::Language;
use crate::fuel::rounded;
use crate::referee::intake::python_class;
use crate::referee::{Worker, files};
use anyhow::{Context, Result, ensure};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// An editor's save is several events; the game starts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);

/// A build script that writes a different source each time would otherwise be run for ever.
const MOST_BUILDS_PER_SAVE: usize = 3;

/// What is compared from one save to the next.
#[derive(Clone, Copy)]
pub struct Figures {
    pub turns: u64,
    pub fuel: u64,
}

/// Plays once, or with `watch` until interrupted. Inputs that are not on disk, such as
/// built-ins, are ignored.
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
    let mut kits: Vec<_> = inputs
        .iter()
        .filter_map(|input| WatchedKit::find(input))
        .collect();
    let saves = Saves::watch(inputs, &kits)?;
    let mut last: Option<Figures> = None;
    let mut built = Ok(());
    loop {
        match built.and_then(|()| play(&mut worker)) {
            Ok((Status::Done, now)) => {
                if let Some(before) = last.replace(now) {
                    show_change(before, now);
                }
            }
            Ok(_) => {}
            Err(error) => drop(terminal::report(&error)),
        }
        note!("{DIM}Waiting for a save; Ctrl-C stops.{DIM:#}\n");
        let saved = saves.next()?;
        built = kits
            .iter_mut()
            .try_for_each(|kit| build_if_saved(kit, &saved, &saves));
    }
}

/// A build script runs with the user's rights, so only a change to its own kit starts it.
fn build_if_saved(kit: &mut WatchedKit, saved: &[PathBuf], saves: &Saves) -> Result<()> {
    let mut is_due = saved
        .iter()
        .any(|path| kit::is_source_in(&kit.folder, path))
        || kit.has_changed();
    let mut built = Ok(());
    for _ in 0..MOST_BUILDS_PER_SAVE {
        if !is_due {
            break;
        }
        built = kit.build();
        // What the build wrote is no save. The hash of the sources shows whether there was
        // one meanwhile.
        saves.until_quiet();
        is_due = kit.has_changed();
    }
    built
}

/// The paths of the inputs, and of the kits' sources, as they are saved.
struct Saves {
    paths: Receiver<PathBuf>,
    _watcher: RecommendedWatcher,
}

impl Saves {
    fn watch(inputs: Vec<PathBuf>, kits: &[WatchedKit]) -> Result<Self> {
        let kit_folders: Vec<_> = kits.iter().map(|kit| kit.folder.clone()).collect();
        let roots = [&inputs[..], &kit_folders].concat();
        let matters = move |path: &PathBuf| {
            is_input(path, &inputs)
                || kit_folders
                    .iter()
                    .any(|folder| kit::is_source_in(folder, path))
        };
        let (sender, paths) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Ok(event) = event
                && !event.kind.is_access()
            {
                for path in event.paths.into_iter().filter(&matters) {
                    sender.send(path).ok();
                }
            }
        })?;
        for root in &roots {
            // A file is watched through its folder, since many editors save by renaming a
            // new file over it.
            let (path, depth) = if root.is_dir() {
                (&**root, RecursiveMode::Recursive)
            } else {
                (files::folder_of(root), RecursiveMode::NonRecursive)
            };
            watcher
                .watch(path, depth)
                .with_context(|| format!("cannot watch {}", path.display()))?;
        }
        Ok(Self {
            paths,
            _watcher: watcher,
        })
    }

    /// Waits for a save, and gives the paths that it touched.
    fn next(&self) -> Result<Vec<PathBuf>> {
        let first = self.paths.recv()?;
        Ok([vec![first], self.until_quiet()].concat())
    }

    fn until_quiet(&self) -> Vec<PathBuf> {
        std::iter::from_fn(|| self.paths.recv_timeout(QUIET).ok()).collect()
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
    let from = rounded(before.fuel);
    let to = rounded(now.fuel);
    note!(
        "  {BOLD}change{BOLD:#} turns {} → {} ({turns:+}), fuel {from} → {to} ({fuel:+.1}%)",
        before.turns,
        now.turns
    );
}
