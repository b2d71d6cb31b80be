//! All that people have done in the present contest, but for the content of their uploads.

use super::hours::Hours;
use super::refusal::Refusal;
use super::team::{Submission, SubmissionId, Team, TeamId};
use super::{clock, names, tokens};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Register {
    /// The present contest's number in the term, from 1.
    pub contest: u32,
    pub hours: Hours,
    pub teams: BTreeMap<TeamId, Team>,
    pub staff_token_hashes: Vec<String>,
    pub is_joining_closed: bool,
    /// Oldest first.
    pub events: Vec<Event>,
}

/// Something that staff did, and that can change a result.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Event {
    pub time_ms: i64,
    /// A whole sentence.
    pub text: String,
    #[serde(skip)]
    pub publicity: Publicity,
}

/// Who is told of an event.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Publicity {
    #[default]
    Staff,
    AtTheReveal,
    AtOnce,
}

impl Event {
    pub fn now(text: String, publicity: Publicity) -> Self {
        let time_ms = clock::now_ms();
        Self {
            time_ms,
            text,
            publicity,
        }
    }
}

impl Register {
    pub fn team(&self, id: TeamId) -> Result<&Team, Refusal> {
        let team = self.teams.get(&id);
        team.ok_or_else(|| Refusal::not_found("team"))
    }

    pub fn team_named(&self, name: &str) -> Result<&Team, Refusal> {
        let is_alike = |team: &&Team| names::are_alike(&team.name, name);
        let exact = self.teams.values().find(|team| team.name == name);
        let team = exact.or_else(|| self.teams.values().find(is_alike));
        team.ok_or_else(|| Refusal::not_found("team"))
    }

    pub fn team_with_token(&self, token: &str) -> Option<&Team> {
        let hash = Some(tokens::hash(token));
        let mut teams = self.teams.values();
        teams.find(|team| {
            team.status.token_hash == hash || team.joined.iter().any(|(_, other)| *other == hash)
        })
    }

    pub fn is_staff_token(&self, token: &str) -> bool {
        self.staff_token_hashes.contains(&tokens::hash(token))
    }

    pub fn competing_teams(&self) -> impl Iterator<Item = &Team> {
        self.teams.values().filter(|team| !team.status.is_removed)
    }

    pub fn submission(&self, id: SubmissionId) -> Result<(&Team, &Submission), Refusal> {
        let mut teams = self.teams.values();
        let found = teams.find_map(|team| {
            let earlier = || team.earlier.iter().find(|each| each.id == id);
            Some((team, team.submission(id).or_else(earlier)?))
        });
        found.ok_or_else(|| Refusal::not_found("submission"))
    }

    pub fn public_events(&self) -> Vec<Event> {
        let is_public = |event: &&Event| match event.publicity {
            Publicity::Staff => false,
            Publicity::AtTheReveal => self.hours.is_revealed,
            Publicity::AtOnce => true,
        };
        self.events.iter().filter(is_public).cloned().collect()
    }

    pub fn submissions_mut(&mut self) -> impl Iterator<Item = &mut Submission> {
        self.teams
            .values_mut()
            .flat_map(|team| &mut team.submissions)
    }

    pub fn note_dropped(&mut self, team: TeamId, uploads: &[SubmissionId]) {
        if let Some(team) = self.teams.get_mut(&team) {
            let submissions = team.earlier.iter_mut().chain(&mut team.submissions);
            for each in submissions.filter(|each| uploads.contains(&each.id)) {
                each.kept_bytes = None;
            }
        }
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
