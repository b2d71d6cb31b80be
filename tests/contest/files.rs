//! The contest file and the store as formats: samples, ordinary variations and mistakes.

use crate::harness::*;
use crate::support::{Folder, repo};

#[test]
fn the_shipped_examples_play_without_a_fault() {
    for game in ["timing", "dynalab"] {
        let result = Folder::new().json(&format!(
            "tournament '{}' --max-turns 10 --replays 0",
            repo(&format!("scripts/contests/{game}.toml"))
        ));
        let lines = result["standings"].as_array().unwrap();
        assert!(
            lines.len() == 4
                && lines
                    .iter()
                    .all(|line| line["faults"] == 0 && line["games"] != 0),
            "{result}"
        );
    }
}

#[test]
fn a_contest_file_means_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let clean = timing_file("[]", "random_maps = 3\nradius = [5]").replace("quartz", "café");
    let utf16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let commit = |content: Vec<u8>| {
        folder
            .write("é 1.TOML", content)
            .minos("tournament 'é 1.TOML' --commit")
            .expect(0, &[])
            .stdout
            .clone()
    };
    let expected = commit(clean.clone().into());
    let variants: [Vec<u8>; 5] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.chars().map(|letter| letter as u8).collect(),
        utf16,
        clean
            .replace("random_maps = 3", "random-maps = 3.0")
            .replace("[5]", "'5'")
            .into(),
    ];
    variants
        .into_iter()
        .for_each(|variant| assert_eq!(commit(variant), expected));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let folder = Folder::new();
    let mistakes = [
        (
            "radus = [5]",
            "line 7: there is no key `radus` in [timing]; did you mean `radius`?",
        ),
        (
            "radius = [5, 0]",
            "line 7: radius: must be a whole number from 1 to 2147483647, not `0`",
        ),
        ("radius = []", "line 7: radius: give from 1 to 100 values"),
        (
            "max_frequency = ['triple']",
            r#"line 7: max_frequency: must be a whole number from 1 to 2147483647, not `triple`; "map" and "double" also do"#,
        ),
        (
            "max_frequency = 4",
            "max_frequency 4 is below random_max_frequency 5",
        ),
        ("max_frequency = 5\nmaps = 'difficult'", "above L = 5"),
        (
            "step_fuel = '1M'",
            "line 7: `step_fuel` belongs in [budget]",
        ),
        (
            "seed = 'late'",
            "line 7: `seed` belongs above the first table",
        ),
        (
            "[budget]\nmemory = 'lots'",
            "line 8: memory: `lots` is not an amount",
        ),
        (
            "[budgets]",
            "line 7: there is no key `budgets`; did you mean `budget`?",
        ),
        (
            "[dynalab]\nseeds = 2",
            "line 8: `seeds` is set for dynalab, but the game is timing",
        ),
        ("radius = [5", "line 7: "),
        ("maps = ['maps/*.json']", "`maps/*.json` matches no file"),
        ("random_maps = 0", "nothing to play on"),
        (
            "random_maps = 1000000\nrandom_max_frequency = [1, 2, 3, 4]",
            "12000000 games are over a contest's limit",
        ),
    ];
    for (keys, message) in mistakes {
        folder
            .write("c.toml", timing_file("'greedy'", keys))
            .minos("tournament c.toml")
            .expect(2, &["c.toml: ", message]);
    }
    for (file, message) in [
        (
            "version = 2\nnew = 1",
            "line 1: version 2 needs a newer Minos",
        ),
        ("version = '01'", "line 1: version must be 1, not `01`"),
        ("", "needs `game = "),
    ] {
        folder
            .write("c.toml", file)
            .minos("tournament c.toml")
            .expect(2, &[message]);
    }
    folder.minos("tournament greedy --radius 0").expect(
        2,
        &["--radius: must be a whole number from 1 to 2147483647, not `0`"],
    );
    assert!(!folder.path("results").exists());
}

#[test]
fn a_store_that_is_newer_foreign_or_cut_is_refused_and_left_alone() {
    type Damage = fn(&Folder);
    let damage: [(Damage, &str); 4] = [
        (
            |folder| {
                store(folder)
                    .execute_batch("PRAGMA user_version = 4")
                    .unwrap()
            },
            "needs a newer Minos",
        ),
        (
            |folder| {
                store(folder)
                    .execute_batch("PRAGMA application_id = 7")
                    .unwrap()
            },
            "not a Minos results store",
        ),
        (
            |folder| _ = folder.write("results/results.sqlite", "some notes ".repeat(99)),
            "not a Minos results store",
        ),
        (
            |folder| {
                _ = folder.write(
                    "results/results.sqlite",
                    &std::fs::read(folder.path("results/results.sqlite")).unwrap()[..9000],
                )
            },
            "the store is damaged",
        ),
    ];
    for (damage, message) in damage {
        let folder = sample("timing");
        damage(&folder);
        let bytes = || std::fs::read(folder.path("results/results.sqlite")).unwrap();
        let before = bytes();
        for command in ["tournament contest.toml", "verify results", "merge results"] {
            folder
                .minos(command)
                .expect(2, &["results.sqlite: ", message]);
        }
        assert!(bytes() == before);
    }
}
