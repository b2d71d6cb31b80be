//! What the map editor is told.

use super::editor::DropDown;
use crate::catalog::Reference;
use crate::contest::MapLimits;
use crate::server::team::{MapId, MapNote};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapKit {
    pub limits: MapLimits,
    /// The built-ins that can be watched on a map, and at which settings.
    pub players: Vec<&'static str>,
    pub choices: Vec<DropDown>,
    /// A map script, and what it may call.
    pub starter: &'static str,
    pub reference: Reference,
}

/// A map, as the text of its file.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapText {
    pub map: String,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapNotes {
    pub maps: Vec<MapNote>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamMaps {
    /// The team's own come first, and then any of others' that it may see.
    pub maps: Vec<HandedInMap>,
    pub are_shared: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HandedInMap {
    pub id: MapId,
    pub name: String,
    pub author: String,
    pub is_own: bool,
    pub time_ms: i64,
    /// Why one of the team's own would now be left out, as after an amendment.
    pub objection: Option<String>,
}
