//! What is written to the database.

use super::reading::ContestRow;
use super::schema;
use crate::server::hours::Hours;
use crate::server::register::{
    Check, Event, LadderFigures, Submission, SubmissionId, Team, TeamId, TeamStatus,
};
use rusqlite::{Params, Result, Transaction, params};
use serde::Serialize;

/// One transaction.
pub struct Change<'a>(pub(super) &'a Transaction<'a>);

impl Change<'_> {
    fn execute(&self, query: &str, values: impl Params) -> Result<()> {
        self.0.prepare_cached(query)?.execute(values).map(drop)
    }

    pub fn set_contest(&self, row: &ContestRow) -> Result<()> {
        self.execute(
            "INSERT INTO contest (id, commitment, started_ms, is_revealed) SELECT '', '', 0, 0 \
             WHERE NOT EXISTS (SELECT * FROM contest)",
            [],
        )?;
        self.execute(
            "UPDATE contest SET id = ?, commitment = ?, edition = ?, started_ms = ?, \
             file_closes_ms = ?, seed = ?, join_code = ?, house = ?",
            params![
                row.id,
                row.commitment,
                u32::from(row.edition),
                row.started_ms,
                row.file_closes_ms,
                row.seed,
                row.join_code,
                row.house
            ],
        )
    }

    pub fn set_hours(&self, hours: &Hours) -> Result<()> {
        self.execute(
            "UPDATE contest SET closes_ms = ?, frozen_since_ms = ?, has_closed = ?, is_revealed = ?",
            params![hours.closes_ms, hours.frozen_since_ms, hours.has_closed, hours.is_revealed],
        )
    }

    pub fn thaw(&self) -> Result<()> {
        self.execute("UPDATE submissions SET is_hidden = 0 WHERE is_hidden", [])?;
        self.execute("UPDATE teams SET chosen_in_public = chosen", [])
    }

    pub fn set_joining_closed(&self, is_closed: bool) -> Result<()> {
        self.execute("UPDATE contest SET is_joining_closed = ?", [is_closed])
    }

    pub fn add_event(&self, event: &Event) -> Result<()> {
        let values = params![event.time_ms, event.text, event.is_public];
        self.execute("INSERT INTO events VALUES (?, ?, ?)", values)
    }

    pub fn set_staff_tokens(&self, hashes: &[String]) -> Result<()> {
        self.execute("DELETE FROM staff_tokens", [])?;
        let add = |hash| self.execute("INSERT INTO staff_tokens VALUES (?)", [hash]);
        hashes.iter().try_for_each(add)
    }

    pub fn add_team(&self, team: &Team) -> Result<()> {
        let (time_ms, address) = team
            .arrival
            .map(|each| (each.time_ms, each.address))
            .unzip();
        self.execute(
            "INSERT INTO teams (id, name, joined_ms, address, has_signed_in, is_removed) VALUES \
             (?, ?, ?, ?, 0, 0)",
            params![team.id, team.name, time_ms, address],
        )?;
        self.set_status(team.id, &team.status)
    }

    pub fn set_status(&self, team: TeamId, status: &TeamStatus) -> Result<()> {
        let TeamStatus {
            token_hash,
            has_signed_in,
            is_removed,
            chosen,
            chosen_in_public,
        } = status;
        self.execute(
            "UPDATE teams SET token_hash = ?, has_signed_in = ?, is_removed = ?, chosen = ?, \
             chosen_in_public = ? WHERE id = ?",
            params![
                token_hash,
                has_signed_in,
                is_removed,
                chosen,
                chosen_in_public,
                team
            ],
        )
    }

    pub fn add_submission(
        &self,
        team: TeamId,
        submission: &Submission,
        content: &[u8],
    ) -> Result<()> {
        let Submission {
            id,
            time_ms,
            file_name,
            request_key,
            is_hidden,
            ..
        } = submission;
        let hash = schema::hash_of_upload(content);
        self.execute(
            "INSERT INTO submissions (id, team, time_ms, file_name, request_key, is_hidden, hash, \
             kept_bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                team,
                time_ms,
                file_name,
                request_key,
                is_hidden,
                hash,
                content.len() as u32
            ],
        )?;
        self.execute("INSERT INTO uploads VALUES (?, ?)", params![id, content])
    }

    pub fn drop_upload(&self, id: SubmissionId) -> Result<()> {
        self.execute("DELETE FROM uploads WHERE submission = ?", [id])?;
        self.execute(
            "UPDATE submissions SET kept_bytes = NULL WHERE id = ?",
            [id],
        )
    }

    pub fn set_check(&self, id: SubmissionId, check: &Check) -> Result<()> {
        let query = "UPDATE submissions SET checkup = ? WHERE id = ?";
        self.execute(query, params![json_of(check)?, id])
    }

    pub fn set_figures(&self, id: SubmissionId, figures: &LadderFigures) -> Result<()> {
        let query = "UPDATE submissions SET figures = ? WHERE id = ?";
        self.execute(query, params![json_of(figures)?, id])
    }

    pub fn set_board(&self, name: &str, json: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO boards VALUES (?, ?)", [name, json])
    }

    pub fn drop_board(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM boards WHERE name = ?", [name])
    }
}

fn json_of(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
