//! Both scorings, on times that the test chooses.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};

/// Players `a`, `b`, …, where `times[r][k]` is runner r's time in keeper k's labyrinth, or 0 for
/// never. Each keeper signs its grid with one wall.
fn standings(times: &[&[u32]], faulty_keeper: Option<usize>, flags: &str) -> Value {
    let folder = Folder::new();
    let mut files = String::new();
    for (index, row) in times.iter().enumerate() {
        let transform = if faulty_keeper == Some(index) {
            "assert(turn() < 3)"
        } else {
            ""
        };
        let source = format!(
            "local MARKS, TIMES = {{ 3, 4, 6 }}, {{ {} }}
             function initiate() set_wall_on(MARKS[{index} + 1]) end
             function transform() {transform} end
             function step()
               for keeper, mark in ipairs(MARKS) do
                 if is_wall(mark) and turn() == TIMES[keeper] then route_shortest(0, 8) end
               end
             end",
            row.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
        );
        let file = format!("{}.lua ", ["a", "b", "c"][index]);
        folder.write(file.trim(), source);
        files += &file;
    }
    duel(
        &folder,
        &format!("{files} --size 3 --max-turns 9 {flags} --json"),
    )
    .ran
    .json()["standings"]
        .clone()
}

const TIMES: [&[u32]; 3] = [&[0, 2, 4], &[1, 0, 4], &[4, 6, 0]];

#[test]
fn a_race_gives_a_point_for_the_lower_time_and_halves_for_equal_ones() {
    let expected = json!([{"player": "b", "points": 4.0}, {"player": "a", "points": 1.0}, {"player": "c", "points": 1.0}]);
    assert_eq!(
        standings(&TIMES, None, "--scoring race --seeds 2"),
        expected
    );
}

#[test]
fn eleusis_ranks_runners_by_placing_and_rewards_keepers_that_tell_them_apart() {
    let expected = json!([
        {"player": "a", "points": 0.5, "runner_placing": 0.75, "runner_mean_time": 3.0, "keeper_score": 1.0},
        {"player": "b", "points": 2.0, "runner_placing": 0.75, "runner_mean_time": 2.5, "keeper_score": 1.0},
        {"player": "c", "points": 0.5, "runner_placing": 0.0, "runner_mean_time": 5.0, "keeper_score": 0.0},
    ]);
    assert_eq!(standings(&TIMES, None, ""), expected);
}

#[test]
fn a_keeper_that_faults_against_anyone_scores_the_least() {
    let standings = standings(&TIMES, Some(0), "");
    let line = |name: &str| {
        list(&standings)
            .iter()
            .find(|line| line["player"] == name)
            .unwrap()
    };
    check(line("a"), json!({"keeper_score": -1.0}));
    check(line("c"), json!({"runner_mean_time": 4.25}));
}

#[test]
fn two_players_race_even_under_eleusis() {
    let expected = json!([{"player": "b", "points": 1.0}, {"player": "a", "points": 0.0}]);
    assert_eq!(
        standings(&[&[0, 0], &[9, 0]], None, "--scoring eleusis"),
        expected
    );
}
