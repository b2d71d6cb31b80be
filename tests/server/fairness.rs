//! Entries that never end hold up nobody else. How long the others wait is measured by
//! the benchmark.

use crate::harness::*;
use crate::support::Folder;
use serde_json::json;
use std::io::Write;

const NO_BUDGET: &str = "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'";

fn endless_after(turn: u32) -> String {
    format!("function step() while turn() > {turn} do end return WAIT end")
}

#[test]
fn endless_checks_practice_and_ladder_games_leave_room_for_another_team() {
    let folder = long_contest();
    let server = Server::start(&folder);
    let burner = server.join("Burner");
    // A check stops on turn 1,000.
    let on_the_ladder = burner.submit(&endless_after(1000));
    let work = || texts(&server.staff.read("api/staff")["queue"], "work");
    wait_for("the ladder", || (work() == ["ladder"]).then_some(()));
    burner.submit(&endless_after(0));
    let order = json!({"files": [{"name": "main.lua", "text": endless_after(0)}]}).to_string();
    let mut practising = burner.begin("POST", "api/practice", order.len());
    practising.write_all(order.as_bytes()).unwrap();

    let (owls, _) = server.ranked_team("Owls", WALKER);
    assert_eq!(
        owls.practise(WALKER, json!({})).json(200)["faults"],
        json!([])
    );
    assert_eq!(work(), ["ladder", "check"]);
    assert_eq!(
        server.anyone.read("api/standings")["unfinished"],
        json!(["Burner"])
    );

    burner.wait_until(burner.submit(WALKER), "ranked");
    let replaced = burner.read(&format!("api/submissions/{on_the_ladder}"));
    assert_eq!(
        (&replaced["state"], &replaced["is_superseded"]),
        (&json!("queued"), &json!(true))
    );
    assert_eq!(work(), ["check"]);
    // The check that never ends is of an older submission, so it cannot change the team's entry.
    server.close_and_reveal();
}

fn duellist(first_move: u32, transform: &str) -> String {
    format!(
        "function step() if turn() >= {first_move} then route_shortest(position(), cell_count() - 1) end end
        function transform() {transform} end"
    )
}

#[test]
fn a_pairing_that_never_ends_keeps_neither_team_from_the_board_even_after_a_restart() {
    let folder = contest(&format!("{DYNALAB}\n{NO_BUDGET}"), "");
    let server = Server::start(&folder);
    let (slow, _) = server.ranked_team("Slow", &duellist(1, "while turn() > 8 do end"));
    server.ranked_team("Patient", &duellist(11, ""));
    let board = server.anyone.read("api/standings");
    assert_eq!(server.anyone.board(), ["Patient", "Slow", "naive+rings"]);
    assert_eq!(
        (&board["provisional"], &board["unfinished"]),
        (&json!(true), &json!([]))
    );
    drop(server);
    let server = Server::start(&folder);
    server.ranked_team("Third", &duellist(2, ""));
    assert_eq!(
        server.anyone.board(),
        ["Patient", "Slow", "Third", "naive+rings"]
    );
    let slow = slow.at(&server);
    slow.wait_until(slow.submit(&duellist(1, "")), "ranked");
    assert_eq!(server.anyone.read("api/standings")["provisional"], false);
}

/// A contest in which [`endless_after`] turn 1,000 passes its check.
fn long_contest() -> Folder {
    contest(
        &format!(
            "{}\n{NO_BUDGET}",
            TIMING.replace("max_turns = 200", "max_turns = 2000")
        ),
        "",
    )
}

#[test]
fn a_team_is_told_whether_missing_games_are_still_to_come() {
    let folder = long_contest();
    let server = Server::start(&folder);
    let owls = server.join("Owls");
    let tally = |id: u64| {
        let answer = owls.read(&format!("api/submissions/{id}/games"));
        let played = answer["games"].as_array().unwrap().len();
        (played, answer["games_to_come"].as_u64().unwrap())
    };
    let endless = owls.submit(&endless_after(1000));
    let workings = format!("api/submissions/{endless}/workings");
    wait_for("its check", || {
        (owls.read("api/team")["counts"] == endless).then_some(())
    });
    assert_eq!(tally(endless), (0, 2));
    owls.get(&workings).is_refused(409, "still playing");

    let walker = owls.submit(WALKER);
    owls.wait_until(walker, "ranked");
    assert_eq!(tally(walker), (2, 0));
    assert_eq!(tally(endless), (0, 0));
    owls.get(&workings).is_refused(409, "not on the ladder");

    owls.post("api/team/choice", json!({"id": endless}))
        .json(200);
    assert_eq!(tally(endless), (0, 2));
}

