//! Which Python plays, and what it is made of.

use super::importable::{Importable, Sharing};
use crate::error::Error;
use crate::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const OLDEST_VERSION: [u32; 2] = [3, 10];
/// On Windows, `python3` is often only a link to the Store.
const USUAL_NAME: &str = if cfg!(windows) { "python" } else { "python3" };
const ADVICE: &str = "a Python player needs Python 3.10 or later; name one with --python PATH";

static CHOSEN: OnceLock<PathBuf> = OnceLock::new();

/// Makes this program play all Python in this process, whatever a contest file names.
pub fn choose(program: PathBuf) {
    CHOSEN.get_or_init(|| program);
}

/// What `guest/probe.py` prints.
#[derive(Deserialize)]
pub struct Interpreter {
    version: [u32; 2],
    /// Its whole name, such as `CPython 3.11.7`.
    pub release: String,
    /// The real program, which a shim such as pyenv's only leads to.
    pub executable: PathBuf,
    /// Where it is installed, and its virtual environment.
    pub prefixes: Vec<PathBuf>,
    /// Where its modules and packages are.
    pub path: Vec<PathBuf>,
    /// Those of `path` that came with it, and so follow from its release.
    pub standard_path: Vec<PathBuf>,
}

impl Interpreter {
    /// Each program is asked only once.
    pub fn find(named: Option<&Path>) -> Result<Arc<Self>, Error> {
        static KNOWN: Mutex<BTreeMap<PathBuf, Arc<Interpreter>>> = Mutex::new(BTreeMap::new());
        let chosen = CHOSEN.get().map(PathBuf::as_path);
        let program = chosen.or(named).unwrap_or(Path::new(USUAL_NAME));
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(interpreter) = known.get(program) {
            return Ok(interpreter.clone());
        }
        let found = Self::probe(program)
            .map_err(|cause| Error::in_file(program, format!("{cause}; {ADVICE}")))?;
        Ok(known
            .entry(program.to_owned())
            .or_insert(found.into())
            .clone())
    }

    /// A hash of all that has been installed for it.
    pub fn hash_of_packages(&self) -> String {
        let mut folders = self.path.clone();
        folders.retain(|folder| folder.is_dir() && !self.standard_path.contains(folder));
        Importable::find(&folders, Sharing::Packages, &[]).hash
    }

    fn probe(program: &Path) -> Result<Self, String> {
        let output = Command::new(program)
            .args(["-c", include_str!("guest/probe.py")])
            // Its folders are the user's own, and no part of the interpreter.
            .env_remove("PYTHONPATH")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => "there is no such program".to_owned(),
                _ => format!("it cannot be run: {error}"),
            })?;
        let last_line = output.stdout.rsplit(|&byte| byte == b'\n').next();
        let interpreter: Self =
            serde_json::from_slice(last_line.unwrap_or_default()).map_err(|_| {
                let errors = String::from_utf8_lossy(&output.stderr);
                let said = errors
                    .lines()
                    .next()
                    .map(|line| format!(" ({})", text::shortened(line, 120)));
                format!(
                    "it did not answer as Python does{}",
                    said.unwrap_or_default()
                )
            })?;
        match interpreter.version {
            version if version >= OLDEST_VERSION => Ok(interpreter),
            [major, minor] => Err(format!("this is Python {major}.{minor}")),
        }
    }
}
