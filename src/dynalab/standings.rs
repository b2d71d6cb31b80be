//! The standings of a duel.

use super::rules::{Rules, Scoring};
use super::scoring::{Formula, Scorer};
use serde::{Deserialize, Serialize};

/// One player's line in the standings of a duel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub player: String,
    /// Its points: one for each race won, and a half for each drawn.
    pub points: f64,
    /// Under `eleusis`: the share of the other runners that it beats in the same labyrinth on
    /// the same seed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner_placing: Option<f64>,
    /// Under `eleusis`: the runner's mean time. Lower is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner_mean_time: Option<f64>,
    /// Under `eleusis`: how well the keeper tells good runners from poor ones, from −1 to 1.
    /// Replays of versions 1 and 2 keep their own scales.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keeper_score: Option<f64>,
}

impl Standing {
    /// Whether the two differ only as sums taken in another order may.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let figures = |line: &Self| {
            [
                Some(line.points),
                line.runner_placing,
                line.runner_mean_time,
                line.keeper_score,
            ]
        };
        let agree = |pair| match pair {
            (Some(one), Some(other)) => f64::abs(one - other) <= 1e-12 * f64::abs(one).max(1.0),
            (one, other) => one == other,
        };
        self.player == other.player && figures(self).into_iter().zip(figures(other)).all(agree)
    }
}

/// Ranks the players, best first. Those that the scorer leaves out come last, with no points and
/// no other figure.
pub fn standings(names: &[String], scorer: &Scorer, rules: &Rules) -> Vec<Standing> {
    let weights = scorer.even_weights();
    let is_eleusis = rules.scoring_for(scorer.ranked().len()) == Scoring::Eleusis;
    let has_placings = is_eleusis && scorer.formula() != Formula::MeanTime;
    let points = scorer.points(&weights);
    let placings = scorer.placings(&weights);
    let mean_times = scorer.mean_times(&weights);
    let keeper_scores = scorer.keeper_scores(&weights);
    let line = |(player, name): (usize, &String)| {
        let place = scorer.ranked().binary_search(&player).ok();
        let figure =
            |figures: &[f64], applies: bool| place.filter(|_| applies).map(|place| figures[place]);
        let standing = Standing {
            player: name.clone(),
            points: figure(&points, true).unwrap_or(0.0),
            runner_placing: figure(&placings, has_placings),
            runner_mean_time: figure(&mean_times, is_eleusis),
            keeper_score: figure(&keeper_scores, is_eleusis),
        };
        let merit = match (standing.runner_placing, standing.runner_mean_time) {
            _ if place.is_none() => f64::NEG_INFINITY,
            (Some(placing), _) => placing,
            (None, Some(time)) => -time,
            (None, None) => standing.points,
        };
        (merit, standing)
    };
    let mut lines: Vec<_> = names.iter().enumerate().map(line).collect();
    lines.sort_by(|(merit, one), (other_merit, other)| {
        other_merit
            .total_cmp(merit)
            .then_with(|| one.player.cmp(&other.player))
    });
    lines.into_iter().map(|(_, standing)| standing).collect()
}
