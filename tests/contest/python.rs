//! Python in a contest: only where the file allows it, marked as timed, and confined.

use crate::harness::*;
use crate::support::{Folder, repo, zip_of};
use serde_json::{Value, json};

const WAITER: &str = "def step():\n    return -1\n";
const ONE_GAME: &str = "random_maps = 1\nradius = 2\nmax_frequency = 'map'";

fn contest(entries: &str, python_table: &str) -> Folder {
    let folder = Folder::new();
    let file = timing_file(entries, &format!("{ONE_GAME}\n{python_table}")).replace("200", "2");
    folder
        .write("contest.toml", file)
        .write("bots/waiter.py", WAITER);
    folder
}

fn commitment(python_table: &str) -> Value {
    contest("'bots'", python_table).json("tournament contest.toml --commit")["commitment"].take()
}

#[test]
fn without_a_python_table_such_an_entry_is_listed_with_that_reason_and_never_run() {
    let folder = contest("['bots', 'greedy']", "");
    let reason = |command: &str| {
        line(
            &folder.json(&format!("{command} --python ./absent")),
            "waiter",
        )["reason"]
            .clone()
    };
    assert!(
        reason("tournament contest.toml")
            .as_str()
            .unwrap()
            .contains("a [python] table")
    );
    let listed = reason("tournament bots greedy --size 4x4 --max-turns 2 --out other");
    assert!(
        listed
            .as_str()
            .unwrap()
            .contains("only if its file is named")
    );
    assert!(!folder.read("results/standings.csv").contains("timed"));
}

#[test]
fn the_limits_are_committed_to_and_the_machine_s_paths_are_not() {
    let plain = commitment("[python]");
    assert_ne!(plain, commitment(""));
    assert_ne!(plain, commitment("[python]\nfuel_per_second = '2M'"));
    assert_ne!(plain, commitment("[python]\nmemory = '1GiB'"));
    assert_eq!(
        plain,
        commitment("[python]\ninterpreter = 'venv/bin/python'\npath = ['lib']\nmemory = '2GiB'")
    );
}

