//! A zip's list of files, and the content of one of them.

use crate::error::Error;
use crate::text;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Read, Seek};
use zip::ZipArchive;
use zip::result::ZipError;

const MAX_PATH_BYTES: usize = 4096;
/// The bits of a Unix mode that give a file's type, and their value for a symbolic link.
const TYPE_BITS: u32 = 0o170_000;
const LINK_TYPE: u32 = 0o120_000;

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub struct Archive {
    zip: RefCell<ZipArchive<Box<dyn Source>>>,
    /// By path, with `/` between its parts. A folder's path ends in `/`, and need not be listed.
    members: BTreeMap<String, Member>,
}

#[derive(Clone, Copy)]
pub struct Member {
    index: usize,
    /// Its size once inflated, as the zip states it. No more than this is ever read.
    pub size: u64,
    pub is_link: bool,
}

impl Archive {
    /// Reads the list of files, and inflates nothing.
    pub fn open(source: Box<dyn Source>) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(source).map_err(unreadable)?;
        // In a zip that is cut short, the last list of files may be that of a zip inside it.
        if zip.offset() > 0 {
            return Err(Error::new(DAMAGED));
        }
        if zip.has_duplicate_names() {
            return Err(Error::new("the zip holds two files of one name"));
        }
        let mut members = BTreeMap::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(unreadable)?;
            let path = plain_path(&file.name().map_err(unreadable)?)?;
            let member = Member {
                index,
                size: file.size(),
                is_link: file.unix_mode().unwrap_or(0) & TYPE_BITS == LINK_TYPE,
            };
            if members.insert(path.clone(), member).is_some() && !path.ends_with('/') {
                return Err(Error::new(format!("the zip holds `{path}` twice")));
            }
        }
        members.remove("/");
        Ok(Self {
            zip: RefCell::new(zip),
            members,
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.members.contains_key(path)
    }

    /// The names in the folder whose path is `prefix`. Those of folders have no member.
    pub fn list(&self, prefix: &str) -> Vec<(&str, Option<Member>)> {
        let mut names = Vec::new();
        let mut from = format!("{prefix}\0");
        while let Some((path, &member)) = self.members.range(from..).next()
            && let Some(inner) = path.strip_prefix(prefix)
        {
            // `0` follows `/`, so the search goes on after all that the folder holds.
            from = match inner.split_once('/') {
                Some((folder, _)) => {
                    names.push((folder, None));
                    format!("{prefix}{folder}0")
                }
                None => {
                    names.push((inner, Some(member)));
                    format!("{path}\0")
                }
            };
        }
        names
    }

    pub fn inflate(&self, member: Member) -> Result<Vec<u8>, Error> {
        let mut zip = self.zip.borrow_mut();
        let file = zip.by_index(member.index).map_err(unreadable)?;
        let mut bytes = Vec::new();
        match file.take(member.size + 1).read_to_end(&mut bytes) {
            Ok(size) if size as u64 == member.size => Ok(bytes),
            _ => Err(Error::new(
                "the zip is damaged: this file does not have its stated size and checksum",
            )),
        }
    }
}

const DAMAGED: &str = "this is not a zip, or it is damaged or cut short";
const UNSUPPORTED: &str =
    "the zip has a password or an unusual compression; make it again with the default settings";

fn unreadable(error: ZipError) -> Error {
    Error::new(match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => UNSUPPORTED,
        _ => DAMAGED,
    })
}

/// One spelling for each path, since some tools write `\` or `./`.
fn plain_path(written: &str) -> Result<String, Error> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let refuse = |cause: &str| {
        let shown = text::shortened(written, 100);
        Err(Error::new(format!("the path `{shown}` {cause}")))
    };
    if written.len() > MAX_PATH_BYTES {
        return refuse(&format!("is longer than {MAX_PATH_BYTES} bytes"));
    }
    let parts: Vec<_> = written
        .split(SEPARATORS)
        .filter(|part| !["", "."].contains(part))
        .collect();
    let Some(first) = parts.first() else {
        return Ok("/".to_owned());
    };
    let is_drive = matches!(first.as_bytes(), [_, b':']);
    if written.starts_with(SEPARATORS) || is_drive || parts.contains(&"..") {
        return refuse("leads out of the zip");
    }
    let ending = if written.ends_with(SEPARATORS) {
        "/"
    } else {
        ""
    };
    Ok(parts.join("/") + ending)
}
