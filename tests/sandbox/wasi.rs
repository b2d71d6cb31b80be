//! What toolchains import without being asked to. All of it links, and none of it reaches
//! outside the game.

use crate::run;
use crate::support::{Folder, Ran};

const SUCCESS: u32 = 0;
const BAD_DESCRIPTOR: u32 = 8;
const INVALID: u32 = 28;
const NOT_SUPPORTED: u32 = 58;
const NOT_SEEKABLE: u32 = 70;

/// Every function of WASI preview 1 but `proc_exit`: its parameters (`i` for `i32`, `L` for
/// `i64`), and its answer when the first is 3, the lowest descriptor that a file could have, and
/// the rest are 0.
#[rustfmt::skip]
const FUNCTIONS: [(&str, &str, u32); 45] = [
    ("args_get", "ii", SUCCESS), ("args_sizes_get", "ii", SUCCESS),
    ("environ_get", "ii", SUCCESS), ("environ_sizes_get", "ii", SUCCESS),
    ("clock_res_get", "ii", SUCCESS), ("clock_time_get", "iLi", SUCCESS),
    ("fd_advise", "iLLi", BAD_DESCRIPTOR), ("fd_allocate", "iLL", BAD_DESCRIPTOR),
    ("fd_close", "i", SUCCESS), ("fd_datasync", "i", BAD_DESCRIPTOR),
    ("fd_fdstat_get", "ii", BAD_DESCRIPTOR), ("fd_fdstat_set_flags", "ii", BAD_DESCRIPTOR),
    ("fd_fdstat_set_rights", "iLL", BAD_DESCRIPTOR), ("fd_filestat_get", "ii", BAD_DESCRIPTOR),
    ("fd_filestat_set_size", "iL", BAD_DESCRIPTOR), ("fd_filestat_set_times", "iLLi", BAD_DESCRIPTOR),
    ("fd_pread", "iiiLi", NOT_SEEKABLE), ("fd_pwrite", "iiiLi", NOT_SEEKABLE),
    ("fd_prestat_get", "ii", BAD_DESCRIPTOR), ("fd_prestat_dir_name", "iii", BAD_DESCRIPTOR),
    ("fd_read", "iiii", BAD_DESCRIPTOR), ("fd_readdir", "iiiLi", BAD_DESCRIPTOR),
    ("fd_renumber", "ii", BAD_DESCRIPTOR), ("fd_seek", "iLii", NOT_SEEKABLE),
    ("fd_sync", "i", BAD_DESCRIPTOR), ("fd_tell", "ii", NOT_SEEKABLE), ("fd_write", "iiii", BAD_DESCRIPTOR),
    ("path_create_directory", "iii", BAD_DESCRIPTOR), ("path_filestat_get", "iiiii", BAD_DESCRIPTOR),
    ("path_filestat_set_times", "iiiiLLi", BAD_DESCRIPTOR), ("path_link", "iiiiiii", BAD_DESCRIPTOR),
    ("path_open", "iiiiiLLii", BAD_DESCRIPTOR), ("path_readlink", "iiiiii", BAD_DESCRIPTOR),
    ("path_remove_directory", "iii", BAD_DESCRIPTOR), ("path_rename", "iiiiii", BAD_DESCRIPTOR),
    ("path_symlink", "iiiii", BAD_DESCRIPTOR), ("path_unlink_file", "iii", BAD_DESCRIPTOR),
    ("poll_oneoff", "iiii", INVALID), ("proc_raise", "i", NOT_SUPPORTED),
    ("sched_yield", "", SUCCESS), ("random_get", "ii", SUCCESS),
    ("sock_accept", "iii", BAD_DESCRIPTOR), ("sock_recv", "iiiiii", BAD_DESCRIPTOR),
    ("sock_send", "iiiii", BAD_DESCRIPTOR), ("sock_shutdown", "ii", BAD_DESCRIPTOR),
];

fn type_of(letter: char) -> &'static str {
    if letter == 'L' { "i64" } else { "i32" }
}