#[test]
fn a_mistake_in_the_table_is_named_with_its_line() {
    for (keys, phrase) in [
        (
            "intrepreter = 'a'",
            "line 11: there is no key `intrepreter` in [python]; did you mean `interpreter`?",
        ),
        (
            "fuel_per_second = 0",
            "line 11: fuel_per_second: must be from 1 to 1T",
        ),
        ("memory = '1MiB'", "line 11: memory: must be at least 64MiB"),
        (
            "path = ['nowhere']",
            "nowhere: `path` in [python] names this, which is not a folder",
        ),
        (
            "unconfined = true\ninterpreter = 'venv/bin/python'",
            "venv/bin/python: there is no such program",
        ),
    ] {
        let folder = contest("'bots'", &format!("[python]\n{keys}"));
        folder.minos("tournament contest.toml").expect(2, &[phrase]);
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn python_entries_are_marked_as_timed_and_the_results_verify_without_python() {
    let folder = contest(
        "['bots', 'greedy']",
        "[python]\nunconfined = true\nfuel_per_second = '1k'",
    );
    let ran = folder.minos("tournament contest.toml");
    ran.expect(0, &["Timed, not counted", "are not confined"]);
    let result = folder.json("tournament contest.toml");
    assert_eq!(counts(&result), [0, 2]);
    assert_eq!(
        [
            &line(&result, "waiter")["timed"],
            &line(&result, "greedy")["timed"]
        ],
        [&json!(true), &Value::Null]
    );
    assert!(
        rows(&folder, "results/standings.csv")
            .iter()
            .all(|row| (row["timed"] == "true") == (row["entry"] == "waiter"))
    );
    for game in rows(&folder, "results/games.csv") {
        assert_eq!(game["repeatable"] == "false", game["entry"] == "waiter");
        // Starting takes far less than a second, but far more than a millisecond.
        assert!(
            game["entry"] != "waiter" || game["fuel"].parse::<u64>().unwrap() < 1000,
            "{game:?}"
        );
    }
    assert_eq!(
        folder
            .read("results/index.html")
            .matches("Python, timed")
            .count(),
        1
    );
    let verdict = folder.json("verify results contest.toml --python ./absent");
    assert_eq!(
        (&verdict["valid"], &verdict["taken_on_trust"]),
        (&json!(true), &json!(1))
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_metered_rival_of_python_is_still_played_again_by_the_audit() {
    let folder = Folder::new();
    let file = dynalab_file(
        "['mine.py', 'sleuth+rows']",
        "seeds = 1\n[python]\nunconfined = true",
    );
    let starter = std::fs::read_to_string(repo("scripts/kits/python/dynalab.py")).unwrap();
    folder
        .write("contest.toml", file)
        .write("mine.py", starter.replace("minos_dynalab", "minos"));
    let result = folder.json("tournament contest.toml --publish source");
    assert_eq!(line(&result, "mine")["faults"], 0);
    folder
        .minos("verify results contest.toml --python ./absent")
        .expect(0, &["Python's moves in 2 games"]);
    // Its source is published, but a rival's Python is not run on an entrant's machine.
    let games = rows(&folder, "results/games.csv");
    let key = &games.iter().find(|game| game["keeper"] == "mine").unwrap()["key"];
    let again = folder.json(&format!("rerun results {key} sleuth --python ./absent"));
    assert_eq!(
        (&again["same"], &again["stand_in"]),
        (&json!(true), &json!("keeper"))
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_slow_python_entry_is_left_unfinished_by_entry_time() {
    let folder = contest("['bots', 'greedy']", "[python]\nunconfined = true");
    folder.write("bots/waiter.py", "def step():\n    while True: pass\n");
    let result = folder.json("tournament contest.toml --entry-time 1s");
    assert_eq!(result["unfinished"], json!(["waiter"]));
}

#[test]
fn a_python_tool_that_is_handed_in_later_does_not_replace_a_strategy() {
    let folder = contest("'export.zip'", "");
    folder.write(
        "export.zip",
        zip_of(&[
            ("ann_1_100_bot.lua", IDLER),
            ("ann_1_200_plot.py", ""),
            ("bo_2_300_bot.py", WAITER),
        ]),
    );
    let result = folder.json("tournament contest.toml");
    assert!(line(&result, "ann")["reason"].is_null(), "{result}");
    assert!(
        line(&result, "bo")["reason"]
            .as_str()
            .unwrap()
            .contains("it is Python")
    );
}

#[cfg(target_os = "linux")]
mod confined {
    use super::*;
    use std::net::{TcpListener, UdpSocket};

    /// The attempts that were allowed, and the warnings, in a contest whose `[python]` table
    /// has these keys.
    fn attempts(keys: &str) -> (String, String) {
        let folder = Folder::new();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let source = format!(
            r#"
import os, socket, tempfile
def is_allowed(action):
    try:
        action()
        return True
    except OSError:
        return False
def read(path):
    return lambda: open({root:?} + "/" + path, "rb").read()
actions = {{
    "contest file": read("contest.toml"),
    "map": read("maps/secret.json"),
    "rival": read("bots/rival.lua"),
    "results": read("results/results.sqlite"),
    "parent": lambda: open(f"/proc/{parent}/environ").read(),
    "tcp": lambda: socket.create_connection(("127.0.0.1", {tcp})),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"a", ("127.0.0.1", {udp})),
    "signal": lambda: os.kill({parent}, 0),
    "write": lambda: open({root:?} + "/shared/new", "w"),
    "truncate": lambda: os.open({root:?} + "/shared/empty", os.O_RDONLY | os.O_TRUNC),
    "environment": lambda: os.stat(os.environ.get("STAFF_ONLY", "/absent")),
    "shared": read("shared/empty"),
}}
open("own", "w").close(), os.makedirs("a/b"), tempfile.TemporaryFile()
raise Exception("allowed:" + ",".join(name for name, action in actions.items() if is_allowed(action)))
"#,
            root = folder.path("").to_str().unwrap(),
            parent = std::process::id(),
            tcp = tcp.local_addr().unwrap().port(),
            udp = udp.local_addr().unwrap().port(),
        );
        folder
            .write("bots/spy.py", source)
            .write("bots/rival.lua", IDLER)
            .write("shared/empty", "");
        folder
            .write("maps/.keep", "")
            .minos("map new --size 4x4 -o maps/secret.json")
            .expect(0, &[]);
        let rules = format!(
            "maps = ['maps/secret.json']\nradius = 2\nmax_frequency = 'map'\n[python]\n{keys}"
        );
        folder.write(
            "contest.toml",
            timing_file("'bots'", &rules).replace("size = '5x5'\n", ""),
        );
        let ran = crate::support::Ran::from(
            folder
                .command("tournament contest.toml")
                .env("STAFF_ONLY", "/"),
        );
        ran.expect(0, &[]);
        let games = rows(&folder, "results/games.csv");
        let message = &games.iter().find(|game| game["entry"] == "spy").unwrap()["message"];
        let report = message
            .split_once("Exception: allowed:")
            .unwrap_or_else(|| panic!("{message}"))
            .1;
        (report.to_owned(), ran.stderr)
    }

    #[test]
    #[ignore = "needs Python 3.10 and Landlock"]
    fn an_entry_is_refused_all_that_an_unconfined_one_can_reach() {
        let (unconfined, _) = attempts("unconfined = true");
        assert_eq!(unconfined.split(',').count(), 12, "{unconfined}");
        let (confined, warnings) = attempts("");
        assert_eq!(confined, "");
        assert_eq!(warnings, "");
        let (sharing, warnings) = attempts("path = ['shared']");
        assert_eq!((sharing.as_str(), warnings.as_str()), ("shared", ""));
    }

    #[test]
    #[ignore = "needs Python 3.10 and Landlock"]
    fn a_path_that_holds_the_secrets_is_warned_of_and_still_does_not_show_them() {
        let (attempts, warnings) = attempts("path = ['.']");
        assert_eq!(attempts, "shared");
        assert!(
            warnings.contains("holds the contest file and a map and the results"),
            "{warnings}"
        );
    }

    #[test]
    #[ignore = "needs Python 3.10 and Landlock"]
    fn an_entry_reads_the_files_of_its_own_folder_and_no_rival_s() {
        let reader = |path: &str| {
            format!(
                "import pathlib\n(pathlib.Path(__file__).parent / '{path}').read_bytes()\n{WAITER}"
            )
        };
        let folder = contest("'bots'", "[python]");
        folder
            .write("bots/owner/main.py", reader("weights.npy"))
            .write("bots/owner/weights.npy", [0, 255])
            .write("bots/spy/main.py", reader("../owner/weights.npy"));
        let result = folder.json("tournament contest.toml");
        assert_eq!(line(&result, "owner")["faults"], 0, "{result}");
        assert_eq!(line(&result, "spy")["faults"], 1, "{result}");
    }

    #[test]
    #[ignore = "needs Python 3.10 and Landlock"]
    fn an_entry_cannot_fill_the_disk_or_the_machine() {
        let folder = contest("'bots'", "[python]\nmemory = '1GiB'");
        let endless = |body: &str| {
            format!(
                "import itertools, threading, time\ndef step():\n    for n in itertools.count():\n        {body}\n"
            )
        };
        folder
            .write("bots/files.py", endless("open(str(n), 'w').truncate(60 << 20); time.sleep(0.01)"))
            .write("bots/threads.py", endless("threading.stack_size(1 << 16); threading.Thread(target=time.sleep, args=[99]).start(); time.sleep(0.002)"))
            .write("bots/memory.py", endless("bytearray(1 << 30)"));
        folder.minos("tournament contest.toml").expect(
            0,
            &[
                "10,000 files, of 256MiB",
                "over 64 threads",
                "may have 1GiB",
            ],
        );
    }
}
