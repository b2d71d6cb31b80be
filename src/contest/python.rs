//! Whether a contest takes Python, and what its Python entries can reach.

use super::manifest::PythonStamp;
use crate::api::{Confinement, Language, PythonLimits, PythonSetup};
use crate::error::Error;
use crate::fuel::{AMOUNT, Amount};
use crate::referee::Player;
use crate::runtime::{self, Importable, PythonInterpreter, Sharing};
use crate::setting::{Form, Setting, Settings, read, setting};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub const NOT_TAKEN: &str = "it is Python, which this contest does not take; a [python] table in \
    the contest file would allow it";
pub const NOT_NAMED: &str = "it is Python, which plays only if its file is named to `minos \
    tournament`, or a contest file has a [python] table";

/// The `[python]` table of a contest file.
#[derive(Clone)]
pub struct PythonTable {
    interpreter: String,
    path: Vec<String>,
    sharing: Sharing,
    fuel_per_second: Amount,
    memory: Amount,
    pub unconfined: bool,
}

impl Default for PythonTable {
    fn default() -> Self {
        let limits = PythonLimits::default();
        Self {
            interpreter: String::new(),
            path: Vec::new(),
            sharing: Sharing::AllFiles,
            fuel_per_second: limits.fuel_per_second,
            memory: limits.memory,
            unconfined: false,
        }
    }
}

impl Settings for PythonTable {
    const ALL: &[Setting<Self>] = &[
        setting!(
            interpreter,
            Form::One("PATH"),
            |word: &str| Ok::<_, String>(word.to_owned()),
            "The Python that plays"
        ),
        setting!(
            list path,
            Form::List,
            |words: &[String]| Ok::<_, String>(words.to_vec()),
            "Further folders to import from"
        ),
        setting!(
            fuel_per_second,
            AMOUNT,
            read_rate,
            "What a second of a player's time costs"
        ),
        setting!(
            memory,
            AMOUNT,
            read_memory,
            "The memory of a player's process"
        ),
        setting!(
            unconfined,
            Form::Switch,
            read::switch,
            "Lets entries do all that the user can"
        ),
    ];
}

fn read_rate(word: &str) -> Result<Amount, String> {
    match word.parse::<Amount>()? {
        rate if matches!(rate.get(), Some(1..=1_000_000_000_000)) => Ok(rate),
        _ => Err(format!("must be from 1 to 1T, not `{word}`")),
    }
}

/// With less, the interpreter itself would fail, and every entry would be blamed for it.
fn read_memory(word: &str) -> Result<Amount, String> {
    match word.parse::<Amount>()? {
        memory if memory >= Amount::new(64 << 20) => Ok(memory),
        _ => Err(format!("must be at least 64MiB, not `{word}`")),
    }
}

impl PythonTable {
    /// For entries that are named on the command line. They import from the working folder, as
    /// in `minos run`, but can read nothing else there.
    pub fn without_a_file() -> Self {
        Self {
            path: vec![".".to_owned()],
            sharing: Sharing::Modules,
            ..Self::default()
        }
        .confined_if_possible()
    }

    /// For whoever tries one strategy on a machine of their own, which may not be the contest's
    /// kind.
    pub fn confined_if_possible(mut self) -> Self {
        self.unconfined |= runtime::check_python_confinable().is_err();
        self
    }

    pub fn limits(&self) -> PythonLimits {
        PythonLimits {
            fuel_per_second: self.fuel_per_second,
            memory: self.memory,
        }
    }
}

/// How one contest runs its Python entries.
#[derive(Clone)]
pub struct PythonAccess {
    setup: Arc<PythonSetup>,
    /// A hash of what entries can read in `path`.
    pub path_hash: String,
    /// What those of the contest's private files are that lie in `path`.
    exposed: Vec<&'static str>,
    stamp: Arc<OnceLock<PythonStamp>>,
}

/// Where a contest keeps what an entry must not read.
#[derive(Default)]
pub struct PrivatePlaces<'a> {
    pub contest_file: Option<&'a Path>,
    pub results: Option<&'a Path>,
    pub maps: Vec<&'a Path>,
    pub entries: Vec<&'a Path>,
}

