//! Meeting a contest file with a data folder: a new contest is given safe defaults, and one that
//! has begun is held to its promises, unless staff amend them in the open.

use super::database::{self, ContestRow, Database};
use super::folder::{self, DATABASE, DataFolder};
use super::hours::Hours;
use super::ledger::{Ledger, Policy};
use super::plan::Plan;
use super::problems::ProblemLog;
use super::register::{Event, Publicity, Register};
use super::settings::Joining;
use super::team::TeamStatus;
use super::term::{self, Ending};
use super::terms::Terms;
use super::{clock, names, tokens};
use crate::contest::{Edition, is_guessable};
use crate::error::Error;
use crate::text;
use std::path::Path;

/// The seeds that any release has shown in an example.
const EXAMPLE_SEEDS: [&str; 2] = [
    "replace me: everyone can read this example",
    "twenty or more random characters",
];
/// What a file with no seed is played on by the command, and was by a server of version 1.
const DEFAULT_SEED: &str = "0";

/// What staff allow a changed contest file to do.
#[derive(Default)]
pub struct Orders {
    /// The reason for going on under other rules.
    pub amend: Option<String>,
    /// Whether to begin the next contest, if the present one is revealed.
    pub next: bool,
}

pub struct Opening {
    pub row: ContestRow,
    pub secret: String,
    pub ledger: Ledger,
}

/// The contest as it will be, while the file is being judged.
struct Settlement<'a> {
    plan: &'a Plan,
    orders: &'a Orders,
    row: ContestRow,
    register: Register,
    events: Vec<Event>,
}

/// Opens or makes the data folder. A refusal changes nothing of its contest.
pub fn open(
    plan: &Plan,
    orders: &Orders,
    path: &Path,
    problems: &ProblemLog,
) -> Result<Opening, Error> {
    if !path.join(DATABASE).exists() {
        plan.seed
            .iter()
            .try_for_each(|seed| check_seed(plan, seed))?;
    }
    let mut database = Database::open(DataFolder::take(path)?)?;
    let row = match (database.contest()?, folder::made_later(path)) {
        (Some(row), _) => row,
        (None, None) => new_row(tokens::new()?[..16].to_owned(), 1),
        (None, Some(name)) => {
            let cause = format!("it holds no contest, though `{name}` is beside it");
            return Err(database::damaged(&path.join(DATABASE), cause));
        }
    };
    term::recover(path, row.number)?;
    let register = database.register()?;
    let mut settlement = Settlement {
        plan,
        orders,
        row,
        register,
        events: Vec::new(),
    };
    let mut ending = None;
    if settlement.begins_next()? {
        ending = Some(Ending::new(plan, &database, &settlement.register, path)?);
        settlement.begin_next();
    }
    let secret = settlement.secret()?;
    settlement.settle_hours()?;
    let voids_checks = settlement.settle_terms(&secret, path, problems)?;
    let Settlement {
        mut row,
        register,
        events,
        ..
    } = settlement;
    row.file = Some(plan.hash.clone());
    row.had_next |= orders.next;
    if plan.settings.joining == Joining::Unsaid
        && row.join_code.is_none()
        && row.edition >= Edition::Third
    {
        row.join_code = Some(tokens::join_code()?);
    }

    ending
        .iter()
        .try_for_each(|ending| ending.move_folders(path))?;
    let written = database.write_if_room(|change| {
        change.set_contest(&row)?;
        change.set_hours(&register.hours)?;
        ending.iter().try_for_each(|ending| ending.record(change))?;
        if voids_checks {
            change.void_checks()?;
        }
        events.iter().try_for_each(|event| change.add_event(event))
    });
    if written.is_err() && ending.is_some() {
        term::recover(path, row.number - 1)?;
    }
    written?;
    let register = Register {
        hours: register.hours,
        ..database.register()?
    };
    let policy = Policy {
        house_names: plan.house_names(),
        submissions_per_hour: plan.settings.submissions_per_hour,
        python: plan.python_setup(),
    };
    let ledger = Ledger::new(database, register, policy, problems.clone());
    enrol(plan, &ledger)?;
    Ok(Opening {
        row,
        secret,
        ledger,
    })
}

/// Adds the roster's new teams. After a reveal they wait for the next contest.
fn enrol(plan: &Plan, ledger: &Ledger) -> Result<(), Error> {
    for name in plan.roster.iter().flat_map(|roster| &roster.teams) {
        let register = ledger.register();
        if !register.hours.is_revealed
            && !register.teams.values().any(|team| team.has_had_name(name))
        {
            drop(register);
            let added = ledger.add_team(name, TeamStatus::default(), None);
            added.map_err(|refusal| plan.error(format!("roster: {}", Error::from(refusal))))?;
        }
    }
    Ok(())
}

