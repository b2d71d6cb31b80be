//! The folder `maps/` of what was handed in, which is no part of its strategy.

use super::junk::Junk;
use super::node::Node;
use super::search::{self, MAX_FILES, MAX_INNER_ZIPS};
use crate::api::{Language, Plugin};
use crate::referee::naming::natural_order;
use crate::runtime::Synopsis;
use crate::text;
use crate::timing::DESIGN;
use std::collections::VecDeque;

pub const MAPS: &str = "maps";
const MOST_BYTES_SEARCHED: u64 = 16 << 20;

/// A course site that takes only files is sent `maps.zip`.
pub fn is_maps_folder(node: &Node) -> bool {
    (node.is_folder() || node.is_zip()) && node.stem().eq_ignore_ascii_case(MAPS)
}

/// Every folder of maps at any depth, the nearest to the top first.
pub fn maps_folders(hand_in: &Node) -> Vec<Node> {
    let mut found = Vec::new();
    search_from(hand_in, |node| {
        let is_found = is_maps_folder(node);
        found.extend(is_found.then(|| node.clone()));
        !is_found
    });
    found
}

/// All that may be meant as a map, in a file or a folder. A map file goes before a script of the
/// same name, which probably made it.
pub fn map_files(root: &Node) -> Vec<Node> {
    let mut found = Vec::new();
    search_from(root, |node| {
        let is_script_folder = search::is_metered_strategy_folder(node) && !is_maps_folder(node);
        let goes_in = (node.is_folder() || node.is_zip()) && !is_script_folder;
        let is_document =
            node.junk() == Some(Junk::Document) && !node.name.to_lowercase().contains(".json");
        found.extend((!goes_in && !is_document).then(|| node.clone()));
        goes_in
    });
    found.sort_by_cached_key(|node| {
        (
            natural_order(node.stem_of_map()),
            !node.has_suffix("json"),
            node.path.clone(),
        )
    });
    found
}

/// The maps and map scripts that lie outside `folder`, as far as their text tells.
pub fn stray_maps(hand_in: &Node, folder: Option<&Node>) -> Vec<Node> {
    let mut found = Vec::new();
    let mut room = MOST_BYTES_SEARCHED;
    search_from(hand_in, |node| {
        let language = node.script().map(|script| script.language);
        if (language.is_some() || node.has_suffix("json")) && node.size() <= room {
            room -= node.size();
            let bytes = node.read(node.size()).unwrap_or_default();
            let is_map = match language {
                Some(language) => {
                    let plugin = Plugin::new(
                        "",
                        "",
                        language,
                        vec![(language.main_file().to_owned(), bytes)],
                    );
                    let defines = |entry_points| Synopsis::is_entered_by(&plugin, entry_points);
                    defines(&[DESIGN.name]) && !defines(search::PLAYER_ENTRY_POINTS)
                }
                None => text::decode(&bytes).contains("\"frequencies\""),
            };
            found.extend(is_map.then(|| node.clone()));
        }
        folder.is_none_or(|folder| folder.path != node.path)
    });
    found
}

/// Shows `visit` the root and what lies in it, level by level, and goes into the folders and zips
/// for which it answers true. What cannot be opened is passed over.
fn search_from(root: &Node, mut visit: impl FnMut(&Node) -> bool) {
    let mut pending = VecDeque::from([root.clone()]);
    let (mut files, mut zips) = (0, 0);
    while let Some(node) = pending.pop_front() {
        zips += usize::from(node.is_zip());
        if !visit(&node) || files > MAX_FILES || node.is_zip() && zips > MAX_INNER_ZIPS {
            continue;
        }
        let children = node.opened().and_then(|folder| folder.children());
        let is_wanted = |child: &Node| child.junk().is_none_or(|junk| junk == Junk::Document);
        let before = pending.len();
        pending.extend(children.into_iter().flatten().filter(is_wanted));
        files += pending.len() - before;
    }
}

/// Whether a strategy's scripts read or import anything from its `maps/`, which is then part of it.
pub(super) fn is_named_by(plugin: &Plugin) -> bool {
    let is_python = plugin.language() == Language::Python;
    plugin.scripts().any(|(_, source)| {
        let mut quoted = source
            .split(['"', '\'', '`'])
            .skip(1)
            .map(|piece| piece.trim_start_matches("./"));
        let is_quoted = quoted.any(|piece| {
            piece
                .split(['/', '.', '\\'])
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(MAPS))
        });
        let is_import = |line: &str| {
            let words: Vec<_> = text::words(line).collect();
            matches!(words[..], ["import" | "from", ..]) && words.contains(&MAPS)
        };
        is_quoted || is_python && source.lines().any(is_import)
    })
}
