//! What a pool's workers share: the schedule, and the processes that none of them is using.

use super::schedule::{Answer, Claim, IsWanted, Schedule, Ticket};
use super::worker_process::WorkerProcess;
use crate::error::Error;
use crate::runtime::Leash;
use crate::sync::lock;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

pub struct Places {
    /// This process's own, unless it is given.
    program: Option<PathBuf>,
    state: Mutex<State>,
}

struct State {
    schedule: Schedule,
    idle: Vec<WorkerProcess>,
}

impl Places {
    pub fn new(program: Option<&Path>, per_lane: usize) -> Arc<Self> {
        let state = State {
            schedule: Schedule::new(per_lane),
            idle: Vec::new(),
        };
        Arc::new(Self {
            program: program.map(Path::to_owned),
            state: state.into(),
        })
    }

    pub fn supervise(&self) {
        lock(&self.state).schedule.supervise(Instant::now());
    }
}

/// One worker's dealings with the others, and its process while it keeps its place.
pub struct Place {
    places: Arc<Places>,
    ticket: Ticket,
    pub process: Option<WorkerProcess>,
}

impl Place {
    pub fn new(places: Arc<Places>, claim: Claim) -> Self {
        let ticket = lock(&places.state).schedule.join(claim);
        Self {
            places,
            ticket,
            process: None,
        }
    }

    pub fn program(&self) -> Option<&Path> {
        self.places.program.as_deref()
    }

    pub fn set_is_wanted(&mut self, is_wanted: IsWanted) {
        let schedule = &mut lock(&self.places.state).schedule;
        schedule.set_is_wanted(self.ticket, is_wanted);
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.places.state).schedule.is_cancelled(self.ticket)
    }

    /// Waits for the turn of the next job. A worker that must wait lends its process meanwhile.
    pub fn begin_job(&mut self) -> Result<Leash, Error> {
        let mut state = lock(&self.places.state);
        state.idle.extend(self.process.take());
        state.schedule.ask(self.ticket, Instant::now());
        loop {
            match state.schedule.answer(self.ticket) {
                Answer::Go(leash) => {
                    self.process = state.idle.pop();
                    return Ok(leash);
                }
                Answer::Cancelled => return Err(Error::new("the work is no longer wanted")),
                Answer::NotYet => {
                    drop(state);
                    thread::park();
                    state = lock(&self.places.state);
                }
            }
        }
    }

    /// After this, nothing more is done to the job's leash.
    pub fn end_job(&mut self, own_time: Duration) {
        let schedule = &mut lock(&self.places.state).schedule;
        schedule.end_job(self.ticket, own_time, Instant::now());
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = lock(&self.places.state);
        state.idle.extend(self.process.take());
        state.schedule.leave(self.ticket, Instant::now());
    }
}
