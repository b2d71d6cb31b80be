//! Each field that carries a result is edited in turn, and the checksum mended, so that only the
//! audit can object.

use crate::harness::{DUEL, RUN, edited, folder, record, resealed};
use crate::support::Folder;
use serde_json::{Value, json};

#[track_caller]
fn check(folder: &Folder, replay: &Value, edits: &[(&str, Value)], cause: &str) {
    let forged = edited(replay, edits);
    folder
        .write("edited.minos", forged.to_string())
        .minos("verify edited.minos")
        .expect(2, &["has been edited"]);
    folder.write("forged.minos", resealed(&forged).unwrap());
    folder
        .minos("verify forged.minos")
        .expect(1, &["forged.minos does not verify", cause]);
}

fn a_fault(turn: u32) -> Value {
    json!({"kind": "error", "plugin": "one", "turn": turn, "message": "", "repeatable": true, "stack": []})
}

#[test]
fn no_result_of_a_timing_game_can_be_edited() {
    let folder = folder();
    let replay = record(&folder, RUN);
    let cases = [
        (
            "/record/moves",
            json!("RR.U~RRR"),
            "turn 4 is recorded as 'U', but the rules give 'u'",
        ),
        (
            "/record/moves",
            json!("RR.uRRRR"),
            "turn 5 is recorded as 'R', but the rules give '~'",
        ),
        ("/record/moves", json!("RR~u~RRR"), "turn 3"),
        ("/record/moves", json!("RR..~RRR"), "digest"),
        ("/record/moves", json!("RR.u~RR"), "do not agree"),
        ("/record/outcome", json!("turn-limit"), "outcome"),
        ("/record/fault", a_fault(8), "outcome"),
        ("/record/position", json!([4, 0]), "last position"),
        ("/record/fuel/0", json!(1), "digest"),
        ("/record/fuel/0", json!(20_001), "turn 1 spends more fuel"),
        ("/record/fuel/5", json!(1), "turn 6 spends more fuel"),
        ("/record/setup_fuel", json!(1), "digest"),
        ("/record/digest", json!("0"), "digest"),
        (
            "/record/journal/log/6/turn",
            json!(9),
            "a log line or a drawing",
        ),
        (
            "/record/journal/drawings/0/shape/mark/colour",
            json!(8),
            "a log line or a drawing",
        ),
        ("/par", json!(8), "par is not the map's"),
        ("/par", json!(null), "par is not the map's"),
        ("/map/target", json!([4, 0]), "par is not the map's"),
        (
            "/map/doors/2",
            json!(2),
            "turn 1 is recorded as 'R', but the rules give 'r'",
        ),
        ("/rules/max_turns", json!(7), "do not agree"),
        ("/budgets/overdraft", json!(0), "turn 5 spends more fuel"),
        ("/budgets/setup_fuel", json!(0), "pre-game fuel"),
        ("/budgets/total_fuel", json!(5000), "total fuel"),
        ("/walkers", json!([]), "walkers"),
        ("/walkers/0/from_turn", json!(2), "walkers"),
    ];
    for (pointer, value, cause) in cases {
        check(&folder, &replay, &[(pointer, value)], cause);
    }
}

#[test]
fn turns_cannot_be_cut_from_a_timing_game_or_added_to_it() {
    let folder = folder();
    let replay = record(&folder, RUN);
    let cases = [
        ("RRRRR", "turn 5 is recorded as 'R', but the rules give 'r'"),
        ("RRRR", "the moves stop on turn 4"),
        ("RRRR.R.", "turn 7 comes after the end"),
    ];
    for (moves, cause) in cases {
        let edits = [
            ("/record/moves", json!(moves)),
            ("/record/fuel", json!(vec![1; moves.len()])),
        ];
        check(&folder, &replay, &edits, cause);
    }
}

