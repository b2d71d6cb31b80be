//! A folder of one Python process's own, which goes with it. So a role without memory can keep
//! nothing there.

use super::system::SCRATCH_PREFIX;
use crate::api::Plugin;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Once;
use std::{env, process};
use tempfile::TempDir;

/// What a player may add to its working folder.
const MAX_WRITTEN_BYTES: u64 = 256 << 20;
const MOST_WRITTEN_FILES: usize = 10_000;
/// The referee holds a lock on this file for as long as it needs the folder.
const LOCK_FILE: &str = "lock";

macro_rules! guest_files {
    ($($path:literal),+) => { [$(($path, include_str!(concat!("guest/", $path)))),+] };
}

/// The binary carries these, so nothing has to be installed.
const GUEST_FILES: [(&str, &str); 14] = guest_files![
    "start.py",
    "minos_guest/__init__.py",
    "minos_guest/api.py",
    "minos_guest/channel.py",
    "minos_guest/course.py",
    "minos_guest/environment.py",
    "minos_guest/faults.py",
    "minos_guest/hints.py",
    "minos_guest/launch.py",
    "minos_guest/output.py",
    "minos_guest/semaphore.py",
    "minos_guest/session.py",
    "supplied/constants.py",
    "supplied/timing_maze_state.py"
];

pub struct Scratch {
    /// It comes first, to be closed before its folder is removed.
    _lock: File,
    folder: TempDir,
    /// The files, folders and bytes that the player began with.
    own: Usage,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    files: usize,
    bytes: u64,
}

impl Scratch {
    /// The working folder begins as a copy of the plugin's files.
    pub fn new(plugin: &Plugin) -> io::Result<Self> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(remove_abandoned);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(SCRATCH_PREFIX).tempdir()?;
        let mut lock = File::create(folder.path().join(LOCK_FILE))?;
        // A folder whose lock file is empty is never taken for abandoned.
        if lock.try_lock().is_ok() {
            writeln!(lock, "{}", process::id())?;
        }
        let mut scratch = Self {
            _lock: lock,
            folder,
            own: Usage::default(),
        };
        fs::create_dir_all(scratch.precomp())?;
        for (path, source) in GUEST_FILES {
            write_inside(&scratch.guest(), path, source.as_bytes())?;
        }
        for (path, content) in plugin.files() {
            // A zip can hold names that no folder can. Such a file is missing, which is the
            // entry's own fault.
            match write_inside(&scratch.work(), path, content) {
                Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error),
                _ => {}
            }
        }
        scratch.own = scratch.measure(usize::MAX)?;
        Ok(scratch)
    }

    pub fn guest(&self) -> PathBuf {
        self.folder.path().join("guest")
    }

    pub fn work(&self) -> PathBuf {
        self.folder.path().join("work")
    }

    pub fn precomp(&self) -> PathBuf {
        self.work().join("precomp")
    }

    /// An error says which limit the player's files have passed. `unnamed_bytes` are those of the
    /// files that it has deleted, but still holds.
    pub fn check_size(&self, unnamed_bytes: u64) -> Result<(), String> {
        let most_files = self.own.files + MOST_WRITTEN_FILES;
        let usage = self
            .measure(most_files)
            .map_err(|error| format!("its working folder cannot be measured: {error}"))?;
        if usage.files > most_files
            || usage.bytes + unnamed_bytes > self.own.bytes + MAX_WRITTEN_BYTES
        {
            return Err("its working folder may hold 10,000 files, of 256MiB in all".to_owned());
        }
        Ok(())
    }

    /// Stops once it has counted more than `most_files`.
    fn measure(&self, most_files: usize) -> io::Result<Usage> {
        let mut usage = Usage::default();
        let mut pending = vec![self.work()];
        while let Some(folder) = pending.pop() {
            let entries = match fs::read_dir(folder) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                entries => entries?,
            };
            for entry in entries.flatten() {
                let Ok(facts) = entry.metadata() else {
                    continue;
                };
                pending.extend(facts.is_dir().then(|| entry.path()));
                usage.files += 1;
                usage.bytes += facts.len();
                if usage.files > most_files {
                    return Ok(usage);
                }
            }
        }
        Ok(usage)
    }
}

/// Removes the folders of referees that were killed.
fn remove_abandoned() {
    for entry in fs::read_dir(env::temp_dir())
        .into_iter()
        .flatten()
        .flatten()
    {
        let lock = entry.path().join(LOCK_FILE);
        let is_abandoned = entry
            .file_name()
            .to_string_lossy()
            .starts_with(SCRATCH_PREFIX)
            && fs::metadata(&lock).is_ok_and(|found| found.is_file() && found.len() > 0)
            && File::open(&lock).is_ok_and(|file| file.try_lock().is_ok());
        if is_abandoned {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn write_inside(folder: &Path, inner: &str, content: &[u8]) -> io::Result<()> {
    if !Path::new(inner)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    let path = folder.join(inner);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(path, content)
}
