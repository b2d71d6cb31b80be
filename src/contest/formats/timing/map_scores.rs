//! The scores of a contest in which maps have authors.
//!
//! A walker's game on its own map counts as its rivals' mean there, plus its mean margin over its
//! rivals in its other games. An author is in no mean of its map, so equal walkers tie.

use super::plan::TimingPlan;
use crate::contest::map_lines::{MapStanding, Visitor};
use crate::contest::measures::{Mark, Sheet};
use crate::contest::statistics::{self, SCORE_UNITS};
use crate::contest::summary::Ending;
use crate::sorting_score::{self, Solver};

pub struct Scores<'a> {
    sheet: &'a Sheet<'a>,
    /// The rounds that are not void.
    rounds: Vec<usize>,
    /// By round: the entry that brought its map, if that one plays.
    authors: Vec<Option<usize>>,
    /// By round and setting: the sum of the marks of all but the author.
    sums: Vec<Vec<u64>>,
    /// By entry.
    totals: Vec<Totals>,
}

/// What an entry has from some rounds.
#[derive(Clone, Default)]
struct Totals {
    /// The sum of its marks on others' maps.
    marks: u64,
    /// The sum of its margins there, and how many of those games had a rival to measure by.
    margins: f64,
    margin_count: usize,
    own_rounds: Vec<usize>,
    has_arrived: bool,
}

impl<'a> Scores<'a> {
    pub fn new(plan: &TimingPlan, sheet: &'a Sheet) -> Self {
        let all_rounds = 0..plan.map_count();
        let position = |author| sheet.names.iter().position(|name| *name == author);
        let mut scores = Self {
            sheet,
            rounds: all_rounds
                .clone()
                .filter(|&round| plan.counts(round))
                .collect(),
            authors: all_rounds
                .clone()
                .map(|round| position(plan.author(round)?))
                .collect(),
            sums: Vec::new(),
            totals: Vec::new(),
        };
        let sum = |round, setting| {
            scores
                .rivals(round)
                .map(|entry| scores.mark(round, entry, setting))
                .sum()
        };
        scores.sums = all_rounds
            .map(|round| {
                scores
                    .settings()
                    .map(|setting| sum(round, setting))
                    .collect()
            })
            .collect();
        scores.totals = (0..sheet.names.len())
            .map(|entry| scores.totals_in(&scores.rounds, entry))
            .collect();
        scores
    }

    fn settings(&self) -> std::ops::Range<usize> {
        0..self.sheet.numbering.settings
    }

    /// Everyone but the author.
    fn rivals(&self, round: usize) -> impl Iterator<Item = usize> {
        (0..self.sheet.names.len()).filter(move |&entry| self.authors[round] != Some(entry))
    }

    fn rival_count(&self, round: usize) -> usize {
        self.sheet.names.len() - usize::from(self.authors[round].is_some())
    }

    fn game(&self, round: usize, entry: usize, setting: usize) -> usize {
        self.sheet.numbering.number(round, &[entry], setting)
    }

    fn mark(&self, round: usize, entry: usize, setting: usize) -> u64 {
        self.sheet.marks[self.game(round, entry, setting)]
            .value
            .into()
    }

    fn totals_in(&self, rounds: &[usize], entry: usize) -> Totals {
        let mut totals = Totals::default();
        for &round in rounds {
            let ending = |setting| self.sheet.marks[self.game(round, entry, setting)].ending;
            totals.has_arrived |= self
                .settings()
                .any(|setting| ending(setting) == Ending::Arrived);
            if self.authors[round] == Some(entry) {
                totals.own_rounds.push(round);
                continue;
            }
            let others = self.rival_count(round) - 1;
            for setting in self.settings() {
                let own = self.mark(round, entry, setting);
                totals.marks += own;
                if others > 0 {
                    totals.margins +=
                        own as f64 - (self.sums[round][setting] - own) as f64 / others as f64;
                    totals.margin_count += 1;
                }
            }
        }
        totals
    }

    /// What a game on one's own map counts as. With no rival, it stands as it was played.
    fn in_place_of(&self, round: usize, entry: usize, setting: usize, totals: &Totals) -> u64 {
        let margin = totals.margins / totals.margin_count.max(1) as f64;
        match self.rival_count(round) {
            0 => self.mark(round, entry, setting),
            rivals => (self.sums[round][setting] as f64 / rivals as f64 + margin)
                .clamp(0.0, SCORE_UNITS)
                .round() as u64,
        }
    }

    /// Every game's mark as it counts in its walker's score.
    pub fn counted_marks(&self) -> Vec<Mark> {
        let mut marks = self.sheet.marks.to_vec();
        for (entry, totals) in self.totals.iter().enumerate() {
            for &round in &totals.own_rounds {
                for setting in self.settings() {
                    marks[self.game(round, entry, setting)].value =
                        self.in_place_of(round, entry, setting, totals) as u32;
                }
            }
        }
        marks
    }

    /// The score that an entry would have in the contest without one of its rivals' maps.
    fn rating_without(&self, round: usize, entry: usize) -> Option<f64> {
        let (all, here) = (&self.totals[entry], self.totals_in(&[round], entry));
        let rest = Totals {
            marks: all.marks - here.marks,
            margins: all.margins - here.margins,
            margin_count: all.margin_count - here.margin_count,
            ..Totals::default()
        };
        let own_games = all
            .own_rounds
            .iter()
            .flat_map(|&own| self.settings().map(move |setting| (own, setting)));
        let own: u64 = own_games
            .map(|(own, setting)| self.in_place_of(own, entry, setting, &rest))
            .sum();
        let games = (self.rounds.len() - 1) * self.settings().len();
        all.has_arrived
            .then(|| (rest.marks + own) as f64 / SCORE_UNITS / games.max(1) as f64)
    }

    /// A map's standing, but for its rank. One that is void has none.
    pub fn of_map(&self, round: usize) -> Option<MapStanding> {
        self.rounds.binary_search(&round).ok()?;
        let visitor = |entry| Visitor {
            entry,
            rating: self.rating_without(round, entry),
            scores: self
                .settings()
                .map(|setting| self.mark(round, entry, setting) as f64 / SCORE_UNITS)
                .collect(),
        };
        let mut visitors: Vec<_> = self.rivals(round).map(visitor).collect();
        visitors.sort_by(|one, other| {
            other
                .rating
                .unwrap_or(-1.0)
                .total_cmp(&one.rating.unwrap_or(-1.0))
        });
        let of_game = |setting| {
            let solver = |visitor: &Visitor| {
                let result = self.mark(round, visitor.entry, setting) as i64;
                visitor.rating.map(|rating| Solver { rating, result })
            };
            sorting_score::of_game(&visitors.iter().filter_map(solver).collect::<Vec<_>>())
        };
        let settings = self.settings().len() as f64;
        let total = self.sums[round].iter().sum::<u64>() as f64 / SCORE_UNITS;
        Some(MapStanding {
            rank: 0,
            score: statistics::rounded(self.settings().map(of_game).sum::<f64>() / settings),
            difficulty: (!visitors.is_empty())
                .then(|| statistics::rounded(1.0 - total / settings / visitors.len() as f64)),
            visitors,
        })
    }
}
