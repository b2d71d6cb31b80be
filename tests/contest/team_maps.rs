//! Maps as entries: who scores what on them, and what is left out.

use crate::harness::*;
use crate::support::{Folder, needs, repo, zip_of};
use serde_json::{Value, json};

const KEYS: &str = "team_maps = 2\nradius = [1, 3]";
/// It goes right and then down, which is par on [`STAIRS`].
const BY_HEART: &str = "if turn() <= 4 then return RIGHT else return DOWN end";
const STAIRS: &str = "function design()
  for x = 0, 4 do for y = 0, 4 do set_door(x, y, RIGHT, 7) set_door(x, y, DOWN, 5) end end
  for n = 0, 3 do set_crossing(n, 0, RIGHT, 1) set_crossing(4, n, DOWN, 1) end
end";
const TRIVIAL: &str = "function design() set_target(1, 0) end";

fn script(name: &str) -> String {
    std::fs::read_to_string(repo(&format!("scripts/timing/{name}.lua"))).unwrap()
}

fn random_map(folder: &Folder, path: &str, seed: u32) {
    folder
        .write(path, "")
        .minos(&format!("map new --size 5x5 -s {seed} -o drawn.json"))
        .expect(0, &[]);
    std::fs::rename(folder.path("drawn.json"), folder.path(path)).unwrap();
}

/// ann and bob play explorer, and cy plays greedy. Only cy has a map.
fn class() -> Folder {
    let folder = Folder::new();
    for (entry, walker) in [("ann", "explorer"), ("bob", "explorer"), ("cy", "greedy")] {
        folder.write(
            &format!("bots/{entry}/main.lua"),
            format!("{}\n-- {entry}", script(walker)),
        );
    }
    random_map(&folder, "bots/cy/maps/plain.json", 1);
    folder.write("contest.toml", timing_file("'bots'", KEYS));
    folder
}

fn score(result: &Value, entry: &str) -> f64 {
    line(result, entry)["score"].as_f64().unwrap()
}

fn map_row(folder: &Folder, name: &str) -> Row {
    let all = rows(folder, "results/maps.csv");
    let found = all.iter().find(|row| row["map"] == name);
    found
        .unwrap_or_else(|| panic!("no {name} in {all:?}"))
        .clone()
}

#[test]
fn equal_walkers_tie_whatever_maps_they_bring_or_none() {
    let folder = class();
    folder.write("bots/cy/main.lua", script("explorer"));
    for (path, map) in [
        ("ann/maps/easy.lua", TRIVIAL),
        ("ann/maps/hard.lua", STAIRS),
        ("bob/maps/b.lua", STAIRS),
    ] {
        let result = folder
            .write(&format!("bots/{path}"), map)
            .json("tournament contest.toml");
        for entry in ["bob", "cy"] {
            assert_eq!(score(&result, entry), score(&result, "ann"), "{path}");
        }
    }
}

#[test]
fn knowing_one_s_own_map_by_heart_gains_nothing() {
    let folder = class();
    folder.write("bots/dee/maps/stairs.lua", STAIRS);
    let own_game = |folder: &Folder| {
        let games = rows(folder, "results/games.csv");
        let game = games
            .iter()
            .find(|game| game["entry"] == "dee" && game["map"] == "dee/stairs");
        game.unwrap()["score"].parse::<f64>().unwrap()
    };
    let honest = folder
        .write("bots/dee/main.lua", IDLER)
        .json("tournament contest.toml");
    assert_eq!(own_game(&folder), 0.0);
    let cheat =
        format!("function step() if max_frequency() ~= 7 then return WAIT end {BY_HEART} end");
    let cheating = folder
        .write("bots/dee/main.lua", cheat)
        .json("tournament contest.toml");
    assert_eq!(own_game(&folder), 1.0);
    for entry in ["ann", "bob", "cy", "dee"] {
        assert_eq!(score(&honest, entry), score(&cheating, entry), "{entry}");
    }
}

