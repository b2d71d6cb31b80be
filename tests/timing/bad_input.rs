//! Each mistake gets one message that names the file, the place and the cause.

use crate::corridor;
use crate::support::Folder;
use serde_json::{Value, json};

#[track_caller]
fn refused(map: impl AsRef<[u8]>, flags: &str, phrases: &[&str]) {
    let ran = Folder::new()
        .write("bad.json", map)
        .minos(&format!("run greedy --maze bad.json {flags}"));
    ran.expect(2, phrases).expect(2, &["bad.json"]);
    assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""));
}

fn edited(pointer: &str, value: Value) -> String {
    let mut map = corridor(&[[1, 2], [3, 1]]);
    *map.pointer_mut(pointer).unwrap() = value;
    map.to_string()
}

#[test]
fn a_missing_empty_or_cut_map() {
    Folder::new()
        .minos("run greedy --maze none.json")
        .expect(2, &["none.json", "no such file"]);
    refused("", "", &["empty"]);
    refused(
        &corridor(&[[1, 1]]).to_string()[..40],
        "",
        &["cut short", "line 1"],
    );
}

#[test]
fn a_misshapen_map() {
    refused("// a map\n{}", "", &["not valid JSON", "line 1"]);
    refused("[1, 2]", "", &["an object with frequencies"]);
    refused(
        r#"{"start_pos": [0, 0]}"#,
        "",
        &["`frequencies` is missing"],
    );
    refused(
        edited("/frequencies/1/0", json!([1, 0, 1])),
        "",
        &["cell (1, 0)", "3 frequencies"],
    );
    refused(
        edited("/frequencies/1", json!([])),
        "",
        &["frequencies[1]", "0 cells"],
    );
    refused(
        edited("/frequencies/1/0/2", json!(-3)),
        "",
        &["right door of cell (1, 0)", "-3"],
    );
    refused(
        edited("/frequencies/1/0/2", json!(1.5)),
        "",
        &["right door of cell (1, 0)", "1.5"],
    );
    refused(
        edited("/frequencies/1/0/0", json!("2")),
        "",
        &["left door of cell (1, 0)"],
    );
    refused(edited("/start_pos", json!([1])), "", &["start_pos"]);
}

#[test]
fn a_map_that_breaks_the_rules() {
    refused(
        edited("/frequencies/1/0/1", json!(4)),
        "",
        &["up door of cell (1, 0)", "perimeter"],
    );
    refused(
        edited("/frequencies/2/0/0", json!(0)),
        "",
        &["cell (2, 0)", "sealed"],
    );
    refused(
        edited("/start_pos", json!([2, 0])),
        "",
        &["start is on the target", "(2, 0)"],
    );
    refused(
        edited("/end_pos", json!([3, 0])),
        "",
        &["end_pos (3, 0) is outside the 3x1 map"],
    );
    refused(
        corridor(&[[1, 2], [3, 1]]).to_string(),
        "-m 2",
        &["right door of cell (1, 0)", "above L = 2"],
    );
}

#[test]
fn swapped_axes_get_a_hint() {
    refused(edited("/end_pos", json!([0, 2])), "", &["swapped"]);
    let by_rows = json!([[[0, 0, 1, 0], [1, 0, 1, 0], [1, 0, 0, 0]]]);
    refused(
        json!({"frequencies": by_rows, "start_pos": [0, 0], "end_pos": [0, 2]}).to_string(),
        "",
        &["swapped"],
    );
    refused(edited("/frequencies", by_rows), "", &["swapped"]);
}

#[test]
fn a_map_that_is_too_large_or_too_new() {
    refused(corridor(&[[1, 1]; 2000]).to_string(), "", &["up to 2000"]);
    refused(r#"{"minos_map": 2}"#, "", &["newer Minos"]);
    Folder::new()
        .minos("run greedy --size 2001x5")
        .expect(2, &["up to 2000"]);
}

#[test]
fn a_strategy_of_no_known_kind() {
    let folder = Folder::new();
    folder
        .write("player.java", "")
        .minos("run player.java")
        .expect(2, &["player.java", "unknown suffix `.java`"]);
    folder
        .minos("run none.lua")
        .expect(2, &["none.lua", "no such file"]);
    folder
        .minos("run exporer")
        .expect(2, &["did you mean `explorer`?"]);
}

#[test]
fn a_strategy_without_step() {
    for (file, source) in [
        ("a.lua", "local function step() end"),
        ("a.rhai", "fn step(x) {}"),
        ("a.wat", "(module)"),
    ] {
        let ran = Folder::new()
            .write(file, source)
            .minos(&format!("run {file} --json"));
        assert_eq!(
            ran.expect(1, &[file, "there is no `step` function"]).json()["fault"]["kind"],
            "load"
        );
    }
}
