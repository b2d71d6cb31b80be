//! The results store: one SQLite file of finished games by key, and the contest that last used it.
//!
//! A writer holds SQLite's exclusive lock from opening to closing, which is also the lock on the
//! folder's other files. The journal is the rollback kind, so a store at rest is one file that can
//! be read from anywhere.

use super::edition::Edition;
use super::format::{AnyRecord, GameKind};
use super::layout;
use super::manifest::Manifest;
use super::rulebook::Rulebook;
use super::schedule::{Contest, Fixture, LOGS_MARK, Seeds};
use super::store_errors::explain;
use super::stored_game::{self, SUMMARY_COLUMNS, StoredGame, pack, unpack};
use super::summary::Summary;
use crate::error::Error;
use crate::referee::files;
use crate::sync::lock;
use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, params, params_from_iter, types::Value,
};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

const APPLICATION_ID: i32 = i32::from_be_bytes(layout::APPLICATION_ID);
/// A store's version is that of its manifest. The tables are the same in all.
const VERSION: i32 = Edition::NEWEST as i32;
const SCHEMA: &str = "
    CREATE TABLE contest (manifest TEXT NOT NULL);
    CREATE TABLE rounds (number INTEGER PRIMARY KEY, seed TEXT NOT NULL);
    CREATE TABLE maps (number INTEGER PRIMARY KEY, map BLOB NOT NULL);
    CREATE TABLE games (
        key TEXT PRIMARY KEY NOT NULL, outcome TEXT NOT NULL, turns INTEGER NOT NULL, par INTEGER, time REAL,
        fuel INTEGER NOT NULL, keeper_fuel INTEGER, fault TEXT, digest TEXT NOT NULL, record BLOB NOT NULL
    );";
/// How long to wait for a store that is in use. It is enough for a run that was just
/// killed to let go.
const PATIENCE: Duration = Duration::from_secs(2);

/// An open store, which threads may share.
pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

/// Which of two stores' games is kept when both have one under the same key.
#[derive(Clone, Copy)]
pub enum Precedence {
    Ours,
    Theirs,
}

/// What a store has under a key.
pub enum Lookup {
    Missing,
    /// The game's row is unsound, for this cause.
    Damaged(String),
    Found(Box<StoredGame>),
}

impl Store {
    /// Opens or makes a store, and keeps everyone else out of it.
    pub fn write(path: &Path) -> Result<Self, Error> {
        Self::open_or_make(path, "BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE")
    }

    /// Opens or makes a ladder's store. It is saved often, so it does not wait for the disk: a loss
    /// of power can cost it its latest games, and nothing else.
    pub fn write_ladder(path: &Path) -> Result<Self, Error> {
        let store = Self::open_or_make(path, "BEGIN IMMEDIATE")?;
        store.execute(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8192",
        )?;
        Ok(store)
    }

