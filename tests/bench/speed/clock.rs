//! CPU time, and the comparing of two times.

use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 7;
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

/// Takes turns between the two for a few seconds, and prints the quickest of each: a shared machine only adds time.
pub fn compare(name: &str, target: Option<f64>, mut ours: impl FnMut() -> f64, mut limit: impl FnMut() -> f64) {
    let (start, mut best, mut rounds) = (Instant::now(), [f64::MAX; 2], 0);
    while rounds < LEAST_ROUNDS || start.elapsed() < LEAST_TIME {
        (best, rounds) = ([best[0].min(ours()), best[1].min(limit())], rounds + 1);
    }
    let ([ours, limit], ratio) = (best, best[0] / best[1]);
    let verdict = target.map(|most| format!("at most {most}{}", if ratio > most { ": MISSED" } else { "" }));
    println!("  {name:<44} {:>10} / {:>10} = {ratio:5.2}  {}", shown(ours), shown(limit), verdict.unwrap_or_default());
}

/// Gives the seconds that each of `more` turns adds to a game of one turn. `play` times a game of so many turns.
pub fn per_turn(more: u32, mut play: impl FnMut(u32) -> f64) -> impl FnMut() -> f64 {
    // Subtracting anything but the quickest would flatter the result.
    let mut one_turn = (0..5).map(|_| play(1)).fold(f64::MAX, f64::min);
    move || {
        one_turn = one_turn.min(play(1));
        (play(more + 1) - one_turn) / f64::from(more)
    }
}

pub fn shown(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, scale) = units.into_iter().find(|(_, scale)| seconds >= *scale).unwrap_or(("ns", 1e-9));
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