impl PythonAccess {
    /// The table's paths are relative to `folder`.
    pub fn new(table: &PythonTable, folder: &Path, places: PrivatePlaces) -> Self {
        let path: Vec<_> = table
            .path
            .iter()
            .map(|each| real_path(&folder.join(each)))
            .collect();
        let secrets = [
            ("the contest file", Vec::from_iter(places.contest_file)),
            ("a map", places.maps),
            ("the results", Vec::from_iter(places.results)),
        ];
        let mut private: Vec<_> = places.entries.into_iter().map(real_path).collect();
        let mut exposed = Vec::new();
        for (what, files) in secrets {
            let files: Vec<_> = files.into_iter().map(real_path).collect();
            let is_in_path = |file: &PathBuf| path.iter().any(|folder| file.starts_with(folder));
            if table.sharing == Sharing::AllFiles && files.iter().any(is_in_path) {
                exposed.push(what);
            }
            private.extend(files);
        }
        let shared = Importable::find(&path, table.sharing, &private);
        // A bare name is looked for on the PATH. A link is kept, since that is how a virtual
        // environment is known.
        let interpreter = match Path::new(&table.interpreter) {
            _ if table.interpreter.is_empty() => None,
            name if name.components().count() == 1 => Some(name.to_owned()),
            relative => path::absolute(folder.join(relative)).ok(),
        };
        let setup = PythonSetup {
            limits: table.limits(),
            interpreter,
            path,
            origin: None,
            confinement: (!table.unconfined).then(|| Confinement {
                shared: shared.paths.into(),
                private: private.into(),
            }),
        };
        Self {
            setup: setup.into(),
            path_hash: shared.hash,
            exposed,
            stamp: Arc::default(),
        }
    }

    pub fn setup(&self) -> Arc<PythonSetup> {
        self.setup.clone()
    }

    /// Lets the player's Python play, as this contest's entries do.
    pub fn admit(&self, player: &mut Player) {
        for plugin in player.plugins_mut() {
            if plugin.language() == Language::Python {
                plugin.python = Some(self.setup());
            }
        }
    }

    /// All that decides a Python entry's games beside its own files. The interpreter is asked once.
    pub fn stamp(&self) -> Result<PythonStamp, Error> {
        if let Some(stamp) = self.stamp.get() {
            return Ok(stamp.clone());
        }
        self.check()?;
        let interpreter = PythonInterpreter::find(self.setup.interpreter.as_deref())?;
        let stamp = || PythonStamp {
            interpreter: interpreter.release.clone(),
            packages: interpreter.hash_of_packages(),
            path: self.path_hash.clone(),
        };
        Ok(self.stamp.get_or_init(stamp).clone())
    }

    /// Refuses what would stop every Python entry, before any game is played.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(missing) = self.setup.path.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::in_file(
                missing,
                "`path` in [python] names this, which is not a folder",
            ));
        }
        if self.setup.confinement.is_some() {
            runtime::check_python_confinable().map_err(|cause| {
                Error::new(format!(
                    "{cause}; to trust the entries with this machine, set \
                    `unconfined = true` in [python]"
                ))
            })?;
        }
        runtime::check_python(&self.setup)
    }

    /// [`Self::check`], for a server. Anyone may upload to that, so it runs no Python unconfined.
    pub fn check_for_strangers(&self) -> Result<(), Error> {
        let confined = match self.setup.confinement {
            Some(_) => runtime::check_python_confinable(),
            None => Err("[python] has `unconfined = true`".to_owned()),
        };
        confined.map_err(|cause| {
            Error::new(format!(
                "a server takes Python only where it is confined, but {cause}"
            ))
        })?;
        self.check()
    }

    /// What staff should know before they play.
    pub fn warning(&self) -> Option<String> {
        if self.setup.confinement.is_none() {
            return Some(
                "Python entries are not confined: they can read the secret seed, and do \
                all that you can"
                    .to_owned(),
            );
        }
        (!self.exposed.is_empty()).then(|| {
            format!(
                "Python entries import from a folder that holds {}. Those files are kept from \
                 them, but any copy there is not; give `path` in [python] a folder of its own",
                self.exposed.join(" and ")
            )
        })
    }
}

/// The path without links, though its end may not exist yet. One that leads through a zip
/// gives the zip.
fn real_path(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |outer: &Path| {
        let real = fs::canonicalize(outer).ok()?;
        let rest = path.strip_prefix(outer).ok()?;
        Some(if real.is_dir() && outer != path {
            real.join(rest)
        } else {
            real
        })
    };
    path.ancestors()
        .find_map(resolved)
        .unwrap_or_else(|| path.clone())
}
