//! What is written to the database.

use super::contest_row::ContestRow;
use super::schema;
use crate::server::hours::Hours;
use crate::server::register::Event;
use crate::server::results::Results;
use crate::server::team::{
    Check, LadderFigures, Submission, SubmissionId, Team, TeamId, TeamStatus,
};
use rusqlite::{Params, Result, Transaction, params};
use serde::Serialize;

/// One transaction.
pub struct Change<'a>(pub(super) &'a Transaction<'a>);

impl Change<'_> {
    pub(super) fn execute(&self, query: &str, values: impl Params) -> Result<()> {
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
             file_closes_ms = ?, seed = ?, join_code = ?, house = ?, number = ?, terms = ?, file = ?, \
             had_next = ?",
            params![
                row.id,
                row.commitment,
                u32::from(row.edition),
                row.started_ms,
                row.file_closes_ms,
                row.seed,
                row.join_code,
                row.house,
                row.number,
                json_of(&row.terms)?,
                row.file,
                row.had_next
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
        let values = params![event.time_ms, event.text, event.publicity as u8];
        self.execute(
            "INSERT INTO events SELECT number, ?, ?, ? FROM contest",
            values,
        )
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
             kept_bytes, maps, contest) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, number FROM contest",
            params![
                id,
                team,
                time_ms,
                file_name,
                request_key,
                is_hidden,
                hash,
                content.len() as u32,
                json_of(&submission.maps)?
            ],
        )?;
        self.execute("INSERT INTO uploads VALUES (?, ?)", params![id, content])
    }

    /// Gives a team its name, and what it has taken over from others.
    pub fn set_names(
        &self,
        id: TeamId,
        name: &str,
        former_names: &[String],
        joined: &[(TeamId, Option<String>)],
    ) -> Result<()> {
        self.execute(
            "UPDATE teams SET name = ?, former_names = ?, joined = ? WHERE id = ?",
            params![name, json_of(&former_names)?, json_of(&joined)?, id],
        )
    }

    /// Gives all a team's submissions, maps and drafts to another, and deletes it. The heir's own draft
    /// stays the present one, if it has any.
    pub fn dissolve(&self, team: TeamId, heir: TeamId) -> Result<()> {
        self.execute(
            "UPDATE drafts SET revision = NULL WHERE team = ? \
             AND EXISTS (SELECT * FROM drafts WHERE team = ? AND revision IS NOT NULL)",
            [team, heir],
        )?;
        self.execute(
            "UPDATE maps SET team = ?1, name = name || iif(lower(name) IN \
             (SELECT lower(name) FROM maps WHERE team = ?1), '-' || id, '') WHERE team = ?2",
            [heir, team],
        )?;
        self.execute("UPDATE drafts SET team = ? WHERE team = ?", [heir, team])?;
        self.execute(
            "UPDATE submissions SET team = ? WHERE team = ?",
            [heir, team],
        )?;
        self.execute("DELETE FROM teams WHERE id = ?", [team])
    }

    /// Forgets all that was found under the rules as they were.
    pub fn void_checks(&self) -> Result<()> {
        self.execute(
            "UPDATE submissions SET checkup = NULL, figures = NULL, is_dormant = 1 WHERE contest = \
             (SELECT number FROM contest)",
            [],
        )
    }

    /// Ends the present contest, and keeps its results.
    pub fn archive(&self, results: &Results) -> Result<()> {
        self.execute(
            "INSERT INTO past_contests VALUES (?, ?)",
            params![results.number, json_of(results)?],
        )?;
        for entry in results.grades.iter().filter_map(|grade| grade.submission) {
            self.execute("UPDATE submissions SET was_entry = 1 WHERE id = ?", [entry])?;
        }
        self.execute(
            "UPDATE teams SET chosen = NULL, chosen_in_public = NULL",
            [],
        )?;
        self.execute("DELETE FROM boards", [])
    }

    /// Sends an earlier submission to the present contest as a new one.
    pub fn carry_over(&self, id: SubmissionId) -> Result<()> {
        self.execute(
            "INSERT INTO submissions (team, time_ms, file_name, hash, kept_bytes, contest) SELECT \
             team, time_ms, file_name, hash, kept_bytes, (SELECT number FROM contest) FROM \
             submissions WHERE id = ?",
            [id],
        )?;
        self.execute("INSERT INTO uploads SELECT last_insert_rowid(), content FROM uploads WHERE submission = ?", [id])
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

pub(super) fn json_of(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
