//! Learns which periods this maze favours, and so guesses at the doors that are not yet proved.

use crate::chart::Chart;
use crate::door::{Door, lcm};
use crate::geometry::Rect;

/// Longer periods are counted as this one.
const LONGEST_COUNTED: usize = 255;
/// Divisors are listed for turns below this. A door first seen open later is taken at its word
/// until it opens again.
const TURNS_FACTORED: usize = 1 << 14;
const CELLS_SAMPLED: usize = 400;
/// Telling walls from slow doors takes several rounds to converge.
const ROUNDS: usize = 6;
/// The belief held before any evidence counts for this many doors.
const PRIOR_DOORS: f32 = 8.0;
/// A period this probable is treated as known.
const CONFIDENCE: f32 = 0.8;
/// The weight of the latest census in the settled shares.
const SETTLING: f32 = 0.25;
/// Sampling alone seldom makes a random maze's shares more uneven than this.
const MOST_UNEVENNESS: f32 = 0.012;

#[derive(Clone, Copy)]
pub enum Guess {
    Period(u32),
    /// The expected number of openings a turn; 0 for a proved wall.
    Rate(f32),
}

impl Guess {
    fn rate(self) -> f32 {
        match self {
            Self::Period(period) => 1.0 / period as f32,
            Self::Rate(rate) => rate,
        }
    }
}

/// A number for each period; index 0 stands for walls.
type ByPeriod = [f32; LONGEST_COUNTED + 1];

pub struct Census {
    max_period: u32,
    /// The counted periods that divide each turn, longest first.
    divisors: Vec<Vec<u8>>,
    /// The share of doors with each period.
    shares: ByPeriod,
    /// By the length of a shut run: the chance that a door shows one, and the rate of a door
    /// that has.
    run_chances: ByPeriod,
    run_rates: ByPeriod,
    /// How well touching doors agree: 1 if the slower alone decides a crossing, 0 if their periods
    /// are coprime.
    harmony: f32,
    /// The shares, averaged over the last few censuses.
    settled_shares: ByPeriod,
    looks_random: bool,
}

impl Census {
    pub fn new(max_period: u32) -> Self {
        let mut divisors = vec![Vec::new(); TURNS_FACTORED];
        for period in (1..=LONGEST_COUNTED.min(max_period as usize)).rev() {
            divisors
                .iter_mut()
                .step_by(period)
                .for_each(|list| list.push(period as u8));
        }
        let zeros = [0.0; _];
        let mut census = Self {
            max_period,
            divisors,
            shares: zeros,
            run_chances: zeros,
            run_rates: zeros,
            harmony: 0.5,
            settled_shares: zeros,
            looks_random: false,
        };
        census.adopt(zeros);
        census
    }

    /// Expectation-maximisation on a sample of the chart: each door is shared out among the periods
    /// that it could have. Counting proved doors alone would miss the slow ones and the walls.
    pub fn revise(&mut self, chart: &Chart, maze: Rect) {
        let (mut counts, mut runs): (ByPeriod, ByPeriod) = ([0.0; _], [0.0; _]);
        let (mut agreement, mut room_to_agree) = (0.5, 1.0);
        let area = chart.charted.area();
        for sample in 0..CELLS_SAMPLED.min(area) {
            // A large prime stride scatters the sample, so that it cannot fall in step with
            // a pattern.
            let cell = chart
                .charted
                .point((sample * 1_000_003 + chart.turn as usize) % area);
            let index = chart.window.index(cell);
            for (direction, door) in chart.cells[index].doors.iter().enumerate() {
                // The perimeter is shut in every maze, so it says nothing of this one.
                if !door.was_seen() || !maze.contains(cell.neighbour(direction)) {
                    continue;
                }
                if let Some(period) = door.proved_period() {
                    counts[LONGEST_COUNTED.min(period as usize)] += 1.0;
                    if let Some(other) = chart.touching(index, direction).proved_period() {
                        let if_coprime = 1.0 / period.min(other) as f32;
                        agreement +=
                            period.max(other) as f32 / lcm(period, other) as f32 - if_coprime;
                        room_to_agree += 1.0 - if_coprime;
                    }
                } else if door.opens_every == 0 {
                    runs[LONGEST_COUNTED.min(door.longest_run(chart.turn) as usize)] += 1.0;
                } else {
                    let total: f32 = self
                        .candidates(door, chart.turn)
                        .map(|period| self.shares[period])
                        .sum();
                    self.candidates(door, chart.turn)
                        .for_each(|period| counts[period] += self.shares[period] / total);
                }
            }
        }
        self.harmony = agreement / room_to_agree;
        for _ in 0..ROUNDS {
            self.adopt(self.with_runs_shared_out(counts, &runs));
        }
        for (settled, share) in self.settled_shares.iter_mut().zip(self.shares) {
            *settled += SETTLING * (share - *settled);
        }
        self.looks_random = unevenness(&self.settled_shares) < MOST_UNEVENNESS;
    }

