//! What a player can import beside its own files, and hashes that change whenever that does.

use crate::api::Language;
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The working folder may be someone's home, so only so many of its files are looked at.
const MOST_FILES_SEARCHED: usize = 20_000;

/// Which of a folder's files a player is meant to have. Hidden ones are never among them.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// Staff named the folder, so it is there for the entries.
    AllFiles,
    /// It is only where the command was run.
    Modules,
    /// They are an interpreter's packages, which may take gigabytes. So only scripts are read,
    /// and other files go by their length.
    Packages,
}

/// The files that players can have of some folders.
pub struct Importable {
    /// As few files and whole folders as cover them.
    pub paths: Vec<PathBuf>,
    /// A hash of their content and their paths inside the folders, the same on any machine.
    pub hash: String,
}

impl Importable {
    pub fn find(folders: &[PathBuf], sharing: Sharing, private: &[PathBuf]) -> Self {
        let mut survey = Survey {
            sharing,
            private: private.iter().map(PathBuf::as_path).collect(),
            hasher: blake3::Hasher::new(),
            files_searched: 0,
        };
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(survey.take_folder(folder, ""));
            survey.hasher.update(b"\n");
        }
        Self {
            paths,
            hash: survey.hasher.finalize().to_hex().to_string(),
        }
    }
}

struct Survey<'a> {
    sharing: Sharing,
    private: HashSet<&'a Path>,
    hasher: blake3::Hasher,
    files_searched: usize,
}

impl Survey<'_> {
    /// Hashes what a folder shares. Gives the folder itself if that is all of it, and otherwise
    /// its parts.
    fn take_folder(&mut self, folder: &Path, inner: &str) -> Vec<PathBuf> {
        let mut entries: Vec<_> = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        // Python writes these as it imports, and they follow from the scripts.
        entries.retain(|entry| entry.file_name() != "__pycache__");
        entries.sort_by_cached_key(|entry| (entry.path().is_dir(), entry.file_name()));
        self.files_searched += entries.len();
        let mut parts = Vec::new();
        for entry in &entries {
            let path = entry.path();
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if !self.shares(&path, &name, is_folder) {
                continue;
            }
            let inner = format!("{inner}/{name}");
            if is_folder {
                parts.extend(self.take_folder(&path, &inner));
            } else {
                self.take_file(&path, &inner);
                parts.push(path);
            }
        }
        let is_whole = parts
            .iter()
            .cloned()
            .eq(entries.iter().map(|entry| entry.path()));
        if is_whole {
            vec![folder.to_owned()]
        } else {
            parts
        }
    }

    fn shares(&self, path: &Path, name: &str, is_folder: bool) -> bool {
        let is_results = is_folder && path.join("results.sqlite").exists();
        if name.starts_with('.') || self.private.contains(path) || is_results {
            return false;
        }
        match self.sharing {
            Sharing::Modules if is_folder => {
                let is_package_name = name.chars().all(|c| c.is_alphanumeric() || c == '_');
                let is_environment = path.join("pyvenv.cfg").exists();
                is_package_name && !is_environment && self.files_searched < MOST_FILES_SEARCHED
            }
            Sharing::Modules => Language::Python.is_script(name) && !path.is_symlink(),
            Sharing::AllFiles => true,
            // What the installer notes of a package names this machine's folders.
            Sharing::Packages => !name.ends_with(".dist-info"),
        }
    }

    fn take_file(&mut self, path: &Path, inner: &str) {
        // Reading a pipe or a device might never end.
        let length = fs::metadata(path)
            .ok()
            .filter(fs::Metadata::is_file)
            .map(|found| found.len());
        self.hasher
            .update(format!("{inner}\0{length:?}\0").as_bytes());
        let is_read = self.sharing != Sharing::Packages || Language::Python.is_script(inner);
        if length.is_some()
            && is_read
            && let Ok(file) = File::open(path)
        {
            self.hasher.update_reader(file).ok();
        }
    }
}
