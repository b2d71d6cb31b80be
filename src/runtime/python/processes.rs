//! The Python processes of one job. This side runs in the worker's parent.
//!
//! A worker can only name a plugin of its job. How that is run comes from the parent's own copy, so
//! a worker that has been taken over gains nothing here.

use super::process::Process;
use super::requests::{Reply, Request};
use crate::api::{Language, Plugin};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::runtime::leash::Leash;
use std::collections::HashMap;
use std::time::Duration;

/// No game has more instances alive at once.
const MOST_PROCESSES: usize = 4;

pub struct Processes {
    plugins: Vec<Plugin>,
    running: HashMap<u64, Process>,
    started: u64,
    time_of_ended: Duration,
    time_limit: Duration,
    leash: Leash,
}

impl Processes {
    /// Nothing starts until it is asked for, and everything ends with this value.
    pub fn new(plugins: &[&Plugin]) -> Self {
        let in_python = plugins
            .iter()
            .filter(|plugin| plugin.language() == Language::Python);
        Self {
            plugins: in_python.map(|&plugin| plugin.clone()).collect(),
            running: HashMap::new(),
            started: 0,
            time_of_ended: Duration::ZERO,
            time_limit: Duration::MAX,
            leash: Leash::default(),
        }
    }

    /// Gives the job up, with an error, once its processes have taken this long. The leash can end
    /// them sooner.
    pub fn restrain(&mut self, limit: Duration, leash: Leash) {
        self.time_limit = limit;
        self.leash = leash;
    }

    /// The time that they have all taken, busy or asleep.
    pub fn time(&self) -> Duration {
        self.time_of_ended + self.running.values().map(Process::time).sum::<Duration>()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time() > self.time_limit
    }

    /// An error is never the player's doing, so no game must come of it.
    pub fn serve(&mut self, request: &[u8]) -> Result<Vec<u8>, Error> {
        let reply = match postcard::from_bytes(request).map_err(Error::new)? {
            Request::Start { plugin, seed } => self.start(&plugin, seed)?,
            Request::Exchange {
                process,
                message,
                fuel_left,
            } => {
                let time_left = self.time_limit.saturating_sub(self.time());
                self.process(process)?
                    .exchange(&message, fuel_left, time_left)
            }
            Request::Locate(process) => Reply::Answered {
                fuel: 0,
                message: self.process(process)?.locate(),
            },
            Request::End(process) => {
                if let Some(process) = self.running.remove(&process) {
                    self.time_of_ended += process.time();
                    process.end();
                }
                Reply::Ended
            }
        };
        if self.is_out_of_time() {
            return Err(Error::new("the game was given up, for taking too long"));
        }
        postcard::to_stdvec(&reply).map_err(Error::new)
    }

    fn start(&mut self, hash: &str, seed: u32) -> Result<Reply, Error> {
        let plugin = self.plugins.iter().find(|plugin| plugin.hash() == hash);
        let Some(plugin) = plugin.filter(|_| self.running.len() < MOST_PROCESSES) else {
            return Err(Error::new(
                "a worker asked for a process that its game has no use for",
            ));
        };
        let Some(setup) = &plugin.python else {
            return Ok(Reply::Stopped {
                fuel: 0,
                fault: Fault::new(FaultKind::Load, "Python is not allowed here"),
                place: Vec::new(),
            });
        };
        self.started += 1;
        self.running.insert(
            self.started,
            Process::start(plugin, setup, seed, &self.leash)?,
        );
        Ok(Reply::Started(self.started))
    }

    fn process(&mut self, number: u64) -> Result<&mut Process, Error> {
        let unknown = || Error::new("a worker asked for a process that has ended");
        self.running.get_mut(&number).ok_or_else(unknown)
    }
}
