//! How much CPU time each entry's games take, so that slow entries can be played last.
//!
//! A contest is played in passes. Each has an allowance, and plays the entries whose games should
//! all fit in it. Time decides only when a game is played, and never how it goes.

use crate::text::{self, counted};
use std::fmt;
use std::time::Duration;

const FIRST_ALLOWANCE: Duration = Duration::from_secs(10);
/// Entries within this factor of the quickest that is left share a pass, and so share the
/// drawing of its maps.
const SPREAD: u32 = 4;
/// No entry is judged on less time than this. Its first game also pays for starting a worker, and
/// an entry that waits has no games with which to correct that.
const LEAST_EVIDENCE: Duration = Duration::from_millis(100);

/// What is known of every entry's speed, and the allowance of this pass.
pub struct Paces {
    /// The pace of each entry.
    paces: Vec<Pace>,
    allowance: Duration,
    /// The most that one entry may take in this sitting.
    entry_time: Option<Duration>,
}

#[derive(Default)]
struct Pace {
    games_left: usize,
    /// The CPU time that it has had, also in games that were given up.
    spent: Duration,
    games_played: u32,
    spent_on_those: Duration,
    /// The longest that one of its games ran before it was given up.
    longest_try: Duration,
    is_out_of_time: bool,
}

impl Pace {
    fn time_left(&self) -> Duration {
        let each = match self.games_played {
            0 => self.longest_try,
            games => self.spent_on_those / games,
        };
        match self.games_left {
            0 => Duration::ZERO,
            games => each.mul_f64(games as f64).max(self.longest_try),
        }
    }
}

/// What is left of one entry's games.
pub struct Outlook {
    pub name: String,
    pub games_left: usize,
    /// The CPU time that those should take.
    pub time_left: Duration,
    /// Whether the time is only a least value, since none of its games has ended.
    pub is_at_least: bool,
}

impl fmt::Display for Outlook {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let about = if self.is_at_least {
            "at least"
        } else {
            "about"
        };
        write!(
            out,
            "{}: {} left, {about} {} of CPU time",
            text::one_line(&self.name),
            counted(self.games_left, "game"),
            text::duration(self.time_left),
        )
    }
}

impl Paces {
    /// Starts with the number of games that each entry has left.
    pub fn new(games_left: Vec<usize>, entry_time: Option<Duration>) -> Self {
        let pace = |games_left| Pace {
            games_left,
            ..Pace::default()
        };
        Self {
            paces: games_left.into_iter().map(pace).collect(),
            allowance: FIRST_ALLOWANCE,
            entry_time,
        }
    }

    /// How long a game among these entries may run before it is given up. Gives `None` if it is not
    /// for this pass.
    pub fn limit(&self, cast: &[usize]) -> Option<Duration> {
        let mut limit = self.allowance;
        for pace in cast.iter().map(|&entry| &self.paces[entry]) {
            let is_slow = pace.spent >= LEAST_EVIDENCE && pace.time_left() > self.allowance;
            if pace.is_out_of_time || is_slow {
                return None;
            }
            limit = self
                .entry_time
                .map_or(limit, |most| limit.min(most.saturating_sub(pace.spent)));
        }
        Some(limit)
    }

    /// Notes a game that ended, with the time of each role.
    pub fn note_played(&mut self, cast: &[usize], times: &[Duration]) {
        for (&entry, &time) in cast.iter().zip(times) {
            let pace = &mut self.paces[entry];
            pace.games_left -= 1;
            pace.games_played += 1;
            pace.spent_on_those += time;
            self.charge(entry, time);
        }
    }

    /// Notes a game that was given up, with the time of each role.
    pub fn note_given_up(&mut self, cast: &[usize], times: &[Duration]) {
        for (&entry, &time) in cast.iter().zip(times) {
            self.paces[entry].longest_try = self.paces[entry].longest_try.max(time);
            self.charge(entry, time);
        }
    }

    fn charge(&mut self, entry: usize, time: Duration) {
        let pace = &mut self.paces[entry];
        pace.spent += time;
        pace.is_out_of_time = self.entry_time.is_some_and(|most| pace.spent >= most);
    }

    pub fn is_out_of_time(&self, entry: usize) -> bool {
        self.paces[entry].is_out_of_time
    }

    /// Raises the allowance, so that at least the quickest of these games is in the next pass.
    pub fn begin_next_pass(&mut self, casts: impl Iterator<Item = Vec<usize>>) {
        let slowest = |cast: Vec<usize>| {
            cast.iter()
                .map(|&entry| self.paces[entry].time_left())
                .max()
        };
        let least_needed = casts.filter_map(slowest).min().unwrap_or_default();
        self.allowance = least_needed.max(self.allowance).saturating_mul(SPREAD);
    }

    /// Lets every game run to its end. When no other entry waits, giving a game up would only
    /// waste its time.
    pub fn lift_allowance(&mut self) {
        self.allowance = Duration::MAX;
    }

    /// The CPU time that the sitting still needs.
    pub fn time_left(&self) -> Duration {
        let capped = |pace: &Pace| {
            let allowed = self
                .entry_time
                .map_or(Duration::MAX, |most| most.saturating_sub(pace.spent));
            pace.time_left().min(allowed)
        };
        self.paces.iter().map(capped).sum()
    }

    pub fn outlook(&self, entry: usize, name: &str) -> Outlook {
        let pace = &self.paces[entry];
        Outlook {
            name: name.to_owned(),
            games_left: pace.games_left,
            time_left: pace.time_left(),
            is_at_least: pace.games_played == 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn an_entry_that_proves_slow_waits_for_a_later_pass_and_the_slowest_for_the_last() {
        let mut paces = Paces::new(vec![101; 3], None);
        paces.note_played(&[0], &[Duration::from_millis(1)]);
        paces.note_played(&[1], &[seconds(1)]);
        paces.note_given_up(&[2], &[seconds(10)]);
        let playing = |paces: &Paces| [0, 1, 2].map(|entry| paces.limit(&[entry]).is_some());
        assert_eq!(playing(&paces), [true, false, false]);
        assert_eq!(
            [1, 2].map(|entry| paces.outlook(entry, "").time_left),
            [seconds(100), seconds(1010)]
        );
        paces.begin_next_pass([vec![1], vec![2]].into_iter());
        assert_eq!(playing(&paces), [true, true, false]);
        paces.begin_next_pass([vec![2]].into_iter());
        assert_eq!(playing(&paces), [true; 3]);
    }

    #[test]
    fn a_quick_entry_is_not_held_back_by_a_dear_first_game() {
        let mut paces = Paces::new(vec![25_000], None);
        paces.note_played(&[0], &[Duration::from_millis(4)]);
        for _ in 1..25_000 {
            assert!(paces.limit(&[0]).is_some());
            paces.note_played(&[0], &[Duration::from_micros(100)]);
        }
    }

    #[test]
    fn a_slow_rival_takes_nothing_of_an_entry_s_time() {
        let mut paces = Paces::new(vec![2; 3], Some(seconds(3)));
        paces.note_played(&[0, 1], &[Duration::ZERO, seconds(2)]);
        assert_eq!(
            [paces.limit(&[1, 0]), paces.limit(&[0, 2])],
            [Some(seconds(1)), Some(seconds(3))]
        );
        paces.note_given_up(&[1, 0], &[seconds(1), Duration::ZERO]);
        assert_eq!(
            [paces.limit(&[1, 0]), paces.limit(&[0, 2])],
            [None, Some(seconds(3))]
        );
    }
}
