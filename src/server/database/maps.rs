//! The table of the maps that teams have handed in.

use super::file::Database;
use super::writing::Change;
use crate::server::refusal::Refusal;
use crate::server::team::{MapId, TeamId, TeamMap};
use rusqlite::{OptionalExtension, params};

impl Database {
    pub fn map_file(&self, id: MapId) -> Result<String, Refusal> {
        let query = "SELECT json FROM maps WHERE id = ?";
        let found = self.read(|connection| {
            connection
                .query_row(query, [id], |row| row.get(0))
                .optional()
        })?;
        found.ok_or_else(|| Refusal::not_found("map"))
    }
}

impl Change<'_> {
    /// Gives the map's id, which no map has had before.
    pub fn add_map(&self, team: TeamId, map: &TeamMap, json: &str) -> rusqlite::Result<MapId> {
        self.execute(
            "INSERT INTO maps SELECT NULL, ?, number, ?, ?, ?, ?, ? FROM contest",
            params![
                team,
                map.name,
                map.time_ms,
                map.is_from_submission,
                map.layout,
                json
            ],
        )?;
        Ok(self.0.last_insert_rowid() as MapId)
    }

    pub fn drop_map(&self, id: MapId) -> rusqlite::Result<()> {
        self.execute("DELETE FROM maps WHERE id = ?", [id])
    }
}
