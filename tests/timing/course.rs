//! Agreement with the course's own simulator. `MINOS_COURSE` is a folder with its
//! `maps` and `traces`.

use crate::support::{Folder, needs};
use minos::{Amount, Language, Maze, Plugin, TimingGame, TimingOutcome};
use serde_json::{Value, json};

/// Each map's name, L and par.
const MAPS: [(&str, u32, u64); 10] = [
    ("g1", 9, 144),
    ("g2", 9, 532),
    ("g3", 13, 440),
    ("g4", 4, 262),
    ("g5", 10, 660),
    ("g6", 1, 2574),
    ("g7", 13, 684),
    ("g9", 50, 7201),
    ("p1", 11, 900),
    ("p2", 11, 912),
];

const PROBES: [(Language, &str); 3] = [
    (Language::Lua, include_str!("probe.lua")),
    (Language::Rhai, include_str!("probe.rhai")),
    (Language::Wasm, include_str!("probe.wat")),
];

/// Makes the moves in each language, and gives what was seen on each turn and where
/// the walker ended.
pub fn probe(maze: &Maze, radius: u32, moves: &[i64]) -> (Vec<Vec<i64>>, [i32; 2], TimingOutcome) {
    let digits: String = moves
        .iter()
        .map(|answer| (answer + 1).to_string())
        .collect();
    let [lua, rhai, wasm] = PROBES.map(|(language, source)| {
        let mut game = TimingGame::new(
            maze.clone(),
            Plugin::from_bytes("probe", language, source.replace("MOVES", &digits)),
        );
        (
            game.rules.radius,
            game.rules.max_turns,
            game.budgets.step_fuel,
        ) = (radius, moves.len() as u32, Amount::UNLIMITED);
        let record = game.play().unwrap().record;
        assert_eq!(record.fault, None);
        let mut rows = vec![Vec::new(); record.turns() as usize];
        for drawing in json!(record)["journal"]["drawings"].as_array().unwrap() {
            let value = drawing["shape"]["plot"]["value"].as_f64().unwrap();
            rows[drawing["turn"].as_u64().unwrap() as usize - 1].push(value as i64);
        }
        (rows, record.position, record.outcome)
    });
    assert_eq!([&rhai, &wasm], [&lua; 2]);
    lua
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn every_turn_of_every_trace_is_matched_in_three_languages() {
    let course = needs("MINOS_COURSE");
    let files: Vec<_> = std::fs::read_dir(format!("{course}/traces"))
        .unwrap()
        .collect();
    assert!(files.len() >= 5);
    for file in files {
        let trace: Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let turns = trace["trace"].as_array().unwrap();
        let moves: Vec<_> = turns
            .iter()
            .map(|row| row["move"].as_i64().unwrap())
            .collect();
        let maze = Maze::load(format!("{course}/maps/{}", trace["map"].as_str().unwrap())).unwrap();
        let (rows, position, outcome) =
            probe(&maze, trace["radius"].as_u64().unwrap() as u32, &moves);

        let recorded = |row: &Value| {
            let offsets = ["start", "target"]
                .into_iter()
                .filter_map(|key| row[key].as_array())
                .flatten();
            let numbers = ["doors", "open", "boundary", "checksum"]
                .iter()
                .map(|key| &row[key])
                .chain(offsets);
            numbers
                .map(|number| number.as_i64().unwrap())
                .collect::<Vec<_>>()
        };
        assert_eq!(rows, turns.iter().map(recorded).collect::<Vec<_>>());
        assert_eq!(
            json!([position, outcome == TimingOutcome::Reached]),
            json!([trace["final"], trace["reached"]])
        );
    }
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn par_is_the_course_s_on_its_ten_maps() {
    let course = needs("MINOS_COURSE");
    for (name, _, par) in MAPS {
        assert_eq!(
            Maze::load(format!("{course}/maps/{name}.json"))
                .unwrap()
                .par(),
            Some(par),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn explorer_arrives_on_at_least_eight_maps_at_radius_20() {
    let course = needs("MINOS_COURSE");
    let arrives = |(name, max_frequency, _): &&(&str, u32, u64)| {
        let command =
            format!("run explorer --maze '{course}/maps/{name}.json' -m {max_frequency} -r 20");
        Folder::new().json(&command)["outcome"] == "reached"
    };
    assert!(MAPS.iter().filter(arrives).count() >= 8);
}
