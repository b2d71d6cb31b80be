//! CPU time, and the comparing of two times.

const ROUNDS: usize = 9;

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

/// Takes turns between the two, so that both meet the same noise, and prints the median of each and of their ratios.
pub fn compare(name: &str, target: Option<f64>, mut ours: impl FnMut() -> f64, mut limit: impl FnMut() -> f64) {
    let rounds: Vec<_> = (0..=ROUNDS).map(|_| [ours(), limit()]).skip(1).collect();
    let median = |pick: fn(&[f64; 2]) -> f64| {
        let mut values: Vec<_> = rounds.iter().map(pick).collect();
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    };
    let (ours, limit, ratio) =
        (median(|round| round[0]), median(|round| round[1]), median(|round| round[0] / round[1]));
    let verdict = target.map(|most| format!("at most {most}{}", if ratio > most { ": MISSED" } else { "" }));
    println!("  {name:<44} {:>10} / {:>10} = {ratio:5.2}  {}", shown(ours), shown(limit), verdict.unwrap_or_default());
}

pub fn shown(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, scale) = units.into_iter().find(|(_, scale)| seconds >= *scale).unwrap_or(("ns", 1e-9));
    format!("{:.1} {unit}", seconds / scale)
}
