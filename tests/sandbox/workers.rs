//! Worker processes: their deaths, their watchdog, and their going with the parent.

use crate::run;
use crate::support::{Folder, MINOS, Ran};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

/// Starts a game that spins for ever on turn 3, and gives the parent and its worker's
/// id once it does.
fn spinning(folder: &Folder) -> (Child, i32) {
    folder
        .write("a.lua", "function step() if turn() == 3 then print('spinning') while true do end end return WAIT end");
    let mut command =
        folder.command("run a.lua --step-fuel unlimited --total-fuel unlimited --json");
    // SAFETY: `signal` is safe to call after a fork. A background job would otherwise pass on an
    // ignored SIGINT.
    unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
    let mut parent = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(parent.stderr.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert!(line.contains("spinning"));
    let is_child =
        |id: &i32| status(*id).is_some_and(|fields| fields[1] == parent.id().to_string());
    let mut ids = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let worker = ids.find(is_child).unwrap();
    (parent, worker)
}

/// A process's state, its parent's id, and more.
fn status(id: i32) -> Option<Vec<String>> {
    let line = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    Some(
        line.rsplit_once(") ")?
            .1
            .split(' ')
            .map(str::to_owned)
            .collect(),
    )
}

fn signal(id: i32, signal: i32) {
    // SAFETY: the process is one that this test started.
    assert_eq!(unsafe { libc::kill(id, signal) }, 0);
}

#[test]
fn a_dead_worker_is_a_crash_of_the_plugin_that_was_running() {
    let folder = Folder::new();
    let (mut parent, worker) = spinning(&folder);
    signal(worker, libc::SIGKILL);
    let mut output = String::new();
    parent
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut output)
        .unwrap();
    assert_eq!(parent.wait().unwrap().code(), Some(1));
    let result: Value = serde_json::from_str(&output).unwrap();
    let fault = &result["fault"];
    assert_eq!(
        json!([
            fault["kind"],
            fault["plugin"],
            fault["turn"],
            fault["repeatable"]
        ]),
        json!(["crash", "a", 3, false])
    );
    assert_eq!(result["tally"]["waited"], 2);
}

#[test]
fn no_worker_outlives_its_parent() {
    for ending in [libc::SIGINT, libc::SIGKILL] {
        let folder = Folder::new();
        let (mut parent, worker) = spinning(&folder);
        signal(parent.id() as i32, ending);
        parent.wait().unwrap();
        let is_gone = |_| {
            std::thread::sleep(Duration::from_millis(20));
            status(worker).is_none_or(|fields| fields[0] == "Z")
        };
        assert!((0..1500).any(is_gone));
    }
}

#[test]
fn work_that_fuel_cannot_see_meets_the_watchdog() {
    let script = include_str!("slow/missing_module_function.rhai");
    // No turn is slow enough by itself.
    let fault = run("a.rhai", script.replace("0..1000", "0..20"), "")
        .expect(1, &["CPU time"])
        .json()["fault"]
        .take();
    assert_eq!(
        json!([fault["kind"], fault["repeatable"]]),
        json!(["watchdog", false])
    );
    assert!(fault["turn"].as_u64() > Some(1));
}

#[test]
fn the_referee_s_own_work_is_blamed_on_no_plugin() {
    // Writing up the notebook for the hand-over takes many seconds.
    let folder = Folder::new();
    let flags = "--size 300x300 -r 300 --swap 9000:explorer --max-turns 9000";
    folder.write("idle.lua", "function step() return WAIT end");
    assert_eq!(
        folder.json(&format!("run idle.lua {flags}"))["fault"],
        Value::Null
    );
}

/// Builds a chain of values that is too long to free on the stack that a worker has
/// under `ulimit -v`.
const LONG_CHAIN: &str = r#"let f = Fn("x");
    for i in 0..120000 { f = Fn("x").curry([[[[[[[[[[[[[[[[[[[[f.take()]]]]]]]]]]]]]]]]]]]]); }"#;

fn with_a_small_stack(folder: &Folder, arguments: &str) -> Ran {
    let flags = "--memory 1GiB --step-fuel 1G --max-turns 3 --json";
    let command = format!("ulimit -v 4000000; exec \"$0\" {arguments} {flags}");
    Ran::from(folder.program("sh").args(["-c", &command, MINOS]))
}

#[test]
fn an_instance_that_kills_its_worker_as_it_is_freed_changes_no_game() {
    let folder = Folder::new();
    folder.write(
        "chain.rhai",
        format!("{LONG_CHAIN} fn step() {{ print(`on ${{turn()}}`); WAIT }}"),
    );
    folder.write("next.lua", "function step() print('next') return WAIT end");
    for (arguments, log) in [
        ("run chain.rhai", ["on 1", "on 2", "on 3"]),
        ("run chain.rhai --swap 3:next.lua", ["on 1", "on 2", "next"]),
    ] {
        let ran = with_a_small_stack(&folder, arguments);
        assert_eq!(ran.expect(0, &log).json()["outcome"], "turn-limit");
        assert_eq!(ran.stderr.matches("[turn").count(), 3, "{}", ran.stderr);
    }
}

#[test]
fn when_both_roles_kill_the_worker_the_one_that_did_so_in_a_call_is_blamed() {
    let folder = Folder::new();
    folder.write("holds.rhai", format!("{LONG_CHAIN} fn step() {{}}"));
    folder.write("frees.rhai", format!("fn transform() {{ {LONG_CHAIN} }}"));
    let result = with_a_small_stack(&folder, "duel holds.rhai+switch naive+frees.rhai").json();
    let labyrinth = &result["labyrinths"][0];
    let fault = &labyrinth["fault"];
    assert_eq!(
        json!([labyrinth["outcome"], fault["kind"], fault["plugin"]]),
        json!(["keeper-fault", "crash", "frees"])
    );
}
