//! Reading, making and solving maps.

use crate::clock::{compare, seconds};
use minos::Maze;
use serde::Serialize;
use serde_json::{Serializer, Value, json, ser::PrettyFormatter};

/// A random map as JSON, with its target in the last corner.
pub fn random_map(side: u32, start: [u32; 2]) -> Value {
    let mut map: Value =
        serde_json::from_str(&Maze::random(side, side, 9, "0").unwrap().to_json()).unwrap();
    map["start_pos"] = json!(start);
    map["end_pos"] = json!([side - 1, side - 1]);
    map
}

pub fn loading() {
    // Indented as the course's maps are.
    let mut file = Vec::new();
    random_map(100, [0, 0])
        .serialize(&mut Serializer::with_formatter(
            &mut file,
            PrettyFormatter::with_indent(b"    "),
        ))
        .unwrap();
    compare(
        &format!(
            "loading and checking {:.1} MB / serde_json",
            file.len() as f64 / 1e6
        ),
        Some(1.0),
        || seconds(|| Maze::from_json(&file).unwrap()),
        || seconds(|| serde_json::from_slice::<Value>(&file).unwrap()),
    );
}

pub fn scaling() {
    let [large, small] = [1000, 100].map(|side| {
        let file = random_map(side, [0, 0]).to_string();
        (side, Maze::from_json(file.as_bytes()).unwrap(), file)
    });
    type Work = fn(&(u32, Maze, String)) -> f64;
    let jobs: [(&str, Work); 3] = [
        ("new", |&(side, ..)| {
            seconds(|| Maze::random(side, side, 9, "0").unwrap().to_json())
        }),
        ("check", |(.., file)| {
            seconds(|| Maze::from_json(file.as_bytes()).unwrap())
        }),
        ("solve", |(_, maze, _)| seconds(|| maze.par())),
    ];
    for (name, work) in jobs {
        compare(
            &format!("map {name} per cell, 1000x1000 / 100x100"),
            Some(2.0),
            || work(&large) / 1e6,
            || work(&small) / 1e4,
        );
    }
}
