//! One Python process, watched from outside: its messages, its time, and how it ends.

use super::launch;
use super::messages::{self, GuestMessage, SAY_WHERE};
use super::requests::Reply;
use super::scratch::Scratch;
use super::system::Link;
use crate::api::{Plugin, PythonSetup};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::runtime::leash::{ChildProcess, Leash};
use crate::text;
use std::io::{self, Read};
use std::process::ChildStderr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const LENGTH_BYTES: usize = 4;
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// How many a player may start, beside its first.
const MOST_THREADS: usize = 64;
/// How long a process has to say where it was, or to close its files, once it is no longer timed.
const PARTING_TIME: Duration = Duration::from_secs(2);
/// How often a confined player's files, threads and memory are measured, in its own time.
const SCRATCH_INTERVAL: Duration = Duration::from_millis(100);
const KEPT_ERROR_BYTES: usize = 2000;

/// Why no message came.
enum Silence {
    OutOfTime,
    Gone,
    BrokeALimit(Box<Fault>),
}

pub struct Process {
    child: ChildProcess,
    link: Link,
    setup: Arc<PythonSetup>,
    /// The start of the next message.
    received: Vec<u8>,
    /// The end of what it wrote past Python's own streams, once it has ended.
    last_words: Receiver<String>,
    /// Its time at the end of the last exchange, which is paid for.
    time: Duration,
    next_look_at_scratch: Duration,
    scratch: Scratch,
}

impl Process {
    pub fn start(
        plugin: &Plugin,
        setup: &Arc<PythonSetup>,
        seed: u32,
        leash: &Leash,
    ) -> Result<Self, Error> {
        let (mut child, link, scratch) = launch::start(plugin, setup, seed)?;
        let (sender, last_words) = mpsc::channel();
        let errors = child.stderr.take();
        let child = ChildProcess::new(child);
        leash.hold(&child);
        let process = Self {
            child,
            link,
            setup: setup.clone(),
            received: Vec::new(),
            last_words,
            time: Duration::ZERO,
            next_look_at_scratch: SCRATCH_INTERVAL,
            scratch,
        };
        thread::Builder::new()
            .spawn(move || sender.send(errors.map(end_of).unwrap_or_default()))
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok(process)
    }

    pub fn time(&self) -> Duration {
        self.time
    }

    /// Sends a message and waits for the next, until the fuel or the job's time is gone.
    pub fn exchange(&mut self, message: &[u8], fuel_left: u64, time_left: Duration) -> Reply {
        let limits = self.setup.limits;
        let fuel_before = limits.fuel_for(self.time);
        let asleep_before = self.link.time_asleep();
        let last_moment = self.time.saturating_add(time_left);
        let is_late = |time| time > last_moment || limits.fuel_for(time) - fuel_before > fuel_left;
        let answer = self.send(message).and_then(|()| self.receive(&is_late));
        let time_before = std::mem::replace(&mut self.time, self.link.time_used());
        let fuel = limits.fuel_for(self.time) - fuel_before;
        let answer = answer.and_then(|message| self.check_limits(self.time).map(|()| message));
        let (fault, place) = match answer {
            Ok(message) => return Reply::Answered { fuel, message },
            Err(Silence::Gone) => (self.post_mortem(), Vec::new()),
            Err(Silence::BrokeALimit(fault)) => (fault, self.interrupt()),
            Err(Silence::OutOfTime) => {
                let asleep = self.link.time_asleep() - asleep_before;
                let fault = self.out_of_time(self.time.saturating_sub(time_before), asleep);
                (fault, self.interrupt())
            }
        };
        self.child.kill();
        Reply::Stopped { fuel, fault, place }
    }

    /// The message in which a player says where it is, once it waits for a result.
    pub fn locate(&mut self) -> Vec<u8> {
        self.send(SAY_WHERE).ok();
        self.last_message()
    }

    /// A player on the user's own machine may close its files first, as it would under the
    /// course's simulator.
    pub fn end(mut self) {
        if self.setup.confinement.is_none() {
            self.link.hang_up();
            self.last_message();
        }
    }

    /// A signal alone is not enough: Python puts off one that comes just before it waits.
    fn interrupt(&mut self) -> Vec<u8> {
        if self.link.interrupt() {
            self.locate()
        } else {
            Vec::new()
        }
    }

