//! A series of trials that several candidates play alike, in which no game counts twice.

use super::arena::{Arena, Attempt};
use super::repeats::Repeats;
use crate::contest::{Candidate, Trial};
use crate::error::Error;
use crate::referee::{Pool, Worker};
use crate::seed;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// How many trials must go alike on other seeds before the seed is taken not to matter. Those that
/// never drew on it are not played again for this.
const LEAST_PROBES: usize = 24;
/// How many trials are drawn for each that is wanted, since nearly all may be repeats.
const MOST_DRAWS_EACH: u32 = 20;

/// One trial, as every candidate played it.
pub struct PlayedTrial {
    pub trial: Trial,
    /// How each candidate did.
    pub attempts: Vec<Attempt>,
}

pub struct Series<'a> {
    pub arena: &'a Arena,
    pub candidates: &'a [Candidate],
    pub seed: &'a str,
    /// The most trials that count.
    pub most: u32,
    /// No trial begins once this is true.
    pub is_out_of_time: &'a (dyn Fn() -> bool + Sync),
}

impl Series<'_> {
    /// Every trial that the rules hold, once, if they are few and the seed changes none.
    pub fn whole(&self, pool: &Pool) -> Result<Option<Vec<PlayedTrial>>, Error> {
        let Arena {
            rules, sparring, ..
        } = self.arena;
        let settings = rules.format.setting_count();
        let count = sparring.opponent_count() * settings;
        let trial = |(number, probe): (usize, u32)| Trial {
            seed: seed::nth(self.seed, probe),
            opponent: number / settings,
            setting: number % settings,
        };
        let is_fixed = |number| {
            rules
                .format
                .fixed_stage(sparring.round(&trial((number, 0))))
                .is_some()
        };
        if count > self.most as usize || !(0..count).all(is_fixed) {
            return Ok(None);
        }
        let probes = LEAST_PROBES.div_ceil(count) as u32;
        let numbers = (0..count).flat_map(|number| (0..=probes).map(move |probe| (number, probe)));
        let mut repeats = Repeats::default();
        let mut distinct = Vec::new();
        self.play_in_order(numbers.map(trial), pool, &mut |played| {
            if played.is_new(&mut repeats) {
                distinct.push(played);
            }
            !repeats.has_seed_mattered()
        })?;
        Ok((!repeats.has_seed_mattered()).then_some(distinct))
    }

    /// Hands `take` trials that are drawn at random and are not among `repeats`, for as long as it
    /// answers true.
    pub fn sample(
        &self,
        repeats: &mut Repeats,
        pool: &Pool,
        take: &mut dyn FnMut(PlayedTrial) -> bool,
    ) -> Result<(), Error> {
        let trials = self.arena.trials(self.seed, self.most * MOST_DRAWS_EACH);
        let mut count = 0;
        self.play_in_order(trials, pool, &mut |played| {
            if !played.is_new(repeats) {
                return true;
            }
            count += 1;
            take(played) && count < self.most
        })
    }

    /// Trials are taken in order however they finish, so nothing depends on the number of workers.
    fn play_in_order(
        &self,
        trials: impl Iterator<Item = Trial> + Send,
        pool: &Pool,
        take: &mut dyn FnMut(PlayedTrial) -> bool,
    ) -> Result<(), Error> {
        let play = |worker: &mut Worker, (number, trial): (usize, Trial)| {
            let attempts = self.arena.attempts(&trial, self.candidates, worker)?;
            Ok((number, PlayedTrial { trial, attempts }))
        };
        let mut early = BTreeMap::new();
        let mut next = 0;
        let trials = trials.take_while(|_| !(self.is_out_of_time)());
        pool.map(trials.enumerate(), play, |batch| {
            early.extend(batch);
            while let Some(played) = early.remove(&next) {
                next += 1;
                if !take(played) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

impl PlayedTrial {
    fn is_new(&self, repeats: &mut Repeats) -> bool {
        let new = self
            .attempts
            .iter()
            .filter(|attempt| repeats.is_new(&attempt.trace));
        new.count() > 0
    }
}
