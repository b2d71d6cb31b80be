//! Kills, rival runs, full disks and dying workers.

use crate::harness::*;
use crate::support::{Folder, MINOS, Ran};
use std::process::{Child, Stdio};
use std::time::Duration;

fn start(folder: &Folder, arguments: &str) -> Child {
    folder
        .command(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn kills_at_random_moments_change_no_byte() {
    let folder = slow(2_000_000);
    folder
        .minos("tournament contest.toml --out whole")
        .expect(0, &[]);
    let mut moment = 1u64;
    let mut kills = 0;
    // The moments spread out until a run gets to its end, so the tables and the site are
    // interrupted too.
    loop {
        let mut run = start(&folder, "tournament contest.toml -j 2");
        moment = moment
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        std::thread::sleep(Duration::from_millis((moment >> 33) % (10 + 25 * kills)));
        run.kill().unwrap();
        if run.wait().unwrap().success() {
            break;
        }
        kills += 1;
    }
    assert!(kills >= 5, "{kills}");
    assert_eq!(tables(&folder, "results"), tables(&folder, "whole"));
    folder.minos("verify results").expect(0, &[]);
}

#[test]
fn a_second_run_is_turned_away_and_a_killed_one_is_resumed() {
    let folder = slow(10_000_000);
    let mut first = start(&folder, "tournament contest.toml -j 1");
    wait_for(|| has_games(&folder.path("results/results.sqlite")).then_some(()));
    signal(first.id(), libc::SIGSTOP);
    for command in ["tournament contest.toml", "merge results", "verify results"] {
        folder
            .minos(command)
            .expect(2, &["results.sqlite: another run is using this store"]);
    }
    // Let it finish the batch that it may have been saving.
    let size = || {
        folder
            .path("results/results.sqlite")
            .metadata()
            .unwrap()
            .len()
    };
    let stopped_at = size();
    signal(first.id(), libc::SIGCONT);
    wait_for(|| (size() > stopped_at + 8192).then_some(()));
    first.kill().unwrap();
    first.wait().unwrap();
    let [played, reused] = counts(&folder.json("tournament contest.toml"));
    assert!(
        played > 0 && reused > 0 && played + reused == 240,
        "{played} and {reused}"
    );
}

#[test]
fn a_full_disk_is_a_clear_error_and_what_was_saved_is_kept() {
    let folder = Folder::new();
    folder
        .write("a.lua", WANDERER)
        .write("contest.toml", timing_file("'a.lua'", "random_maps = 60"));
    folder
        .minos("tournament contest.toml --random-maps 10")
        .expect(0, &[]);
    // A limit on the size of files fails writes as a full disk does.
    let blocks = folder
        .path("results/results.sqlite")
        .metadata()
        .unwrap()
        .len()
        / 512
        + 24;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" tournament contest.toml");
    Ran::from(folder.program("sh").args(["-c", &script, MINOS]))
        .expect(2, &["results.sqlite", "full", "are kept"]);
    assert!(counts(&folder.json("tournament contest.toml"))[1] >= 30);
    folder
        .minos("tournament contest.toml --out whole")
        .expect(0, &[]);
    assert_eq!(tables(&folder, "results"), tables(&folder, "whole"));
}

fn signal(id: u32, signal: i32) {
    // SAFETY: the process is one that this test started.
    assert_eq!(unsafe { libc::kill(id as i32, signal) }, 0);
}

/// A live child of `parent` that has used a third of a second of CPU time.
#[cfg(target_os = "linux")]
fn spinning_worker(parent: &Child) -> Option<u32> {
    std::fs::read_dir("/proc").unwrap().find_map(|entry| {
        let id = entry.ok()?.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
        (fields[0] != "Z"
            && fields[1] == parent.id().to_string()
            && fields[11].parse::<u32>().ok()? > 33)
            .then_some(id)
    })
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_is_tried_once_more_and_then_counts_and_is_listed() {
    let folder = Folder::new();
    let keys =
        "random_maps = 1\nradius = 3\n[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'";
    folder.write("spin.lua", "function step() while true do end end");
    folder.write("contest.toml", timing_file("['spin.lua', 'greedy']", keys));
    let mut run = start(&folder, "tournament contest.toml -j 1 --json");
    let mut killed = Vec::new();
    wait_for(|| {
        let worker = spinning_worker(&run).filter(|worker| !killed.contains(worker));
        killed.extend(worker.inspect(|&worker| signal(worker, libc::SIGKILL)));
        run.try_wait().unwrap()
    });
    let result: serde_json::Value =
        serde_json::from_slice(&run.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(killed.len(), 2);
    assert_eq!(
        result["not_repeatable"],
        serde_json::json!(["spin on random/5/1, radius 3, L = 5"])
    );
    assert_eq!(
        [
            &line(&result, "spin")["faults"],
            &line(&result, "greedy")["faults"]
        ],
        [1, 0]
    );
    let game = &rows(&folder, "results/games.csv")[1];
    assert_eq!([&game["fault"], &game["repeatable"]], ["crash", "false"]);
    folder
        .minos("tournament contest.toml")
        .expect(0, &["Not repeatable", "0 played", "--retry-unrepeatable"]);
    folder
        .minos("verify results contest.toml")
        .expect(0, &["in 1 game is taken on trust"]);
    assert_eq!(
        folder.json("verify results contest.toml")["taken_on_trust"],
        1
    );
}

/// Leaves contest.toml with one game stored as a crash that its entry did not cause.
#[cfg(target_os = "linux")]
fn with_a_crash_of_the_machine_s() -> Folder {
    let folder = Folder::new();
    folder.write(
        "busy.lua",
        format!("for _ = 1, 300000000 do end {WANDERER}"),
    );
    let keys = "random_maps = 1\nradius = 3\n[budget]\nsetup_fuel = '2G'";
    folder.write("contest.toml", timing_file("['busy.lua', 'greedy']", keys));
    let mut run = start(&folder, "tournament contest.toml -j 1");
    wait_for(|| {
        if let Some(worker) = spinning_worker(&run) {
            signal(worker, libc::SIGKILL);
        }
        run.try_wait().unwrap()
    });
    folder
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_is_played_again_only_when_asked_and_a_shard_s_second_try_wins() {
    let folder = with_a_crash_of_the_machine_s();
    let kept = folder.minos("tournament contest.toml --json");
    assert_eq!(
        counts(&kept.expect(0, &["--retry-unrepeatable"]).json()),
        [0, 2]
    );
    assert!(
        folder
            .read("results/index.html")
            .contains("--retry-unrepeatable")
    );
    assert_eq!(
        counts(&folder.json("tournament contest.toml --retry-unrepeatable --shard 1/1")),
        [1, 1]
    );
    let merged = folder.json("merge results");
    assert_eq!(line(&merged, "busy")["faults"], 0);
    assert_eq!(
        counts(&folder.json("tournament contest.toml --retry-unrepeatable")),
        [0, 2]
    );
    assert_eq!(folder.json("verify results")["taken_on_trust"], 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_system_without_locks_is_named() {
    const SHIM: &str = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <errno.h>
        #define WITHOUT_LOCKS(name) int name(int file, int order, void *argument) { \
            if (order >= 5 && order <= 7) { errno = CAUSE; return -1; } \
            return ((int (*)(int, int, void *))dlsym(RTLD_NEXT, #name))(file, order, argument); }
        WITHOUT_LOCKS(fcntl) WITHOUT_LOCKS(fcntl64)
    "#;
    for cause in ["ENOSYS", "ENOLCK"] {
        let folder = timing();
        let flags = [
            "-shared",
            "-fPIC",
            "shim.c",
            "-o",
            "shim.so",
            "-ldl",
            &format!("-DCAUSE={cause}"),
        ];
        Ran::from(folder.write("shim.c", SHIM).program("cc").args(flags)).expect(0, &[]);
        let mut command = folder.command("tournament contest.toml");
        Ran::from(command.env("LD_PRELOAD", folder.path("shim.so")))
            .expect(2, &["results.sqlite", "has no locks"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_shortage_of_memory_is_never_stored_as_the_entry_s_own_fault() {
    let folder = Folder::new();
    let step = |body: &str| format!("(func (export \"step\") (result i32) {body} (i32.const -1))");
    let grow = "(if (i32.lt_s (memory.grow (i32.const 20000)) (i32.const 0)) (then unreachable))";
    folder.write(
        "bots/large.wat",
        format!("(module (memory 20000) {})", step("")),
    );
    folder.write(
        "bots/growing.wat",
        format!("(module (memory 1) {})", step(grow)),
    );
    let keys = "random_maps = 1\nradius = 3\n[budget]\nmemory = '2GiB'";
    folder.write(
        "contest.toml",
        timing_file("'bots'", keys).replace("200", "1"),
    );
    let script = "ulimit -v 1000000; exec \"$0\" tournament contest.toml -j 1 --json";
    let short = Ran::from(folder.program("sh").args(["-c", script, MINOS]));
    assert_eq!(
        short.expect(0, &["--retry-unrepeatable"]).json()["not_repeatable"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    let again = folder.json("tournament contest.toml --retry-unrepeatable");
    assert_eq!(
        [
            &line(&again, "large")["faults"],
            &line(&again, "growing")["faults"]
        ],
        [0, 0]
    );
}
