//! Requests that are too large, too slow, malformed or too frequent.

use crate::harness::*;
use serde_json::json;
use std::io::{Read, Write};

#[test]
fn what_is_too_large_is_refused_with_the_limit() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let unsent = |path, length| Answer::read(team.begin("POST", path, length));
    unsent("api/submissions", 1 << 40).is_refused(413, "limit of 8MiB");
    unsent("api/practice", 3 << 20).is_refused(413, "limit of 2MiB");
    unsent("api/teams", 20_000).is_refused(413, "limit of 16KiB");
    team.upload(&[("a.wasm", vec![0; (8 << 20) + 1])])
        .is_refused(413, "limit of 8MiB");
    team.upload(&[("a.wasm", vec![0; 8 << 20])]).id();
    team.upload(&[("a.lua", ""); 201])
        .is_refused(413, "200 parts");
    let chunks = format!("1000\r\n{}\r\n", " ".repeat(4096)).repeat(5);
    let unannounced = team.with("Transfer-Encoding", "chunked");
    unannounced
        .send("POST", "api/teams", chunks.as_bytes())
        .is_refused(413, "16KiB");
    assert_eq!(
        team.with("Padding", &"x".repeat(40_000)).get("").status,
        431
    );
}

#[test]
fn what_is_malformed_is_refused_with_the_cause_and_stores_nothing() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let whole = form(&[("a.lua", IDLER)]);
    let submit = |body: &[u8]| team.with_form().send("POST", "api/submissions", body);
    submit(&whole[..whole.len() - 20]).is_refused(400, "cut short");
    submit(b"--BOUNDARY--\r\n").is_refused(400, "there is no file");
    team.post("api/submissions", json!({}))
        .is_refused(400, "multipart/form-data");
    team.upload(&[("", IDLER)]).is_refused(400, "needs a name");
    team.send("POST", "api/teams", b"{\"name\":")
        .is_refused(400, "line 1 column 8");
    team.post("api/teams", json!({"name": 7}))
        .is_refused(400, "expected a string");
    team.post("api/practice", json!({}))
        .is_refused(400, "missing field `files`");
    for id in ["0", "-1", "x", "99999999999999999999", "%ff"] {
        team.get(&format!("api/submissions/{id}"))
            .is_refused(404, "no such submission");
    }
    team.get("api/nothing").is_refused(404, "no such page");
    team.get("api/teams").is_refused(405, "method");
    let mut stream = team.connect();
    stream.write_all(b"\x16\x03\x01 not HTTP\r\n\r\n").unwrap();
    assert_eq!(Answer::read(stream).status, 400);
    assert_eq!(team.read("api/team")["submissions"], json!([]));
}

#[test]
fn a_request_that_stalls_is_ended_and_a_team_may_have_only_a_few() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let mut headless = team.connect();
    headless.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    let stalled = [(); 7].map(|()| team.begin("POST", "api/submissions", 100));
    server.join("Crows").submit(IDLER);
    let mut answers = stalled.map(Answer::read);
    answers.sort_by_key(|answer| answer.status);
    answers[5].is_refused(408, "no pause of 10 s");
    answers[6].is_refused(
        429,
        "limit is 6 uploads, practice games and replays at once",
    );
    headless.read_to_end(&mut Vec::new()).unwrap();
    team.submit(IDLER);
}

#[cfg(unix)]
#[test]
fn a_connection_past_the_limit_is_told_so() {
    let folder = contest(TIMING, "");
    let mut command = folder.program("sh");
    let script = format!("ulimit -n 100 && exec \"$0\" {SERVE} -j 1 \"$@\"");
    command.args(["-c", &script, crate::support::MINOS]);
    let server = Server::run(&folder, command);
    let held = [(); 50].map(|()| server.anyone.connect());
    Answer::read(server.anyone.connect()).is_refused(503, "limit of 50 connections");
    drop(held);
    wait_for("room", || {
        let mut stream = server.anyone.begin("GET", "api/contest", 0);
        let mut status = [0; 12];
        stream
            .read_exact(&mut status)
            .ok()
            .filter(|()| status.ends_with(b"200"))
    });
}