fn new_row(id: String, number: u32) -> ContestRow {
    ContestRow {
        id,
        number,
        commitment: String::new(),
        terms: None,
        file: None,
        had_next: false,
        edition: Edition::NEWEST,
        started_ms: clock::now_ms(),
        file_closes_ms: None,
        seed: None,
        join_code: None,
        house: None,
    }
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

impl Settlement<'_> {
    fn has_submissions(&self) -> bool {
        self.register
            .teams
            .values()
            .any(|team| !team.submissions.is_empty() || !team.maps.is_empty())
    }

    /// A service's command line repeats `--next`, which must then do nothing.
    fn begins_next(&self) -> Result<bool, Error> {
        let is_same_file = self.row.file.as_ref() == Some(&self.plan.hash);
        if !self.orders.next || is_same_file && self.row.had_next {
            return Ok(false);
        }
        let is_revealed = self.register.hours.is_revealed;
        if !is_revealed && !is_same_file && self.orders.amend.is_none() && self.has_submissions() {
            return Err(self.plan.error(
                "--next begins a contest only once the present one has been revealed; start the \
                 server with that one's file and without --next, and reveal it",
            ));
        }
        Ok(is_revealed)
    }

    fn begin_next(&mut self) {
        self.row = ContestRow {
            join_code: self.row.join_code.take(),
            ..new_row(self.row.id.clone(), self.row.number + 1)
        };
        self.register.hours = Hours::default();
        for team in self.register.teams.values_mut() {
            team.submissions.clear();
            team.maps.clear();
        }
    }

    /// The file's seed, or the one that the server drew. A contest that is new to it must have a
    /// safe one.
    fn secret(&mut self) -> Result<String, Error> {
        let known = self.plan.seed.clone().or(self.row.seed.clone());
        let as_before = known.as_deref().unwrap_or(DEFAULT_SEED);
        // It is refused later if it has changed, unless that is by an amendment.
        let has_begun = self.has_submissions()
            && (self.orders.amend.is_none() || self.row.edition < Edition::Third);
        if has_begun || self.plan.commitment(as_before) == self.row.commitment {
            return Ok(as_before.to_owned());
        }
        let secret = match known {
            Some(known) => known,
            None => self.row.seed.insert(tokens::new()?).clone(),
        };
        check_seed(self.plan, &secret)?;
        Ok(secret)
    }

    /// Of the file and the staff's page, whichever moved the close last decides it.
    fn settle_hours(&mut self) -> Result<(), Error> {
        let settings = &self.plan.settings;
        let hours = &mut self.register.hours;
        hours.opens_ms = settings.opens_ms.unwrap_or(self.row.started_ms);
        hours.freeze_ms = settings.freeze_ms;
        hours.has_closed |= hours.is_revealed;
        settings.check_closes_after(hours.opens_ms, &self.plan.file)?;
        if self.row.file_closes_ms != settings.closes_ms && !hours.is_revealed {
            self.row.file_closes_ms = settings.closes_ms;
            hours.close_at(settings.closes_ms, clock::now_ms());
            let close = settings
                .closes_ms
                .map_or("when staff say".to_owned(), clock::shown);
            if !self.row.commitment.is_empty() {
                let text = format!("The contest file moved the close to {close}.");
                self.events.push(Event::now(text, Publicity::Staff));
            }
        }
        Ok(())
    }

    /// Holds the file to all that decides the final. Says whether the checks must be made again.
    fn settle_terms(
        &mut self,
        secret: &str,
        folder: &Path,
        problems: &ProblemLog,
    ) -> Result<bool, Error> {
        let plan = self.plan;
        let hours = self.register.hours;
        for name in plan.house_names() {
            if self
                .register
                .teams
                .values()
                .any(|team| names::are_alike(&team.name, &name))
            {
                return Err(plan.error(format!("the house player `{name}` has a team's name")));
            }
        }
        let (terms, commitment, house) = (
            Terms::new(plan.rules(), secret)?,
            plan.commitment(secret),
            plan.house_hash(),
        );
        let before = &self.row;
        let has_other_rules = !before.commitment.is_empty() && before.commitment != commitment;
        let has_other_house =
            hours.has_closed && before.house.as_ref().is_some_and(|old| *old != house);
        let has_other_void = before
            .terms
            .as_ref()
            .is_some_and(|old| old.void != terms.void);
        let other_rules = format!(
            "the seed, the rules or the maps are not those that {} was begun with, under the commitment {}",
            folder.display(),
            before.commitment
        );
        let other_house = "the house players are not those that the contest closed with";
        match &self.orders.amend {
            _ if hours.is_revealed && (has_other_rules || has_other_house || has_other_void) => {
                let change = match (has_other_rules, has_other_house) {
                    (true, _) => &other_rules,
                    (_, true) => other_house,
                    _ => "`void` is not as it was",
                };
                return Err(plan.error(format!(
                    "{change}. The final is revealed, so neither --amend nor `void` can change \
                     it: put them back, or begin another contest with --next"
                )));
            }
            Some(reason) if has_other_rules || has_other_house => {
                let mut changes = match &before.terms {
                    Some(old) => terms.changes_from(old),
                    None => vec!["the rules, of which no earlier copy was kept".to_owned()],
                };
                if has_other_house {
                    changes.push("the house players".to_owned());
                }
                let text = format!(
                    "Staff amended the contest: “{}”. What changed: {}. The commitment was {}.",
                    text::one_line(reason.trim()),
                    changes.join("; "),
                    before.commitment
                );
                self.events.push(Event::now(text, Publicity::AtOnce));
            }
            None if has_other_rules && self.has_submissions() => {
                return Err(plan.error(format!(
                    "{other_rules}; put them back, or go on under the new ones in the open with \
                     --amend \"REASON\". To drop a map from the final, name it in `void`. After the \
                     reveal, --next begins another contest"
                )));
            }
            None if has_other_house => {
                return Err(plan.error(format!(
                    "{other_house}, so they would change its final; put them back, or change them \
                     in the open with --amend \"REASON\""
                )));
            }
            None if has_other_rules => {
                problems.report(
                    "the commitment has changed, which is allowed until the first submission",
                );
            }
            _ => {}
        }
        if has_other_void {
            let void = if terms.void.is_empty() {
                "nothing".to_owned()
            } else {
                terms.void.join(", ")
            };
            self.events.push(Event::now(
                format!("The contest file now makes void: {void}."),
                Publicity::AtTheReveal,
            ));
        }
        (self.row.terms, self.row.commitment, self.row.house) =
            (Some(terms), commitment, Some(house));
        Ok(has_other_rules)
    }
}
