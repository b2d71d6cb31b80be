//! From what staff wrote to the submissions that it stands for, before any is read.

use super::export;
use super::reading::{EntryReader, Found};
use super::submission::{HandIn, LeftOut, Why};
use crate::contest::layout;
use crate::error::Error;
use crate::referee::intake::{self, Junk, Node};
use crate::referee::{builtin, patterns};
use std::collections::HashSet;

#[derive(Default)]
pub struct Listing {
    pub submissions: Vec<HandIn>,
    /// Built-ins and pairs, which need no more reading.
    pub found: Vec<Found>,
    pub left_out: Vec<LeftOut>,
}

impl Listing {
    pub fn of(specs: &[String], reader: &EntryReader) -> Result<Self, Error> {
        let mut listing = Self::default();
        // What is named outright enters as often as it is named, and what is only
        // listed enters once.
        let mut outright = Vec::new();
        let mut listed = Vec::new();
        for spec in specs {
            if let Some(node) = reader.locate(spec)? {
                match entries_in(&node)? {
                    Some(contents) => listed.extend(contents),
                    None if export::has_owner(&node) || is_surely_junk(&node) => listed.push(node),
                    None => outright.push(node),
                }
            } else if let Some(found) = reader.read_named(spec) {
                listing.found.push(found);
            } else {
                let paths = patterns::matches(spec, reader.folder, builtin::PLUGINS)?;
                listed.extend(
                    paths
                        .iter()
                        .map(|path| Node::on_disk(path).unless_endless()),
                );
            }
        }
        // A lone zip may be the whole class's, so a contest without it would mislead.
        if let ([only], []) = (&outright[..], &listed[..]) {
            only.opened()?;
        }
        let open_export = |node: Node| export::owned_contents(&node).unwrap_or_else(|| vec![node]);
        let listed = listed.into_iter().flat_map(open_export).collect();
        listing.add(outright, listed, reader)?;
        Ok(listing)
    }

    fn add(
        &mut self,
        outright: Vec<Node>,
        mut listed: Vec<Node>,
        reader: &EntryReader,
    ) -> Result<(), Error> {
        let mut seen: HashSet<_> = outright
            .iter()
            .map(|node| patterns::identity(&node.path))
            .collect();
        listed.retain(|node| seen.insert(patterns::identity(&node.path)));
        let contest_file = reader.contest_file.map(patterns::identity);
        let is_contests_own = |node: &mut Node| {
            layout::is_results_folder(&node.path)
                || Some(patterns::identity(&node.path)) == contest_file
        };
        let own = listed.extract_if(.., is_contests_own);
        self.left_out
            .extend(own.map(|node| Why::ContestsOwn.of(&node.path)));
        self.submissions
            .extend(outright.into_iter().map(|node| HandIn {
                is_named_outright: true,
                ..HandIn::of_file(node)
            }));
        let sorted = export::sort_out(listed, &mut self.left_out)?;
        self.submissions.extend(sorted);
        Ok(())
    }
}

/// What a folder or zip holds, unless it is one entry.
fn entries_in(node: &Node) -> Result<Option<Vec<Node>>, Error> {
    if export::has_owner(node) || is_surely_junk(node) || intake::is_strategy_folder(node) {
        Ok(None)
    } else if node.is_folder() {
        node.separate_children().map(Some)
    } else if node.is_zip() {
        Ok(export::zipped_entries(node))
    } else {
        Ok(None)
    }
}

/// Whether a file is junk even when it is named outright, as when a shell expands `*`. Staff may
/// really mean a hidden file, or a folder called `docs`.
fn is_surely_junk(node: &Node) -> bool {
    match node.junk() {
        Some(Junk::System | Junk::Tool) => true,
        Some(Junk::Document) => !node.is_folder(),
        Some(Junk::Hidden) | None => false,
    }
}