    /// Whether walls and all periods are equally common, as they are when nobody designed the maze.
    pub fn looks_random(&self) -> bool {
        self.looks_random
    }

    /// A door of period n stays shut through k given turns with chance 1 - k/n, and a wall
    /// always does.
    fn with_runs_shared_out(&self, mut counts: ByPeriod, runs: &ByPeriod) -> ByPeriod {
        let (mut doors, mut turns) = (0.0, 0.0);
        for length in 0..=LONGEST_COUNTED {
            counts[length] += self.shares[length] * (doors - turns / length.max(1) as f32);
            let weight = runs[length] / self.run_chances[length];
            doors += weight;
            turns += weight * length as f32;
        }
        counts[0] += self.shares[0] * doors;
        counts
    }

    fn adopt(&mut self, mut counts: ByPeriod) {
        // The prior: a quarter as many walls as doors, and short periods likelier than long ones.
        counts[0] += PRIOR_DOORS / 4.0;
        for (period, count) in counts
            .iter_mut()
            .enumerate()
            .skip(1)
            .take(self.max_period as usize)
        {
            *count += PRIOR_DOORS * 4.0 / ((period + 4) * (period + 5)) as f32;
        }
        let total: f32 = counts.iter().sum();
        self.shares = counts.map(|count| count / total);

        // Sums of share, share/n and share/n² over the periods n that exceed the run.
        let mut longer = [0.0; 3];
        for length in (0..=LONGEST_COUNTED).rev() {
            let (run, share) = (length as f32, self.shares[length]);
            self.run_chances[length] = self.shares[0] + longer[0] - run * longer[1];
            self.run_rates[length] = (longer[1] - run * longer[2]) / self.run_chances[length];
            longer = [
                longer[0] + share,
                longer[1] + share / run,
                longer[2] + share / (run * run),
            ];
        }
    }

    /// The counted periods that fit a door which has been seen open.
    fn candidates(&self, door: &Door, turn: u32) -> impl Iterator<Item = usize> {
        let run = door.longest_run(turn) as usize;
        let divisors = self
            .divisors
            .get(door.opens_every as usize)
            .map_or(&[][..], Vec::as_slice);
        divisors
            .iter()
            .map(|&period| period as usize)
            .take_while(move |&period| period > run)
    }

    fn door(&self, door: &Door, turn: u32) -> Guess {
        if let Some(period) = door.proved_period() {
            return Guess::Period(period);
        }
        if door.opens_every == 0 {
            let run = door.longest_run(turn);
            // Until a wall is proved it keeps a little hope, or a maze of very slow doors would
            // have no route at all.
            let hope = if run < self.max_period {
                0.001 / (run + 1) as f32
            } else {
                0.0
            };
            return Guess::Rate(self.run_rates[LONGEST_COUNTED.min(run as usize)].max(hope));
        }
        let (mut total, mut rate, mut likeliest, mut top_share) = (0.0, 0.0, door.opens_every, 0.0);
        for period in self.candidates(door, turn) {
            let share = self.shares[period];
            total += share;
            rate += share / period as f32;
            if share > top_share {
                (likeliest, top_share) = (period as u32, share);
            }
        }
        if top_share >= CONFIDENCE * total {
            Guess::Period(likeliest)
        } else {
            Guess::Rate(rate / total)
        }
    }

    /// A guess at the crossing out of a cell, unless neither of its doors has been seen.
    pub fn crossing(&self, chart: &Chart, index: usize, direction: usize) -> Option<Guess> {
        let (near, far) = (
            &chart.cells[index].doors[direction],
            chart.touching(index, direction),
        );
        (near.was_seen() || far.was_seen()).then(|| {
            match (self.door(near, chart.turn), self.door(far, chart.turn)) {
                (Guess::Period(near), Guess::Period(far)) => Guess::Period(lcm(near, far)),
                (near, far) => Guess::Rate(self.joint_rate(near.rate(), far.rate())),
            }
        })
    }

    /// The rate of a crossing of which nothing has been seen.
    pub fn unseen_rate(&self) -> f32 {
        self.joint_rate(self.run_rates[0], self.run_rates[0])
    }

    fn joint_rate(&self, one: f32, other: f32) -> f32 {
        let (slower, faster) = if one < other {
            (one, other)
        } else {
            (other, one)
        };
        slower * (self.harmony + (1.0 - self.harmony) * faster)
    }
}

/// The chi-squared distance from equal shares for walls and every period up to some longest one.
/// That one is fitted, since the walker may be told too large an L.
fn unevenness(shares: &ByPeriod) -> f32 {
    let total: f32 = shares.iter().sum();
    let squares: f32 = shares.iter().map(|share| (share / total).powi(2)).sum();
    let (mut covered, mut least) = (0.0, f32::INFINITY);
    for (longest, share) in shares.iter().enumerate() {
        covered += share / total;
        least = least.min((longest + 1) as f32 * squares - 2.0 * covered + 1.0);
    }
    least
}
