//! What each team got from a contest.

use super::answers::{Grade, Measure, Table};
use super::clock;
use super::register::{Event, Register};
use super::team::Team;
use crate::contest::entries::MAPS_ALONE;
use crate::contest::{Cell, Edition, Rejected, tables};
use serde::{Deserialize, Serialize};

/// One contest of the term.
#[derive(Clone, Serialize, Deserialize)]
pub struct Results {
    pub number: u32,
    pub name: String,
    pub commitment: String,
    pub seed: Option<String>,
    /// What everyone was told of.
    pub events: Vec<Event>,
    pub measures: Vec<Measure>,
    /// One for every team and house player, best first.
    pub grades: Vec<Grade>,
}

impl Results {
    /// The present contest's. Without its final, `table` gives only the headings.
    pub fn new(register: &Register, table: &Table, is_final: bool, seed: Option<String>) -> Self {
        let lines = if is_final {
            &table.json.standings[..]
        } else {
            &[]
        };
        let grade = |name: &str| {
            let mut grade = Grade {
                name: name.to_owned(),
                ..Grade::default()
            };
            if let Some(line) = lines.iter().find(|line| line.entry == name) {
                for Measure { key, .. } in &table.measures {
                    if let Some(&Cell::Value(value)) = line.cells.get(key) {
                        grade.figures.insert(key.clone(), value);
                    }
                }
                (grade.games, grade.faults) = (line.games, line.faults);
                match grade.figures.is_empty() {
                    true => grade.reason = Some("it faulted, and never arrived".to_owned()),
                    false => grade.rank = Some(line.rank),
                }
            } else {
                grade.reason = Some("the final has not been played yet".to_owned());
            }
            grade
        };
        let of_team = |team: &Team| {
            let played = grade(&team.name);
            Grade {
                team: Some(team.id),
                submission: team.entry().map(|entry| entry.id),
                submitted_ms: team.entry().map(|entry| entry.time_ms),
                reason: absence(team).map(str::to_owned).or(played.reason.clone()),
                ..played
            }
        };
        let house = table.house.iter().map(|name| grade(name));
        let mut grades: Vec<_> = register.teams.values().map(of_team).chain(house).collect();
        grades.sort_by_cached_key(|grade| (grade.rank.unwrap_or(usize::MAX), grade.name.clone()));
        Self {
            number: register.contest,
            name: table.json.name.clone(),
            commitment: table.json.commitment.clone(),
            seed,
            events: register.public_events(),
            measures: table.measures.clone(),
            grades,
        }
    }

    pub fn csv(&self) -> std::io::Result<Vec<u8>> {
        let keys = || self.measures.iter().map(|measure| measure.key.as_str());
        let headings = ["team", "rank", "reason"].into_iter().chain(keys());
        let headings: Vec<_> = headings
            .chain(["games", "faults", "submitted", "house"])
            .collect();
        let mut bytes = Vec::new();
        tables::write_csv(&mut bytes, Edition::NEWEST, |write_row| {
            write_row(&headings)?;
            for grade in &self.grades {
                let mut cells = vec![
                    grade.name.clone(),
                    tables::blank_or(grade.rank),
                    tables::blank_or(grade.reason.as_ref()),
                ];
                cells.extend(keys().map(|key| tables::blank_or(grade.figures.get(key))));
                cells.extend([
                    grade.games.to_string(),
                    grade.faults.to_string(),
                    tables::blank_or(grade.submitted_ms.map(clock::shown)),
                    grade.team.is_none().to_string(),
                ]);
                write_row(&cells.iter().map(String::as_str).collect::<Vec<_>>())?;
            }
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// Why a team has no entry, if it has none.
fn absence(team: &Team) -> Option<&'static str> {
    if team.status.is_removed {
        Some("staff removed it")
    } else if team.entry().is_some() {
        None
    } else if team.submissions.is_empty() && !team.maps.is_empty() {
        Some(MAPS_ALONE)
    } else if team.submissions.is_empty() {
        Some("it made no submission")
    } else if team.to_check().next().is_some() {
        Some("its submission is still being checked")
    } else {
        Some("none of its submissions passed the check")
    }
}

/// The teams that are not in the final, and why.
pub fn absentees(register: &Register) -> Vec<Rejected> {
    let absent = |team: &Team| {
        let reason = absence(team)?.to_owned();
        Some(Rejected {
            name: team.name.clone(),
            reason,
        })
    };
    register.teams.values().filter_map(absent).collect()
}
