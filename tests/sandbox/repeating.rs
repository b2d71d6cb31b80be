//! The same inputs always give the same game.

use crate::support::{Folder, MINOS, Ran, needs};
use std::collections::HashSet;

const FICKLE: [(&str, &str); 3] = [
    ("a.lua", include_str!("fickle.lua")),
    ("a.rhai", include_str!("fickle.rhai")),
    ("a.wat", include_str!("fickle.wat")),
];

/// `depth` changes the length of the script's path and of the environment.
fn digest(program: &str, (file, source): (&str, &str), depth: usize, flags: &[&str]) -> String {
    let (folder, path) = (Folder::new(), format!("{}{file}", "folder/".repeat(depth)));
    let mut command = folder.write(&path, source).program(program);
    command
        .env("PADDING", "x".repeat(depth * 99))
        .args(["run", &path, "--max-turns", "20", "--json"])
        .args(flags);
    Ran::from(&mut command).expect(0, &[]).json()["digest"].to_string()
}

#[test]
fn twenty_processes_in_different_folders_give_one_digest() {
    for script in FICKLE {
        let digests: HashSet<_> = (0..20)
            .map(|depth| digest(MINOS, script, depth, &[]))
            .collect();
        assert_eq!(digests.len(), 1, "{}", script.0);
        assert!(!digests.contains(&digest(
            MINOS,
            script,
            0,
            &["-s", "another", "--maze", "easy"]
        )));
    }
}

#[test]
#[ignore = "needs MINOS_OTHER_BUILD"]
fn a_debug_build_gives_the_digest_of_a_release_build() {
    let other = needs("MINOS_OTHER_BUILD");
    for script in FICKLE {
        assert_eq!(
            digest(&other, script, 1, &[]),
            digest(MINOS, script, 0, &[]),
            "{}",
            script.0
        );
    }
}

#[test]
fn profiling_changes_no_digest() {
    for script in FICKLE {
        assert_eq!(
            digest(MINOS, script, 0, &["--profile"]),
            digest(MINOS, script, 0, &[]),
            "{}",
            script.0
        );
    }
}

#[test]
fn a_worker_s_hundredth_game_is_the_same_as_its_first() {
    let players = [
        (
            "a.lua",
            "function step() local t = {} for i = 1, 99 do t[{}] = ('x'):rep(i) end end function transform() end",
        ),
        (
            "a.rhai",
            "fn step() { let t = []; for i in 0..99 { t.push(`${[i, 0.5].map(|x| x)}`); } t.sort(); } fn transform() {}",
        ),
    ];
    for (file, source) in players {
        let result = Folder::new()
            .write(file, source)
            .json(&format!("duel {file} {file} --seeds 50 --max-turns 2"));
        let labyrinths = result["labyrinths"].as_array().unwrap();
        assert!(
            labyrinths.len() == 100
                && labyrinths[0]["outcome"] == "turn-limit"
                && labyrinths[0]["digest"].is_string()
        );
        assert!(
            labyrinths
                .iter()
                .all(|each| each["digest"] == labyrinths[0]["digest"]),
            "{file}"
        );
    }
}

#[test]
fn a_plugin_s_draws_follow_the_seed_and_change_no_map() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "function step() print(random(1000000)) return WAIT end",
    );
    folder.write("a.rhai", "fn step() { print(random(1000000)); WAIT }");
    let play = |arguments: &str| folder.minos(&format!("run {arguments} --max-turns 3 --json"));
    assert_eq!(play("a.lua").stderr, play("a.rhai").stderr);
    assert_ne!(play("a.lua").stderr, play("a.lua -s 1").stderr);
    assert_eq!(play("a.lua").json()["par"], play("greedy").json()["par"]);
}
