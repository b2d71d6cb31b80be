//! Whatever plays under a contest's rules is confined, and ordinary Python works there.
#![cfg(target_os = "linux")]

use crate::harness::*;
use crate::support::{Folder, Ran, needs};
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;

const STEP: &str = "\ndef step():\n    return -1\n";

fn contest(python_keys: &str) -> Folder {
    let folder = Folder::new();
    let keys = format!("random_maps = 1\nradius = 2\n[python]\n{python_keys}");
    folder.write(
        "contest.toml",
        timing_file("'bots'", &keys).replace("200", "2"),
    );
    folder
}

/// The fault of each entry in a contest, as JSON.
fn faults(python_keys: &str, entries: &[(&str, &str)]) -> Vec<(String, Value)> {
    let folder = contest(python_keys);
    for (name, top_level) in entries {
        folder.write(&format!("bots/{name}.py"), format!("{top_level}{STEP}"));
    }
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    let fault_of = |game: Row| {
        let query = "SELECT fault FROM games WHERE key = ?";
        let json: Option<String> = store(&folder)
            .query_row(query, [&game["key"]], |row| row.get(0))
            .unwrap();
        Some((game["entry"].clone(), serde_json::from_str(&json?).unwrap()))
    };
    rows(&folder, "results/games.csv")
        .into_iter()
        .filter_map(fault_of)
        .collect()
}

const ORDINARY: &[(&str, &str)] = &[
    (
        "pool",
        "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as pool: assert pool.map(abs, [1, -2]) == [1, 2]",
    ),
    (
        "locks",
        "import multiprocessing as m\nlock, queue = m.RLock(), m.Queue()\nwith lock, lock: queue.put(3)\nassert queue.get(timeout=5) == 3",
    ),
    (
        "events",
        "import asyncio\nasync def main(): return await asyncio.to_thread(abs, -1)\nassert asyncio.run(main()) == 1",
    ),
    (
        "tables",
        "import sqlite3\nwith sqlite3.connect('a.db') as db: db.execute('pragma journal_mode=wal'); db.execute('create table t(a)'); db.execute('insert into t values (1)')",
    ),
    (
        "copies",
        "import pathlib, shutil\npathlib.Path('a').touch(); open('a', 'w').write('x'); shutil.copy('a', 'b'); shutil.copy2('b', 'c'); shutil.copytree('precomp', 'd')\nassert open('c').read() == 'x'",
    ),
    (
        "deep",
        "def down(n): return n and sum(map(down, [n - 1])) + 1\ndef plain(n): return n and plain(n - 1) + 1\nassert down(400) == 400 and plain(15000) == 15000 and open('/proc/self/maps').read()",
    ),
    ("random", "import random\nrandom.choice([0, 1])"),
    (
        "threads",
        "import threading, time\nstop = threading.Event()\nfor _ in range(64): threading.Thread(target=stop.wait).start()\ntime.sleep(0.3); stop.set()",
    ),
    (
        "reserved",
        "import mmap\nspace = mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE, mmap.PROT_READ)",
    ),
];

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn ordinary_python_plays_in_a_contest() {
    assert_eq!(faults("", ORDINARY), []);
}

