//! The data folder: what it holds, the lock on it, and its room on the disk.

use crate::error::Error;
use crate::referee::files;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use crate::contest::served::{CONTESTS, DATABASE, ENTRIES, FINAL, PAST_ENTRIES};

pub const LADDER: &str = "ladder.sqlite";
pub const PACKETS: &str = "packets";
pub const TEAM_MAPS: &str = "team-maps";
const LOCK: &str = "server.lock";
const RESERVE: &str = "reserve";
/// This is enough for hundreds of small changes.
const RESERVE_BYTES: usize = 512 << 10;
/// How long to wait for a folder that is in use. It is enough for a server that was just killed to
/// let go.
pub const PATIENCE: Duration = Duration::from_secs(2);
pub const IN_USE: &str = "another server is using this folder";

/// A data folder that no other server can use, for as long as this lives.
pub struct DataFolder {
    pub path: PathBuf,
    _lock: File,
    owes_reserve: bool,
}

impl DataFolder {
    /// Makes the folder, unless the server would replace something in it that it did not write.
    pub fn take(path: &Path) -> Result<Self, Error> {
        if let Some(name) = made_later(path)
            && path.join(DATABASE).symlink_metadata().is_err()
        {
            let cause = format!(
                "it has `{name}` but no {DATABASE}, so this is not a server's folder; choose \
                 another --data"
            );
            return Err(Error::in_file(path, cause));
        }
        make_private(path)?;
        let failed = |error| files::io_error(path, &error);
        let lock = File::create(path.join(LOCK)).map_err(failed)?;
        let start = Instant::now();
        while let Err(error) = lock.try_lock() {
            match error {
                TryLockError::Error(error) => return Err(failed(error)),
                _ if start.elapsed() > PATIENCE => return Err(Error::in_file(path, IN_USE)),
                _ => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
            owes_reserve: false,
        })
    }

    /// Holds room on the disk, as much as there is, for changes that must not fail.
    pub fn fill_reserve(&self) {
        let path = self.path.join(RESERVE);
        let held = fs::metadata(&path).map_or(0, |found| found.len() as usize);
        if held < RESERVE_BYTES {
            // A file system that compresses would keep zeros in no room at all.
            let mut noise = vec![0; RESERVE_BYTES - held];
            blake3::Hasher::new().finalize_xof().fill(&mut noise);
            let file = File::options().create(true).append(true).open(path);
            file.and_then(|mut file| file.write_all(&noise)).ok();
        }
    }

    pub fn release_reserve(&mut self) {
        self.owes_reserve |= fs::remove_file(self.path.join(RESERVE)).is_ok();
    }
}

/// A start that is refused leaves the folder as it found it.
impl Drop for DataFolder {
    fn drop(&mut self) {
        if self.owes_reserve {
            self.fill_reserve();
        }
    }
}

/// The name of something in the folder that a server makes only once it has its database.
pub fn made_later(folder: &Path) -> Option<&'static str> {
    let holds = |name: &&str| folder.join(name).symlink_metadata().is_ok();
    [LADDER, TEAM_MAPS, ENTRIES, FINAL].into_iter().find(holds)
}

/// A data folder holds every team's source, and the final before its reveal.
pub fn make_private(path: &Path) -> Result<(), Error> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(path);
    made.map_err(|error| files::io_error(path, &error))
}

/// Every file under a folder, by its path from there, with its size. Links are not followed.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, u64)> {
    let found = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = found.filter(|entry| entry.file_type().is_file());
    let described = files.filter_map(|entry| {
        let path = entry.path().strip_prefix(folder).ok()?;
        Some((path.to_owned(), entry.metadata().ok()?.len()))
    });
    described.collect()
}
