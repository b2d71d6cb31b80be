//! Every change to the register: it is judged, written to the disk, and only then seen.
//!
//! Holding the database is the right to make a change. The register is held only for a moment, so
//! no reader waits for the disk. Whoever needs both takes the database first.

use super::answers::DraftVersion;
use super::database::Database;
use super::hours::{Hours, Moment};
use super::problems::ProblemLog;
use super::refusal::Refusal;
use super::register::{Event, Publicity, Register};
use super::team::{
    Arrival, Check, LadderScore, MapNote, Submission, SubmissionId, Team, TeamId, TeamStatus,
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

/// How an upload arrived.
pub struct Delivery {
    pub team: TeamId,
    /// When its last byte came.
    pub moment: Moment,
    pub request_key: Option<String>,
    /// Staff may upload for a team until the reveal, and beyond its limit.
    pub is_by_staff: bool,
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
        register.hours.check_not_revealed()?;
        self.check_name_is_free(&register, &name, None)?;
        if register.competing_teams().count() >= MOST_TEAMS {
            let message = format!("the contest is full: it takes {MOST_TEAMS} teams");
            return Err(Refusal::forbidden(message));
        }
        let joined = register.teams.values().flat_map(|team| &team.joined);
        let ids = joined
            .map(|(id, _)| id)
            .chain(register.teams.keys())
            .copied();
        let team = Team {
            id: ids.max().unwrap_or(0) + 1,
            name: name.clone(),
            status,
            arrival,
            submissions: Vec::new(),
            earlier: Vec::new(),
            maps: Vec::new(),
            former_names: Vec::new(),
            joined: Vec::new(),
        };
        drop(register);
        database.write_if_room(|change| change.add_team(&team))?;
        self.register().teams.insert(team.id, team);
        Ok(name)
    }

    fn check_name_is_free(
        &self,
        register: &Register,
        name: &str,
        own: Option<TeamId>,
    ) -> Result<(), Refusal> {
        let mut house = self.policy.house_names.iter();
        let is_another_s = register
            .team_named(name)
            .is_ok_and(|team| Some(team.id) != own);
        if is_another_s || house.any(|house| names::are_alike(house, name)) {
            return Err(Refusal::conflict(format!("the name `{name}` is taken")));
        }
        Ok(())
    }

    pub fn rename(&self, id: TeamId, name: &str) -> Result<(), Refusal> {
        let name = names::team_name(name).map_err(Refusal::malformed)?;
        let mut database = self.database();
        let register = self.register();
        register.hours.check_not_revealed()?;
        self.check_name_is_free(&register, &name, Some(id))?;
        let team = register.team(id)?;
        let former_names = [&team.former_names[..], std::slice::from_ref(&team.name)].concat();
        let joined = team.joined.clone();
        let event = Event::now(
            format!("Staff renamed {} to {name}.", team.name),
            Publicity::Staff,
        );
        drop(register);
        database.write(|change| {
            change.set_names(id, &name, &former_names, &joined)?;
            change.add_event(&event)
        })?;
        self.reread(&database)
    }

    /// Makes two teams one. It has the second's name and choice, and both links and all submissions.
    pub fn join_teams(&self, id: TeamId, heir_id: TeamId) -> Result<(), Refusal> {
        let mut database = self.database();
        let register = self.register();
        register.hours.check_not_revealed()?;
        if id == heir_id {
            return Err(Refusal::malformed("a team cannot be joined to itself"));
        }
        let (team, heir) = (register.team(id)?, register.team(heir_id)?);
        let name = heir.name.clone();
        let former_names = [
            &heir.former_names[..],
            &team.former_names,
            std::slice::from_ref(&team.name),
        ]
        .concat();
        let joined = [
            &heir.joined[..],
            &team.joined,
            &[(id, team.status.token_hash.clone())],
        ]
        .concat();
        let event = Event::now(
            format!("Staff joined {} to {name}.", team.name),
            Publicity::AtTheReveal,
        );
        drop(register);
        database.write(|change| {
            change.dissolve(id, heir_id)?;
            change.set_names(heir_id, &name, &former_names, &joined)?;
            change.add_event(&event)
        })?;
        self.reread(&database)
    }

    /// Gives a team a token, in place of all that signed it in.
    pub fn replace_token(&self, id: TeamId, token: &str) -> Result<(), Refusal> {
        let mut database = self.database();
        let register = self.register();
        let team = register.team(id)?;
        let status = TeamStatus {
            token_hash: Some(tokens::hash(token)),
            ..team.status.clone()
        };
        let (name, former_names) = (team.name.clone(), team.former_names.clone());
        let joined: Vec<_> = team
            .joined
            .iter()
            .map(|(other, _)| (*other, None))
            .collect();
        drop(register);
        database.write(|change| {
            change.set_status(id, &status)?;
            change.set_names(id, &name, &former_names, &joined)
        })?;
        if let Some(team) = self.register().teams.get_mut(&id) {
            (team.status, team.joined) = (status, joined);
        }
        Ok(())
    }

    /// Takes in a change that is too wide to repeat in memory.
    fn reread(&self, database: &Database) -> Result<(), Refusal> {
        let stored = database.register()?;
        let mut register = self.register();
        *register = Register {
            hours: register.hours,
            ..stored
        };
        Ok(())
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
            publicity: Publicity::Staff,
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
    pub fn check_may_submit(&self, delivery: &Delivery) -> Result<Option<SubmissionId>, Refusal> {
        let register = self.register();
        let team = register.team(delivery.team)?;
        if let Some(first) = team.sent_with(delivery.request_key.as_deref()) {
            return Ok(Some(first.id));
        }
        team.check_not_removed()?;
        if !delivery.is_by_staff {
            delivery.moment.check_open()?;
            team.check_may_submit(self.policy.submissions_per_hour, delivery.moment.time_ms)?;
        }
        register.hours.check_not_revealed()?;
        Ok(None)
    }

    pub fn submit(
        &self,
        delivery: Delivery,
        upload: Upload,
        maps: Vec<MapNote>,
    ) -> Result<SubmissionId, Refusal> {
        let mut database = self.database();
        if let Some(first) = self.check_may_submit(&delivery)? {
            return Ok(first);
        }
        let Delivery {
            team,
            moment,
            request_key,
            is_by_staff,
        } = delivery;
        let draft_bytes = DraftVersion::bytes_of(&database.draft_versions(team)?);
        let register = self.register();
        let name = &register.team(team)?.name;
        let when = if moment.hours.has_closed {
            ", after the close"
        } else {
            ""
        };
        let event = Event::now(
            format!("Staff uploaded a submission for {name}{when}."),
            Publicity::AtTheReveal,
        );
        let event = is_by_staff.then_some(event);
        let size = upload.bytes.len() as u64;
        let dropped = quota::make_room(register.team(team)?, size + draft_bytes)?;
        let count: usize = register
            .teams
            .values()
            .map(|team| team.all_submissions().count())
            .sum();
        let id = count as SubmissionId + 1;
        let submission = Submission {
            id,
            time_ms: moment.time_ms,
            file_name: upload.file_name,
            kept_bytes: Some(size),
            request_key,
            is_hidden: moment.hours.is_frozen() && register.hours.is_frozen(),
            contest: register.contest,
            is_dormant: false,
            was_entry: false,
            maps,
            check: None,
            figures: None,
            field: None,
            is_to_score_again: false,
        };
        drop(register);
        database.write_if_room(|change| {
            dropped.iter().try_for_each(|&id| change.drop_upload(id))?;
            event.iter().try_for_each(|event| change.add_event(event))?;
            change.add_submission(team, &submission, &upload.bytes)
        })?;
        let mut register = self.register();
        register.events.extend(event);
        register.note_dropped(team, &dropped);
        if let Some(team) = register.teams.get_mut(&team) {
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

    pub fn set_scores(&self, mut all: HashMap<SubmissionId, LadderScore>) -> Result<(), Error> {
        let mut database = self.database();
        database.write_if_room(|change| {
            all.iter()
                .try_for_each(|(&id, score)| change.set_figures(id, &score.figures))
        })?;
        for submission in self.register().submissions_mut() {
            if let Some(LadderScore { figures, field }) = all.remove(&submission.id) {
                submission.figures = Some(figures);
                submission.field = field;
                submission.is_to_score_again = false;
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
