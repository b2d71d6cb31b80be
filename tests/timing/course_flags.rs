//! The flags of the course's simulator that are not another name for one of ours.

use crate::support::Folder;
use serde_json::Value;

const CHATTY: &str =
    "print('ready') function step() print('turn', turn(), '\\27[2J') return WAIT end";

fn folder_with_a_chatty_walker() -> Folder {
    let folder = Folder::new();
    folder.write("results.lua", CHATTY);
    folder
}

fn logged_result(folder: &Folder, file: &str) -> Value {
    let log = folder.read(file);
    serde_json::from_str(log.strip_prefix("# Minos log\n").unwrap()).unwrap()
}

#[test]
fn a_scale_changes_nothing() {
    let folder = Folder::new();
    let plain = folder.json("run greedy --size 9x9 -s 2");
    for command in [
        "run greedy --size 9x9 -s 2 -sc 9",
        "run -sc 9 -p greedy --size 9x9 -s 2",
        "run -s 2 -sc=9 greedy --size 9x9",
        "run greedy --size 9x9 -s 2 --scale 9",
    ] {
        assert_eq!(folder.json(command), plain, "{command}");
    }
    let ran = folder.minos("run greedy --scale large");
    ran.expect(2, &["--scale", "large"]);
}

#[test]
fn a_seed_that_begins_with_c_is_still_a_seed() {
    let folder = Folder::new();
    for (bundled, apart) in [
        ("run --size 9x9 -sc greedy", "run greedy --size 9x9 -s c"),
        ("run greedy --size 9x9 -sc9", "run greedy --size 9x9 -s c9"),
    ] {
        assert_eq!(folder.json(bundled), folder.json(apart), "{bundled}");
    }
}

#[test]
fn disable_timeout_lifts_every_fuel_budget_that_no_flag_sets() {
    let folder = Folder::new();
    // The first passes the pre-game's default budget, and the second a turn's with all
    // its overdraft.
    let burn = "for _ = 1, 40000000 do end";
    let slow_start = format!("{burn} function step() return WAIT end");
    let slow_turn = format!("function step() {burn} return WAIT end");
    for (script, flag) in [(slow_start, "--setup-fuel"), (slow_turn, "--step-fuel")] {
        folder.write("slow.lua", script);
        let run = |flags: &str| folder.minos(&format!("run slow.lua --max-turns 1 {flags}"));
        run("").expect(1, &["out of fuel", flag]);
        let lifted = run("--disable_timeout");
        lifted.expect(0, &["1 waited", "0 overdraft"]);
        assert_eq!(lifted.stdout.matches("of unlimited").count(), 3);
        run(&format!("--disable_timeout {flag} 1k")).expect(1, &["out of fuel", flag]);
    }
}

#[test]
fn log_path_is_a_folder_for_the_result_and_the_prints() {
    let folder = folder_with_a_chatty_walker();
    for turns in [1, 2] {
        let result = folder.json(&format!(
            "run results.lua --max-turns {turns} --log_path logs/today"
        ));
        let logged = logged_result(&folder, "logs/today/results.log");
        assert_eq!(logged["turns"], turns);
        assert_eq!(logged["digest"], result["digest"]);
    }
    assert_eq!(
        folder.read("logs/today/player.log"),
        "# Minos log\n[turn 0] ready\n[turn 1] turn\t1\t\\u{1b}[2J\n[turn 2] turn\t2\t\\u{1b}[2J\n"
    );
}

#[test]
fn under_disable_logging_log_path_is_the_result_s_file() {
    for (flags, written) in [
        ("--log_path one.txt", Some("one.txt")),
        ("--log_path log", Some("results.log")),
        ("--log_path ''", None),
        ("", None),
    ] {
        let folder = Folder::new();
        let command = format!("run greedy --max-turns 1 --disable_logging {flags}");
        folder.minos(&command).expect(0, &[]);
        let file_count = std::fs::read_dir(folder.path("")).unwrap().count();
        assert_eq!(file_count, written.iter().count(), "{flags}");
        if let Some(file) = written {
            assert_eq!(logged_result(&folder, file)["turns"], 1);
        }
    }
}

#[test]
fn a_log_replaces_nothing_but_a_log() {
    let folder = folder_with_a_chatty_walker();
    folder.write("log/player.log", "my notes");
    for (flags, phrase) in [
        ("--log_path log", "player.log: the log would replace"),
        ("--log_path results.lua --disable_logging", "a plugin"),
        ("--log_path results.lua", "cannot make the folder"),
    ] {
        let ran = folder.minos(&format!("run results.lua {flags}"));
        assert!(!ran.expect(2, &[phrase]).stderr.contains("ready"));
    }
    assert_eq!(folder.read("log/player.log"), "my notes");
    assert_eq!(folder.read("results.lua"), CHATTY);
}
