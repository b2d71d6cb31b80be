//! A plugin's content, apart from where it was read.

use super::PythonSetup;
use crate::{seed, text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a plugin is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Language {
    /// Lua 5.5.
    Lua,
    /// Rhai.
    Rhai,
    /// WebAssembly, binary or text.
    Wasm,
    /// A person at the keyboard.
    Human,
    /// Python, which runs as a child process. It is timed and not counted, so its games
    /// may not repeat.
    Python,
}

impl Language {
    /// Whether its instances can run source text, which `--break` and `minos test` need.
    pub(crate) fn can_evaluate(self) -> bool {
        matches!(self, Self::Lua | Self::Rhai)
    }

    /// The entry file's name as scripts see it. It is fixed, so that renaming a file cannot
    /// change a game.
    pub(crate) fn main_file(self) -> &'static str {
        match self {
            Self::Lua => "main.lua",
            Self::Rhai => "main.rhai",
            Self::Wasm | Self::Human => "main.wasm",
            Self::Python => "main.py",
        }
    }

    /// Whether a path inside a plugin is that of a script, and not of data.
    pub(crate) fn is_script(self, path: &str) -> bool {
        path.ends_with(self.main_file().trim_start_matches("main"))
    }

    /// Whether its fuel is a measure of time, which differs from one playing to the next.
    pub(crate) fn is_timed(self) -> bool {
        self == Self::Python
    }
}

/// How replays name a plugin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginId {
    pub name: String,
    pub language: Language,
    pub hash: String,
}

/// A strategy, held in memory. Cloning it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plugin {
    pub(crate) id: PluginId,
    /// The entry file as the user knows it.
    pub(crate) origin: String,
    /// The text of its scripts and data files, by path inside the plugin.
    pub(super) sources: Arc<BTreeMap<String, String>>,
    /// A binary wasm module.
    #[serde(with = "whole_bytes")]
    module: Arc<[u8]>,
    /// A Python plugin's other files, byte for byte. Only its own process reads them, so a worker
    /// is never sent them.
    #[serde(skip)]
    data: Arc<BTreeMap<String, Vec<u8>>>,
    /// Python runs only with this, which whoever trusts the plugin gives it. A worker is
    /// never told it.
    #[serde(skip)]
    pub(crate) python: Option<Arc<PythonSetup>>,
}

impl Plugin {
    /// Makes a plugin of `files`, which are named by their paths inside it and include the
    /// language's main file.
    pub(crate) fn new(
        name: &str,
        origin: &str,
        language: Language,
        files: Vec<(String, Vec<u8>)>,
    ) -> Self {
        let mut sources = BTreeMap::new();
        let mut module = Vec::new();
        let mut data = BTreeMap::new();
        for (path, bytes) in files {
            if language == Language::Wasm && bytes.starts_with(b"\0asm") {
                module = bytes;
            } else if language == Language::Python && !language.is_script(&path) {
                data.insert(path, bytes);
            } else {
                sources.insert(path, text::decode_lines(&bytes));
            }
        }
        let mut parts: Vec<&[u8]> = sources
            .iter()
            .flat_map(|(path, text)| [path.as_bytes(), text.as_bytes()])
            .collect();
        parts.push(&module);
        parts.extend(
            data.iter()
                .flat_map(|(path, bytes)| [path.as_bytes(), bytes]),
        );
        let id = PluginId {
            name: name.to_owned(),
            language,
            hash: seed::hash_of(&parts).to_hex().to_string(),
        };
        Self {
            id,
            origin: origin.to_owned(),
            sources: Arc::new(sources),
            module: module.into(),
            data: Arc::new(data),
            python: None,
        }
    }

    /// The file's stem, the folder's name or the built-in's name.
    pub fn name(&self) -> &str {
        &self.id.name
    }

    /// What it is written in.
    pub fn language(&self) -> Language {
        self.id.language
    }

    /// A hash of its content, the same under any name, encoding or line ending.
    pub fn hash(&self) -> &str {
        &self.id.hash
    }

    pub(crate) fn sources(&self) -> &BTreeMap<String, String> {
        &self.sources
    }

    /// The path and text of each of its files that is not data.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        let scripts = self.sources.iter().filter(|(path, _)| self.is_script(path));
        scripts.map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub(crate) fn is_script(&self, path: &str) -> bool {
        self.language().is_script(path)
    }

    /// The path and content of every one of its files.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let texts = self.sources.iter();
        let texts = texts.map(|(path, text)| (path.as_str(), text.as_bytes()));
        let data = self.data.iter();
        let data = data.map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        let module =
            (!self.module.is_empty()).then(|| (self.language().main_file(), &*self.module));
        texts.chain(data).chain(module)
    }

    pub(crate) fn content_bytes(&self) -> usize {
        self.module.len() + self.sources.values().map(String::len).sum::<usize>()
    }

    /// Keeps its name and hash, and takes the content of a plugin with the same hash, or none.
    pub(crate) fn take_content(&mut self, twin: Option<&Self>) {
        self.sources = twin.map(|twin| twin.sources.clone()).unwrap_or_default();
        self.module = twin.map(|twin| twin.module.clone()).unwrap_or_default();
    }

    pub(crate) fn main_source(&self) -> &str {
        self.sources
            .get(self.language().main_file())
            .map_or("", String::as_str)
    }

    /// The wasm module, binary or text.
    pub(crate) fn module(&self) -> &[u8] {
        if self.module.is_empty() {
            self.main_source().as_bytes()
        } else {
            &self.module
        }
    }

    /// The path by which the user knows a file of the plugin.
    pub(crate) fn shown_path(&self, file: &str) -> String {
        let main = self.language().main_file();
        if file == main {
            self.origin.clone()
        } else if self.sources.contains_key(file) {
            let folder = self
                .origin
                .trim_end_matches(|c| !std::path::is_separator(c));
            format!("{folder}{file}")
        } else {
            file.to_owned()
        }
    }

    /// The text of the file that [`Self::shown_path`] calls `path`.
    pub(crate) fn shown_source(&self, path: &str) -> Option<&str> {
        self.sources
            .iter()
            .find(|(file, _)| self.shown_path(file) == path)
            .map(|(_, text)| text.as_str())
    }

    /// Whether a text occurs anywhere in the source or the module.
    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.sources.values().any(|source| source.contains(text))
            || self
                .module
                .windows(text.len().max(1))
                .any(|bytes| bytes == text.as_bytes())
    }

    /// Every word of the source, for suggesting what a misspelt name meant.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let words = self.scripts().flat_map(|(_, source)| text::words(source));
        words.filter(|word| word.len() > 2).take(50_000)
    }
}

/// Sends a module to a worker as one block, not byte by byte.
mod whole_bytes {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::sync::Arc;

    pub fn serialize<S: Serializer>(bytes: &Arc<[u8]>, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Arc<[u8]>, D::Error> {
        <&[u8]>::deserialize(input).map(Arc::from)
    }
}
