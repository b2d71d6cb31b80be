//! Teams' maps, from the hand-in to the final.

use crate::harness::*;
use crate::support::{Folder, needs, zip_of};
use serde_json::{Value, json};

const WITH_MAPS: &str = "game = 'timing'\nentries = ['greedy']\n\
    [timing]\nsize = '6x6'\nteam_maps = 2\nteam_max_frequency = 9\nradius = [3]\nmax_turns = 200";
const SEALED: &str = "function design() set_door(0, 0, RIGHT, 0) set_door(0, 0, DOWN, 0) end";

fn slow_start(period: u32) -> String {
    format!("function design() set_door(0, 0, RIGHT, {period}) set_door(0, 0, DOWN, {period}) end")
}

/// Gives the reason why each was not taken, or null.
fn hand_in<C: AsRef<[u8]>>(team: &Visitor, files: &[(&str, C)]) -> Vec<Value> {
    let notes = team
        .with_form()
        .send("POST", "api/maps", &form(files))
        .json(200);
    notes["maps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| note["reason"].clone())
        .collect()
}

fn names(visitor: &Visitor) -> Vec<String> {
    texts(&visitor.read("api/maps")["maps"], "name")
}

#[test]
fn a_map_is_judged_at_once_stays_private_and_plays_in_a_final_that_verifies() {
    let folder = contest(WITH_MAPS, "");
    let server = Server::start(&folder);
    let [(owls, _), (cats, _)] = ["Owls", "Cats"].map(|name| server.ranked_team(name, WALKER));
    for (script, phrase) in [
        (SEALED.to_owned(), "reach"),
        (slow_start(10), "L = 9"),
        ("function design() while true do end end".to_owned(), "fuel"),
        (
            "function design() io.open('contest.toml') end".to_owned(),
            "io",
        ),
    ] {
        let reasons = hand_in(&owls, &[("bad.lua", script)]);
        assert!(reasons[0].as_str().unwrap().contains(phrase), "{reasons:?}");
    }
    let three = [2, 3, 4].map(slow_start);
    let reasons = hand_in(
        &owls,
        &[
            ("a.lua", &three[0]),
            ("b.lua", &three[1]),
            ("c.lua", &three[2]),
        ],
    );
    assert_eq!(
        reasons.iter().map(Value::is_null).collect::<Vec<_>>(),
        [true, true, false]
    );

    let again = hand_in(&owls, &[("a.lua", SEALED)]);
    assert!(
        again[0]
            .as_str()
            .unwrap()
            .ends_with("its earlier version stays")
    );

    let id = &owls.read("api/maps")["maps"][1]["id"];
    assert_eq!(names(&cats), [""; 0]);
    assert_eq!(names(&server.staff), ["a", "b"]);
    let withdraw = format!("api/maps/{id}/withdraw");
    for (outsider, status) in [(&server.anyone, 401), (&cats, 404)] {
        outsider.get(&format!("api/maps/{id}")).json(status);
        outsider.post(&withdraw, json!({})).json(status);
    }
    server
        .anyone
        .post("api/map/report", json!({"map": "{}"}))
        .json(401);
    owls.post(&withdraw, json!({})).json(200);

    drop(server);
    let server = Server::start(&folder);
    server.close_and_reveal();
    let (owls, cats) = (owls.at(&server), cats.at(&server));
    assert_eq!(names(&cats), ["a"]);
    owls.with_form()
        .send("POST", "api/maps", &form(&[("late.lua", slow_start(5))]))
        .json(403);
    let ranked = server.anyone.get("final/maps.csv").text();
    assert!(
        ranked.contains("Owls/a,Owls,1,") && !ranked.contains("Owls/b"),
        "{ranked}"
    );
    folder
        .minos("verify data/final contest.toml")
        .expect(0, &[]);
    folder
        .minos("map check data/team-maps/1/Owls/a.json")
        .expect(0, &[]);
}

#[test]
fn no_map_in_a_submission_is_dropped_without_a_word() {
    for (game, reason) in [
        (WITH_MAPS, Value::Null),
        (TIMING, json!("this contest takes no maps")),
    ] {
        let folder = contest(game, "");
        let server = Server::start(&folder);
        let team = server.join("Owls");
        let zip = zip_of(&[("main.lua", WALKER), ("maps/easy.lua", &slow_start(2))]);
        let id = team.upload(&[("work.zip", zip)]).id();
        assert_eq!(
            team.wait_until(id, "ranked")["maps"],
            json!([{"name": "easy", "reason": reason}])
        );
    }
}

#[test]
fn shared_maps_are_seen_by_every_team_at_once() {
    let folder = contest(WITH_MAPS, "share_maps = true");
    let server = Server::start(&folder);
    let [owls, cats] = ["Owls", "Cats"].map(|name| server.join(name));
    hand_in(&owls, &[("slow.lua", slow_start(7))]);
    let id = &cats.read("api/maps")["maps"][0]["id"];
    let map = cats.get(&format!("api/maps/{id}")).text();
    let game = cats.post(
        "api/practice",
        json!({"files": [], "built_in": "explorer", "map": map, "choices": {}}),
    );
    assert_eq!(replay_in(&game.json(200))["par"], 16);
    cats.post(&format!("api/maps/{id}/withdraw"), json!({}))
        .json(404);
}

#[test]
fn the_playground_reports_on_a_map_and_mends_it() {
    let folder = Folder::new();
    let server = Server::playground(&folder);
    let opened = server.anyone.with_form().send(
        "POST",
        "api/map/open?size=4x3",
        &form(&[("a.lua", SEALED)]),
    );
    let report = |map: &Value| server.anyone.post("api/map/report", map.clone()).json(200);
    let sealed = json!({"map": opened.json(200)["map"]});
    assert_eq!(
        [&report(&sealed)["problem_count"], &report(&sealed)["par"]],
        [&json!(1), &Value::Null]
    );
    let mended = json!({"map": server.anyone.post("api/map/mend", sealed).json(200)["map"]});
    assert_eq!(
        [&report(&mended)["problem_count"], &report(&mended)["par"]],
        [0, 5]
    );
    server
        .anyone
        .post("api/map/report", json!({"map": "[1,"}))
        .is_refused(422, "line 1");
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn the_course_s_ten_maps_go_from_ten_teams_to_a_final_that_verifies() {
    let game = "game = 'timing'\n[timing]\nteam_maps = 3\nradius = [20]";
    let folder = contest(game, "");
    let server = Server::start_with(&folder, "");
    for path in glob::glob(&format!("{}/maps/*.json", needs("MINOS_COURSE")))
        .unwrap()
        .flatten()
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let team = server.join(name);
        let zip = zip_of(&[
            ("main.lua", WALKER.into()),
            ("maps/ours.json", std::fs::read(&path).unwrap()),
        ]);
        let id = team.upload(&[("work.zip", zip)]).id();
        assert_eq!(
            team.wait_until(id, "ranked")["maps"],
            json!([{"name": "ours", "reason": null}])
        );
    }
    server.close_and_reveal();
    assert_eq!(
        folder.read("data/final/games.csv").lines().count(),
        1 + 10 * 10
    );
    let standings = &server.anyone.read("final/standings.json")["standings"];
    assert!(
        standings
            .as_array()
            .unwrap()
            .iter()
            .all(|line| line["rank"] == 1),
        "{standings}"
    );
    folder
        .minos("verify data/final contest.toml")
        .expect(0, &[]);
}
