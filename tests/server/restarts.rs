//! Kills, a full disk, and folders that an earlier server left.

use crate::harness::*;
use crate::support::{Folder, repo};
use serde_json::{Value, json};

#[test]
fn a_kill_loses_no_acknowledged_submission_and_a_close_that_passed_is_honoured() {
    let folder = contest(TIMING, EVENING);
    set_time(&folder, "18:00:00");
    let mut acknowledged = Vec::new();
    let mut first_staff = None;
    for round in 0..6 {
        let server = Server::start(&folder);
        first_staff.get_or_insert(server.staff.clone());
        let team = server.join(&format!("Team {round}"));
        // Each kill finds the checks and the ladder at another stage.
        for number in 0..=round * 2 {
            let script = format!("{WALKER}-- {round} {number}");
            acknowledged.push((team.clone(), team.submit(&script), script));
        }
    }
    set_time(&folder, "21:00:00");
    let server = Server::start(&folder);
    for (team, id, script) in &acknowledged {
        let source = team
            .at(&server)
            .read(&format!("api/submissions/{id}/source"));
        assert_eq!(source["files"][0]["text"], *script);
    }
    let (team, last, script) = acknowledged.pop().unwrap();
    team.at(&server)
        .upload(&[("a.lua", IDLER)])
        .is_refused(403, "closed");
    team.at(&server).wait_until(last, "ranked");
    assert_eq!(server.wait_for_final("done")["games"], 7 * 2);
    assert_eq!(folder.read("data/entries/Team 5/main.lua"), script);
    first_staff.unwrap().at(&server).read("api/staff");
}

#[cfg(unix)]
#[test]
fn a_full_disk_refuses_the_upload_and_says_so() {
    let folder = contest(TIMING, "");
    // A limit on the size of files stands in for the disk's. It is in blocks of 512 bytes, or of
    // 1,024 in some shells.
    let mut command = folder.program("sh");
    let script = format!("trap '' XFSZ; ulimit -f 2000 && exec \"$0\" {SERVE} -j 1 \"$@\"");
    command.args(["-c", &script, crate::support::MINOS]);
    let server = Server::run(&folder, command);
    let (team, kept) = server.ranked_team("Owls", WALKER);
    let refused = team.upload(&[("a.wasm", vec![7; 3 << 20])]);
    assert!(
        !refused
            .is_refused(507, "disk is full")
            .text()
            .contains("sqlite")
    );
    assert!(
        folder
            .read("warnings")
            .contains("server.sqlite: the disk is full")
    );
    assert!(
        server.staff.read("api/staff")["problem"]
            .to_string()
            .contains("disk is full")
    );
    let small = team.submit(IDLER);
    drop(server);
    let server = Server::start(&folder);
    let submissions = team.at(&server).read("api/team")["submissions"].take();
    let ids = submissions
        .as_array()
        .unwrap()
        .iter()
        .map(|each| &each["id"]);
    assert_eq!(json!(ids.collect::<Vec<_>>()), json!([small, kept]));
}

#[test]
fn the_rules_may_change_only_until_the_first_submission() {
    let folder = contest(TIMING, "");
    let team = Server::start(&folder).join("Explorer");
    edit(&folder, "max_turns = 200", "max_turns = 150");
    let server = Server::start(&folder);
    assert!(
        folder
            .read("warnings")
            .contains("the commitment has changed")
    );
    let id = team.at(&server).submit(WALKER);
    let commitment = server.anyone.read("api/contest")["commitment"].take();
    assert_does_not_start(&folder, "another server is using this folder");
    drop(server);
    for (old, new, phrase) in [
        (
            "max_turns = 150",
            "max_turns = 151",
            commitment.as_str().unwrap(),
        ),
        (SECRET, "another seed", "put them back"),
        ("'greedy'", "'explorer'", "`explorer` has a team's name"),
    ] {
        edit(&folder, old, new);
        assert_does_not_start(&folder, phrase);
        edit(&folder, new, old);
    }
    edit(&folder, "practice_rounds = 2", "practice_rounds = 3");
    let server = Server::start(&folder);
    team.at(&server).wait_until(id, "ranked");
    server.anyone.wait_for_board(&["Explorer", "greedy"]);
    wait_for("the third round", || {
        (server.anyone.line_of("Explorer")["games"] == 3).then_some(())
    });
}

#[test]
fn a_folder_that_is_not_a_server_s_is_left_alone() {
    let folder = contest(TIMING, "");
    folder.write("data/entries/ann.lua", WALKER);
    assert_does_not_start(&folder, "it has `entries` but no server.sqlite");
    folder.write("data/server.sqlite", "my own notes, and no database");
    assert_does_not_start(&folder, "not the data of a Minos server");
    assert_eq!(folder.read("data/entries/ann.lua"), WALKER);
    assert_eq!(
        folder.read("data/server.sqlite"),
        "my own notes, and no database"
    );
}

