//! How well a puzzle tells better solvers from worse ones.
//!
//! Solvers are rated on the other puzzles alone. In each game of this one, a pair of them gives +1
//! if the better rated did better, −1 if it did worse, and 0 if their ratings or their results are
//! equal. The score is the mean. So noise, a puzzle that all solve alike and one that nobody solves
//! all score about 0.

use std::cmp::Reverse;

/// The score of a puzzle that broke the rules.
pub const FORFEIT: f64 = -1.0;

/// One solver, in one game of a puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    /// How it did on the other puzzles. Higher is better.
    pub rating: f64,
    /// How it did in this game. Higher is better.
    pub result: i64,
}

/// The score of one game, from −1 to 1. It is 0 with no pairs.
pub fn of_game(solvers: &[Solver]) -> f64 {
    // Ratings that agree to nine decimals are equal.
    let rounded = |solver: &Solver| ((solver.rating * 1e9).round() as i64, solver.result);
    let mut best_first: Vec<_> = solvers.iter().map(rounded).collect();
    best_first.sort_unstable_by_key(|&(rating, _)| Reverse(rating));
    let mut results_of_better: Vec<i64> = Vec::new();
    let mut balance = 0;
    for equals in best_first.chunk_by(|one, other| one.0 == other.0) {
        for &(_, own) in equals {
            let behind = results_of_better.partition_point(|&result| result < own);
            let not_ahead = results_of_better.partition_point(|&result| result <= own);
            balance += (results_of_better.len() - not_ahead) as i64 - behind as i64;
        }
        for &(_, own) in equals {
            let place = results_of_better.partition_point(|&result| result <= own);
            results_of_better.insert(place, own);
        }
    }
    let pairs = solvers.len() * solvers.len().saturating_sub(1) / 2;
    balance as f64 / pairs.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn solvers(pairs: &[(f64, i64)]) -> Vec<Solver> {
        let solver = |&(rating, result)| Solver { rating, result };
        pairs.iter().map(solver).collect()
    }

    #[test]
    fn ratings_that_agree_to_nine_decimals_are_equal() {
        assert_eq!(of_game(&solvers(&[(0.3, 1), (0.1 + 0.2, 2)])), 0.0);
        assert_eq!(of_game(&solvers(&[(0.3, 1), (0.300_000_01, 2)])), 1.0);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn the_sort_gives_what_trying_every_pair_does(field in prop::collection::vec((0..4i64, 0..4i64), 0..9)) {
            let mut signs = Vec::new();
            for (index, one) in field.iter().enumerate() {
                signs.extend(field[..index].iter().map(|other| (one.0 - other.0).signum() * (one.1 - other.1).signum()));
            }
            let expected = signs.iter().sum::<i64>() as f64 / signs.len().max(1) as f64;
            let field: Vec<_> = field.iter().map(|&(rating, result)| (rating as f64, result)).collect();
            prop_assert_eq!(of_game(&solvers(&field)), expected);
        }
    }
}
