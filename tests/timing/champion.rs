//! The built-in `champion` walker, played without helpers under the default budgets.

use crate::support::{Folder, needs, repo};
use serde_json::Value;

/// The course's maps, each with the L that it is played with.
const COURSE: [(&str, u32); 10] = [
    ("g1", 9),
    ("g2", 9),
    ("g3", 13),
    ("g4", 4),
    ("g5", 10),
    ("g6", 1),
    ("g7", 13),
    ("g9", 50),
    ("p1", 11),
    ("p2", 11),
];

struct Target {
    radius: u32,
    most_over_par: f64,
    /// The best score of the course's own players, on the maps where one arrived.
    class_best: &'static [(&'static str, u64)],
}

const TARGETS: [Target; 4] = [
    Target {
        radius: 5,
        most_over_par: 3.5,
        class_best: &[("g1", 342), ("g4", 2782), ("g7", 8208)],
    },
    Target {
        radius: 20,
        most_over_par: 1.8,
        class_best: &[
            ("g1", 144),
            ("g3", 880),
            ("g4", 626),
            ("g7", 968),
            ("p1", 1188),
            ("p2", 1752),
        ],
    },
    Target {
        radius: 40,
        most_over_par: 1.35,
        class_best: &[
            ("g1", 180),
            ("g2", 784),
            ("g4", 386),
            ("g7", 2648),
            ("p1", 1152),
            ("p2", 1136),
        ],
    },
    Target {
        radius: 150,
        most_over_par: 1.01,
        class_best: &[],
    },
];

/// Games that end in arrival, and between them use every part of the walker.
const GAMES: [&str; 10] = [
    "-m 5 -s 1 -r 5",
    "-m 8 -s 2 -r 20",
    "-m 1 -s 3 -r 40",
    "--maze medium -r 10",
    "--maze difficult -r 20 --tell-max-frequency 100000000",
    "--size 2x1 -m 3 -r 1",
    "--size 12x9 -m 4 -r 1",
    "--size 2000x2 -m 1 -r 20",
    "--size 150x150 -m 3 -r 30",
    "--size 450x450 -m 4 -r 2000000000",
];

fn play(walker: &str, flags: &str) -> Value {
    let game = Folder::new().json(&format!("run '{walker}' --no-help {flags}"));
    assert_eq!(game["fault"], Value::Null, "{flags}");
    game
}

/// Not arriving counts as 10,001 turns.
fn score(game: &Value) -> u64 {
    if game["outcome"] == "reached" {
        game["turns"].as_u64().unwrap()
    } else {
        10_001
    }
}

fn mean_over_par(games: &[Value]) -> f64 {
    let logarithms = games
        .iter()
        .map(|game| (score(game) as f64 / game["par"].as_f64().unwrap()).ln());
    (logarithms.sum::<f64>() / games.len() as f64).exp()
}

#[test]
fn it_arrives_in_mazes_of_many_shapes() {
    for flags in GAMES {
        assert_eq!(play("champion", flags)["outcome"], "reached", "{flags}");
    }
}

#[test]
fn it_is_close_to_par_when_it_sees_the_whole_maze() {
    let games = [1, 2, 3].map(|seed| play("champion", &format!("-m 6 -r 150 -s {seed}")));
    assert!(mean_over_par(&games) <= 1.05, "{games:?}");
}

#[test]
fn it_waits_without_a_fault_at_doors_that_take_millions_of_turns() {
    assert_eq!(
        play("champion", "--size 20x20 -m 100000000")["outcome"],
        "turn-limit"
    );
}

#[test]
fn it_stops_thinking_before_the_total_fuel_runs_out() {
    assert_eq!(
        play(
            "champion",
            "-m 5 -r 1 -s 1 --max-turns 2000 --total-fuel 40M"
        )["outcome"],
        "turn-limit"
    );
}

#[test]
fn it_can_take_over_from_a_walker_that_never_left_the_start() {
    let folder = Folder::new();
    folder.write("idle.lua", "function step() return WAIT end");
    assert_eq!(
        folder.json("run idle.lua --swap 50:champion --no-help -r 10")["outcome"],
        "reached"
    );
}

/// With `--nocapture`, this prints the turns of each game.
#[test]
#[ignore = "needs MINOS_COURSE"]
fn it_meets_its_targets_on_the_course_maps() {
    let course = needs("MINOS_COURSE");
    for Target {
        radius,
        most_over_par,
        class_best,
    } in TARGETS
    {
        let play_all = |flags: &str| {
            COURSE.map(|(map, longest)| {
                play(
                    "champion",
                    &format!("--maze '{course}/maps/{map}.json' -m {longest} -r {radius} {flags}"),
                )
            })
        };
        let games = play_all("");
        let mean = mean_over_par(&games);
        let mean_told_huge = mean_over_par(&play_all("--tell-max-frequency 100000000"));
        let scores = games.each_ref().map(score);
        let fuel: u64 = games
            .iter()
            .map(|game| game["fuel"]["steps"].as_u64().unwrap())
            .sum();
        println!(
            "r = {radius}: {scores:?}, mean {mean:.2}, told a huge L {mean_told_huge:.2}, fuel {fuel}"
        );

        let score_on = |map| scores[COURSE.iter().position(|&(name, _)| name == map).unwrap()];
        let lost: Vec<_> = class_best
            .iter()
            .filter(|&&(map, best)| score_on(map) > best)
            .collect();
        assert!(mean <= most_over_par, "r = {radius}: {mean} times par");
        assert!(
            mean_told_huge <= 1.3 * mean,
            "r = {radius}: {mean_told_huge} times par when told a huge L"
        );
        assert!(
            lost.len() <= 2,
            "r = {radius}: slower than the class on {lost:?}"
        );
    }
}

#[test]
#[ignore = "needs MINOS_REBUILT_CHAMPION"]
fn a_fresh_build_plays_exactly_as_the_committed_module() {
    let rebuilt = needs("MINOS_REBUILT_CHAMPION");
    for flags in GAMES {
        let digest = |module: &str| play(module, flags)["digest"].as_str().unwrap().to_owned();
        assert_eq!(
            digest(&rebuilt),
            digest(&repo("scripts/timing/champion.wasm")),
            "{flags}"
        );
    }
}
