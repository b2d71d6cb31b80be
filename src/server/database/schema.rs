//! The tables of `server.sqlite`, and whether a file has them whole.

use rusqlite::{Connection, Transaction};

pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"MinS");
pub const VERSION: i32 = STEPS.len() as i32;

/// What each version adds to the one before. A new file goes through them all.
const STEPS: [&str; 2] = [
"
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
    CREATE TABLE boards (name TEXT PRIMARY KEY, board TEXT NOT NULL);",
"
    ALTER TABLE contest ADD edition INTEGER NOT NULL DEFAULT 2;
    ALTER TABLE contest ADD number INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE contest ADD terms TEXT;
    ALTER TABLE contest ADD file TEXT;
    ALTER TABLE contest ADD had_next INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE contest ADD seed TEXT;
    ALTER TABLE contest ADD join_code TEXT;
    ALTER TABLE contest ADD house TEXT;
    ALTER TABLE contest ADD frozen_since_ms INTEGER;
    ALTER TABLE contest ADD has_closed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE contest ADD is_joining_closed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE teams ADD chosen_in_public INTEGER;
    ALTER TABLE teams ADD joined_ms INTEGER;
    ALTER TABLE teams ADD address INTEGER;
    ALTER TABLE teams ADD former_names TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE teams ADD joined TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE submissions ADD contest INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE submissions ADD is_dormant INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE submissions ADD was_entry INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE submissions ADD kept_bytes INTEGER;
    ALTER TABLE submissions ADD hash TEXT;
    ALTER TABLE submissions ADD request_key TEXT;
    ALTER TABLE submissions ADD is_hidden INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE events (
        contest INTEGER NOT NULL, time_ms INTEGER NOT NULL, text TEXT NOT NULL, publicity INTEGER NOT NULL
    );
    CREATE TABLE drafts (
        id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams, revision INTEGER, editor TEXT,
        game TEXT NOT NULL, began_ms INTEGER NOT NULL, time_ms INTEGER NOT NULL, bytes INTEGER NOT NULL,
        names TEXT NOT NULL, files TEXT NOT NULL
    );
    CREATE INDEX drafts_by_team ON drafts (team);
    ALTER TABLE submissions ADD maps TEXT;
    CREATE TABLE maps (
        id INTEGER PRIMARY KEY AUTOINCREMENT, team INTEGER NOT NULL REFERENCES teams, contest INTEGER NOT NULL,
        name TEXT NOT NULL, time_ms INTEGER NOT NULL, is_from_submission INTEGER NOT NULL, layout TEXT NOT NULL,
        json TEXT NOT NULL
    );
    CREATE TABLE past_contests (number INTEGER PRIMARY KEY, results TEXT NOT NULL);
    DELETE FROM boards WHERE name = 'live'
        AND board ->> 'revision' <= (SELECT board ->> 'revision' FROM boards WHERE name = 'public');
    UPDATE teams SET chosen_in_public = chosen;
    UPDATE submissions SET kept_bytes = coalesce((SELECT length(content) FROM uploads WHERE submission = id), 0);",
];

pub fn upgrade(change: &Transaction, from_version: i32) -> rusqlite::Result<()> {
    for step in &STEPS[from_version as usize..] {
        change.execute_batch(step)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", VERSION)
}

/// What is wrong with the file's pages, if anything is.
pub fn damage(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    Ok(verdict
        .lines()
        .last()
        .filter(|line| *line != "ok")
        .map(str::to_owned))
}

/// What is lost of the submissions, if anything is.
pub fn loss(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let mut query = connection.prepare(
        "SELECT id, kept_bytes, hash, content FROM submissions LEFT JOIN uploads ON submission = id \
         ORDER BY id",
    )?;
    let mut rows = query.query([])?;
    let mut expected_id = 1;
    while let Some(row) = rows.next()? {
        let is_kept = row.get::<_, Option<i64>>("kept_bytes")?.is_some();
        let hash: Option<String> = row.get("hash")?;
        let content = row.get_ref("content")?.as_blob_or_null()?;
        let is_whole = |content| hash.is_none_or(|hash| hash == hash_of_upload(content));
        if row.get::<_, i64>("id")? != expected_id || is_kept && !content.is_some_and(is_whole) {
            return Ok(Some(format!(
                "submission {expected_id} is not as it was sent"
            )));
        }
        expected_id += 1;
    }
    Ok(None)
}

pub fn hash_of_upload(content: &[u8]) -> String {
    crate::seed::digest_of(&[content])
}
