//! A file or a folder, whether it is on disk, in a zip or in memory.

use super::archive::{Archive, Member, Source};
use super::junk::{Junk, TOOL_MARKERS};
use super::script::{MAIN_FILES, ScriptName};
use crate::error::Error;
use crate::referee::files;
use std::fs::{self, File};
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What any zip may hold, apart from junk. An export of a whole class must fit.
const MAX_ZIP_FILES: usize = 100_000;
const MAX_ZIP_BYTES: u64 = 4 << 30;
/// A zip inside another is inflated into memory.
pub const MAX_INNER_ZIP_BYTES: u64 = 256 << 20;

const NOT_INSIDE: &str = "this must be a file inside the folder, not a link out of it";

#[derive(Clone)]
pub struct Node {
    pub name: String,
    /// How messages name it. It may lead through a zip, as `class.zip/ann/main.lua` does.
    pub path: PathBuf,
    backing: Backing,
}

#[derive(Clone)]
enum Backing {
    File(PathBuf),
    Folder {
        path: PathBuf,
        /// The real path of the submission that it is part of, within which links must stay.
        fence: Option<Rc<Path>>,
    },
    /// A link, a pipe or a device that may not be read, with the reason.
    Forbidden(&'static str),
    ZippedFile(Rc<Archive>, Member),
    /// With its path in the zip.
    ZippedFolder(Rc<Archive>, String),
    Bytes(Rc<[u8]>),
    /// A folder that exists only here.
    Gathered(Vec<Node>),
}

impl Node {
    /// What is at a path, which may lead through zips. A path to nothing is a file that
    /// cannot be read.
    pub fn find(path: &Path) -> Result<Self, Error> {
        Ok(Self::in_zip(path)?.unwrap_or_else(|| Self::on_disk(path)))
    }

    /// What is at a path, if it leads through a zip.
    pub fn in_zip(path: &Path) -> Result<Option<Self>, Error> {
        let zip = path.ancestors().skip(1).find(|outer| outer.is_file());
        let Some(zip) = zip.map(Self::on_disk).filter(Self::is_zip) else {
            return Ok(None);
        };
        let mut inner = path.iter().skip(zip.path.iter().count());
        let found = inner.try_fold(zip, |outer, name| {
            let children = outer.opened()?.children()?;
            let child = children.into_iter().find(|child| *name == *child.name);
            child.ok_or_else(|| Error::in_file(path, "there is no such file or folder in the zip"))
        });
        found.map(Some)
    }

    pub fn on_disk(path: &Path) -> Self {
        // A path such as `.` has no name of its own.
        let named = match path.file_name() {
            Some(_) => path.to_owned(),
            None => fs::canonicalize(path).unwrap_or_default(),
        };
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        let backing = if path.is_dir() {
            Backing::Folder {
                path: path.to_owned(),
                fence: None,
            }
        } else {
            Backing::File(path.to_owned())
        };
        Self {
            name: name.into_owned(),
            path: path.to_owned(),
            backing,
        }
    }

    pub fn in_memory(name: &str, bytes: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            path: name.into(),
            backing: Backing::Bytes(bytes.into()),
        }
    }

    /// A folder of files that are kept apart.
    pub fn gathered(name: &str, files: Vec<Self>) -> Self {
        Self {
            name: name.to_owned(),
            path: name.into(),
            backing: Backing::Gathered(files),
        }
    }

    /// The same folder, with only these of its children.
    pub fn holding_only(&self, children: Vec<Self>) -> Self {
        Self {
            name: self.name.clone(),
            path: self.path.clone(),
            backing: Backing::Gathered(children),
        }
    }

    pub fn renamed(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { name, ..self }
    }

    /// Forbids reading it if it is a pipe or a device, which might never end.
    pub fn unless_endless(mut self) -> Self {
        if let Backing::File(path) = &self.backing
            && fs::metadata(path).is_ok_and(|found| !found.is_file())
        {
            self.backing = Backing::Forbidden("this is not a file or a folder");
        }
        self
    }

