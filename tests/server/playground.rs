//! Practice games, and the server with no contest.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};

#[test]
fn every_starter_plays_under_every_choice_of_either_game() {
    let folder = Folder::new();
    let server = Server::playground(&folder);
    let me = &server.anyone;
    assert!(me.get("").text().contains("data-page=\"editor\""));
    let games = texts(&me.read("api/contest")["games"], "game");
    assert_eq!(games, ["timing", "dynalab"]);
    for game in games {
        let kit = me.read(&format!("api/kit?game={game}"));
        assert!(texts(&kit["reference"]["entries"], "name").contains(&"step".to_owned()));
        let run = |language: &str, choices: Value| {
            let order = json!({"game": game, "files": kit["starters"][language], "choices": choices, "seed": 7});
            let played = me.post("api/practice", order).json(200);
            assert_eq!(played["faults"], json!([]), "{choices}");
            replay_in(&played).to_string()
        };
        assert!(run("rhai", json!({})).contains(&format!("\"game\":\"{game}\"")));
        for choice in kit["choices"].as_array().unwrap() {
            let values = texts(&choice["options"], "value");
            let replay =
                |value: &String| run("lua", json!({choice["key"].as_str().unwrap(): value}));
            let different: std::collections::HashSet<_> = values.iter().map(replay).collect();
            assert_eq!(different.len(), values.len());
        }
    }
    assert_eq!(
        std::fs::read_dir(folder.path("")).unwrap().count(),
        1,
        "only the test's own file"
    );
}

#[test]
fn a_practice_game_gives_the_log_and_a_fault_s_place_in_the_files_as_they_were_named() {
    let folder = contest(TIMING, EVENING);
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let run = |files: Value| team.post("api/practice", json!({"files": files})).json(200);
    let played = run(json!([
        {"name": "main.lua", "text": "print('<b>hello')\nrequire('walk')"},
        {"name": "walk.lua", "text": BROKEN},
    ]));
    assert_eq!(
        played["log"],
        json!([{"role": "walker", "turn": 0, "text": "<b>hello"}])
    );
    assert!(
        played["summary"]
            .as_str()
            .unwrap()
            .starts_with("Your walker faulted on turn 1.")
    );
    let place = |played: &Value| json!([played["faults"][0]["file"], played["faults"][0]["line"]]);
    assert_eq!(place(&played), json!(["walk.lua", 2]));
    assert_eq!(
        place(&run(json!([{"name": "mine.lua", "text": BROKEN}]))),
        json!(["mine.lua", 2])
    );
    let unreadable = run(json!([{"name": "notes.txt", "text": ""}]));
    assert!(unreadable["faults"][0]["kind"] == "load" && unreadable["replay"].is_null());
}

#[test]
fn the_playground_serves_only_its_own_machine_and_its_own_pages() {
    let folder = Folder::new();
    folder
        .minos("serve --listen 0.0.0.0:0")
        .expect(2, &["only on loopback"]);
    folder
        .minos("serve --listen 8080")
        .expect(2, &["like 127.0.0.1:8080"]);
    let server = Server::playground(&folder);
    let taken = folder.minos(&format!("serve --listen {}", server.anyone.address));
    taken.expect(2, &["choose another with --listen"]);
    for (host, status) in [
        ("localhost:80", 200),
        ("[::1]:80", 200),
        ("rebound.example", 403),
        ("127.0.0.1.example", 403),
    ] {
        for path in ["", "api/kit", "assets/viewer.js"] {
            assert_eq!(
                server.anyone.with("Host", host).get(path).status,
                status,
                "{host}"
            );
        }
    }
    let elsewhere = server.anyone.with("Origin", "https://elsewhere.example");
    elsewhere
        .practise(IDLER, json!({}))
        .is_refused(403, "own pages");
    server.anyone.get("api/staff").is_refused(404, "no such");
}