#[test]
#[ignore = "needs MINOS_SCIENCE_PYTHON"]
fn python_3_14_recurses_deeply_and_scikit_learn_and_torch_play() {
    let more = [
        (
            "nested",
            "import json, sys\nassert sys.version_info >= (3, 14)\njson.loads('[' * 30000 + ']' * 30000)",
        ),
        (
            "clusters",
            "from sklearn.cluster import KMeans\nKMeans(2).fit([[0], [1], [5], [6]])",
        ),
        (
            "network",
            "import torch\ntorch.nn.Linear(4, 2)(torch.ones(4)).sum().backward()",
        ),
    ];
    let keys = format!("interpreter = '{}'", needs("MINOS_SCIENCE_PYTHON"));
    assert_eq!(faults(&keys, &[ORDINARY, &more].concat()), []);
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn what_stays_refused_gets_a_true_hint_and_no_file_escapes_the_limit() {
    let cases = [
        (
            "a",
            "import os\nos.chmod('main.py', 0o777)",
            "change a file's mode",
        ),
        ("b", "import socket\nsocket.socket()", "no network"),
        (
            "c",
            "import multiprocessing\nmultiprocessing.Pool(2)",
            "use threads",
        ),
        ("d", "open('/etc/passwd')", "a copy of its own folder"),
        ("e", "open('weights.json')", "must be handed in with it"),
        (
            "f",
            "import tempfile, time\nheld = [tempfile.TemporaryFile() for _ in range(5)]\nfor file in held: file.truncate(60 << 20)\ntime.sleep(1)",
            "256MiB in all",
        ),
        (
            "g",
            "import mmap, time\nshared = mmap.mmap(-1, 300 << 20)\nfor at in range(0, len(shared), 4096): shared[at] = 1\ntime.sleep(1)",
            "may have 256MiB",
        ),
    ];
    let found = faults(
        "memory = '256MiB'",
        &cases.map(|(name, source, _)| (name, source)),
    );
    assert_eq!(found.len(), cases.len(), "{found:?}");
    for ((_, fault), (_, _, phrase)) in found.iter().zip(cases) {
        assert!(fault.to_string().contains(phrase), "{fault}");
    }
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn practice_and_appeals_use_the_contest_s_path_and_cannot_read_its_seed() {
    let folder = contest("path = ['lib']");
    let spy = format!(
        "print(open({:?}).read()){STEP}",
        folder.path("contest.toml")
    );
    folder
        .write("lib/shared.py", "")
        .write("bots/user.py", format!("import shared{STEP}"))
        .write("spy.py", spy);
    folder
        .minos("run spy.py --max-turns 1")
        .expect(0, &[SECRET]);
    folder
        .minos("check bots/user.py --contest contest.toml")
        .expect(0, &[]);
    folder.minos("tournament contest.toml").expect(0, &[]);
    let key = &rows(&folder, "results/games.csv")[0]["key"];
    folder
        .minos(&format!(
            "rerun results {key} bots/user.py --contest contest.toml"
        ))
        .expect(0, &["the same game"]);
    folder
        .minos(&format!("rerun results {key} bots/user.py"))
        .expect(1, &["--contest FILE"]);
    for command in [
        "check spy.py --contest contest.toml",
        "bench spy.py --seeds 1 --contest contest.toml",
        &format!("rerun results {key} spy.py"),
        &format!("rerun results {key} spy.py --contest contest.toml"),
    ] {
        let ran = folder.minos(command);
        ran.expect(1, &["PermissionError"]);
        assert!(!format!("{ran:?}").contains(SECRET), "{command}");
    }
    let compared = folder.json("compare greedy spy.py --pairs 1 --contest contest.toml");
    assert_eq!(compared["new"]["faults"], 1);
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn with_no_file_an_entry_imports_from_the_working_folder_and_reads_nothing_else_there() {
    let folder = Folder::new();
    let reader = |path: &str| format!("open({:?}){STEP}", folder.path(path));
    folder
        .write(".env", "TOKEN=1")
        .write("players/grades.csv", "")
        .write("players/helper.py", "import random\nrandom.choice([1])")
        .write("user.py", format!("import players.helper{STEP}"))
        .write(
            "random.py",
            format!("import random\nrandom.choice([1]){STEP}"),
        )
        .write("env.py", reader(".env"))
        .write("grades.py", reader("players/grades.csv"));
    let result = folder.json("tournament user.py random.py env.py grades.py --size 4x4 --random-maps 1 -r 2 --max-turns 2");
    let faults =
        ["user", "random", "env", "grades"].map(|name| line(&result, name)["faults"].clone());
    assert_eq!(faults, [0, 0, 1, 1]);
    folder.minos("run random.py --max-turns 2").expect(0, &[]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_folder_that_a_kill_leaves_is_private_and_the_next_run_removes_it() {
    let folder = Folder::new();
    folder
        .write("tmp/.keep", "")
        .write(
            "endless.py",
            "def step():\n    open('began', 'w')\n    while True: pass",
        )
        .write("quick.py", STEP);
    let command = |arguments| {
        let mut command = folder.command(arguments);
        command.env("TMPDIR", folder.path("tmp"));
        command
    };
    let scratch_modes = || -> Vec<_> {
        let entries = std::fs::read_dir(folder.path("tmp"))
            .unwrap()
            .map(Result::unwrap);
        let folders = entries.filter(|entry| entry.path().is_dir());
        folders
            .map(|entry| entry.metadata().unwrap().permissions().mode() & 0o777)
            .collect()
    };
    let mut referee = command("run endless.py --step-fuel 100M").spawn().unwrap();
    wait_for(|| folder.path("began").exists().then_some(()));
    Ran::from(&mut command("run quick.py --max-turns 1")).expect(0, &[]);
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert_eq!(scratch_modes(), [0o700]);
    Ran::from(&mut command("run quick.py --max-turns 1")).expect(0, &[]);
    assert_eq!(scratch_modes(), [0; 0]);
}

/// Six threads of this test share one core with the player, whose thread gets a seventh of it.
#[test]
#[ignore = "needs Python 3.10"]
fn waiting_for_a_core_is_free_in_any_thread() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let source = "import threading, time\ndef work():\n    while time.thread_time() < 0.3: pass\n\
        def step():\n    thread = threading.Thread(target=work)\n    thread.start()\n    thread.join()\n    return -1\n";
    // SAFETY: all zeros is an empty set, and the pointer is to a live one. Threads and processes
    // that this thread starts inherit its core.
    unsafe {
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
        assert_eq!(libc::sched_setaffinity(0, size_of_val(&cores), &cores), 0);
    }
    let is_over = AtomicBool::new(false);
    let ran = std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let ran = Folder::new()
            .write("bot.py", source)
            .minos("run bot.py --max-turns 1 --step-fuel 1M --overdraft 0");
        is_over.store(true, Relaxed);
        ran
    });
    ran.expect(0, &[]);
}