    /// Whether the file is there, and is no sound store. One that is only in use is not damaged.
    pub fn is_damaged(path: &Path) -> bool {
        let check = || {
            let connection = Connection::open_with_flags(
                std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
                OpenFlags::SQLITE_OPEN_READ_WRITE,
            )?;
            let query = "SELECT quick_check = 'ok' AND (SELECT count(*) FROM sqlite_schema WHERE \
                name = 'games') FROM pragma_quick_check(1)";
            connection.query_row(query, [], |row| row.get::<_, bool>(0))
        };
        match check() {
            Ok(is_sound) => !is_sound,
            Err(error) => matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
            ),
        }
    }

    /// Deletes a ladder's store that is not open.
    pub fn delete_ladder(path: &Path) -> Result<(), Error> {
        for suffix in ["-wal", "-shm", "-journal"] {
            let mut companion = path.as_os_str().to_owned();
            companion.push(suffix);
            std::fs::remove_file(companion).ok();
        }
        std::fs::remove_file(path).map_err(|error| files::io_error(path, &error))
    }

    /// Puts an empty ladder's store in the place of this one.
    pub fn start_afresh(&self) -> Result<(), Error> {
        let mut connection = lock(&self.connection);
        *connection = Connection::open_in_memory().map_err(Error::new)?;
        Self::delete_ladder(&self.path)?;
        let fresh = Self::write_ladder(&self.path)?;
        std::mem::swap(&mut *connection, &mut *lock(&fresh.connection));
        Ok(())
    }

    fn open_or_make(path: &Path, begin: &str) -> Result<Self, Error> {
        let store = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        store.execute(begin)?;
        if store.is_blank()? {
            store.execute(&format!(
                "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; \
                 {SCHEMA}"
            ))?;
        }
        store.execute("COMMIT")?;
        Ok(store)
    }

    /// Opens a store, and keeps writers out of it. There is none if its first run was
    /// killed at once.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        path.metadata()
            .map_err(|error| files::io_error(path, &error))?;
        let store = Self::connect(path, OpenFlags::empty())?;
        store.execute("BEGIN")?;
        Ok((!store.is_blank()?).then_some(store))
    }

    /// Opens the file. Even a reader asks to write, so that it can roll back what a killed run
    /// left half done.
    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        if path.exists() && !path.is_file() {
            return Err(Error::in_file(path, "this is not a Minos results store"));
        }
        // SQLite would take a relative path that starts with `file:` for a URI.
        let absolute = std::path::absolute(path).map_err(|error| files::io_error(path, &error))?;
        let connection =
            Connection::open_with_flags(absolute, flags | OpenFlags::SQLITE_OPEN_READ_WRITE);
        let store = Self {
            path: path.to_owned(),
            connection: connection.map_err(|error| explain(path, &error))?.into(),
        };
        store.with(|connection| connection.busy_timeout(PATIENCE))?;
        store.execute(
            "PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON; PRAGMA cache_size = -512",
        )?;
        Ok(store)
    }

    /// Whether nothing has been written to the file yet. One that is not a store, or is a newer
    /// one, is an error.
    fn is_blank(&self) -> Result<bool, Error> {
        let number = |query: &str| {
            self.with(|connection| connection.query_row(query, [], |row| row.get::<_, i32>(0)))
        };
        match (
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
        ) {
            (APPLICATION_ID, 1..=VERSION) => Ok(false),
            (APPLICATION_ID, version) if version > VERSION => Err(self.error(format!(
                "the store is version {version}, and this Minos reads up to {VERSION}: it needs a \
                 newer Minos"
            ))),
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(true),
            _ => Err(self.error("this is not a Minos results store")),
        }
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        work(&mut lock(&self.connection)).map_err(|error| explain(&self.path, &error))
    }

    fn execute(&self, statements: &str) -> Result<(), Error> {
        self.with(|connection| connection.execute_batch(statements))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(&self.path, cause)
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        self.error(format!("the store is damaged: {cause}"))
    }

    pub fn manifest(&self) -> Result<Option<Manifest>, Error> {
        let json: Option<String> = self.with(|connection| {
            connection
                .query_row("SELECT manifest FROM contest", [], |row| row.get(0))
                .optional()
        })?;
        json.map(|json| serde_json::from_str(&json).map_err(|error| self.damaged(error)))
            .transpose()
    }

    /// Makes this the store's contest. The games of earlier ones stay, in case they are wanted
    /// again, unless they hold logs that are no longer to be published.
    pub fn set_contest(&self, contest: &Contest) -> Result<(), Error> {
        if !contest.manifest.publish.logs {
            let query =
                "DELETE FROM games WHERE key IN (SELECT key FROM games WHERE key LIKE '%' || ?)";
            self.with(|connection| connection.execute(query, [LOGS_MARK]))?;
        }
        let is_current = |stored: Option<Manifest>| stored.as_ref() == Some(&contest.manifest);
        if self.manifest().is_ok_and(is_current) {
            return Ok(());
        }
        let manifest = serde_json::to_string(&contest.manifest).map_err(Error::new)?;
        let attachments = contest.rules.format.attachments()?;
        let maps = attachments
            .into_iter()
            .map(pack)
            .collect::<Result<Vec<_>, _>>()?;
        self.with(|connection| {
            let batch = connection.transaction()?;
            batch.execute_batch("DELETE FROM contest; DELETE FROM rounds; DELETE FROM maps")?;
            batch.pragma_update(None, "user_version", u32::from(contest.manifest.edition))?;
            batch.execute("INSERT INTO contest VALUES (?)", [manifest])?;
            for (number, map) in (1..).zip(maps) {
                batch.execute("INSERT INTO maps VALUES (?, ?)", params![number, map])?;
            }
            for round in 0..contest.numbering.rounds {
                let seed = contest.seed(round).to_hex();
                batch
                    .prepare_cached("INSERT INTO rounds VALUES (?, ?)")?
                    .execute(params![round as i64 + 1, &*seed])?;
            }
            batch.commit()
        })
    }

    /// The store's contest, without its plugins.
    pub fn contest(&self) -> Result<Contest, Error> {
        let manifest = self
            .manifest()?
            .ok_or_else(|| self.error("no contest has been played into this store"))?;
        let query = "PRAGMA user_version";
        let version: u32 =
            self.with(|connection| connection.query_row(query, [], |row| row.get(0)))?;
        if version != u32::from(manifest.edition) {
            return Err(self.damaged("its manifest is of another version than the file"));
        }
        let seeds: Option<Vec<_>> = self.with(|connection| {
            let parse =
                |row: &rusqlite::Row| Ok(blake3::Hash::from_hex(row.get::<_, String>(0)?).ok());
            connection
                .prepare("SELECT seed FROM rounds ORDER BY number")?
                .query_map([], parse)?
                .collect()
        })?;
        let attachment = |index: usize| {
            let query = "SELECT map FROM maps WHERE number = ?";
            let read = |connection: &mut Connection| {
                connection.query_row(query, [index as i64 + 1], |row| row.get(0))
            };
            let packed: Vec<u8> = self
                .with(read)
                .map_err(|_| Error::new("a map is missing"))?;
            unpack(&packed).map_err(Error::new)
        };
        let rules =
            Rulebook::restore(&manifest.rules, &attachment).map_err(|error| self.damaged(error))?;
        let seeds = seeds.filter(|seeds| seeds.len() == rules.format.round_count());
        let seeds = seeds.ok_or_else(|| self.damaged("a round has no seed"))?;
        Contest::new(manifest, rules, Seeds::Listed(seeds)).map_err(|error| self.damaged(error))
    }

    /// The summary of a game that is known to be sound.
    pub fn summary(&self, key: &str, kind: &GameKind) -> Result<Summary, Error> {
        let query = format!("SELECT {SUMMARY_COLUMNS} FROM games WHERE key = ?");
        let read = |row: &rusqlite::Row| Ok(stored_game::read_summary(row, kind));
        let summary =
            self.with(|connection| connection.prepare_cached(&query)?.query_row([key], read))?;
        summary.map_err(|cause| self.damaged(cause))
    }

    pub fn look_up(&self, key: &str, kind: &GameKind) -> Result<Lookup, Error> {
        let query = format!("SELECT {SUMMARY_COLUMNS}, record FROM games WHERE key = ?");
        let read = |row: &rusqlite::Row| Ok(StoredGame::read(row, kind));
        let found = self.with(|connection| {
            connection
                .prepare_cached(&query)?
                .query_row([key], read)
                .optional()
        })?;
        Ok(match found {
            None => Lookup::Missing,
            Some(Err(cause)) => Lookup::Damaged(cause),
            Some(Ok(game)) => Lookup::Found(Box::new(game)),
        })
    }

    /// The record of a game that is known to be sound. There is none if it was too long to keep.
    pub fn record(
        &self,
        contest: &Contest,
        fixture: &Fixture,
    ) -> Result<Option<Box<dyn AnyRecord>>, Error> {
        let record = match self.look_up(&contest.key(fixture), contest.kind())? {
            Lookup::Missing => Err("it is not in the store".to_owned()),
            Lookup::Damaged(cause) => Err(cause),
            Lookup::Found(game) => game.record(fixture),
        };
        record.map_err(|cause| self.error(format!("{}: {cause}", contest.describe(fixture))))
    }

    /// Saves all the games or none, each in place of any that has its key.
    pub fn save(&self, games: Vec<(String, StoredGame)>) -> Result<(), Error> {
        let rows = games
            .into_iter()
            .map(|(key, game)| Ok(game.into_columns(key)));
        self.insert(rows, Precedence::Theirs)
    }

    pub fn game_count(&self) -> Result<usize, Error> {
        let count = |row: &rusqlite::Row| row.get::<_, u32>(0);
        let query = "SELECT count(*) FROM games";
        self.with(|connection| Ok(connection.query_row(query, [], count)? as usize))
    }

    /// Deletes the games whose keys are not wanted, and gives their room back.
    pub fn keep_only(&self, is_wanted: &dyn Fn(&str) -> bool) -> Result<(), Error> {
        self.with(|connection| {
            let batch = connection.transaction()?;
            let mut unwanted = Vec::new();
            let mut query = batch.prepare("SELECT rowid, key FROM games")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                if !is_wanted(row.get_ref(1)?.as_str()?) {
                    unwanted.push(row.get::<_, i64>(0)?);
                }
            }
            drop(rows);
            drop(query);
            for row in unwanted {
                batch
                    .prepare_cached("DELETE FROM games WHERE rowid = ?")?
                    .execute([row])?;
            }
            batch.commit()
        })?;
        self.execute("VACUUM")
    }

    /// Moves a ladder's latest games from their log into the file itself.
    pub fn settle(&self) -> Result<(), Error> {
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// Copies in the games of another store, without reading them.
    pub fn absorb(&self, other: &Self, precedence: Precedence) -> Result<(), Error> {
        other.with(|connection| {
            let mut query =
                connection.prepare(&format!("SELECT {SUMMARY_COLUMNS}, record, key FROM games"))?;
            let count = query.column_count();
            let rows =
                query.query_map([], |row| (0..count).map(|column| row.get(column)).collect())?;
            Ok(self.insert(
                rows.map(|row| row.map_err(|error| explain(&other.path, &error))),
                precedence,
            ))
        })?
    }

    fn insert(
        &self,
        rows: impl Iterator<Item = Result<Vec<Value>, Error>>,
        precedence: Precedence,
    ) -> Result<(), Error> {
        let on_conflict = match precedence {
            Precedence::Ours => "IGNORE",
            Precedence::Theirs => "REPLACE",
        };
        let query = format!(
            "INSERT OR {on_conflict} INTO games ({SUMMARY_COLUMNS}, record, key) VALUES (?, ?, ?, \
             ?, ?, ?, ?, ?, ?, ?)"
        );
        self.with(|connection| {
            let batch = connection.transaction()?;
            for row in rows {
                match row {
                    Ok(columns) => batch
                        .prepare_cached(&query)?
                        .execute(params_from_iter(columns))?,
                    Err(error) => return Ok(Err(error)),
                };
            }
            batch.commit().map(Ok)
        })?
    }
}
