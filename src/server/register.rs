//! Teams and their submissions, and which submission is each team's entry.

use super::hours::Hours;
use super::refusal::Refusal;
use super::{names, tokens};
use crate::api::Language;
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

pub type TeamId = u32;
pub type SubmissionId = u32;
/// A submission's value of each measure, by the measure's key.
pub type LadderFigures = BTreeMap<String, f64>;

const HOUR_MS: i64 = 3_600_000;

/// All that people have done in a contest, but for the content of their uploads.
#[derive(Default)]
pub struct Register {
    pub hours: Hours,
    pub teams: BTreeMap<TeamId, Team>,
    pub staff_token_hashes: Vec<String>,
}

pub struct Team {
    pub id: TeamId,
    pub name: String,
    pub status: TeamStatus,
    /// Its submissions, oldest first.
    pub submissions: Vec<Submission>,
}

/// What can change about a team.
#[derive(Clone, Default)]
pub struct TeamStatus {
    pub token_hash: Option<String>,
    pub has_signed_in: bool,
    pub is_removed: bool,
    pub chosen: Option<SubmissionId>,
}

pub struct Submission {
    pub id: SubmissionId,
    /// When its last byte arrived.
    pub time_ms: i64,
    pub file_name: String,
    pub check: Option<Check>,
    /// Its figures, as they last stood on the ladder.
    pub figures: Option<LadderFigures>,
}

/// What came of a submission's check.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Check {
    /// What it is written in. There is none if the upload holds no strategy.
    pub language: Option<Language>,
    pub games: usize,
    pub warnings: Vec<String>,
    pub faults: Vec<RoleFault>,
    /// A line of words on each role's fuel.
    pub fuel: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RoleFault {
    pub role: Option<String>,
    #[serde(flatten)]
    pub fault: Fault,
}

impl Register {
    pub fn team(&self, id: TeamId) -> Result<&Team, Refusal> {
        let team = self.teams.get(&id);
        team.ok_or_else(|| Refusal::not_found("team"))
    }

    pub fn team_named(&self, name: &str) -> Result<&Team, Refusal> {
        let is_named = |team: &&Team| names::are_alike(&team.name, name);
        let team = self.teams.values().find(is_named);
        team.ok_or_else(|| Refusal::not_found("team"))
    }

    pub fn team_with_token(&self, token: &str) -> Option<&Team> {
        let hash = Some(tokens::hash(token));
        let mut teams = self.teams.values();
        teams.find(|team| team.status.token_hash == hash)
    }

    pub fn is_staff_token(&self, token: &str) -> bool {
        self.staff_token_hashes.contains(&tokens::hash(token))
    }

    pub fn competing_teams(&self) -> impl Iterator<Item = &Team> {
        self.teams.values().filter(|team| !team.status.is_removed)
    }

    pub fn submission_mut(&mut self, team: TeamId, id: SubmissionId) -> Option<&mut Submission> {
        let mut submissions = self.teams.get_mut(&team)?.submissions.iter_mut();
        submissions.rfind(|submission| submission.id == id)
    }
}

impl Team {
    pub fn submission(&self, id: SubmissionId) -> Option<&Submission> {
        let mut submissions = self.submissions.iter();
        submissions.rfind(|submission| submission.id == id)
    }

    /// A submission's number. Teams count their own submissions from 1.
    pub fn number_of(&self, id: SubmissionId) -> usize {
        self.submissions.partition_point(|each| each.id <= id)
    }

    pub fn latest_passed(&self) -> Option<&Submission> {
        self.submissions.iter().rfind(|each| each.has_passed())
    }

    /// The submission that counts.
    pub fn entry(&self) -> Option<&Submission> {
        match self.status.chosen {
            _ if self.status.is_removed => None,
            Some(chosen) => self.submission(chosen),
            None => self.latest_passed(),
        }
    }

    /// Whether a check that is still to come could change its entry.
    pub fn is_entry_in_doubt(&self) -> bool {
        let newest_first = self.submissions.iter().rev();
        let mut rivals = newest_first.take_while(|each| !each.has_passed());
        self.status.chosen.is_none() && rivals.any(|each| each.check.is_none())
    }

    /// A submission that is newer than the chosen one, and is scored on the ladder
    /// without counting.
    pub fn trial(&self) -> Option<&Submission> {
        let entry = self.entry()?;
        let latest = self.latest_passed();
        latest.filter(|latest| latest.id != entry.id && latest.figures.is_none())
    }

    /// Whether it passed, but gave way to another before it was ranked.
    fn is_superseded(&self, submission: &Submission) -> bool {
        let mut on_the_ladder = self.entry().into_iter().chain(self.trial());
        submission.has_passed()
            && submission.figures.is_none()
            && on_the_ladder.all(|other| other.id != submission.id)
    }

    pub fn describe(&self, submission: &Submission) -> Value {
        let check = submission.check.as_ref();
        json!({
            "id": submission.id,
            "number": self.number_of(submission.id),
            "time_ms": submission.time_ms,
            "file_name": submission.file_name,
            "language": check.and_then(|check| check.language),
            "state": self.state_of(submission),
            "is_superseded": self.is_superseded(submission),
            "fault": submission.fault(),
            "check": check,
            "figures": submission.figures,
        })
    }

    fn state_of(&self, submission: &Submission) -> &'static str {
        if submission.check.is_none() || self.is_superseded(submission) {
            "queued"
        } else if !submission.has_passed() {
            "rejected"
        } else if submission.figures.is_none() {
            "playing"
        } else {
            "ranked"
        }
    }

    fn submissions_in_last_hour(&self, now_ms: i64) -> &[Submission] {
        let is_old = |each: &Submission| each.time_ms <= now_ms - HOUR_MS;
        &self.submissions[self.submissions.partition_point(is_old)..]
    }

    pub fn submissions_left(&self, per_hour: u32, now_ms: i64) -> usize {
        (per_hour as usize).saturating_sub(self.submissions_in_last_hour(now_ms).len())
    }

    pub fn check_may_submit(&self, per_hour: u32, now_ms: i64) -> Result<(), Refusal> {
        self.check_not_removed()?;
        let recent = self.submissions_in_last_hour(now_ms);
        let Some(next_to_expire) = recent.len().checked_sub(per_hour as usize) else {
            return Ok(());
        };
        let wait_ms = recent[next_to_expire].time_ms + HOUR_MS - now_ms;
        Err(Refusal::too_often(
            &format!("the limit on submissions is {per_hour} an hour"),
            Duration::from_millis(wait_ms.unsigned_abs()),
        ))
    }

    pub fn check_not_removed(&self) -> Result<(), Refusal> {
        match self.status.is_removed {
            true => Err(Refusal::forbidden("staff have removed this team")),
            false => Ok(()),
        }
    }
}

impl Submission {
    pub fn has_passed(&self) -> bool {
        let check = self.check.as_ref();
        check.is_some_and(|check| check.faults.is_empty())
    }

    pub fn fault(&self) -> Option<&RoleFault> {
        self.check.as_ref()?.faults.first()
    }
}
