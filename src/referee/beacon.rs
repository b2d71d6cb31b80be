//! What a parent and its worker share: framed messages, and a page of memory that
//! outlives the worker.
//!
//! Reporting each call down a pipe would cost more than a turn, so the worker counts its calls in
//! the page. The page is the start of the worker's standard error, which every platform can hand to
//! a child; its last words follow.

use super::cpu_time;
use super::recovery::Recovery;
use super::stopwatch::Stopwatch;
use crate::api::{Evaluation, Pause};
use crate::fault::Fault;
use memmap2::{MmapOptions, MmapRaw};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub const PAGE_BYTES: usize = 4096;

#[repr(C)]
pub struct Beacon {
    /// How many times the present job has entered a plugin.
    pub calls: AtomicU64,
    /// The call for which the watchdog ended the worker, or 0.
    pub late_call: AtomicU64,
    /// Non-zero while an instance that has made its last call is freed.
    pub freeing: AtomicU64,
    /// Non-zero once a plugin of the present job has drawn on the seed.
    pub used_seed: AtomicU64,
    /// The worker's CPU time in nanoseconds: exact after a job, and at most a moment
    /// old during one.
    cpu_time: AtomicU64,
    pub stopwatch: Stopwatch,
}

impl Beacon {
    /// For the worker: publishes its CPU time, and gives it.
    pub fn note_cpu_time(&self) -> Duration {
        let now = cpu_time::so_far();
        self.cpu_time.fetch_max(now.as_nanos() as u64, Relaxed);
        now
    }

    pub fn cpu_time(&self) -> Duration {
        Duration::from_nanos(self.cpu_time.load(Relaxed))
    }
}

pub struct Page(MmapRaw);

impl Page {
    pub fn map(file: &File) -> io::Result<Self> {
        MmapOptions::new().len(PAGE_BYTES).map_raw(file).map(Self)
    }

    pub fn beacon(&self) -> &Beacon {
        // SAFETY: the mapping is aligned, large enough, and only ever accessed through
        // these atomics.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

/// Sent before each job.
#[derive(Serialize, Deserialize)]
pub struct JobHeader {
    pub tag: u8,
    /// Send what the plugins print as they print it.
    pub stream: bool,
    pub recovery: Recovery,
    pub inspection: Option<Inspection>,
}

/// A way to look inside a game.
#[derive(Serialize, Deserialize)]
pub enum Inspection {
    Break(Breakpoint),
    /// The game is known to end in this fault, whose local variables are wanted.
    Locals(Box<Fault>),
}

/// Where a game stops: before a call from `turn` on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breakpoint {
    pub turn: u32,
    /// How many such calls are made first.
    pub calls_to_skip: u32,
    /// The hashes of the plugins whose calls count.
    pub plugins: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum WorkerMessage {
    /// What this system lacks to confine the worker.
    MissingWalls(String),
    /// A metered wasm module follows. The parent answers with a frame that holds its
    /// code, or nothing.
    WantsMachineCode {
        settings: u64,
    },
    /// A request about a Python process follows. The parent answers with a frame that
    /// holds the reply.
    AsksAboutPython,
    /// A question for whoever steps the game follows. The parent answers with a frame.
    AsksPlayer,
    Print {
        turn: u32,
        text: String,
    },
    /// The game has reached its breakpoint. From now on the parent sends only source
    /// text to evaluate.
    Paused(Pause),
    Evaluated(Evaluation),
    /// The job's output follows. A worker that has leaked much asks to be replaced.
    Done {
        retire: bool,
    },
}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = frame.len() as u64 - 8;
    frame[..8].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

/// A frame that holds these bytes as they are.
pub fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

pub fn send(out: &mut impl Write, frames: &[&[u8]]) -> io::Result<()> {
    out.write_all(&frames.concat())?;
    out.flush()
}

pub fn receive(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    // A worker that a plugin has taken over could name any length, so memory is only taken as
    // the bytes arrive.
    let mut frame = Vec::with_capacity(length.min(1 << 20) as usize);
    if input.take(length).read_to_end(&mut frame)? as u64 == length {
        Ok(frame)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

pub fn decode<'a, T: Deserialize<'a>>(frame: &'a [u8]) -> io::Result<T> {
    postcard::from_bytes(frame).map_err(io::Error::other)
}

/// Another handle on a standard stream, without its locking and line buffering.
#[cfg(unix)]
pub fn reopen(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn reopen(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
