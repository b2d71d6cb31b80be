//! The rules and `minos run`, on maps small enough to work out by hand.

use crate::corridor;
use crate::course::probe;
use crate::support::{Folder, Ran};
use minos::{Maze, TimingOutcome};
use serde_json::json;

fn run(crossings: &[[u32; 2]], script: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    folder
        .write("map.json", corridor(crossings).to_string())
        .write("a.lua", script);
    folder.minos(&format!("run a.lua --maze map.json {flags}"))
}

const RIGHT: &str = "function step() return RIGHT end";

#[test]
fn a_move_needs_both_doors_open_and_the_score_is_the_turn_of_arrival() {
    let result = run(&[[2, 3], [1, 1], [4, 2]], RIGHT, "--json")
        .expect(0, &[])
        .json();
    assert_eq!(
        [&result["outcome"], &result["turns"], &result["par"]],
        [&json!("reached"), &json!(8), &json!(8)]
    );
    assert_eq!(
        result["tally"],
        json!({"moved": 3, "waited": 0, "blocked": 5, "overdraft": 0})
    );
    assert_eq!(
        [&result["position"], &result["fault"]],
        [&json!([3, 0]), &json!(null)]
    );
}

#[test]
fn the_result_for_people_has_turns_par_and_fuel() {
    let phrases = [
        "reached the target on turn 6",
        "1.00 × par (6)",
        "1 moved, 0 waited, 5 blocked",
        "of 10M",
        "of 10G",
    ];
    run(&[[2, 3]], RIGHT, "").expect(0, &phrases);
}

#[test]
fn the_turn_limit_ends_a_game_that_was_played_out() {
    let waits = "function step() return WAIT end";
    run(&[[1, 1]], waits, "--json").expect(0, &[r#""outcome":"turn-limit""#, r#""turns":10000"#]);
    run(&[[2, 3]], RIGHT, "--max-turns 5").expect(0, &["did not arrive in 5 turns"]);
    run(&[[2, 3]], RIGHT, "--max-turns 6").expect(0, &["reached"]);
}

#[test]
fn three_languages_see_the_same_doors_in_offsets() {
    let maze = Maze::from_json(corridor(&[[1, 1], [2, 3], [1, 1]]).to_string().as_bytes()).unwrap();
    let (rows, position, outcome) = probe(&maze, 1, &[2, 2, -1, 0, -1, 2, 2]);
    // Doors seen, open and on the perimeter; a checksum; the start's offset; the target's,
    // if it is seen.
    let without_checksum: Vec<_> = rows
        .iter()
        .map(|row| [&row[..3], &row[4..]].concat())
        .collect();
    assert_eq!(
        without_checksum[..3],
        [[7, 2, 5, 0, 0], [10, 3, 6, -1, 0], [10, 3, 6, -1, 0]]
    );
    assert_eq!((position, outcome), ([1, 0], TimingOutcome::TurnLimit));

    let (rows, _, outcome) = probe(&maze, 1, &[2, -1, -1, -1, -1, 2, 2]);
    assert_eq!(
        (&rows[6][4..], outcome),
        (&[-2, 0, 1, 0][..], TimingOutcome::Reached)
    );
}

#[test]
fn nothing_is_visible_before_the_game() {
    let script =
        "function setup() print(turn(), door(0, 0, RIGHT), can_move(RIGHT), target_visible(), #read_view()) end
                  function step() print(turn(), door(0, 0, RIGHT), can_move(RIGHT), target_visible(), #read_view())
                  return RIGHT end";
    run(&[[1, 1]], script, "").expect(0, &["0\t0\tfalse\tfalse\t0", "1\t2\ttrue\ttrue\t8"]);
}

#[test]
fn the_offsets_of_a_hidden_target_are_a_fault() {
    let script = "function step() return target_dx() end";
    run(&[[1, 1]; 4], script, "-r 1").expect(1, &["not visible", "target_visible()"]);
}

#[test]
fn huge_periods_neither_overflow_nor_take_long() {
    let slow = [[99_999_989, 99_999_971]];
    assert_eq!(run(&slow, RIGHT, "--json").json()["par"], json!(null));
    assert_eq!(
        run(&[[100_000_000, 3]], RIGHT, "--json").json()["par"],
        300_000_000
    );
    Folder::new()
        .minos("run explorer -m 100000000 -r 2000000000 --size 9x9")
        .expect(0, &["did not arrive"]);
}

#[test]
fn a_param_takes_its_fallback_s_type() {
    let script = r#"print(param("a", 1), param("b", 1.5), param("c", false), param("d", "x"), param("e", 7))
                    function step() return RIGHT end"#;
    run(
        &[[1, 1]],
        script,
        "--param a=3.0 --param b=2 --param c=true --param d=4=4",
    )
    .expect(0, &["3\t2.0\ttrue\t4=4\t7"]);
    run(&[[1, 1]], script, "--param a=many").expect(1, &["--param a=many must be a whole number"]);
}

#[test]
fn a_script_s_own_definition_wins_over_the_host_s() {
    let folder = Folder::new();
    folder
        .write("a.lua", "function door() return 'mine' end WAIT = 0 function step() print(door(), WAIT) return -1 end");
    folder
        .write("a.rhai", "const WAIT = 0; fn door(a, b, c) { \"mine\" } fn step() { print(door(0, 0, 0), WAIT); -1 }");
    for file in ["a.lua", "a.rhai"] {
        folder
            .minos(&format!("run {file} --max-turns 1"))
            .expect(0, &["mine\t0"]);
    }
}

#[test]
fn the_course_s_spellings_give_the_same_game() {
    let folder = Folder::new();
    let course = "run -p greedy -mz easy --max_door_frequency 9 --radius 4 --seed 2 -ng --no_gui --disable_logging";
    assert_eq!(
        folder.json(course),
        folder.json("run greedy --maze easy -m 9 -r 4 -s 2")
    );
}

#[test]
fn no_help_forbids_the_notebook_and_leaves_the_tools() {
    let tools = "function step() queue_push(0, 5, 1) queue_push(0, 2, 9)
                 print(gcd(12, 18), lcm(4, 6), queue_pop(0), #read_view()) return RIGHT end";
    run(&[[1, 1]], tools, "--no-help").expect(0, &["6\t12\t9\t8"]);
    run(
        &[[1, 1]],
        "function step() return plan_move() end",
        "--no-help",
    )
    .expect(1, &["forbidden", "--no-help"]);
}
