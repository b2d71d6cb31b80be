//! The opening, the freeze and the close, on a clock that the tests move.

use crate::harness::*;
use serde_json::{Value, json};
use std::io::Write;

#[test]
fn the_hours_hold_to_the_millisecond() {
    let folder = contest(TIMING, &EVENING.replace("T18:00:00Z", "T13:00:00-05:00"));
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let moments = [
        ("17:59:59.999", "before", 403),
        ("18:00:00", "open", 202),
        ("19:44:59.999", "open", 202),
        ("19:45:00", "frozen", 202),
        ("19:59:59.999", "frozen", 202),
        ("20:00:00", "closed", 403),
    ];
    for (time, phase, status) in moments {
        set_time(&folder, time);
        for route in ["api/contest", "api/standings"] {
            assert_eq!(server.anyone.read(route)["phase"], phase, "{time}");
        }
        assert_eq!(team.upload(&[("a.lua", IDLER)]).status, status, "{time}");
        let choice = team.post("api/team/choice", json!({"id": null}));
        assert_eq!(choice.status == 403, status == 403, "{time}");
    }
    team.upload(&[("a.lua", IDLER)])
        .is_refused(403, "closed at 2027-01-15T20:00:00Z");
    server
        .anyone
        .post("api/teams", json!({"name": "Late"}))
        .is_refused(403, "closed");
}

#[test]
fn a_submission_s_time_is_that_of_its_last_byte() {
    let folder = contest(TIMING, EVENING);
    let server = Server::start(&folder);
    let team = server.join("Owls").with_form();
    let body = form(&[("a.lua", IDLER)]);
    let finish_at = |time| {
        set_time(&folder, "19:59:00");
        let asking = team.with("Expect", "100-continue");
        let mut stream = asking.begin("POST", "api/submissions", body.len());
        // The server asks for the body only once it has let the request in.
        std::io::Read::read_exact(&mut stream, &mut [0; 25]).unwrap();
        stream.write_all(&body[..body.len() - 1]).unwrap();
        set_time(&folder, time);
        stream.write_all(b"\n").unwrap();
        Answer::read(stream)
    };
    let id = finish_at("19:59:59").id();
    finish_at("20:00:00").is_refused(403, "closed");
    let closes_ms = server.anyone.read("api/contest")["closes_ms"]
        .as_i64()
        .unwrap();
    assert_eq!(team.wait_until(id, "ranked")["time_ms"], closes_ms - 1000);
}

#[test]
fn a_frozen_board_stands_still_through_a_restart_and_the_close_until_the_reveal() {
    let folder = contest(TIMING, EVENING);
    set_time(&folder, "18:00:00");
    let server = Server::start(&folder);
    let (owls, _) = server.ranked_team("Owls", IDLER);
    server.ranked_team("Rude", IDLER);
    server.anyone.wait_for_board(&["Owls", "Rude", "greedy"]);
    set_time(&folder, "19:45:00");
    let seen_by = |visitor: &Visitor, query: &str| {
        let read = |route| visitor.read(&format!("api/{route}{query}"));
        [
            read("standings")["standings"].take(),
            read("history")["series"].take(),
        ]
    };
    let frozen = seen_by(&server.anyone, "");
    let better = owls.wait_until(owls.submit(WALKER), "ranked");
    assert_eq!(
        server.staff.line_of("Owls")["score"],
        better["figures"]["score"]
    );
    assert_ne!(seen_by(&server.staff, ""), frozen);
    for (visitor, query) in [
        (&server.anyone, ""),
        (&owls, ""),
        (&server.staff, "?public=1"),
    ] {
        assert_eq!(seen_by(visitor, query), frozen);
    }
    drop(server);
    set_time(&folder, "20:00:00");
    let server = Server::start(&folder);
    server.wait_for_final("done");
    assert_eq!(seen_by(&server.anyone, ""), frozen);
    server.order("remove", json!({"team": "Rude", "removed": true}));
    server.anyone.wait_for_board(&["Owls", "greedy"]);
    assert!(!server.anyone.get("api/history").text().contains("Rude"));
    assert_eq!(server.anyone.line_of("Owls")["score"], 0.0);
    server.close_and_reveal();
    assert_ne!(server.anyone.line_of("Owls")["score"], 0.0);
}

