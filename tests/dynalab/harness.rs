//! Writes small plugins in any language, and plays them. Every replay is verified on the way.

use crate::support::{Folder, Ran};
use minos::Replay;
use serde_json::Value;
use std::collections::BTreeSet;

pub const LANGUAGES: [&str; 3] = ["lua", "rhai", "wat"];

/// One role's file.
#[derive(Clone)]
pub struct Script {
    language: &'static str,
    source: String,
}

pub fn lua(source: impl Into<String>) -> Script {
    Script {
        language: "lua",
        source: source.into(),
    }
}

pub fn rhai(source: impl Into<String>) -> Script {
    Script {
        language: "rhai",
        source: source.into(),
    }
}

pub fn wat(source: impl Into<String>) -> Script {
    Script {
        language: "wat",
        source: source.into(),
    }
}

pub fn idle_runner() -> Script {
    lua("function step() end")
}

pub fn idle_keeper() -> Script {
    lua("function initiate() end function transform() end")
}

/// A script that makes the calls `first` in its pre-game function, and one list of `turns` in each
/// later call. A list is like `switch_wall(3) fill_holes()`.
pub fn calling(
    language: &str,
    [pre_game, each_turn]: [&str; 2],
    first: &str,
    turns: &[String],
) -> Script {
    let guarded = |guard: fn(usize, &str) -> String| -> String {
        (1..)
            .zip(turns)
            .map(|(number, calls)| guard(number, calls))
            .collect()
    };
    match language {
        "lua" => lua(format!(
            "local n = 0\nfunction {pre_game}() {first} end\nfunction {each_turn}() n = n + 1\n{}end",
            guarded(|number, calls| format!("if n == {number} then {calls} end\n"))
        )),
        "rhai" => rhai(format!(
            "let n = 0;\nfn {pre_game}() {{ {} }}\nfn {each_turn}() {{ n += 1;\n{}}}",
            first.replace(')', ");"),
            guarded(|number, calls| format!(
                "if n == {number} {{ {} }}\n",
                calls.replace(')', ");")
            ))
        )),
        _ => wat(format!(
            r#"(module {} (global $n (mut i32) (i32.const 0))
               (func (export "{pre_game}") {})
               (func (export "{each_turn}") (global.set $n (i32.add (global.get $n) (i32.const 1))) {}))"#,
            wat_imports(&format!("{first} {}", turns.join(" "))),
            wat_calls(first),
            guarded(|number, calls| format!(
                "(if (i32.eq (global.get $n) (i32.const {number})) (then {}))",
                wat_calls(calls)
            ))
        )),
    }
}

pub const RUNNER: [&str; 2] = ["setup", "step"];
pub const KEEPER: [&str; 2] = ["initiate", "transform"];

fn parsed(calls: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    let calls = calls
        .split(')')
        .filter_map(|call| call.trim().split_once('('));
    calls.map(|(name, arguments)| {
        (
            name,
            arguments
                .split(',')
                .filter(|word| !word.is_empty())
                .collect(),
        )
    })
}

