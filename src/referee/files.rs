//! Reading with a limit, and writing without ever leaving half a file.

use crate::error::Error;
use crate::fuel::Amount;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// For maps and replays. The largest map, indented as the course does it, is about 420 MB.
pub const MAX_DATA_BYTES: u64 = 512 << 20;
/// For one script, rules file or contest file.
pub const MAX_SOURCE_BYTES: u64 = 1 << 20;

const TEMPORARY_PREFIX: &str = ".minos-";
const TEMPORARY_SUFFIX: &str = ".unfinished";

/// Reads a whole file, refusing at once one that is over `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let failed = |error| io_error(path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limit {
        return Err(too_large(path, limit));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // A pipe has no size to check.
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if bytes.len() as u64 > limit {
        Err(too_large(path, limit))
    } else {
        Ok(bytes)
    }
}

pub fn too_large(path: &Path, limit: u64) -> Error {
    let limit = Amount::new(limit);
    Error::in_file(
        path,
        format!("the file is larger than the limit of {limit}"),
    )
}

/// Replaces a file atomically: a reader sees the old content or the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(path, |out| out.write_all(bytes))
}

/// [`write`], for content that need not be in memory all at once.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let attempt = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        // Renaming over a device or a pipe would destroy it.
        if fs::metadata(&target).is_ok_and(|found| !found.is_file()) {
            return fill(&mut File::create(target)?);
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .tempfile_in(folder_of(&target))?;
        fill(file.as_file_mut())?;
        file.persist(target)?;
        Ok(())
    };
    attempt().map_err(|error| Error::in_file(path, format!("cannot write it: {}", cause(&error))))
}

/// Whether this is what a kill left of a [`write`].
pub fn is_left_half_written(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX) && path.is_file()
}

pub fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path)
        .map_err(|error| Error::new(format!("cannot make the folder {}", io_error(path, &error))))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn io_error(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path, cause(error))
}

fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "this is a folder, not a file".to_owned(),
        _ => error
            .to_string()
            .split(" (os error")
            .next()
            .unwrap_or_default()
            .to_lowercase(),
    }
}
