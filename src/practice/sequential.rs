//! A test of a mean difference that may be looked at after every pair of games.
//!
//! To rule out that the mean is at most `m`, bet a share of a purse, pair after pair, on the
//! difference being above `m`. If the mean is at most `m` the purse is a non-negative
//! supermartingale, so by Ville's inequality the chance that it ever grows 2/α times is at most
//! α/2. The same is done downward. This assumes only that pairs are independent draws with
//! differences from -1 to 1, so it needs no variance and has no trouble with all wins or all ties.

use serde::Serialize;

/// A small stake suits noisy differences and a large one steady ones, so the purse is split
/// among several.
const STAKES: [f64; 5] = [0.1, 0.3, 0.6, 0.85, 0.97];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
}

/// The differences so far, and the two bets on their mean.
pub struct SequentialTest {
    /// The chance of ever calling equals unequal.
    alpha: f64,
    differences: Vec<f64>,
    /// The bet that the mean is above 0.
    upward: Purse,
    /// The bet that it is below.
    downward: Purse,
}

/// The logarithm of each stake's growth.
#[derive(Clone, Copy, Default)]
struct Purse([f64; STAKES.len()]);

impl Purse {
    /// Settles one bet that the difference is above `mean`.
    fn bet(&mut self, difference: f64, mean: f64) {
        let gain = (difference - mean) / (1.0 + mean);
        for (growth, stake) in self.0.iter_mut().zip(STAKES) {
            *growth += libm::log1p(stake * gain);
        }
    }

    fn has_won(&self, alpha: f64) -> bool {
        let total: f64 = self.0.iter().map(|&growth| libm::exp(growth)).sum();
        total / STAKES.len() as f64 >= 2.0 / alpha
    }
}

impl SequentialTest {
    pub fn new(alpha: f64) -> Self {
        Self {
            alpha,
            differences: Vec::new(),
            upward: Purse::default(),
            downward: Purse::default(),
        }
    }

    pub fn add(&mut self, difference: f64) {
        self.differences.push(difference);
        self.upward.bet(difference, 0.0);
        self.downward.bet(-difference, 0.0);
    }

    pub fn verdict(&self) -> Verdict {
        if self.upward.has_won(self.alpha) {
            Verdict::Better
        } else if self.downward.has_won(self.alpha) {
            Verdict::Worse
        } else {
            Verdict::Undecided
        }
    }

    /// The means that have not been ruled out. It holds with confidence 1 - α wherever the
    /// test was stopped.
    pub fn interval(&self) -> [f64; 2] {
        [self.highest_ruled_out(1.0), -self.highest_ruled_out(-1.0)]
    }

    /// Finds by bisection the highest mean that is too low for the differences, each
    /// multiplied by `sign`.
    fn highest_ruled_out(&self, sign: f64) -> f64 {
        let mut ruled_out = -1.0;
        let mut possible = 1.0;
        for _ in 0..32 {
            let middle = f64::midpoint(ruled_out, possible);
            let mut purse = Purse::default();
            for difference in &self.differences {
                purse.bet(sign * difference, middle);
            }
            if purse.has_won(self.alpha) {
                ruled_out = middle;
            } else {
                possible = middle;
            }
        }
        ruled_out
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Stream;

    fn run(most: usize, mut draw: impl FnMut() -> f64) -> SequentialTest {
        let mut test = SequentialTest::new(0.05);
        while test.verdict() == Verdict::Undecided && test.differences.len() < most {
            test.add(draw());
        }
        test
    }

    #[test]
    fn all_wins_all_losses_and_all_ties_end_with_a_finite_interval_around_the_truth() {
        for (difference, verdict) in [
            (1.0, Verdict::Better),
            (-1.0, Verdict::Worse),
            (0.0, Verdict::Undecided),
        ] {
            let test = run(200, || difference);
            let [low, high] = test.interval();
            assert_eq!(test.verdict(), verdict);
            assert!(
                -1.0 <= low && low <= difference && difference <= high && high <= 1.0,
                "{low} to {high}"
            );
            assert_eq!(low > 0.0 || high < 0.0, verdict != Verdict::Undecided);
        }
    }

    #[test]
    fn equals_are_called_unequal_no_more_often_than_stated() {
        // A coin, a spread, and many small gains that one rare disaster cancels.
        let draws: [fn(&mut Stream) -> f64; 3] = [
            |stream| if stream.chance(0.5) { 1.0 } else { -1.0 },
            |stream| stream.below(2001) as f64 / 1000.0 - 1.0,
            |stream| {
                if stream.chance(1.0 / 21.0) {
                    -1.0
                } else {
                    0.05
                }
            },
        ];
        for draw in draws {
            let mut stream = Stream::new("1", "equals");
            let alarms = (0..2000)
                .filter(|_| run(400, || draw(&mut stream)).verdict() != Verdict::Undecided)
                .count();
            assert!((1..=100).contains(&alarms), "{alarms} of 2000");
        }
    }

    #[test]
    fn a_real_gain_is_found_early_and_lies_in_the_interval() {
        let mut stream = Stream::new("1", "gain");
        let tests: Vec<_> = (0..200)
            .map(|_| run(200, || stream.below(601) as f64 / 1000.0 - 0.2))
            .collect();
        assert!(
            tests
                .iter()
                .all(|test| test.verdict() == Verdict::Better && test.differences.len() < 150)
        );
        let covering = tests
            .iter()
            .map(SequentialTest::interval)
            .filter(|[low, high]| (low..=high).contains(&&0.1));
        assert!(covering.count() >= 190);
    }
}
