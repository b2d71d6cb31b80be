//! What is read from the database.

use super::contest_row::ContestRow;
use super::file::Database;
use crate::contest::Edition;
use crate::server::hours::Hours;
use crate::server::refusal::Refusal;
use crate::server::register::Publicity;
use crate::server::register::{Event, Register};
use crate::server::results::Results;
use crate::server::team::{Arrival, Submission, SubmissionId, Team, TeamId, TeamMap, TeamStatus};
use crate::server::upload::Upload;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;

impl Database {
    pub fn contest(&self) -> Result<Option<ContestRow>, Refusal> {
        let contest = |row: &Row| {
            let edition = Edition::try_from(row.get::<_, u32>("edition")?);
            Ok(ContestRow {
                id: row.get("id")?,
                number: row.get("number")?,
                terms: json_column(row, "terms")?,
                file: row.get("file")?,
                had_next: row.get("had_next")?,
                commitment: row.get("commitment")?,
                edition: edition.map_err(|cause| FromSqlError::Other(cause.into()))?,
                started_ms: row.get("started_ms")?,
                file_closes_ms: row.get("file_closes_ms")?,
                seed: row.get("seed")?,
                join_code: row.get("join_code")?,
                house: row.get("house")?,
            })
        };
        self.read(|connection| Ok(rows(connection, "SELECT * FROM contest", contest)?.pop()))
    }

    /// Reads the register. Of its hours, the opening and the freeze's length are the file's to give.
    pub fn register(&self) -> Result<Register, Refusal> {
        self.read(|connection| {
            let contest = |row: &Row| Ok((row.get("number")?, read_hours(row)?, row.get("is_joining_closed")?));
            let contest = rows(connection, "SELECT * FROM contest", contest)?.pop();
            let (contest, hours, is_joining_closed) = contest.unwrap_or((1, Hours::default(), false));
            let teams = rows(connection, "SELECT * FROM teams", read_team)?;
            let mut register = Register {
                contest,
                hours,
                is_joining_closed,
                teams: teams.into_iter().map(|team| (team.id, team)).collect(),
                staff_token_hashes: rows(connection, "SELECT hash FROM staff_tokens", |row| {
                    row.get(0)
                })?,
                events: rows(
                    connection,
                    "SELECT * FROM events WHERE contest = (SELECT number FROM contest) ORDER BY rowid",
                    read_event,
                )?,
            };
            for (team, submission) in rows(
                connection,
                "SELECT * FROM submissions ORDER BY id",
                read_submission,
            )? {
                let team = register.teams.get_mut(&team);
                let team = team.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
                match submission.contest == contest {
                    true => team.submissions.push(submission),
                    false => team.earlier.push(submission),
                }
            }
            let of_this_contest = "SELECT id, team, name, time_ms, is_from_submission, layout FROM maps \
                WHERE contest = (SELECT number FROM contest) ORDER BY id";
            for (team, map) in rows(connection, of_this_contest, read_map)? {
                let team = register.teams.get_mut(&team);
                team.ok_or(rusqlite::Error::QueryReturnedNoRows)?.maps.push(map);
            }
            Ok(register)
        })
    }

    pub fn past_contests(&self) -> Result<Vec<Results>, Refusal> {
        let query = "SELECT results FROM past_contests ORDER BY number";
        let found =
            self.read(|connection| rows(connection, query, |row| json_column(row, "results")))?;
        Ok(found.into_iter().flatten().collect())
    }

    pub fn upload(&self, id: SubmissionId) -> Result<Upload, Refusal> {
        let query = "SELECT file_name, content FROM submissions JOIN uploads ON submission = id \
            WHERE id = ?";
        let upload = |row: &Row| {
            Ok(Upload {
                file_name: row.get(0)?,
                bytes: row.get(1)?,
            })
        };
        let found = self.read(|connection| connection.query_row(query, [id], upload).optional())?;
        found.ok_or_else(Refusal::dropped)
    }

    /// A board, or whatever else is kept under this name.
    pub fn board<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let query = "SELECT board FROM boards WHERE name = ?";
        let board = |row: &Row| json_column(row, "board");
        self.read(|connection| connection.query_row(query, [name], board).optional())
            .map(Option::flatten)
    }
}

fn rows<T>(
    connection: &Connection,
    query: &str,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    connection.prepare(query)?.query_map([], read)?.collect()
}

fn read_hours(row: &Row) -> rusqlite::Result<Hours> {
    Ok(Hours {
        closes_ms: row.get("closes_ms")?,
        frozen_since_ms: row.get("frozen_since_ms")?,
        has_closed: row.get("has_closed")?,
        is_revealed: row.get("is_revealed")?,
        ..Hours::default()
    })
}

fn read_event(row: &Row) -> rusqlite::Result<Event> {
    Ok(Event {
        time_ms: row.get("time_ms")?,
        text: row.get("text")?,
        publicity: match row.get("publicity")? {
            1 => Publicity::AtTheReveal,
            2 => Publicity::AtOnce,
            _ => Publicity::Staff,
        },
    })
}

fn read_team(row: &Row) -> rusqlite::Result<Team> {
    let arrival = Option::zip(row.get("joined_ms")?, row.get("address")?);
    Ok(Team {
        id: row.get("id")?,
        name: row.get("name")?,
        status: TeamStatus {
            token_hash: row.get("token_hash")?,
            has_signed_in: row.get("has_signed_in")?,
            is_removed: row.get("is_removed")?,
            chosen: row.get("chosen")?,
            chosen_in_public: row.get("chosen_in_public")?,
        },
        arrival: arrival.map(|(time_ms, address)| Arrival { time_ms, address }),
        submissions: Vec::new(),
        earlier: Vec::new(),
        maps: Vec::new(),
        former_names: json_column(row, "former_names")?.unwrap_or_default(),
        joined: json_column(row, "joined")?.unwrap_or_default(),
    })
}

fn read_submission(row: &Row) -> rusqlite::Result<(TeamId, Submission)> {
    let submission = Submission {
        id: row.get("id")?,
        time_ms: row.get("time_ms")?,
        file_name: row.get("file_name")?,
        kept_bytes: row.get::<_, Option<u32>>("kept_bytes")?.map(u64::from),
        request_key: row.get("request_key")?,
        contest: row.get("contest")?,
        is_dormant: row.get("is_dormant")?,
        was_entry: row.get("was_entry")?,
        is_hidden: row.get("is_hidden")?,
        check: json_column(row, "checkup")?,
        figures: json_column(row, "figures")?,
        maps: json_column(row, "maps")?.unwrap_or_default(),
        field: None,
        is_to_score_again: false,
    };
    Ok((row.get("team")?, submission))
}

fn read_map(row: &Row) -> rusqlite::Result<(TeamId, TeamMap)> {
    let map = TeamMap {
        id: row.get("id")?,
        name: row.get("name")?,
        time_ms: row.get("time_ms")?,
        is_from_submission: row.get("is_from_submission")?,
        layout: row.get("layout")?,
    };
    Ok((row.get("team")?, map))
}

pub(super) fn json_column<T: DeserializeOwned>(
    row: &Row,
    name: &str,
) -> rusqlite::Result<Option<T>> {
    let json: Option<String> = row.get(name)?;
    let value = serde_json::from_str(json.as_deref().unwrap_or("null"));
    value.map_err(|error| FromSqlError::Other(error.into()).into())
}
