//! A term: amendments, one contest after another, and putting mistakes right.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};
use std::collections::HashMap;

const AMEND: &str = "--amend 'Too little fuel'";

fn grades(server: &Server, query: &str) -> Vec<HashMap<String, String>> {
    let table = server
        .staff
        .get(&format!("api/staff/grades.csv{query}"))
        .text();
    let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
    rows.map(Result::unwrap).collect()
}

/// Every file of the data folder, but for SQLite's own working files.
fn contents(folder: &Folder) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = glob::glob(folder.path("data/**/*").to_str().unwrap())
        .unwrap()
        .map(Result::unwrap);
    let files = paths.filter(|path| path.is_file() && !path.to_str().unwrap().contains(".sqlite-"));
    files
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect()
}

#[test]
fn an_amendment_is_listed_and_every_entry_is_checked_and_scored_again() {
    let game = format!(
        "{TIMING}\nmaps = ['unspeakable.json']\n[budget]\nstep_fuel = '100k'\ntotal_fuel = '100M'"
    );
    let folder = contest(&game, "");
    let make_map = |seed| {
        folder
            .minos(&format!("map new --size 5x5 -s {seed} -o unspeakable.json"))
            .expect(0, &[])
            .status
    };
    make_map(1);
    let server = Server::start(&folder);
    let old = server.anyone.read("api/contest")["commitment"].take();
    let (owls, first) = server.ranked_team("Owls", IDLER);
    owls.wait_until(owls.submit(WALKER), "ranked");
    let crows = server.join("Crows");
    let hungry = crows.submit(
        "function step() if turn() == 1 then for _ = 1, 2e8 // 1 do end end return WAIT end",
    );
    crows.wait_until(hungry, "rejected");
    drop(server);
    edit(
        &folder,
        "'100k'\ntotal_fuel = '100M'",
        "'unlimited'\ntotal_fuel = 'unlimited'",
    );
    make_map(2);
    let before = contents(&folder);
    for flag in ["--amend", "`void`", "--next"] {
        assert_does_not_start(&folder, flag);
    }
    assert_does_not_start_with(
        &folder,
        "--next",
        "only once the present one has been revealed",
    );
    assert!(contents(&folder) == before);

    drop(Server::start_with(&folder, AMEND));
    let server = Server::start_with(&folder, AMEND);
    let [listed] = &texts(&server.anyone.read("api/contest")["events"], "text")[..] else {
        panic!("not one amendment")
    };
    for part in [
        "Too little fuel",
        "step_fuel from 100k to unlimited",
        "the secret maps",
        old.as_str().unwrap(),
    ] {
        assert!(
            listed.contains(part) && !listed.contains("unspeakable"),
            "{listed}"
        );
    }
    server.anyone.wait_for_board(&["Crows", "Owls", "greedy"]);
    server.wait_for_quiet();
    let owls = owls.at(&server);
    assert!(owls.read(&format!("api/submissions/{first}"))["check"].is_null());
    owls.post("api/team/choice", json!({"id": first})).json(200);
    assert_eq!(owls.wait_until(first, "ranked")["figures"]["score"], 0.0);
    server.close_and_reveal();
    drop(server);
    folder
        .minos("verify data/final contest.toml")
        .expect(0, &["is a true contest"]);
    for (old, new) in [
        ("max_turns = 200", "max_turns = 201"),
        ("[budget]", "void = ['random/5/1']\n[budget]"),
    ] {
        edit(&folder, old, new);
        assert_does_not_start_with(&folder, AMEND, "The final is revealed");
        edit(&folder, new, old);
    }
}

