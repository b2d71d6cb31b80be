//! Measures `minos tournament` as a whole, from its start to its finished site.
//! `cargo bench --bench contest -- WORD` runs only the parts whose name holds WORD. Times are by
//! the wall clock, so it needs two idle cores, and Unix.

#[path = "../cost.rs"]
mod cost;
mod hunt;
mod sliced;
#[path = "../../support/mod.rs"]
mod support;

use cost::Cost;
use minos::{Language, Maze, Plugin, TimingGame};
use sliced::Sliced;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::{Duration, Instant};
use support::Folder;

type Row = std::collections::HashMap<String, String>;

#[global_allocator]
static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;

/// Makes this program the `minos` command. Lua's speed can differ between two binaries, with where
/// its code happens to lie, so the contest and the games alone must run in the same one.
const AS_MINOS: &str = "MINOS_BENCH_AS_COMMAND";
const ROUNDS: usize = 5;
const ENTRIES: usize = 4;
const RADII: [u32; 4] = [5, 20, 40, 150];
const TURNS: u32 = 1000;

/// Each entry counts to `effort` on every turn, then moves at random.
fn script(entry: usize, effort: u32) -> String {
    format!("function step() for _ = 1, {effort} do end return random(4) end -- {entry}")
}

fn contest(entries: usize, effort: u32, keys: &str) -> Folder {
    let folder = Folder::new();
    for entry in 0..entries {
        folder.write(&format!("bots/{entry}.lua"), script(entry, effort));
    }
    let top = "game = 'timing'\nentries = 'bots'\nseed = 'the benchmark has no secrets'";
    folder.write(
        "contest.toml",
        format!("{top}\n[timing]\nradius = {RADII:?}\n{keys}"),
    );
    folder
}

fn tournament(folder: &Folder, out: &str, flags: &str) -> Command {
    std::fs::remove_dir_all(folder.path(out)).ok();
    let mut command = folder.program(std::env::current_exe().unwrap().to_str().unwrap());
    command
        .env(AS_MINOS, "1")
        .args(["tournament", "contest.toml", "--out", out])
        .args(flags.split_whitespace());
    command
}

