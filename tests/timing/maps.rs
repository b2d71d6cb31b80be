//! `minos map`, random maps and the designed ones.

use crate::corridor;
use crate::support::{Folder, repo};
use minos::Maze;
use serde_json::{Value, json};

/// These draws are a promise to everyone who has noted down a seed.
#[test]
fn a_seed_gives_the_same_map_in_every_release() {
    let folder = Folder::new();
    let small = folder.minos("map new --size 3x2 -m 5 -s golden").json();
    assert_eq!(
        json!([small["frequencies"], small["start_pos"], small["end_pos"]]).to_string(),
        "[[[[0,0,0,3],[0,1,5,0]],[[0,0,5,0],[2,0,5,0]],[[4,0,0,3],[3,5,0,0]]],[2,0],[2,1]]"
    );
    let figures = [
        "-s 0",
        "-m 1 -s a",
        "-m 100000000 --size 9x9",
        "--closed 0.3 -s 7",
    ]
    .map(|flags| {
        let made = folder.json(&format!("map new {flags} -o map.json"));
        json!([made["par"], made["redrawn"]])
    });
    assert_eq!(
        json!(figures).to_string(),
        "[[394,113],[162,5055],[370079110509240,0],[720,1214]]"
    );
}

#[test]
fn run_plays_the_map_that_map_new_writes() {
    let folder = Folder::new();
    folder
        .minos("map new -m 3 -s x --size 20x9 -o map.json")
        .expect(0, &["20x9", "redrawn"]);
    assert_eq!(
        folder.json("run greedy --maze map.json -s x"),
        folder.json("run greedy -m 3 -s x --size 20x9")
    );
}

#[test]
fn check_and_solve_describe_a_map() {
    let folder = Folder::new();
    folder.write("map.json", corridor(&[[2, 3], [1, 4]]).to_string());
    let checked = folder.json("map check map.json");
    assert_eq!(
        [
            &checked["par"],
            &checked["worst_wait"],
            &checked["histogram"][0]["doors"]
        ],
        [8, 6, 8]
    );
    let route = json!([{"turn": 6, "move": 2, "to": [1, 0]}, {"turn": 8, "move": 2, "to": [2, 0]}]);
    assert_eq!(folder.json("map solve map.json")["route"], route);
    assert_eq!(
        folder
            .minos("map check map.json -m 3 --json")
            .expect(2, &["left door of cell (2, 0)"])
            .json()["valid"],
        false
    );
}

#[test]
fn a_picture_is_svg_or_png_and_keeps_a_name_as_text() {
    let folder = Folder::new();
    let mut map = corridor(&[[2, 3]]);
    map["name"] = json!("<script>&");
    folder
        .write("map.json", map.to_string())
        .minos("map draw map.json -o map.svg")
        .expect(0, &[]);
    assert!(
        folder.read("map.svg").starts_with("<svg") && !folder.read("map.svg").contains("<script>")
    );
    folder.minos("map draw map.json -o map.PNG").expect(0, &[]);
    assert!(
        std::fs::read(folder.path("map.PNG"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    folder
        .minos("map draw map.json -o map.gif")
        .expect(2, &[".svg or .png"]);
}

#[test]
fn a_map_script_gives_the_same_map_in_lua_and_rhai() {
    let folder = Folder::new();
    folder.write(
        "m.lua",
        "function design() set_crossing(0, 0, RIGHT, 1 + random(9)) set_target(1, 0) end",
    );
    folder.write(
        "m.rhai",
        "fn design() { set_crossing(0, 0, RIGHT, 1 + random(9)); set_target(1, 0); }",
    );
    let [lua, rhai] = ["lua", "rhai"].map(|suffix| {
        folder
            .minos(&format!("map new --script m.{suffix} --size 2x2"))
            .json()
    });
    assert_eq!((&lua, &lua["end_pos"]), (&rhai, &json!([1, 0])));

    folder.write(
        "sealed.lua",
        "function design() set_door(0, 0, RIGHT, 0) set_door(0, 0, DOWN, 0) end",
    );
    folder
        .minos("map new --script sealed.lua")
        .expect(2, &["sealed.lua", "cell (0, 0)", "join_regions()"]);
    folder.write("out.lua", "function design() set_start(100, 0) end");
    folder
        .minos("map new --script out.lua")
        .expect(1, &["out.lua:1", "outside the 100x100 map"]);
}

#[test]
fn the_built_in_maps_are_what_their_scripts_make() {
    for name in ["easy", "medium", "difficult"] {
        let made = Folder::new().minos(&format!(
            "map new --script '{}'",
            repo(&format!("maps/{name}.lua"))
        ));
        assert!(
            Maze::from_json(made.stdout.as_bytes()).unwrap() == Maze::load(name).unwrap(),
            "{name} is stale"
        );
    }
}

#[test]
fn turns_over_par_rise_from_easy_to_difficult() {
    let over_par =
        |result: Value| result["turns"].as_f64().unwrap() / result["par"].as_f64().unwrap();
    for (walker, radius) in ["explorer", "champion"]
        .into_iter()
        .flat_map(|walker| [(walker, 5), (walker, 20), (walker, 40)])
    {
        let play =
            |map| over_par(Folder::new().json(&format!("run {walker} --maze {map} -r {radius}")));
        let ratios = ["easy", "medium", "difficult"].map(play);
        assert!(
            ratios[0] < ratios[1] && ratios[1] < ratios[2],
            "{walker} at {radius}: {ratios:?}"
        );
    }
}
