//! What the presets reward: the shipped keepers as puzzles, and the manual's claims about them.

use crate::harness::*;
use crate::support::Folder;
use serde_json::Value;

/// A runner's time against a keeper on each seed.
fn times(runner: &str, keeper: &str, flags: &str) -> Vec<f64> {
    let folder = Folder::new();
    folder
        .write("creep.lua", include_str!("creep.lua"))
        .write("pendulum.lua", include_str!("pendulum.lua"))
        .write("studied.lua", include_str!("studied.lua"))
        .write("unseen.lua", include_str!("unseen.lua"))
        // A duel needs a second runner, and this one costs nothing.
        .write("absent.lua", "function step() error('absent') end");
    let result = folder.json(&format!(
        "duel {runner}+{keeper} absent.lua+{keeper} {flags}"
    ));
    let time = |labyrinth: &Value| {
        assert_eq!(labyrinth["fault"], Value::Null, "{runner} against {keeper}");
        labyrinth["time"].as_f64().unwrap()
    };
    let is_present =
        |labyrinth: &&Value| !labyrinth["runner"].as_str().unwrap().starts_with("absent");
    list(&result["labyrinths"])
        .iter()
        .filter(is_present)
        .map(time)
        .collect()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

/// The built-in keepers that have a rule, but for the two that watch the runner, which
/// `deduction` forbids.
fn keepers_with_a_rule() -> Vec<String> {
    let listed = Folder::new().json("list");
    list(&listed["built_ins"])
        .iter()
        .filter(|each| each["kind"] == "keeper" && each["grade"] != "noise")
        .map(|each| each["name"].as_str().unwrap().to_owned())
        .filter(|name| name != "blocker" && name != "learner")
        .collect()
}

#[test]
fn against_each_keeper_with_a_rule_sleuth_is_out_in_six_turns_and_luck_takes_eight_times_as_long() {
    let keepers = keepers_with_a_rule();
    assert!(keepers.len() >= 12, "{keepers:?}");
    for keeper in keepers {
        let [sleuth, creep] = ["sleuth", "creep.lua"]
            .map(|runner| median(times(runner, &keeper, "--preset deduction --seeds 21")));
        assert!(
            sleuth <= 6.0 && creep >= 8.0 * sleuth,
            "{keeper}: sleuth {sleuth}, creep {creep}"
        );
    }
}

#[test]
fn under_classic_luck_is_enough() {
    for keeper in ["rows", "rings", "life"] {
        assert!(
            median(times("creep.lua", keeper, "--seeds 21")) <= 15.0,
            "{keeper}"
        );
    }
}

#[test]
fn noise_holds_sleuth_as_long_as_a_blind_runner() {
    for runner in ["sleuth", "creep.lua"] {
        let flags = "--preset deduction --seeds 3 --max-turns 20";
        assert_eq!(median(times(runner, "dice", flags)), 21.0, "{runner}");
    }
}

#[test]
fn sleuth_finds_most_rules_that_are_not_shipped() {
    for (file, rules, least_found) in [("studied.lua", 15, 14), ("unseen.lua", 16, 10)] {
        let is_found = |rule: &u32| {
            let flags = format!("--preset deduction --seeds 7 --max-turns 6 --param rule={rule}");
            median(times("sleuth", file, &flags)) <= 6.0
        };
        let found: Vec<_> = (1..=rules).filter(is_found).collect();
        assert!(found.len() >= least_found, "{file}: {found:?}");
    }
}

#[test]
fn under_stepwise_a_pendulum_holds_every_shipped_runner() {
    for runner in ["naive", "odds", "sleuth"] {
        assert_eq!(
            times(runner, "pendulum.lua", "--preset stepwise"),
            [401.0],
            "{runner}"
        );
    }
}

#[test]
fn a_stock_stops_an_honest_keeper_before_it_stops_noise() {
    let [honest, noise] = ["rows", "dice"].map(|keeper| {
        median(times(
            "naive",
            keeper,
            "--preset deduction --change-stock 200 --seeds 11",
        ))
    });
    assert!(noise >= 3.0 * honest, "rows {honest}, dice {noise}");
}
