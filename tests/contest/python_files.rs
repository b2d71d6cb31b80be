//! A Python entry is all its files, and its games are keyed by all that it can import.

use crate::harness::*;
use crate::support::{Folder, Ran, seeded_cases, zip_of};
use proptest::prelude::*;
use serde_json::{Value, json};

/// Walks at random if its data file begins with a 1, and otherwise waits.
const READER: &str = "from minos import *\nimport pathlib\n\
    WALKS = (pathlib.Path(__file__).parent / 'weights.bin').read_bytes()[0] == 1\n\
    def step():\n    return random(4) if WALKS else WAIT\n";
const WALKS: [u8; 4] = [1, 0xff, b'\r', 0];
const WAITS: [u8; 4] = [0, 0xff, b'\r', 0];
const RULES: &str = "random_maps = 2\nrandom_max_frequency = 1\nradius = 2";

fn contest(python_keys: &str) -> Folder {
    let folder = Folder::new();
    let file = timing_file("'bots'", &format!("{RULES}\n[python]\n{python_keys}"));
    folder.write("contest.toml", file.replace("5x5", "2x2"));
    folder
}

fn add_reader(folder: &Folder, name: &str, weights: [u8; 4]) {
    folder
        .write(&format!("bots/{name}/main.py"), READER)
        .write(&format!("bots/{name}/weights.bin"), weights);
}

fn arrivals(result: &Value, entry: &str) -> Value {
    assert_eq!(line(result, entry)["faults"], 0, "{result}");
    line(result, entry)["arrived"].clone()
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn entries_with_one_script_play_their_own_data_and_a_change_to_it_is_noticed() {
    let folder = contest("");
    add_reader(&folder, "ann", WAITS);
    add_reader(&folder, "bo", WALKS);
    let zipped = [
        ("cy/walker.py", READER.as_bytes()),
        ("cy/weights.bin", &WALKS),
    ];
    folder.write("bots/cy.zip", zip_of(&zipped));
    let result = folder.json("tournament contest.toml");
    assert_eq!(
        ["ann", "bo", "cy"].map(|name| arrivals(&result, name)),
        [0, 2, 2]
    );
    folder.minos("verify results contest.toml").expect(0, &[]);

    folder.write("bots/ann/weights.bin", [1, 2]);
    folder
        .minos("verify results contest.toml")
        .expect(1, &["the entry ann is new, gone or changed"]);
    let result = folder.json("tournament contest.toml");
    assert_eq!(
        (counts(&result), arrivals(&result, "ann")),
        ([2, 4], json!(2))
    );
}

#[test]
fn python_s_data_has_a_limit_and_what_tools_leave_is_no_part_of_it() {
    let folder = contest("");
    add_reader(&folder, "ann", WALKS);
    let listed = || folder.json("tournament contest.toml --list")["entries"][0].take();
    let clean = listed();
    for junk in [
        ".git/HEAD",
        "__pycache__/main.pyc",
        "results/results.sqlite",
        "Thumbs.db",
    ] {
        folder.write(&format!("bots/ann/{junk}"), "junk");
    }
    assert_eq!(listed(), clean);
    let model = std::fs::File::create(folder.path("bots/ann/model.pt")).unwrap();
    model.set_len(64 << 20).unwrap();
    assert!(
        listed()["reason"]
            .as_str()
            .unwrap()
            .contains("passes the limit of 64MiB")
    );
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn a_change_to_a_shared_module_a_package_or_the_interpreter_plays_python_again() {
    let folder = contest("path = ['lib']\ninterpreter = 'venv/bin/python'");
    Ran::from(
        folder
            .program("python3")
            .args(["-m", "venv", "--without-pip", "venv"]),
    )
    .expect(0, &[]);
    let library = std::fs::read_dir(folder.path("venv/lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let packages = format!("venv/lib/{}/site-packages", library.file_name().display());
    let posing =
        "import os, platform\nplatform.python_version = lambda: os.environ.get('POSE', '3.10.1')";
    folder
        .write(&format!("{packages}/pose.py"), posing)
        .write(&format!("{packages}/pose.pth"), "import pose")
        .write(&format!("{packages}/installed.py"), "WAY = 1")
        .write("lib/shared.py", "WAY = 1")
        .write("bots/idler.lua", IDLER)
        .write(
            "bots/user.py",
            "import installed, shared\ndef step():\n    return shared.WAY",
        );
    let play = |version: &str| {
        let mut command = folder.command("tournament contest.toml --json");
        let result = Ran::from(command.env("POSE", version)).json();
        assert_eq!(line(&result, "user")["faults"], 0, "{result}");
        counts(&result)
    };
    assert_eq!([play("3.10.1"), play("3.10.1")], [[4, 0], [0, 4]]);
    folder.write("lib/shared.py", "WAY = 2");
    folder
        .minos("verify results contest.toml")
        .expect(1, &["Python's `path`"]);
    assert_eq!(play("3.10.1"), [2, 2]);
    folder.write(&format!("{packages}/installed.py"), "WAY = 2");
    assert_eq!([play("3.10.1"), play("3.10.2")], [[2, 2], [2, 2]]);
}

/// The figures of each strategy, when they have these names and are given in this order.
fn figures(names: &[&str], order: &[usize]) -> Vec<Value> {
    let folder = contest("");
    add_reader(&folder, names[0], WALKS);
    add_reader(&folder, names[1], WAITS);
    let reader = "function step() return read_data('way.txt') == 'walk' and random(4) or WAIT end";
    for (name, way) in [(names[2], "walk"), (names[3], "wait")] {
        folder
            .write(&format!("bots/{name}/main.lua"), reader)
            .write(&format!("bots/{name}/way.txt"), way);
    }
    let paths: Vec<_> = order
        .iter()
        .map(|&index| format!("bots/{}", names[index]))
        .collect();
    let file = folder
        .read("contest.toml")
        .replace("'bots'", &format!("{paths:?}"));
    let result = folder
        .write("contest.toml", file)
        .json("tournament contest.toml --replays 0");
    let nameless = |name: &&str| {
        let mut line = line(&result, name).clone();
        line["entry"].take();
        line
    };
    names.iter().map(nameless).collect()
}

proptest! {
    #![proptest_config(seeded_cases(5))]

    #[test]
    #[ignore = "needs Python 3.10 and Landlock"]
    fn renaming_or_reordering_entries_changes_nobody_s_figures(
        names in Just(vec!["ann", "Bo", "random", "zoë"]).prop_shuffle(),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let expected = figures(&["a", "b", "c", "d"], &[0, 1, 2, 3]);
        prop_assert_ne!(&expected[0]["score"], &expected[1]["score"]);
        prop_assert_eq!(figures(&names, &order), expected);
    }
}