    /// Refuses what may not be read.
    pub fn check_allowed(&self) -> Result<(), Error> {
        match self.backing {
            Backing::Forbidden(reason) => Err(Error::in_file(&self.path, reason)),
            _ => Ok(()),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(
            self.backing,
            Backing::Folder { .. } | Backing::ZippedFolder(..) | Backing::Gathered(_)
        )
    }

    pub fn is_file(&self) -> bool {
        !self.is_folder() && !matches!(self.backing, Backing::Forbidden(_))
    }

    pub fn has_suffix(&self, suffix: &str) -> bool {
        let own = Path::new(&self.name).extension();
        !self.is_folder() && own.is_some_and(|own| own.eq_ignore_ascii_case(suffix))
    }

    pub fn is_zip(&self) -> bool {
        self.is_file() && self.has_suffix("zip")
    }

    pub fn script(&self) -> Option<ScriptName<'_>> {
        ScriptName::parse(&self.name).filter(|_| !self.is_folder())
    }

    /// Its name without the suffix of a script or a zip.
    pub fn stem(&self) -> &str {
        match (self.script(), self.name.rsplit_once('.')) {
            (Some(script), _) => script.stem,
            (_, Some((stem, _))) if self.is_zip() => stem,
            _ => &self.name,
        }
    }

    /// Its name without any suffix that a map may have.
    pub fn stem_of_map(&self) -> &str {
        let json = self.name.to_ascii_lowercase().find(".json");
        json.filter(|&start| start > 0)
            .map_or(self.stem(), |start| &self.name[..start])
    }

    /// The rest of its path after `root`, spelled the same on every system.
    pub fn path_from(&self, root: &Path) -> String {
        let inner = self.path.strip_prefix(root).unwrap_or(&self.path);
        let parts: Vec<_> = inner.iter().map(|part| part.to_string_lossy()).collect();
        parts.join("/")
    }

    pub fn junk(&self) -> Option<Junk> {
        let holds = |name: &str| match &self.backing {
            Backing::Folder { path, .. } => path.join(name).exists(),
            Backing::ZippedFolder(archive, prefix) => archive.has(&format!("{prefix}{name}")),
            _ => false,
        };
        match Junk::by_name(&self.name, self.is_folder()) {
            Some(Junk::Document)
                if self.script().is_some() || MAIN_FILES.into_iter().any(holds) =>
            {
                None
            }
            // Some people make their Python environment in the folder that they work in.
            None if TOOL_MARKERS.into_iter().any(holds) && !MAIN_FILES.into_iter().any(holds) => {
                Some(Junk::Tool)
            }
            junk => junk,
        }
    }

    /// A file's length in bytes, as far as that is known without reading it.
    pub fn size(&self) -> u64 {
        match &self.backing {
            Backing::File(path) => fs::metadata(path).map_or(0, |found| found.len()),
            Backing::Bytes(bytes) => bytes.len() as u64,
            _ => self.zipped_size(),
        }
    }

    /// How much reading it would inflate.
    pub fn zipped_size(&self) -> u64 {
        match self.backing {
            Backing::ZippedFile(_, member) => member.size,
            _ => 0,
        }
    }

    /// What a folder holds, in order of name. A zip must be [opened](Self::opened) first.
    pub fn children(&self) -> Result<Vec<Self>, Error> {
        let backings = match &self.backing {
            Backing::Folder { path, fence } => list_folder(path, fence.clone())
                .map_err(|error| files::io_error(&self.path, &error))?,
            Backing::ZippedFolder(archive, prefix) => list_zipped(archive, prefix),
            Backing::Gathered(files) => files
                .iter()
                .map(|file| (file.name.clone(), file.backing.clone()))
                .collect(),
            _ => Vec::new(),
        };
        let child = |(name, backing): (String, Backing)| Self {
            path: self.path.join(&name),
            name,
            backing,
        };
        let mut children: Vec<_> = backings.into_iter().map(child).collect();
        children.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(children)
    }

    /// [`Self::children`] of a folder of many submissions, in which staff may have put
    /// links to anywhere.
    pub fn separate_children(&self) -> Result<Vec<Self>, Error> {
        let Backing::Folder { path, .. } = &self.backing else {
            return self.children();
        };
        let entries = fs::read_dir(path).map_err(|error| files::io_error(path, &error))?;
        Ok(entries
            .flatten()
            .map(|entry| Self::on_disk(&entry.path()).unless_endless())
            .collect())
    }

