//! Ranking the settings of one strategy's params.

use super::arena::Arena;
use crate::api::Params;
use crate::contest::statistics;
use crate::contest::{Candidate, Figure, Pool, Trial};
use crate::error::Error;
use crate::referee::Worker;
use crate::sorting::Sorting;
use std::collections::HashSet;

const MOST_SETTINGS: usize = 1000;

/// How one setting did.
pub struct Placing<'a> {
    pub candidate: &'a Candidate,
    pub score: Figure,
    /// How many trials it faulted in.
    pub faults: usize,
}

/// Every way to take one value for each name. `lists` have commas between their values.
pub fn combinations(lists: &[(String, String)]) -> Result<Vec<Params>, Error> {
    let mut settings = vec![Params::new()];
    for (name, list) in lists {
        let mut seen = HashSet::new();
        let values: Vec<_> = list
            .split(',')
            .map(str::trim)
            .filter(|value| seen.insert(*value))
            .collect();
        if settings[0].contains_key(name) {
            return Err(Error::new(format!(
                "--param {name} is given twice; list its values with commas"
            )));
        }
        if settings.len() * values.len() > MOST_SETTINGS {
            return Err(Error::new(format!(
                "a sweep may try at most {MOST_SETTINGS} combinations"
            )));
        }
        let with = |setting: &Params, value: &str| {
            let mut setting = setting.clone();
            setting.insert(name.clone(), value.to_owned());
            setting
        };
        settings = settings
            .iter()
            .flat_map(|setting| values.iter().map(|value| with(setting, value)))
            .collect();
    }
    match lists.first() {
        Some((name, _)) if settings.len() < 2 => Err(Error::new(format!(
            "give two or more values to try, as in --param {name}=1,2,4"
        ))),
        _ => Ok(settings),
    }
}

/// Plays every candidate in the same trials, and gives the best first.
pub fn rank<'a>(
    arena: &Arena,
    candidates: &'a [Candidate],
    trials: impl Iterator<Item = Trial> + Send,
    pool: &mut Pool,
    progress: &dyn Fn(u64),
) -> Result<Vec<Placing<'a>>, Error> {
    let play = |worker: &mut Worker, trial: Trial| {
        let attempts = arena.attempts(&trial, candidates, worker)?.into_iter();
        Ok(attempts
            .map(|attempt| (statistics::score_units(attempt.score), attempt.has_faulted))
            .collect::<Vec<_>>())
    };
    let rounds = pool.map_all(trials, play, progress)?;
    let scores: Vec<_> = rounds.iter().flatten().map(|&(score, _)| score).collect();
    let figures = statistics::mean_scores(&scores, rounds.len(), 1);
    let placing = |(index, score): (usize, Figure)| Placing {
        candidate: &candidates[index],
        score,
        faults: rounds
            .iter()
            .map(|round| round[index])
            .filter(|&(_, has_faulted)| has_faulted)
            .count(),
    };
    let mut placings: Vec<_> = figures.into_iter().enumerate().map(placing).collect();
    placings.order_by_key(|placing| placing.score.rank);
    Ok(placings)
}
