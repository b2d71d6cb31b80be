//! Minos replaces only what it wrote, and only with the same kind of thing. Each kind is known by
//! how it begins.

use super::files;
use crate::api::Language;
use crate::error::Error;
use crate::replay::Replay;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const HEAD_BYTES: u64 = 4096;

pub const REPLAY: OutputKind = OutputKind {
    noun: "a replay",
    begins: Replay::begins_with,
};
pub const MAP: OutputKind = OutputKind {
    noun: "a map",
    begins: |head| head.starts_with(b"{") && contains(head, "\"minos_map\""),
};
pub const SVG: OutputKind = OutputKind {
    noun: "a picture of a map",
    begins: |head| head.starts_with(b"<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 "),
};
pub const PNG: OutputKind = OutputKind {
    noun: "a picture of a map",
    // The header, and then at once a palette that begins with our background.
    begins: |head| {
        head.starts_with(b"\x89PNG")
            && head
                .get(37..)
                .is_some_and(|rest| rest.starts_with(PNG_PALETTE))
    },
};
const PNG_PALETTE: &[u8] = b"PLTE\x14\x16\x1c";

pub struct OutputKind {
    /// It begins with `a `.
    pub noun: &'static str,
    /// Takes the file's first few thousand bytes.
    pub begins: fn(&[u8]) -> bool,
}

impl OutputKind {
    pub fn is_at(&self, path: &Path) -> bool {
        head(path).is_ok_and(|head| (self.begins)(&head))
    }

    /// Refuses to replace a file of another kind. An empty file holds nothing to lose, and nor does
    /// a pipe or a device.
    pub fn check_replaceable(&self, path: &Path) -> Result<(), Error> {
        let head = head(path).map_err(|error| files::io_error(path, &error))?;
        if head.is_empty() || (self.begins)(&head) {
            Ok(())
        } else {
            Err(self.refusal(path))
        }
    }

    /// The same, for output that must be read again, and so must be a file.
    pub fn check_file_replaceable(&self, path: &Path) -> Result<(), Error> {
        if path.exists() && !path.is_file() {
            Err(self.refusal(path))
        } else {
            self.check_replaceable(path)
        }
    }

    fn refusal(&self, path: &Path) -> Error {
        let definite = |kind: &Self| kind.noun.replacen("a ", "the ", 1);
        let victim = match [REPLAY, MAP].iter().find(|kind| kind.is_at(path)) {
            Some(kind) => format!("{} that is there", definite(kind)),
            None if Language::of_path(path).is_some() => "a plugin".to_owned(),
            None => "something that Minos did not write as one".to_owned(),
        };
        let cause = format!(
            "{} would replace {victim}. It is not replaced: move it, or write elsewhere",
            definite(self)
        );
        Error::in_file(path, cause)
    }
}

/// The first bytes of a file. Anything else has none, since opening a pipe might never end.
pub fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(head)
}

pub fn contains(head: &[u8], text: &str) -> bool {
    head.windows(text.len())
        .any(|bytes| bytes == text.as_bytes())
}
