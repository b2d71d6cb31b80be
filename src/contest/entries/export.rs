//! A folder or zip of many entries, and whose each file in it is.

use super::canvas::{self, CanvasName};
use super::moodle::{self, MoodleName};
use super::submission::{HandIn, LeftOut, Why};
use crate::error::Error;
use crate::referee::intake::{self, Junk, Node};
use std::collections::BTreeMap;

/// How many folders or zips may be wrapped round an export, each holding nothing else.
const MOST_WRAPPERS: usize = 3;

enum OwnedName {
    Canvas(CanvasName),
    Moodle(MoodleName),
}

impl OwnedName {
    fn of(node: &Node) -> Option<Self> {
        if node.junk() == Some(Junk::Hidden) {
            return None;
        }
        let canvas = || CanvasName::parse(&node.name).filter(|_| !node.is_folder());
        MoodleName::parse(&node.name)
            .map(Self::Moodle)
            .or_else(|| canvas().map(Self::Canvas))
    }
}

/// Whether Canvas or Moodle has put someone's name on it.
pub fn has_owner(node: &Node) -> bool {
    OwnedName::of(node).is_some()
}

/// What a folder or zip holds, if most of that has an owner.
pub fn owned_contents(node: &Node) -> Option<Vec<Node>> {
    let contents = unwrapped(node).ok()?;
    let owned = contents.iter().filter(|each| has_owner(each)).count();
    (2 * owned > significant(&contents).count()).then_some(contents)
}

/// What a zip holds, if that is many entries and not one.
pub fn zipped_entries(zip: &Node) -> Option<Vec<Node>> {
    owned_contents(zip).or_else(|| {
        let contents = unwrapped(zip).ok()?;
        let has_several = !matches!(intake::count_candidates(zip), Ok(0 | 1));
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
pub fn sort_out(nodes: Vec<Node>, left_out: &mut Vec<LeftOut>) -> Vec<HandIn> {
    let mut submissions = Vec::new();
    let mut on_canvas: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut on_moodle: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for node in nodes {
        match (OwnedName::of(&node), node.junk()) {
            (Some(OwnedName::Canvas(name)), _) => on_canvas
                .entry(name.owner.clone())
                .or_default()
                .push((name, node)),
            (Some(OwnedName::Moodle(name)), _) => on_moodle
                .entry(name.owner.clone())
                .or_default()
                .push((name, node)),
            (None, Some(junk)) => left_out.push(Why::Junk(junk).of(&node.path)),
            (None, None) => submissions.push(HandIn::of_file(node)),
        }
    }
    submissions.extend(
        on_canvas
            .into_iter()
            .map(|(owner, files)| canvas::latest(owner, files)),
    );
    submissions.extend(
        on_moodle
            .into_iter()
            .map(|(owner, files)| moodle::together(owner, files)),
    );
    submissions
}
