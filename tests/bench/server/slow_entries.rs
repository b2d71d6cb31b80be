//! What slow entries cost the others.

use crate::harness::DUELLIST;
use crate::{report, start, start_dynalab, timed, wait_for_check};

const SLOW_TEAMS: usize = 3;

fn compare(name: &str, beside: f64, alone: f64) {
    let figures = format!("{beside:.1} s / {alone:.1} s alone = {:.1}", beside / alone);
    report(name, figures, "", true);
}

/// Each move of the slow ones takes 9 s, and each of the honest one's a fiftieth of that.
fn python_checks() {
    let player = |seconds: f64| {
        format!(
            "import time\ndef step():\n    end = time.process_time() + {seconds}\n    while time.process_time() < end: pass\n    return -1\n"
        )
    };
    let budget = "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'\n[python]";
    let (_folder, server) = start(1, 5, budget);
    let check = |name: &str| {
        let team = server.join(name);
        let (time, ()) =
            timed(|| wait_for_check(&team, team.upload(&[("bot.py", player(0.18))]).id()));
        server.order("remove", serde_json::json!({"team": name, "removed": true}));
        time.as_secs_f64()
    };
    let alone = check("Alone");
    for team in 0..SLOW_TEAMS {
        server
            .join(&format!("Slow {team}"))
            .upload(&[("bot.py", player(9.0))])
            .id();
    }
    compare("a Python check", check("Beside"), alone);
}

/// The slow teams' keepers take seconds a game.
fn dynalab_newcomer() {
    let slow_keeper = |loops: u32| {
        format!(
            "{DUELLIST}\nlocal keep = transform\nfunction transform() if turn() == 1 then for _ = 1, {loops} do end end keep() end"
        )
    };
    let newcomer_among = |work: u32| {
        let budget = "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'";
        let (_folder, server) = start_dynalab(&format!("practice_rounds = 2\n{budget}"));
        let teams: Vec<_> = (0..SLOW_TEAMS)
            .map(|team| {
                let visitor = server.join(&format!("Slow {team}"));
                (
                    visitor.submit(&format!("{}-- {team}", slow_keeper(work))),
                    visitor,
                )
            })
            .collect();
        for (id, team) in teams {
            team.wait_until(id, "ranked");
        }
        timed(|| server.ranked_team("Newcomer", DUELLIST))
            .0
            .as_secs_f64()
    };
    compare(
        "a Dynalab newcomer",
        newcomer_among(500_000_000),
        newcomer_among(0),
    );
}

pub fn measure() {
    println!("\nBeside {SLOW_TEAMS} slow teams");
    dynalab_newcomer();
    python_checks();
}
