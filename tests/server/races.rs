//! `minos race`, as a page would use it.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};

const STILL: &str = "function transform() end";
const TO_THE_EXIT: [u8; 6] = [2, 2, 2, 3, 3, 3];
const SEED: &str = "a-seed-that-is-secret";

struct Race {
    server: Server,
    folder: Folder,
}

impl Race {
    fn start(flags: &str) -> Self {
        let folder = Folder::new();
        set_time(&folder, "17:00:00");
        let server = Server::run(
            &folder,
            folder.command(&format!("race -j 1 --size 4 {flags}")),
        );
        Self { server, folder }
    }

    fn join(&self, name: &str) -> Racer {
        let stranger = Racer {
            visitor: self.server.anyone.clone(),
            invitation: self.server.invitation.clone(),
        };
        let seat = stranger.post("join", json!({"name": name})).json(200);
        Racer {
            visitor: stranger.visitor.with_token(seat["token"].as_str().unwrap()),
            ..stranger
        }
    }

    /// Everyone joins, and is ready with a script in Lua.
    fn between<const N: usize>(&self, people: [(&str, &str); N]) -> [Racer; N] {
        let racers = people.map(|(name, _)| self.join(name));
        for (racer, (_, script)) in racers.iter().zip(people) {
            racer.ready(json!({"lua": script})).json(200);
        }
        racers
    }
}

struct Racer {
    visitor: Visitor,
    invitation: String,
}

impl Racer {
    fn get(&self, route: &str) -> Answer {
        self.visitor
            .get(&format!("{}/api/{route}", self.invitation))
    }

    fn post(&self, route: &str, body: Value) -> Answer {
        self.visitor
            .post(&format!("{}/api/{route}", self.invitation), body)
    }

    fn ready(&self, keeper: Value) -> Answer {
        self.post("ready", json!({"keeper": keeper}))
    }

    fn commit(&self, turn: u32, route: &[u8]) -> Answer {
        self.post("route", json!({"race": 1, "turn": turn, "route": route}))
    }

    fn race(&self) -> Value {
        self.get("state").json(200)["race"].take()
    }
}

#[test]
fn nothing_is_shown_without_the_invitation() {
    let race = Race::start("");
    let Server {
        anyone, invitation, ..
    } = &race.server;
    for path in [
        "",
        "race",
        "api/state",
        "guess/race",
        "guess/api/state",
        "assets/race/main.js",
    ] {
        anyone.get(path).is_refused(403, "by invitation");
    }
    assert_eq!(anyone.get(&format!("{invitation}/race")).status, 200);
    anyone
        .post(
            &format!("{invitation}/api/trial"),
            json!({"keeper": {"lua": STILL}, "routes": [], "seed": 1}),
        )
        .is_refused(403, "join");
}

#[test]
fn a_runner_is_sent_no_secret_before_the_end() {
    // Its grid after turn n has a wall only in cell n + 4.
    let keeper = "-- the rival's own words
        function transform()
          print('a line of its log')
          set_wall_off(turn() + 3)
          set_wall_on(turn() + 4)
        end";
    let race = Race::start(&format!("--seed {SEED} --max-turns 4"));
    let [ann, bob, cy] = ["Ann", "Bob", "Cy"].map(|name| race.join(name));
    bob.ready(json!({"lua": keeper})).json(200);
    cy.ready(json!({"built_in": "rain"})).json(200);
    let mut sent = vec![ann.get("kit").text(), ann.get("state").text()];
    sent.push(ann.ready(json!({"lua": STILL})).text());
    for turn in 1..=4 {
        bob.commit(turn, &[3]).json(200);
        cy.commit(turn, &[3, 2, 1, 0, 3]).json(200);
        let state = ann.get("state");
        let lane = &state.json(200)["race"]["own_lane"];
        assert_eq!(lane["grid"], "0".repeat(16));
        let changes = lane["turns"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|turn| turn["changes"].as_array().unwrap());
        assert_eq!(
            changes.map(|cell| cell.as_u64().unwrap()).max(),
            (turn > 1).then_some(u64::from(turn) + 3)
        );
        // Cy runs in Ann's labyrinth, and its route shows only once it has been walked.
        assert_eq!(
            state.text().matches("[3,2,1,0,3]").count(),
            turn as usize - 1
        );
        assert!(!state.text().contains("rain") && !state.text().contains("fuel"));
        sent.extend([
            state.text(),
            ann.get("replay").is_refused(409, "over").text(),
        ]);
        sent.push(ann.commit(turn, &[]).text());
    }
    let last = sent.pop().unwrap();
    let hashes = texts(&ann.race()["ending"]["keepers"], "hash");
    let secrets = ["the rival's own words", SEED, &hashes[1], &hashes[2]];
    for secret in secrets.into_iter().chain(["a line of its log"]) {
        assert!(
            sent.iter().all(|answer| !answer.contains(secret)),
            "{secret}"
        );
    }
    assert!(secrets.iter().all(|secret| last.contains(secret)));
    assert!(
        replay_in(&ann.get("replay").json(200))
            .to_string()
            .contains("a line of its log")
    );
    for keeper in ann.race()["ending"]["keepers"].as_array().unwrap() {
        let [salt, hash, seal] = ["salt", "hash", "seal"].map(|key| keeper[key].as_str().unwrap());
        assert_eq!(
            blake3::hash(format!("{salt}{hash}").as_bytes()).to_string(),
            seal
        );
        assert!(sent[2].contains(seal));
    }
}