#[test]
fn the_next_contest_keeps_the_teams_and_carries_entries_over_in_the_same_game() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let (owls, old) = server.ranked_team("Owls", &format!("print('mine')\n{WALKER}"));
    let crows = server.join("Crows");
    server.close_and_reveal();
    let first_grades = grades(&server, "");
    drop(server);
    folder.write("first.toml", folder.read("contest.toml"));
    edit(&folder, "max_turns = 200", "max_turns = 150");
    let before = contents(&folder);
    assert_does_not_start_with(&folder, "--next", "the seed has been revealed");
    assert!(contents(&folder) == before);

    // This is what a kill leaves between the moving of the folders and the change to the database.
    std::fs::create_dir(folder.path("data/contests")).unwrap();
    std::fs::rename(folder.path("data/final"), folder.path("data/contests/1")).unwrap();
    edit(&folder, "seed = ", "# seed = ");
    drop(Server::start_with(&folder, "--next"));
    let server = Server::start_with(&folder, "--next");
    let front = server.anyone.read("api/contest");
    assert!(
        front["phase"] == "open" && front["past"].as_array().unwrap().len() == 1,
        "{front}"
    );
    assert_eq!(front["past"][0]["seed"], SECRET);
    assert!(server.anyone.get("contests/1/").text().contains("Owls"));
    assert_eq!(grades(&server, "?contest=1"), first_grades);
    server.anyone.wait_for_board(&["Owls", "greedy"]);
    let page = owls.at(&server).read("api/team");
    assert!(page["earlier_submissions"][0]["id"] == old && page["submissions"][0]["number"] == 1);
    owls.at(&server)
        .read(&format!("api/submissions/{old}/source"));
    let packet = page["finals"][0]["packet_url"].as_str().unwrap();
    assert!(
        owls.at(&server)
            .get(packet)
            .text()
            .contains("[pre-game] mine")
    );
    assert_eq!(crows.at(&server).get(packet).status, 404);
    assert_eq!(
        server
            .anyone
            .get(page["finals"][0]["page_url"].as_str().unwrap())
            .status,
        200
    );
    server.close_and_reveal();
    drop(server);

    let server = Server::start_with(&folder, "--next");
    assert_eq!(server.anyone.read("api/contest")["phase"], "revealed");
    for files in ["data/contests/1 first.toml", "data/final contest.toml"] {
        folder
            .minos(&format!("verify {files}"))
            .expect(0, &["the entries play them again"]);
    }
    drop(server);
    folder.write("contest.toml", DYNALAB);
    let server = Server::start_with(&folder, "--next");
    let page = owls.at(&server).read("api/team");
    assert!(page["submissions"] == json!([]) && page["finals"].as_array().unwrap().len() == 2);
}

#[test]
fn any_visible_name_plays_the_final_and_every_team_has_a_grade_and_a_packet() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let names = [
        "Ann’s Angels",
        "St. Mary",
        "C++ Club",
        "हिन्दी टीम",
        "ทีมน้ำ",
        "தமிழ்",
        "../a/b",
        "NUL",
        "venv",
        "main.lua",
        "=1+1",
        "<b>",
    ];
    for name in names {
        server.join(name).submit(IDLER);
    }
    server.join("Silent");
    server.join("Broken").submit(BROKEN);
    server.join("Cheats").submit(
        "function step() if turn() == 200 and random(2) > 5 then error('mark') end return UP end",
    );
    server.order("close", Value::Null);
    server.wait_for_final("done");
    server.order("remove", json!({"team": "Cheats", "removed": true}));
    server.close_and_reveal();
    let store = rusqlite::Connection::open(folder.path("data/final/results.sqlite")).unwrap();
    assert_eq!(
        store.query_row("SELECT count(*) FROM games", [], |row| row.get(0)),
        Ok(4)
    );
    drop(store);

    let rows = grades(&server, "");
    let row = |team: &str| rows.iter().find(|row| row["team"] == team).unwrap();
    assert!(rows.len() == 16 && row("greedy")["house"] == "true" && row("'=1+1")["rank"] == "2");
    assert_eq!(row("தமிழ்")["submitted"], "2027-01-15T17:00:00Z");
    for (team, reason) in [
        ("Silent", "no submission"),
        ("Broken", "passed the check"),
        ("Cheats", "removed"),
    ] {
        assert!(row(team)["rank"].is_empty() && row(team)["reason"].contains(reason));
    }
    folder
        .minos("verify data/final contest.toml")
        .expect(0, &["is a true contest"]);
    let packets = folder.json("report data/final contest.toml --out packets")["packets"].take();
    assert_eq!(packets.as_array().unwrap().len(), 16);
    assert!(
        find(&packets, "entry", "ทีมน้ำ")["folder"]
            .as_str()
            .unwrap()
            .contains("ทีมน้ำ")
    );
    server
        .staff
        .post("api/staff/teams", json!({"name": "Late"}))
        .is_refused(409, "revealed");
}

