//! From an upload to the board, and which submission counts.

use crate::harness::*;
use crate::support::{repo, zip_of};
use serde_json::{Value, json};

#[test]
fn the_latest_submission_that_passed_counts_unless_the_team_chooses_another() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let score = || server.anyone.line_of("Owls")["score"].as_f64().unwrap();
    let (team, good) = server.ranked_team("Owls", WALKER);
    let good_score = score();
    assert!(good_score > 0.0);

    let broken = team.submit(BROKEN);
    let fault = team.wait_until(broken, "rejected")["fault"].take();
    assert_eq!(
        (&fault["file"], &fault["line"]),
        (&json!("main.lua"), &json!(2))
    );
    let page = team.read("api/team");
    assert_eq!(page["counts"], good);
    assert_eq!(
        page["notices"],
        json!(["#2 failed its check, so #1 still counts."])
    );
    team.post("api/team/choice", json!({"id": broken}))
        .is_refused(409, "passed its check");

    set_time(&folder, "17:05:00");
    let idle = team.submit(IDLER);
    team.wait_until(idle, "ranked");
    assert_eq!(score(), 0.0);
    let submissions = team.read("api/team")["submissions"].take();
    assert_eq!(submissions[0]["change"], Value::Null);
    assert_eq!(submissions[2]["change"]["score"], good_score);
    let history = find(
        &server.anyone.read("api/history")["series"],
        "entry",
        "Owls",
    );
    let five_o_clock = 1_800_032_400_000_i64;
    assert_eq!(
        history["points"],
        json!([[five_o_clock, good_score], [five_o_clock + 300_000, 0.0]])
    );

    team.post("api/team/choice", json!({"id": good})).json(200);
    wait_for("the chosen one", || (score() == good_score).then_some(()));
    let trial = team.submit(&format!("{IDLER} -- again"));
    assert_eq!(team.wait_until(trial, "ranked")["figures"]["score"], 0.0);
    assert_eq!(score(), good_score);
    let notices = team.read("api/team")["notices"].take();
    assert_eq!(
        notices,
        json!(["You chose #1, so the newer #4 does not count."])
    );
    let others = server
        .join("Crows")
        .post("api/team/choice", json!({"id": good}));
    others.is_refused(404, "no such submission");
    team.post("api/team/choice", json!({"id": null})).json(200);
    assert_eq!(team.read("api/team")["counts"], trial);
}

#[test]
fn scripts_modules_folders_and_zips_are_read_and_anything_else_is_rejected_with_the_reason() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let file = |path: &str| std::fs::read(repo(path)).unwrap();
    let two_files = [
        ("main.lua", "require('lib.walk')"),
        ("lib/walk.lua", WALKER),
    ];
    let messy = zip_of(&[
        ("bot/walker.lua", WALKER),
        ("__MACOSX/._x", ""),
        ("report.pdf", ""),
    ]);
    let uploads = [
        (
            "rhai",
            vec![(
                "C:\\\\mine\\\\bot.rhai",
                file("scripts/kits/rhai/timing.rhai"),
            )],
        ),
        (
            "wasm",
            vec![(
                "bot.wasm",
                wat::parse_bytes(&file("scripts/timing/greedy.wat"))
                    .unwrap()
                    .into(),
            )],
        ),
        ("lua", vec![("work.ZIP", messy)]),
        (
            "lua",
            two_files.map(|(name, text)| (name, text.into())).into(),
        ),
    ];
    let mut id = 0;
    for (language, files) in uploads {
        id = team.upload(&files).id();
        assert_eq!(team.wait_until(id, "ranked")["language"], language);
    }
    let source = team.read(&format!("api/submissions/{id}/source"));
    assert_eq!(
        texts(&source["files"], "name"),
        ["lib/walk.lua", "main.lua"]
    );

    let nested = zip_of(&[("a.zip", zip_of(&[("b.zip", vec![0; 17 << 20])]))]);
    let rejected = [
        (
            vec![("bot.java", b"pass".to_vec())],
            "unknown suffix `.java`",
        ),
        (vec![("bot.zip", b"PK".to_vec())], "damaged"),
        (vec![("bot.zip", nested)], "16MiB in all"),
        (
            vec![("main.lua", Vec::new()), ("../x.lua", Vec::new())],
            "leads out",
        ),
        (vec![("bot.lua", Vec::new())], "no `step` function"),
    ];
    for (files, reason) in rejected {
        let fault = team.wait_until(team.upload(&files).id(), "rejected")["fault"].take();
        assert!(
            fault["kind"] == "load" && fault["message"].as_str().unwrap().contains(reason),
            "{fault}"
        );
    }
    assert_eq!(team.read("api/team")["counts"], id);
}

