//! `check --contest`, the server's check and the contest agree on who faults.
#![cfg(target_os = "linux")]

use crate::harness::*;
use crate::support::zip_of;

const STEP: &str = "\ndef step():\n    return -1\n";

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn what_passes_either_check_passes_the_contest_in_every_language() {
    let folder = contest(TIMING, "[python]\npath = ['lib']");
    folder
        .write("lib/shared.py", "")
        .write("beside.py", "")
        .write("notes.txt", "");
    let python = |top_level: &str| format!("{top_level}{STEP}").into_bytes();
    let wat =
        |body: &str| format!("(module (func (export \"step\") (result i32) {body}))").into_bytes();
    let with_data = zip_of(&[
        (
            "bot.py",
            python("assert open('w.bin', 'rb').read() == b'\\xff\\r'"),
        ),
        ("w.bin", b"\xff\r".into()),
    ]);
    let with_module = zip_of(&[
        ("bot.lua", "function step() return require 'heap' end"),
        ("heap.lua", "return WAIT"),
    ]);
    let entries: [(&str, Vec<u8>, bool); 14] = [
        ("idler.lua", IDLER.into(), false),
        ("broken.lua", BROKEN.into(), true),
        ("moduled.zip", with_module, false),
        ("waiter.rhai", b"fn step() { WAIT }".into(), false),
        ("typo.rhai", b"fn step( { WAIT }".into(), true),
        ("still.wat", wat("i32.const -1"), false),
        ("trap.wat", wat("unreachable"), true),
        ("sharer.py", python("import shared"), false),
        (
            "random.py",
            python("import random\nrandom.choice([1])"),
            false,
        ),
        (
            "looper.py",
            python("import asyncio\nasyncio.run(asyncio.sleep(0))"),
            false,
        ),
        ("weighted.zip", with_data, false),
        ("neighbour.py", python("import beside"), true),
        (
            "reader.py",
            python(&format!("open({:?})", folder.path("notes.txt"))),
            true,
        ),
        ("caller.py", python("import socket\nsocket.socket()"), true),
    ];
    let server = Server::start(&folder);
    for (file, content, _) in &entries {
        folder.write(&format!("bots/{file}"), content);
    }
    folder.write(
        "all.toml",
        folder
            .read("contest.toml")
            .replace("['greedy']", "['bots']"),
    );
    let standings = folder.json("tournament all.toml --replays 0")["standings"].take();
    for (file, content, faults) in entries {
        let name = file.split_once('.').unwrap().0;
        assert_eq!(
            find(&standings, "entry", name)["faults"] != 0,
            faults,
            "{file}"
        );
        let checked = folder.json(&format!("check bots/{file} --contest contest.toml"));
        assert_eq!(checked["ok"], !faults, "{checked}");
        let team = server.join(name);
        let id = team.upload(&[(file, content)]).id();
        team.wait_until(id, if faults { "rejected" } else { "ranked" });
    }
    server.close_and_reveal();
    assert_eq!(server.anyone.line_of("weighted")["faults"], 0);
    assert_eq!(
        std::fs::read(folder.path("data/entries/weighted/w.bin")).unwrap(),
        b"\xff\r"
    );
}