#[test]
fn a_bad_keeper_or_name_is_sent_back() {
    let race = Race::start("");
    let ann = race.join("Ann");
    let sealing = "function transform() if turn() == 9 then set_wall_on(1) set_wall_on(4) end end";
    for (keeper, phrase) in [
        (json!({"lua": "function transform( end"}), "near 'end'"),
        (json!({"rhai": "fn step() {}"}), "transform"),
        (json!({"lua": sealing}), "no path"),
        (
            json!({"lua": "function transform() while true do end end"}),
            "fuel",
        ),
        (json!({"built_in": "champion"}), "no such built-in keeper"),
    ] {
        ann.ready(keeper).is_refused(422, phrase);
    }
    assert_eq!(ann.get("state").json(200)["keeper"], Value::Null);
    ann.post("start", json!({})).is_refused(409, "ready");
    ann.post("join", json!({"name": " ANN "}))
        .is_refused(409, "that name");
    ann.post("join", json!({"name": "a\u{202e}b"}))
        .is_refused(400, "invisible");
    for number in 2..=8 {
        race.join(&format!("Person {number}"));
    }
    ann.post("join", json!({"name": "Ninth"}))
        .is_refused(409, "full");
    race.folder
        .minos("race --size 40")
        .expect(2, &["at most 1000 cells"]);
}

#[test]
fn a_late_repeated_or_malformed_route_changes_nothing() {
    let race = Race::start("");
    let [ann, bob] = race.between([("Ann", STILL), ("Bob", STILL)]);
    ann.commit(1, &[2]).json(200);
    let before = [ann.race(), bob.race()];
    ann.commit(1, &TO_THE_EXIT).is_refused(409, "already");
    bob.commit(2, &TO_THE_EXIT)
        .is_refused(409, "not being played");
    bob.commit(1, &[4]).is_refused(400, "from 0 to 3");
    bob.commit(1, &[2; 17]).is_refused(400, "at most 16");
    bob.post("route", json!({"race": 1, "turn": 1, "route": "RRD"}))
        .json(400);
    race.join("Cy")
        .commit(1, &[])
        .is_refused(409, "not in this race");
    bob.ready(json!({"built_in": "rain"}))
        .is_refused(409, "not over");
    assert_eq!([ann.race(), bob.race()], before);

    set_time(&race.folder, "17:00:34");
    bob.commit(1, &TO_THE_EXIT)
        .is_refused(409, "not being played");
    assert_eq!(bob.race()["own_lane"]["turns"][0]["route"], json!([]));
}

#[test]
fn someone_who_leaves_is_waited_for_once_and_can_come_back() {
    let race = Race::start("");
    let [ann, bob] = race.between([("Ann", STILL), ("Bob", STILL)]);
    ann.commit(1, &[]).json(200);
    set_time(&race.folder, "17:00:20");
    assert_eq!(ann.race()["turn"], 1);
    set_time(&race.folder, "17:00:34");
    assert_eq!(ann.commit(2, &[]).json(200)["race"]["turn"], 3);
    assert_eq!(bob.race()["turn"], 3);
    assert_eq!(ann.commit(3, &[]).json(200)["race"]["turn"], 3);
    assert_eq!(
        bob.commit(3, &TO_THE_EXIT).json(200)["race"]["ending"]["winners"],
        json!(["Bob"])
    );
}

#[test]
fn when_the_time_for_writing_is_up_a_built_in_stands_in() {
    let race = Race::start("--prepare 10s");
    let [ann, bob] = ["Ann", "Bob"].map(|name| race.join(name));
    ann.ready(json!({"lua": STILL})).json(200);
    assert_eq!(bob.race(), Value::Null);
    set_time(&race.folder, "17:00:11");
    assert_eq!(bob.race()["turn"], 1);
    assert!(bob.get("state").json(200)["keeper"]["built_in"].is_string());
}

#[test]
fn one_person_races_a_built_in_and_a_runner_without_memory_sees_no_past() {
    let race = Race::start("--runner-memory false");
    let [ann] = race.between([("Minos", STILL)]);
    assert_eq!(
        ann.post("start", json!({})).json(200)["race"]["keeper"],
        "Minos#2"
    );
    let ending = ann.commit(1, &[]).json(200)["race"]["ending"].take();
    let keeper = ending["keepers"][1]["choice"]["built_in"].as_str().unwrap();
    let file = base64::Engine::decode(
        &base64::engine::general_purpose::STANDARD,
        ann.get("replay").json(200)["replay"].as_str().unwrap(),
    );
    race.folder
        .write("race.minos", file.unwrap())
        .write("still.lua", STILL);
    assert_eq!(
        race.folder
            .minos(&format!("verify race.minos {keeper} still.lua"))
            .expect(0, &[])
            .stderr,
        ""
    );

    let race = Race::start("--runner-memory false");
    let [ann, bob] = race.between([
        ("Ann", STILL),
        ("Bob", "function transform() switch_wall(5) end"),
    ]);
    bob.commit(1, &[]).json(200);
    let lane = ann.commit(1, &[]).json(200)["race"]["own_lane"].take();
    assert_eq!(
        lane,
        json!({"grid": "0000010000000000", "position": 0, "turns": []})
    );
}
