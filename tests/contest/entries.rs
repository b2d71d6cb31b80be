//! Finding entries, and keeping bad ones from spoiling a contest.

use crate::harness::*;
use crate::support::{Folder, repo};
use serde_json::Value;

fn names(result: &Value) -> Vec<&str> {
    let mut names: Vec<_> = result["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["entry"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    names
}

const SMALL: &str = "--size 6x6 --random-maps 2 -r 3 --max-turns 50";

#[test]
fn every_runaway_script_may_enter_and_the_honest_games_stay_as_they_were() {
    let folder = timing();
    let keys = "random_maps = 1\nradius = 5\n[budget]\nstep_fuel = '300k'\nsetup_fuel = '1M'\ntotal_fuel = '3M'\noverdraft = 0";
    folder.write(
        "contest.toml",
        timing_file("['bots', 'greedy', 'explorer']", keys),
    );
    folder
        .minos("tournament contest.toml --out honest")
        .expect(0, &[]);
    let scripts = files_under(repo("tests/runaway").as_ref());
    for path in &scripts {
        let name = path.file_name().unwrap().to_str().unwrap();
        let body = std::fs::read_to_string(path).unwrap();
        let plugin = match path.extension().unwrap().to_str().unwrap() {
            "lua" => format!("function step() do {body}\n end return WAIT end"),
            "rhai" => format!("fn step() {{ {{ {body}\n }} WAIT }}"),
            _ => body,
        };
        folder.write(&format!("bots/{name}"), plugin);
    }
    let result = folder.json("tournament contest.toml -j 2 --replays 1");
    assert_eq!(counts(&result), [scripts.len() as u64 + 3, 0]);
    let honest = rows(&folder, "honest/games.csv");
    let all = rows(&folder, "results/games.csv");
    assert!(
        honest.len() == 3
            && honest
                .iter()
                .all(|game| all.contains(game) && game["fault"].is_empty())
    );
    assert!(all.iter().filter(|game| !game["fault"].is_empty()).count() > 100);
    folder.minos("verify results").expect(0, &[]);
}

#[test]
fn an_entry_that_does_not_load_stays_in_the_table_with_its_reason() {
    let folder = timing();
    let broken = [
        (
            "syntax.lua",
            "function step(".to_owned(),
            "syntax",
            "line 1",
        ),
        (
            "stepless.rhai",
            "let a = 1;".to_owned(),
            "stepless",
            "no `step` function",
        ),
        (
            "huge.lua",
            " ".repeat(2 << 20),
            "huge.lua",
            "larger than the limit",
        ),
        (
            "player.java",
            "pass".to_owned(),
            "player.java",
            "unknown suffix `.java`",
        ),
        (
            "champion",
            "not the built-in".to_owned(),
            "champion",
            "not a strategy",
        ),
        (
            "codeless/report.pdf",
            "%PDF".to_owned(),
            "codeless",
            "there is no .lua",
        ),
        ("unbuilt/build.sh", String::new(), "unbuilt", "build.sh"),
    ];
    for (file, content, ..) in &broken {
        folder.write(&format!("bots/{file}"), content);
    }
    folder
        .write("bots/.DS_Store", "")
        .write("bots/report.pdf", "");
    let result = folder.json(&format!(
        "tournament {}",
        folder.path("contest.toml").display()
    ));
    assert_eq!(names(&result).len(), 3 + broken.len());
    for (_, _, name, reason) in broken {
        let line = line(&result, name);
        assert!(
            line["reason"].as_str().unwrap().contains(reason) && line["rank"].as_u64() > Some(3),
            "{line}"
        );
    }
    assert!(
        !tables(&folder, "results")
            .concat()
            .contains(folder.path("bots").to_str().unwrap())
    );
    folder
        .minos("tournament contest.toml")
        .expect(0, &["player.java: did not load: unknown suffix"]);
}

#[test]
#[cfg(unix)]
fn pipes_dead_links_and_links_to_the_secret_are_turned_away() {
    let folder = timing();
    assert!(
        folder
            .program("mkfifo")
            .arg("bots/pipe.lua")
            .status()
            .unwrap()
            .success()
    );
    std::os::unix::fs::symlink("nowhere", folder.path("bots/dead.lua")).unwrap();
    std::os::unix::fs::symlink("../contest.toml", folder.path("bots/spy.lua")).unwrap();
    let result = folder.json("tournament contest.toml --publish source");
    for (name, reason) in [
        ("pipe.lua", "not a file"),
        ("dead.lua", "no such file"),
        ("spy", "link to the contest file"),
    ] {
        assert!(
            line(&result, name)["reason"]
                .as_str()
                .unwrap()
                .contains(reason),
            "{name}"
        );
    }
}

#[test]
fn namesakes_are_told_apart_by_their_paths() {
    let folder = Folder::new();
    for file in [
        "class/ann/bot.lua",
        "class/bo/bot.lua",
        "team/main.lua",
        "greedy.lua",
    ] {
        folder.write(file, WANDERER);
    }
    folder.write("bot.rhai", "fn step() { WAIT }");
    let result = folder.json(&format!(
        "tournament 'class/*/*' class/ann bot.rhai team greedy.lua greedy greedy {SMALL}"
    ));
    assert_eq!(
        names(&result),
        [
            "ann/bot.lua",
            "bo/bot.lua",
            "bot.rhai",
            "greedy",
            "greedy#2",
            "greedy.lua",
            "team"
        ]
    );
}

#[test]
fn the_contest_file_and_the_results_are_not_entries() {
    let folder = Folder::new();
    folder
        .write("a.lua", WANDERER)
        .write("contest.toml", timing_file("'.'", ""));
    for _ in 0..2 {
        assert_eq!(names(&folder.json("tournament contest.toml")), ["a"]);
    }
}

#[test]
fn a_path_that_matches_nothing_is_the_staffs_slip() {
    let folder = timing();
    folder.minos("tournament greedy explorr").expect(
        2,
        &["`explorr` matches no file", "did you mean `explorer`?"],
    );
    folder
        .minos("tournament 'bots/*.rhai'")
        .expect(2, &["`bots/*.rhai` matches no file"]);
    folder
        .minos("tournament contest.toml greedy")
        .expect(2, &["either a contest file or entries"]);
    folder
        .minos("tournament odds+rows")
        .expect(2, &["two or more entries"]);
    assert!(!folder.path("results").exists());
}

#[test]
fn the_short_form_finds_out_which_game_the_entries_play() {
    let folder = Folder::new();
    folder
        .write("a.lua", "function step() end function transform() end")
        .write("b.rhai", "fn step() {} fn transform() {}");
    folder.write("walker.lua", format!("-- transform the map\n{WANDERER}"));
    assert_eq!(
        folder.json("tournament a.lua b.rhai --seeds 1 --max-turns 3")["game"],
        "dynalab"
    );
    assert_eq!(
        folder.json(&format!("tournament walker.lua {SMALL}"))["game"],
        "timing"
    );
    let mixed = folder.json(&format!("tournament walker.lua greedy odds+rows {SMALL}"));
    assert!(
        line(&mixed, "odds+rows")["reason"]
            .as_str()
            .unwrap()
            .contains("for Dynalab")
    );
}

#[test]
fn a_dynalab_entry_that_does_not_load_moves_no_one_elses_figures() {
    let folder = dynalab();
    let before = folder.json("tournament contest.toml");
    folder
        .write("late/syntax.lua", "function (")
        .write("late/player.java", "");
    folder.write(
        "contest.toml",
        dynalab_file(&PLAYERS.replace(']', ", 'late']"), "seeds = 4"),
    );
    let after = folder.json("tournament contest.toml");
    for name in names(&before) {
        for key in [
            "rank",
            "points",
            "runner_mean_time",
            "keeper_score_interval",
            "head_to_head",
        ] {
            assert_eq!(line(&before, name)[key], line(&after, name)[key]);
        }
    }
    assert_eq!(
        [
            &line(&after, "syntax")["rank"],
            &line(&after, "player.java")["rank"]
        ],
        [4, 4]
    );
}

#[test]
fn a_contest_in_which_nothing_loads_still_has_a_table() {
    let folder = Folder::new();
    folder.write("bots/a.java", "").write("bots/b.java", "");
    for game in ["timing", "dynalab"] {
        folder
            .minos(&format!("tournament bots --game {game} --out {game}"))
            .expect(0, &["a.java", "0 games"]);
        folder.minos(&format!("verify {game}")).expect(0, &[]);
    }
}

#[test]
fn a_role_that_does_not_load_moves_no_keeper_s_score_and_no_count_of_arrivals() {
    let figures = |entries: &str, keys: &[&str]| {
        let folder = Folder::new();
        folder
            .write("broken.lua", "function step(")
            .write("contest.toml", dynalab_file(entries, "seeds = 3"));
        let result = folder.json("tournament contest.toml");
        let of = |entry| {
            keys.iter()
                .map(|&key| line(&result, entry)[key].as_f64().unwrap())
                .collect::<Vec<_>>()
        };
        ["naive+switch", "odds+rows", "sleuth+rings"].map(of)
    };
    let with = |entry: &str| PLAYERS.replace(']', &format!(", '{entry}']"));
    assert_eq!(
        figures(&with("broken.lua"), &["keeper_score"]),
        figures(PLAYERS, &["keeper_score"])
    );
    assert_eq!(
        figures(&with("broken.lua"), &["games", "arrived"]),
        figures(PLAYERS, &["games", "arrived"])
    );
}
