//! Ranking the settings of one strategy's params.

use super::repeats::Repeats;
use super::series::{PlayedTrial, Series};
use crate::api::Params;
use crate::contest::statistics;
use crate::contest::{Candidate, Figure};
use crate::error::Error;
use crate::referee::Pool;
use std::collections::HashSet;

const MOST_SETTINGS: usize = 1000;

/// How one setting did.
pub struct Placing<'a> {
    pub candidate: &'a Candidate,
    /// Its position among the attempts of a trial.
    pub index: usize,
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

pub struct SweepRanking<'a> {
    /// The best comes first.
    pub placings: Vec<Placing<'a>>,
    pub trials: Vec<PlayedTrial>,
    /// Whether the trials are all that the rules hold, so that the scores are exact.
    pub is_exact: bool,
    /// The games that were counted, which can confirm nothing.
    pub repeats: Repeats,
}

/// Plays every candidate in the same trials.
pub fn rank<'a>(
    series: &Series<'a>,
    pool: &Pool,
    progress: &dyn Fn(u64),
) -> Result<SweepRanking<'a>, Error> {
    let whole = series.whole(pool)?;
    let is_exact = whole.is_some();
    let mut trials = whole.unwrap_or_default();
    let mut repeats = Repeats::default();
    if !is_exact {
        series.sample(&mut repeats, pool, &mut |trial| {
            progress(1);
            trials.push(trial);
            true
        })?;
    }
    let attempts = trials.iter().flat_map(|trial| &trial.attempts);
    let scores: Vec<_> = attempts
        .map(|each| statistics::score_units(each.score))
        .collect();
    let figures = statistics::mean_scores(&scores, trials.len(), 1);
    let placing = |(index, score): (usize, Figure)| Placing {
        candidate: &series.candidates[index],
        index,
        score: if is_exact {
            Figure {
                interval: None,
                ..score
            }
        } else {
            score
        },
        faults: trials
            .iter()
            .filter(|trial| trial.attempts[index].has_faulted)
            .count(),
    };
    let mut placings: Vec<_> = figures.into_iter().enumerate().map(placing).collect();
    placings.sort_by_cached_key(|placing| placing.score.rank);
    Ok(SweepRanking {
        placings,
        trials,
        is_exact,
        repeats,
    })
}
