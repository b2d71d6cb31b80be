//! Every change to the register: it is judged, written to the disk, and only then seen.
//!
//! Holding the database is the right to make a change. The register is held only for a moment, so
//! no reader waits for the disk. Whoever needs both takes the database first.

use super::database::Database;
use super::hours::Hours;
use super::refusal::Refusal;
use super::register::{
    Check, LadderFigures, Register, Submission, SubmissionId, Team, TeamId, TeamStatus,
};
use super::upload::Upload;
use super::{names, tokens};
use crate::api::{Plugin, PythonSetup};
use crate::error::Error;
use crate::sync::lock;
use std::sync::{Arc, Mutex, MutexGuard};

const MOST_TEAMS: usize = 1000;

/// The register in memory, and the database that keeps it.
pub struct Ledger {
    database: Mutex<Database>,
    register: Mutex<Register>,
    /// The names of the house players, which no team may take.
    house_names: Vec<String>,
    pub submissions_per_hour: u32,
    /// How a submission in Python is run, if the contest takes any.
    pub python: Option<Arc<PythonSetup>>,
}

/// One submission of one team.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Receipt {
    pub team: TeamId,
    pub submission: SubmissionId,
}

impl Ledger {
    pub fn new(
        database: Database,
        register: Register,
        house_names: Vec<String>,
        submissions_per_hour: u32,
        python: Option<Arc<PythonSetup>>,
    ) -> Self {
        Self {
            database: database.into(),
            register: register.into(),
            house_names,
            submissions_per_hour,
            python,
        }
    }

    pub fn register(&self) -> MutexGuard<'_, Register> {
        lock(&self.register)
    }

    pub fn database(&self) -> MutexGuard<'_, Database> {
        lock(&self.database)
    }

    pub fn hours(&self) -> Hours {
        self.register().hours
    }

    /// Adds a team, and gives its name as it is kept.
    pub fn add_team(&self, name: &str, status: TeamStatus) -> Result<String, Refusal> {
        let name = names::team_name(name).map_err(Refusal::malformed)?;
        let mut database = self.database();
        let is_alike = |house: &String| names::are_alike(house, &name);
        if self.house_names.iter().any(is_alike) || self.register().team_named(&name).is_ok() {
            return Err(Refusal::conflict(format!("the name `{name}` is taken")));
        }
        if self.register().teams.len() >= MOST_TEAMS {
            let message = format!("the contest is full: it takes {MOST_TEAMS} teams");
            return Err(Refusal::forbidden(message));
        }
        let id = database.add_team(&name, &status)?;
        let team = Team {
            id,
            name: name.clone(),
            status,
            submissions: Vec::new(),
        };
        self.register().teams.insert(id, team);
        Ok(name)
    }

    /// Changes a team's status. `change` sees the team and the hours as they are, and may refuse.
    pub fn change_team(
        &self,
        id: TeamId,
        change: impl FnOnce(&mut TeamStatus, &Team, &Hours) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut database = self.database();
        let register = self.register();
        let team = register.team(id)?;
        let mut status = team.status.clone();
        change(&mut status, team, &register.hours)?;
        drop(register);
        database.set_status(id, &status)?;
        if let Some(team) = self.register().teams.get_mut(&id) {
            team.status = status;
        }
        Ok(())
    }

    /// Changes the hours. `change` sees the register as it is, and may refuse.
    pub fn change_hours(
        &self,
        change: impl FnOnce(&mut Hours, &Register) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut database = self.database();
        let mut hours = self.hours();
        change(&mut hours, &self.register())?;
        database.set_hours(hours.closes_ms, hours.is_revealed)?;
        self.register().hours = hours;
        Ok(())
    }

    pub fn new_staff_token(&self, earlier: EarlierTokens) -> Result<String, Refusal> {
        let mut database = self.database();
        let token = tokens::new()?;
        let mut hashes = vec![tokens::hash(&token)];
        if let EarlierTokens::Keep = earlier {
            hashes.extend_from_slice(&self.register().staff_token_hashes);
        }
        database.set_staff_tokens(&hashes)?;
        self.register().staff_token_hashes = hashes;
        Ok(token)
    }

    pub fn check_may_submit(&self, team: TeamId, time_ms: i64) -> Result<(), Refusal> {
        let register = self.register();
        register.hours.check_open(time_ms)?;
        let team = register.team(team)?;
        team.check_may_submit(self.submissions_per_hour, time_ms)
    }

    pub fn submit(&self, team: TeamId, time_ms: i64, upload: Upload) -> Result<Receipt, Refusal> {
        let mut database = self.database();
        self.check_may_submit(team, time_ms)?;
        let id = database.add_submission(team, time_ms, &upload)?;
        if let Some(team) = self.register().teams.get_mut(&team) {
            team.submissions.push(Submission {
                id,
                time_ms,
                file_name: upload.file_name,
                check: None,
                figures: None,
            });
        }
        Ok(Receipt {
            team,
            submission: id,
        })
    }

    /// The plugin of a submission that has passed its check, under its team's name.
    pub fn plugin(&self, receipt: Receipt) -> Result<Plugin, Error> {
        let name = self.register().team(receipt.team)?.name.clone();
        let upload = self.database().upload(receipt.submission)?;
        upload.plugin(&name, self.python.as_ref())
    }

    pub fn set_check(&self, receipt: Receipt, check: Check) -> Result<(), Error> {
        let mut database = self.database();
        database.set_check(receipt.submission, &check)?;
        let mut register = self.register();
        if let Some(submission) = register.submission_mut(receipt.team, receipt.submission) {
            submission.check = Some(check);
        }
        Ok(())
    }

    pub fn set_figures(&self, all: Vec<(Receipt, LadderFigures)>) -> Result<(), Error> {
        let mut database = self.database();
        database.set_figures(
            all.iter()
                .map(|(receipt, figures)| (receipt.submission, figures)),
        )?;
        let mut register = self.register();
        for (receipt, figures) in all {
            if let Some(submission) = register.submission_mut(receipt.team, receipt.submission) {
                submission.figures = Some(figures);
            }
        }
        Ok(())
    }
}

pub enum EarlierTokens {
    Keep,
    Revoke,
}

impl Receipt {
    pub fn of(team: &Team, submission: &Submission) -> Self {
        Self {
            team: team.id,
            submission: submission.id,
        }
    }
}
