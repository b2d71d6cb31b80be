//! What a team is told of its own submissions and games.

use super::public::Measure;
use crate::api::Language;
use crate::contest::Working;
use crate::fault::FaultKind;
use crate::server::team::{self, Check, LadderFigures, MapNote, RoleFault, SubmissionId, TeamId};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Accepted {
    pub id: SubmissionId,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chosen {
    pub chosen: Option<SubmissionId>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum SubmissionState {
    Queued,
    Playing,
    Ranked,
    Rejected,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SubmissionStatus {
    pub id: SubmissionId,
    /// The contest that it was sent to, by its number in the term.
    #[serde(default)]
    pub contest: u32,
    /// Its number among its team's submissions to that, from 1.
    pub number: usize,
    pub time_ms: i64,
    pub file_name: String,
    pub language: Option<Language>,
    pub state: SubmissionState,
    /// Whether it passed, but gave way to another before it was ranked.
    pub is_superseded: bool,
    /// Whether its files were dropped, to make room for newer ones.
    #[serde(default)]
    pub is_dropped: bool,
    pub fault: Option<RoleFault>,
    pub check: Option<Check>,
    /// The maps that came with it.
    #[serde(default)]
    pub maps: Vec<MapNote>,
    pub figures: Option<LadderFigures>,
}

impl SubmissionStatus {
    pub fn of(team: &team::Team, submission: &team::Submission) -> Self {
        let is_superseded = team.is_superseded(submission);
        let state = if submission.check.is_none() || is_superseded {
            SubmissionState::Queued
        } else if !submission.has_passed() {
            SubmissionState::Rejected
        } else if submission.figures.is_none() {
            SubmissionState::Playing
        } else {
            SubmissionState::Ranked
        };
        Self {
            id: submission.id,
            number: team.number_of(submission),
            contest: submission.contest,
            time_ms: submission.time_ms,
            file_name: submission.file_name.clone(),
            language: submission.check.as_ref().and_then(|check| check.language),
            state,
            is_superseded,
            is_dropped: submission.kept_bytes.is_none(),
            fault: submission.fault().cloned(),
            check: submission.check.clone(),
            maps: submission.maps.clone(),
            figures: submission.figures.clone(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Submission {
    #[serde(flatten)]
    pub status: SubmissionStatus,
    pub progress: Option<Progress>,
    /// Its figures less the entry's, if both are from the present field.
    pub change: Option<LadderFigures>,
    pub is_being_scored: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub played: usize,
    pub games: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Team {
    pub name: String,
    /// Staff are not given these two.
    pub token: Option<String>,
    pub link: Option<String>,
    pub counts: Option<SubmissionId>,
    pub chosen: Option<SubmissionId>,
    pub notices: Vec<String>,
    pub submissions_left: usize,
    /// Newest first.
    pub submissions: Vec<Submission>,
    /// Its submissions to earlier contests, newest first.
    pub earlier_submissions: Vec<SubmissionStatus>,
    /// Its revealed finals, newest first.
    pub finals: Vec<TeamFinal>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Workings {
    pub workings: Vec<Working>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LadderGames {
    pub games: Vec<LadderGame>,
    /// How many more the ladder has still to play.
    pub games_to_come: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LadderGame {
    pub number: usize,
    pub role: &'static str,
    pub title: String,
    pub time: f64,
    #[serde(flatten)]
    pub outcome: GameOutcome,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameOutcome {
    pub ending: &'static str,
    pub fault: Option<ShownFault>,
    pub can_watch: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ShownFault {
    Whole(RoleFault),
    /// This is all that a team is told of its fault in a rival's labyrinth.
    Bare {
        kind: FaultKind,
        file: Option<String>,
        line: Option<u32>,
    },
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Watched {
    pub log: Vec<LogLine>,
    /// The replay's file in base 64. There is none if no game could be played.
    pub replay: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogLine {
    pub role: &'static str,
    pub turn: u32,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamFinal {
    pub contest: u32,
    pub name: String,
    /// How many were ranked.
    pub field: usize,
    pub measures: Vec<Measure>,
    pub grade: Grade,
    /// Its public page, and its private packet.
    pub page_url: Option<String>,
    pub packet_url: Option<String>,
}

/// What a team or a house player got from a final.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grade {
    /// A house player has none.
    pub team: Option<TeamId>,
    /// Its name at the time.
    pub name: String,
    pub rank: Option<usize>,
    /// Why it has no rank.
    pub reason: Option<String>,
    pub figures: LadderFigures,
    pub games: usize,
    pub faults: usize,
    pub submission: Option<SubmissionId>,
    pub submitted_ms: Option<i64>,
}