#[test]
fn staff_move_the_close_and_the_last_word_stands_after_a_restart() {
    let folder = contest(TIMING, EVENING);
    let server = Server::start(&folder);
    server
        .staff
        .post("api/staff/close", Value::Null)
        .is_refused(409, "has not opened");
    set_time(&folder, "19:50:00");
    server.ranked_team("Owls", IDLER);
    assert!(!server.anyone.board().contains(&"Owls".to_owned()));
    let minutes_left = |server: &Server| {
        let front = server.anyone.read("api/contest");
        (front["closes_ms"].as_i64().unwrap() - front["now_ms"].as_i64().unwrap()) / 60_000
    };
    server.order("extend", json!({"minutes": 30}));
    assert_eq!(server.anyone.read("api/contest")["phase"], "frozen");
    server
        .staff
        .post("api/staff/thaw", json!({}))
        .is_refused(400, "confirm");
    server.order("thaw", json!({"confirm": true}));
    server.anyone.wait_for_board(&["Owls", "greedy"]);
    assert_eq!(server.anyone.read("api/contest")["phase"], "open");
    drop(server);
    assert_eq!(minutes_left(&Server::start(&folder)), 40);
    edit(&folder, "T20:00", "T21:00");
    let server = Server::start(&folder);
    assert_eq!(minutes_left(&server), 70);
    server.order("close", Value::Null);
    assert_eq!(server.anyone.read("api/contest")["phase"], "closed");
    server.wait_for_final("done");
    server.order("extend", json!({"minutes": 1}));
    assert_eq!(minutes_left(&server), 1);
    server
        .staff
        .post("api/staff/reveal", Value::Null)
        .is_refused(409, "has closed");
    server.join("Crows").submit(IDLER);
    server.close_and_reveal();
    assert_eq!(server.anyone.board(), ["Crows", "Owls", "greedy"]);
}

#[test]
fn what_was_sent_before_the_freeze_reaches_the_frozen_board_and_a_team_sees_no_rival_s_news() {
    let folder = contest(DYNALAB, EVENING);
    set_time(&folder, "19:44:59");
    let server = Server::start(&folder);
    let owls = server.join("Owls");
    let id = owls.submit(DUELLIST);
    set_time(&folder, "19:45:00");
    drop(server);
    let server = Server::start(&folder);
    let owls = owls.at(&server);
    let figures = owls.wait_until(id, "ranked")["figures"].take();
    assert_eq!(server.anyone.board(), ["Owls", "naive+rings"]);
    let route = format!("api/submissions/{id}/games");
    let games = owls.read(&route);
    server.ranked_team("Crows", &format!("{DUELLIST} -- late"));
    assert_eq!(
        (
            owls.read(&route),
            owls.wait_until(id, "ranked")["figures"].take()
        ),
        (games, figures)
    );
    assert!(server.staff.get(&route).text().contains("Crows"));
}

#[test]
fn a_close_and_the_house_that_it_had_are_facts() {
    let folder = contest(TIMING, EVENING);
    set_time(&folder, "20:00:00");
    let server = Server::start(&folder);
    let pass = server
        .staff
        .post("api/staff/teams", json!({"name": "Owls"}))
        .json(201);
    server.wait_for_final("done");
    set_time(&folder, "19:59:58");
    drop(server);
    edit(&folder, "'greedy'", "'explorer'");
    assert_does_not_start(&folder, "not those that the contest closed with");
    edit(&folder, "'explorer'", "'greedy'");
    let server = Server::start(&folder);
    let owls = server.anyone.with_token(pass["token"].as_str().unwrap());
    owls.upload(&[("a.lua", WALKER)]).is_refused(403, "closed");
}
