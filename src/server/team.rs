//! A team and its submissions, and which of them is its entry.

use super::names;
use super::refusal::Refusal;
use crate::api::Language;
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

pub type TeamId = u32;
pub type SubmissionId = u32;
pub type MapId = u32;
/// A submission's value of each measure, by the measure's key. On the ladder it also has `rank`,
/// `faults`, and a rank for each measure.
pub type LadderFigures = BTreeMap<String, f64>;

/// What a submission got on the ladder.
pub struct LadderScore {
    pub figures: LadderFigures,
    /// A hash of the rivals that it met. There is none while some games are still to be played.
    pub field: Option<u64>,
}

/// Stands for the team, in work that is no team's.
pub const HOUSE: TeamId = 0;
const HOUR_MS: i64 = 3_600_000;

pub struct Team {
    pub id: TeamId,
    pub name: String,
    pub status: TeamStatus,
    /// There is none for a team that staff made.
    pub arrival: Option<Arrival>,
    /// Its submissions to the present contest, oldest first.
    pub submissions: Vec<Submission>,
    /// Those to the contests before.
    pub earlier: Vec<Submission>,
    /// Its maps for the present contest, oldest first.
    pub maps: Vec<TeamMap>,
    /// The names that it has had, and those of teams that were joined to it.
    pub former_names: Vec<String>,
    /// The ids of those teams, with the hashes of their tokens, which now sign in this one.
    pub joined: Vec<(TeamId, Option<String>)>,
}

/// A map that a team has handed in.
#[derive(Clone)]
pub struct TeamMap {
    pub id: MapId,
    pub name: String,
    pub time_ms: i64,
    /// Whether it came in a submission's folder, and so gives way to those of the next.
    pub is_from_submission: bool,
    /// What is the same for two copies of a map.
    pub layout: String,
}

