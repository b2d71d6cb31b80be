//! What anyone may be told.

use crate::contest::{MapLimits, StandingsJson};
use crate::server::hours::Phase;
use crate::server::register::Event;
use crate::server::team::TeamId;
use crate::server::tokens;
use serde::{Deserialize, Serialize};

/// The answer of a route that has only to say that it is done.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Done {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refused {
    pub error: String,
}

/// What a contest and the playground both say of themselves.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Front {
    pub name: String,
    pub playground: bool,
    pub game: &'static str,
    pub game_title: &'static str,
    pub roles: Vec<&'static str>,
    pub phase: Phase,
    pub now_ms: i64,
    pub closes_ms: Option<i64>,
    pub freezes_ms: Option<i64>,
    pub you: Option<You>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameName {
    pub game: &'static str,
    pub title: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Playground {
    #[serde(flatten)]
    pub front: Front,
    pub games: Vec<GameName>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Contest {
    #[serde(flatten)]
    pub front: Front,
    pub opens_ms: i64,
    /// Whether the public board leaves out what has been sent lately.
    pub is_frozen: bool,
    pub commitment: String,
    pub rules: Vec<(String, String)>,
    pub explanation: String,
    pub joining: Admission,
    pub limits: Limits,
    /// What staff did that everyone should know of.
    pub events: Vec<Event>,
    /// The earlier contests of the term, oldest first.
    pub past: Vec<PastContest>,
    /// These two come with the reveal.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub final_url: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum You {
    Team { name: String, id: TeamId },
    Staff,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Admission {
    Open,
    Code,
    Roster,
    Closed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastContest {
    pub number: u32,
    pub name: String,
    pub url: String,
    pub commitment: String,
    pub seed: Option<String>,
    pub events: Vec<Event>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Limits {
    pub upload_bytes: usize,
    pub kept_bytes: u64,
    pub submissions_per_hour: u32,
    /// There are none in a game without maps.
    pub maps: Option<MapLimits>,
}

/// All that a team needs to sign in.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamLink {
    pub name: String,
    #[serde(flatten)]
    pub pass: Pass,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pass {
    pub token: String,
    /// The address that signs its holder in, relative to the front page.
    pub link: String,
}

impl Pass {
    pub fn new(token: String) -> Self {
        let link = tokens::link(&token);
        Self { token, link }
    }
}

/// Standings, with what a board needs to show them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    #[serde(flatten)]
    pub json: StandingsJson,
    pub measures: Vec<Measure>,
    pub house: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Measure {
    pub key: String,
    pub title: String,
    #[serde(default)]
    pub meaning: String,
    /// Whether there is a prize for it.
    #[serde(default)]
    pub decides: bool,
    pub decimals: usize,
    pub lower_is_better: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standings {
    pub phase: Phase,
    pub revision: u64,
    #[serde(flatten)]
    pub table: Table,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct History {
    pub phase: Phase,
    pub series: Vec<Series>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Series {
    pub entry: String,
    /// The time and the value at each change of the first measure.
    pub points: Vec<(i64, f64)>,
}