/// A walker that imports all of WASI, runs `body` on each turn, and can `$show` a
/// number in the log.
fn walker(body: &str) -> String {
    let imports = FUNCTIONS.map(|(name, parameters, _)| {
        let types: Vec<_> = parameters.chars().map(type_of).collect();
        let types = types.join(" ");
        format!(r#"(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {types}) (result i32)))"#)
    });
    format!(
        r#"(module {}
             (import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
             (import "env" "trace" (func $trace (param i32 i32 f64 f64 f64 f64 f64)))
             (memory (export "memory") 1)
             (func $show (param i64)
               (call $trace (i32.const 60000) (i32.const 1) (f64.convert_i64_u (local.get 0))
                 (f64.const 0) (f64.const 0) (f64.const 0) (f64.const 0)))
             (func $show_status (param i32) (call $show (i64.extend_i32_u (local.get 0))))
             (func $show_time
               (drop (call $clock_time_get (i32.const 0) (i64.const 0) (i32.const 0)))
               (call $show (i64.load (i32.const 0))))
             (func (export "step") (result i32) {body} (i32.const -1)))"#,
        imports.concat()
    )
}

fn numbers_shown(ran: &Ran) -> Vec<u64> {
    let lines = ran.stderr.lines().filter(|line| line.starts_with("[turn"));
    lines
        .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn all_of_wasi_links_and_finds_no_file() {
    let calls = FUNCTIONS.map(|(name, parameters, _)| {
        let argument = |(index, letter)| {
            let value = if index == 0 { 3 } else { 0 };
            format!("({}.const {value})", type_of(letter))
        };
        let arguments: String = parameters.chars().enumerate().map(argument).collect();
        format!("(call $show_status (call ${name} {arguments}))")
    });
    let body = calls.concat() + "(call $proc_exit (i32.const 7))";
    let ran = run("a.wat", walker(&body), "");
    ran.expect(1, &["it exited with status 7"]);
    assert_eq!(
        numbers_shown(&ran),
        FUNCTIONS.map(|(.., answer)| u64::from(answer))
    );
}

#[test]
fn there_are_no_arguments_no_environment_and_no_input() {
    let calls = [
        "(call $args_sizes_get (i32.const 0) (i32.const 4))",
        "(call $environ_sizes_get (i32.const 0) (i32.const 4))",
        "(call $fd_read (i32.const 0) (i32.const 8) (i32.const 1) (i32.const 0))",
    ];
    let body = calls.map(|call| {
        format!(
            "(i64.store (i32.const 0) (i64.const -1)) (call $show_status {call})
             (call $show (i64.load32_u (i32.const 0)))"
        )
    });
    let ran = run("a.wat", walker(&body.concat()), "--max-turns 1");
    assert_eq!(numbers_shown(ran.expect(0, &[])), [0; 6]);
}

#[test]
fn the_clock_shows_a_nanosecond_for_each_unit_of_fuel() {
    let module = walker("(call $show_time)");
    let times =
        |flags: &str| numbers_shown(&run("a.wat", &module, &format!("--max-turns 2 {flags}")));
    let first_turn = run("a.wat", &module, "--max-turns 1").json()["fuel"]["steps"]
        .as_u64()
        .unwrap();
    // Entering two functions and calling two cost 4, the arguments 3, and the reading 10.
    assert_eq!(times(""), [17, first_turn + 17]);
    assert_eq!(times("--step-fuel 5k --seed other --profile"), times(""));
}

#[test]
fn a_wait_returns_at_once_with_the_clock_moved_on_to_the_first_event() {
    // Two subscriptions, at 100 and 148: to an hour from now, and to the moment when the clock
    // shows a minute.
    let wait = "(i64.store (i32.const 100) (i64.const 11)) (i64.store (i32.const 124) (i64.const 3600000000000))
        (i64.store (i32.const 148) (i64.const 22)) (i64.store (i32.const 172) (i64.const 60000000000))
        (i32.store16 (i32.const 188) (i32.const 1))
        (call $show_status (call $poll_oneoff (i32.const 100) (i32.const 200) (i32.const 2) (i32.const 300)))
        (call $show (i64.load32_u (i32.const 300))) (call $show (i64.load (i32.const 200)))
        (call $show_time)";
    let ran = run("a.wat", walker(wait), "--max-turns 1");
    let [status, events, user_data, time] = numbers_shown(&ran)[..] else {
        panic!("{ran:?}")
    };
    assert_eq!(
        [status, events, user_data, time / 1_000_000],
        [0, 1, 22, 60_000]
    );
}

#[test]
fn a_bad_address_is_a_fault_and_a_long_list_is_paid_for() {
    let outside = "(drop (call $clock_time_get (i32.const 0) (i64.const 0) (i32.const -1)))";
    run("a.wat", walker(outside), "").expect(1, &["lies outside the memory"]);
    let long =
        "(drop (call $poll_oneoff (i32.const 0) (i32.const 0) (i32.const -1) (i32.const 0)))";
    run("a.wat", walker(long), "").expect(1, &["out of fuel"]);
}

#[test]
fn a_keeper_that_may_not_draw_gets_zeros_while_it_starts() {
    let keeper = r#"(module
        (import "wasi_snapshot_preview1" "random_get" (func $get (param i32 i32) (result i32)))
        (memory (export "memory") 1) (data (i32.const 0) "12345678")
        (func (export "_initialize") (drop (call $get (i32.const 0) (i32.const 8))))
        (func (export "transform") (if (i64.ne (i64.load (i32.const 0)) (i64.const 0)) (then unreachable))))"#;
    Folder::new()
        .write("a.wat", keeper)
        .minos("duel naive+switch naive+a.wat --max-turns 2 --stride 1 --keeper-may none")
        .expect(0, &[]);
}

/// Go writes its data in this many pieces.
#[test]
fn data_in_very_many_segments_arrives_whole() {
    let module = |addresses: Vec<usize>| {
        let segments: String = addresses
            .iter()
            .map(|address| format!(r#"(data (i32.const {address}) "\{:02x}")"#, address % 251))
            .collect();
        let check = "(loop $bytes
            (if (i32.ne (i32.load8_u (local.get 0))
                  (select (i32.const 0) (i32.rem_u (local.get 0) (i32.const 251)) (i32.rem_u (local.get 0) (i32.const 10))))
              (then unreachable))
            (br_if $bytes (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 300000))))";
        format!(
            r#"(module (memory 5) {segments} (func (export "step") (result i32) (local i32) {check} i32.const -1))"#
        )
    };
    let addresses = (0..300_000).step_by(10);
    run(
        "a.wat",
        module(addresses.clone().rev().collect()),
        "--max-turns 1",
    )
    .expect(0, &[]);
    let overlapping = addresses.chain([10]).collect();
    run("a.wat", module(overlapping), "").expect(1, &["30001 data and element segments"]);
}
