//! CPU time, and the comparing of two times.

use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 31;
const LEAST_TIME: Duration = Duration::from_secs(4);

/// The CPU seconds that this process spends on `work`.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    // SAFETY: all zeros is a valid `timespec`, and the pointer is to a live one.
    let now = || unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let start = now();
    let result = std::hint::black_box(work());
    let spent = now() - start;
    drop(result);
    spent
}

/// Takes turns between the two, and prints the round whose ratio is the median, then the quartiles.
/// A shared machine's speed comes and goes, so only times from the same round are compared.
pub fn compare(
    name: &str,
    target: Option<f64>,
    mut ours: impl FnMut() -> f64,
    mut limit: impl FnMut() -> f64,
) {
    let start = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < LEAST_ROUNDS || start.elapsed() < LEAST_TIME {
        rounds.push([ours(), limit()]);
    }
    let ratio_of = |[ours, limit]: [f64; 2]| ours / limit;
    rounds.sort_by(|&one, &other| ratio_of(one).total_cmp(&ratio_of(other)));
    let quartiles = [1, 2, 3].map(|quarter| rounds[rounds.len() * quarter / 4]);
    let ([ours, limit], [low, ratio, high]) = (quartiles[1].map(shown), quartiles.map(ratio_of));
    let verdict = target.map(|most| {
        format!(
            "at most {most}{}",
            if ratio > most { ": MISSED" } else { "" }
        )
    });
    let verdict = verdict.unwrap_or_default();
    println!(
        "  {name:<44} {ours:>10} / {limit:>10} = {ratio:5.2} ({low:.2} to {high:.2})  {verdict}"
    );
}

/// Gives the seconds that each of `more` turns adds to a game of one turn. `play` times a game of
/// so many turns.
pub fn per_turn(more: u32, mut play: impl FnMut(u32) -> f64) -> impl FnMut() -> f64 {
    move || {
        let one_turn = play(1);
        (play(more + 1) - one_turn) / f64::from(more)
    }
}

pub fn shown(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, scale) = units
        .into_iter()
        .find(|(_, scale)| seconds >= *scale)
        .unwrap_or(("ns", 1e-9));
    format!("{:.1} {unit}", seconds / scale)
}

/// Cores of a shared machine differ in speed, and bare Lua runs as a child process.
pub fn stay_on_one_core() {
    #[cfg(target_os = "linux")]
    // SAFETY: all zeros is an empty set, and the pointer is to a live one.
    unsafe {
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu().max(0) as usize, &mut cores);
        libc::sched_setaffinity(0, size_of_val(&cores), &cores);
    }
}
