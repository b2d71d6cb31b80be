//! What a team sends: one file, which is a script, a module or a zip.

use super::answers::{Source, SourceFile};
use crate::api::{Language, Plugin, PythonSetup};
use crate::contest::entries::{MAPS_ALONE, is_maps_alone};
use crate::error::Error;
use crate::referee::intake::{self, Junk, MAPS, Node};
use crate::text;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::Arc;
use zip::write::{SimpleFileOptions, ZipWriter};

pub const MAX_UPLOAD_BYTES: usize = 8 << 20;
/// The most that the editor may send at once.
pub const MAX_DRAFT_BYTES: usize = 2 << 20;
/// The server holds every team's entry in memory.
const MAX_UNPACKED_BYTES: usize = 16 << 20;
const MAX_NAME_BYTES: usize = 200;
/// The most that an upload's inner zips may hold. Intake inflates them into memory, and allows more
/// than a server can spare.
const MAX_INNER_ZIP_BYTES: u64 = 16 << 20;
const MOST_INNER_ZIPS: usize = 16;

pub struct Upload {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

impl Upload {
    /// One file is kept as it is. Several are a strategy folder, and are put in a zip.
    pub fn of_files(mut files: Vec<(String, Vec<u8>)>) -> Result<Self, Error> {
        if files.len() > 1 {
            let bytes = zipped(&files).map_err(Error::new)?;
            let file_name = "files.zip".to_owned();
            return Ok(Self { file_name, bytes });
        }
        let (path, bytes) = files.pop().ok_or_else(|| Error::new("there is no file"))?;
        // Some browsers send the whole path.
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if name.is_empty() || name.len() > MAX_NAME_BYTES {
            return Err(Error::new(format!(
                "a file needs a name of 1 to {MAX_NAME_BYTES} bytes, such as main.lua"
            )));
        }
        Ok(Self {
            file_name: text::one_line(name),
            bytes,
        })
    }

    /// What Submit would send of the editor's files.
    pub fn of_draft(files: Vec<SourceFile>) -> Result<Self, Error> {
        let files = files.into_iter().map(|file| (file.name, file.text.into()));
        Self::of_files(files.collect())
    }

    /// All of a plugin, and of what lay beside it only the maps.
    pub fn of_strategy(plugin: Option<&Plugin>, maps: Option<&Node>) -> Result<Self, Error> {
        let own = plugin.iter().flat_map(|plugin| plugin.files());
        let mut files: BTreeMap<_, _> = own
            .map(|(path, bytes)| (path.to_owned(), bytes.to_vec()))
            .collect();
        let mut add = |path: String, node: &Node| {
            let bytes = node.read(MAX_UNPACKED_BYTES as u64)?;
            files.entry(format!("{MAPS}/{path}")).or_insert(bytes);
            Ok::<_, Error>(())
        };
        match maps {
            Some(file) if !file.is_folder() => add(file.name.clone(), file)?,
            Some(folder) => folder.walk(|node| {
                let is_wanted = node.junk().is_none()
                    || node.name.to_lowercase().contains(".json") && !node.name.starts_with('.');
                if is_wanted && node.is_file() {
                    add(node.path_from(&folder.path), node)?;
                }
                Ok(is_wanted)
            })?,
            None => {}
        }
        Self::of_files(files.into_iter().collect())
    }

    /// It as a file or a folder, unless it would unpack to too much.
    pub fn root(&self) -> Result<Node, Error> {
        if self.is_zip() {
            self.check_inner_zips()?;
        }
        Ok(Node::in_memory(&self.file_name, &self.bytes))
    }

    pub fn is_zip(&self) -> bool {
        Node::in_memory(&self.file_name, &[]).is_zip()
    }

    /// Its faults will call its main file `main.lua` or the like, as its list of sources does.
    /// Without a setup for `python`, that language is refused.
    pub fn plugin(&self, name: &str, python: Option<&Arc<PythonSetup>>) -> Result<Plugin, Error> {
        let root = self.root()?;
        let mut plugin =
            intake::read_strategy(&root).map_err(|error| match is_maps_alone(&root) {
                true => Error::new(MAPS_ALONE),
                false => error,
            })?;
        if plugin.files().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_UNPACKED_BYTES {
            return Err(Error::new("an upload's files may unpack to 16MiB in all"));
        }
        if plugin.language() == Language::Python {
            let refusal = || Error::new("this is Python, which this contest does not take");
            plugin.python = Some(python.ok_or_else(refusal)?.clone());
        }
        plugin.id.name = name.to_owned();
        plugin.origin = plugin.language().main_file().to_owned();
        Ok(plugin)
    }

    /// Its files as the editor shows them: the strategy, with whatever other text lay in its folder.
    pub fn source(&self, python: Option<&Arc<PythonSetup>>) -> Source {
        let Ok(plugin) = self.plugin("", python) else {
            return Source::default();
        };
        let mut files: BTreeMap<_, _> = self
            .files_beside_main(plugin.language())
            .unwrap_or_default();
        files.extend(
            plugin
                .files()
                .map(|(path, bytes)| (path.to_owned(), bytes.to_vec())),
        );
        let mut source = Source {
            can_be_edited: plugin.language() != Language::Wasm,
            ..Source::default()
        };
        for (name, bytes) in files {
            if intake::is_text(&bytes) {
                let text = text::decode_lines(&bytes);
                source.files.push(SourceFile { name, text });
            } else {
                source.binary.push(name);
            }
        }
        source
    }

    /// The files of a zip that has the main file at its top, as the editor's own have. A strategy
    /// leaves out those that it does not read.
    fn files_beside_main(&self, language: Language) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        let folder = Node::in_memory(&self.file_name, &self.bytes).opened()?;
        let mut files = BTreeMap::new();
        let mut room = MAX_DRAFT_BYTES as u64;
        if folder
            .children()?
            .iter()
            .any(|node| node.name == language.main_file())
        {
            folder.walk(|node| {
                let is_wanted = node.junk().is_none_or(|junk| junk == Junk::Document)
                    && !intake::is_maps_folder(node);
                if is_wanted && node.is_file() && node.size() <= room {
                    room -= node.size();
                    files.insert(node.path_from(&folder.path), node.read(node.size())?);
                }
                Ok(is_wanted)
            })?;
        }
        Ok(files)
    }

    fn check_inner_zips(&self) -> Result<(), Error> {
        let mut pending = vec![Node::in_memory(&self.file_name, &self.bytes)];
        let mut count = 0;
        let mut bytes = 0_u64;
        while let Some(zip) = pending.pop() {
            // Intake says what is wrong with a zip, if it needs that one.
            let Ok(folder) = zip.opened() else { continue };
            folder.walk(|node| {
                if node.is_zip() {
                    count += 1;
                    bytes = bytes.saturating_add(node.zipped_size());
                    pending.push(node.clone());
                }
                Ok(node.junk().is_none())
            })?;
            if count > MOST_INNER_ZIPS || bytes > MAX_INNER_ZIP_BYTES {
                return Err(Error::new("an upload may hold 16 zips, of 16MiB in all"));
            }
        }
        Ok(())
    }
}

fn zipped(files: &[(String, Vec<u8>)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
