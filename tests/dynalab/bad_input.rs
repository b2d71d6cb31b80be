//! Mistakes get a clear message, and cost only the plugin that made them.

use crate::harness::*;
use crate::support::Folder;
use serde_json::json;

#[test]
fn a_bad_rule_flag_is_refused_with_its_cause() {
    let cases = [
        ("--preset clasic", "did you mean `classic`?"),
        ("--keeper-may turn,memroy", "did you mean `memory`?"),
        ("--order walk-frist", "did you mean `walk-first`?"),
        ("--scoring best", "race, eleusis"),
        ("--size 101 --dimensions 3", "1,000,000"),
        ("--size 1001", "1,000,000"),
        ("--size 1", "from 2"),
        ("--dimensions 7", "from 2 to 6"),
        ("--stride 0", "at least 1"),
        ("--change-stock lots", "`lots`"),
    ];
    for (flags, cause) in cases {
        Folder::new()
            .minos(&format!("duel naive+life odds+rows {flags}"))
            .expect(2, &[cause]);
    }
}

#[test]
fn a_bad_rules_file_is_refused_with_its_name_and_line() {
    let cases = [
        (
            "size = 5\nchanges_per_trun = 3",
            "line 2",
            "did you mean `changes_per_turn`?",
        ),
        ("preset = \"huntr\"", "line 1", "did you mean `hunter`?"),
        ("\n\nsize = ", "line 3", ""),
        ("size = 5\nsize = 6", "line 2", "duplicate"),
        ("max-turns = 5\nmax_turns = 6", "line 2", "twice"),
        ("size = -3", "line 1", "from 2 to 1000"),
        ("helpers = \"maybe\"", "line 1", "true, false"),
        ("step_fuel = \"a lot\"", "line 1", "not an amount"),
        ("colour = 1\nversion = 2", "line 2", "newer Minos"),
        ("version = \"one\"", "line 1", "must be 1"),
    ];
    for (file, line, cause) in cases {
        let folder = Folder::new();
        let ran = folder
            .write("mine.toml", file)
            .minos("duel naive+life odds+rows --rules mine.toml");
        ran.expect(2, &["mine.toml", line, cause]);
    }
}

#[test]
fn a_cell_or_direction_out_of_range_is_the_callers_fault() {
    let runner_calls = [
        ("route_add(4)", "direction 4 is out of range"),
        ("route_add(-1)", "from 0 to 3"),
        ("is_wall(9)", "cell 9 is out of range"),
        ("coord(0,2)", "axis 2"),
        ("past_wall(1,0)", "`ago` 1"),
    ];
    let keeper_calls = [
        ("switch_wall(-1)", "from 0 to 8"),
        ("neighbor(0,4)", "direction 4"),
        ("runner_path(1)", "index 1"),
    ];
    let flags = "--size 3 --keeper-may path";
    for language in LANGUAGES {
        for (call, cause) in runner_calls {
            let result = labyrinth(
                &calling(language, RUNNER, "", &[call.into()]),
                &idle_keeper(),
                flags,
            );
            check_fault(&result, "runner", "error", &[cause]);
        }
        for (call, cause) in keeper_calls {
            let result = labyrinth(
                &idle_runner(),
                &calling(language, KEEPER, "", &[call.into()]),
                flags,
            );
            check_fault(&result, "keeper", "error", &[cause]);
        }
    }
}

#[test]
fn a_file_that_lacks_a_role_is_told_which_function_to_add() {
    for language in LANGUAGES {
        let runner = calling(language, RUNNER, "", &[]);
        let keeper = calling(language, KEEPER, "", &[]);
        check_fault(
            &labyrinth(&keeper, &keeper, ""),
            "runner",
            "load",
            &["no `step` function"],
        );
        check_fault(
            &labyrinth(&runner, &runner, ""),
            "keeper",
            "load",
            &["no `transform` function", "`initiate`"],
        );
    }
}

#[test]
fn only_the_plugin_at_fault_loses() {
    let folder = Folder::new();
    folder.write("clumsy.lua", "function transform()\n  switch_wall(81)\nend");
    duel(&folder, "sleuth+clumsy.lua naive+switch")
        .ran
        .expect(1, &["clumsy.lua:2", "cell 81 is out of range"]);
    let result = duel(&folder, "sleuth+clumsy.lua naive+switch --json")
        .ran
        .json();
    check(
        &result["labyrinths"][0],
        json!({"runner": "sleuth+clumsy", "outcome": "escaped"}),
    );
    check(
        &result["standings"][0],
        json!({"player": "naive+switch", "points": 1.0}),
    );
}

#[test]
fn a_built_in_without_its_other_half_is_shown_how_to_pair() {
    let folder = Folder::new();
    folder.minos("duel sleuth naive").expect(
        1,
        &[
            "`sleuth` is only a runner",
            "RUNNER+KEEPER",
            "keepers are switch",
        ],
    );
    folder
        .minos("duel rows+life naive+life")
        .expect(1, &["`rows` is only a keeper", "runners are naive"]);
    folder
        .minos("duel sleuth+ naive+life")
        .expect(2, &["`sleuth+` lacks a role"]);
}
