//! The maps that a class hands in: checking many at once, drawing their problems, and
//! scripts as maps.

use crate::corridor;
use crate::support::{Folder, zip_of};
use serde_json::{Value, json};

const RIVER: &str = "function design() for y = 0, maze_height() - 1 do set_crossing(1, y, RIGHT, 2 + random(9)) end end";

fn column(list: &Value, key: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|each| each[key].clone())
        .collect()
}

/// Its target is outside, two perimeter doors are open, its last cell is sealed, and one door
/// is above its L.
fn map_with_five_problems() -> String {
    let mut map = corridor(&[[1, 9], [1, 0]]);
    map["end_pos"] = json!([2_000_000_000, 0]);
    map["frequencies"][0][0][0] = json!(1);
    map["frequencies"][1][0][3] = json!(2);
    map["max_frequency"] = json!(5);
    map.to_string()
}

#[test]
fn every_problem_is_given_and_the_first_is_the_one_that_stops_a_game() {
    let folder = Folder::new();
    folder.write("bad.json", map_with_five_problems());
    let ran = folder.minos("map check bad.json --json");
    let result = ran.expect(2, &[]).json();
    assert_eq!(
        column(&result["problems"], "kind"),
        json!([
            "outside",
            "open-perimeter",
            "open-perimeter",
            "sealed",
            "above-max-frequency"
        ])
    );
    assert_eq!(
        column(&result["problems"], "cell"),
        json!([[2_000_000_000, 0], [0, 0], [1, 0], [2, 0], [1, 0]])
    );
    assert_eq!(ran.stderr.lines().count(), 5);
    assert_eq!(
        folder.minos("run greedy --maze bad.json").stderr,
        format!("error: {}\n", result["problem"].as_str().unwrap())
    );
}

#[test]
fn a_flood_of_one_kind_is_counted_and_hides_no_other() {
    let mut map = corridor(&[[7, 0]; 500]);
    map["max_frequency"] = json!(7);
    let folder = Folder::new();
    let ran = folder
        .write("bad.json", map.to_string())
        .minos("map check bad.json -m 6 --json");
    let result = ran
        .expect(2, &["and 980 more problems", "sealed", "above L = 6"])
        .json();
    assert_eq!(result["problem_count"], 1000);
    assert_eq!(result["problems"].as_array().unwrap().len(), 20);
}

#[test]
fn many_maps_get_a_row_each_in_a_useful_order() {
    let [quick, slow] = [3, 20_000].map(|period| corridor(&[[period, 1]]).to_string());
    let files = [
        ("maps/group10/easy.json", &*quick),
        ("maps/group2/easy.json", &quick),
        ("maps/group2/hard.json", &slow),
        ("maps/group2/cut.json", "{"),
        ("maps/group2/report.pdf", ""),
        ("maps/group2/node_modules/package.json", "{}"),
    ];
    let folder = Folder::new();
    for (path, content) in files {
        folder.write(path, content);
    }
    folder.write("maps.zip", zip_of(&files));
    for given in [
        "maps",
        "maps.zip",
        "'maps/*/*.json'",
        "maps/group2 maps/group10/easy.json maps",
    ] {
        let result = folder
            .minos(&format!("map check {given} --json"))
            .expect(2, &[])
            .json();
        let maps = &result["maps"];
        assert_eq!(
            column(maps, "map"),
            json!(["cut", "group2/easy.json", "group10/easy.json", "hard"])
        );
        assert_eq!(column(maps, "par"), json!([null, 3, 3, 20_000]));
        assert_eq!(
            column(maps, "duplicate_of"),
            json!([null, null, "group2/easy.json", null])
        );
    }
    let phrases = [
        "cut short",
        "same map as group2/easy.json",
        "par is 20000",
        "4 maps: 3 valid, 1 not",
    ];
    folder.minos("map check maps").expect(2, &phrases);
    assert_eq!(
        folder
            .minos("map check maps/group10 easy --json")
            .expect(0, &[])
            .json()["valid"],
        true
    );
}

