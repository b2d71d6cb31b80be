//! The figures that lie closest to their targets, by callgrind's count, which a busy machine
//! does not change.

use crate::bare;
use crate::scripts::{KERNELS, game, kernel};
use crate::support::{Folder, Ran};
use minos::Language;

/// Makes this program play a script and no more. `minos` or `bare`, the file and the number
/// of turns follow.
pub const PLAY: &str = "--play";

pub fn play(side: &str, file: &str, turns: u32) {
    let language = if file == "rhai" {
        Language::Rhai
    } else {
        Language::Wasm
    };
    let source = std::fs::read(file).unwrap();
    if side == "bare" {
        bare::timer(language, &source, turns)();
    } else {
        let mut game = game(language, &source, 150);
        game.rules.max_turns = turns;
        assert_eq!(game.play().unwrap().record.fault, None);
    }
}

/// In Minos, and bare.
fn counts(file: &str, source: &[u8], turns: u32) -> [f64; 2] {
    ["minos", "bare"].map(|side| {
        let folder = Folder::new();
        let mut valgrind = folder.write(file, source).program("valgrind");
        valgrind
            .args(["--tool=callgrind", "--callgrind-out-file=counts"])
            .arg(std::env::current_exe().unwrap());
        Ran::from(valgrind.args([PLAY, side, file, &turns.to_string()])).expect(0, &[]);
        folder
            .read("counts")
            .lines()
            .find_map(|line| line.strip_prefix("summary: ")?.parse().ok())
            .unwrap()
    })
}

fn report(name: &str, most: f64, whole: [f64; 2], start: [f64; 2]) {
    let [ours, limit] = [0, 1].map(|side| (whole[side] - start[side]) / 1e6);
    let missed = if ours / limit > most { ": MISSED" } else { "" };
    println!(
        "  {name:<44} {ours:>9.0}M / {limit:>9.0}M = {:5.2}  at most {most}{missed}",
        ours / limit
    );
}

pub fn run() {
    if std::process::Command::new("valgrind")
        .arg("--version")
        .output()
        .is_err()
    {
        return println!("  skipped: there is no valgrind");
    }
    let in_wasm = |name: &str, most, source: &[u8]| {
        report(
            name,
            most,
            counts("wasm", source, 101),
            counts("wasm", source, 1),
        )
    };
    let idle = counts(
        "rhai",
        concat!(include_str!("kernels.rhai"), "fn step() { -1 }").as_bytes(),
        1,
    );
    for (name, result) in KERNELS {
        report(
            &format!("{name} in Rhai / bare"),
            1.2,
            counts("rhai", &kernel(Language::Rhai, name, result), 1),
            idle,
        );
        in_wasm(
            &format!("{name} in Wasm / bare"),
            1.2,
            &kernel(Language::Wasm, name, result),
        );
    }
    in_wasm(
        "door() in Wasm / an empty function",
        2.0,
        include_bytes!("doors.wat"),
    );
}
