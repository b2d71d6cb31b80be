//! What a user waits for: the time of whole commands.

use crate::clock::{compare, shown};
use crate::cost::Cost;
use crate::scripts::{DOORS_IN_LUA, KERNELS, kernel};
use crate::support::{Folder, Ran};
use minos::Language;
use std::process::Command;
use std::time::Instant;

fn wall_seconds(command: &mut Command, status: i32) -> f64 {
    let start = Instant::now();
    Ran::from(command).expect(status, &[]);
    start.elapsed().as_secs_f64()
}

pub fn cache() {
    let start = |folder: &Folder| {
        wall_seconds(
            folder
                .command("run champion --max-turns 1")
                .env("MINOS_CACHE_DIR", "cache"),
            0,
        )
    };
    let warm = Folder::new();
    compare(
        "a second `run champion` / the first",
        Some(0.2),
        || start(&warm),
        || start(&Folder::new()),
    );
}

/// Each game takes about a tenth of a second, so that starting the command counts for little.
pub fn profile() {
    let calls = "local function add(a, b) return a + b end
                 function step() local sum = 0 for n = 1, 10000 do sum = add(sum, n) end return -1 end";
    let kernels = KERNELS.map(|(name, result)| (name, kernel(Language::Lua, name, result), 25));
    let others = [
        ("short calls", calls.into(), 300),
        ("door()", DOORS_IN_LUA.into(), 150),
        (
            "idle turns",
            "function step() return -1 end".into(),
            500_000,
        ),
    ];
    for (name, source, turns) in kernels.into_iter().chain(others) {
        let folder = Folder::new();
        folder.write("a.lua", source);
        let game = format!("run a.lua --size 50x50 -r 150 --max-turns {turns}");
        let cpu_seconds =
            |flag: &str| Cost::of(&mut folder.command(&format!("{game} {flag}"))).cpu_seconds;
        compare(
            &format!("{name} in Lua, --profile / without"),
            Some(3.0),
            || cpu_seconds("--profile"),
            || cpu_seconds(""),
        );
    }
}

pub fn endless_loops() {
    let loops = [
        (
            "a.lua",
            "function step() return -1 end",
            "local n = 0 while n >= 0 do n = (n + 1) % 9 end",
            "function step() BODY end",
        ),
        (
            "a.rhai",
            "fn step() { -1 }",
            "let n = 0; while n >= 0 { n = (n + 1) % 9; }",
            "fn step() { BODY }",
        ),
        (
            "a.wat",
            "(func (export \"step\"))",
            "(func $f (loop br 0)) (start $f)",
            "(func (export \"step\") (loop br 0))",
        ),
    ];
    for (file, sound_step, top_level, step) in loops {
        let time = |source: &str| {
            shown(wall_seconds(
                &mut Folder::new()
                    .write(file, source)
                    .command(&format!("run {file}")),
                1,
            ))
        };
        println!(
            "  {file:<7} in step {:>10}, before the game {:>10}",
            time(&step.replace("BODY", top_level)),
            time(&format!("{sound_step} {top_level}"))
        );
    }
}

pub fn course_grid() {
    let Ok(course) = std::env::var("MINOS_COURSE") else {
        return println!("  not measured: MINOS_COURSE is not set");
    };
    let folder = Folder::new();
    let contest = format!(
        "game = 'timing'\nentries = ['champion']\nseed = 'the same games on every run'\n[timing]\nmaps = ['{course}/maps/*.json']\n\
         radius = [5, 20, 40, 150]\nmax_frequency = ['map', 'double', 100000000]\nhelpers = false\n"
    );
    let cost = Cost::of(
        &mut folder
            .write("contest.toml", contest)
            .command("tournament contest.toml -j 1"),
    );
    let games = folder.read("results/games.csv").lines().count() - 1;
    let time = shown(cost.seconds);
    println!(
        "  {games} games of champion on one worker: {time}, and at most {:.0} MiB in a process",
        cost.peak_mib
    );
}
