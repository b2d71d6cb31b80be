//! A server takes Python only where the contest file allows it, and only confined.

use crate::harness::*;

const WAITER: &str = "def step():\n    return -1\n";

#[test]
fn without_a_python_table_an_upload_fails_its_check_with_that_reason() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Snakes");
    let id = team.upload(&[("bot.py", WAITER)]).id();
    let submission = team.wait_until(id, "rejected");
    assert!(
        submission
            .to_string()
            .contains("Python, which this contest does not take"),
        "{submission}"
    );
}

#[test]
fn a_server_does_not_start_with_unconfined_python() {
    let folder = contest(TIMING, "[python]\nunconfined = true");
    assert_does_not_start(&folder, "a server takes Python only where it is confined");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn a_python_team_is_confined_and_plays_the_ladder_and_the_final_as_timed() {
    let folder = contest(TIMING, "[python]\npath = ['.']");
    let server = Server::start(&folder);
    let team = server.join("Snakes");
    for secret in ["contest.toml", "data/server.sqlite"] {
        let spy = format!("open({:?})\n{WAITER}", folder.path(secret));
        let id = team.upload(&[("bot.py", spy)]).id();
        assert!(
            team.wait_until(id, "rejected")
                .to_string()
                .contains("PermissionError")
        );
    }
    let id = team
        .upload(&[("main.py", "from way import step"), ("way.py", WAITER)])
        .id();
    team.wait_until(id, "ranked");
    server.anyone.wait_for_board(&["Snakes", "greedy"]);
    assert_eq!(server.anyone.line_of("Snakes")["timed"], true);
    server.close_and_reveal();
    let line = server.anyone.line_of("Snakes");
    assert!(line["timed"] == true && line["faults"] == 0, "{line}");
}