#[test]
fn the_sample_of_version_1_carries_on_and_a_newer_version_is_refused() {
    let folder = Folder::new();
    for file in [
        "contest.toml",
        "token.txt",
        "data/server.sqlite",
        "data/ladder.sqlite",
    ] {
        folder.write(
            file,
            std::fs::read(repo(&format!("tests/formats/server-v1/{file}"))).unwrap(),
        );
    }
    set_time(&folder, "19:55:00");
    let server = Server::start(&folder);
    let owls = server.anyone.with_token(folder.read("token.txt").trim());
    let page = owls.read("api/team");
    assert_eq!(
        texts(&page["submissions"], "state"),
        ["ranked", "rejected", "ranked"]
    );
    assert_eq!(page["submissions"][1]["fault"]["line"], 2);
    assert_eq!((&page["chosen"], &page["counts"]), (&json!(1), &json!(1)));
    // The Crows came after the freeze, and staff gave five minutes more.
    assert_eq!(server.anyone.board(), ["Owls", "greedy"]);
    server.staff.wait_for_board(&["Crows", "Owls", "greedy"]);
    set_time(&folder, "20:04:59");
    assert_eq!(server.anyone.read("api/contest")["phase"], "frozen");
    server.close_and_reveal();
    assert_eq!(server.anyone.board(), ["Crows", "Owls", "greedy"]);
    drop(server);
    let database = rusqlite::Connection::open(folder.path("data/server.sqlite")).unwrap();
    database.pragma_update(None, "user_version", 3).unwrap();
    drop(database);
    assert_does_not_start(&folder, "version 3, and this Minos reads up to 2");
}

#[test]
fn the_sample_of_version_2_keeps_both_of_its_contests() {
    let folder = Folder::new();
    copy_into(&folder, &repo("tests/formats/server-v2"), ".");
    let server = Server::start(&folder);
    assert_eq!(server.anyone.read("api/contest")["phase"], "revealed");
    assert_eq!(server.anyone.board(), ["St. Mary", "naive+switch"]);
    let teams = server.staff.read("api/staff")["teams"].take();
    assert_eq!(texts(&teams, "name"), ["St. Mary", "हिन्दी टीम"]);
    for command in [
        "verify data/contests/1 week-1.toml",
        "verify data/final contest.toml",
    ] {
        folder.minos(command).expect(0, &["is a true contest"]);
    }
}

#[test]
fn a_folder_of_version_1_carries_on_from_each_phase_under_its_own_scoring() {
    let samples = repo("tests/formats/server-phases-v1");
    for (phase, time) in [
        ("before", "17:00:00"),
        ("open", "19:00:00"),
        ("frozen", "19:50:00"),
        ("closed", "20:30:00"),
        ("revealed", "20:30:00"),
    ] {
        let folder = Folder::new();
        copy_into(&folder, &format!("{samples}/{phase}"), "data");
        folder.write(
            "contest.toml",
            std::fs::read(format!("{samples}/contest.toml")).unwrap(),
        );
        set_time(&folder, time);
        let table = folder.path("data/final/standings.csv");
        let earlier_final = std::fs::read_to_string(&table).ok();
        let server = Server::start(&folder);
        let front = server.anyone.read("api/contest");
        assert!(
            front["phase"] == phase && front["joining"] == "open",
            "{front}"
        );
        if phase == "before" {
            set_time(&folder, "18:00:00");
            server.ranked_team("Early birds", DUELLIST);
        }
        let board = server.anyone.read("api/standings")["standings"].take();
        server.wait_for_quiet();
        set_time(&folder, "21:00:00");
        server.wait_for_final("done");
        assert_eq!(
            server.anyone.read("api/standings")["standings"],
            board,
            "{phase}"
        );
        assert!(
            earlier_final.is_none_or(|earlier| earlier == folder.read("data/final/standings.csv"))
        );
        folder
            .minos("verify data/final contest.toml")
            .expect(0, &["is a true contest"]);
        if phase != "revealed" {
            server.close_and_reveal();
        }
        let entries = server.anyone.board();
        drop(server);
        edit(&folder, "seed = ", "# seed = ");
        edit(&folder, "closes = ", "# closes = ");
        let server = Server::start_with(&folder, "--next");
        server
            .anyone
            .wait_for_board(&entries.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(server.anyone.get("contests/1/").status, 200);
    }
}

#[test]
fn the_same_key_gives_the_first_answer_even_after_the_close_and_a_restart() {
    let folder = contest(TIMING, "submissions_per_hour = 1");
    let server = Server::start(&folder);
    let [owls, crows] =
        ["Owls", "Crows"].map(|name| server.join(name).with("Idempotency-Key", "one"));
    let id = owls.submit(WALKER);
    assert_eq!(owls.submit(WALKER), id);
    assert_ne!(crows.submit(WALKER), id);
    server.order("close", Value::Null);
    drop(server);
    let server = Server::start(&folder);
    assert_eq!(owls.at(&server).submit(WALKER), id);
    assert_eq!(
        owls.at(&server).read("api/team")["submissions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}
