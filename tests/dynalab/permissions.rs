//! What each role may call and remember.

use crate::harness::*;
use serde_json::json;

const GRANTS: [&str; 6] = ["set_wall", "turn", "memory", "position", "path", "random"];
const SMALL: &str = "--size 3 --max-turns 2";

#[test]
fn a_keeper_needs_each_grant_in_every_language() {
    let calls = [
        ("set_wall_on(1)", "set_wall"),
        ("set_wall_off(1)", "set_wall"),
        ("turn()", "turn"),
        ("runner_position()", "position"),
        ("runner_path_len()", "path"),
        ("runner_path(0)", "path"),
        ("random(2)", "random"),
    ];
    for language in LANGUAGES {
        for (call, grant) in calls {
            let keeper = calling(language, KEEPER, "", &[call.into()]);
            let others = GRANTS
                .map(|other| if other == grant { "" } else { other })
                .join(",");
            let denied = labyrinth(
                &idle_runner(),
                &keeper,
                &format!("{SMALL} --keeper-may {others}"),
            );
            check_fault(
                &denied,
                "keeper",
                "forbidden",
                &[&format!("`{grant}` in the rule `keeper_may`")],
            );
            check(&denied, json!({"time": 0.5}));
            check(
                &labyrinth(
                    &idle_runner(),
                    &keeper,
                    &format!("{SMALL} --keeper-may {grant}"),
                ),
                json!({"status": 0}),
            );
        }
    }
}

#[test]
fn every_other_source_of_chance_needs_the_grant_too() {
    let wasi = wat(r#"(module
        (import "wasi_snapshot_preview1" "random_get" (func $get (param i32 i32) (result i32)))
        (memory (export "memory") 1)
        (func (export "transform") (drop (call $get (i32.const 0) (i32.const 4)))))"#);
    for keeper in [
        lua("function initiate() math.random() end function transform() math.random() end"),
        wasi,
    ] {
        let denied = labyrinth(&idle_runner(), &keeper, SMALL);
        check_fault(
            &denied,
            "keeper",
            "forbidden",
            &["`random` in the rule `keeper_may`"],
        );
        check(&denied, json!({"time": 0.5}));
        check(
            &labyrinth(
                &idle_runner(),
                &keeper,
                &format!("{SMALL} --keeper-may random"),
            ),
            json!({"status": 0}),
        );
    }
}

#[test]
fn initiate_may_always_draw_and_set_walls_and_a_runner_may_always_draw() {
    for language in LANGUAGES {
        let keeper = calling(
            language,
            KEEPER,
            "random(5) set_wall_on(1) set_wall_on(2) set_wall_off(2)",
            &[],
        );
        let runner = calling(language, RUNNER, "", &["random(5)".into()]);
        let result = labyrinth(&runner, &keeper, &format!("{SMALL} --preset newcomer"));
        check(&result, json!({"status": 0, "grid": "010000000"}));
    }
}

#[test]
fn a_runner_is_refused_what_its_role_or_the_rules_deny() {
    let cases = [
        ("switch_wall(1)", "", "keeper's role"),
        ("path_exists(0,8)", "--no-help", "`helpers`"),
        ("route_shortest(0,8)", "--no-help", "`helpers`"),
        ("past_wall(0,1)", "--no-help", "`helpers`"),
        ("past_wall(0,1)", "--runner-memory false", "`runner_memory`"),
        ("turn()", "--runner-memory false", "`runner_memory`"),
    ];
    for language in LANGUAGES {
        for (call, flags, rule) in cases {
            let runner = calling(language, RUNNER, "", &[call.into()]);
            let result = labyrinth(&runner, &idle_keeper(), &format!("{SMALL} {flags}"));
            check_fault(&result, "runner", "forbidden", &[rule]);
            check(&result, json!({"time": 4.0}));
        }
    }
}

#[test]
fn a_keeper_cannot_steer_the_runner_but_keeps_its_searches_without_help() {
    for language in LANGUAGES {
        let keeper = calling(
            language,
            KEEPER,
            "",
            &[
                "path_exists(0,8) exit_path_exists()".into(),
                "route_add(2)".into(),
            ],
        );
        let result = labyrinth(&idle_runner(), &keeper, &format!("{SMALL} --no-help"));
        check_fault(&result, "keeper", "forbidden", &["runner's role"]);
        check(&result, json!({"time": 1.5}));
    }
}

#[test]
fn a_forbidden_call_cannot_be_caught() {
    for keeper in [
        lua("function transform() pcall(turn) end"),
        rhai("fn transform() { try { turn(); } catch { } }"),
    ] {
        check_fault(
            &labyrinth(&idle_runner(), &keeper, "--preset newcomer"),
            "keeper",
            "forbidden",
            &["`turn`"],
        );
    }
}

#[test]
fn a_role_without_memory_is_on_its_first_call_every_turn() {
    for language in LANGUAGES {
        let runner = routes(language, &["R", "D"]);
        let keeper = grids(language, &["S00/000/00A", "S00/000/10A"]);
        let result = labyrinth(
            &runner,
            &keeper,
            &format!("{SMALL} --runner-memory false --keeper-may none"),
        );
        assert_eq!(each_turn(&result, "route"), json!([[2], [2]]));
        assert_eq!(each_turn(&result, "changes"), json!([[6], [6]]));
    }
}

#[test]
fn a_runner_without_memory_has_no_setup_and_cannot_read_the_turn_from_its_fuel() {
    let runner = lua("function setup() error('called') end function step() print(fuel_left()) end");
    let result = labyrinth(
        &runner,
        &idle_keeper(),
        &format!("{SMALL} --runner-memory false --total-fuel 1M"),
    );
    let lines = log(&result, "runner");
    assert_eq!(lines, [lines[0]; 2]);
}
