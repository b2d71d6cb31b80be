//! `server.sqlite`: the register, the uploads and the boards. A change is on the disk when its
//! function returns.

use super::refusal::Refusal;
use super::register::{
    Check, LadderFigures, Register, Submission, SubmissionId, Team, TeamId, TeamStatus,
};
use super::upload::Upload;
use crate::error::Error;
use crate::referee::files;
use axum::http::StatusCode;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, Transaction, params};
use serde::de::DeserializeOwned;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"MinS");
const VERSION: i32 = 1;
const SCHEMA: &str = "
    CREATE TABLE contest (
        id TEXT NOT NULL, commitment TEXT NOT NULL, started_ms INTEGER NOT NULL,
        file_closes_ms INTEGER, closes_ms INTEGER, is_revealed INTEGER NOT NULL
    );
    CREATE TABLE staff_tokens (hash TEXT NOT NULL);
    CREATE TABLE teams (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, token_hash TEXT,
        has_signed_in INTEGER NOT NULL, is_removed INTEGER NOT NULL, chosen INTEGER
    );
    CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams, time_ms INTEGER NOT NULL,
        file_name TEXT NOT NULL, checkup TEXT, figures TEXT
    );
    CREATE TABLE uploads (submission INTEGER PRIMARY KEY REFERENCES submissions, content BLOB NOT NULL);
    CREATE TABLE boards (name TEXT PRIMARY KEY, board TEXT NOT NULL);";
/// How long to wait for data that is in use. It is enough for a server that was just
/// killed to let go.
const PATIENCE: Duration = Duration::from_secs(2);
const NOT_OURS: &str = "this is not the data of a Minos server; choose another --data";

/// The one row of the table `contest`.
pub struct ContestRow {
    /// A random id, which tells this contest's cookie from another's.
    pub id: String,
    pub commitment: String,
    pub started_ms: i64,
    /// The close that the contest file gave when it was last read.
    pub file_closes_ms: Option<i64>,
    /// The close in force: the file's, unless staff have moved it since.
    pub closes_ms: Option<i64>,
    pub is_revealed: bool,
}

pub struct Database {
    path: PathBuf,
    connection: Connection,
}

