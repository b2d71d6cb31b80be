//! Paths that are given as globs, or more than once.

use super::builtin::{self, BuiltIn};
use crate::error::Error;
use crate::text;
use std::fs;
use std::path::{Path, PathBuf};

/// What a glob matches in `folder`, apart from hidden files. Matching nothing is an error.
pub fn matches(pattern: &str, folder: &Path, built_ins: &[BuiltIn]) -> Result<Vec<PathBuf>, Error> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy())
        .map_err(|error| Error::new(format!("`{pattern}`: {}", error.msg)))?;
    let found: Vec<_> = paths.flatten().filter(|path| !is_hidden(path)).collect();
    if found.is_empty() {
        return Err(no_match(pattern, folder, built_ins));
    }
    Ok(found)
}

/// The error for a pattern that matches nothing, which may suggest one of `built_ins`.
pub fn no_match(pattern: &str, folder: &Path, built_ins: &[BuiltIn]) -> Error {
    let near = pattern.split('+').find_map(|part| {
        text::nearest(part, built_ins.iter().map(|each| each.name))
            .filter(|_| builtin::plugin(part).is_none())
    });
    let hint = near
        .map(|near| format!("; did you mean `{near}`?"))
        .unwrap_or_default();
    Error::new(format!(
        "`{}` matches no file, folder or built-in{hint}",
        folder.join(pattern).display()
    ))
}

/// The same for two spellings of one path, but not for a link and its target, which may be two
/// people's entries.
pub fn identity(path: &Path) -> PathBuf {
    // A path into a zip is real only as far as the folder that holds the zip.
    let real = path.ancestors().skip(1).find_map(|outer| {
        let folder = fs::canonicalize(Path::new(".").join(outer)).ok()?;
        folder
            .is_dir()
            .then_some(folder.join(path.strip_prefix(outer).ok()?))
    });
    real.unwrap_or_else(|| path.to_owned())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
