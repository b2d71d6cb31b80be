//! A folder whose `main.wasm` is built from sources beside it, as those of `minos new` are.

use super::terminal::{self, DIM};
use crate::api::{Language, Plugin};
use crate::referee::files;
use crate::{seed, text};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const MODULE: &str = "main.wasm";
const BUILD_SCRIPT: &str = "build.sh";
const SOURCE_SUFFIXES: [&str; 11] = [
    "rs", "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "ts", "go", "zig",
];
const BUILD_FILES: [&str; 2] = [BUILD_SCRIPT, "Cargo.toml"];
/// Compilers keep other people's sources, and generated ones, in these.
const TOOL_FOLDERS: [&str; 4] = ["target", "node_modules", "zig-cache", "zig-out"];
/// The search for sources ends here, so that a module in a huge folder is not slow to play.
const MAX_FILES_SEARCHED: usize = 2000;
/// A class's submissions may all be stale, and their warnings would bury the rest.
const MAX_WARNINGS: usize = 5;

/// A folder that has a build script.
pub struct WatchedKit {
    pub folder: PathBuf,
    /// A hash of the sources when the kit was found, or when its last build began.
    known_sources: blake3::Hash,
}

impl WatchedKit {
    /// The kit that a strategy's path names, by its folder or by its module.
    pub fn find(strategy: &Path) -> Option<Self> {
        let folder = if strategy.ends_with(MODULE) {
            files::folder_of(strategy)
        } else {
            strategy
        };
        folder.join(BUILD_SCRIPT).is_file().then(|| Self {
            folder: folder.to_owned(),
            known_sources: hash_of_sources(folder),
        })
    }

    pub fn has_changed(&self) -> bool {
        hash_of_sources(&self.folder) != self.known_sources
    }

    /// Runs the build script. All that it says goes to standard error, since standard
    /// output may be JSON.
    pub fn build(&mut self) -> Result<()> {
        self.known_sources = hash_of_sources(&self.folder);
        let script = self.folder.join(BUILD_SCRIPT);
        let shown = text::one_line(&script.to_string_lossy());
        note!("{DIM}Running {shown}{DIM:#}");
        let status = Command::new("sh")
            .arg(BUILD_SCRIPT)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(std::io::stderr())
            .status()
            .with_context(|| format!("cannot start `sh` to run {shown}"))?;
        ensure!(status.success(), "{shown} failed ({status})");
        Ok(())
    }
}

/// Whether a path names one of the sources in a folder. The file need not exist any more.
pub fn is_source_in(folder: &Path, path: &Path) -> bool {
    path.strip_prefix(folder)
        .is_ok_and(|inner| is_source(inner) && !inner.iter().any(is_passed_over))
}

/// Warns of each `main.wasm` that is older than one of its sources.
pub fn warn_if_stale<'a>(plugins: impl IntoIterator<Item = &'a Plugin>) {
    let modules: BTreeSet<_> = plugins
        .into_iter()
        .filter(|plugin| plugin.language() == Language::Wasm)
        .map(|plugin| Path::new(&plugin.origin))
        .filter(|path| path.ends_with(MODULE))
        .collect();
    let mut newer_sources = modules.into_iter().filter_map(source_newer_than);
    for source in newer_sources.by_ref().take(MAX_WARNINGS) {
        terminal::warn(&format!(
            "{} is newer than {MODULE}; {BUILD_SCRIPT} builds it again",
            source.display()
        ));
    }
    let others = newer_sources.count();
    if others > 0 {
        let others = text::counted(others, "other folder");
        terminal::warn(&format!("{MODULE} is older than its source in {others}"));
    }
}

fn source_newer_than(module: &Path) -> Option<PathBuf> {
    let modified = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
    let built = modified(module)?;
    sources(files::folder_of(module))
        .into_iter()
        .find(|source| modified(source) > Some(built))
}

/// The sources in a folder, in order. Without a build script, its only subfolder that is sure to
/// belong to it is `src`.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let own_tree = if folder.join(BUILD_SCRIPT).is_file() {
        folder.to_owned()
    } else {
        folder.join("src")
    };
    let mut found = Vec::new();
    let mut waiting = VecDeque::from([folder.to_owned()]);
    let mut searched = 0;
    while let Some(next) = waiting.pop_front() {
        let entries = fs::read_dir(next).into_iter().flatten().flatten();
        for entry in entries.take(MAX_FILES_SEARCHED - searched) {
            searched += 1;
            let path = entry.path();
            if is_passed_over(&entry.file_name()) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && path.starts_with(&own_tree) {
                waiting.push_back(path);
            } else if is_source(&path) && path.is_file() {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}

fn hash_of_sources(folder: &Path) -> blake3::Hash {
    let read = |path: &PathBuf| fs::read(path).unwrap_or_default();
    let contents: Vec<_> = sources(folder).iter().map(read).collect();
    seed::hash_of(&contents.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn is_source(path: &Path) -> bool {
    let is_one_of = |part: Option<&OsStr>, known: &[&str]| {
        part.and_then(OsStr::to_str)
            .is_some_and(|part| known.contains(&part))
    };
    is_one_of(path.extension(), &SOURCE_SUFFIXES) || is_one_of(path.file_name(), &BUILD_FILES)
}

fn is_passed_over(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || TOOL_FOLDERS.contains(&&*name)
}
