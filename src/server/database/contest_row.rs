//! The one row of the table `contest`.

use crate::contest::Edition;
use crate::server::terms::Terms;

/// What the table `contest` has beside the register's hours.
#[derive(Clone)]
pub struct ContestRow {
    /// A random id, which tells this contest's cookie from another's.
    pub id: String,
    /// Its number in the term, from 1.
    pub number: u32,
    pub commitment: String,
    /// What the commitment was made of. A folder of version 1 does not say.
    pub terms: Option<Terms>,
    /// A hash of the file that the server was last started with, and whether `--next` has
    /// been given in this contest.
    pub file: Option<String>,
    pub had_next: bool,
    pub edition: Edition,
    pub started_ms: i64,
    /// The close that the contest file gave when it was last read.
    pub file_closes_ms: Option<i64>,
    /// These two are what the server made up, for a file that gave none.
    pub seed: Option<String>,
    pub join_code: Option<String>,
    /// A hash of the house players.
    pub house: Option<String>,
}
