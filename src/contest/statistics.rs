//! Ranks and bootstrap intervals.

use crate::seed::Stream;
use serde::Serialize;

const RESAMPLES: usize = 1000;
/// How many resamples fall off each end of a 95% interval.
const TAIL: usize = RESAMPLES / 40;

/// A value, its 95% interval and its rank among its fellows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub value: f64,
    /// The ends of the interval. A single round gives none.
    pub interval: Option<[f64; 2]>,
    pub rank: usize,
}

/// Rounds to the six places that results show. Ranks go by this, so values that look
/// equal are tied.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 1e6).round() / 1e6 + 0.0
}

/// Which end of a scale is the good one.
#[derive(Clone, Copy, PartialEq)]
pub enum Better {
    Higher,
    Lower,
}

/// Ranks what `measure` gives when every round counts once. The intervals come from
/// resampling whole rounds, since games on one seed are not independent; `measure` is told
/// how often each round counts.
pub fn figures(rounds: usize, better: Better, measure: impl Fn(&[u32]) -> Vec<f64>) -> Vec<Figure> {
    let mut weights = vec![1; rounds];
    let values: Vec<_> = measure(&weights).into_iter().map(rounded).collect();
    let mut samples = vec![Vec::new(); values.len()];
    let mut stream = Stream::new("", "bootstrap");
    let resamples = if rounds > 1 { RESAMPLES } else { 0 };
    for _ in 0..resamples {
        weights.fill(0);
        for _ in 0..rounds {
            weights[stream.below(rounds as u64) as usize] += 1;
        }
        for (sample, value) in samples.iter_mut().zip(measure(&weights)) {
            sample.push(value);
        }
    }
    let figure = |(&value, mut sample): (&f64, Vec<f64>)| {
        let nth = |place| rounded(*sample.select_nth_unstable_by(place, f64::total_cmp).1);
        let interval = (rounds > 1).then(|| [TAIL, RESAMPLES - 1 - TAIL].map(nth));
        let is_ahead = |&&other: &&f64| match better {
            Better::Higher => other > value,
            Better::Lower => other < value,
        };
        Figure {
            value,
            interval,
            rank: values.iter().filter(is_ahead).count() + 1,
        }
    };
    values.iter().zip(samples).map(figure).collect()
}

/// Sums each run of `run` neighbouring columns of `cells`, which has a row for each round, under
/// the rounds' weights.
fn weighted_sums(cells: &[u32], weights: &[u32], run: usize) -> Vec<u64> {
    let columns = cells.len() / weights.len();
    let mut sums = vec![0; columns / run];
    let rows = cells.chunks(columns.max(1)).zip(weights);
    for (row, &weight) in rows.filter(|(_, weight)| **weight > 0) {
        for (sum, cells) in sums.iter_mut().zip(row.chunks(run)) {
            *sum += u64::from(weight) * cells.iter().map(|&cell| u64::from(cell)).sum::<u64>();
        }
    }
    sums
}

/// Scores from 0 to 1 are summed as whole numbers of this many to the unit, so that the order of a
/// sum cannot matter.
pub const SCORE_UNITS: f64 = 1e9;

pub fn score_units(score: f64) -> u32 {
    (score * SCORE_UNITS).round() as u32
}

/// The mean score of each competitor, who has `run` neighbouring cells in each round.
pub fn mean_scores(cells: &[u32], rounds: usize, run: usize) -> Vec<Figure> {
    let mean = |sum: u64| sum as f64 / SCORE_UNITS / (rounds * run) as f64;
    figures(rounds, Better::Higher, |weights| {
        weighted_sums(cells, weights, run)
            .into_iter()
            .map(mean)
            .collect()
    })
}

/// The median of each series, which has a value in each round.
pub fn medians(series: &[Vec<f64>], rounds: usize, better: Better) -> Vec<Figure> {
    let median = |values: &Vec<f64>, weights: &[u32]| {
        let copies = |(&value, &weight): (&f64, &u32)| std::iter::repeat_n(value, weight as usize);
        let mut sample: Vec<_> = values.iter().zip(weights).flat_map(copies).collect();
        sample.sort_unstable_by(f64::total_cmp);
        f64::midpoint(sample[(rounds - 1) / 2], sample[rounds / 2])
    };
    figures(rounds, better, |weights| {
        series
            .iter()
            .map(|values| median(values, weights))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_the_next_is_skipped() {
        let ranks = |better| {
            figures(1, better, |_| vec![0.5, 0.1 + 0.2, 0.3, 0.1])
                .iter()
                .map(|each| each.rank)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (ranks(Better::Higher), ranks(Better::Lower)),
            (vec![1, 2, 2, 4], vec![4, 2, 2, 1])
        );
    }

    #[test]
    fn the_interval_of_a_fair_coin_is_the_textbook_one() {
        let tosses: Vec<_> = (0..400)
            .map(|toss| score_units(f64::from(toss % 2)))
            .collect();
        let Figure {
            value, interval, ..
        } = mean_scores(&tosses, 400, 1)[0];
        let [low, high] = interval.unwrap();
        // 1.96 standard errors of 0.025.
        assert!(
            value == 0.5 && (low - 0.451).abs() < 0.006 && (high - 0.549).abs() < 0.006,
            "{low} to {high}"
        );
    }
}
