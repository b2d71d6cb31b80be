//! Moodle's export: a folder `Name_ID_assignsubmission_file` for each owner, or those words before
//! each file's name.
//!
//! It holds only the latest attempt, and `ID` is the owner's, so nothing in it says which of two
//! files is newer.

use super::submission::{HandIn, Owner, Why, no_strategy_among};
use crate::referee::intake::Node;
use std::collections::HashSet;

#[derive(Debug, PartialEq)]
pub struct MoodleName {
    pub owner: Owner,
    /// `file` for what was uploaded, or another way of handing in, such as `onlinetext`.
    plugin: String,
    /// The name that its owner gave the file. It is empty for a folder.
    original: String,
}

impl MoodleName {
    pub fn parse(file_name: &str) -> Option<Self> {
        let (prefix, rest) = file_name.split_once("_assignsubmission_")?;
        // Students who are in no team share a name that has no id.
        let (name, id) = prefix.rsplit_once('_').unwrap_or((prefix, ""));
        let (plugin, original) = rest.split_once('_').unwrap_or((rest, ""));
        (!name.is_empty()).then(|| Self {
            owner: Owner {
                name: name.to_owned(),
                id: id.to_owned(),
            },
            plugin: plugin.to_owned(),
            original: original.to_owned(),
        })
    }
}

/// All that one owner uploaded, as one folder.
pub fn together(owner: Owner, files: Vec<(MoodleName, Node)>) -> HandIn {
    let (uploads, others): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|(name, _)| name.plugin == "file");
    let uploads: Vec<_> = uploads
        .into_iter()
        .map(|(name, node)| {
            if name.original.is_empty() {
                node
            } else {
                node.renamed(name.original)
            }
        })
        .collect();
    let names: HashSet<_> = uploads.iter().map(|node| &node.name).collect();
    let content = match &uploads[..] {
        [] => Err(no_strategy_among(
            others.iter().map(|(name, _)| &*name.plugin),
        )),
        _ if names.len() < uploads.len() => {
            Err("it is in more than one export; choose in the [entries] table".to_owned())
        }
        [only] if only.is_folder() => Ok(only.clone()),
        _ => Ok(Node::gathered(&owner.name, uploads.clone())),
    };
    HandIn {
        owner: Some(owner),
        content,
        used: uploads.into_iter().map(|node| node.path).collect(),
        unused: others
            .iter()
            .map(|(_, node)| Why::Unused.of(&node.path))
            .collect(),
        is_late: false,
        is_named_outright: false,
    }
}
