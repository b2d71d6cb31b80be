//! The `[live]` table.

use crate::harness::*;
use serde_json::json;

#[test]
fn a_mistake_is_named_with_its_place_before_anything_is_served() {
    let with_maps = format!("{TIMING}\nmaps = ['final.json']");
    let bad_house = TIMING.replace("'greedy'", "'bot.java'");
    let cases = [
        (
            TIMING,
            "opens = 2027-01-15T18:00:00",
            "line 11: opens: `2027-01-15T18:00:00` has no offset",
        ),
        (TIMING, "closes = 2027-01-15", "has no offset"),
        (TIMING, "closes = 'six'", "`six` is not a date and a time"),
        (
            TIMING,
            "opens = 2027-01-15T18:00:00-05:00\ncloses = 2027-01-15T20:00:00Z",
            "before the opening, 2027-01-15T23:00:00Z",
        ),
        (
            TIMING,
            "closes = 2001-01-01T00:00:00Z",
            "before the opening",
        ),
        (TIMING, "freeze = 15", "freeze: `15` is not a time"),
        (TIMING, "join_cod = 'x'", "did you mean `join_code`?"),
        (TIMING, "join_code = ' '", "cannot be empty"),
        (TIMING, "join_code = 'x'\nroster = 'teams.csv'", "not both"),
        (
            TIMING,
            "roster = 'teams.csv'",
            "teams.csv: row 2: a team's name",
        ),
        (TIMING, "submissions_per_hour = 0", "from 1 to 3600"),
        (
            TIMING,
            "practice_maps = ['nowhere.json']",
            "matches no file",
        ),
        (DYNALAB, "practice_maps = ['easy']", "Dynalab has no maps"),
        (
            &with_maps,
            "practice_maps = ['copy.json']",
            "copy.json: this is one of the final's maps",
        ),
        (&bad_house, "", "the house player `bot.java` cannot play"),
    ];
    let map = std::fs::read(crate::support::repo("maps/medium.json")).unwrap();
    for (game, live, phrase) in cases {
        let folder = contest(game, live);
        folder
            .write("teams.csv", "Owls\n../\n")
            .write("final.json", &map)
            .write("copy.json", &map);
        folder.write("bot.java", "pass");
        assert_does_not_start(&folder, phrase);
    }
}

#[test]
fn other_commands_ignore_the_table_and_it_is_outside_the_commitment() {
    let [plain, live] = ["", "opens = 'never'\nwhatever = 1"].map(|live| contest(TIMING, live));
    edit(
        &plain,
        "[live]\npractice_rounds = 2\n\njoin_code = false",
        "",
    );
    let commitments = [&plain, &live].map(|folder| folder.json("tournament contest.toml --commit"));
    assert_eq!(commitments[0], commitments[1]);
    live.minos("check greedy --contest contest.toml")
        .expect(0, &["passes"]);
}

#[test]
fn a_new_contest_gets_a_secret_seed_and_a_join_code_and_keeps_them() {
    let [folder, other] = [(); 2].map(|()| {
        let folder = contest(TIMING, "");
        edit(&folder, &format!("seed = \"{SECRET}\""), "");
        edit(&folder, "join_code = false", "");
        folder
    });
    let secrets = |server: &Server| {
        let overview = server.staff.read("api/staff");
        ["seed", "join_code"].map(|key| overview[key].as_str().unwrap().to_owned())
    };
    let server = Server::start(&folder);
    let [seed, code] = secrets(&server);
    let [other_seed, other_code] = secrets(&Server::start(&other));
    assert!(seed.len() == 64 && seed != other_seed && code != other_code);
    let join = |name, code: &str| {
        server
            .anyone
            .post("api/teams", json!({"name": name, "join_code": code}))
    };
    join("Crows", "").is_refused(403, "join code is wrong");
    let owls = server
        .anyone
        .with_token(join("Owls", &code).json(201)["token"].as_str().unwrap());
    owls.submit(WALKER);
    assert!(!owls.get("api/contest").text().contains(&seed));
    drop(server);
    let server = Server::start(&folder);
    assert_eq!(secrets(&server), [seed.clone(), code]);
    server.close_and_reveal();
    assert_eq!(server.anyone.read("api/contest")["seed"], seed);
    folder
        .minos(&format!("verify data/final --seed {seed}"))
        .expect(0, &["is a true contest"]);
}

#[test]
fn a_seed_that_anyone_could_know_is_refused() {
    for seed in [
        "0",
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        "replace me: everyone can read this example",
        "twenty or more random characters",
    ] {
        let folder = contest(TIMING, "");
        edit(&folder, SECRET, seed);
        assert_does_not_start(&folder, "delete the `seed` line");
        assert!(!folder.path("data").exists());
    }
}

#[test]
fn staff_get_the_warnings_and_the_twins_that_the_command_gives() {
    let folder = contest(
        &format!("{}\nmaps = ['medium']", TIMING.replace("= 200", "= 20")),
        "",
    );
    let server = Server::start(&folder);
    let warning = server.staff.read("api/staff")["warnings"][0]
        .as_str()
        .unwrap()
        .to_owned();
    folder
        .minos("tournament contest.toml --commit")
        .expect(0, &["par", &warning]);
    assert!(folder.read("warnings").contains(&warning));
    for name in ["Crows", "Owls"] {
        server.ranked_team(name, &format!("{IDLER} -- {name}"));
    }
    let lookalikes = server.staff.read("api/staff")["lookalikes"].take();
    assert_eq!(lookalikes[0]["teams"], json!(["Crows", "Owls"]));
    assert!(
        lookalikes[0].to_string().contains("one address")
            && lookalikes[1].to_string().contains("same result")
    );
    server.order("close", json!({}));
    assert_eq!(
        server.wait_for_final("done")["twins"],
        json!(["as walker: Crows, Owls"])
    );
}
