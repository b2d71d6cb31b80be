//! Measures `minos serve` under load, on loopback. `cargo bench --bench server -- TEAMS`
//! takes fewer than 200 teams, and a word such as `growth` runs one part. Times are by the wall clock, so it needs idle cores, and Linux
//! for the memory.

mod growth;
mod slow_entries;

#[path = "../../server/harness.rs"]
mod harness;
#[path = "../../support/mod.rs"]
mod support;

use harness::{SECRET, SERVE, Server, Visitor, WALKER, wait_for};
use serde_json::json;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};
use support::Folder;

const WORKERS: usize = 2;
/// 200 teams submit in 10 s.
const BETWEEN_SUBMISSIONS: Duration = Duration::from_millis(50);
/// As often as the board page asks.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MOST_POLLS: usize = 150;
const IDLE_SAMPLES: usize = 40;
const ROUNDS: usize = 15;
const RULES: &str = "[timing]\nsize = '100x100'\nradius = [5, 20, 40, 150]";

/// A game of it takes about 10 ms. No two teams' are the same, so none shares a game.
fn script(team: usize) -> String {
    format!("function step() for _ = 1, 2000 do end return random(4) end -- {team}")
}

fn start(rounds: usize, max_turns: u32, more_keys: &str) -> (Folder, Server) {
    let folder = Folder::new();
    let file = format!(
        "game = 'timing'\nseed = \"{SECRET}\"\n{RULES}\nrandom_maps = {rounds}\nmax_turns = {max_turns}\n\
         [live]\npractice_rounds = {rounds}\nsubmissions_per_hour = 100\njoin_code = false\n{more_keys}"
    );
    folder.write("contest.toml", file);
    let server = restart(&folder);
    (folder, server)
}

/// A server of Dynalab under its default rules and these, with one house player.
fn start_dynalab(more_keys: &str) -> (Folder, Server) {
    let folder = Folder::new();
    let live = "[live]\njoin_code = false\nsubmissions_per_hour = 100";
    folder.write(
        "contest.toml",
        format!(
            "game = 'dynalab'\nseed = \"{SECRET}\"\nentries = ['naive+rings']\n{live}\n{more_keys}"
        ),
    );
    let server = restart(&folder);
    (folder, server)
}

fn restart(folder: &Folder) -> Server {
    Server::run(folder, folder.command(&format!("{SERVE} -j {WORKERS}")))
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

fn percentile_95_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[(times.len() * 95).div_ceil(100) - 1].as_secs_f64() * 1000.0
}

fn report(name: &str, figures: String, target: &str, is_met: bool) {
    let missed = if is_met { "" } else { ": MISSED" };
    println!("  {name:<28} {figures:<40} {target}{missed}");
}

fn compare_latency(name: &str, loaded: Vec<Duration>, idle: Vec<Duration>) {
    let [loaded, idle] = [loaded, idle].map(percentile_95_ms);
    let figures = format!("{loaded:.1} ms / {idle:.1} ms idle = {:.1}", loaded / idle);
    let is_met = loaded <= 10.0 * idle || loaded < 100.0;
    report(name, figures, "at most 10, or under 100 ms", is_met);
}

/// Asks for the whole board every time, which is more than the page does.
fn ask_for_board(visitor: &Visitor) -> Duration {
    let (time, answer) = timed(|| visitor.get("api/standings"));
    assert_eq!(answer.status, 200);
    time
}

