//! Whether a new version is better: both play the same trials, until that is clear.

use super::repeats::Repeats;
use super::sequential::{SequentialTest, Verdict};
use super::series::{PlayedTrial, Series};
use crate::error::Error;
use crate::referee::Pool;
use std::cmp::Ordering;

pub const DEFAULT_PAIRS: u32 = 200;
pub const DEFAULT_ALPHA: f64 = 0.05;
const MOST_REGRESSIONS: usize = 3;

/// The position of each version, in whatever has one thing for each.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

impl PlayedTrial {
    /// How much the new version gained on the old, in a trial of those two.
    pub fn gain(&self) -> f64 {
        self.attempts[NEW].score - self.attempts[OLD].score
    }
}

pub struct VersionComparison {
    pub pairs: Vec<PlayedTrial>,
    /// Whether the pairs are all that the rules hold, so that their figures are exact.
    pub is_exact: bool,
    /// The verdict on the new version.
    pub verdict: Verdict,
    /// The interval of the mean difference in score, new less old.
    pub interval: [f64; 2],
}

impl VersionComparison {
    /// The new version's wins, losses and ties.
    pub fn tally(&self) -> [usize; 3] {
        let count = |order| {
            self.pairs
                .iter()
                .filter(|pair| pair.gain().total_cmp(&0.0) == order)
                .count()
        };
        [Ordering::Greater, Ordering::Less, Ordering::Equal].map(count)
    }

    pub fn mean(&self, version: usize) -> f64 {
        let scores = self.pairs.iter().map(|pair| pair.attempts[version].score);
        scores.sum::<f64>() / self.pairs.len().max(1) as f64
    }

    /// How many trials a version faulted in.
    pub fn faults(&self, version: usize) -> usize {
        self.pairs
            .iter()
            .filter(|pair| pair.attempts[version].has_faulted)
            .count()
    }

    /// The few pairs in which the new version lost most.
    pub fn regressions(&self) -> Vec<&PlayedTrial> {
        let mut worst: Vec<_> = self.pairs.iter().filter(|pair| pair.gain() < 0.0).collect();
        worst.sort_by(|one, other| one.gain().total_cmp(&other.gain()));
        worst.truncate(MOST_REGRESSIONS);
        worst
    }
}

/// Plays every pair, if the rules hold few. Otherwise it plays until the test decides or gives up,
/// and counts none that is among `repeats`. `alpha` is the chance of calling equals unequal.
pub fn compare(
    series: &Series,
    alpha: f64,
    mut repeats: Repeats,
    pool: &Pool,
    progress: &dyn Fn(u64),
) -> Result<VersionComparison, Error> {
    let mut judge = SequentialTest::new(alpha);
    let mut pairs = Vec::new();
    let mut take = |pair: PlayedTrial| {
        judge.add(pair.gain());
        pairs.push(pair);
        progress(1);
        judge.verdict() == Verdict::Undecided
    };
    let whole = if repeats.is_empty() {
        series.whole(pool)?
    } else {
        None
    };
    let is_exact = whole.is_some() && !(series.is_out_of_time)();
    match whole {
        Some(all) => all.into_iter().for_each(|pair| _ = take(pair)),
        None => series.sample(&mut repeats, pool, &mut take)?,
    }
    Ok(VersionComparison {
        pairs,
        is_exact,
        verdict: judge.verdict(),
        interval: judge.interval(),
    })
}
