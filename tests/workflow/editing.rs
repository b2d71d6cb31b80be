//! `--watch`, `--swap` and `--profile`.

use crate::support::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

#[test]
fn watch_plays_again_at_each_save_and_survives_a_broken_one() {
    let folder = Folder::new();
    let waits_until =
        |turn| format!("function step() return turn() < {turn} and WAIT or RIGHT end");
    let map = json!({"frequencies": [[[0, 0, 1, 0]], [[1, 0, 0, 0]]], "start_pos": [0, 0], "end_pos": [1, 0]});
    folder
        .write("a.lua", waits_until(9))
        .write("map.json", map.to_string());
    let mut command = folder.command("run a.lua --maze map.json --watch");
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (stderr, (sender, lines)) = (child.stderr.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(stderr)
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    let shows = |phrase: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok())
            .any(|line| line.contains(phrase))
    };

    let mut shown = vec![shows("Waiting for a save")];
    let saves = [
        (waits_until(5), "turns 9 → 5 (-4)"),
        ("function step(".into(), "error[load]"),
        (waits_until(7), "turns 5 → 7 (+2)"),
    ];
    for (source, phrase) in saves {
        std::fs::rename(
            folder.write("a.lua.tmp", source).path("a.lua.tmp"),
            folder.path("a.lua"),
        )
        .unwrap();
        shown.push(shows(phrase));
    }
    folder.write("a.lua", waits_until(2));
    shown.push(shows("turns 7 → 2"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(shown, [true; 5]);
}

#[test]
fn swap_hands_over_the_game_and_its_notebook() {
    let folder = Folder::new();
    folder.write(
        "first.wat",
        r#"(func (export "step") (result i32) i32.const -1)"#,
    );
    folder.write(
        "second.rhai",
        "fn step() { print(`${turn()} knows ${door_period(0, 0, RIGHT)}`); WAIT }",
    );
    folder.write(
        "map.json",
        json!({"frequencies": [[[0, 0, 6, 0]], [[1, 0, 0, 0]]], "start_pos": [0, 0], "end_pos": [1, 0]}).to_string(),
    );
    let ran =
        folder.minos("run first.wat --maze map.json -m 9 --swap 8:second.rhai --swap 9:greedy --swap 99:explorer");
    ran.expect(
        0,
        &[
            "8 knows 6",
            "first then second then greedy reached the target on turn 12",
        ],
    );
    assert_eq!(ran.stderr.lines().count(), 1);
    folder
        .minos("run first.wat --swap greedy")
        .expect(2, &["TURN:STRATEGY"]);
}

#[test]
fn a_profile_accounts_for_the_fuel_by_function_line_and_host_call() {
    let scripts = [
        (
            "a.lua",
            "local function heavy()\n for _ = 1, 500 do turn() end\nend\nfunction step() heavy() return WAIT end",
        ),
        (
            "a.rhai",
            "fn heavy() {\n for i in 0..500 { turn(); }\n}\nfn step() { heavy(); WAIT }",
        ),
        (
            "a.wat",
            r#"(import "minos" "turn" (func $turn (result i32)))
               (func $heavy (local $i i32) (loop (drop (call $turn))
                 (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 500)))))
               (func (export "step") (result i32) (call $heavy) (i32.const -1))"#,
        ),
    ];
    for (file, source) in scripts {
        let result = Folder::new()
            .write(file, source)
            .json(&format!("run {file} --max-turns 4 --profile"));
        let profile = &result["profile"];
        let fuel = |value: &Value| value.as_u64().unwrap();
        assert_eq!(profile["functions"][0]["name"], "heavy");
        assert_eq!(
            profile["lines"][0]["line"],
            if file == "a.wat" {
                json!(null)
            } else {
                json!(2)
            }
        );
        assert_eq!(
            profile["host_calls"],
            json!([{"name": "turn", "calls": 2000, "fuel": 20_000}])
        );
        let listed: u64 = profile["functions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|function| fuel(&function["fuel"]))
            .sum();
        assert_eq!(
            listed,
            fuel(&result["fuel"]["setup"]) + fuel(&result["fuel"]["steps"]),
            "{file}"
        );
    }
}

/// Lua gives a freed function's address to the next that it loads.
#[test]
fn a_lua_profile_keeps_apart_functions_that_come_and_go() {
    let source = r#"function step()
    for round = 1, 20 do
      load("for _ = 1, 100 do end", "@short")()
      collectgarbage()
      load("for _ = 1, 900 do end", "@long")()
      collectgarbage()
    end
    return WAIT
  end"#;
    let result = Folder::new()
        .write("a.lua", source)
        .json("run a.lua --max-turns 2 --profile");
    let lines = result["profile"]["lines"].as_array().unwrap();
    let fuel_in = |file: &str| {
        let line = lines.iter().find(|line| line["file"] == file);
        line.unwrap()["fuel"].as_u64().unwrap()
    };
    // Each round of a loop is one instruction, which costs 3.
    assert_eq!(fuel_in("long") - fuel_in("short"), 2 * 20 * 800 * 3);
}