/// Prints the round whose ratio is the median.
fn report(
    name: &str,
    unit: &str,
    target: std::ops::RangeInclusive<f64>,
    mut rounds: Vec<[f64; 2]>,
) {
    rounds.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    let [above, below] = rounds[rounds.len() / 2];
    let [least, most] = [rounds[0], rounds[rounds.len() - 1]].map(|[above, below]| above / below);
    let bound = if *target.start() > 0.0 {
        format!("at least {}", target.start())
    } else {
        format!("at most {}", target.end())
    };
    let missed = if target.contains(&(above / below)) {
        ""
    } else {
        ": MISSED"
    };
    let ratio = format!("{:5.2} ({least:.2} to {most:.2})", above / below);
    println!("  {name:<44} {above:8.2} {unit} / {below:8.2} {unit} = {ratio}  {bound}{missed}");
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// What a game takes in this process, from compiling its script to its digest. `play` also checks
/// the map and finds par, so those are timed apart and taken off; a game of no turns is refused
/// just after that check.
fn bare_game(maze: &Arc<Maze>, script: &str, seed: &str, radius: u32) -> Duration {
    let mut game = TimingGame::new(
        maze.clone(),
        Plugin::from_bytes("bare", Language::Lua, script),
    );
    game.seed = seed.to_owned();
    game.rules.radius = radius;
    game.rules.max_turns = TURNS;
    let whole = time(|| assert!(game.play().is_ok()));
    game.rules.max_turns = 0;
    whole.saturating_sub(time(|| {
        assert!(game.play().is_err() && maze.par().is_some())
    }))
}

/// Makes 2,000 games of about 10 ms on this machine, on 100x100 maps. Also gives the
/// scripts' effort.
fn ten_millisecond_contest(entries: usize) -> (Folder, u32) {
    let maze = Arc::new(Maze::random(100, 100, 5, "0").unwrap());
    let usual = (0..100)
        .map(|_| bare_game(&maze, &script(0, 2000), "0", 5))
        .sum::<Duration>()
        / 100;
    let effort = (2000.0 * 0.010 / usual.as_secs_f64()) as u32;
    let maps = 2000 / entries / RADII.len();
    let keys = format!("random_maps = {maps}\nmax_turns = {TURNS}");
    (contest(entries, effort, &keys), effort)
}

fn workers() {
    let (folder, _) = ten_millisecond_contest(ENTRIES);
    let round = |_| {
        let [mut one, mut two] =
            ["1", "2"].map(|n| Sliced::start(&mut tournament(&folder, n, &format!("-j {n}"))));
        while one.run_for(Duration::from_millis(300)) && two.run_for(Duration::from_millis(150)) {}
        [one.finish(), two.finish()]
    };
    report(
        "2,000 games: one worker / two",
        "s",
        1.8..=f64::MAX,
        (0..ROUNDS).map(round).collect(),
    );
}

fn overhead() {
    let (folder, effort) = ten_millisecond_contest(ENTRIES);
    Cost::of(&mut tournament(&folder, "results", ""));
    let mut games = csv::Reader::from_path(folder.path("results/games.csv")).unwrap();
    let games: Vec<Row> = games.deserialize().map(Result::unwrap).collect();
    let round = |_| {
        let mut whole = Sliced::start(&mut tournament(&folder, "results", "-j 1"));
        let mut alone = Duration::ZERO;
        for on_one_map in games.chunks(ENTRIES * RADII.len()) {
            let seed = &on_one_map[0]["seed"];
            let maze = Arc::new(Maze::random(100, 100, 5, seed).unwrap());
            let bare = |game: &Row| {
                bare_game(
                    &maze,
                    &script(game["entry"].parse().unwrap(), effort),
                    seed,
                    game["radius"].parse().unwrap(),
                )
            };
            let slice = on_one_map.iter().map(bare).sum();
            alone += slice;
            whole.run_for(slice);
        }
        [whole.finish(), alone.as_secs_f64()]
    };
    report(
        "2,000 games: the contest / its games alone",
        "s",
        0.0..=1.1,
        (0..ROUNDS).map(round).collect(),
    );
}

/// A class of 50 plays 40 games each, so that every game gets a page.
fn site() {
    let (folder, _) = ten_millisecond_contest(50);
    let slice = Duration::from_millis(200);
    let round = |_| {
        let mut whole = Sliced::start(&mut tournament(&folder, "whole", "-j 1"));
        let mut bare = Sliced::start(&mut tournament(&folder, "bare", "-j 1 --replays 0"));
        while whole.run_for(slice) && bare.run_for(slice) {}
        [whole.finish(), bare.finish()]
    };
    report(
        "2,000 games: the default site / --replays 0",
        "s",
        0.0..=1.15,
        (0..ROUNDS).map(round).collect(),
    );
}

/// The games are as short as can be, so that the store and the standings show.
fn scale() {
    let folder = contest(ENTRIES, 0, "size = '8x8'\nmax_turns = 20");
    let cost = |games: usize| {
        let flags = format!("-j 2 --random-maps {}", games / ENTRIES / RADII.len());
        let Cost {
            seconds, peak_mib, ..
        } = Cost::of(&mut tournament(&folder, "results", &flags));
        [seconds * 1e6 / games as f64, peak_mib]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| [100_000, 10_000].map(cost)).collect();
    let figure = |index: usize| {
        rounds
            .iter()
            .map(|round| round.map(|cost| cost[index]))
            .collect()
    };
    report(
        "time per game: 100,000 games / 10,000",
        "µs",
        0.0..=1.2,
        figure(0),
    );
    report(
        "peak memory: 100,000 games / 10,000",
        "MiB",
        0.0..=1.2,
        figure(1),
    );
}

/// Each entry is a module of its own with some data, as a compiler's are, and plays
/// ten short games.
fn wasm_contest(entries: usize) -> Folder {
    let folder = Folder::new();
    for entry in 0..entries {
        let module = format!(
            r#"(module (import "minos" "random" (func $random (param i32) (result i32)))
                 (memory 1) (data (i32.const 0) "{entry} {}")
                 (func (export "step") (result i32) (call $random (i32.const 4))))"#,
            "x".repeat(20_000)
        );
        folder.write(
            &format!("bots/{entry}.wasm"),
            wat::parse_str(module).unwrap(),
        );
    }
    let top = "game = 'timing'\nentries = 'bots'\nseed = 'the benchmark has no secrets'";
    let games = "radius = [5]\nrandom_maps = 10\nsize = '8x8'\nmax_turns = 20";
    folder.write("contest.toml", format!("{top}\n[timing]\n{games}"));
    folder
}

/// This one is by CPU time, of the parent and its workers together.
fn entries() {
    let contests = [2000, 200].map(|entries| (entries, wasm_contest(entries)));
    let micros_per_game = |(entries, folder): &(usize, Folder)| {
        let mut command = tournament(folder, "results", "-j 2");
        let cost = Cost::of(command.env("MINOS_CACHE_DIR", "cache"));
        cost.cpu_seconds * 1e6 / (10 * entries) as f64
    };
    let round = |_| contests.each_ref().map(micros_per_game);
    // The first round compiles the entries, and the others find them in the cache.
    report(
        "per game, compiling: 2,000 wasm entries / 200",
        "µs",
        0.0..=1.2,
        vec![round(0)],
    );
    report(
        "per game, cached: 2,000 wasm entries / 200",
        "µs",
        0.0..=1.2,
        (0..ROUNDS).map(round).collect(),
    );
}

fn main() -> ExitCode {
    if std::env::var_os(AS_MINOS).is_some() {
        return minos::run_command_line();
    }
    let word = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let parts: [(&str, fn()); 7] = [
        ("workers", workers),
        ("overhead", overhead),
        ("site", site),
        ("scale", scale),
        ("entries", entries),
        ("hunt for hard maps", hunt::hard_maps),
        ("hunt for planted faults", hunt::planted_faults),
    ];
    for (name, run) in parts.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("\n{name}");
        run();
    }
    ExitCode::SUCCESS
}
