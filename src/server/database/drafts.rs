//! The table of drafts. Each row is a version, and the one with the highest revision is the draft.

use super::file::Database;
use super::reading::json_column;
use super::writing::{Change, json_of};
use crate::server::answers::{DraftVersion, SourceFile};
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use rusqlite::{OptionalExtension, Row, params};

impl Database {
    /// A team's versions, without their files. The one that was saved last is first.
    pub fn draft_versions(&self, team: TeamId) -> Result<Vec<DraftVersion>, Refusal> {
        let query = "SELECT id, revision, editor, game, began_ms, time_ms, bytes, names FROM drafts \
            WHERE team = ? ORDER BY time_ms DESC, id DESC";
        let version = |row: &Row| {
            Ok(DraftVersion {
                id: row.get("id")?,
                revision: row.get("revision")?,
                editor: row.get("editor")?,
                game: row.get("game")?,
                began_ms: row.get("began_ms")?,
                time_ms: row.get("time_ms")?,
                bytes: row.get("bytes")?,
                names: json_column(row, "names")?.unwrap_or_default(),
            })
        };
        self.read(|connection| {
            let mut query = connection.prepare_cached(query)?;
            query.query_map([team], version)?.collect()
        })
    }

    pub fn draft_files(&self, team: TeamId, id: u32) -> Result<Vec<SourceFile>, Refusal> {
        let query = "SELECT files FROM drafts WHERE team = ? AND id = ?";
        let files = |row: &Row| json_column(row, "files");
        let found =
            self.read(|connection| connection.query_row(query, [team, id], files).optional())?;
        found.flatten().ok_or_else(|| Refusal::not_found("draft"))
    }

    pub fn next_draft_id(&self) -> Result<u32, Refusal> {
        let query = "SELECT coalesce(max(id), 0) + 1 FROM drafts";
        self.read(|connection| connection.query_row(query, [], |row| row.get(0)))
    }
}

impl Change<'_> {
    /// Adds a version, in place of any that has its id.
    pub fn put_draft(
        &self,
        team: TeamId,
        version: &DraftVersion,
        files: &[SourceFile],
    ) -> rusqlite::Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                version.id,
                team,
                version.revision,
                version.editor,
                version.game,
                version.began_ms,
                version.time_ms,
                version.bytes,
                json_of(&version.names)?,
                json_of(&files)?
            ],
        )
    }

    pub fn drop_draft(&self, id: u32) -> rusqlite::Result<()> {
        self.execute("DELETE FROM drafts WHERE id = ?", [id])
    }
}