    /// Shows `visit` all that is in a folder, and goes into the folders for which it answers true.
    pub fn walk(&self, mut visit: impl FnMut(&Self) -> Result<bool, Error>) -> Result<(), Error> {
        let mut pending = vec![self.clone()];
        while let Some(folder) = pending.pop() {
            for child in folder.children()? {
                if visit(&child)? && child.is_folder() {
                    pending.push(child);
                }
            }
        }
        Ok(())
    }

    /// A file's content. One that is over `limit` bytes is refused before any of it is read.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Error> {
        let read = match &self.backing {
            Backing::File(path) => files::read(path, limit),
            Backing::ZippedFile(archive, member) if member.size <= limit => {
                archive.inflate(*member)
            }
            Backing::Bytes(bytes) if bytes.len() as u64 <= limit => Ok(bytes.to_vec()),
            Backing::ZippedFile(..) | Backing::Bytes(_) => Err(files::too_large(&self.path, limit)),
            Backing::Forbidden(reason) => Err(Error::new(reason)),
            _ => Err(Error::new("this is a folder, not a file")),
        };
        read.map_err(|error| error.about(&self.path))
    }

    /// A zip as the folder that it holds, or anything else as it is.
    pub fn opened(&self) -> Result<Self, Error> {
        let source: Box<dyn Source> = match &self.backing {
            _ if !self.is_zip() => return Ok(self.clone()),
            Backing::File(path) => {
                let file = File::open(path).map_err(|error| files::io_error(&self.path, &error))?;
                Box::new(BufReader::new(file))
            }
            Backing::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            _ => Box::new(Cursor::new(self.read(MAX_INNER_ZIP_BYTES)?)),
        };
        let archive = Archive::open(source).map_err(|error| error.about(&self.path))?;
        let folder = Self {
            name: self.stem().to_owned(),
            path: self.path.clone(),
            backing: Backing::ZippedFolder(archive.into(), String::new()),
        };
        folder.check_zip_limits().map(|()| folder)
    }

    fn check_zip_limits(&self) -> Result<(), Error> {
        let mut count = 0;
        let mut bytes = 0_u64;
        self.walk(|node| {
            if node.junk().is_some() {
                return Ok(false);
            }
            node.check_allowed()?;
            count += 1;
            bytes = bytes.saturating_add(node.zipped_size());
            if count > MAX_ZIP_FILES || bytes > MAX_ZIP_BYTES {
                let cause = "a zip may hold 100,000 files, which may inflate to 4GiB";
                return Err(Error::in_file(&self.path, cause));
            }
            Ok(true)
        })
    }
}

fn list_folder(folder: &Path, fence: Option<Rc<Path>>) -> std::io::Result<Vec<(String, Backing)>> {
    let fence = match fence {
        Some(fence) => fence,
        None => fs::canonicalize(folder)?.into(),
    };
    let is_inside = |link: &Path| {
        fs::canonicalize(link).is_ok_and(|real| real.starts_with(&fence) && real.is_file())
    };
    let listed = fs::read_dir(folder)?.flatten().map(|entry| {
        let path = entry.path();
        let place = match entry.file_type() {
            Ok(kind) if kind.is_dir() => Backing::Folder {
                path,
                fence: Some(fence.clone()),
            },
            Ok(kind) if kind.is_file() || is_inside(&path) => Backing::File(path),
            _ => Backing::Forbidden(NOT_INSIDE),
        };
        (entry.file_name().to_string_lossy().into_owned(), place)
    });
    Ok(listed.collect())
}

fn list_zipped(archive: &Rc<Archive>, prefix: &str) -> Vec<(String, Backing)> {
    let listed = archive.list(prefix).into_iter().map(|(name, member)| {
        let place = match member {
            Some(member) if member.is_link => Backing::Forbidden("a zip may not hold a link"),
            Some(member) => Backing::ZippedFile(archive.clone(), member),
            None => Backing::ZippedFolder(archive.clone(), format!("{prefix}{name}/")),
        };
        (name.to_owned(), place)
    });
    listed.collect()
}
