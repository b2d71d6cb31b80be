//! Teams and their submissions, and which submission is each team's entry.

use super::hours::Hours;
use super::refusal::Refusal;
use super::{names, tokens};
use crate::api::Language;
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

pub type TeamId = u32;
pub type SubmissionId = u32;
/// A submission's value of each measure, by the measure's key.
pub type LadderFigures = BTreeMap<String, f64>;

/// Stands for the team, in work that is no team's.
pub const HOUSE: TeamId = 0;
const HOUR_MS: i64 = 3_600_000;

/// All that people have done in a contest, but for the content of their uploads.
#[derive(Default)]
pub struct Register {
    pub hours: Hours,
    pub teams: BTreeMap<TeamId, Team>,
    pub staff_token_hashes: Vec<String>,
    pub is_joining_closed: bool,
    /// Oldest first.
    pub events: Vec<Event>,
}

/// Something that staff did, and that can change a result.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Event {
    pub time_ms: i64,
    /// A whole sentence.
    pub text: String,
    /// Whether everyone is told of it at the reveal.
    #[serde(skip)]
    pub is_public: bool,
}

pub struct Team {
    pub id: TeamId,
    pub name: String,
    pub status: TeamStatus,
    /// There is none for a team that staff made.
    pub arrival: Option<Arrival>,
    /// Its submissions, oldest first.
    pub submissions: Vec<Submission>,
}

/// When a team joined, and from where.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub time_ms: i64,
    /// A short hash, which tells only whether two addresses are the same.
    pub address: u32,
}

/// What can change about a team.
#[derive(Clone, Default)]
pub struct TeamStatus {
    pub token_hash: Option<String>,
    pub has_signed_in: bool,
    pub is_removed: bool,
    pub chosen: Option<SubmissionId>,
    /// Its choice as the public board has it, which a freeze leaves as it was.
    pub chosen_in_public: Option<SubmissionId>,
}

pub struct Submission {
    pub id: SubmissionId,
    /// When its last byte arrived.
    pub time_ms: i64,
    pub file_name: String,
    /// The size of its upload. There is none once that has been dropped.
    pub kept_bytes: Option<u64>,
    /// A hash of the key that its request came with.
    pub request_key: Option<String>,
    /// Whether it was sent after the freeze.
    pub is_hidden: bool,
    pub check: Option<Check>,
    /// Its figures, as they last stood on the ladder.
    pub figures: Option<LadderFigures>,
}

/// What came of a submission's check.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Check {
    /// What it is written in. There is none if the upload holds no strategy.
    pub language: Option<Language>,
    pub games: usize,
    pub warnings: Vec<String>,
    pub faults: Vec<RoleFault>,
    /// A line of words on each role's fuel.
    pub fuel: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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

    pub fn submission(&self, id: SubmissionId) -> Result<(&Team, &Submission), Refusal> {
        let mut teams = self.teams.values();
        let found = teams.find_map(|team| Some((team, team.submission(id)?)));
        found.ok_or_else(|| Refusal::not_found("submission"))
    }

    pub fn submissions_mut(&mut self) -> impl Iterator<Item = &mut Submission> {
        self.teams
            .values_mut()
            .flat_map(|team| &mut team.submissions)
    }

    /// Makes public all that was sent or chosen since the freeze.
    pub fn thaw(&mut self) {
        self.submissions_mut()
            .for_each(|each| each.is_hidden = false);
        for team in self.teams.values_mut() {
            team.status.chosen_in_public = team.status.chosen;
        }
    }
}

/// Which of a team's doings count.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Live,
    /// Only those from before the freeze.
    Public,
}

impl Team {
    pub fn submission(&self, id: SubmissionId) -> Option<&Submission> {
        let position = self.submissions.binary_search_by_key(&id, |each| each.id);
        Some(&self.submissions[position.ok()?])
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
        self.entry_in(View::Live)
    }

    pub fn entry_in(&self, view: View) -> Option<&Submission> {
        let chosen = match view {
            View::Live => self.status.chosen,
            View::Public => self.status.chosen_in_public,
        };
        match chosen {
            _ if self.status.is_removed => None,
            Some(chosen) => self.submission(chosen),
            None => self.submissions_in(view).rfind(|each| each.has_passed()),
        }
    }

    fn submissions_in(&self, view: View) -> impl DoubleEndedIterator<Item = &Submission> {
        let submissions = self.submissions.iter();
        submissions.filter(move |each| view == View::Live || !each.is_hidden)
    }

    /// What stands for it on a board: its entry, or until that is ranked, the last that was.
    pub fn last_ranked_in(&self, view: View) -> Option<&Submission> {
        let is_ranked = |each: &&Submission| each.figures.is_some() && each.kept_bytes.is_some();
        let entry = Some(self.entry_in(view)?).filter(is_ranked);
        entry.or_else(|| self.submissions_in(view).rfind(is_ranked))
    }

    /// The submissions that the ladder has a use for. One that is newer than the chosen one is
    /// scored once, though it does not count.
    pub fn on_the_ladder(&self) -> impl Iterator<Item = &Submission> {
        let newest = self.entry().and(self.latest_passed());
        let unscored = newest.filter(|newest| newest.figures.is_none());
        [self.entry_in(View::Public), self.entry(), unscored]
            .into_iter()
            .flatten()
    }

    /// The submission that is checked first, which is the newest.
    pub fn next_to_check(&self) -> Option<&Submission> {
        if self.status.is_removed {
            return None;
        }
        self.submissions.iter().rfind(|each| each.check.is_none())
    }

    /// Whether a check that is still to come could change its entry.
    pub fn is_entry_in_doubt(&self) -> bool {
        let newest_first = self.submissions.iter().rev();
        let mut rivals = newest_first.take_while(|each| !each.has_passed());
        self.status.chosen.is_none() && rivals.any(|each| each.check.is_none())
    }

    /// Whether it passed, but gave way to another before it was ranked.
    pub fn is_superseded(&self, submission: &Submission) -> bool {
        submission.has_passed()
            && submission.figures.is_none()
            && self.on_the_ladder().all(|other| other.id != submission.id)
    }

    pub fn sent_with(&self, request_key: Option<&str>) -> Option<&Submission> {
        let key = Some(request_key?);
        self.submissions
            .iter()
            .rfind(|each| each.request_key.as_deref() == key)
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
