//! Plugins, maps and replays from disk, or built in.

use super::builtin;
use super::files::{self, MAX_DATA_BYTES};
use super::intake::{self, Node, python_class};
use super::maps::GivenMap;
use crate::api::{Language, Plugin, PythonSetup};
use crate::error::Error;
use crate::replay::Replay;
use crate::text;
use crate::timing::Maze;
use std::env;
use std::path::{self, Path, PathBuf};

impl Plugin {
    /// Reads a `.lua`, `.rhai`, `.wasm` or `.wat` file, or the strategy in a folder or a `.zip`:
    /// its `main.lua`, `main.rhai` or `main.wasm`, or else its only candidate at any depth. If
    /// there is no such path, it may name a built-in.
    ///
    /// It also reads Python: a `.py` file, `FILE.py:CLASS`, or a folder's `main.py`. Playing that
    /// runs it unconfined, with all the rights of this process, so load only Python that you trust.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let plugin = match python_class::split(path.as_ref()) {
            Some((file, class)) => python_class::choose(&Self::read(file)?, class),
            None => Self::read(path.as_ref())?,
        };
        Ok(plugin.trusted())
    }

    /// Lets Python run as if the user had started it, and import from beside its file and from the
    /// working folder.
    fn trusted(mut self) -> Self {
        if self.language() == Language::Python {
            let origin = self.main_file_on_disk();
            let beside = origin.as_deref().and_then(Path::parent).map(Path::to_owned);
            let users_own = env::var_os("PYTHONPATH").unwrap_or_default();
            let users_own = env::split_paths(&users_own).flat_map(path::absolute);
            let setup = PythonSetup {
                path: beside
                    .into_iter()
                    .chain(users_own)
                    .chain(env::current_dir())
                    .collect(),
                origin,
                ..PythonSetup::default()
            };
            self.python = Some(setup.into());
        }
        self
    }

    /// Gives the absolute path of its main file, unless that was in a zip.
    pub(crate) fn main_file_on_disk(&self) -> Option<PathBuf> {
        path::absolute(&self.origin)
            .ok()
            .filter(|file| file.is_file())
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let node = Node::find(path)?;
        // A file or folder that merely shares a built-in's name does not hide it.
        if let Some(built_in) = path.to_str().and_then(builtin::plugin)
            && !node
                .children()
                .is_ok_and(|children| matches!(intake::main_file(&node, &children), Ok(Some(_))))
            && !node.path.join(Language::Python.main_file()).is_file()
        {
            return Ok(built_in);
        }
        let names = builtin::PLUGINS.iter().map(|each| each.name);
        match text::nearest(&path.to_string_lossy(), names) {
            Some(near) if path.extension().is_none() && !path.exists() => Err(Error::in_file(
                path,
                format!("there is no such strategy; did you mean `{near}`?"),
            )),
            _ => intake::read_strategy(&node),
        }
    }

    /// Reads a script, a module or a zip from memory, as [`Self::load`] would read a file of this
    /// name and content. An upload is not trusted, so one in Python faults when it is played.
    pub fn from_upload(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        intake::read_strategy(&Node::in_memory(file_name, bytes))
    }

    /// A plugin of one file, from memory: source text, or a binary wasm module. Python is trusted,
    /// as by [`Self::load`].
    pub fn from_bytes(name: &str, language: Language, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(
            name,
            name,
            language,
            vec![(language.main_file().into(), bytes.into())],
        )
        .trusted()
    }
}

impl Maze {
    /// Reads and checks a map file. If there is no such file, the path may be `easy`, `medium`
    /// or `difficult`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = GivenMap::find(path.as_ref())?;
        source.checked(source.read_json()?)
    }
}

impl Replay {
    /// Reads a replay file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&files::read(path.as_ref(), MAX_DATA_BYTES)?)
            .map_err(|error| Error::in_file(path.as_ref(), error))
    }

    /// Writes a replay file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        files::write(path.as_ref(), &self.to_bytes()?)
    }
}
