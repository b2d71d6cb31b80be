//! The one scorer: duels, contests and practice all take their figures from here.
//!
//! Times are summed as whole half turns, so no figure depends on the order of the players. Each
//! figure takes a weight for every round, which is how a contest resamples its seeds.

use super::earlier_scores::{Rival, mean_over_best, separation};
use super::labyrinth::Outcome;
use crate::sorting_score::{self, Solver};
use std::cmp::Ordering;

/// How `eleusis` is worked out. Stored results keep the formula that they were made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formula {
    /// Version 1's formula ranks runners by mean time, and keepers by their rivals' mean time over
    /// the best rival's.
    MeanTime,
    /// Version 2's ranks runners by placing, and keepers by how much longer they hold the worse
    /// half of the runners than the better half.
    Halves,
    /// This ranks runners by placing, and keepers by the sorting score.
    #[default]
    Sorting,
}

/// One runner's result in one labyrinth.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub half_turns: u32,
    pub outcome: Outcome,
    /// Whether its fault is of the kind `load`. Only [`Formula::MeanTime`] asks.
    pub is_load_fault: bool,
}

/// Every runner's result in every rival's labyrinth, in every round.
pub struct Scorer<'a> {
    formula: Formula,
    players: usize,
    rounds: usize,
    /// Gives the result of a round, a runner and a keeper.
    run: &'a (dyn Fn(usize, usize, usize) -> Run + Sync),
    /// By player: the rivals that it has not played yet, in order. Each is measured by those that it has.
    unmet: &'a [Vec<usize>],
    /// The players that have figures. Every figure lists them in this order.
    ranked: Vec<usize>,
    /// The runners that placings and keepers are measured by.
    yardsticks: Vec<usize>,
    /// The keepers whose labyrinths runners are measured in.
    hosts: Vec<usize>,
    /// By keeper: how many of the yardsticks enter its labyrinth.
    visitors: Vec<usize>,
    /// By runner: how many labyrinths it is measured in.
    labyrinths: Vec<usize>,
    /// By player: whether its keeper scores nothing.
    has_forfeited: Vec<bool>,
    /// The time of each round, runner and keeper, with the keeper varying fastest.
    half_turns: Vec<u32>,
    /// What each player took from its races, with a row for each round.
    half_points: Vec<u32>,
    /// What each runner took from comparisons with the other runners, with a row for each round.
    half_wins: Vec<u32>,
    /// What each runner took from those in each labyrinth, with the keeper varying fastest.
    half_wins_in: Vec<u32>,
    /// Each runner's time in the labyrinths that it is measured in, with a row for each round.
    half_turns_in_all: Vec<u64>,
    /// By runner: how many comparisons with other runners it has in a round.
    comparisons: Vec<usize>,
    /// Each keeper's sorting score, with a row for each round.
    sorting_scores: Vec<f64>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        formula: Formula,
        players: usize,
        rounds: usize,
        run: &'a (dyn Fn(usize, usize, usize) -> Run + Sync),
    ) -> Self {
        Self::so_far(formula, players, rounds, run, &[])
    }

    /// The scorer of a field in which some pairs have not met.
    pub fn so_far(
        formula: Formula,
        players: usize,
        rounds: usize,
        run: &'a (dyn Fn(usize, usize, usize) -> Run + Sync),
        unmet: &'a [Vec<usize>],
    ) -> Self {
        let mut scorer = Self {
            formula,
            players,
            rounds,
            run,
            unmet,
            visitors: Vec::new(),
            labyrinths: Vec::new(),
            ranked: Vec::new(),
            yardsticks: Vec::new(),
            hosts: Vec::new(),
            has_forfeited: Vec::new(),
            half_turns: vec![0; rounds * players * players],
            half_points: vec![0; rounds * players],
            half_wins: vec![0; rounds * players],
            half_wins_in: vec![0; players * players],
            half_turns_in_all: vec![0; rounds * players],
            comparisons: vec![0; players],
            sorting_scores: vec![0.0; rounds * players],
        };
        match formula {
            Formula::MeanTime => scorer.leave_out_what_does_not_load(),
            _ => scorer.leave_out_what_is_dead(),
        }
        for player in 0..players {
            scorer
                .visitors
                .push(met(unmet, &scorer.yardsticks, player).count());
            scorer
                .labyrinths
                .push(met(unmet, &scorer.hosts, player).count());
        }
        for &runner in &scorer.yardsticks {
            let rivals =
                met(unmet, &scorer.hosts, runner).map(|keeper| scorer.visitors[keeper] - 1);
            scorer.comparisons[runner] = rivals.sum();
        }
        (0..rounds).for_each(|round| scorer.count_round(round));
        scorer.score_keepers();
        scorer
    }

    /// Whether any game between these runners and keepers is as `wanted`.
    fn any(&self, runners: &[usize], keepers: &[usize], wanted: impl Fn(Run) -> bool) -> bool {
        runners.iter().any(|&runner| {
            met(self.unmet, keepers, runner).any(|keeper| {
                (0..self.rounds).any(|round| wanted((self.run)(round, runner, keeper)))
            })
        })
    }

    fn leave_out_what_does_not_load(&mut self) {
        let all: Vec<_> = (0..self.players).collect();
        let load_fault = |outcome| move |run: Run| run.outcome == outcome && run.is_load_fault;
        let runs = |player| !self.any(&[player], &all, load_fault(Outcome::RunnerFault));
        let keeps = |player| !self.any(&all, &[player], load_fault(Outcome::KeeperFault));
        let mut ranked = those(&all, |player| runs(player) || keeps(player));
        if ranked.len() < 2 {
            ranked.clear();
        }
        let yardsticks = those(&ranked, runs);
        let faulted = |&keeper: &usize| self.any(&all, &[keeper], ends(Outcome::KeeperFault));
        self.has_forfeited = all.iter().map(faulted).collect();
        self.yardsticks = yardsticks;
        self.hosts.clone_from(&ranked);
        self.ranked = ranked;
    }

    /// What does not play must move nobody's figures: a runner that never arrives, a keeper
    /// that never sees a game out, and above all an entry whose runner never arrives and whose
    /// keeper faults.
    fn leave_out_what_is_dead(&mut self) {
        let all: Vec<_> = (0..self.players).collect();
        let arrives =
            |runner, keepers: &[usize]| self.any(&[runner], keepers, ends(Outcome::Escaped));
        let faults =
            |keeper, runners: &[usize]| self.any(runners, &[keeper], ends(Outcome::KeeperFault));
        let is_missing = |keeper| {
            let is_seen_out =
                |run: Run| matches!(run.outcome, Outcome::Escaped | Outcome::TurnLimit);
            faults(keeper, &all) && !self.any(&all, &[keeper], is_seen_out)
        };
        let arrivers = those(&all, |runner| arrives(runner, &all));
        let mut ranked = those(&all, |player| {
            arrivers.contains(&player) || !(is_missing(player) || faults(player, &arrivers))
        });
        if ranked.len() < 2 {
            ranked.clone_from(&all);
        }
        let yardsticks = those(&ranked, |runner| arrives(runner, &ranked));
        let hosts = those(&ranked, |keeper| !is_missing(keeper));
        let forfeits = |&keeper: &usize| !hosts.contains(&keeper) || faults(keeper, &yardsticks);
        self.has_forfeited = all.iter().map(forfeits).collect();
        self.yardsticks = yardsticks;
        self.hosts = hosts;
        self.ranked = ranked;
    }

    fn count_round(&mut self, round: usize) {
        let first = round * self.players;
        let time = |runner, keeper| (self.run)(round, runner, keeper).half_turns;
        for &own in &self.ranked {
            for rival in met(self.unmet, &self.ranked, own) {
                self.half_turns[(first + own) * self.players + rival] = time(own, rival);
                self.half_points[first + own] += half_points(time(own, rival), time(rival, own));
            }
            let times =
                met(self.unmet, &self.hosts, own).map(|keeper| u64::from(time(own, keeper)));
            self.half_turns_in_all[first + own] = times.sum();
        }
        for &keeper in &self.hosts {
            let runners = || met(self.unmet, &self.yardsticks, keeper);
            let mut times: Vec<_> = runners().map(|runner| time(runner, keeper)).collect();
            times.sort_unstable();
            for runner in runners() {
                let own = time(runner, keeper);
                let quicker = times.partition_point(|&other| other < own);
                let slower = times.len() - times.partition_point(|&other| other <= own);
                let equal = times.len() - 1 - quicker - slower;
                let half_wins = (2 * slower + equal) as u32;
                self.half_wins[first + runner] += half_wins;
                self.half_wins_in[runner * self.players + keeper] += half_wins;
            }
        }
    }

    /// The runners that a keeper is judged by, each with its placing in the other labyrinths, on
    /// all the seeds.
    pub fn rated_visitors(&self, keeper: usize) -> Vec<(usize, f64)> {
        if self.hosts.binary_search(&keeper).is_err() {
            return Vec::new();
        }
        let wins = halved_sums(&self.half_wins, &self.even_weights());
        let rating = |runner: usize| {
            let wins_here = f64::from(self.half_wins_in[runner * self.players + keeper]) / 2.0;
            match self.comparisons[runner] - (self.visitors[keeper] - 1) {
                0 => 0.5,
                elsewhere => (wins[runner] - wins_here) / (elsewhere * self.rounds) as f64,
            }
        };
        let runners = met(self.unmet, &self.yardsticks, keeper);
        runners.map(|runner| (runner, rating(runner))).collect()
    }

    /// A runner's placing in one labyrinth that it has met, if it is measured there.
    pub fn placing_in(&self, runner: usize, keeper: usize) -> Option<f64> {
        let is_measured = self.is_yardstick(runner) && self.hosts.binary_search(&keeper).is_ok();
        let others = self.visitors[keeper].saturating_sub(1);
        let wins = f64::from(self.half_wins_in[runner * self.players + keeper]) / 2.0;
        (is_measured && others > 0).then(|| wins / (others * self.rounds) as f64)
    }

    pub fn sorting_score(&self, round: usize, keeper: usize) -> f64 {
        self.sorting_scores[round * self.players + keeper]
    }

    fn score_keepers(&mut self) {
        for &keeper in &self.hosts {
            let rated = self.rated_visitors(keeper);
            for round in 0..self.rounds {
                let solver = |&(runner, rating)| Solver {
                    rating,
                    result: -i64::from((self.run)(round, runner, keeper).half_turns),
                };
                let solvers: Vec<_> = rated.iter().map(solver).collect();
                self.sorting_scores[round * self.players + keeper] =
                    sorting_score::of_game(&solvers);
            }
        }
    }

    pub fn formula(&self) -> Formula {
        self.formula
    }

    /// The weights under which every round counts once.
    pub fn even_weights(&self) -> Vec<u32> {
        vec![1; self.rounds]
    }

    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// Whether this runner is one of those that others are measured by.
    pub fn is_yardstick(&self, runner: usize) -> bool {
        self.yardsticks.binary_search(&runner).is_ok()
    }

    /// The races that `own` won, drew and lost against `rival`.
    pub fn races(&self, own: usize, rival: usize) -> [u32; 3] {
        let [mut won, mut drawn, mut lost] = [0; 3];
        for round in 0..self.rounds {
            let time = |runner, keeper| (self.run)(round, runner, keeper).half_turns;
            match time(own, rival).cmp(&time(rival, own)) {
                Ordering::Less => won += 1,
                Ordering::Equal => drawn += 1,
                Ordering::Greater => lost += 1,
            }
        }
        [won, drawn, lost]
    }

    pub fn mean_time_in(&self, runner: usize, keeper: usize) -> f64 {
        let runs = (0..self.rounds).map(|round| (self.run)(round, runner, keeper));
        runs.map(|run| f64::from(run.half_turns)).sum::<f64>() / 2.0 / self.rounds as f64
    }

    /// Each player's points: one for each race won, and a half for each drawn.
    pub fn points(&self, weights: &[u32]) -> Vec<f64> {
        let points = halved_sums(&self.half_points, weights);
        self.ranked.iter().map(|&player| points[player]).collect()
    }

    /// Each runner's mean time, over the labyrinths that runners are measured in.
    pub fn mean_times(&self, weights: &[u32]) -> Vec<f64> {
        let times = halved_sums(&self.half_turns_in_all, weights);
        let mean =
            |&runner: &usize| times[runner] / (self.labyrinths[runner].max(1) * self.rounds) as f64;
        self.ranked.iter().map(mean).collect()
    }

    /// The share of the other runners that each beats in the same labyrinth on the same seed.
    pub fn placings(&self, weights: &[u32]) -> Vec<f64> {
        let placings = self.placings_by_player(weights);
        self.ranked.iter().map(|&runner| placings[runner]).collect()
    }

    fn placings_by_player(&self, weights: &[u32]) -> Vec<f64> {
        let wins = halved_sums(&self.half_wins, weights);
        let mut placings = vec![0.0; self.players];
        for &runner in &self.yardsticks {
            placings[runner] = match self.comparisons[runner] {
                0 if self.yardsticks.len() == 1 => 1.0,
                0 => 0.5,
                met => wins[runner] / (met * self.rounds) as f64,
            };
        }
        placings
    }

    /// How well each keeper tells good runners from poor ones. The weights leave the runners'
    /// ratings as they are.
    pub fn keeper_scores(&self, weights: &[u32]) -> Vec<f64> {
        if self.formula != Formula::Sorting {
            return self.earlier_keeper_scores(weights);
        }
        let score = |&keeper: &usize| {
            let scores = self
                .sorting_scores
                .iter()
                .skip(keeper)
                .step_by(self.players);
            let weighted = scores
                .zip(weights)
                .map(|(score, &weight)| score * f64::from(weight));
            match self.has_forfeited[keeper] {
                true => sorting_score::FORFEIT,
                // Adding zero turns -0 into 0.
                false => weighted.sum::<f64>() / self.rounds as f64 + 0.0,
            }
        };
        self.ranked.iter().map(score).collect()
    }

    fn earlier_keeper_scores(&self, weights: &[u32]) -> Vec<f64> {
        let times = halved_sums(&self.half_turns, weights);
        let placings = self.placings_by_player(weights);
        let score = |&keeper: &usize| {
            let rival = |runner: usize| Rival {
                placing: placings[runner],
                time: times[runner * self.players + keeper],
            };
            let rivals: Vec<_> = met(self.unmet, &self.yardsticks, keeper)
                .map(rival)
                .collect();
            match self.formula {
                _ if self.has_forfeited[keeper] => 0.0,
                Formula::MeanTime => mean_over_best(&rivals),
                _ => separation(rivals),
            }
        };
        self.ranked.iter().map(score).collect()
    }
}

