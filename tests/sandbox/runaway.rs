//! Each script of `tests/runaway` reaches what it tests, and ends as `tests/sandbox/endings` says.

use crate::corpus::{self, Game, Placing, READY};
use crate::support::{MINOS, Ran, repo};
use snapbox::Data;

const FLAGS: &str = "--max-turns 2 --step-fuel 2M --setup-fuel 8M";

/// Plays under limits that a script which escaped its budgets would meet.
fn play(game: &Game) -> Ran {
    let limits = if cfg!(target_os = "linux") {
        "ulimit -v 2000000; ulimit -t 120;"
    } else {
        "ulimit -t 120;"
    };
    let command = format!("{limits} exec \"$0\" {}", game.arguments);
    Ran::from(game.folder.program("sh").args(["-c", &command, MINOS]))
}

fn ending(ran: &Ran) -> String {
    let result = ran.json();
    let Some(fault) = corpus::fault_in(&result) else {
        return "plays on".to_owned();
    };
    let [kind, message] = ["kind", "message"].map(|key| fault[key].as_str().unwrap());
    match kind {
        "fuel" | "memory" => kind.to_owned(),
        _ => format!("{kind}: {message:.80}"),
    }
}

fn check_endings(file: &str, lines: impl Iterator<Item = String>) {
    let pinned = Data::read_from(
        repo(&format!("tests/sandbox/endings/{file}.txt")).as_ref(),
        None,
    );
    snapbox::assert_data_eq!(lines.collect::<String>(), pinned.raw());
}

/// A body is tried in `step` and at top level.
fn check_bodies(suffix: &str) {
    let [in_step, at_top_level] = [Placing::InStep, Placing::AtTopLevel]
        .map(|placing| corpus::runaways(suffix, placing, FLAGS));
    let ending_once_begun = |game: &Game| {
        let ran = play(game);
        let ending = ending(&ran);
        let has_begun = ran.stderr.contains(READY) || ending.starts_with("load");
        assert!(
            has_begun,
            "{} ends before its last line: {ending}",
            game.name
        );
        ending
    };
    let line = |(one, other): (&Game, &Game)| {
        let (in_step, at_top_level) = std::thread::scope(|scope| {
            let beside = scope.spawn(|| ending_once_begun(other));
            (ending_once_begun(one), beside.join().unwrap())
        });
        if in_step == at_top_level {
            format!("{}: {in_step}\n", one.name)
        } else {
            format!(
                "{}: in step, {in_step}; at top level, {at_top_level}\n",
                one.name
            )
        }
    };
    check_endings(suffix, in_step.iter().zip(&at_top_level).map(line));
}

fn check_whole_plugins(file: &str, games: &[Game]) {
    let line = |game: &Game| format!("{}: {}\n", game.name, ending(&play(game)));
    check_endings(file, games.iter().map(line));
}

#[test]
fn lua() {
    check_bodies("lua");
}

#[test]
fn rhai() {
    check_bodies("rhai");
}

#[test]
fn wasm() {
    check_whole_plugins("wat", &corpus::runaways("wat", Placing::InStep, FLAGS));
}

#[test]
fn slow() {
    check_whole_plugins("slow", &corpus::slow_games());
}
