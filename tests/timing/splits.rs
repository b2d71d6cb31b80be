//! Where a walk lost its turns, and variants of maps.

use crate::support::Folder;
use serde_json::{Value, json};

/// An open corridor of 20 cells, with par 19.
fn corridor() -> Folder {
    let folder = Folder::new();
    folder
        .write("open.lua", "function design() end")
        .minos("map new --script open.lua --size 20x1 -o corridor.json")
        .expect(0, &[]);
    folder
}

#[test]
fn the_turns_over_par_are_split_where_the_target_is_first_seen() {
    let folder = corridor();
    let dawdler = "function step() return (turn() <= 3 or turn() >= 20 and turn() < 25) and WAIT or RIGHT end";
    let run = "run bot.lua --maze corridor.json -r 4";
    let game = folder.write("bot.lua", dawdler).json(run);
    assert_eq!(game["turns"], 19 + 3 + 5);
    assert_eq!(
        game["split"],
        json!({"sighting": 19, "search": 3, "approach": 5, "seen": 1.0})
    );
    folder
        .minos(run)
        .expect(0, &["3 turns in the search and 5 in the approach"]);

    let cut_short = format!("{run} --max-turns 6");
    assert_eq!(
        folder.json(&cut_short)["split"],
        json!({"sighting": null, "search": 3, "approach": 0, "seen": 0.35})
    );
    folder
        .minos(&cut_short)
        .expect(0, &["35.0% of the maze, but never the target"]);
}

#[test]
fn a_walker_that_is_tuned_to_its_map_is_shown_up_by_the_variants() {
    let folder = corridor();
    folder.write("tuned.lua", "function step() return RIGHT end");
    let flags = "tuned.lua explorer --maze corridor.json -r 4,30 --max-turns 200 --by-map --vary";
    let [bench, compared] =
        ["bench", "compare"].map(|command| folder.json(&format!("{command} {flags}")));
    assert_eq!(
        [&bench["by_map"], &bench["varied"]],
        [&compared["by_map"], &compared["varied"]]
    );
    let scores = |walker: usize| {
        ["given", "mirrored", "turned", "swapped"]
            .map(|key| bench["varied"][walker][key].as_f64().unwrap())
    };
    assert_eq!(scores(0), [1.0, 0.0, 0.0, 0.0]);
    assert!(scores(1).iter().all(|&score| score > 0.9), "{bench}");
    assert_eq!(
        bench["rows"][0]["score"], 1.0,
        "variants are reported apart"
    );

    let rows = bench["by_map"].as_array().unwrap();
    assert_eq!(rows.len(), 2 * 5 * 2);
    let is_wanted = |row: &&Value| row["variant"] == "other-ends" && row["walker"] == "explorer";
    let row = rows.iter().find(is_wanted).unwrap();
    let game = folder.json("run explorer --maze corridor.json --variant other-ends -r 4");
    assert_eq!(
        [row["par"].as_f64(), row["search"].as_f64()],
        [game["par"].as_f64(), game["split"]["search"].as_f64()]
    );

    folder
        .minos(&format!("bench {flags}"))
        .expect(0, &["corridor, mirrored", "Other ends"]);
    folder
        .minos("bench explorer --size 5x5 --vary")
        .expect(2, &["needs a map file"]);
    folder
        .minos("bench sleuth --by-map")
        .expect(2, &["for the Timing maze"]);
}
