//! Blackboard's export: a flat list of files, each named `ASSIGNMENT_USER_attempt_TIME_original`,
//! and for each attempt a receipt, `ASSIGNMENT_USER_attempt_TIME.txt`.

use super::owned::{Attempt, OwnedFile};
use super::submission::Owner;
use crate::referee::intake::Node;

/// Until [`drop_assignment`], the owner's name begins with the assignment's.
pub fn recognise(node: &Node) -> Option<OwnedFile> {
    let (prefix, rest) = node.name.split_once("_attempt_")?;
    let (time, rest) = rest.split_at(rest.find(['_', '.']).unwrap_or(rest.len()));
    // A time is written as `2023-10-01-23-59-00`, so it sorts as text.
    let is_number = |part: &str| part.parse::<u16>().is_ok();
    if time.split('-').count() < 3 || !time.split('-').all(is_number) || !prefix.contains('_') {
        return None;
    }
    let original = rest.strip_prefix('_');
    let own_name = original.unwrap_or("its receipt");
    Some(OwnedFile {
        attempt: Attempt::At(time.to_owned()),
        is_upload: original.is_some() || node.is_folder(),
        ..OwnedFile::upload(Owner::new(prefix, "")?, node.clone().renamed(own_name))
    })
}

/// Either name may hold a `_`, so the assignment's is taken to be the words that all share.
pub fn drop_assignment(files: &mut [OwnedFile]) {
    let Some(first) = files.first().map(|file| file.owner.name.clone()) else {
        return;
    };
    let mut assignments = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let is_shared = |assignment: &&str| {
        let rest = |file: &OwnedFile| file.owner.name.strip_prefix(assignment).map(str::len);
        files.iter().all(|file| rest(file) > Some(0))
    };
    let length = assignments.find(is_shared).map_or(0, str::len);
    for file in files {
        file.owner.name.drain(..length);
    }
}
