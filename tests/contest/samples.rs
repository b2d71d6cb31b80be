//! What earlier releases stored, which must hold for ever. The samples were made by those
//! releases' binaries.

use crate::harness::*;
use crate::support::{Folder, repo};

const SAMPLE_SECRET: &str = "a sample of version 1, and no secret";

#[test]
fn the_commitments_of_version_1_still_hold() {
    let root = repo("tests/formats/commitments-v1");
    let listed = std::fs::read_to_string(format!("{root}/commitments.txt")).unwrap();
    assert_eq!(listed.lines().count(), 9);
    for (commitment, file) in listed.lines().map(|line| line.split_once(' ').unwrap()) {
        let result = Folder::new().json(&format!("tournament '{root}/{file}' --commit"));
        assert_eq!(result["commitment"], commitment, "{file}");
    }
}

#[test]
fn results_of_version_1_verify_and_give_the_same_tables_again() {
    for name in ["timing", "dynalab", "published", "messy"] {
        let folder = sample(name);
        let verified = folder.json(&format!("verify results --seed '{SAMPLE_SECRET}'"));
        assert_eq!(
            [&verified["valid"], &verified["commitment_checked"]],
            [true, true],
            "{verified}"
        );
        assert_eq!(
            folder.json("tournament contest.toml --commit")["commitment"],
            verified["commitment"]
        );
        // The first was played by an earlier champion, and the last has entries that are now read
        // in another way.
        let (status, words) = if ["timing", "messy"].contains(&name) {
            (2, "Only engine 0.1.0")
        } else {
            (0, "play them again")
        };
        folder
            .minos("verify results contest.toml")
            .expect(status, &[words]);
        folder.minos("merge results --out again").expect(0, &[]);
        assert_eq!(tables(&folder, "again"), tables(&folder, "results"));

        folder.minos("tournament contest.toml").expect(0, &["Rank"]);
        folder.minos("verify results contest.toml").expect(0, &[]);
    }
}

/// Between them, these have a void map, a Python entry, a fault's variables, restarts, and
/// entries' maps.
#[test]
fn results_of_versions_2_and_3_verify_and_give_the_same_tables_again() {
    for (game, version) in [
        ("timing", 2),
        ("dynalab", 2),
        ("python", 2),
        ("timing", 3),
        ("dynalab", 3),
        ("maps", 3),
    ] {
        let folder = copy_of(&format!("tests/formats/contest-{game}-v{version}"));
        let seed = format!("a sample of version {version}, and no secret");
        let verified = folder.json(&format!("verify results --seed '{seed}'"));
        assert_eq!(verified["valid"], true, "{verified}");
        assert_eq!(
            folder.json("tournament contest.toml --commit")["commitment"],
            verified["commitment"]
        );
        folder.minos("merge results --out again").expect(0, &[]);
        assert_eq!(tables(&folder, "again"), tables(&folder, "results"));
    }
}

#[test]
fn published_logs_and_source_of_version_1_open_whole() {
    let folder = sample("published");
    folder.minos("merge results").expect(0, &[]);
    let pages = files_under(&folder.path("results/entries"));
    assert!(pages.iter().any(|page| {
        std::fs::read_to_string(page)
            .unwrap()
            .contains("local say = require(")
    }));
    let query = "SELECT record FROM games";
    let connection = store(&folder);
    let mut records = connection.prepare(query).unwrap();
    let has_log = |record: rusqlite::Result<Vec<u8>>| {
        String::from_utf8_lossy(&record.unwrap()).contains("on turn 1, café")
    };
    assert!(
        records
            .query_map([], |row| row.get(0))
            .unwrap()
            .any(has_log)
    );
}

#[test]
fn replays_of_version_1_verify_and_keep_their_own_standings() {
    let path = |name: &str| repo(&format!("tests/formats/replay-{name}-v1.minos"));
    Folder::new()
        .minos(&format!("verify '{}' greedy explorer", path("swap")))
        .expect(0, &["play it again"]);

    let replay = minos::Replay::load(path("eleusis")).unwrap();
    let saved_again = minos::Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap();
    saved_again.verify().unwrap();
    let minos::Replay::Dynalab(duel) = saved_again else {
        panic!("not a duel")
    };
    let team = &duel.standings[1];
    assert_eq!((team.player.as_str(), team.runner_placing), ("team", None));
    assert!((team.keeper_score.unwrap() - 37.0 / 9.0).abs() < 1e-9);
}

#[test]
fn replays_of_versions_2_and_3_keep_their_own_keeper_s_scores() {
    for (version, score) in [(2, 6.5), (3, -1.0)] {
        let replay = minos::Replay::load(repo(&format!(
            "tests/formats/replay-eleusis-v{version}.minos"
        )))
        .unwrap();
        let saved_again = minos::Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap();
        saved_again.verify().unwrap();
        let minos::Replay::Dynalab(duel) = saved_again else {
            panic!("not a duel")
        };
        assert_eq!(duel.standings[0].keeper_score, Some(score));
    }
}
