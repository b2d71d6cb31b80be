//! A slow entry holds up nobody's standings. These entries never end, so no test depends on the
//! machine's speed.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};
use std::process::Stdio;

const NO_LIMITS: &str = "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'";
const SPIN: &str = "while true do end";

fn without<'a>(result: &'a Value, entry: &str) -> Vec<&'a Value> {
    result["standings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|line| line["entry"] != entry)
        .collect()
}

#[test]
fn an_entry_out_of_time_is_listed_as_unfinished_and_moves_nobody() {
    let timing = |entries| timing_file(entries, &format!("random_maps = 2\n{NO_LIMITS}"));
    let dynalab = |entries| dynalab_file(entries, &format!("seeds = 2\n{NO_LIMITS}"));
    let lua_players = "['a.lua+rings', 'a.lua+life', 'a.lua']";
    let contests = [
        (
            timing("['greedy', 'explorer']"),
            format!("function step() {SPIN} end"),
            6,
        ),
        (
            dynalab(lua_players),
            format!("function step() end function transform() {SPIN} end"),
            6,
        ),
        (
            dynalab(lua_players),
            format!("function step() {SPIN} end function transform() end"),
            6,
        ),
    ];
    for (file, endless, least_left) in contests {
        let folder = Folder::new();
        folder.write(
            "a.lua",
            "function step() route_shortest(position(), 24) end function transform() end",
        );
        let others = folder
            .write("contest.toml", &file)
            .json("tournament contest.toml --out others");
        folder.write("0-slow.lua", endless).write(
            "contest.toml",
            file.replace("entries = [", "entries = ['0-slow.lua', "),
        );
        let result = folder.json("tournament contest.toml --entry-time 1s -j 1");
        assert_eq!(
            json!([result["provisional"], result["unfinished"]]),
            json!([true, ["0-slow"]])
        );
        assert!(result["left_to_play"][0]["games"].as_u64() >= Some(least_left));
        assert!(
            line(&result, "0-slow")["reason"]
                .as_str()
                .unwrap()
                .starts_with("unfinished")
        );
        assert_eq!(without(&result, "0-slow"), without(&others, "0-slow"));
        assert_eq!(
            rows(&folder, "results/standings.csv")[0]["provisional"],
            "true"
        );
        folder
            .minos("verify results")
            .expect(1, &["the store lacks"]);
    }
}

#[test]
fn resuming_after_any_entry_time_gives_the_same_bytes() {
    let folder = slow(300_000);
    let whole = folder.json("tournament contest.toml --out whole");
    let cut = folder.json("tournament contest.toml --entry-time 1ms");
    assert!(cut["provisional"] == true && whole["provisional"] == false);
    assert_eq!(
        counts(&folder.json("tournament contest.toml"))[1],
        counts(&cut)[0]
    );
    assert_eq!(tables(&folder, "results"), tables(&folder, "whole"));
    folder
        .minos("tournament contest.toml --entry-time 20")
        .expect(2, &["write one like 90s"]);
}

#[test]
fn the_others_standings_are_written_while_a_slow_entry_plays() {
    let folder = Folder::new();
    folder.write("0-slow.lua", format!("function step() {SPIN} end"));
    folder.write(
        "contest.toml",
        timing_file(
            "['0-slow.lua', 'greedy']",
            &format!("random_maps = 2\n{NO_LIMITS}"),
        ),
    );
    let mut command = folder.command("tournament contest.toml -j 1");
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let notices = std::io::BufRead::lines(std::io::BufReader::new(run.stderr.take().unwrap()));
    let notices: Vec<_> = notices.take(2).map(Result::unwrap).collect();
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(
        notices[1].contains("0-slow: 6 games left, at least"),
        "{notices:?}"
    );
    let standings: Value = serde_json::from_str(&folder.read("results/standings.json")).unwrap();
    assert!(standings["provisional"] == true && line(&standings, "greedy")["games"] == 6);
    assert!(
        folder
            .read("results/index.html")
            .contains("id=\"provisional\"")
    );
}