#[test]
fn the_maps_in_each_groups_zip_are_checked_and_a_bad_zip_gets_a_row() {
    let own = zip_of(&[("maps/easy.json", corridor(&[[3, 1]]).to_string())]);
    let folder = Folder::new();
    folder.write(
        "class.zip",
        zip_of(&[("ann.zip", &own[..]), ("bo.zip", &own[..40])]),
    );
    let ran = folder.minos("map check class.zip --json");
    let maps = &ran.expect(2, &["cut short"]).json()["maps"];
    assert_eq!(
        column(maps, "path"),
        json!(["class.zip/bo.zip", "class.zip/ann.zip/maps/easy.json"])
    );
    assert_eq!(column(maps, "valid"), json!([false, true]));
}

#[test]
fn a_par_above_the_turn_limit_is_a_warning() {
    let folder = Folder::new();
    folder.write("map.json", corridor(&[[12, 1]]).to_string());
    let warnings = |command: &str| folder.json(command)["warnings"].as_array().unwrap().len();
    assert_eq!(warnings("map check map.json --max-turns 12"), 0);
    assert_eq!(warnings("map check map.json --max-turns 11"), 1);
    assert_eq!(warnings("map new --size 9x9 -o new.json"), 0);
    for command in [
        "map new -m 5000 --size 9x9 -o new.json",
        "map check new.json",
    ] {
        folder
            .minos(command)
            .expect(0, &["warning: par is", "turn limit of 10000"]);
    }
}

#[test]
fn a_rating_is_the_game_that_run_plays() {
    let folder = Folder::new();
    folder
        .minos("map new --size 12x12 -o map.json")
        .expect(0, &[]);
    let result = folder.json("map check map.json --rate -r 2,9 --max-turns 150");
    let ratings = result["ratings"].as_array().unwrap();
    assert_eq!(ratings.len(), 6);
    for rating in ratings {
        let walker = rating["walker"].as_str().unwrap();
        let radius = &rating["radius"];
        let game = folder.json(&format!(
            "run {walker} --maze map.json -r {radius} --max-turns 150"
        ));
        assert_eq!(
            [&rating["turns"], &rating["outcome"]],
            [&game["turns"], &game["outcome"]]
        );
    }
}

#[test]
fn an_invalid_map_is_drawn_with_its_problems_marked() {
    const MARK: &str = "#ff2fe0";
    let folder = Folder::new();
    folder.write("bad.json", map_with_five_problems());
    folder
        .minos("map draw bad.json -o bad.png")
        .expect(2, &["sealed", "magenta"]);
    assert!(folder.path("bad.png").exists());
    // On a long map the frames of the last cells reach past the picture's edge.
    let mut long = corridor(&[[1, 1]; 500]);
    long["frequencies"][500][0] = json!([0, 1, 1, 1]);
    let ran = folder
        .write("long.json", long.to_string())
        .minos("map draw long.json -o long.png");
    ran.expect(2, &["magenta"]);
    assert!(folder.minos("map draw bad.json").stdout.contains(MARK));
    assert!(
        !folder
            .minos("map draw easy")
            .expect(0, &[])
            .stdout
            .contains(MARK)
    );
}

#[test]
fn a_script_is_the_map_that_map_new_makes_of_it_whatever_the_seed() {
    let folder = Folder::new();
    folder.write("river.lua", RIVER);
    folder
        .minos("map new --script river.lua --size 6x4 -o river.json")
        .expect(0, &[]);
    assert_eq!(
        folder.json("run greedy --maze river.lua --size 6x4 -s other"),
        folder.json("run greedy --maze river.json -s other")
    );
    folder
        .minos("map check river.lua")
        .expect(0, &["river is valid: 100x100"]);
    folder
        .minos("run greedy --maze river.json --size 6x4")
        .expect(2, &["river.json", "its own size"]);
    folder
        .write("out.lua", "function design()\nset_start(100, 0) end")
        .minos("run greedy --maze out.lua")
        .expect(2, &["out.lua: line 2", "outside the 100x100 map"]);
}