impl Database {
    /// Opens or makes it, and keeps every other process out.
    pub fn open(path: &Path) -> Result<Self, Error> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let absolute = std::path::absolute(path).map_err(|error| files::io_error(path, &error))?;
        let mut database = Self {
            path: path.to_owned(),
            connection: Connection::open(absolute).map_err(|error| explain(path, &error))?,
        };
        let number = |connection: &Connection, query: &str| {
            connection.query_row(query, [], |row| row.get::<_, i32>(0))
        };
        let (application, version, tables) = database.read(|connection| {
            connection.busy_timeout(PATIENCE)?;
            connection.execute_batch(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL;
                 PRAGMA fullfsync = ON; BEGIN EXCLUSIVE; COMMIT",
            )?;
            Ok((
                number(connection, "PRAGMA application_id")?,
                number(connection, "PRAGMA user_version")?,
                number(connection, "SELECT count(*) FROM sqlite_schema")?,
            ))
        })?;
        match (application, version, tables) {
            (APPLICATION_ID, 1..=VERSION, _) => {}
            (APPLICATION_ID, ..) if version > VERSION => {
                let cause = format!(
                    "the data is version {version}, and this Minos reads up to {VERSION}: it needs \
                     a newer Minos"
                );
                return Err(Error::in_file(path, cause));
            }
            (0, 0, 0) => database.write(|change| {
                change.execute_batch(&format!(
                    "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; \
                     {SCHEMA}"
                ))
            })?,
            _ => return Err(Error::in_file(path, NOT_OURS)),
        }
        // With a write-ahead log, a submission waits for the disk once and not three times.
        database.read(|connection| connection.execute_batch("PRAGMA journal_mode = WAL"))?;
        Ok(database)
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Refusal> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    fn write<T>(
        &mut self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, Refusal> {
        let attempt = || {
            let change = self.connection.transaction()?;
            let result = work(&change)?;
            change.commit().map(|()| result)
        };
        attempt().map_err(|error| explain(&self.path, &error))
    }

    pub fn contest(&self) -> Result<Option<ContestRow>, Refusal> {
        let contest = |row: &Row| {
            Ok(ContestRow {
                id: row.get("id")?,
                commitment: row.get("commitment")?,
                started_ms: row.get("started_ms")?,
                file_closes_ms: row.get("file_closes_ms")?,
                closes_ms: row.get("closes_ms")?,
                is_revealed: row.get("is_revealed")?,
            })
        };
        let query = "SELECT * FROM contest";
        self.read(|connection| connection.query_row(query, [], contest).optional())
    }

    pub fn set_contest(&mut self, row: &ContestRow) -> Result<(), Refusal> {
        let values = params![
            row.id,
            row.commitment,
            row.started_ms,
            row.file_closes_ms,
            row.closes_ms,
            row.is_revealed
        ];
        self.write(|change| {
            change.execute("DELETE FROM contest", [])?;
            change.execute("INSERT INTO contest VALUES (?, ?, ?, ?, ?, ?)", values)?;
            Ok(())
        })
    }

    pub fn set_hours(&mut self, closes_ms: Option<i64>, is_revealed: bool) -> Result<(), Refusal> {
        let query = "UPDATE contest SET closes_ms = ?, is_revealed = ?";
        self.execute(query, params![closes_ms, is_revealed])
    }

    fn execute(&mut self, query: &str, values: impl rusqlite::Params) -> Result<(), Refusal> {
        self.write(|change| change.execute(query, values).map(drop))
    }

    /// Reads the register, all but its hours.
    pub fn register(&self) -> Result<Register, Refusal> {
        self.read(|connection| {
            let mut register = Register::default();
            let mut teams = connection.prepare("SELECT * FROM teams")?;
            for team in teams.query_map([], read_team)? {
                let team = team?;
                register.teams.insert(team.id, team);
            }
            let mut submissions = connection.prepare("SELECT * FROM submissions ORDER BY id")?;
            for found in submissions.query_map([], read_submission)? {
                let (team, submission) = found?;
                let team = register.teams.get_mut(&team);
                let team = team.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
                team.submissions.push(submission);
            }
            let mut hashes = connection.prepare("SELECT hash FROM staff_tokens")?;
            register.staff_token_hashes = hashes
                .query_map([], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            Ok(register)
        })
    }

    pub fn set_staff_tokens(&mut self, hashes: &[String]) -> Result<(), Refusal> {
        self.write(|change| {
            change.execute("DELETE FROM staff_tokens", [])?;
            for hash in hashes {
                change.execute("INSERT INTO staff_tokens VALUES (?)", [hash])?;
            }
            Ok(())
        })
    }

    pub fn add_team(&mut self, name: &str, status: &TeamStatus) -> Result<TeamId, Refusal> {
        let query = "INSERT INTO teams VALUES (NULL, ?, ?, ?, 0, NULL) RETURNING id";
        let values = params![name, status.token_hash, status.has_signed_in];
        self.write(|change| change.query_row(query, values, |row| row.get(0)))
    }

    pub fn set_status(&mut self, team: TeamId, status: &TeamStatus) -> Result<(), Refusal> {
        let TeamStatus {
            token_hash,
            has_signed_in,
            is_removed,
            chosen,
        } = status;
        self.execute(
            "UPDATE teams SET token_hash = ?, has_signed_in = ?, is_removed = ?, chosen = ? WHERE \
             id = ?",
            params![token_hash, has_signed_in, is_removed, chosen, team],
        )
    }

    pub fn add_submission(
        &mut self,
        team: TeamId,
        time_ms: i64,
        upload: &Upload,
    ) -> Result<SubmissionId, Refusal> {
        self.write(|change| {
            let id = change.query_row(
                "INSERT INTO submissions (team, time_ms, file_name) VALUES (?, ?, ?) RETURNING id",
                params![team, time_ms, upload.file_name],
                |row| row.get(0),
            )?;
            change.execute(
                "INSERT INTO uploads VALUES (?, ?)",
                params![id, upload.bytes],
            )?;
            Ok(id)
        })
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
        self.read(|connection| connection.query_row(query, [id], upload))
    }

    pub fn set_check(&mut self, id: SubmissionId, check: &Check) -> Result<(), Refusal> {
        let query = "UPDATE submissions SET checkup = ? WHERE id = ?";
        self.execute(query, params![json!(check).to_string(), id])
    }

    pub fn set_figures<'a>(
        &mut self,
        all: impl Iterator<Item = (SubmissionId, &'a LadderFigures)>,
    ) -> Result<(), Refusal> {
        self.write(|change| {
            let mut update = change.prepare("UPDATE submissions SET figures = ? WHERE id = ?")?;
            for (id, figures) in all {
                update.execute(params![json!(figures).to_string(), id])?;
            }
            Ok(())
        })
    }

    pub fn board<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let query = "SELECT board FROM boards WHERE name = ?";
        let board = |row: &Row| json_column(row, "board");
        self.read(|connection| connection.query_row(query, [name], board).optional())
            .map(Option::flatten)
    }

    pub fn set_board(&mut self, name: &str, json: &str) -> Result<(), Refusal> {
        self.execute("INSERT OR REPLACE INTO boards VALUES (?, ?)", [name, json])
    }
}

fn read_team(row: &Row) -> rusqlite::Result<Team> {
    Ok(Team {
        id: row.get("id")?,
        name: row.get("name")?,
        status: TeamStatus {
            token_hash: row.get("token_hash")?,
            has_signed_in: row.get("has_signed_in")?,
            is_removed: row.get("is_removed")?,
            chosen: row.get("chosen")?,
        },
        submissions: Vec::new(),
    })
}

fn read_submission(row: &Row) -> rusqlite::Result<(TeamId, Submission)> {
    let submission = Submission {
        id: row.get("id")?,
        time_ms: row.get("time_ms")?,
        file_name: row.get("file_name")?,
        check: json_column(row, "checkup")?,
        figures: json_column(row, "figures")?,
    };
    Ok((row.get("team")?, submission))
}

fn json_column<T: DeserializeOwned>(row: &Row, name: &str) -> rusqlite::Result<Option<T>> {
    let json: Option<String> = row.get(name)?;
    let value = json.map(|json| serde_json::from_str(&json)).transpose();
    value.map_err(|error| rusqlite::types::FromSqlError::Other(error.into()).into())
}

fn explain(path: &Path, error: &rusqlite::Error) -> Refusal {
    let cause = match error.sqlite_error_code() {
        // A quota or a limit on the size of files shows as a failure of the disk.
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            let message =
                "the server's disk is full or failing, so this was not stored; tell staff";
            let cause = "the disk is full or failing. All that was acknowledged is kept: make room";
            return Refusal::new(StatusCode::INSUFFICIENT_STORAGE, message)
                .caused_by(Error::in_file(path, cause));
        }
        Some(ErrorCode::DatabaseBusy) => "another server is using this folder".to_owned(),
        Some(ErrorCode::NotADatabase) => NOT_OURS.to_owned(),
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => {
            "cannot open it for writing".to_owned()
        }
        _ => format!("the data is damaged: {error}"),
    };
    Error::in_file(path, cause).into()
}
