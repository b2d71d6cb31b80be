//! Opening the database, copying it, and saying what is wrong with it.

use super::schema::{self, APPLICATION_ID, VERSION};
use super::writing::Change;
use crate::error::Error;
use crate::referee::files;
use crate::server::folder::{DATABASE, DataFolder, IN_USE, PATIENCE};
use crate::server::refusal::Refusal;
use axum::http::StatusCode;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::path::{Path, PathBuf};

const NOT_OURS: &str = "this is not the data of a Minos server; choose another --data";

pub struct Database {
    path: PathBuf,
    connection: Connection,
    folder: DataFolder,
}

impl Database {
    /// Opens or makes it, and brings it up to date. One that is not whole is refused.
    pub fn open(mut folder: DataFolder) -> Result<Self, Error> {
        // A start needs a little room. The first change after it takes the reserve again.
        folder.release_reserve();
        let path = folder.path.join(DATABASE);
        let connection = connect(&path, OpenFlags::SQLITE_OPEN_CREATE)?;
        let version = check_pages(&path, &connection)?;
        let mut database = Self {
            path,
            connection,
            folder,
        };
        // With a write-ahead log, a backup holds nobody up. Each change is then moved into the file
        // at once, so that the file alone is whole.
        database.read(|connection| {
            connection.execute_batch(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL;
                 PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 262144",
            )
        })?;
        if version < VERSION {
            database.write_if_room(|change| schema::upgrade(change.0, version))?;
        }
        if let Some(loss) = database.read(schema::loss)? {
            return Err(damaged(&database.path, loss));
        }
        Ok(database)
    }

    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Refusal> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// Makes a small change, whole or not at all. On a full disk it has the reserve to use.
    pub fn write<T>(
        &mut self,
        work: impl Fn(&Change) -> rusqlite::Result<T>,
    ) -> Result<T, Refusal> {
        let mut result = self.write_if_room(&work);
        if result
            .as_ref()
            .is_err_and(|refusal| refusal.status == StatusCode::INSUFFICIENT_STORAGE)
        {
            self.folder.release_reserve();
            result = self.write_if_room(&work);
        }
        self.folder.fill_reserve();
        result
    }

    /// Makes a change that a full disk may refuse.
    pub fn write_if_room<T>(
        &mut self,
        work: impl FnOnce(&Change) -> rusqlite::Result<T>,
    ) -> Result<T, Refusal> {
        let attempt = || {
            let transaction = self.connection.transaction()?;
            let result = work(&Change(&transaction))?;
            transaction.commit().map(|()| result)
        };
        attempt().map_err(|error| explain(&self.path, &error))
    }

    /// Leaves nothing in the write-ahead log.
    pub fn settle(&self) -> Result<(), Refusal> {
        self.read(|connection| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
    }
}

/// Copies a server's database as it is at one moment, even while the server changes it.
pub fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    let connection = connect(from, OpenFlags::empty())?;
    if check_pages(from, &connection)? == 0 {
        return Err(Error::in_file(from, "this holds no contest"));
    }
    copy_sqlite(from, to)
}

/// Copies any SQLite file as it is at one moment.
pub fn copy_sqlite(from: &Path, to: &Path) -> Result<(), Error> {
    let target = std::path::absolute(to).map_err(|error| files::io_error(to, &error))?;
    let copied =
        connect(from, OpenFlags::empty())?.execute("VACUUM INTO ?", [target.to_string_lossy()]);
    copied.map_err(|error| Error::in_file(from, format!("cannot copy it: {error}")))?;
    Ok(())
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    let absolute = std::path::absolute(path).map_err(|error| files::io_error(path, &error))?;
    let open = || {
        let connection =
            Connection::open_with_flags(absolute, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch("PRAGMA trusted_schema = OFF")?;
        Ok(connection)
    };
    open().map_err(|error| explain(path, &error).into())
}

/// Gives the version of a sound file of ours, or 0 for a blank one.
fn check_pages(path: &Path, connection: &Connection) -> Result<i32, Error> {
    let failed = |error| Error::from(explain(path, &error));
    let number = |query| {
        connection
            .query_row(query, [], |row| row.get::<_, i32>(0))
            .map_err(failed)
    };
    let version = number("PRAGMA user_version")?;
    match (number("PRAGMA application_id")?, version) {
        (APPLICATION_ID, 1..=VERSION) => match schema::damage(connection).map_err(failed)? {
            Some(damage) => Err(damaged(path, damage)),
            None => Ok(version),
        },
        (APPLICATION_ID, _) if version > VERSION => {
            let cause = format!(
                "the data is version {version}, and this Minos reads up to {VERSION}: it needs a \
                 newer Minos"
            );
            Err(Error::in_file(path, cause))
        }
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(Error::in_file(path, NOT_OURS)),
    }
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let cause = format!("the data is damaged: {cause}. Start from a copy that `minos backup` made");
    Error::in_file(path, cause)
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
        Some(ErrorCode::DatabaseBusy) => IN_USE,
        Some(ErrorCode::NotADatabase) => NOT_OURS,
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => "cannot open it for writing",
        _ => return damaged(path, error).into(),
    };
    Error::in_file(path, cause).into()
}