#[test]
fn no_result_of_a_labyrinth_can_be_edited() {
    let folder = folder();
    let replay = record(&folder, DUEL);
    let turns = replay["labyrinths"][1]["record"]["turns"]
        .as_array()
        .unwrap();
    let cases = [
        ("outcome", json!("turn-limit"), "the outcome"),
        ("fault", a_fault(3), "the outcome"),
        ("time", json!(2.0), "the time"),
        ("position", json!(23), "the last position"),
        ("digest", json!("0"), "the digest"),
        (
            "initial",
            json!("0100000100000000000000000"),
            "turn 1: the walk",
        ),
        ("initial", json!("0000000000000000000000000"), "the digest"),
        (
            "initial",
            json!("0000000100000000000000x00"),
            "the first grid",
        ),
        ("turns", json!(turns[..2]), "the outcome"),
        (
            "turns",
            json!([&turns[0], &turns[1], &turns[2], &turns[2]]),
            "turn 4: playing on after the end",
        ),
        ("turns/0/route", json!([2]), "turn 1: the walk"),
        ("turns/0/route", json!([2, 9]), "turn 1: the route"),
        ("turns/0/walked", json!(1), "turn 1: the walk"),
        ("turns/0/position", json!(1), "turn 1: the walk"),
        ("turns/0/refused", json!(3), "turn 1: the walk"),
        ("turns/0/changes", json!([20]), "the digest"),
        (
            "turns/0/changes",
            json!([24]),
            "turn 1: the list of changes",
        ),
        ("turns/1/changes", json!([]), "turn 2: the walk"),
        ("turns/1/changes", json!([2, 14]), "turn 3: the walk"),
        ("turns/1/bump", json!(null), "turn 2: the walk"),
        ("turns/0/runner_fuel", json!(1), "the digest"),
        (
            "turns/0/keeper_fuel",
            json!(10_000_001),
            "turn 1: the keeper's fuel",
        ),
        (
            "turns/0/keeper_idle",
            json!(true),
            "turn 1: the keeper's fuel",
        ),
        ("turns/0/runner_idle", json!(true), "turn 1: the route"),
        ("runner_setup_fuel", json!(1), "the digest"),
        ("keeper_setup_fuel", json!(100_000_001), "pre-game fuel"),
        (
            "keeper_journal/drawings/0/turn",
            json!(3),
            "a log line or a drawing",
        ),
    ];
    for (pointer, value, cause) in cases {
        check(
            &folder,
            &replay,
            &[(&format!("/labyrinths/1/record/{pointer}"), value)],
            cause,
        );
        folder
            .minos("verify forged.minos")
            .expect(1, &["two in one's labyrinth, seed 0"]);
    }
}

#[test]
fn the_standings_players_and_rules_of_a_duel_cannot_be_edited() {
    let folder = folder();
    let replay = record(
        &folder,
        &DUEL.replace("two.lua", "two.lua naive+switch --seeds 2"),
    );
    let labyrinths = replay["labyrinths"].as_array().unwrap();
    let standings = &replay["standings"];
    let cases = [
        ("/standings/0/points", json!(9.0), "standings"),
        ("/standings/0/runner_mean_time", json!(0.5), "standings"),
        ("/standings/0/keeper_score", json!(9.0), "standings"),
        (
            "/standings",
            json!([standings[2], standings[1], standings[0]]),
            "standings",
        ),
        ("/standings", json!([]), "standings"),
        ("/labyrinths", json!(labyrinths[1..]), "standings"),
        ("/labyrinths", json!([]), "standings"),
        ("/labyrinths/0/seed", json!("1"), "standings"),
        (
            "/labyrinths/0/runner",
            json!("three"),
            "not one of the players",
        ),
        ("/rules/scoring", json!("race"), "standings"),
        ("/rules/changes_per_turn", json!(0), "turn 2"),
        ("/rules/initial_walls", json!(0), "turn 1"),
        ("/rules/order", json!("walk-first"), "turn 2"),
        ("/rules/stride", json!(1), "turn 1: the route"),
        ("/rules/on_miss", json!("restart"), "the restart"),
        (
            "/labyrinths/0/record/turns/0/restarted_from",
            json!(1),
            "the restart",
        ),
        (
            "/rules/size",
            json!(4_000_000_000u32),
            "the limit is 1,000,000",
        ),
    ];
    for (pointer, value, cause) in cases {
        check(&folder, &replay, &[(pointer, value)], cause);
    }
}

#[test]
fn a_fault_cannot_be_moved_or_passed_off_as_the_machines() {
    let folder = folder();
    folder.write(
        "walker.lua",
        "function step() assert(turn() < 3) return WAIT end",
    );
    let replay = record(&folder, RUN);
    check(
        &folder,
        &replay,
        &[("/record/fault/turn", json!(2))],
        "the fault",
    );
    check(
        &folder,
        &replay,
        &[("/record/fault/repeatable", json!(false))],
        "the fault",
    );
    check(
        &folder,
        &replay,
        &[("/record/fault", json!(null))],
        "the outcome",
    );
}

#[test]
fn an_untrue_replay_is_not_shown_and_its_json_says_why() {
    let folder = folder();
    folder.write(
        "forged.minos",
        resealed(&edited(&record(&folder, RUN), &[("/par", json!(8))])).unwrap(),
    );
    folder
        .minos("view forged.minos -o page.html")
        .expect(2, &["forged.minos: this is not a true replay: par"]);
    assert!(!folder.path("page.html").exists());
    let result = folder
        .minos("verify forged.minos walker.lua --json")
        .expect(1, &[])
        .json();
    assert_eq!(
        json!([result["valid"], result["rerun"], result["problem"]]),
        json!([false, false, "par is not the map's"])
    );
}
