//! Rhai's kernels by callgrind's count. One turn of them is so long that a shared machine changes speed within it.

use crate::bare;
use crate::scripts::{KERNELS, game, kernel};
use crate::support::{Folder, Ran};
use minos::Language;

/// Makes this program play one turn of the script that follows: `minos SCRIPT` or `bare SCRIPT`.
pub const ONE_TURN: &str = "--one-turn";

pub fn one_turn(side: &str, source: &str) {
    if side == "bare" {
        bare::timer(Language::Rhai, source.as_bytes(), 1)();
    } else {
        let mut game = game(Language::Rhai, source.as_bytes(), 5);
        game.rules.max_turns = 1;
        assert_eq!(game.play().unwrap().record.fault, None);
    }
}

fn count(side: &str, source: &str) -> f64 {
    let folder = Folder::new();
    let mut valgrind = folder.program("valgrind");
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=counts"]).arg(std::env::current_exe().unwrap());
    Ran::from(valgrind.args([ONE_TURN, side, source])).expect(0, &[]);
    folder.read("counts").lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok()).unwrap()
}

pub fn rhai_kernels() {
    if std::process::Command::new("valgrind").arg("--version").output().is_err() {
        return println!("  skipped: there is no valgrind");
    }
    let counts = |source: &str| ["minos", "bare"].map(|side| count(side, source));
    let idle = counts(&format!("{}\nfn step() {{ -1 }}", include_str!("kernels.rhai")));
    for (name, result) in KERNELS {
        let whole = counts(&String::from_utf8(kernel(Language::Rhai, name, result)).unwrap());
        let [ours, limit] = [0, 1].map(|side| (whole[side] - idle[side]) / 1e6);
        let (label, ratio) = (format!("{name} in Rhai / bare"), ours / limit);
        let missed = if ratio > 1.2 { ": MISSED" } else { "" };
        println!("  {label:<44} {ours:>9.0}M / {limit:>9.0}M = {ratio:5.2}  at most 1.2{missed}");
    }
}