fn wat_imports(calls: &str) -> String {
    let import = |(name, arguments): (&str, Vec<&str>)| {
        let is_command = [
            "route_add",
            "switch_wall",
            "set_wall_on",
            "set_wall_off",
            "fill_holes",
        ]
        .contains(&name);
        let parameters = " i32".repeat(arguments.len());
        let result = if is_command { "" } else { "i32" };
        format!(r#"(import "minos" "{name}" (func ${name} (param{parameters}) (result {result})))"#)
    };
    parsed(calls)
        .map(import)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn wat_calls(calls: &str) -> String {
    let call = |(name, arguments): (&str, Vec<&str>)| {
        let arguments: String = arguments
            .iter()
            .map(|number| format!("(i32.const {number})"))
            .collect();
        // The branch discards any result.
        format!("(block (call ${name} {arguments}) (br 0))")
    };
    parsed(calls).map(call).collect()
}

/// A runner that commits these routes, written as `RRD`, or as digits.
pub fn routes(language: &str, routes: &[&str]) -> Script {
    let add = |letter: char| {
        format!(
            "route_add({}) ",
            "LURD".find(letter).unwrap_or_else(|| letter as usize - 48)
        )
    };
    calling(
        language,
        RUNNER,
        "",
        &routes
            .iter()
            .map(|route| route.chars().map(add).collect())
            .collect::<Vec<_>>(),
    )
}

/// A keeper that makes these grids, the first in `initiate`.
pub fn grids(language: &str, pictures: &[&str]) -> Script {
    let mut last = digits(pictures[0]).replace('1', "0");
    let switches = |picture: &&str| {
        let before = std::mem::replace(&mut last, digits(picture));
        let differing = before
            .chars()
            .zip(last.chars())
            .enumerate()
            .filter(|(_, (old, new))| old != new);
        differing
            .map(|(cell, _)| format!("switch_wall({cell}) "))
            .collect()
    };
    let calls: Vec<String> = pictures.iter().map(switches).collect();
    calling(language, KEEPER, &calls[0], &calls[1..])
}

/// `S11/011/00A` as results show it.
pub fn digits(picture: &str) -> String {
    picture.replace(['S', 'A'], "0").replace('/', "")
}

pub struct Played {
    pub ran: Ran,
    pub replay: Value,
}

/// Runs `minos duel`, and verifies its replay.
#[track_caller]
pub fn duel(folder: &Folder, arguments: &str) -> Played {
    let ran = folder.minos(&format!("duel {arguments} --replay duel.replay"));
    assert!(ran.status < 2, "{ran:?}");
    let replay = Replay::load(folder.path("duel.replay")).unwrap();
    replay.verify().unwrap();
    Played {
        ran,
        replay: serde_json::to_value(replay).unwrap(),
    }
}

/// Writes two roles, and gives the player's name on the command line.
pub fn player(folder: &Folder, name: &str, runner: &Script, keeper: &Script) -> String {
    let file = |role: &str, script: &Script| {
        let file = format!("{name}-{role}.{}", script.language);
        folder.write(&file, &script.source);
        file
    };
    format!("{}+{}", file("runner", runner), file("keeper", keeper))
}

/// One labyrinth's line of `--json`, with its `record` from the replay and the duel's
/// exit `status`.
#[track_caller]
pub fn labyrinth(runner: &Script, keeper: &Script, flags: &str) -> Value {
    let folder = Folder::new();
    let first = player(&folder, "a", runner, &idle_keeper());
    let second = player(&folder, "b", &idle_runner(), keeper);
    let Played { ran, replay } = duel(&folder, &format!("{first} {second} {flags} --json"));
    let mut result = ran.json()["labyrinths"][0].clone();
    assert_eq!(result["runner"], "a-runner+a-keeper");
    result["record"] = replay["labyrinths"][0]["record"].clone();
    result["status"] = ran.status.into();
    result
}

/// One key of every turn.
pub fn each_turn(labyrinth: &Value, key: &str) -> Value {
    list(&labyrinth["record"]["turns"])
        .iter()
        .map(|turn| turn[key].clone())
        .collect()
}

/// The first grid, and the grid after each turn.
pub fn history(labyrinth: &Value) -> Vec<Vec<bool>> {
    let mut walls: Vec<_> = labyrinth["record"]["initial"]
        .as_str()
        .unwrap()
        .chars()
        .map(|cell| cell == '1')
        .collect();
    let mut grids = vec![walls.clone()];
    for changes in list(&each_turn(labyrinth, "changes")) {
        list(changes)
            .iter()
            .for_each(|cell| walls[number(cell)] ^= true);
        grids.push(walls.clone());
    }
    grids
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The lines that `runner` or `keeper` printed.
pub fn log<'a>(labyrinth: &'a Value, role: &str) -> Vec<&'a str> {
    let lines = list(&labyrinth["record"][format!("{role}_journal")]["log"]);
    lines
        .iter()
        .map(|line| line["text"].as_str().unwrap())
        .collect()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Asserts that a result has at least these keys and values.
#[track_caller]
pub fn check(labyrinth: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&labyrinth[key], value, "{key} of {labyrinth}");
    }
}

/// Asserts that this role, and no other plugin, faulted so.
#[track_caller]
pub fn check_fault(labyrinth: &Value, role: &str, kind: &str, phrases: &[&str]) {
    let fault = &labyrinth["record"]["fault"];
    check(
        labyrinth,
        serde_json::json!({"outcome": format!("{role}-fault"), "status": 1}),
    );
    assert_eq!(fault["kind"], kind, "{fault}");
    assert!(fault["plugin"].as_str().unwrap().ends_with(role), "{fault}");
    for phrase in phrases {
        assert!(
            fault.to_string().contains(phrase),
            "no `{phrase}` in {fault}"
        );
    }
}
