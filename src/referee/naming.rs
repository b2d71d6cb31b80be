//! Names for entries and maps that come from their paths, and never from the order in which
//! they were given.

use super::duel::distinct_names;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Makes names distinct: namesakes are called by as much of their paths as tells them apart.
pub fn tell_apart<'a>(named: impl IntoIterator<Item = (&'a str, &'a Path)>) -> Vec<String> {
    let (mut names, paths): (Vec<_>, Vec<_>) = named
        .into_iter()
        .map(|(name, path)| (name.to_owned(), path))
        .unzip();
    let deepest = paths.iter().map(|path| path.iter().count()).max();
    for depth in 1..=deepest.unwrap_or(0) {
        let mut bearers: HashMap<String, HashSet<&Path>> = HashMap::new();
        for (name, path) in names.iter().zip(&paths) {
            bearers.entry(name.clone()).or_default().insert(path);
        }
        for (name, path) in names.iter_mut().zip(&paths) {
            if bearers[name].len() > 1 {
                let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
                *name = parts[parts.len().saturating_sub(depth)..].join("/");
            }
        }
    }
    // What is left is one path given twice.
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_cached_key(|&index| (&names[index], paths[index]));
    let numbered = distinct_names(order.iter().map(|&index| names[index].as_str()));
    for (index, name) in order.into_iter().zip(numbered) {
        names[index] = name;
    }
    names
}

/// A key that sorts numbers by their value, so that `group2` comes before `group10`.
pub fn natural_order(text: &str) -> impl Ord + use<> {
    let runs = text
        .as_bytes()
        .chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    // Among numbers the longer is the larger, and all of them come before words.
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => (run.len(), run.to_owned()),
        false => (usize::MAX, run.to_owned()),
    };
    runs.map(key).collect::<Vec<_>>()
}
