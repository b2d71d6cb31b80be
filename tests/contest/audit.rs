//! The commitment, and `minos verify` on a results folder.

use crate::harness::*;
use crate::support::Folder;

fn played() -> Folder {
    let folder = timing();
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    folder
}

#[test]
fn the_commitment_binds_the_seed_and_the_rules_but_not_the_entries() {
    let folder = timing();
    let commit = |flags: &str| {
        folder
            .minos(&format!("tournament contest.toml --commit {flags}"))
            .expect(0, &[])
            .stdout
            .clone()
    };
    let published = commit("");
    for change in [
        "--seed other",
        "--radius 3",
        "--step-fuel 1M",
        "--maze easy",
        "--param a=1",
    ] {
        assert_ne!(commit(change), published, "{change}");
    }
    assert!(!folder.path("results").exists());
    assert_eq!(
        folder.json("tournament contest.toml")["commitment"],
        published.trim()
    );
    std::fs::remove_dir_all(folder.path("bots")).unwrap();
    assert_eq!(commit(""), published);
    folder
        .minos(&format!("verify results --seed '{SECRET}'"))
        .expect(0, &["give the commitment", published.trim()]);
    folder
        .minos("verify results --seed other")
        .expect(1, &["do not give the contest's commitment"]);
}

#[test]
fn a_guessable_seed_gets_a_warning_that_does_not_quote_it() {
    let folder = timing();
    assert_eq!(folder.minos("tournament contest.toml --commit").stderr, "");
    for seed in ["spring2027", "abababababababababababababab"] {
        let ran = folder.minos(&format!("tournament contest.toml --commit --seed {seed}"));
        assert!(
            !ran.expect(0, &["short enough to guess"])
                .stderr
                .contains(seed)
        );
    }
}

#[test]
fn true_results_verify_with_and_without_the_entries() {
    for folder in [timing(), dynalab()] {
        let games = folder.json("tournament contest.toml")["games"].take();
        let alone = folder.json("verify results");
        assert_eq!(
            (&alone["games"], &alone["commitment_checked"]),
            (&games, &false.into())
        );
        folder
            .minos("verify results")
            .expect(0, &["is a true contest"]);
        folder
            .minos("verify results contest.toml")
            .expect(0, &["the entries play them again"]);
    }
}

#[test]
fn an_edited_table_is_found() {
    let folder = played();
    for name in ["standings.csv", "standings.json", "games.csv"] {
        let path = format!("results/{name}");
        let true_text = folder.read(&path);
        folder.write(&path, true_text.replacen("greedy", "wanderer", 1));
        folder
            .minos("verify results")
            .expect(1, &[&format!("{name} does not follow from the games")]);
        folder.write(&path, true_text);
    }
}

#[test]
fn an_edited_store_is_found_even_if_the_tables_are_made_again() {
    let short_win = "key = (SELECT min(key) FROM games WHERE outcome = 'reached' AND substr(record, 1, 1) = x'7b')";
    let forgeries = [
        (
            format!("UPDATE games SET turns = turns + 1 WHERE {short_win}"),
            "its result is not that of its moves",
        ),
        (
            format!("UPDATE games SET par = par + 1 WHERE {short_win}"),
            "its result is not that of its moves",
        ),
        (
            format!(
                "UPDATE games SET record = CAST(json_set(CAST(record AS TEXT), '$.moves', printf('%.*c', turns, '.')) AS BLOB) WHERE {short_win}"
            ),
            "on random/5/",
        ),
        (
            format!("DELETE FROM games WHERE {short_win}"),
            "lacks 1 of the 72 games",
        ),
    ];
    for (forgery, finding) in forgeries {
        let folder = played();
        assert_eq!(store(&folder).execute(&forgery, []).unwrap(), 1);
        folder.minos("merge results --replays 0");
        folder.minos("verify results").expect(1, &[finding]);
    }
}

#[test]
fn a_lawful_game_that_the_entry_did_not_play_is_found_by_playing_again() {
    let folder = played();
    let games = rows(&folder, "results/games.csv");
    let key = |entry: &str| &games.iter().find(|game| game["entry"] == entry).unwrap()["key"];
    let columns = "outcome, turns, fuel, digest, record";
    let swap = format!(
        "UPDATE games SET ({columns}) = (SELECT {columns} FROM games WHERE key = ?) WHERE key = ?"
    );
    store(&folder)
        .execute(&swap, [key("explorer"), key("wanderer")])
        .unwrap();
    folder.minos("merge results").expect(0, &[]);
    folder.minos("verify results").expect(0, &[]);
    folder
        .minos("verify results contest.toml")
        .expect(1, &["wanderer on random/5/1", "gives another game"]);
}

#[test]
fn a_hand_picked_seed_or_a_changed_contest_is_found() {
    let folder = played();
    folder.write("bots/wanderer.lua", IDLER);
    folder
        .minos("verify results contest.toml")
        .expect(1, &["the entry wanderer is new, gone or changed"]);
    folder.write(
        "contest.toml",
        folder.read("contest.toml").replace("200", "201"),
    );
    folder
        .minos("verify results contest.toml")
        .expect(1, &["rules or maps are not those that were played"]);
    store(&folder)
        .execute(
            "UPDATE rounds SET seed = ? WHERE number = 2",
            ["0".repeat(64)],
        )
        .unwrap();
    folder
        .minos(&format!("verify results --seed '{SECRET}'"))
        .expect(1, &["seed of round 2"]);
}