#[test]
fn maps_that_cannot_play_are_left_out_with_a_reason_and_change_no_score() {
    let folder = class();
    let before = folder.json("tournament contest.toml");
    let slow = "function design() set_door(0, 0, RIGHT, 900) set_door(0, 0, DOWN, 900) end";
    let sealed = "function design() set_door(0, 0, RIGHT, 0) set_door(0, 0, DOWN, 0) end";
    let huge = format!("{{{}}}", " ".repeat(3 << 20));
    folder
        .minos("map new --size 6x6 -o wide.json")
        .expect(0, &[]);
    let bad = [
        ("ann/slow.lua", slow.to_owned(), "par"),
        ("ann/sealed.lua", sealed.to_owned(), "reach"),
        (
            "ann/endless.lua",
            "function design() while true do end end".to_owned(),
            "fuel",
        ),
        ("bob/huge.json", huge, "too large"),
        (
            "bob/broken.json",
            "{\"frequencies\": [[".to_owned(),
            "line 1",
        ),
        ("bob/wide.json", folder.read("wide.json"), "it is 6x6"),
        (
            "cy/twin.json",
            folder.read("bots/cy/maps/plain.json"),
            "a copy of cy/plain",
        ),
    ];
    for (path, content, _) in &bad {
        folder.write(&format!("bots/{}", path.replace('/', "/maps/")), content);
    }
    let after = folder.json("tournament contest.toml");
    assert_eq!(after["standings"], before["standings"]);
    assert_eq!(counts(&after)[0], 0, "a map is no part of a strategy");
    for (path, _, reason) in bad {
        let row = map_row(&folder, path.split('.').next().unwrap());
        assert!(
            row["reason"].contains(reason) && row["rank"].is_empty(),
            "{row:?}"
        );
    }
    // Those that could be read are drawn, with their problems.
    assert_eq!(
        folder
            .read("results/maps.html")
            .matches("data:image/png")
            .count(),
        5
    );
    folder.minos("verify results contest.toml").expect(0, &[]);
}

#[test]
fn an_entry_may_be_maps_alone_or_a_zip_and_brings_no_more_than_it_may() {
    let folder = class();
    for (seed, name) in [(2, "a"), (3, "b"), (4, "c")] {
        random_map(&folder, &format!("bots/mapper/maps/{name}.json"), seed);
    }
    let files = [
        ("project/bot.lua", WANDERER),
        ("project/maps/stairs.lua", STAIRS),
    ];
    let result = folder
        .write("bots/zed.zip", zip_of(&files))
        .json("tournament contest.toml");
    assert_eq!(line(&result, "mapper")["games"], 0);
    assert_eq!(map_row(&folder, "zed/stairs")["par"], "8");
    assert_eq!(map_row(&folder, "mapper/b")["author"], "mapper");
    assert!(map_row(&folder, "mapper/c")["reason"].contains("may bring 2 maps"));
}

#[test]
fn every_command_knows_the_maps_and_the_audit_covers_them() {
    let folder = class();
    folder.write("bots/ann/maps/stairs.lua", STAIRS);
    let commitment = folder.minos("tournament contest.toml --commit").stdout;
    folder.minos("tournament contest.toml").expect(0, &[]);
    folder
        .minos("report results contest.toml --out packets")
        .expect(0, &[]);
    let maps = folder.read("results/maps.csv");
    assert!(
        maps.contains("map,author,rank,score,difficulty,par,reason"),
        "{maps}"
    );
    let pattern = folder.path("packets/ann-*/index.html");
    let page = glob::glob(pattern.to_str().unwrap()).unwrap().next();
    let packet = std::fs::read_to_string(page.unwrap().unwrap()).unwrap();
    assert!(packet.contains("stairs") && packet.contains("bob"));

    for index in 1..=2 {
        folder
            .minos(&format!(
                "tournament contest.toml --shard {index}/2 --out parts"
            ))
            .expect(0, &[]);
    }
    folder.minos("merge parts").expect(0, &[]);
    assert_eq!(tables(&folder, "parts"), tables(&folder, "results"));
    std::fs::remove_file(folder.path("parts/maps.csv")).unwrap();
    folder.minos("merge parts").expect(0, &[]);
    assert_eq!(folder.read("parts/maps.csv"), maps);

    let games = rows(&folder, "results/games.csv");
    let game = games
        .iter()
        .find(|game| game["entry"] == "bob" && game["map"] == "ann/stairs");
    let again = folder.json(&format!("rerun results {} bots/bob", game.unwrap()["key"]));
    assert_eq!(again["same"], json!(true));

    folder.minos("verify results contest.toml").expect(0, &[]);
    folder.write("bots/ann/maps/stairs.lua", TRIVIAL);
    folder
        .minos("verify results contest.toml")
        .expect(1, &["maps are not those that were played"]);
    assert_eq!(
        folder.minos("tournament contest.toml --commit").stdout,
        commitment
    );
}

