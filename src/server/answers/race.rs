//! What a race's page is told, beside the views of the race itself.

use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceSeat {
    pub token: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceReplay {
    /// The file, in base64.
    pub replay: String,
}
