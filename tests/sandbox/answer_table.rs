//! A wasm walker that asks about many doors is answered from a table. Under `--profile` it never
//! is, so the two games must be the same.

use crate::support::Folder;

/// It asks about every door within 12 cells, and moves by a hash of the answers. `last_words`
/// end each turn.
fn scanner(last_words: &str) -> String {
    format!(
        r#"(module
          (import "minos" "door" (func $door (param i32 i32 i32) (result i32)))
          (import "minos" "turn" (func $turn (result i32)))
          (import "env" "trace" (func $trace (param i32 i32 f64 f64 f64 f64 f64)))
          (memory (export "memory") 1)
          (func $step (export "step") (result i32) (local $index i32) (local $hash i32)
            (loop $doors
              (local.set $hash (i32.add (i32.mul (local.get $hash) (i32.const 31))
                (call $door
                  (i32.sub (i32.rem_u (local.get $index) (i32.const 25)) (i32.const 12))
                  (i32.sub (i32.div_u (local.get $index) (i32.const 100)) (i32.const 12))
                  (i32.rem_u (i32.div_u (local.get $index) (i32.const 25)) (i32.const 4)))))
              (br_if $doors (i32.lt_u (local.tee $index (i32.add (local.get $index) (i32.const 1))) (i32.const 2500))))
            (call $trace (i32.const 4) (i32.const 1) (f64.convert_i32_u (local.get $hash))
              (f64.const 0) (f64.const 0) (f64.const 0) (f64.const 0))
            {last_words}
            (i32.rem_u (i32.shr_u (local.get $hash) (i32.const 8)) (i32.const 4))))"#
    )
}

/// Plays with and without a profile, and gives the status and the standard error that
/// both must have.
fn played_both_ways(source: &str, flags: &str) -> (i32, String) {
    let folder = Folder::new();
    folder.write("a.wat", source);
    let [plain, profiled] = ["", "--profile"].map(|profile| {
        let ran = folder.minos(&format!(
            "run a.wat --max-turns 40 --json {flags} {profile}"
        ));
        let result = ran.json();
        let log = ran.stderr.split("reproduce").next().unwrap().to_owned();
        (
            ran.status,
            log,
            ["digest", "fuel", "fault"].map(|key| result[key].clone()),
        )
    });
    assert_eq!(plain, profiled, "{flags}");
    (plain.0, plain.1)
}

#[test]
fn a_table_gives_the_host_s_answers_at_the_host_s_price() {
    for flags in [
        "--size 40x30 -r 1",
        "--size 40x30 -r 8",
        "--size 9x31 -r 20",
        "--size 60x60 -r 150 -m 2",
    ] {
        let (status, log) = played_both_ways(&scanner(""), flags);
        assert_eq!(status, 0, "{log}");
        assert!(log.contains("[turn 10]"), "{log}");
    }
}

#[test]
fn calls_beyond_the_table_s_edge_and_beyond_its_last_site_are_answered_alike() {
    let far_questions: String = (-50..50)
        .map(|dx| {
            format!(
                "(local.set $hash (i32.add (i32.mul (local.get $hash) (i32.const 31))
                   (call $door (i32.const {dx}) (i32.const 1) (i32.const 2))))"
            )
        })
        .collect();
    let (status, log) = played_both_ways(&scanner(&far_questions), "--size 120x120 -r 150");
    assert_eq!(status, 0, "{log}");
}

#[test]
fn a_function_may_have_as_many_locals_as_in_the_first_release() {
    // With `$index` and `$hash`, and the meter's two, they come to wasm's limit of 50,000.
    let locals = format!("(local $hash i32) (local{})", " i32".repeat(49_996));
    let source = scanner("").replace("(local $hash i32)", &locals);
    let (status, log) = played_both_ways(&source, "--size 40x30 -r 8");
    assert_eq!(status, 0, "{log}");
}

#[test]
fn a_table_changes_no_fault() {
    let on_turn_9 = |code: &str| {
        scanner(&format!(
            "(if (i32.eq (call $turn) (i32.const 9)) (then {code}))"
        ))
    };
    let ask =
        |side: i32| format!("(drop (call $door (i32.const 0) (i32.const 0) (i32.const {side})))");
    let divide_by_zero = "(drop (i32.div_u (i32.const 1) (i32.const 0)))";
    let cases = [
        (ask(4), "`dir` must be"),
        (ask(-1), "`dir` must be"),
        (format!("(loop {} (br 0))", ask(0)), "out of fuel"),
        (ask(0) + divide_by_zero, "divide by zero"),
    ];
    for (code, phrase) in cases {
        let (status, log) = played_both_ways(
            &on_turn_9(&code),
            "--size 40x30 -r 8 --step-fuel 200k --overdraft 0",
        );
        assert_eq!(status, 1);
        assert!(log.contains(phrase) && log.contains("[turn 9]"), "{log}");
    }
}