#[test]
fn a_team_has_so_many_submissions_an_hour_even_across_a_restart() {
    let folder = contest(TIMING, "submissions_per_hour = 2");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    team.submit(IDLER);
    set_time(&folder, "17:20:00");
    team.submit(BROKEN);
    assert_eq!(team.read("api/team")["submissions_left"], 0);
    drop(server);
    let server = Server::start(&folder);
    let team = team.at(&server);
    for (time, wait) in [("17:30:00", "1800"), ("17:59:59.500", "1")] {
        set_time(&folder, time);
        let refused = team.upload(&[("a.lua", IDLER)]);
        assert_eq!(
            refused.is_refused(429, "2 an hour").header("retry-after"),
            Some(wait)
        );
    }
    server.join("Crows").submit(IDLER);
    set_time(&folder, "18:00:00");
    team.submit(IDLER);
}

#[test]
fn guesses_are_limited_but_a_class_behind_one_address_can_join() {
    let folder = contest(TIMING, "join_code = 'sesame'");
    let server = Server::start(&folder);
    let join = |from: &Visitor, name: &str, code: &str| {
        from.post("api/teams", json!({"name": name, "join_code": code}))
    };
    let room = server
        .anyone
        .with("X-Forwarded-For", "192.0.2.99, 192.0.2.1");
    for number in 0..70 {
        join(&room, &format!("Team {number}"), "sesame").json(201);
    }
    for _ in 0..60 {
        join(&room, "Guesser", "barley").is_refused(403, "wrong");
        room.with_token("0123")
            .get("api/team")
            .is_refused(401, "wrong");
    }
    for code in ["barley", "sesame"] {
        join(&room, "Guesser", code).is_refused(429, "60 wrong join codes a minute");
    }
    room.get("api/enter?token=0123")
        .is_refused(429, "60 wrong tokens a minute");
    let home = server
        .anyone
        .with("X-Forwarded-For", "192.0.2.99, 192.0.2.2");
    let token = join(&home, "At home", "sesame").json(201)["token"].take();
    room.with_token(token.as_str().unwrap()).read("api/team");
    set_time(&folder, "17:00:01");
    join(&room, "Patient", "sesame").json(201);

    let from = |number| {
        server
            .anyone
            .with("X-Forwarded-For", &format!("2001:db8::{number}"))
    };
    let refused = (0..700)
        .map(|number| join(&from(number), "Many", "barley"))
        .find(|answer| answer.status != 403);
    refused
        .unwrap()
        .is_refused(429, "600 wrong join codes a minute");
}

#[test]
fn a_connection_that_has_been_idle_still_takes_a_request() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let mut stream = server.anyone.connect();
    for (pause, connection) in [(0, "keep-alive"), (11, "close")] {
        std::thread::sleep(std::time::Duration::from_secs(pause));
        write!(
            stream,
            "GET /api/contest HTTP/1.1\r\nHost: x\r\nConnection: {connection}\r\n\r\n"
        )
        .unwrap();
    }
    assert_eq!(
        std::io::read_to_string(stream)
            .unwrap()
            .matches("200 OK")
            .count(),
        2
    );
}

#[test]
fn a_team_past_its_quota_loses_its_oldest_rejected_uploads_and_never_its_entry() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let (team, chosen) = server.ranked_team("Owls", WALKER);
    team.post("api/team/choice", json!({"id": chosen}))
        .json(200);
    for _ in 0..12 {
        team.wait_until(
            team.upload(&[("a.wasm", vec![7; 8 << 20])]).id(),
            "rejected",
        );
    }
    let space = server.staff.read("api/staff")["space"].take();
    assert!(
        (56 << 20..72 << 20).contains(&space["used"].as_u64().unwrap()) && space["left"].is_u64()
    );
    drop(server);
    let server = Server::start(&folder);
    let source = |id: u64| {
        team.at(&server)
            .get(&format!("api/submissions/{id}/source"))
    };
    assert_eq!(source(chosen).json(200)["files"][0]["text"], WALKER);
    source(6).is_refused(410, "dropped");
    source(7).json(200);
}
