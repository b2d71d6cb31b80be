//! However a game ends, the terminal is given back and the replay is kept.

use crate::support::Folder;
use crate::terminal::{Terminal, verified};

const GAMES: [&str; 2] = ["timing", "dynalab --against life"];

/// Plays one turn of each game and leaves in some way.
fn check_leaving(status: i32, leave: impl Fn(&Terminal)) {
    for game in GAMES {
        let folder = Folder::new();
        let terminal = Terminal::play(&folder, game);
        terminal.shows(&["Turn 1 of"]);
        terminal.press("Space").shows(&["Turn 2 of"]);
        assert_eq!(
            terminal
                .tmux("display -p '#{alternate_on} #{cursor_flag}'")
                .trim(),
            "1 0"
        );
        leave(&terminal);
        terminal.ends(status, &["You gave up on turn 2"]);
        verified(&folder, "play-1.minos");
    }
}

#[test]
#[ignore = "needs tmux"]
fn q_gives_up() {
    check_leaving(0, |terminal| _ = terminal.press("q"));
}

#[test]
#[ignore = "needs tmux"]
fn control_c_ends_it_as_an_interrupt_would() {
    check_leaving(130, |terminal| _ = terminal.press("C-c"));
}

#[test]
#[ignore = "needs tmux"]
fn a_signal_ends_it_as_that_signal() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("QUIT", 3), ("TERM", 15)] {
        check_leaving(128 + number, |terminal| _ = terminal.signal(name));
    }
}

#[test]
#[ignore = "needs tmux"]
fn an_abort_gives_the_terminal_back_too() {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, "timing");
    terminal.shows(&["Turn 1 of"]);
    terminal.signal("ABRT").ends(134, &[]);
}

#[test]
#[ignore = "needs tmux"]
fn closing_the_terminal_ends_the_game_and_keeps_the_replay() {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, "timing");
    terminal.shows(&["Turn 1 of"]);
    terminal.press("Space").shows(&["Turn 2 of"]);
    terminal.tmux("kill-server");
    assert_ne!(terminal.status(), 101, "a panic");
    assert_eq!(verified(&folder, "play-1.minos")["record"]["moves"], ".!");
}

#[test]
#[ignore = "needs tmux"]
fn a_keeper_that_never_answers_can_be_left() {
    let folder = Folder::new();
    folder.write("stuck.lua", "function transform() while true do end end");
    let game = "dynalab --against stuck.lua --step-fuel unlimited --total-fuel unlimited";
    let terminal = Terminal::play(&folder, game);
    terminal.shows(&["Turn 1 of"]);
    terminal.press("Enter").shows(&["thinking"]);
    terminal.press("q").ends(1, &["there is no replay"]);
}

#[test]
#[ignore = "needs tmux"]
fn an_earlier_replay_is_not_overwritten() {
    let folder = Folder::new();
    let terminal = Terminal::play(folder.write("play-1.minos", "mine"), "timing");
    terminal.shows(&["Turn 1 of"]);
    terminal.press("q").ends(0, &["minos view play-2.minos"]);
    assert_eq!(folder.read("play-1.minos"), "mine");
}

#[test]
#[ignore = "needs tmux"]
fn a_replay_that_cannot_be_written_is_refused_before_the_game() {
    let folder = Folder::new();
    let terminal = Terminal::play(&folder, "timing --replay missing/game.minos");
    terminal.ends(
        2,
        &["missing/game.minos: the replay cannot be written there"],
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_replay_whose_folder_has_gone_is_kept_elsewhere() {
    let folder = Folder::new();
    let terminal = Terminal::play(
        folder.write("old/note", ""),
        "timing --replay old/game.minos",
    );
    terminal.shows(&["Turn 1 of"]);
    std::fs::remove_dir_all(folder.path("old")).unwrap();
    terminal
        .press("q")
        .ends(0, &["warning: old/game.minos", "minos view "]);
    let screen = terminal.shows(&[]);
    let spare = screen
        .split("minos view ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .trim();
    verified(&folder, spare);
    std::fs::remove_file(spare).unwrap();
}

#[test]
fn without_a_terminal_it_says_so() {
    for game in GAMES {
        Folder::new()
            .minos(&format!("play {game}"))
            .expect(2, &["needs a terminal"]);
    }
}
