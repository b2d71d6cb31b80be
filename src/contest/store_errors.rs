//! SQLite's errors, in words that say what to do.

use crate::error::Error;
use rusqlite::ErrorCode;
use std::path::Path;

const KEPT: &str = "The games saved so far are kept: make room, and run the same command to go on";
const NO_LOCKS: &str = "this file system has no locks, which a store needs. Choose an --out on a \
    local disk, or mount this one with locking (`flock` on Lustre; no `nolock` on NFS)";

pub fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let cause = match error.sqlite_error_code() {
        // SQLite takes one kind of missing lock for a rival's, and the others for a failing disk.
        Some(ErrorCode::DatabaseBusy | ErrorCode::SystemIoFailure) if lacks_locks(path) => {
            NO_LOCKS.into()
        }
        Some(ErrorCode::DatabaseBusy) => {
            "another run is using this store; wait for it to end".into()
        }
        Some(ErrorCode::DiskFull) => format!("the disk is full. {KEPT}"),
        Some(ErrorCode::SystemIoFailure) => {
            format!("the disk failed, or is full or over its quota. {KEPT}")
        }
        Some(ErrorCode::NotADatabase) => "this is not a Minos results store".into(),
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => "cannot open it for writing".into(),
        _ => format!("the store is damaged: {error}"),
    };
    Error::in_file(path, cause)
}

/// Asks for the kind of lock that SQLite takes, on a byte that it never locks.
#[cfg(unix)]
fn lacks_locks(path: &Path) -> bool {
    use std::os::fd::AsRawFd;
    let Ok(file) = std::fs::File::open(path) else {
        return false;
    };
    // SAFETY: all zeros is a valid `flock`, and both the descriptor and the pointer are live.
    let answer = unsafe {
        let mut lock: libc::flock = std::mem::zeroed();
        lock.l_type = libc::F_RDLCK as libc::c_short;
        lock.l_len = 1;
        libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &lock)
    };
    let cause = std::io::Error::last_os_error().raw_os_error();
    answer < 0 && matches!(cause, Some(libc::ENOSYS | libc::ENOLCK | libc::EOPNOTSUPP))
}

#[cfg(not(unix))]
fn lacks_locks(_: &Path) -> bool {
    false
}
