//! The maps of a contest: their names, scripts, and par.

use crate::harness::*;
use crate::support::{Folder, repo, zip_of};

const RULES: &str = "-r 3 --max-turns 20";
const SLOW_START: &str =
    "function design() set_target(1, 0) set_door(0, 0, RIGHT, 30) set_door(0, 0, DOWN, 30) end";

fn map_names(folder: &Folder) -> Vec<String> {
    let games = rows(folder, "results/games.csv");
    games.into_iter().map(|game| game["map"].clone()).collect()
}

#[test]
fn namesakes_are_told_apart_by_path_and_keep_the_commitment_of_the_first_release() {
    let folder = Folder::new();
    let samples = repo("tests/formats/commitments-v1");
    let file = std::fs::read_to_string(format!("{samples}/timing-namesakes.toml")).unwrap();
    folder.write(
        "contest.toml",
        format!("entries = 'greedy'\n{file}radius = 1\nmax_turns = 1"),
    );
    let mut expected = vec!["easy".to_owned()];
    for group in 1..=11 {
        let path = format!("group{group}/easy.json");
        folder.write(
            &format!("maps/{path}"),
            std::fs::read(format!("{samples}/maps/{path}")).unwrap(),
        );
        expected.push(path);
    }
    folder.minos("tournament contest.toml").expect(0, &[]);
    assert_eq!(map_names(&folder), expected);
    let elsewhere = folder.path("contest.toml");
    folder
        .minos(&format!("verify results '{}'", elsewhere.display()))
        .expect(0, &[]);

    let published = std::fs::read_to_string(format!("{samples}/commitments.txt")).unwrap();
    let commitment = folder.minos(&format!(
        "tournament '{samples}/timing-namesakes.toml' --commit"
    ));
    assert!(published.contains(commitment.expect(0, &[]).stdout.trim()));
}

#[test]
fn a_script_or_a_zip_gives_the_contest_that_its_map_files_do() {
    let folder = Folder::new();
    folder
        .write("slow.lua", SLOW_START)
        .minos("map new --script slow.lua -o slow.json")
        .expect(0, &[]);
    folder.write(
        "maps.zip",
        zip_of(&[("group1/slow.json", folder.read("slow.json"))]),
    );
    let commitments = [
        "slow.json",
        "slow.lua",
        "maps.zip",
        "maps.zip/group1/slow.json",
    ]
    .map(|map| {
        folder.json(&format!("tournament greedy --maze {map} --commit"))["commitment"].to_string()
    });
    assert!(commitments.iter().all(|each| *each == commitments[0]));
    folder
        .minos(&format!("tournament greedy --maze slow.lua {RULES}"))
        .expect(0, &["1 game"]);
    folder.minos("verify results").expect(0, &[]);
}

#[test]
fn a_par_above_the_turn_limit_is_a_warning_before_the_commitment_and_the_games() {
    let folder = Folder::new();
    folder.write("slow.lua", SLOW_START);
    for more in ["--commit", ""] {
        folder
            .minos(&format!("tournament greedy --maze slow.lua {RULES} {more}"))
            .expect(0, &["warning: the map slow: par is 30", "turn limit of 20"]);
    }
    let enough = folder.minos("tournament greedy --maze slow.lua --max-turns 30 --commit");
    assert!(!enough.expect(0, &[]).stderr.contains("par is"));
    folder
        .minos("tournament greedy -m 5,5000 --commit")
        .expect(0, &["random maps with L = 5000: par is"]);
}
