//! How a team learns whether it has got better, and why.

use crate::harness::*;
use serde_json::{Value, json};

fn draft(text: &str) -> Value {
    json!({"files": [{"name": "main.lua", "text": text}], "seed": "7"})
}

fn submission(team: &Visitor, id: u64) -> Value {
    find(&team.read("api/team")["submissions"], "id", id)
}

#[test]
fn compare_gives_the_command_s_verdict_and_its_regressions_can_be_watched() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    assert_eq!(team.post("api/compare", draft(IDLER)).status, 409);
    let entry = team.submit(WALKER);
    team.wait_until(entry, "ranked");

    let dawdler = format!(
        "{WALKER} local walk = step function step() return turn() < 9 and WAIT or walk() end"
    );
    let compared = team.post("api/compare", draft(&dawdler)).json(200);
    folder.write("old.lua", WALKER);
    folder.write("new.lua", &dawdler);
    let command = folder.json("compare old.lua new.lua --contest contest.toml -s 7");
    assert_eq!(compared["verdict"], "worse");
    assert_eq!(compared["pairs"], command["pairs"]);
    assert_eq!(
        compared["scores"],
        json!([command["old"]["score"], command["new"]["score"]])
    );

    let worst = &compared["regressions"][0];
    let mut order = draft(&dawdler);
    order["trial"] = worst["trial"].clone();
    let of_entry = json!({"files": [], "submission": entry, "trial": worst["trial"]});
    for (version, order) in [&of_entry, &order].into_iter().enumerate() {
        let summary = team.post("api/practice", order.clone()).json(200)["summary"].to_string();
        assert!(
            summary.contains(worst["endings"][version].as_str().unwrap()),
            "{summary} {worst}"
        );
    }
    assert_eq!(
        server.join("Rooks").post("api/practice", of_entry).status,
        404
    );
    order["trial"]["opponent"] = 99.into();
    assert_eq!(team.post("api/practice", order).status, 404);
    assert_eq!(
        team.read("api/team")["submissions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn only_a_game_that_may_be_watched_is_played_again_with_the_draft() {
    let folder = contest(DYNALAB, "");
    let server = Server::start(&folder);
    server.ranked_team("Rooks", &format!("{DUELLIST} -- rooks"));
    let (team, id) = server.ranked_team("Owls", DUELLIST);
    let games = team.read(&format!("api/submissions/{id}/games"))["games"].take();
    let path = |can_watch| {
        format!(
            "api/submissions/{id}/games/{}",
            find(&games, "can_watch", can_watch)["number"]
        )
    };
    assert_eq!(team.post(&path(false), draft(DUELLIST)).status, 403);
    let again = team.post(&path(true), draft(DUELLIST)).json(200);
    assert_eq!(replay_in(&again), replay_in(&team.read(&path(true))));
    let broken = team
        .post(
            &path(true),
            draft(&format!("{BROKEN} initiate, transform = step, step")),
        )
        .json(200);
    assert_eq!(broken["faults"][0]["line"], 2);
}

#[test]
fn a_change_is_against_the_entry_in_the_present_field_and_the_same_code_shows_none() {
    let folder = contest(DYNALAB, "");
    let server = Server::start(&folder);
    let (team, first) = server.ranked_team("Owls", DUELLIST);
    server.ranked_team("Rooks", &format!("{DUELLIST} function step() end"));
    team.wait_until(team.submit(DUELLIST), "ranked");
    let is_unchanged = || {
        let change = submission(&team, first)["change"].take();
        Some(change.as_object()?.values().all(|value| value == 0.0))
    };
    assert_eq!(is_unchanged(), Some(true));

    server.ranked_team("Wrens", &format!("{DUELLIST} function transform() end"));
    assert_eq!(is_unchanged(), None);
    team.post(&format!("api/submissions/{first}/score"), Value::Null)
        .json(200);
    assert!(wait_for("its new figures", is_unchanged));
    assert_eq!(
        submission(&team, first)["figures"]["runner_mean_time"],
        team.line_of("Owls")["runner_mean_time"]
    );
}

#[test]
fn dynalab_s_figures_add_up_from_their_workings() {
    let folder = contest(
        &format!("{DYNALAB}\npreset = 'deduction'")
            .replace("'naive+rings'", "'naive+rings', 'sleuth+rows', 'odds+life'"),
        "",
    );
    let server = Server::start(&folder);
    let (team, id) = server.ranked_team("Owls", DUELLIST);
    let workings = team.read(&format!("api/submissions/{id}/workings"))["workings"].take();
    let line = team.line_of("Owls");
    let assert_mean = |measure: &str, numbers: Vec<&str>| {
        let sum: f64 = numbers
            .iter()
            .map(|number| number.parse::<f64>().unwrap())
            .sum();
        assert!(
            (sum / numbers.len() as f64 - line[measure].as_f64().unwrap()).abs() < 0.006,
            "{workings} {line}"
        );
    };
    let rows = |measure| {
        find(&workings, "measure", measure)["rows"]
            .as_array()
            .unwrap()
            .clone()
    };
    assert_mean(
        "runner_placing",
        rows("runner_placing")
            .iter()
            .map(|row| row[2].as_str().unwrap())
            .collect(),
    );
    assert_mean(
        "keeper_score",
        rows("keeper_score").pop().unwrap()[3]
            .as_str()
            .unwrap()
            .split(", ")
            .collect(),
    );
    assert_eq!(
        submission(&team, id)["figures"]["keeper_score_rank"].as_f64(),
        line["keeper_score_rank"].as_f64()
    );
}

#[test]
fn syntax_errors_come_from_the_language_s_own_parser_with_a_hint() {
    let folder = crate::support::Folder::new();
    let server = Server::playground(&folder);
    let fault = |name: &str, text: &str| {
        let answer = server
            .anyone
            .post("api/syntax", json!({"name": name, "text": text}));
        answer.json(200)["fault"].take()
    };
    for (name, sound) in [
        ("a.lua", "while true do end"),
        ("lib/a.rhai", "loop {}"),
        ("a.txt", "(("),
    ] {
        assert_eq!(fault(name, sound), Value::Null);
    }
    assert_eq!(fault("a.rhai", "let a = 1;\nlet = 2;")["line"], 2);
    assert!(fault("a.lua", &"(".repeat(100_000))["message"].is_string());
    for (code, hint) in [
        ("if a != b then end", "Lua has no `!=`; write `~=`"),
        ("if !a then end", "Lua has no `!`; write `not`"),
        ("if a && b then end", "Lua has no `&&`; write `and`"),
        ("a += 1", "Lua has no `+=`; write `x = x + y`"),
        ("a++", "Lua has no `++`; write `x = x + 1`"),
    ] {
        let found = fault("a.lua", &format!("local a\n{code}"));
        assert_eq!(
            (&found["line"], &found["hint"]),
            (&json!(2), &json!(hint)),
            "{found}"
        );
    }

    let files = json!([
        {"name": "main.rhai", "text": "fn step() { guess::walk() }"},
        {"name": "guess.rhai", "text": "fn walk() { 0 }"},
    ]);
    let played = server
        .anyone
        .post("api/practice", json!({"files": files}))
        .json(200);
    assert_eq!(
        played["faults"][0]["hint"],
        "add `import \"guess\" as guess;` at the top of the file"
    );
}
