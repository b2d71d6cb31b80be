//! Measures `minos tournament` as a whole, from its start to its finished site. `cargo bench --bench contest -- WORD`
//! runs only the parts whose name holds WORD. Times are by the wall clock, so it needs two idle cores, and Unix.

#[path = "../support/mod.rs"]
mod support;

use minos::{Language, Maze, Plugin, TimingGame};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Instant;
use support::Folder;

type Row = std::collections::HashMap<String, String>;

const ROUNDS: usize = 5;
const ENTRIES: usize = 4;
const RADII: [u32; 4] = [5, 20, 40, 150];
const TURNS: u32 = 1000;

struct Cost {
    seconds: f64,
    /// Of the largest process: the parent or a worker.
    peak_kib: f64,
}

/// Each entry counts to `effort` on every turn, then moves at random.
fn script(entry: usize, effort: u32) -> String {
    format!("function step() for _ = 1, {effort} do end return random(4) end -- {entry}")
}

fn contest(effort: u32, keys: &str) -> Folder {
    let folder = Folder::new();
    (0..ENTRIES).for_each(|entry| _ = folder.write(&format!("bots/{entry}.lua"), script(entry, effort)));
    let top = "game = 'timing'\nentries = 'bots'\nseed = 'the benchmark has no secrets'";
    folder.write("contest.toml", format!("{top}\n[timing]\nradius = {RADII:?}\n{keys}"));
    folder
}

/// Plays into a fresh folder.
#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
fn play(folder: &Folder, flags: &str) -> Cost {
    std::fs::remove_dir_all(folder.path("results")).ok();
    let start = Instant::now();
    let child = folder.command(&format!("tournament contest.toml {flags}")).stdout(Stdio::null()).spawn().unwrap();
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, the pointers are to live values, and the child is this process's own.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0);
    let unit = if cfg!(target_os = "macos") { 1024.0 } else { 1.0 };
    Cost { seconds: start.elapsed().as_secs_f64(), peak_kib: usage.ru_maxrss as f64 / unit }
}

/// Prints the round whose ratio is the median.
fn report(name: &str, unit: &str, target: std::ops::RangeInclusive<f64>, mut rounds: Vec<[f64; 2]>) {
    rounds.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    let [above, below] = rounds[rounds.len() / 2];
    let bound = if *target.start() > 0.0 {
        format!("at least {}", target.start())
    } else {
        format!("at most {}", target.end())
    };
    let missed = if target.contains(&(above / below)) { "" } else { ": MISSED" };
    println!("  {name:<44} {above:8.2} {unit} / {below:8.2} {unit} = {:5.2}  {bound}{missed}", above / below);
}

/// The seconds that a game takes in this process. `play` checks its map and finds par, which is not part of the game.
fn bare_game(maze: &Arc<Maze>, script: &str, seed: &str, radius: u32) -> f64 {
    let time = |script: &str, turns: u32| {
        let mut game = TimingGame::new(maze.clone(), Plugin::from_bytes("bare", Language::Lua, script));
        (game.seed, game.rules.radius, game.rules.max_turns) = (seed.to_owned(), radius, turns);
        let start = Instant::now();
        game.play().unwrap();
        start.elapsed().as_secs_f64()
    };
    time(script, TURNS) - time("function step() return WAIT end", 1)
}

/// 2,000 games of about 10 ms on this machine, on 100x100 maps.
fn ten_millisecond_contest() -> (Folder, u32) {
    let maze = Arc::new(Maze::random(100, 100, 5, "0").unwrap());
    let quickest = (0..9).map(|_| bare_game(&maze, &script(0, 2000), "0", 5)).fold(f64::MAX, f64::min);
    let effort = (2000.0 * 0.010 / quickest) as u32;
    (contest(effort, &format!("random_maps = 125\nmax_turns = {TURNS}")), effort)
}

fn workers() {
    let (folder, _) = ten_millisecond_contest();
    let round = |_| ["-j 1", "-j 2"].map(|jobs| play(&folder, jobs).seconds);
    report("2,000 games: one worker / two", "s", 1.8..=f64::MAX, (0..ROUNDS).map(round).collect());
}

fn overhead() {
    let (folder, effort) = ten_millisecond_contest();
    let round = |_| {
        let whole = play(&folder, "-j 1").seconds;
        let mut games = csv::Reader::from_path(folder.path("results/games.csv")).unwrap();
        let games: Vec<Row> = games.deserialize().map(Result::unwrap).collect();
        let on_one_map = |games: &[Row]| {
            let (seed, maze) = (&games[0]["seed"], Arc::new(Maze::random(100, 100, 5, &games[0]["seed"]).unwrap()));
            let bare = |game: &Row| {
                bare_game(&maze, &script(game["entry"].parse().unwrap(), effort), seed, game["radius"].parse().unwrap())
            };
            games.iter().map(bare).sum::<f64>()
        };
        [whole, games.chunks(ENTRIES * RADII.len()).map(on_one_map).sum()]
    };
    report("2,000 games: the contest / its games alone", "s", 0.0..=1.1, (0..ROUNDS).map(round).collect());
}

/// The games are as short as can be, so that the store and the standings show.
fn scale() {
    let folder = contest(0, "size = '8x8'\nmax_turns = 20");
    let cost = |games: usize| {
        let Cost { seconds, peak_kib } =
            play(&folder, &format!("-j 2 --random-maps {}", games / ENTRIES / RADII.len()));
        [seconds * 1e6 / games as f64, peak_kib / 1024.0]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| [100_000, 10_000].map(cost)).collect();
    let figure = |index: usize| rounds.iter().map(|round| round.map(|cost| cost[index])).collect();
    report("time per game: 100,000 games / 10,000", "µs", 0.0..=1.2, figure(0));
    report("peak memory: 100,000 games / 10,000", "MiB", 0.0..=1.2, figure(1));
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let parts: [(&str, fn()); 3] = [("workers", workers), ("overhead", overhead), ("scale", scale)];
    for (name, run) in parts.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("\n{name}");
        run();
    }
}
