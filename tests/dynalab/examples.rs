//! The worked examples of docs/dynalab.md, in each language. Turn 1 puts the runner in place; turn
//! 2 is the example.

use crate::harness::*;
use serde_json::{Value, json};

#[track_caller]
fn example(
    (before, approach): (&str, &str),
    after: &str,
    route: &str,
    flags: &str,
    expected: Value,
) {
    for language in LANGUAGES {
        let runner = routes(language, &[approach, route]);
        let keeper = grids(language, &[before, before, after]);
        let mut result = labyrinth(&runner, &keeper, &format!("--size 3 --max-turns 2 {flags}"));
        for key in ["bump", "refused"] {
            result[key] = each_turn(&result, key)[1].clone();
        }
        check(&result, expected.clone());
    }
}

fn escaped(bump: Option<u32>) -> Value {
    json!({"outcome": "escaped", "turn": 2, "time": 2.0, "position": 8, "bump": bump})
}

fn stays(position: u32, bump: Option<u32>) -> Value {
    json!({"outcome": "turn-limit", "time": 3.0, "position": position, "bump": bump})
}

#[test]
fn todays_path_is_shut_and_tomorrows_escapes() {
    example(
        ("S11/011/00A", ""),
        "S00/100/11A",
        "DDRR",
        "",
        stays(0, None),
    );
    example(
        ("S11/011/00A", ""),
        "S00/100/11A",
        "RRDDLL",
        "",
        escaped(None),
    );
}

#[test]
fn a_bump_prefers_the_cell_nearer_to_the_exit() {
    example(
        ("S11/011/00A", "D"),
        "S00/100/11A",
        "RD",
        "",
        escaped(Some(4)),
    );
    example(
        ("S11/011/00A", "D"),
        "S00/100/11A",
        "DRR",
        "",
        stays(4, Some(4)),
    );
}

#[test]
fn a_bump_then_prefers_the_lowest_index_and_the_edge_ends_a_walk() {
    example(
        ("S00/000/00A", "RD"),
        "S00/010/00A",
        "RD",
        "",
        stays(5, Some(5)),
    );
}

#[test]
fn a_bump_never_lands_on_the_exit() {
    example(
        ("S11/011/00A", "DDR"),
        "S00/110/11A",
        "",
        "",
        stays(5, Some(5)),
    );
}

#[test]
fn a_runner_that_is_sealed_in_is_bumped_out() {
    example(
        ("S00/000/00A", "DD"),
        "S00/110/01A",
        "",
        "",
        stays(0, Some(0)),
    );
}

#[test]
fn a_keeper_that_leaves_no_path_loses_unless_it_fills_holes() {
    let lost = json!({"outcome": "keeper-fault", "time": 1.5, "status": 1});
    example(("S00/010/00A", "RRD"), "S01/010/10A", "", "", lost);
    for language in LANGUAGES {
        let keeper = calling(
            language,
            KEEPER,
            "switch_wall(4)",
            &["switch_wall(2) switch_wall(6) fill_holes()".into()],
        );
        let result = labyrinth(&idle_runner(), &keeper, "--size 3 --max-turns 1");
        check(
            &result,
            json!({"outcome": "turn-limit", "grid": digits("S00/010/10A")}),
        );
    }
}

#[test]
fn one_change_too_many_moves_nothing() {
    let unmoved =
        json!({"outcome": "escaped", "grid": digits("S11/011/00A"), "refused": 7, "status": 0});
    example(
        ("S11/011/00A", ""),
        "S00/100/11A",
        "DDRR",
        "--changes-per-turn 6",
        unmoved,
    );
    example(
        ("S11/011/00A", ""),
        "S00/100/11A",
        "DDRR",
        "--changes-per-turn 7",
        stays(0, None),
    );
}

#[test]
fn a_wall_that_fill_holes_reopens_costs_nothing() {
    for language in LANGUAGES {
        let turns = [
            "switch_wall(1) fill_holes()".into(),
            "switch_wall(6)".into(),
        ];
        let keeper = calling(language, KEEPER, "switch_wall(3) switch_wall(4)", &turns);
        let result = labyrinth(
            &idle_runner(),
            &keeper,
            "--size 3 --max-turns 2 --change-stock 1",
        );
        assert_eq!(each_turn(&result, "changes"), json!([[], [6]]));
        assert_eq!(each_turn(&result, "refused"), json!([0, 0]));
    }
}
