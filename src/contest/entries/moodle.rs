//! Moodle's export: a folder `Name_ID_assignsubmission_file` for each owner, or those words before
//! each file's name. It holds only the latest attempt.

use super::owned::OwnedFile;
use super::submission::Owner;
use crate::referee::intake::Node;

pub fn recognise(node: &Node) -> Option<OwnedFile> {
    let (prefix, rest) = node.name.split_once("_assignsubmission_")?;
    // Students who are in no team share a name that has no id.
    let (name, id) = prefix.rsplit_once('_').unwrap_or((prefix, ""));
    // The way of handing in is `file` for an upload, or another such as `onlinetext`.
    let (way, original) = rest.split_once('_').unwrap_or((rest, ""));
    let own_name = match (way, original) {
        ("file", "") => &node.name,
        ("file", _) => original,
        _ => way,
    };
    Some(OwnedFile {
        is_upload: way == "file",
        ..OwnedFile::upload(Owner::new(name, id)?, node.clone().renamed(own_name))
    })
}
