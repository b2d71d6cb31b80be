//! Whether a new version is better: both play the same trials, until that is clear.

use super::arena::{Arena, Attempt};
use super::sequential::{SequentialTest, Verdict};
use crate::contest::{Candidate, Pool, Trial};
use crate::error::Error;
use crate::referee::Worker;
use crate::sorting::Sorting;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

const MOST_REGRESSIONS: usize = 3;

/// The position of each version, in whatever has one thing for each.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// When a comparison stops.
#[derive(Clone, Copy)]
pub struct Stopping {
    pub most_pairs: u32,
    /// The chance of calling equals unequal.
    pub alpha: f64,
}

/// One trial, as both versions played it.
pub struct Pair {
    pub trial: Trial,
    /// How each version did.
    pub attempts: Vec<Attempt>,
}

impl Pair {
    pub fn gain(&self) -> f64 {
        self.attempts[NEW].score - self.attempts[OLD].score
    }
}

pub struct VersionComparison {
    pub pairs: Vec<Pair>,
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
    pub fn regressions(&self) -> Vec<&Pair> {
        let mut worst: Vec<_> = self.pairs.iter().filter(|pair| pair.gain() < 0.0).collect();
        worst.order_by(|one, other| one.gain().total_cmp(&other.gain()));
        // A strategy that draws no random numbers plays a fixed map alike on every seed.
        worst.dedup_by_key(|pair| {
            let scores = [OLD, NEW].map(|version| pair.attempts[version].score);
            (pair.trial.opponent, pair.trial.setting, scores)
        });
        worst.truncate(MOST_REGRESSIONS);
        worst
    }
}

/// Plays pairs until the test decides, or gives up. Pairs are judged in order, however they finish.
pub fn compare(
    arena: &Arena,
    versions: &[Candidate; 2],
    seed: &str,
    stopping: Stopping,
    pool: &mut Pool,
    progress: &dyn Fn(u64),
) -> Result<VersionComparison, Error> {
    let play = |worker: &mut Worker, (number, trial): (usize, Trial)| {
        let attempts = arena.attempts(&trial, versions, worker)?;
        Ok((number, Pair { trial, attempts }))
    };
    let mut judge = SequentialTest::new(stopping.alpha);
    let mut early = BTreeMap::new();
    let mut pairs = Vec::new();
    pool.map(
        arena.trials(seed, stopping.most_pairs).enumerate(),
        play,
        |batch| {
            early.extend(batch);
            while let Some(pair) = early.remove(&pairs.len()) {
                judge.add(pair.gain());
                pairs.push(pair);
                progress(1);
                if judge.verdict() != Verdict::Undecided {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(VersionComparison {
        pairs,
        verdict: judge.verdict(),
        interval: judge.interval(),
    })
}
