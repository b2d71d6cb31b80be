//! The part of the shared page by which a parent limits a job's CPU time, and learns
//! which role took it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub const MOST_ROLES: usize = 2;

#[repr(C)]
pub struct Stopwatch {
    /// The worker's CPU time, in nanoseconds, at which it gives the job up; 0 for never.
    limit: AtomicU64,
    has_given_up: AtomicU64,
    /// The role whose turn it is.
    role: AtomicU64,
    /// By role: how often the worker was found on its turn.
    samples: [AtomicU64; MOST_ROLES],
}

impl Stopwatch {
    /// For the parent, before a job.
    pub fn start(&self, limit: Option<Duration>) {
        let nanoseconds = |limit: Duration| limit.as_nanos().clamp(1, u64::MAX.into()) as u64;
        self.limit.store(limit.map_or(0, nanoseconds), Relaxed);
        for word in self.samples.iter().chain([&self.has_given_up, &self.role]) {
            word.store(0, Relaxed);
        }
    }

    /// For the parent, after a job: each role's samples, and whether the job was given up.
    pub fn stop(&self) -> ([u64; MOST_ROLES], bool) {
        self.limit.store(0, Relaxed);
        let samples = self.samples.each_ref().map(|count| count.load(Relaxed));
        (samples, self.has_given_up.load(Relaxed) != 0)
    }

    pub fn note_role(&self, role: usize) {
        self.role.store(role as u64, Relaxed);
    }

    /// For the worker, now and then. Ends the process if its CPU time has passed the limit.
    pub fn sample(&self, cpu_time: Duration) {
        self.samples[self.role.load(Relaxed) as usize % MOST_ROLES].fetch_add(1, Relaxed);
        let limit = self.limit.load(Relaxed);
        if limit != 0 && cpu_time > Duration::from_nanos(limit) {
            self.has_given_up.store(1, Relaxed);
            std::process::exit(1);
        }
    }
}
