//! Every change to the register: it is judged, written to the disk, and only then seen.
//!
//! Holding the database is the right to make a change. The register is held only for a moment, so
//! no reader waits for the disk. Whoever needs both takes the database first.

use super::database::Database;
use super::hours::{Hours, Moment};
use super::problems::ProblemLog;
use super::refusal::Refusal;
use super::register::{
    Arrival, Check, Event, LadderFigures, Register, Submission, SubmissionId, Team, TeamId,
    TeamStatus,
};
use super::upload::Upload;
use super::{clock, names, quota, tokens};
use crate::api::{Plugin, PythonSetup};
use crate::error::Error;
use crate::sync::lock;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

const MOST_TEAMS: usize = 1000;

/// The register in memory, and the database that keeps it.
pub struct Ledger {
    database: Mutex<Database>,
    register: Mutex<Register>,
    pub policy: Policy,
    pub problems: ProblemLog,
}

/// What the contest file allows teams.
pub struct Policy {
    /// The names of the house players, which no team may take.
    pub house_names: Vec<String>,
    pub submissions_per_hour: u32,
    /// How a submission in Python is run, if the contest takes any.
    pub python: Option<Arc<PythonSetup>>,
}

/// An upload as it arrived.
pub struct Delivery {
    pub team: TeamId,
    /// When its last byte came.
    pub moment: Moment,
    pub request_key: Option<String>,
    pub upload: Upload,
}

pub enum EarlierTokens {
    Keep,
    Revoke,
}

impl Ledger {
    pub fn new(
        database: Database,
        register: Register,
        policy: Policy,
        problems: ProblemLog,
    ) -> Self {
        Self {
            database: database.into(),
            register: register.into(),
            policy,
            problems,
        }
    }