    /// Passes over any call that was on its way when the player was stopped.
    fn last_message(&mut self) -> Vec<u8> {
        let asked = Instant::now();
        let is_late = || asked.elapsed() > PARTING_TIME;
        // The limits were broken already, or no longer matter.
        self.next_look_at_scratch = Duration::MAX;
        loop {
            let message = self.receive(&|_| is_late()).unwrap_or_default();
            let is_call = matches!(GuestMessage::parse(&message), Ok(GuestMessage::Call { .. }));
            if !is_call || is_late() {
                return message;
            }
        }
    }

    fn send(&mut self, message: &[u8]) -> Result<(), Silence> {
        let length = (message.len() as u32).to_le_bytes();
        match self.link.send(&[&length, message].concat()) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Silence::BrokeALimit(messages::garbled()))
            }
            Err(_) => Err(Silence::Gone),
        }
    }

    fn receive(&mut self, is_late: &dyn Fn(Duration) -> bool) -> Result<Vec<u8>, Silence> {
        loop {
            if let Some(message) = self.take_whole_message()? {
                return Ok(message);
            }
            let has_more = self
                .link
                .wait_for_more(&mut self.received)
                .map_err(|_| Silence::Gone)?;
            if has_more && let Some(message) = self.take_whole_message()? {
                return Ok(message);
            }
            let time = self.link.time_used();
            if is_late(time) {
                return Err(Silence::OutOfTime);
            }
            self.check_limits(time)?;
        }
    }

    fn take_whole_message(&mut self) -> Result<Option<Vec<u8>>, Silence> {
        let Some((length, rest)) = self.received.split_first_chunk::<LENGTH_BYTES>() else {
            return Ok(None);
        };
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_MESSAGE_BYTES {
            return Err(Silence::BrokeALimit(messages::garbled()));
        }
        let message = rest.get(..length).map(<[u8]>::to_vec);
        if message.is_some() {
            self.received.drain(..LENGTH_BYTES + length);
        }
        Ok(message)
    }

    /// What the system's own limits cannot hold, in a contest.
    fn check_limits(&mut self, time: Duration) -> Result<(), Silence> {
        if self.setup.confinement.is_none() || time < self.next_look_at_scratch {
            return Ok(());
        }
        self.next_look_at_scratch = time + SCRATCH_INTERVAL;
        let holdings = self.link.holdings();
        let memory = self.setup.limits.memory;
        let broken = if holdings.threads > MOST_THREADS + 1 {
            Some(format!("it has over {MOST_THREADS} threads"))
        } else if holdings.memory_bytes > memory.ceiling() {
            // The system's own limit does not count memory that is mapped as shared.
            Some(format!("out of memory: Python may have {memory}"))
        } else {
            self.scratch.check_size(holdings.unnamed_bytes).err()
        };
        match broken {
            Some(cause) => Err(Silence::BrokeALimit(Fault::new(FaultKind::Memory, cause))),
            None => Ok(()),
        }
    }

    fn out_of_time(&self, taken: Duration, asleep: Duration) -> Box<Fault> {
        let mut hint = format!(
            "Python pays {} fuel for each second that it takes",
            self.setup.limits.fuel_per_second
        );
        if asleep > taken / 2 {
            hint += &format!(
                ", and it was asleep or blocked for {:.2} s",
                asleep.as_secs_f64()
            );
        }
        Fault::out_of_fuel().with_hint(hint)
    }

    /// A status is the player's own choice. A signal may be the machine's doing.
    fn post_mortem(&mut self) -> Box<Fault> {
        // Its channel closes a moment before it has ended, and its last words end with it.
        let last_words = self.last_words.recv_timeout(PARTING_TIME);
        let has_ended = last_words.is_ok();
        let last_line = last_words
            .unwrap_or_default()
            .lines()
            .last()
            .map(str::to_owned);
        let cause = last_line.map(|line| format!(": {}", text::shortened(&line, 200)));
        let cause = cause.unwrap_or_default();
        match self.child.end() {
            Ok(status) if let Some(code) = status.code() => {
                Fault::error(format!("the player exited, with status {code}{cause}"))
            }
            Ok(status) if has_ended => {
                Fault::new(FaultKind::Crash, format!("Python died ({status}){cause}"))
            }
            _ => Fault::error("the player closed the referee's own channel"),
        }
    }
}

/// Reads all of it, so that a flood neither blocks the player nor fills anything.
fn end_of(mut errors: ChildStderr) -> String {
    let mut kept = Vec::new();
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = errors.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
    }
    String::from_utf8_lossy(&kept).trim_end().to_owned()
}