/// What became of one map that a team sent.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapNote {
    pub name: String,
    /// Why it was not taken.
    pub reason: Option<String>,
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
    pub contest: u32,
    /// When its last byte arrived.
    pub time_ms: i64,
    pub file_name: String,
    /// The size of its upload. There is none once that has been dropped.
    pub kept_bytes: Option<u64>,
    /// A hash of the key that its request came with.
    pub request_key: Option<String>,
    /// Whether it was sent after the freeze.
    pub is_hidden: bool,
    /// Whether an amendment voided its check. It is then checked only if it could count.
    pub is_dormant: bool,
    /// Whether it played the final of an earlier contest.
    pub was_entry: bool,
    /// The maps that came with it.
    pub maps: Vec<MapNote>,
    pub check: Option<Check>,
    /// Its figures, as they last stood on the ladder.
    pub figures: Option<LadderFigures>,
    /// The field that those are from. This and the next are not stored.
    pub field: Option<u64>,
    /// Whether its team has asked for its figures in the present field.
    pub is_to_score_again: bool,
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

    pub fn all_submissions(&self) -> impl DoubleEndedIterator<Item = &Submission> {
        self.earlier.iter().chain(&self.submissions)
    }

    /// A submission's number. Teams count their own from 1 in each contest.
    pub fn number_of(&self, submission: &Submission) -> usize {
        let is_counted =
            |each: &&Submission| each.contest == submission.contest && each.id <= submission.id;
        self.all_submissions().filter(is_counted).count()
    }

    pub fn has_had_id(&self, id: TeamId) -> bool {
        self.id == id || self.joined.iter().any(|(other, _)| *other == id)
    }

    pub fn has_had_name(&self, name: &str) -> bool {
        let mut all = self.former_names.iter().chain([&self.name]);
        all.any(|own| names::are_alike(own, name))
    }

    pub fn latest_passed(&self) -> Option<&Submission> {
        self.submissions.iter().rfind(|each| each.has_passed())
    }

    /// The submission that counts.
    pub fn entry(&self) -> Option<&Submission> {
        self.entry_in(View::Live)
    }

    pub fn entry_in(&self, view: View) -> Option<&Submission> {
        match self.chosen_in(view) {
            _ if self.status.is_removed => None,
            Some(chosen) => Some(chosen).filter(|chosen| chosen.has_passed()),
            None => self.submissions_in(view).rfind(|each| each.has_passed()),
        }
    }

    /// A choice lapses if an amendment makes it fail its check.
    fn chosen_in(&self, view: View) -> Option<&Submission> {
        let chosen = match view {
            View::Live => self.status.chosen,
            View::Public => self.status.chosen_in_public,
        };
        self.submission(chosen?)
            .filter(|chosen| chosen.fault().is_none())
    }

    /// The submission whose check could change its entry.
    pub fn awaited_in(&self, view: View) -> Option<&Submission> {
        if let Some(chosen) = self.chosen_in(view) {
            return Some(chosen).filter(|chosen| chosen.can_be_checked());
        }
        let mut newer = self
            .submissions_in(view)
            .rev()
            .take_while(|each| !each.has_passed());
        newer.find(|each| each.can_be_checked())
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
        let asked_for = self.entry().and(self.submissions.iter().find(|each| {
            each.is_to_score_again && Some(each.id) != self.entry().map(|entry| entry.id)
        }));
        [
            self.entry_in(View::Public),
            self.entry(),
            unscored,
            asked_for,
        ]
        .into_iter()
        .flatten()
    }

    /// Asks for a submission to be scored beside the entry, in place of any that was waiting.
    pub fn score_again(&mut self, id: SubmissionId) -> Result<(), Refusal> {
        let (Some(entry), Some(submission)) = (self.entry(), self.submission(id)) else {
            return Err(Refusal::conflict(
                "there is no entry of this contest to set it beside",
            ));
        };
        if submission.kept_bytes.is_none() {
            return Err(Refusal::dropped());
        }
        if !submission.has_passed() {
            return Err(Refusal::conflict(
                "only a submission that has passed its check is scored",
            ));
        }
        let wanted = [entry.id, id];
        for each in &mut self.submissions {
            each.is_to_score_again = wanted.contains(&each.id);
        }
        Ok(())
    }

    /// The submissions that are still to be checked: those that could count, and then the newest.
    pub fn to_check(&self) -> impl Iterator<Item = &Submission> {
        let awaited = [View::Live, View::Public].map(|view| self.awaited_in(view));
        let new = self
            .submissions
            .iter()
            .rev()
            .filter(|each| each.can_be_checked() && !each.is_dormant);
        let all = awaited.into_iter().flatten().chain(new);
        all.take_while(|_| !self.status.is_removed)
    }

    /// Whether it gave way to another before it was ranked.
    pub fn is_superseded(&self, submission: &Submission) -> bool {
        let is_it = |other: &Submission| other.id == submission.id;
        match submission.check {
            None => !self.to_check().any(is_it),
            Some(_) => {
                submission.has_passed()
                    && submission.figures.is_none()
                    && !self.on_the_ladder().any(is_it)
            }
        }
    }

    pub fn sent_with(&self, request_key: Option<&str>) -> Option<&Submission> {
        let key = Some(request_key?);
        self.all_submissions()
            .rfind(|each| each.request_key.as_deref() == key)
    }

    /// Their times, earliest first.
    fn submissions_in_last_hour(&self, now_ms: i64) -> Vec<i64> {
        let times = self.submissions.iter().map(|each| each.time_ms);
        let mut recent: Vec<_> = times
            .filter(|&time_ms| time_ms > now_ms - HOUR_MS)
            .collect();
        recent.sort_unstable();
        recent
    }

    pub fn submissions_left(&self, per_hour: u32, now_ms: i64) -> usize {
        (per_hour as usize).saturating_sub(self.submissions_in_last_hour(now_ms).len())
    }

    pub fn check_may_submit(&self, per_hour: u32, now_ms: i64) -> Result<(), Refusal> {
        let recent = self.submissions_in_last_hour(now_ms);
        let Some(next_to_expire) = recent.len().checked_sub(per_hour as usize) else {
            return Ok(());
        };
        let wait_ms = recent[next_to_expire] + HOUR_MS - now_ms;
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

    pub fn awaits_figures(&self) -> bool {
        self.figures.is_none() || self.is_to_score_again
    }

    pub fn can_be_checked(&self) -> bool {
        self.check.is_none() && self.kept_bytes.is_some()
    }

    pub fn fault(&self) -> Option<&RoleFault> {
        self.check.as_ref()?.faults.first()
    }
}