    pub fn register(&self) -> MutexGuard<'_, Register> {
        lock(&self.register)
    }

    pub fn database(&self) -> MutexGuard<'_, Database> {
        lock(&self.database)
    }

    /// Reads the clock, and records the freeze or the close if this is the first to see it. The
    /// caller must hold neither the register nor the database.
    pub fn now(&self) -> Moment {
        let time_ms = clock::now_ms();
        let mut hours = self.register().hours;
        if hours.as_of(time_ms) != hours {
            let mut database = self.database();
            hours = self.register().hours.as_of(time_ms);
            // It has happened, whether or not it can be written.
            if let Err(refusal) = database.write(|change| change.set_hours(&hours)) {
                self.problems.report(Error::from(refusal));
            }
            self.register().hours = hours;
        }
        Moment { time_ms, hours }
    }

    /// Adds a team, and gives its name as it is kept.
    pub fn add_team(
        &self,
        name: &str,
        status: TeamStatus,
        arrival: Option<Arrival>,
    ) -> Result<String, Refusal> {
        let name = names::team_name(name).map_err(Refusal::malformed)?;
        let mut database = self.database();
        let register = self.register();
        let is_alike = |house: &String| names::are_alike(house, &name);
        if self.policy.house_names.iter().any(is_alike) || register.team_named(&name).is_ok() {
            return Err(Refusal::conflict(format!("the name `{name}` is taken")));
        }
        if register.competing_teams().count() >= MOST_TEAMS {
            let message = format!("the contest is full: it takes {MOST_TEAMS} teams");
            return Err(Refusal::forbidden(message));
        }
        let team = Team {
            id: register.teams.keys().last().map_or(1, |last| last + 1),
            name: name.clone(),
            status,
            arrival,
            submissions: Vec::new(),
        };
        drop(register);
        database.write_if_room(|change| change.add_team(&team))?;
        self.register().teams.insert(team.id, team);
        Ok(name)
    }

    /// Changes a team's status. `change` sees the team and the hours as they are. It may refuse, or
    /// give an event to record.
    pub fn change_team(
        &self,
        id: TeamId,
        change: impl FnOnce(&mut TeamStatus, &Team, &Hours) -> Result<Option<Event>, Refusal>,
    ) -> Result<(), Refusal> {
        let mut database = self.database();
        let register = self.register();
        let team = register.team(id)?;
        let mut status = team.status.clone();
        let event = change(&mut status, team, &register.hours)?;
        if !register.hours.is_frozen() {
            status.chosen_in_public = status.chosen;
        }
        drop(register);
        database.write(|change| {
            change.set_status(id, &status)?;
            event.iter().try_for_each(|event| change.add_event(event))
        })?;
        let mut register = self.register();
        register.events.extend(event);
        if let Some(team) = register.teams.get_mut(&id) {
            team.status = status;
        }
        Ok(())
    }

    /// Changes the hours at staff's word. `change` sees the register as it is. It may refuse, or
    /// say what it did.
    pub fn change_hours(
        &self,
        change: impl FnOnce(&mut Moment, &Register) -> Result<String, Refusal>,
    ) -> Result<Hours, Refusal> {
        let mut database = self.database();
        let register = self.register();
        register.hours.check_not_revealed()?;
        let time_ms = clock::now_ms();
        let before = register.hours.as_of(time_ms);
        let mut moment = Moment {
            time_ms,
            hours: before,
        };
        let event = Event {
            time_ms,
            text: change(&mut moment, &register)?,
            is_public: false,
        };
        drop(register);
        let has_thawed = before.is_frozen() && !moment.hours.is_frozen();
        let hours = moment.hours.as_of(time_ms);
        database.write(|change| {
            if has_thawed {
                change.thaw()?;
            }
            change.set_hours(&hours)?;
            change.add_event(&event)
        })?;
        let mut register = self.register();
        if has_thawed {
            register.thaw();
        }
        register.hours = hours;
        register.events.push(event);
        Ok(hours)
    }

    pub fn set_joining_closed(&self, is_closed: bool) -> Result<(), Refusal> {
        let mut database = self.database();
        database.write(|change| change.set_joining_closed(is_closed))?;
        self.register().is_joining_closed = is_closed;
        Ok(())
    }

    pub fn new_staff_token(&self, earlier: EarlierTokens) -> Result<String, Refusal> {
        let mut database = self.database();
        let token = tokens::new()?;
        let mut hashes = vec![tokens::hash(&token)];
        if let EarlierTokens::Keep = earlier {
            hashes.extend_from_slice(&self.register().staff_token_hashes);
        }
        database.write(|change| change.set_staff_tokens(&hashes))?;
        self.register().staff_token_hashes = hashes;
        Ok(token)
    }

    /// Gives the submission that this request has made already, if there is one, and otherwise
    /// judges whether it may make one.
    pub fn check_may_submit(
        &self,
        team: TeamId,
        moment: Moment,
        request_key: Option<&str>,
    ) -> Result<Option<SubmissionId>, Refusal> {
        let register = self.register();
        let team = register.team(team)?;
        if let Some(first) = team.sent_with(request_key) {
            return Ok(Some(first.id));
        }
        moment.check_open()?;
        register.hours.check_not_revealed()?;
        team.check_may_submit(self.policy.submissions_per_hour, moment.time_ms)?;
        Ok(None)
    }

    pub fn submit(&self, delivery: Delivery) -> Result<SubmissionId, Refusal> {
        let Delivery {
            team,
            moment,
            request_key,
            upload,
        } = delivery;
        let mut database = self.database();
        if let Some(first) = self.check_may_submit(team, moment, request_key.as_deref())? {
            return Ok(first);
        }
        let register = self.register();
        let size = upload.bytes.len() as u64;
        let dropped = quota::make_room(register.team(team)?, size)?;
        let count: usize = register
            .teams
            .values()
            .map(|team| team.submissions.len())
            .sum();
        let id = count as SubmissionId + 1;
        let submission = Submission {
            id,
            time_ms: moment.time_ms,
            file_name: upload.file_name,
            kept_bytes: Some(size),
            request_key,
            is_hidden: moment.hours.is_frozen() && register.hours.is_frozen(),
            check: None,
            figures: None,
        };
        drop(register);
        database.write_if_room(|change| {
            dropped.iter().try_for_each(|&id| change.drop_upload(id))?;
            change.add_submission(team, &submission, &upload.bytes)
        })?;
        if let Some(team) = self.register().teams.get_mut(&team) {
            let submissions = team.submissions.iter_mut();
            for each in submissions.filter(|each| dropped.contains(&each.id)) {
                each.kept_bytes = None;
            }
            team.submissions.push(submission);
        }
        Ok(id)
    }

    /// The plugin of a submission that has passed its check, under its team's name.
    pub fn plugin(&self, id: SubmissionId) -> Result<Plugin, Refusal> {
        let name = self.register().submission(id)?.0.name.clone();
        let upload = self.database().upload(id)?;
        Ok(upload.plugin(&name, self.policy.python.as_ref())?)
    }

    pub fn set_check(&self, id: SubmissionId, check: Check) -> Result<(), Error> {
        let mut database = self.database();
        database.write(|change| change.set_check(id, &check))?;
        if let Some(submission) = self.register().submissions_mut().find(|each| each.id == id) {
            submission.check = Some(check);
        }
        Ok(())
    }

    pub fn set_figures(&self, mut all: HashMap<SubmissionId, LadderFigures>) -> Result<(), Error> {
        let mut database = self.database();
        database.write_if_room(|change| {
            all.iter()
                .try_for_each(|(&id, figures)| change.set_figures(id, figures))
        })?;
        for submission in self.register().submissions_mut() {
            if let Some(figures) = all.remove(&submission.id) {
                submission.figures = Some(figures);
            }
        }
        Ok(())
    }

    /// Keeps a board, or anything else that can be made again, under a name.
    pub fn set_board(&self, name: &str, board: &impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_string(board).map_err(Error::new)?;
        Ok(self
            .database()
            .write_if_room(|change| change.set_board(name, &json))?)
    }
}
