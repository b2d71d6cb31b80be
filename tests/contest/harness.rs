//! Small contests, and reading what they leave.

use crate::support::{Folder, repo};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const SECRET: &str = "quartz vexes the jumbled sphinx";
pub const WANDERER: &str = "function step() return random(4) end";
pub const IDLER: &str = "function step() return WAIT end";
/// Games in [`timing`]: 3 entries, 6 maps, 2 radii and 2 values of L.
pub const GAMES: u64 = 72;

pub type Row = BTreeMap<String, String>;

pub fn timing_file(entries: &str, keys: &str) -> String {
    format!(
        "game = 'timing'\nseed = '{SECRET}'\nentries = {entries}\n[timing]\nsize = '5x5'\nmax_turns = 200\n{keys}\n"
    )
}

/// A folder whose contest.toml enters explorer, greedy and bots/wanderer.lua.
pub fn timing() -> Folder {
    let folder = Folder::new();
    let keys = "random_maps = 6\nradius = [2, 9]\nmax_frequency = ['map', 1000]";
    folder.write("bots/wanderer.lua", WANDERER).write(
        "contest.toml",
        timing_file("['bots', 'greedy', 'explorer']", keys),
    );
    folder
}

pub fn dynalab_file(entries: &str, keys: &str) -> String {
    format!(
        "game = 'dynalab'\nseed = '{SECRET}'\nentries = {entries}\n[dynalab]\nsize = 5\nmax_turns = 12\n{keys}\n"
    )
}

pub const PLAYERS: &str = "['naive+switch', 'odds+rows', 'sleuth+rings']";

/// A folder whose contest.toml has three players on four seeds.
pub fn dynalab() -> Folder {
    let folder = Folder::new();
    folder.write("contest.toml", dynalab_file(PLAYERS, "seeds = 4"));
    folder
}

/// A contest that takes a few seconds: 240 games, each of which counts to `effort` first.
pub fn slow(effort: u32) -> Folder {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.write(
            &format!("bots/{name}.lua"),
            format!("for _ = 1, {effort} do end {WANDERER} -- {name}"),
        );
    }
    folder.write(
        "contest.toml",
        timing_file("'bots'", "random_maps = 40\nradius = [2, 9]"),
    );
    folder
}

/// A copy of a folder of the repository.
pub fn copy_of(path: &str) -> Folder {
    let folder = Folder::new();
    let root = repo(path);
    for path in files_under(root.as_ref()) {
        folder.write(
            path.strip_prefix(&root).unwrap().to_str().unwrap(),
            std::fs::read(&path).unwrap(),
        );
    }
    folder
}

/// A copy of a version-1 sample: a contest file, its entries, and the results that it gave.
pub fn sample(name: &str) -> Folder {
    copy_of(&format!("tests/formats/contest-{name}-v1"))
}

pub fn rows(folder: &Folder, file: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.path(file))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub fn tables(folder: &Folder, out: &str) -> [String; 3] {
    ["standings.csv", "standings.json", "games.csv"]
        .map(|name| folder.read(&format!("{out}/{name}")))
}

/// `played` and `reused`.
pub fn counts(result: &Value) -> [u64; 2] {
    ["played", "reused"].map(|key| result[key].as_u64().unwrap())
}

#[track_caller]
pub fn line<'a>(result: &'a Value, entry: &str) -> &'a Value {
    let found = result["standings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|line| line["entry"] == entry);
    found.unwrap_or_else(|| panic!("no {entry} in {result}"))
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}

pub fn store(folder: &Folder) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.path("results/results.sqlite")).unwrap()
}

/// Whether a store that is being written has saved some games, which its size shows.
pub fn has_games(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() > 32 << 10)
}

#[track_caller]
pub fn wait_for<T>(mut condition: impl FnMut() -> Option<T>) -> T {
    let attempt = |_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    };
    (0..15_000).find_map(attempt).expect("it never happened")
}
