//! What only staff are told.

use super::public::TeamLink;
use super::team::{Progress, SubmissionState};
use crate::server::register::Event;
use crate::server::team::SubmissionId;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overview {
    pub teams: Vec<TeamLine>,
    pub queue: Vec<Job>,
    pub workers: usize,
    pub r#final: Final,
    pub join_code: Option<String>,
    /// What was read from the roster.
    pub roster: Option<String>,
    pub seed: String,
    pub rules: Vec<(String, String)>,
    /// What staff should know of the rules.
    pub warnings: Vec<String>,
    pub problem: Option<String>,
    pub events: Vec<Event>,
    pub space: Space,
    /// Teams that may be one.
    pub lookalikes: Vec<Lookalikes>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamLine {
    pub name: String,
    pub submissions: usize,
    pub counts: Option<SubmissionId>,
    pub is_removed: bool,
    pub has_signed_in: bool,
    pub has_link: bool,
    /// Whether there is a roster, which does not have it.
    pub is_off_roster: bool,
    pub last_ms: Option<i64>,
}

/// A submission that has games to play.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Job {
    pub team: String,
    pub submission: SubmissionId,
    pub work: Work,
    pub state: SubmissionState,
    #[serde(flatten)]
    pub progress: Progress,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Check,
    Ladder,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Final {
    pub state: FinalState,
    #[serde(flatten)]
    pub progress: Progress,
    pub problem: Option<String>,
    /// Its results, which are provisional until it is done.
    pub url: Option<&'static str>,
    /// The entries that it is waiting for, slowest first.
    pub held_by: Vec<Hold>,
    /// The entries that made the same moves in every game.
    pub twins: Vec<String>,
}

#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FinalState {
    Waiting,
    Playing,
    Done,
    Failed,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hold {
    pub entry: String,
    /// What it has left to do, and how long that should take.
    pub reason: String,
}

/// The data folder's room on its disk, in bytes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Space {
    pub used: u64,
    pub left: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lookalikes {
    pub teams: Vec<String>,
    pub reason: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamLinks {
    pub links: Vec<TeamLink>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewClose {
    pub closes_ms: Option<i64>,
}
