//! What a game must provide for practice: independent trials, which several candidates
//! can play alike.

use super::conditions::Conditions;
use super::summary::Summary;
use crate::api::{Params, Plugin};
use crate::error::Error;
use crate::referee::{Player, Pool};
use serde::{Deserialize, Serialize};

/// A strategy on trial, or a rival.
#[derive(Clone)]
pub struct Candidate {
    /// The strategy, as a command would name it.
    pub spec: String,
    pub player: Player,
    /// Its params, which override those of the rules.
    pub params: Params,
}

impl Candidate {
    pub fn load(spec: &str) -> Result<Self, Error> {
        Ok(Self {
            spec: spec.to_owned(),
            player: Player::load(spec)?,
            params: Params::new(),
        })
    }

    /// Makes a candidate that has no path, and goes by its name.
    pub fn of(player: Player) -> Self {
        Self {
            spec: player.name.clone(),
            player,
            params: Params::new(),
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.player.plugins().any(|plugin| plugin.mentions(word))
    }
}

/// What the candidates of one trial have in common.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    pub seed: String,
    /// The map, or the rival.
    pub opponent: usize,
    pub setting: usize,
}

/// Who plays one game of a trial.
pub struct Cast<'a> {
    /// The plugin in each role.
    pub plugins: Vec<&'a Plugin>,
    /// The candidate's role, unless it sits this game out.
    pub own_role: Option<usize>,
}

/// Plays one game of a trial, or remembers it.
pub type PlayCast<'a> = &'a mut dyn FnMut(&Cast) -> Result<Summary, Error>;

pub struct SparringOptions<'a> {
    /// By role: whether it is on trial.
    pub roles: Vec<bool>,
    /// The rivals that were named. With none, built-ins are chosen.
    pub rivals: Vec<Candidate>,
    /// The params that will vary. A built-in that reads one would vary too, so it makes no rival.
    pub swept: &'a [&'a str],
    pub conditions: &'a Conditions,
}

/// How trials of one game are drawn, played and scored.
pub trait Sparring: Send + Sync {
    /// How many maps or rivals trials are drawn from.
    fn opponent_count(&self) -> usize;

    /// How many of the first of those differ in kind, and so should each be tried.
    fn distinct_opponents(&self) -> usize;

    /// The map's name, or the rival's.
    fn opponent_name(&self, opponent: usize) -> String;

    /// The round whose stage a trial is played on.
    fn round(&self, trial: &Trial) -> usize;

    /// A game against the trial's opponent for each role on trial.
    fn games<'a>(&'a self, trial: &Trial, own: &'a Player) -> Vec<Cast<'a>>;

    /// Learns what [`Self::score`] needs to know of the rivals.
    fn prepare_to_score(&mut self, _conditions: &Conditions, _pool: &Pool) -> Result<(), Error> {
        Ok(())
    }

    /// Scores a trial from 0 to 1, and higher for what a contest would rank higher.
    fn score(&self, trial: &Trial, own: &Player, play: PlayCast) -> Result<f64, Error>;

    /// What a score means.
    fn legend(&self) -> &'static str;

    /// A trial's conditions, in a few words.
    fn describe(&self, trial: &Trial) -> String;

    /// The words of a command that plays a candidate's games again, less the budgets, the
    /// params and the seed.
    fn command(&self, trial: &Trial, candidate: &Candidate) -> Vec<String>;
}
