//! The designer's loop, and games played again from their replays.

use crate::support::Folder;

#[test]
fn the_starter_makes_a_valid_map_of_each_kind_in_each_language() {
    for (language, script) in [("lua", "river/main.lua"), ("rhai", "river/main.rhai")] {
        let folder = Folder::new();
        folder
            .minos(&format!("new river --map --lang {language}"))
            .expect(0, &["map check"]);
        let par = |kind: &str| {
            let flags = format!("{script} --size 20x20 --param kind={kind}");
            folder
                .minos(&format!("map check {flags}"))
                .expect(0, &[&format!("kind={kind}")]);
            folder
                .minos(&format!("map draw {flags} -o river.png"))
                .expect(0, &[]);
            let ran = folder.minos(&format!("run greedy --max-turns 500 --json --maze {flags}"));
            assert_eq!(ran.stderr, "");
            assert_eq!(
                ran.json()["par"],
                folder.json(&format!("map solve {flags}"))["par"]
            );
            ran.json()["par"].as_u64().unwrap()
        };
        assert!(par("easy") < par("difficult"));
    }
}

#[test]
fn maps_are_rated_against_the_walkers_that_are_named() {
    let folder = Folder::new();
    for seed in 1..=3 {
        folder
            .minos(&format!("map new --size 8x8 -s {seed} -o m{seed}.json"))
            .expect(0, &[]);
    }
    folder.write("wanderer.lua", "function step() return random(4) end");
    let command = "map check m1.json m2.json m3.json --rate -r 2 --against wanderer.lua explorer";
    let ran = folder.minos(command);
    ran.expect(0, &["wanderer", "explorer", "Difficulty", "Sorting score"]);
    assert!(!ran.stdout.contains("champion"));
    for map in folder.json(command)["maps"].as_array().unwrap() {
        assert!(
            map["score"].as_f64().unwrap() > 0.0 && map["difficulty"].as_f64().unwrap() < 1.0,
            "{map}"
        );
    }
}

#[test]
fn a_replay_gives_its_map_to_run_and_its_whole_game_to_rerun() {
    let folder = Folder::new();
    folder.write("bot.lua", "function step() return random(4) end");
    let played = folder.json("run bot.lua --size 4x4 -s 9 -r 2 -m 3 --replay game.minos");
    assert_eq!(
        folder.json("run explorer --maze game.minos")["par"],
        played["par"]
    );
    assert_eq!(folder.json("rerun game.minos bot.lua")["same"], true);
    folder
        .minos("rerun game.minos explorer")
        .expect(0, &["not the replay's game"]);

    folder.minos("dynalab naive+rings odds+rows --size 4 --replay duel.minos");
    folder
        .minos("run greedy --maze duel.minos")
        .expect(2, &["duel.minos"]);
}

#[test]
fn a_script_s_folder_is_a_map_in_a_set_of_rules_and_its_params_are_never_dropped() {
    let folder = Folder::new();
    folder.minos("new river --map").expect(0, &[]);
    let rules = "--maze river -r 3 --max-turns 500";
    assert_eq!(
        folder.json(&format!("bench greedy {rules} --by-map"))["by_map"][0]["map"],
        "river"
    );
    for command in ["bench greedy", "compare greedy explorer"] {
        folder
            .minos(&format!("{command} {rules} --param kind=easy"))
            .expect(2, &["reads `kind`"]);
    }
    let found = folder.json(
        "map hunt explorer --from river --size 9x9 --param kind=difficult --games 1 -o a.json",
    );
    assert_eq!(found["max_frequency"], 13);
}
