//! A folder or zip of many entries, and whose each file in it is.

use super::owned::{self, OwnedFile};
use super::submission::{HandIn, LeftOut, Why};
use super::{blackboard, brightspace, canvas, gradescope, moodle};
use crate::error::Error;
use crate::referee::intake::{self, Junk, Node};
use std::collections::BTreeMap;

/// How many folders or zips may be wrapped round an export, each holding nothing else.
const MOST_WRAPPERS: usize = 3;

/// The file with its owner, if its name says who that is. Canvas's names are the loosest, so they
/// are tried last.
fn with_owner(node: &Node) -> Option<OwnedFile> {
    if node.junk() == Some(Junk::Hidden) {
        return None;
    }
    let sites = [
        moodle::recognise,
        blackboard::recognise,
        brightspace::recognise,
        canvas::recognise,
    ];
    sites.iter().find_map(|recognise| recognise(node))
}

/// Whether a course site made it, or put someone's name on it.
pub fn has_owner(node: &Node) -> bool {
    gradescope::is_metadata(node) || with_owner(node).is_some()
}

/// What a folder or zip holds, if most of that has an owner.
pub fn owned_contents(node: &Node) -> Option<Vec<Node>> {
    let contents = unwrapped(node).ok()?;
    let owned = contents.iter().filter(|each| has_owner(each)).count();
    let is_export =
        2 * owned > significant(&contents).count() || contents.iter().any(gradescope::is_metadata);
    is_export.then_some(contents)
}

/// What a zip holds, if that is many entries and not one.
pub fn zipped_entries(zip: &Node) -> Option<Vec<Node>> {
    owned_contents(zip).or_else(|| {
        let contents = unwrapped(zip).ok()?;
        let has_several = !matches!(intake::count_candidates(zip), Ok(0 | 1))
            || intake::maps_folders(zip).len() > 1;
        (has_several && significant(&contents).count() > 1).then_some(contents)
    })
}

fn significant(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    nodes
        .iter()
        .filter(|node| has_owner(node) || node.junk().is_none())
}

/// What is inside any wrappers, and the junk beside them. A strategy is never taken apart.
fn unwrapped(node: &Node) -> Result<Vec<Node>, Error> {
    let mut contents = vec![node.clone()];
    for _ in 0..=MOST_WRAPPERS {
        let wrapper = match significant(&contents).collect::<Vec<_>>()[..] {
            [only] if !has_owner(only) => only.opened()?,
            _ => break,
        };
        if !wrapper.is_folder() || intake::is_strategy_folder(&wrapper) {
            break;
        }
        contents.retain(|each| each.path != wrapper.path);
        contents.extend(wrapper.separate_children()?);
    }
    Ok(contents)
}

/// One submission for each owner, and one for each other file or folder that is not junk.
pub fn sort_out(nodes: Vec<Node>, left_out: &mut Vec<LeftOut>) -> Result<Vec<HandIn>, Error> {
    let mut on_gradescope = gradescope::Owners::default();
    for metadata in nodes.iter().filter(|node| gradescope::is_metadata(node)) {
        on_gradescope.add_from(metadata)?;
    }
    let mut submissions = Vec::new();
    let mut on_blackboard = Vec::new();
    let mut elsewhere = Vec::new();
    for node in nodes {
        let owned = on_gradescope.recognise(&node).or_else(|| with_owner(&node));
        match (owned, node.junk()) {
            (Some(file), _) if blackboard::recognise(&node).is_some() => on_blackboard.push(file),
            (Some(file), _) => elsewhere.push(file),
            (None, Some(junk)) => left_out.push(Why::Junk(junk).of(&node.path)),
            (None, None) => submissions.push(HandIn::of_file(node)),
        }
    }
    blackboard::drop_assignment(&mut on_blackboard);
    let mut by_owner: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in on_blackboard.into_iter().chain(elsewhere) {
        by_owner.entry(file.owner.clone()).or_default().push(file);
    }
    for (owner, mut files) in by_owner {
        canvas::restore_names(&mut files);
        submissions.push(owned::hand_in(owner, files));
    }
    Ok(submissions)
}
