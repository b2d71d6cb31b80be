//! Endless independent trials, which several candidates can play alike.

use super::repeats::{SeedlessGames, Table, Trace};
use crate::contest::{
    Candidate, Cast, Conditions, GameKind, Rulebook, Sparring, SparringOptions, Summary, Trial,
    roles_of,
};
use crate::error::Error;
use crate::fuel::Budgets;
use crate::referee::{Pool, Worker};
use crate::seed::{self, Stream};
use crate::setting::Settings;
use crate::text;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// A contest's rules, with the maps or rivals that candidates are tried against.
pub struct Arena {
    pub rules: Rulebook,
    /// By role: whether it is on trial.
    pub roles: Vec<bool>,
    pub sparring: Box<dyn Sparring>,
    seedless: SeedlessGames,
}

/// How one candidate did in one trial.
pub struct Attempt {
    /// The trial's score, from 0 to 1.
    pub score: f64,
    pub has_faulted: bool,
    /// How its games against the trial's opponent ended, in words.
    pub ending: String,
    /// The games that its score comes from.
    pub(super) trace: Trace,
}

impl Arena {
    /// The roles that all the candidates have.
    pub fn shared_roles(kind: &GameKind, candidates: &[Candidate]) -> Result<Vec<bool>, Error> {
        let mut shared = vec![true; kind.roles.len()];
        for candidate in candidates {
            if !kind.has_roles_for(&candidate.player) {
                return Err(Error::new(format!(
                    "{}: RUNNER+KEEPER is for Dynalab",
                    candidate.spec
                )));
            }
            let own = roles_of(&candidate.player, kind);
            for (is_shared, has_role) in shared.iter_mut().zip(own) {
                *is_shared &= has_role;
            }
        }
        if shared.contains(&true) {
            return Ok(shared);
        }
        let roles: Vec<_> = kind.roles.iter().map(|role| role.name).collect();
        Err(Error::new(format!(
            "one strategy is only a {}",
            roles.join(" and the other only a ")
        )))
    }

    /// Sets up the trials. Without `rivals`, a game that needs some gets the built-ins that do not
    /// read the `swept` params.
    pub fn new(
        rules: Rulebook,
        roles: Vec<bool>,
        rivals: Vec<Candidate>,
        swept: &[&str],
        pool: &Pool,
    ) -> Result<Self, Error> {
        let options = SparringOptions {
            roles: roles.clone(),
            rivals,
            swept,
            conditions: &rules.conditions,
        };
        let sparring = rules.format.clone().sparring(options, pool)?;
        Ok(Self {
            rules,
            roles,
            sparring,
            seedless: SeedlessGames::default(),
        })
    }

    /// Learns what scoring needs to know of the rivals. It must come before [`Self::attempts`].
    pub fn ready_to_score(mut self, pool: &Pool) -> Result<Self, Error> {
        self.sparring
            .prepare_to_score(&self.rules.conditions, pool)?;
        Ok(self)
    }

    /// Draws `count` trials. Their conditions are drawn at random, and not taken in turn, since the
    /// sequential test needs trials to be alike.
    pub fn trials(&self, seed: &str, count: u32) -> impl Iterator<Item = Trial> + Send {
        let opponents = self.sparring.opponent_count() as u64;
        let settings = self.rules.format.setting_count() as u64;
        (0..count).map(move |index| {
            let seed = seed::nth(seed, index);
            let mut stream = Stream::new(&seed, "trial");
            Trial {
                opponent: stream.below(opponents) as usize,
                setting: stream.below(settings) as usize,
                seed,
            }
        })
    }

    /// The rules' conditions, with the candidate's params added. Its rivals see those too.
    pub fn conditions_for(&self, candidate: &Candidate) -> Conditions {
        let mut conditions = self.rules.conditions.clone();
        conditions.params.extend(candidate.params.clone());
        conditions
    }

    /// Plays one trial with each candidate. A game that several of them need is played once.
    pub fn attempts(
        &self,
        trial: &Trial,
        candidates: &[Candidate],
        worker: &mut Worker,
    ) -> Result<Vec<Attempt>, Error> {
        let table = Table::new(&self.rules.format, self.sparring.round(trial), &trial.seed);
        let mut played = HashMap::new();
        let mut attempts = Vec::new();
        for candidate in candidates {
            let own_conditions = self.conditions_for(candidate);
            let mut has_faulted = false;
            let mut play = |cast: &Cast| -> Result<(Summary, Trace), Error> {
                let conditions = if cast.own_role.is_some() {
                    &own_conditions
                } else {
                    &self.rules.conditions
                };
                let plugins = cast
                    .plugins
                    .iter()
                    .map(|plugin| (plugin.language().main_file(), plugin.hash().to_owned()));
                let inputs = (plugins.collect::<Vec<_>>(), conditions.params.clone());
                let (summary, trace) = match played.entry(inputs) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.seedless.recall_or_play(
                        &table,
                        trial.setting,
                        conditions,
                        &cast.plugins,
                        worker,
                    )?),
                };
                has_faulted |= cast
                    .own_role
                    .is_some_and(|role| summary.fault_of(role).is_some());
                Ok((summary.clone(), *trace))
            };
            let mut traces = Vec::new();
            let score = self.sparring.score(trial, &candidate.player, &mut |cast| {
                let (summary, trace) = play(cast)?;
                traces.push(trace);
                Ok(summary)
            })?;
            let games = self.sparring.games(trial, &candidate.player);
            let endings = games
                .iter()
                .map(|cast| Ok(ending(&play(cast)?.0, cast.own_role)));
            let ending = endings.collect::<Result<Vec<_>, Error>>()?.join(" and ");
            attempts.push(Attempt {
                score,
                has_faulted,
                ending,
                trace: Trace::of_all(&traces),
            });
        }
        Ok(attempts)
    }

    /// The command that plays a candidate's part in a trial again.
    pub fn command(&self, trial: &Trial, candidate: &Candidate) -> String {
        let Conditions {
            budgets, params, ..
        } = self.conditions_for(candidate);
        let mut words = self.sparring.command(trial, candidate);
        words.extend(budgets.flags_over(&Budgets::default()));
        for (name, value) in params {
            words.push(format!(
                "--param={}",
                text::shell_word(&format!("{name}={value}"))
            ));
        }
        words.push(format!("--seed={}", text::shell_word(&trial.seed)));
        words.join(" ")
    }
}

fn ending(summary: &Summary, own_role: Option<usize>) -> String {
    let who = if own_role == Some(0) { "" } else { "rival " };
    match summary.blame() {
        Some((role, fault)) if Some(role) == own_role => {
            format!("{} fault on turn {}", fault.kind, fault.turn)
        }
        Some(_) => format!("rival faulted on turn {}", summary.turns),
        None if summary.arrived() => format!("{who}arrived on turn {}", summary.turns),
        None => format!("{who}did not arrive"),
    }
}
