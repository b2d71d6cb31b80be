//! The Timing maze by hand.

use crate::support::Folder;
use crate::terminal::{Terminal, verified};
use serde_json::json;

/// A row of cells, from the start on the left to the target. Both doors of each crossing
/// have its period.
fn corridor(periods: &[u32]) -> Folder {
    let walls: Vec<_> = [&[0], periods, &[0]].concat();
    let columns: Vec<_> = walls
        .windows(2)
        .map(|sides| [[sides[0], 0, sides[1], 0]])
        .collect();
    let map = json!({"frequencies": columns, "start_pos": [0, 0], "end_pos": [periods.len(), 0], "max_frequency": 9});
    let folder = Folder::new();
    folder.write("map.json", map.to_string());
    folder
}

#[test]
#[ignore = "needs tmux"]
fn a_person_walks_under_the_real_rules() {
    let folder = corridor(&[1, 4, 3]);
    let terminal = Terminal::play(&folder, "timing --maze map.json");
    terminal.shows(&["Turn 1 of", "┃ @ →   ┃   ┃ ◆ ┃", "Target 3→"]);
    terminal.press("Right l").shows(&["Turn 3 of", "Blocked"]);
    terminal
        .press("Space")
        .shows(&["Turn 4 of", "→     4      4  now"]);
    terminal
        .press("Right S-Right")
        .shows(&["You reached the target on turn 6; par is 6.", "q leave"]);
    terminal.press("Left q").ends(
        0,
        &[
            "You reached the target on turn 6",
            "minos view play-1.minos",
        ],
    );
    let replay = verified(&folder, "play-1.minos");
    assert_eq!(
        [
            &replay["record"]["moves"],
            &replay["walkers"][0]["plugin"]["language"]
        ],
        ["Rr.R.R", "human"]
    );
}

#[test]
#[ignore = "needs tmux"]
fn the_screen_tells_nothing_that_the_drone_has_not_reported() {
    let screen = |periods: &[u32], radius: u32| {
        let folder = corridor(periods);
        let terminal = Terminal::play(&folder, &format!("timing --maze map.json -r {radius}"));
        terminal.shows(&["Turn 1 of"]);
        terminal.press("Space").shows(&["Turn 2 of"])
    };
    // The first crossing has not yet opened in either, and the fourth is out of sight.
    let one = [3, 1, 1, 1, 1];
    let other = [7, 1, 1, 5, 1];
    let near = screen(&one, 2);
    assert!(
        near.contains("No target in sight") && !near.contains('◆'),
        "{near}"
    );
    assert_eq!(screen(&other, 2), near);
    assert_ne!(screen(&other, 4), screen(&one, 4));
}

#[test]
#[ignore = "needs tmux"]
fn any_key_stops_a_wait_and_the_turn_limit_ends_the_game() {
    let folder = corridor(&[9]);
    folder.write("map.json", folder.read("map.json").replace('9', "99999"));
    let terminal = Terminal::play(&folder, "timing --maze map.json --max-turns 200");
    terminal.shows(&["Turn 1 of"]);
    terminal
        .press("H")
        .shows(&["the edge of the maze", "Turn 1 of"]);
    terminal.press("L x Right").shows(&["Blocked"]);
    terminal
        .press(&"Space ".repeat(200))
        .shows(&["You did not arrive in 200 turns; par is 99999."]);
    terminal.press("q").ends(0, &[]);
    assert_eq!(
        verified(&folder, "play-1.minos")["record"]["outcome"],
        "turn-limit"
    );
}

#[test]
#[ignore = "needs tmux"]
fn the_screen_follows_the_size_of_the_terminal() {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, "timing -r 150");
    terminal.shows(&["Door periods"]);
    terminal
        .resize(30, 9)
        .until("a maze without its panel", |screen| {
            screen.contains('@') && screen.contains("q give up") && !screen.contains("Door")
        });
    terminal.resize(1, 1).resize(20, 5).shows(&["Too small"]);
    let is_wide = |screen: &str| {
        screen
            .lines()
            .any(|line| line.contains("Door periods") && line.chars().count() > 190)
    };
    terminal.resize(200, 60).until("a wide screen", is_wide);
    terminal.press("q").ends(0, &[]);
}
