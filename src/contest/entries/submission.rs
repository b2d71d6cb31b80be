//! What one entrant handed in, and the files that are no one's entry.

use crate::referee::intake::{Junk, Node};
use std::path::{Path, PathBuf};

pub struct HandIn {
    /// The person or team, if an export names one. Otherwise the entry is named by its file.
    pub owner: Option<Owner>,
    /// What to read, or why there is nothing.
    pub content: Result<Node, String>,
    /// The files that `content` is made of.
    pub parts: Vec<Node>,
    /// The owner's other files.
    pub unused: Vec<LeftOut>,
    pub is_late: bool,
    /// Whether staff gave its own path, and not a folder or a pattern that holds it.
    pub is_named_outright: bool,
}

impl HandIn {
    pub fn of_file(node: Node) -> Self {
        Self {
            owner: None,
            parts: vec![node.clone()],
            content: Ok(node),
            unused: Vec::new(),
            is_late: false,
            is_named_outright: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub name: String,
    /// The course site's number for them, which tells namesakes apart. It may be empty.
    pub id: String,
}

impl Owner {
    /// There is none without a name.
    pub fn new(name: &str, id: &str) -> Option<Self> {
        (!name.is_empty()).then(|| Self {
            name: name.to_owned(),
            id: id.to_owned(),
        })
    }
}

#[derive(Clone)]
pub struct LeftOut {
    pub path: PathBuf,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    Junk(Junk),
    /// The contest file, or a folder of results.
    ContestsOwn,
    Superseded,
    Unused,
    Overridden,
}

impl Why {
    pub fn of(self, path: &Path) -> LeftOut {
        LeftOut {
            path: path.to_owned(),
            why: self,
        }
    }

    pub fn may_surprise(self) -> bool {
        !matches!(
            self,
            Self::ContestsOwn | Self::Junk(Junk::Hidden | Junk::System)
        )
    }

    /// Its name in JSON, and its words.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Junk(Junk::Hidden) => ("hidden", "it is hidden"),
            Self::Junk(Junk::System) => ("system", "the operating system made it"),
            Self::Junk(Junk::Tool) => ("tool", "it belongs to a programming tool"),
            Self::Junk(Junk::Document) => ("document", "it is a report, a picture or data"),
            Self::ContestsOwn => ("contest", "it is the contest's own"),
            Self::Superseded => ("superseded", "its owner has a later upload"),
            Self::Unused => ("unused", "it is no part of its owner's strategy"),
            Self::Overridden => ("overridden", "the [entries] table overrides it"),
        }
    }
}