fn peak_megabytes(server: &Server) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    let kibibytes = line.unwrap().split_whitespace().nth(1).unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn rush(count: usize) {
    let (folder, server) = start(ROUNDS, 1000, "");
    let join = |team| server.join(&format!("Team {team}"));
    let teams: Vec<_> = (0..count).map(join).collect();
    let is_over = AtomicBool::new(false);
    let watch_board = |board: usize| {
        thread::sleep(POLL_INTERVAL * board as u32 / count as u32);
        let poll = |_| {
            let time = ask_for_board(&server.anyone);
            thread::sleep(POLL_INTERVAL);
            time
        };
        let polls = (0..MOST_POLLS).take_while(|_| !is_over.load(Relaxed));
        polls.map(poll).collect::<Vec<_>>()
    };
    let submit = |team: usize| {
        thread::sleep(BETWEEN_SUBMISSIONS * team as u32);
        timed(|| teams[team].submit(&script(team)))
    };
    let (boards, (ladder, submissions)) = thread::scope(|scope| {
        let boards: Vec<_> = (0..count)
            .map(|each| scope.spawn(move || watch_board(each)))
            .collect();
        let rush = timed(|| {
            let senders: Vec<_> = (0..count)
                .map(|each| scope.spawn(move || submit(each)))
                .collect();
            let sent: Vec<_> = senders
                .into_iter()
                .map(|each| each.join().unwrap())
                .collect();
            for (team, (_, id)) in teams.iter().zip(&sent) {
                team.wait_until(*id, "ranked");
            }
            sent
        });
        is_over.store(true, Relaxed);
        let boards: Vec<_> = boards
            .into_iter()
            .flat_map(|each| each.join().unwrap())
            .collect();
        (boards, rush)
    });
    let ranked = server.anyone.board().len();
    let idle_boards = (0..IDLE_SAMPLES).map(|_| ask_for_board(&server.anyone));
    let idle_boards = idle_boards.collect();
    let memory = peak_megabytes(&server);
    let submit_alone = |_| {
        let (time, id) = timed(|| teams[0].submit(harness::BROKEN));
        teams[0].wait_until(id, "rejected");
        time
    };
    let idle_submissions = (0..IDLE_SAMPLES).map(submit_alone).collect();
    drop(server);

    for team in 0..count {
        folder.write(&format!("bots/{team}.lua"), script(team));
    }
    harness::edit(&folder, SECRET, &harness::ladder_secret());
    harness::edit(&folder, "[timing]", "entries = 'bots'\n[timing]");
    let command = format!("tournament contest.toml -j {WORKERS} --replays 0");
    let (tournament, result) = timed(|| folder.json(&command));

    println!(
        "\n{count} teams, {count} boards, {} games",
        result["played"]
    );
    report(
        "on the board",
        format!("{ranked} of {count}"),
        "all",
        ranked == count,
    );
    compare_latency("board, 95th percentile", boards, idle_boards);
    let submissions = submissions.into_iter().map(|(time, _)| time).collect();
    compare_latency("submit, 95th percentile", submissions, idle_submissions);
    let [ladder, tournament] = [ladder, tournament].map(|time| time.as_secs_f64());
    let ratio = ladder / tournament;
    let figures = format!("{ladder:.1} s / {tournament:.1} s tournament = {ratio:.2}");
    report(
        "ladder, with the checks",
        figures,
        "at most 1.3",
        ratio <= 1.3,
    );
    report(
        "the server's peak memory",
        format!("{memory:.0} MB"),
        "under 200 MB",
        memory < 200.0,
    );
}

fn wait_for_check(team: &Visitor, id: u64) {
    let route = format!("api/submissions/{id}");
    wait_for("the check", || {
        team.read(&route)["check"].as_object().map(drop)
    });
}

/// As many teams as there are workers each have a ladder game, a check and a practice game
/// that never end.
fn burners() {
    let (_folder, server) = start(
        1,
        2000,
        "[budget]\nstep_fuel = 'unlimited'\ntotal_fuel = 'unlimited'",
    );
    let honest = server.join("Honest");
    let wait_for_both = |mark: usize| {
        let (check, id) = timed(|| {
            let id = honest.submit(&format!("{WALKER}-- {mark}"));
            wait_for_check(&honest, id);
            id
        });
        // Its own games on the ladder must not count as the others' doing.
        honest.wait_until(id, "ranked");
        let (practice, _) = timed(|| honest.practise(WALKER, json!({})).json(200));
        [check, practice].map(|time| time.as_secs_f64())
    };
    let alone = wait_for_both(0);
    let mut practice_games = Vec::new();
    for team in 0..WORKERS {
        let burner = server.join(&format!("Burner {team}"));
        // A check stops on turn 1,000.
        let id = burner.submit("function step() while turn() > 1000 do end return WAIT end");
        wait_for_check(&burner, id);
        let endless = "function step() while true do end end";
        burner.submit(endless);
        let order = json!({"files": [{"name": "main.lua", "text": endless}]}).to_string();
        let mut stream = burner.begin("POST", "api/practice", order.len());
        stream.write_all(order.as_bytes()).unwrap();
        practice_games.push(stream);
    }
    let rounds: Vec<_> = (1..=5).map(wait_for_both).collect();
    let work = harness::texts(&server.staff.read("api/staff")["queue"], "team");
    assert_eq!(
        work.iter()
            .filter(|team| team.starts_with("Burner"))
            .count(),
        2 * WORKERS
    );
    println!("\n{WORKERS} teams that never end, on {WORKERS} workers");
    for (index, name) in ["a check, worst of 5", "a practice game, worst of 5"]
        .iter()
        .enumerate()
    {
        let worst = rounds.iter().map(|round| round[index]).fold(0.0, f64::max);
        let figures = format!("{worst:.2} s, and {:.2} s alone", alone[index]);
        report(
            name,
            figures,
            "at most 5 s more",
            worst - alone[index] <= 5.0,
        );
    }
}

fn main() {
    let teams = std::env::args().find_map(|word| word.parse::<usize>().ok());
    let parts: [(&str, &dyn Fn()); 4] = [
        ("rush", &|| rush(teams.unwrap_or(200).clamp(1, 200))),
        ("burners", &burners),
        ("slow", &slow_entries::measure),
        ("growth", &growth::measure),
    ];
    let is_named = |name: &str| std::env::args().any(|word| word == name);
    let runs_all = !parts.iter().any(|(name, _)| is_named(name));
    for (_, part) in parts.iter().filter(|(name, _)| runs_all || is_named(name)) {
        part();
    }
}
