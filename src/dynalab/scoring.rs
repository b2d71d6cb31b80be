//! The one scorer: duels, contests and practice all take their figures from here.
//!
//! Times are summed as whole half turns, so no figure depends on the order of the players. Each
//! figure takes a weight for every round, which is how a contest resamples its seeds.

use super::labyrinth::Outcome;
use std::cmp::Ordering;

/// How `eleusis` is worked out. Stored results keep the formula that they were made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formula {
    /// Version 1's formula ranks runners by mean time, and keepers by their rivals' mean time over
    /// the best rival's.
    MeanTime,
    /// This ranks runners by placing, and keepers by how well they tell good runners
    /// from poor ones.
    #[default]
    Placing,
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
    /// The players that have figures. Every figure lists them in this order.
    ranked: Vec<usize>,
    /// The runners that placings and keepers are measured by.
    yardsticks: Vec<usize>,
    /// The keepers whose labyrinths runners are measured in.
    hosts: Vec<usize>,
    /// By player: whether its keeper scores nothing.
    has_forfeited: Vec<bool>,
    /// The time of each round, runner and keeper, with the keeper varying fastest.
    half_turns: Vec<u32>,
    /// What each player took from its races, with a row for each round.
    half_points: Vec<u32>,
    /// What each runner took from comparisons with the other runners, with a row for each round.
    half_wins: Vec<u32>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        formula: Formula,
        players: usize,
        rounds: usize,
        run: &'a (dyn Fn(usize, usize, usize) -> Run + Sync),
    ) -> Self {
        let mut scorer = Self {
            formula,
            players,
            rounds,
            run,
            ranked: Vec::new(),
            yardsticks: Vec::new(),
            hosts: Vec::new(),
            has_forfeited: Vec::new(),
            half_turns: vec![0; rounds * players * players],
            half_points: vec![0; rounds * players],
            half_wins: vec![0; rounds * players],
        };
        match formula {
            Formula::MeanTime => scorer.leave_out_what_does_not_load(),
            Formula::Placing => scorer.leave_out_what_is_dead(),
        }
        (0..rounds).for_each(|round| scorer.count_round(round));
        scorer
    }

    /// Whether any game between these runners and keepers is as `wanted`.
    fn any(&self, runners: &[usize], keepers: &[usize], wanted: impl Fn(Run) -> bool) -> bool {
        runners.iter().any(|&runner| {
            others(keepers, runner).any(|keeper| {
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
            for rival in others(&self.ranked, own) {
                self.half_turns[(first + own) * self.players + rival] = time(own, rival);
                self.half_points[first + own] += half_points(time(own, rival), time(rival, own));
            }
        }
        for &keeper in &self.hosts {
            let runners = || others(&self.yardsticks, keeper);
            let mut times: Vec<_> = runners().map(|runner| time(runner, keeper)).collect();
            times.sort_unstable();
            for runner in runners() {
                let own = time(runner, keeper);
                let quicker = times.partition_point(|&other| other < own);
                let slower = times.len() - times.partition_point(|&other| other <= own);
                let equal = times.len() - 1 - quicker - slower;
                self.half_wins[first + runner] += (2 * slower + equal) as u32;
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
        let times = halved_sums(&self.half_turns, weights);
        let mean = |&runner: &usize| {
            let keepers = || others(&self.hosts, runner);
            let sum = keepers().fold(0.0, |sum, keeper| {
                sum + times[runner * self.players + keeper]
            });
            sum / (keepers().count().max(1) * self.rounds) as f64
        };
        self.ranked.iter().map(mean).collect()
    }

    /// The share of the other runners that each beats in the same labyrinth on the same seed.
    pub fn placings(&self, weights: &[u32]) -> Vec<f64> {
        let placings = self.placings_by_player(weights);
        self.ranked.iter().map(|&runner| placings[runner]).collect()
    }

    fn placings_by_player(&self, weights: &[u32]) -> Vec<f64> {
        let wins = halved_sums(&self.half_wins, weights);
        let visitors =
            |keeper: usize| self.yardsticks.len() - usize::from(self.is_yardstick(keeper));
        let mut placings = vec![0.0; self.players];
        for &runner in &self.yardsticks {
            let met: usize = others(&self.hosts, runner)
                .map(|keeper| visitors(keeper) - 1)
                .sum();
            placings[runner] = match met {
                0 if self.yardsticks.len() == 1 => 1.0,
                0 => 0.5,
                _ => wins[runner] / (met * self.rounds) as f64,
            };
        }
        placings
    }

    /// How well each keeper tells good runners from poor ones, or 0 if it has forfeited.
    pub fn keeper_scores(&self, weights: &[u32]) -> Vec<f64> {
        let times = halved_sums(&self.half_turns, weights);
        let placings = self.placings_by_player(weights);
        let score = |&keeper: &usize| {
            let rival = |runner: usize| Rival {
                placing: placings[runner],
                time: times[runner * self.players + keeper],
            };
            let rivals: Vec<_> = others(&self.yardsticks, keeper).map(rival).collect();
            match self.formula {
                _ if self.has_forfeited[keeper] => 0.0,
                Formula::MeanTime => mean_over_best(&rivals),
                Formula::Placing => separation(rivals),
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

fn others(players: &[usize], own: usize) -> impl Iterator<Item = usize> {
    players.iter().copied().filter(move |&player| player != own)
}

/// Sums each column of `halves`, which has a row for each round, under the rounds' weights. The
/// sums are in wholes.
fn halved_sums(halves: &[u32], weights: &[u32]) -> Vec<f64> {
    let mut sums = vec![0; halves.len() / weights.len()];
    for (row, &weight) in halves.chunks(sums.len().max(1)).zip(weights) {
        for (sum, &half) in sums.iter_mut().zip(row) {
            *sum += u64::from(weight) * u64::from(half);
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

/// A runner, as one keeper sees it.
pub struct Rival {
    pub placing: f64,
    /// Its time in this keeper's labyrinth.
    pub time: f64,
}

fn mean_over_best(rivals: &[Rival]) -> f64 {
    let times = || rivals.iter().map(|rival| rival.time);
    match times().reduce(f64::min) {
        Some(best) if best > 0.0 => times().sum::<f64>() / rivals.len() as f64 / best,
        _ => 0.0,
    }
}

/// The median time of the worse half of the rivals, over that of the better half. A middle one
/// is in neither.
pub fn separation(mut rivals: Vec<Rival>) -> f64 {
    if rivals.len() < 2 {
        return 1.0;
    }
    rivals.sort_by(|one, other| one.placing.total_cmp(&other.placing));
    let worse = median_of_first_half(&rivals);
    rivals.reverse();
    worse / median_of_first_half(&rivals)
}

/// The median time of the first half of the rivals. Those that tie for the half's last places share
/// them equally, so that their order cannot matter.
fn median_of_first_half(rivals: &[Rival]) -> f64 {
    let places = rivals.len() / 2;
    let is_on_the_edge = |rival: &&Rival| rival.placing == rivals[places - 1].placing;
    let inside = rivals.iter().take_while(|rival| !is_on_the_edge(rival));
    let on_the_edge = rivals.iter().filter(is_on_the_edge);
    // Weights are in parts of a place, with one part for each rival on the edge.
    let parts = on_the_edge.clone().count();
    let shared_places = places - inside.clone().count();
    let mut weighted: Vec<_> = inside.map(|rival| (rival.time, parts)).collect();
    weighted.extend(on_the_edge.map(|rival| (rival.time, shared_places)));
    weighted.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let time_at = |part: usize| {
        let mut passed = 0;
        let found = weighted.iter().find(|(_, weight)| {
            passed += weight;
            passed > part
        });
        found.map_or(0.0, |&(time, _)| time)
    };
    let total = places * parts;
    f64::midpoint(time_at((total - 1) / 2), time_at(total / 2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rivals(pairs: &[(f64, f64)]) -> Vec<Rival> {
        let rival = |&(placing, time)| Rival { placing, time };
        pairs.iter().map(rival).collect()
    }

    #[test]
    fn separation_divides_the_medians_of_the_halves_and_skips_the_middle() {
        let five = [
            (0.9, 2.0),
            (0.7, 4.0),
            (0.5, 99.0),
            (0.3, 10.0),
            (0.1, 20.0),
        ];
        assert_eq!(separation(rivals(&five)), 15.0 / 3.0);
    }

    #[test]
    fn rivals_that_tie_across_the_middle_count_in_both_halves() {
        assert_eq!(
            separation(rivals(&[(0.5, 1.0), (0.5, 9.0), (0.5, 4.0)])),
            1.0
        );
        // Each half has one whole place, and two halves of one.
        let four = [(0.9, 2.0), (0.5, 4.0), (0.5, 8.0), (0.1, 16.0)];
        assert_eq!(separation(rivals(&four)), 12.0 / 3.0);
    }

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
        let scorer = Scorer::new(Formula::Placing, players, ROUNDS, run);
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
