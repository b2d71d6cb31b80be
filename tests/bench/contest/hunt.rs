//! What `minos map hunt` finds, against as many random maps.

use crate::support::{Folder, repo};
use minos::{Language, Maze, Plugin, TimingGame, TimingOutcome};
use serde_json::Value;

const SIDE: u32 = 20;
const RADIUS: u32 = 5;
const GAMES: u32 = 1000;
const SEEDS: u32 = 5;
const MAX_TURNS: u32 = 5000;

/// Mistakes that a student could make, each as a condition under which `explorer` then fails.
const FAULTS: [(&str, &str); 5] = [
    (
        "the target is straight above",
        "target_visible() and target_dx() == 0 and target_dy() < -3",
    ),
    ("it has waited 15 turns on end", "waited >= 15"),
    (
        "it is back at the start after turn 200",
        "turn() > 200 and start_dx() == 0 and start_dy() == 0",
    ),
    ("it has made 16 moves on end one way", "straight >= 16"),
    ("a table of 600 turns is full", "turn() > 600"),
];

fn planted(condition: &str) -> String {
    let explorer = std::fs::read_to_string(repo("scripts/timing/explorer.lua")).unwrap();
    format!(
        "{explorer}
        local walk, waited, straight, last = step, 0, 0, WAIT
        function step()
          assert(not ({condition}), 'the planted fault')
          local move = walk()
          waited = move == WAIT and waited + 1 or 0
          straight = move ~= WAIT and move == last and straight + 1 or 0
          last = move
          return move
        end"
    )
}

/// Par counts as at least the maze's width, so that a target next door is no trick.
fn loss(turns: u64, par: u64) -> f64 {
    turns as f64 / par.max(SIDE.into()) as f64
}

/// How a walker does on each of as many random maps as a hunt may play.
fn on_random_maps(walker: &Plugin, seed: u32) -> impl Iterator<Item = (TimingOutcome, f64)> {
    (0..GAMES).map(move |number| {
        let maze = Maze::random(SIDE as _, SIDE as _, 5, &format!("{seed} {number}")).unwrap();
        let par = maze.par().unwrap();
        let mut game = TimingGame::new(maze, walker.clone());
        (game.rules.radius, game.rules.max_turns) = (RADIUS, MAX_TURNS);
        let record = game.play().unwrap().record;
        (record.outcome, loss(record.turns().into(), par))
    })
}

fn arguments(walker: &str, seed: u32) -> String {
    format!(
        "map hunt {walker} --size {SIDE}x{SIDE} -r {RADIUS} --max-turns {MAX_TURNS} --games {GAMES} -s {seed} -o found.json"
    )
}

/// Also gives the CPU time of the command itself, and of the workers that played its games.
fn hunt(folder: &Folder, walker: &str, seed: u32) -> (Value, [f64; 2]) {
    let out = std::fs::File::create(folder.path("found")).unwrap();
    let mut child = folder
        .command(&arguments(walker, seed))
        .arg("--json")
        .stdout(out)
        .spawn()
        .unwrap();
    // Until it is waited for, a process that has ended still shows its times.
    let fields = loop {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        let fields: Vec<_> = stat.split(' ').map(str::to_owned).collect();
        if fields[2] == "Z" {
            break fields;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    };
    assert!(child.wait().unwrap().success());
    let seconds = |field: usize| {
        fields[field..][..2]
            .iter()
            .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
            .sum()
    };
    (
        serde_json::from_str(&folder.read("found")).unwrap(),
        [seconds(13), seconds(15)],
    )
}

pub fn hard_maps() {
    let folder = Folder::new();
    for walker in ["explorer", "champion"] {
        let plugin = Plugin::load(walker).unwrap();
        let round = |seed| {
            let (found, times) = hunt(&folder, walker, seed);
            let [turns, par] = ["turns", "par"].map(|key| found[key].as_u64().unwrap());
            let worst = on_random_maps(&plugin, seed)
                .map(|(_, loss)| loss)
                .fold(0.0, f64::max);
            ([loss(turns, par), worst], times)
        };
        let (losses, times) = (0..SEEDS).map(round).unzip();
        crate::report(
            &format!("{walker}: hunted / worst random"),
            "×",
            2.0..=f64::MAX,
            losses,
        );
        crate::report(
            &format!("{walker}: the hunt's work / its games'"),
            "s",
            0.0..=0.2,
            times,
        );
    }
}

pub fn planted_faults() {
    let folder = Folder::new();
    for (name, condition) in FAULTS {
        let script = planted(condition);
        let plugin = Plugin::from_bytes("planted", Language::Lua, script.as_str());
        let by_chance =
            on_random_maps(&plugin, 0).filter(|(outcome, _)| *outcome == TimingOutcome::Fault);
        folder.write("planted.lua", &script);
        let finds: Vec<_> = (0..SEEDS)
            .map(|seed| hunt(&folder, "planted.lua", seed).0)
            .collect();
        let shown = |found: &Value| match found["outcome"] == "fault" {
            true => format!("{}x{}", found["width"], found["height"]),
            false => "MISSED".to_owned(),
        };
        let sizes: Vec<_> = finds.iter().map(shown).collect();
        println!(
            "  {name:<44} on {:3} random maps; hunted and shrunk to {}",
            by_chance.count(),
            sizes.join(", ")
        );
    }
}
