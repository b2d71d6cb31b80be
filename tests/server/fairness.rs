//! Entries that never end hold up nobody else. How long the others wait is measured by
//! the benchmark.

use crate::harness::*;
use serde_json::json;
use std::io::Write;

const NO_BUDGET: &str = "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'";

fn endless_after(turn: u32) -> String {
    format!("function step() while turn() > {turn} do end return WAIT end")
}

#[test]
fn endless_checks_practice_and_ladder_games_leave_room_for_another_team() {
    let game = TIMING.replace("max_turns = 200", "max_turns = 2000");
    let folder = contest(&format!("{game}\n{NO_BUDGET}"), "");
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

#[test]
fn a_slow_keeper_gives_up_its_seat_rather_than_keep_a_newcomer_from_the_board() {
    let folder = contest(&format!("{DYNALAB}\n{NO_BUDGET}"), "");
    let server = Server::start(&folder);
    let player = |first_move: u32, transform: &str| {
        format!(
            "function step() if turn() >= {first_move} then route_shortest(position(), cell_count() - 1) end end
            function transform() {transform} end"
        )
    };
    server.ranked_team("Slow", &player(1, "while turn() > 8 do end"));
    server.ranked_team("Patient", &player(11, ""));
    assert_eq!(server.anyone.board(), ["Patient", "naive+rings"]);
    assert_eq!(
        server.anyone.read("api/standings")["unfinished"],
        json!(["Slow"])
    );
}
