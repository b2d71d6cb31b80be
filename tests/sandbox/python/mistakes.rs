//! Each way in which Python can go wrong has its own ending, and leaves no process behind.

use super::play;
use crate::support::Folder;
#[cfg(target_os = "linux")]
use std::time::Duration;

/// A `step` with this body begins on line 2.
fn step(body: &str) -> String {
    format!(
        "import ctypes, os, socket, subprocess, sys, threading, time; from minos import *\ndef step():\n    {body}\n"
    )
}

#[track_caller]
fn assert_fault(source: &str, flags: &str, kind: &str, line: Option<u32>, phrase: &str) {
    let ran = play(source, flags);
    ran.expect(1, &[phrase]);
    let fault = &ran.json()["fault"];
    assert_eq!(fault["kind"], kind, "{source}\n{fault}");
    assert_eq!(
        fault["line"].as_u64(),
        line.map(u64::from),
        "{source}\n{fault}"
    );
    assert_eq!(fault["file"], "bot.py");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_file_that_cannot_play_is_a_load_fault_with_its_cause() {
    for (source, line, phrase) in [
        ("x = 1\ndef step(:\n", Some(2), "SyntaxError"),
        ("def step():\nreturn 1\n", Some(2), "IndentationError"),
        (
            "\nimport no_such_package\n",
            Some(2),
            "choose another Python with --python",
        ),
        ("x = 1\n", None, "add `def step():`"),
        ("class Bot: pass\n", None, "no class `Player`"),
        (
            "class Player:\n    def __init__(self, **given): pass\n",
            None,
            "has no method `move`",
        ),
    ] {
        assert_fault(source, "", "load", line, phrase);
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn an_error_has_its_line_and_a_hint() {
    for (body, phrase) in [
        ("return 1 // 0", "ZeroDivisionError"),
        ("return can_mvoe(1)", "did you mean `can_move`?"),
        (
            "return random.choice([1])",
            "write `import random` after it",
        ),
        ("door(0, 0)", "door(dx, dy, dir) takes 3, not 2 arguments"),
        (
            "door(0, 0, [])",
            "`dir` must be a whole number, not a value of type list",
        ),
        ("gcd(2**70, 1)", "int of over 64 bits"),
        ("return step()", "RecursionError"),
        ("sys.exit()", "the player exited"),
        ("input()", "a player has no standard input"),
        ("subprocess.run(['true'])", "may not start another process"),
        ("os.system('true')", "may not start another process"),
    ] {
        assert_fault(&step(body), "", "error", Some(3), phrase);
    }
    assert_fault(
        "def step():\n    return WAIT\n",
        "",
        "error",
        Some(2),
        "begin the file with `from minos import *`",
    );
    assert_fault(
        &step("os._exit(3)"),
        "",
        "error",
        None,
        "exited, with status 3",
    );
    assert_fault(
        &step("return 'UP'"),
        "",
        "bad-answer",
        Some(2),
        "did you mean UP, without quotes?",
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn misusing_a_host_function_cannot_be_caught() {
    let body = "try: plan_explore(1)\n    except BaseException: return WAIT";
    assert_fault(
        &step(body),
        "--no-help",
        "forbidden",
        Some(3),
        "--no-help turns off",
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_fault_in_a_module_names_that_file_and_the_calls_that_led_there() {
    let ran = Folder::new()
        .write(
            "bot/main.py",
            "import json, lib.deep\ndef step():\n    lib.deep.read()\n",
        )
        .write(
            "bot/lib/deep.py",
            "import json\ndef read():\n    json.loads('{')\n",
        )
        .minos("run bot --size 3x3");
    ran.expect(
        1,
        &[
            "--> bot/lib/deep.py:3",
            "json.loads('{')",
            "loads at json/__init__.py",
            "step at bot/main.py:3",
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10"]
fn a_player_that_loops_sleeps_blocks_or_floods_runs_out_of_fuel_where_it_is() {
    let busy = "Python pays 1M fuel for each second";
    let idle = "asleep or blocked";
    for (body, phrase) in [
        ("while True: pass", busy),
        ("time.sleep(1e6)", idle),
        ("threading.Event().wait()", idle),
        ("os.read(os.pipe()[0], 1)", idle),
        ("while True: time.sleep(0.002); turn()", "out of fuel"),
        ("while True: print('x' * 999)", "out of fuel"),
        ("while True: os.write(1, b'x' * 999)", busy),
    ] {
        assert_fault(
            &step(body),
            "--step-fuel 300k --overdraft 0",
            "fuel",
            Some(3),
            phrase,
        );
    }
    let deaf = "import signal; signal.signal(signal.SIGUSR1, signal.SIG_IGN); time.sleep(1e6)";
    assert_fault(
        &step(deaf),
        "--step-fuel 100k --overdraft 0",
        "fuel",
        None,
        idle,
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10"]
fn a_player_that_makes_a_call_just_as_it_is_stopped_still_has_its_line() {
    let wait_for_the_stop = "from signal import SIG_BLOCK, SIGUSR1, pthread_sigmask, sigwait; \
        pthread_sigmask(SIG_BLOCK, [SIGUSR1]); sigwait([SIGUSR1])";
    assert_fault(
        &step(&format!("{wait_for_the_stop}\n    turn()")),
        "--step-fuel 100k --overdraft 0",
        "fuel",
        Some(4),
        "out of fuel",
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_slow_turn_is_paid_for_by_the_overdraft() {
    let ran = play(
        &step("time.sleep(0.7 * (turn() == 1)); return WAIT"),
        "--step-fuel 200k --overdraft 99 --max-turns 2",
    );
    assert_eq!(ran.json()["tally"]["overdraft"], 2, "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10"]
fn the_system_itself_refuses_a_fork_and_holds_the_memory() {
    assert_fault(
        &step("os.fork()"),
        "",
        "error",
        Some(3),
        "may not start another process",
    );
    play(
        &step("print('fork gave', ctypes.CDLL(None).fork()); return WAIT"),
        "",
    )
    .expect(0, &["fork gave -1"]);
    assert_fault(
        &step("bytearray(3 << 30)"),
        "",
        "memory",
        Some(3),
        "Python may have 2GiB",
    );
    assert_fault(&step("ctypes.string_at(0)"), "", "crash", None, "SIGSEGV");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10"]
fn a_player_that_meddles_with_its_channel_only_faults() {
    for (body, phrase) in [
        (
            r"os.write(4, b'\xff' * 99); time.sleep(9)",
            "the referee's own channel",
        ),
        (
            r"os.write(4, b'\x02\0\0\0{}'); time.sleep(9)",
            "the referee's own channel",
        ),
        (
            "os.close(3); os.close(4); time.sleep(99)",
            "closed the referee's own channel",
        ),
    ] {
        assert_eq!(
            play(&step(body), "").expect(1, &[phrase]).json()["fault"]["kind"],
            "error"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10"]
fn no_process_outlives_the_game_or_a_killed_referee() {
    let is_alive = |id: &str| {
        std::fs::read_to_string(format!("/proc/{id}/stat"))
            .is_ok_and(|status| !status.contains(") Z"))
    };
    let eventually = |condition: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            condition()
        })
    };
    let tell = "open('new', 'w').write(str(os.getpid())); os.rename('new', 'id')";
    let folder = Folder::new();
    folder.write(
        "thread.py",
        step(&format!(
            "{tell}; threading.Thread(target=time.sleep, args=[1e6]).start(); return WAIT"
        )),
    );
    folder
        .minos("run thread.py --size 3x3 --max-turns 1")
        .expect(0, &[]);
    assert!(!is_alive(&folder.read("id")));

    std::fs::remove_file(folder.path("id")).unwrap();
    folder.write("loop.py", step(&format!("{tell}\n    while True: pass")));
    let mut referee = folder
        .command("run loop.py --size 3x3")
        .env("TMPDIR", folder.path(""))
        .spawn()
        .unwrap();
    assert!(eventually(&|| folder.path("id").exists()));
    assert!(is_alive(&folder.read("id")));
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert!(eventually(&|| !is_alive(&folder.read("id"))));
}

#[cfg(unix)]
#[test]
fn a_missing_or_old_interpreter_is_an_error_and_not_the_player_s_fault() {
    use std::os::unix::fs::PermissionsExt;

    play("", "--python ./absent")
        .expect(2, &["./absent: there is no such program", "--python PATH"]);
    let folder = Folder::new();
    let answer = r#"{"version": [3, 9], "executable": "", "release": "", "prefixes": [], "path": [], "standard_path": []}"#;
    for (script, phrase) in [
        (format!("printf '%s' '{answer}'"), "this is Python 3.9"),
        ("echo no >&2".into(), "did not answer as Python does (no)"),
    ] {
        folder
            .write("old", format!("#!/bin/sh\n{script}\n"))
            .write("bot.py", "");
        std::fs::set_permissions(folder.path("old"), PermissionsExt::from_mode(0o755)).unwrap();
        folder
            .minos("run bot.py --python ./old")
            .expect(2, &[phrase, "3.10 or later"]);
        folder
            .minos("tournament bot.py greedy --python ./old")
            .expect(2, &[phrase]);
        assert!(!folder.path("results").exists());
    }
}
