//! A team's draft on the server.

use crate::harness::*;
use serde_json::{Value, json};

fn files(text: &str) -> Value {
    json!([{"name": "main.lua", "text": text}])
}

fn save(team: &Visitor, revision: u64, text: &str, more: Value) -> Answer {
    let mut body = json!({"revision": revision, "files": files(text)});
    let more = more.as_object().cloned().unwrap_or_default();
    body.as_object_mut().unwrap().extend(more);
    team.post("api/draft", body)
}

/// The main file of each version, newest first.
fn history(team: &Visitor) -> Vec<String> {
    let versions = team.read("api/drafts")["versions"].take();
    let text = |version: &Value| {
        let source = team.read(&format!("api/drafts/{}", version["id"]));
        source["files"][0]["text"].as_str().unwrap().to_owned()
    };
    versions.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn with_no_draft_a_team_gets_its_entry_with_its_data_or_else_the_starter() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let draft = team.read("api/draft");
    assert_eq!(
        (&draft["revision"], &draft["files"]),
        (&json!(0), &files(WALKER))
    );

    let id = team
        .upload(&[("main.lua", IDLER), ("notes.txt", "never read")])
        .id();
    team.wait_until(id, "ranked");
    team.wait_until(team.submit(BROKEN), "rejected");
    let draft = team.read("api/draft");
    assert_eq!(draft["revision"], 0);
    assert_eq!(texts(&draft["files"], "text"), [IDLER, "never read"]);
}

#[test]
fn a_save_on_an_old_revision_changes_nothing_and_is_told_the_draft() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    assert_eq!(
        save(&team, 0, "first", Value::Null).json(200)["revision"],
        1
    );
    for wrong in [0, 2] {
        let told = save(&team, wrong, "second", Value::Null).json(409);
        assert_eq!(
            (&told["revision"], &told["files"]),
            (&json!(1), &files("first"))
        );
    }
    let aside = save(&team, 0, "second", json!({"is_aside": true}));
    assert_eq!(aside.json(200)["revision"], 1);

    drop(server);
    let server = Server::start(&folder);
    let team = team.at(&server);
    assert_eq!(team.read("api/draft")["files"], files("first"));
    assert_eq!(history(&team), ["second", "first"]);
    let rival = server.join("Rooks");
    assert_eq!(rival.get("api/drafts/1").status, 404);
    assert_eq!(rival.read("api/draft?team=Owls")["revision"], 0);
    assert_eq!(server.anyone.get("api/draft").status, 401);
}

#[test]
fn one_browser_s_typing_is_one_version_for_five_minutes_and_nobody_else_s_is_rewritten() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let mut revision = 0;
    let mut type_in = |text: &str, more: Value| {
        revision = save(&team, revision, text, more).json(200)["revision"]
            .as_u64()
            .unwrap();
    };
    type_in("a1", json!({"editor": "a"}));
    type_in("a2", json!({"editor": "a"}));
    type_in("b1", json!({"editor": "b"}));
    type_in("a3", json!({"editor": "a"}));
    type_in("a4", json!({"editor": "a", "is_new_version": true}));
    set_time(&folder, "17:05:00");
    type_in("a5", json!({"editor": "a"}));
    assert_eq!(history(&team), ["a5", "a4", "a3", "b1", "a2"]);
}

#[test]
fn drafts_are_bounded_and_bad_ones_are_refused() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    save(&team, 0, "the draft", Value::Null).json(200);
    let large = "x".repeat(2_000_000);
    for _ in 0..10 {
        save(&team, 0, &large, json!({"is_aside": true})).json(200);
    }
    assert_eq!(
        team.read("api/drafts")["versions"]
            .as_array()
            .unwrap()
            .len(),
        9
    );
    assert_eq!(save(&team, 1, &large.repeat(2), Value::Null).status, 413);
    for names in [
        &[][..],
        &["../up.lua"],
        &["/top.lua"],
        &["a\n.lua"],
        &["a.lua", "a.lua"],
    ] {
        let files: Vec<_> = names
            .iter()
            .map(|name| json!({"name": name, "text": ""}))
            .collect();
        let refused = team.post("api/draft", json!({"revision": 1, "files": files}));
        assert_eq!(refused.status, 400, "{names:?}");
    }
    assert_eq!(team.read("api/draft")["files"], files("the draft"));
}

#[test]
fn drafts_outlast_a_joining_of_teams_and_the_next_contest() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let (owls, _) = server.ranked_team("Owls", IDLER);
    let rooks = server.join("Rooks");
    save(&owls, 0, "of owls", Value::Null).json(200);
    for revision in 0..2 {
        save(&rooks, revision, "of rooks", Value::Null).json(200);
    }
    server.order("join-teams", json!({"team": "Rooks", "into": "Owls"}));
    assert_eq!(history(&owls), ["of rooks", "of rooks", "of owls"]);
    server.close_and_reveal();
    drop(server);

    folder.write("contest.toml", DYNALAB);
    let server = Server::start_with(&folder, "--next");
    assert_eq!(
        rooks.at(&server).read("api/draft")["files"],
        files("of owls")
    );
}

#[test]
fn a_page_of_one_team_cannot_act_as_another() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let [owls, rooks] = ["Owls", "Rooks"].map(|name| server.join(name));
    let id = owls.read("api/contest")["you"]["id"].to_string();
    let mistaken = rooks.with("Minos-Team", &id);
    assert_eq!(save(&mistaken, 0, IDLER, Value::Null).status, 403);
    assert_eq!(mistaken.upload(&[("main.lua", IDLER)]).status, 403);
    save(&owls.with("Minos-Team", &id), 0, IDLER, Value::Null).json(200);
}
