//! The maps that entries bring, as the rest of a contest knows them.

use serde::Serialize;

/// What the maps of an entry must keep to.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapLimits {
    /// How many it may bring, which may be none.
    pub count: u32,
    pub width: u32,
    pub height: u32,
    pub max_frequency: Option<u32>,
    pub max_turns: u32,
}

pub struct JudgedMap {
    /// There is none if it could not be read, or is too large to keep.
    pub json: Option<String>,
    /// What is the same for two copies of a map.
    pub layout: String,
    pub objection: Option<String>,
}

/// One map that an entry brought.
pub struct MapLine {
    pub name: String,
    pub author: String,
    pub description: String,
    pub par: Option<u64>,
    /// How it did, or why it was left out.
    pub standing: Result<MapStanding, String>,
}

pub struct MapStanding {
    pub rank: usize,
    /// Its sorting score.
    pub score: f64,
    /// 1 less the rivals' mean score. There is none without rivals.
    pub difficulty: Option<f64>,
    /// Its author's rivals, the best rated first.
    pub visitors: Vec<Visitor>,
}

/// How one entry fared on another's map.
pub struct Visitor {
    pub entry: usize,
    /// Its mean score on the other maps. One that never arrives anywhere has none.
    pub rating: Option<f64>,
    /// Its score at each setting.
    pub scores: Vec<f64>,
}
