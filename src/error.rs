//! A problem with what the user gave the host, as opposed to a plugin's [`Fault`](crate::Fault).

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Bad input, or a failure of the machine. The message names the file, the place and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    file: Option<PathBuf>,
    cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self {
            file: None,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self {
            file: Some(path.to_owned()),
            cause: cause.to_string(),
        }
    }

    /// Keeps the cause, and blames this file for it.
    pub(crate) fn about(self, path: &Path) -> Self {
        Self::in_file(path, self.cause)
    }

    /// Makes the file's path relative to `root`, so that the message does not show where that is.
    pub(crate) fn relative_to(mut self, root: &Path) -> Self {
        if let Some(Ok(inner)) = self.file.as_deref().map(|file| file.strip_prefix(root)) {
            self.file = (inner != Path::new("")).then(|| inner.to_owned());
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(out, "{}: {}", file.display(), self.cause),
            None => out.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