#[test]
fn the_ladder_is_the_tournament_of_its_entries_on_its_own_seed() {
    for (game, script) in [(TIMING, WALKER), (DYNALAB, DUELLIST)] {
        let folder = contest(game, "");
        let server = Server::start(&folder);
        let [first, second, other] =
            ["first", "second", "other"].map(|mark| format!("{script}-- {mark}"));
        let (owls, _) = server.ranked_team("Owls", &first);
        server.ranked_team("Crows", &other);
        for script in [&second, &first] {
            owls.wait_until(owls.submit(script), "ranked");
        }
        let board = server.anyone.read("api/standings");
        assert_eq!(
            board["commitment"],
            folder.json("tournament contest.toml --commit")["commitment"]
        );
        let brief = server.anyone.read("api/standings?brief=1");
        assert!(
            !brief["standings"][0]
                .as_object()
                .unwrap()
                .values()
                .any(Value::is_object)
        );
        drop(server);

        folder
            .write("bots/Owls.lua", &first)
            .write("bots/Crows.lua", &other);
        edit(&folder, "entries = [", "entries = ['bots', ");
        edit(&folder, SECRET, &ladder_secret());
        let expected = folder.json("tournament contest.toml");
        assert_eq!(board["standings"], expected["standings"]);
        let is_kept = |key: &String| board.get(key).is_some();
        let file: Value = serde_json::from_str(&folder.read("results/standings.json")).unwrap();
        assert!(file.as_object().unwrap().keys().all(is_kept));
    }
}

#[test]
fn a_board_with_no_house_starts_empty_and_seats_a_lone_team() {
    let folder = contest(&DYNALAB.replace("entries = ['naive+rings']", ""), "");
    let server = Server::start(&folder);
    let empty = server.anyone.read("api/standings");
    assert_eq!(empty["standings"], json!([]));
    assert_eq!(
        find(&empty["measures"], "key", "runner_mean_time")["lower_is_better"],
        true
    );
    let (owls, id) = server.ranked_team("Owls", DUELLIST);
    assert_eq!(owls.wait_until(id, "ranked")["figures"], json!({}));
    server.order("close", Value::Null);
    let problem = server.wait_for_final("failed")["problem"].take();
    assert_eq!(problem, "there are too few entries: it has 1, and needs 2");
    server.order("extend", json!({"minutes": 5}));
    server.ranked_team("Crows", DUELLIST);
    assert_eq!(server.anyone.line_of("Owls")["points"], 1.0);
}

#[test]
fn the_ladder_keeps_no_logs_and_no_games_of_replaced_submissions() {
    let folder = contest(DYNALAB, "");
    let server = Server::start(&folder);
    let owls = server.join("Owls");
    let mut id = 0;
    for number in 0..4 {
        id = owls.submit(&format!("print('version {number}')\n{DUELLIST}"));
        owls.wait_until(id, "ranked");
    }
    let store = rusqlite::Connection::open(folder.path("data/ladder.sqlite")).unwrap();
    store
        .busy_timeout(std::time::Duration::from_secs(60))
        .unwrap();
    let count = |query| {
        store
            .query_row(query, [], |row| row.get::<_, i64>(0))
            .unwrap()
    };
    wait_for("pruning", || {
        (count("SELECT count(*) FROM games") == 4).then_some(())
    });
    assert_eq!(count("SELECT sum(length(record)) FROM games"), 0);
    let games = format!("api/submissions/{id}/games");
    let watched = owls.read(&format!(
        "{games}/{}",
        owls.read(&games)["games"][0]["number"]
    ));
    assert_eq!(watched["log"][0]["text"], "version 3");
    replay_in(&watched);
}