fn ends(outcome: Outcome) -> impl Fn(Run) -> bool {
    move |run| run.outcome == outcome
}

fn those(players: &[usize], wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    players
        .iter()
        .copied()
        .filter(|&player| wanted(player))
        .collect()
}

/// Those of `players` that `own` has played.
fn met<'a>(
    unmet: &'a [Vec<usize>],
    players: &'a [usize],
    own: usize,
) -> impl Iterator<Item = usize> + 'a {
    let unmet = unmet.get(own).map_or(&[][..], Vec::as_slice);
    let players = players.iter().copied();
    players.filter(move |player| *player != own && unmet.binary_search(player).is_err())
}

/// Sums each column of `halves`, which has a row for each round, under the rounds' weights. The
/// sums are in wholes.
fn halved_sums(halves: &[impl Into<u64> + Copy], weights: &[u32]) -> Vec<f64> {
    let mut sums = vec![0; halves.len() / weights.len()];
    for (row, &weight) in halves.chunks(sums.len().max(1)).zip(weights) {
        for (sum, &half) in sums.iter_mut().zip(row) {
            *sum += u64::from(weight) * half.into();
        }
    }
    sums.into_iter().map(|sum| sum as f64 / 2.0).collect()
}

/// What a time earns against a rival's: 2 if it is lower, 1 if it is equal, and otherwise 0.
pub fn half_points(own: u32, rival: u32) -> u32 {
    match own.cmp(&rival) {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const ROUNDS: usize = 2;

    /// Runs by round, runner and keeper, with many ties, time-outs and faults.
    fn fields() -> impl Strategy<Value = Vec<Vec<Vec<Run>>>> {
        let run = (0..12u32).prop_map(|draw| {
            let (half_turns, outcome) = match draw {
                0 => (3, Outcome::KeeperFault),
                1 => (24, Outcome::RunnerFault),
                2..6 => (22, Outcome::TurnLimit),
                _ => (2 * (draw - 5), Outcome::Escaped),
            };
            Run {
                half_turns,
                outcome,
                is_load_fault: false,
            }
        });
        (4..8usize).prop_flat_map(move |players| {
            let square =
                prop::collection::vec(prop::collection::vec(run.clone(), players), players);
            prop::collection::vec(square, ROUNDS)
        })
    }

    /// All four figures of each player, if it has any.
    fn figures(
        players: usize,
        run: &(dyn Fn(usize, usize, usize) -> Run + Sync),
    ) -> Vec<Option<[f64; 4]>> {
        let scorer = Scorer::new(Formula::Sorting, players, ROUNDS, run);
        let all = [
            Scorer::points,
            Scorer::mean_times,
            Scorer::placings,
            Scorer::keeper_scores,
        ]
        .map(|figure| figure(&scorer, &[1; ROUNDS]));
        let of = |player| {
            let place = scorer
                .ranked()
                .iter()
                .position(|&ranked| ranked == player)?;
            Some(all.each_ref().map(|figure| figure[place]))
        };
        (0..players).map(of).collect()
    }

    #[test]
    fn a_player_is_measured_by_the_rivals_that_it_has_met() {
        let run = |_, runner: usize, keeper: usize| {
            assert_ne!([runner.min(keeper), runner.max(keeper)], [0, 3]);
            Run {
                half_turns: 2 * (runner as u32 + 1),
                outcome: Outcome::Escaped,
                is_load_fault: false,
            }
        };
        let unmet = [vec![3], vec![], vec![], vec![0]];
        let scorer = Scorer::so_far(Formula::Sorting, 4, 1, &run, &unmet);
        assert_eq!(scorer.mean_times(&[1]), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(scorer.points(&[1]), [2.0, 2.0, 1.0, 0.0]);
        assert_eq!(scorer.placings(&[1]), [1.0, 0.75, 0.25, 0.0]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn no_figure_depends_on_the_order_of_the_players(field in fields(), shift in 1..4usize) {
            let players = field[0].len();
            let moved = |player: usize| players - 1 - (player + shift) % players;
            let before = figures(players, &|round, runner, keeper| field[round][runner][keeper]);
            let after = figures(players, &|round, runner, keeper| field[round][moved(runner)][moved(keeper)]);
            for (player, figures) in after.into_iter().enumerate() {
                prop_assert_eq!(figures, before[moved(player)]);
                prop_assert!(figures.into_iter().flatten().all(f64::is_finite));
            }
        }

        #[test]
        fn a_dead_entry_changes_no_figure(field in fields(), last_turn in 0..4u32) {
            let players = field[0].len();
            let before = figures(players, &|round, runner, keeper| field[round][runner][keeper]);
            let with_dead = |round: usize, runner: usize, keeper: usize| {
                let fault = |half_turns, outcome| Run { half_turns, outcome, is_load_fault: false };
                if keeper == players {
                    fault((2 * last_turn).saturating_sub(1), Outcome::KeeperFault)
                } else if runner == players {
                    fault(24, Outcome::RunnerFault)
                } else {
                    field[round][runner][keeper]
                }
            };
            prop_assert_eq!(figures(players + 1, &with_dead), [before, vec![None]].concat());
        }
    }
}
