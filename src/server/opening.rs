//! Meeting a contest file with a data folder: a new contest is given safe defaults, and one that
//! has begun is held to its promises.

use super::database::{self, ContestRow, Database};
use super::folder::{self, DATABASE, DataFolder};
use super::ledger::{Ledger, Policy};
use super::plan::Plan;
use super::problems::ProblemLog;
use super::register::{Event, Register, TeamStatus};
use super::settings::Joining;
use super::{clock, names, tokens};
use crate::contest::{Edition, is_guessable};
use crate::error::Error;
use std::path::Path;

/// The seeds that any release has shown in an example.
const EXAMPLE_SEEDS: [&str; 2] = [
    "replace me: everyone can read this example",
    "twenty or more random characters",
];
/// What a file with no seed is played on by the command, and was by a server of version 1.
const DEFAULT_SEED: &str = "0";

pub struct Opening {
    pub row: ContestRow,
    pub secret: String,
    pub ledger: Ledger,
}

/// Opens or makes the data folder. A refusal changes nothing of its contest.
pub fn open(plan: &Plan, path: &Path, problems: &ProblemLog) -> Result<Opening, Error> {
    if !path.join(DATABASE).exists() {
        plan.seed
            .iter()
            .try_for_each(|seed| check_seed(plan, seed))?;
    }
    let mut database = Database::open(DataFolder::take(path)?)?;
    let mut register = database.register()?;
    let mut row = match (database.contest()?, folder::made_later(path)) {
        (Some(row), _) => row,
        (None, None) => new_row()?,
        (None, Some(name)) => {
            let cause = format!("it holds no contest, though `{name}` is beside it");
            return Err(database::damaged(&path.join(DATABASE), cause));
        }
    };
    let secret = settle_secret(plan, &mut row, &register, path, problems)?;
    let event = settle_hours(plan, &mut row, &mut register)?;
    settle_house(plan, &mut row, &register)?;
    let is_new_kind = row.edition >= Edition::Third;
    if plan.settings.joining == Joining::Unsaid && row.join_code.is_none() && is_new_kind {
        row.join_code = Some(tokens::join_code()?);
    }
    database.write_if_room(|change| {
        change.set_contest(&row)?;
        change.set_hours(&register.hours)?;
        event.iter().try_for_each(|event| change.add_event(event))
    })?;
    register.events.extend(event);
    let policy = Policy {
        house_names: plan.house_names(),
        submissions_per_hour: plan.settings.submissions_per_hour,
        python: plan.python_setup(),
    };
    let ledger = Ledger::new(database, register, policy, problems.clone());
    for name in &plan.roster {
        if ledger.register().team_named(name).is_err() {
            let added = ledger.add_team(name, TeamStatus::default(), None);
            added.map_err(|refusal| plan.error(format!("roster: {}", Error::from(refusal))))?;
        }
    }
    Ok(Opening {
        row,
        secret,
        ledger,
    })
}

fn new_row() -> Result<ContestRow, Error> {
    Ok(ContestRow {
        id: tokens::new()?[..16].to_owned(),
        commitment: String::new(),
        edition: Edition::NEWEST,
        started_ms: clock::now_ms(),
        file_closes_ms: None,
        seed: None,
        join_code: None,
        house: None,
    })
}

fn check_seed(plan: &Plan, seed: &str) -> Result<(), Error> {
    let flaw = if EXAMPLE_SEEDS.contains(&seed) {
        "is from an example"
    } else if is_guessable(seed) {
        "could be guessed"
    } else {
        return Ok(());
    };
    Err(plan.error(format!(
        "the seed {flaw}, so anyone could play the final beforehand; delete the `seed` line, and \
         the server will draw one"
    )))
}

/// Gives the secret, and holds the file to the commitment once there is a submission.
fn settle_secret(
    plan: &Plan,
    row: &mut ContestRow,
    register: &Register,
    folder: &Path,
    problems: &ProblemLog,
) -> Result<String, Error> {
    let known = plan.seed.as_deref().or(row.seed.as_deref());
    if plan.commitment(known.unwrap_or(DEFAULT_SEED)) == row.commitment {
        return Ok(known.unwrap_or(DEFAULT_SEED).to_owned());
    }
    let mut teams = register.teams.values();
    if register.hours.is_revealed || teams.any(|team| !team.submissions.is_empty()) {
        return Err(plan.error(format!(
            "the seed, the rules or the maps are not those that {} was begun with, under the \
             commitment {}; put them back, or choose another --data",
            folder.display(),
            row.commitment
        )));
    }
    let secret = match known {
        Some(known) => known.to_owned(),
        None => row.seed.insert(tokens::new()?).clone(),
    };
    check_seed(plan, &secret)?;
    if !row.commitment.is_empty() {
        problems.report("the commitment has changed, which is allowed until the first submission");
    }
    row.commitment = plan.commitment(&secret);
    Ok(secret)
}

/// Of the file and the staff's page, whichever moved the close last decides it.
fn settle_hours(
    plan: &Plan,
    row: &mut ContestRow,
    register: &mut Register,
) -> Result<Option<Event>, Error> {
    let settings = &plan.settings;
    let hours = &mut register.hours;
    hours.opens_ms = settings.opens_ms.unwrap_or(row.started_ms);
    hours.freeze_ms = settings.freeze_ms;
    hours.has_closed |= hours.is_revealed;
    settings.check_closes_after(hours.opens_ms, &plan.file)?;
    if row.file_closes_ms == settings.closes_ms || hours.is_revealed {
        return Ok(None);
    }
    let time_ms = clock::now_ms();
    row.file_closes_ms = settings.closes_ms;
    hours.close_at(settings.closes_ms, time_ms);
    let close = settings
        .closes_ms
        .map_or("when staff say".to_owned(), clock::shown);
    let event = Event {
        time_ms,
        text: format!("The contest file moved the close to {close}."),
        is_public: false,
    };
    Ok((!register.teams.is_empty()).then_some(event))
}

/// The house players are in the final, so they cannot change once it is due.
fn settle_house(plan: &Plan, row: &mut ContestRow, register: &Register) -> Result<(), Error> {
    let mut house = plan.house.iter();
    if let Some(house) = house.find(|house| {
        register
            .teams
            .values()
            .any(|team| names::are_alike(&team.name, &house.name))
    }) {
        return Err(plan.error(format!(
            "the house player `{}` has a team's name",
            house.name
        )));
    }
    let hash = plan.house_hash();
    if register.hours.has_closed && row.house.as_ref().is_some_and(|before| *before != hash) {
        return Err(plan.error(
            "the house players are not those that the contest closed with, so they would change \
             its final; put them back",
        ));
    }
    row.house = Some(hash);
    Ok(())
}
