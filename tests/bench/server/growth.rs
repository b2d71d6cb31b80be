//! How the server's disk and its own work grow with a contest.

use crate::harness::{DUELLIST, Server, Visitor, WALKER};
use crate::support::Folder;
use crate::{report, restart, start, start_dynalab, timed};
use std::time::Duration;

const TEAMS: usize = 300;
/// This is long enough for the ladder to end its rest, and tidy its store.
const SETTLING_TIME: Duration = Duration::from_secs(6);

fn at_most(name: &str, [figure, base]: [f64; 2], unit: &str, most: f64) {
    let figures = format!(
        "{figure:.2} {unit} / {base:.2} {unit} = {:.2}",
        figure / base
    );
    report(
        name,
        figures,
        &format!("at most {most}"),
        figure / base <= most,
    );
}

fn ladder_megabytes(folder: &Folder) -> f64 {
    std::thread::sleep(SETTLING_TIME);
    let size = |name| std::fs::metadata(folder.path(name)).map_or(0, |found| found.len());
    (size("data/ladder.sqlite") + size("data/ladder.sqlite-wal")) as f64 / 1e6
}

fn loud_and_quiet() {
    let noise = "local walk = step
        function step()
          for _ = 1, 20 do print(string.rep(tostring(random(1000000000)), 20)) plot('noise', random(1000)) end
          return walk()
        end";
    let sizes = [noise, ""].map(|extra| {
        let (folder, server) = start(15, 1000, "");
        server.ranked_team("Owls", &format!("{WALKER}\n{extra}"));
        ladder_megabytes(&folder)
    });
    at_most("disk, loud / quiet", sizes, "MB", 2.0);
}

fn submit_all(server: &Server, teams: &[Visitor], version: usize) {
    for (number, team) in teams.iter().enumerate() {
        team.submit(&format!("{DUELLIST}-- {number} {version}"));
    }
    // A large ladder takes longer than a test would wait.
    while server.staff.read("api/staff")["queue"] != serde_json::json!([]) {
        std::thread::sleep(Duration::from_millis(200));
    }
    for team in teams {
        team.wait_until(team.read("api/team")["counts"].as_u64().unwrap(), "ranked");
    }
}

fn many_submissions() {
    let (folder, server) = start_dynalab("practice_rounds = 2");
    let teams: Vec<_> = (0..8)
        .map(|team| server.join(&format!("Team {team}")))
        .collect();
    submit_all(&server, &teams, 0);
    let after_one = ladder_megabytes(&folder);
    (1..30).for_each(|version| submit_all(&server, &teams, version));
    at_most(
        "disk, 30 submissions / 1",
        [ladder_megabytes(&folder), after_one],
        "MB",
        3.0,
    );
}

/// The CPU time of a process, and of the children that it has waited for.
fn cpu_seconds(id: u32) -> [f64; 2] {
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    let fields: Vec<f64> = stat
        .split(' ')
        .skip(13)
        .take(4)
        .map(|field| field.parse().unwrap())
        .collect();
    [0, 2].map(|first| fields.iter().skip(first).take(2).sum::<f64>() / 100.0)
}

/// The CPU time of the server, and of its workers.
fn times_of(server: &Server) -> [f64; 2] {
    let [own, ended] = cpu_seconds(server.child.id());
    let running = server.processes().into_iter().map(|id| cpu_seconds(id)[0]);
    [own, ended + running.sum::<f64>()]
}

fn large_field() {
    let (folder, server) = start_dynalab("");
    let teams: Vec<_> = (0..TEAMS)
        .map(|team| server.join(&format!("Team {team}")))
        .collect();
    submit_all(&server, &teams, 0);
    std::thread::sleep(SETTLING_TIME);
    let before = times_of(&server);
    server.ranked_team("Newcomer", &format!("{DUELLIST}-- new"));
    std::thread::sleep(SETTLING_TIME);
    let after = times_of(&server);
    at_most(
        "a newcomer's CPU, server / games",
        [0, 1].map(|each| after[each] - before[each]),
        "s",
        0.2,
    );

    let board = server.anyone.read("api/standings");
    drop(server);
    let (full, served) = timed(|| restart(&folder).anyone.get("api/standings"));
    assert!(served.json(200) == board);
    let (empty, _) = timed(|| start_dynalab("").1.anyone.get("api/standings"));
    let [full, empty] = [full, empty].map(|time| time.as_secs_f64());
    let figures = format!("{full:.2} s / {empty:.2} s empty = {:.1}", full / empty);
    report(
        "restart to the last board",
        figures,
        "at most 3, or 1 s",
        full <= 1_f64.max(3.0 * empty),
    );
}

pub fn measure() {
    println!("\nGrowth, up to {TEAMS} Dynalab teams");
    large_field();
    loud_and_quiet();
    many_submissions();
}
