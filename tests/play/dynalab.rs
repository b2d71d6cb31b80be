//! Dynalab by hand.

use crate::support::Folder;
use crate::terminal::{Terminal, verified};
use serde_json::{Value, json};

/// `S11/011/00A`, with every cell switched on each turn after the first.
const FLIPPER: &str =
    "function initiate() for _, cell in ipairs { 1, 2, 4, 5 } do set_wall_on(cell) end end
  function transform()
    print('a secret')
    for cell = 1, turn() > 1 and 7 or 0 do switch_wall(cell) end
  end";
const STILL: &str = "function transform() end";

fn with_keeper(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("keeper.lua", source);
    folder
}

fn each_turn(folder: &Folder, key: &str) -> Value {
    let replay = verified(folder, "play-1.minos");
    replay["labyrinths"][0]["record"]["turns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| turn[key].clone())
        .collect()
}

#[test]
#[ignore = "needs tmux"]
fn a_person_commits_routes_is_bumped_and_escapes() {
    let folder = with_keeper(FLIPPER);
    let terminal = Terminal::play(&folder, "dynalab --against keeper.lua --size 3");
    terminal.shows(&["kept by keeper", "Turn 1 of 60"]);
    terminal.press("Up").shows(&["Route ↑  off the grid"]);
    terminal
        .press("DC Down Down Right Right")
        .shows(&["Route ↓↓→→  to the exit"]);
    terminal
        .press("BSpace BSpace BSpace Enter")
        .shows(&["Turn 2 of", "No wall moved. You walked 1 step."]);
    let screen = terminal
        .press("j l l Enter")
        .shows(&["7 cells changed. You were bumped.", "after 0 of 3 steps"]);
    assert!(!screen.contains("secret"), "{screen}");
    terminal.press("[ [").shows(&["╭ Turn 1 "]);
    terminal
        .press("Right Enter")
        .shows(&["You escaped on turn 3.", "The end"]);
    terminal.press("q").ends(0, &["You escaped on turn 3."]);
    assert_eq!(each_turn(&folder, "route"), json!([[3], [3, 2, 2], [2]]));
    assert_eq!(each_turn(&folder, "bump"), json!([null, 4, 7]));
    folder
        .minos("view play-1.minos -o page.html")
        .expect(0, &[]);
}

#[test]
#[ignore = "needs tmux"]
fn a_miss_sends_the_person_back_to_the_start() {
    let folder = with_keeper(STILL);
    let terminal = Terminal::play(
        &folder,
        "dynalab --against keeper.lua --preset deduction --size 3",
    );
    terminal.shows(&["Unless your route reaches the exit"]);
    terminal
        .press("l l Enter")
        .shows(&["You walked 2 steps. Back to the start.", "○"]);
    terminal.press("j j l l").shows(&["to the exit"]);
    terminal
        .press("Enter q")
        .ends(0, &["You escaped on turn 2."]);
    assert_eq!(each_turn(&folder, "restarted_from"), json!([2, null]));
}

/// Waits out three turns against a secret keeper, and gives its entry in `minos list` and the
/// game's labyrinth.
fn meet_secret_keeper(flags: &str) -> (Value, Value) {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, &format!("dynalab --max-turns 3 {flags}"));
    let first = terminal.shows(&["kept by a secret keeper", "Turn 1 of"]);
    let later = terminal
        .press("Enter Enter")
        .shows(&["kept by a secret keeper", "Turn 3 of"]);
    let last = terminal
        .press("Enter")
        .shows(&["The end", "The keeper was"]);
    terminal.press("q").ends(0, &["still inside"]);

    let labyrinth = verified(&folder, "play-1.minos")["labyrinths"][0].take();
    let listed = folder.json("list");
    let mut built_ins = listed["built_ins"].as_array().unwrap().iter();
    let keeper = built_ins
        .find(|each| each["name"] == labyrinth["keeper"])
        .unwrap();
    let [name, rule, seed] = [&keeper["name"], &keeper["summary"], &labyrinth["seed"]]
        .map(|text| text.as_str().unwrap());
    let words = [&first, &later].map(|screen| screen.split_whitespace());
    assert!(
        words.into_iter().flatten().all(|word| word != name),
        "{first}{later}"
    );
    assert!(last.contains(&format!("kept by {name}")), "{last}");
    terminal.shows(&[rule, &format!("--against {name} --seed {seed}")]);
    (keeper.clone(), labyrinth)
}