#[test]
fn staff_rename_join_upload_and_set_the_close_and_each_is_listed() {
    let folder = contest(TIMING, "roster = 'teams.csv'");
    folder.write(
        "teams.csv",
        "Student;Team Name\nAda;Olws\nBo;Crows\nCy;The crows\nDi;\nEd;Larks",
    );
    let server = Server::start(&folder);
    assert!(
        folder
            .read("warnings")
            .contains("4 teams, from the column `Team Name`")
    );
    let links = server.order("links", Value::Null)["links"].take();
    let [owls, crows, other_crows] = [0, 1, 2].map(|index| {
        server
            .anyone
            .with_token(links[index]["token"].as_str().unwrap())
    });
    for (team, script) in [(&owls, WALKER), (&crows, IDLER), (&other_crows, WALKER)] {
        team.wait_until(team.submit(script), "ranked");
    }
    let score = server.anyone.line_of("Olws")["score"].take();
    server
        .staff
        .post("api/staff/rename", json!({"team": "Olws", "name": "CROWS"}))
        .is_refused(409, "taken");
    server.order("rename", json!({"team": "Olws", "name": "Owls"}));
    server.order("join-teams", json!({"team": "The crows", "into": "Crows"}));
    server.anyone.wait_for_board(&["Crows", "Owls", "greedy"]);
    wait_for("the joined team", || {
        (server.anyone.line_of("Crows")["score"] == score).then_some(())
    });
    assert!(
        server.anyone.line_of("Owls")["score"] == score
            && !server.anyone.get("api/history").text().contains("Olws")
    );
    drop(server);

    folder.write("teams.csv", "team\nOlws\nCrows\nThe crows");
    set_time(&folder, "17:30:00");
    let server = Server::start(&folder);
    let teams = server.staff.read("api/staff")["teams"].take();
    assert_eq!(texts(&teams, "name"), ["Owls", "Crows", "Larks"]);
    assert_eq!(
        [0, 1, 2].map(|index| teams[index]["is_off_roster"] == true),
        [false, false, true]
    );
    assert_eq!(other_crows.at(&server).read("api/team")["name"], "Crows");
    let now_ms = server.anyone.read("api/contest")["now_ms"]
        .as_i64()
        .unwrap();
    server.order("close-at", json!({"closes_ms": now_ms - 60_000}));
    let late = server
        .staff
        .with_form()
        .send(
            "POST",
            "api/submissions?team=Larks",
            &form(&[("bot.lua", IDLER)]),
        )
        .id();
    assert_eq!(
        server
            .staff
            .get(&format!("api/submissions/{late}/file"))
            .text(),
        IDLER
    );
    server.close_and_reveal();
    assert_eq!(server.anyone.board(), ["Crows", "Larks", "Owls", "greedy"]);
    assert_eq!(
        texts(&server.staff.read("api/staff")["events"], "text")[..4],
        [
            "Staff renamed Olws to Owls.",
            "Staff joined The crows to Crows.",
            "Staff closed the contest.",
            "Staff uploaded a submission for Larks, after the close."
        ]
    );
}