#[test]
fn a_team_keeps_its_place_through_a_restart_while_its_next_submission_plays() {
    let folder = long_contest();
    let server = Server::start(&folder);
    let (owls, _) = server.ranked_team("Owls", WALKER);
    let line = server.anyone.line_of("Owls");
    let pending = owls.submit(&endless_after(1000));
    wait_for("its check", || {
        (owls.read("api/team")["counts"] == pending).then_some(())
    });
    drop(server);
    let server = Server::start(&folder);
    server.ranked_team("Crows", IDLER);
    assert_eq!(server.anyone.line_of("Owls"), line);
}

#[cfg(target_os = "linux")]
#[test]
fn jobs_bound_the_processes_and_removing_a_team_ends_its_work() {
    let folder = long_contest();
    let server = Server::start(&folder);
    let names = ["A", "B", "C", "D", "E"];
    for (name, turn) in names.iter().zip([0, 1000].into_iter().cycle()) {
        server.join(name).submit(&endless_after(turn));
    }
    let mut most = 0;
    for _ in 0..100 {
        most = most.max(server.processes().len());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert_eq!(most, 2);
    for name in names {
        server.order("remove", json!({"team": name, "removed": true}));
    }
    server.wait_for_quiet();
    let is_running = |id: &u32| {
        let threads = glob::glob(&format!("/proc/{id}/task/*/status"))
            .unwrap()
            .flatten();
        threads
            .filter_map(|path| std::fs::read_to_string(path).ok())
            .any(|status| status.contains("R (running)"))
    };
    wait_for("idle workers", || {
        (!server.processes().iter().any(is_running)).then_some(())
    });
    server.order("remove", json!({"team": "A", "removed": false}));
    assert_eq!(
        texts(&server.staff.read("api/staff")["queue"], "work"),
        ["check"]
    );
}

#[test]
fn staff_see_who_holds_the_final_and_the_rest_and_the_reveal_tells_of_a_substitution() {
    for (turn, reason) in [
        (1000, "2 games left, which need at least"),
        (0, "still being checked"),
    ] {
        let folder = long_contest();
        let server = Server::start(&folder);
        server.ranked_team("Owls", WALKER);
        let (slow, earlier) = server.ranked_team("Slow", IDLER);
        slow.submit(&endless_after(turn));
        server.order("close", json!({}));
        let held = wait_for("provisional results", || {
            Some(server.staff.read("api/staff")["final"].take())
                .filter(|found| found["url"].is_string())
        });
        assert!(
            held["state"] != "done" && held["held_by"][0]["entry"] == "Slow",
            "{held}"
        );
        assert!(
            held["held_by"][0]["reason"]
                .as_str()
                .unwrap()
                .contains(reason),
            "{held}"
        );
        let others = server.staff.read("api/final/standings.json");
        assert!(find(&others["standings"], "entry", "Owls")["score"].is_number());
        server
            .staff
            .post("api/staff/reveal", json!({}))
            .is_refused(409, "has been played");

        let choice = json!({"id": earlier});
        slow.post("api/team/choice", choice.clone())
            .is_refused(403, "closed");
        server
            .staff
            .post("api/team/choice?team=Slow", choice)
            .json(200);
        assert_eq!(server.anyone.read("api/contest")["events"], json!([]));
        server.close_and_reveal();
        assert_eq!(server.anyone.board(), ["Owls", "Slow", "greedy"]);
        assert_eq!(
            texts(&server.anyone.read("api/contest")["events"], "text"),
            ["Staff made submission #1 of Slow count, in place of #2."]
        );
    }
}