#[test]
#[ignore = "needs tmux"]
fn a_secret_keeper_is_legal_and_moves_in_every_preset_and_is_named_at_the_end() {
    for preset in [
        "newcomer",
        "classic",
        "deduction",
        "hunter",
        "stepwise",
        "hardcore",
    ] {
        for seed in 0..2 {
            let (keeper, labyrinth) = meet_secret_keeper(&format!("--preset {preset} -s {seed}"));
            assert_ne!(keeper["grade"], "noise");
            assert_ne!(
                labyrinth["record"]["turns"][0]["changes"],
                json!([]),
                "{preset}: {keeper}"
            );
        }
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_seed_picks_the_secret_keeper_within_its_grade() {
    let draw = |seed: u32| meet_secret_keeper(&format!("--grade hard -s {seed}")).0;
    let keepers = [0, 0, 1, 2, 3].map(draw);
    assert!(keepers.iter().all(|keeper| keeper["grade"] == "hard"));
    assert_eq!(keepers[0], keepers[1]);
    assert!(keepers.iter().any(|keeper| *keeper != keepers[0]));
}

#[test]
#[ignore = "needs tmux"]
fn without_a_seed_each_secret_game_has_a_new_one() {
    let seed = |_| meet_secret_keeper("").1["seed"].take();
    let seeds: Vec<_> = (0..3).map(seed).collect();
    assert!(seeds.iter().any(|seed| *seed != seeds[0]), "{seeds:?}");
}

#[test]
fn a_secret_keeper_that_cannot_be_drawn_is_refused() {
    for (flags, cause) in [
        ("--changes-per-turn 0", "no built-in keeper can move"),
        (
            "--preset stepwise --grade plain",
            "no plain keeper can move",
        ),
        ("--grade noise", "`noise` is not allowed"),
        ("--grade hard --against rows", "cannot be used with"),
    ] {
        Folder::new()
            .minos(&format!("play dynalab {flags}"))
            .expect(2, &[cause]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn higher_axes_have_their_own_keys_and_the_view_follows_the_route() {
    let folder = with_keeper(STILL);
    let terminal = Terminal::play(
        &folder,
        "dynalab --against keeper.lua --size 6 --dimensions 4",
    );
    assert!(!terminal.shows(&["z=0 w=0"]).contains("w=5"));
    terminal
        .press("v z Z")
        .press(&"z w Right Down ".repeat(5))
        .shows(&["z=5 w=5", "to the exit"]);
    terminal.resize(24, 8).shows(&["A", "q give up"]);
    terminal
        .resize(80, 24)
        .press("Enter")
        .shows(&["You escaped on turn 1."]);
}

#[test]
#[ignore = "needs tmux"]
fn with_a_stride_of_one_an_arrow_is_a_whole_turn() {
    let folder = with_keeper(STILL);
    let terminal = Terminal::play(
        &folder,
        "dynalab --against keeper.lua --preset stepwise --size 2",
    );
    terminal.shows(&["Turn 1 of 400"]);
    terminal
        .press("Right Enter Down q")
        .ends(0, &["You escaped on turn 3."]);
    assert_eq!(each_turn(&folder, "route"), json!([[2], [], [3]]));
}

#[test]
#[ignore = "needs tmux"]
fn a_runner_without_memory_is_shown_no_turn_and_no_earlier_grid() {
    let folder = with_keeper(FLIPPER);
    let terminal = Terminal::play(
        &folder,
        "dynalab --against keeper.lua --size 3 --runner-memory false",
    );
    terminal.shows(&["No memory"]);
    let screen = terminal.press("Enter Enter [ Down").shows(&["Route ↓"]);
    assert!(
        !screen.contains("Turn") && !screen.contains("look back"),
        "{screen}"
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_keeper_in_each_language_moves_as_it_does_in_a_duel() {
    for keeper in ["rings", "rows", "switch"] {
        let folder = Folder::new();
        let rules = "-s 5 --max-turns 3";
        let terminal = Terminal::play(&folder, &format!("dynalab --against {keeper} {rules}"));
        terminal.shows(&["Turn 1 of"]);
        terminal
            .press("Enter Enter Enter q")
            .ends(0, &["still inside after 3 turns"]);
        folder.write("idle.lua", "function step() end");
        folder.minos(&format!(
            "duel idle.lua+{keeper} idle.lua+{keeper} {rules} --replay duel.minos"
        ));
        let turns = |file: &str| {
            let mut turns = verified(&folder, file)["labyrinths"][0]["record"]["turns"].take();
            turns
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|turn| turn["runner_fuel"] = Value::Null);
            turns
        };
        assert_eq!(turns("play-1.minos"), turns("duel.minos"));
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_keepers_fault_is_explained_once_the_screen_is_given_back() {
    let folder = with_keeper("function transform()\n  switch_wall(81)\nend");
    let terminal = Terminal::play(&folder, "dynalab --against keeper.lua");
    terminal.shows(&["Turn 1 of"]);
    terminal
        .press("Right Enter")
        .shows(&["The keeper faulted on turn 1, so your time is 0.5."]);
    terminal
        .press("q")
        .ends(1, &["keeper.lua:2", "cell 81 is out of range"]);
    assert_eq!(each_turn(&folder, "walked"), json!([0]));
}

#[test]
#[ignore = "needs tmux"]
fn a_player_without_a_keeper_is_refused_before_the_screen_is_taken() {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, "dynalab --against sleuth");
    terminal.ends(
        1,
        &["no `transform` function", "the built-in keepers are switch"],
    );
    assert!(!folder.path("play-1.minos").exists());
}

#[test]
#[ignore = "needs tmux"]
fn when_the_clock_runs_out_the_route_is_empty_and_a_friend_s_keeper_gets_a_fresh_seed() {
    let seeds = [(); 2].map(|()| {
        let folder = with_keeper(STILL);
        let terminal = Terminal::play(
            &folder,
            "dynalab --against keeper.lua --max-turns 2 --clock 300ms",
        );
        terminal.shows(&["still inside after 2 turns"]);
        terminal.press("q").shows(&["--against keeper.lua --seed"]);
        assert_eq!(each_turn(&folder, "route"), json!([[], []]));
        folder
            .minos("verify play-1.minos keeper.lua")
            .expect(0, &["a person's"]);
        verified(&folder, "play-1.minos")["labyrinths"][0]["seed"].take()
    });
    assert_ne!(seeds[0], seeds[1]);
}