#[test]
fn a_check_says_which_maps_would_be_left_out() {
    let folder = class();
    let warnings = |entry: &str| {
        folder.json(&format!("check {entry} --contest contest.toml"))["warnings"].clone()
    };
    assert_eq!(warnings("bots/cy"), json!([]));
    assert_eq!(warnings("explorer"), json!([]));
    random_map(&folder, "bots/cy/maps/same.json", 1);
    assert_eq!(
        warnings("bots/cy"),
        json!(["maps/same would be left out: it is a copy of maps/plain"])
    );
}

#[test]
fn a_void_map_counts_for_nobody() {
    let folder = class();
    let without = folder.json("tournament contest.toml");
    folder.write("bots/ann/maps/stairs.lua", STAIRS);
    folder.write(
        "contest.toml",
        timing_file("'bots'", &format!("{KEYS}\nvoid = ['ann/stairs']")),
    );
    let with = folder.json("tournament contest.toml");
    for entry in ["ann", "bob", "cy"] {
        assert_eq!(score(&with, entry), score(&without, entry));
    }
    assert!(map_row(&folder, "ann/stairs")["reason"].contains("void"));
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn a_trivial_map_and_one_that_nobody_finishes_rank_below_the_course_s() {
    let folder = Folder::new();
    for path in files_under(format!("{}/maps", needs("MINOS_COURSE")).as_ref()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        folder.write(
            &format!("bots/{name}/maps/real.json"),
            std::fs::read(&path).unwrap(),
        );
    }
    // Only a walker that went straight to the target, unseen, would arrive in time.
    let hopeless = "function design()
      for x = 0, 99 do for y = 0, 99 do set_door(x, y, RIGHT, 100) set_door(x, y, DOWN, 100) end end
      set_start(0, 50)
      set_target(99, 50)
    end";
    folder
        .write("bots/odd/maps/trivial.lua", TRIVIAL)
        .write("bots/odd/maps/hopeless.lua", hopeless);
    let walkers = "['bots', 'greedy', 'explorer', 'champion']";
    // At r = 20 alone none of these finishes g9, which would then be a map that nobody finishes.
    let table = "[timing]\nteam_maps = 2\nradius = [20, 40]\nmax_turns = 10000";
    folder.write(
        "contest.toml",
        format!("game = 'timing'\nseed = '{SECRET}'\nentries = {walkers}\n{table}"),
    );
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    assert_eq!(
        map_row(&folder, "odd/hopeless")["difficulty"].parse::<f64>(),
        Ok(1.0)
    );
    let all = rows(&folder, "results/maps.csv");
    let score = |row: &Row| row["score"].parse::<f64>().unwrap();
    let (odd, real): (Vec<_>, Vec<_>) = all.iter().partition(|row| row["author"] == "odd");
    assert_eq!(real.len(), 10);
    for (odd, real) in odd
        .iter()
        .flat_map(|odd| real.iter().map(move |real| (odd, real)))
    {
        assert!(score(odd) < score(real), "{all:#?}");
    }
}
