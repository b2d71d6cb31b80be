//! A command that runs a slice at a time. A shared machine's speed drifts by more than the
//! differences being measured, so two things are only comparable if they take turns several
//! times a second.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub struct Sliced {
    /// The process group: the command and its workers.
    group: i32,
    /// None once it has ended.
    ending: Option<Receiver<ExitStatus>>,
    spent: Duration,
}

impl Sliced {
    pub fn start(command: &mut Command) -> Self {
        let (start, (ended, ending)) = (Instant::now(), channel());
        let mut child = command
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let sliced = Self {
            group: child.id() as i32,
            ending: Some(ending),
            spent: start.elapsed(),
        };
        sliced.signal(libc::SIGSTOP);
        std::thread::spawn(move || ended.send(child.wait().unwrap()));
        sliced
    }

    /// Whether it has more to do.
    pub fn run_for(&mut self, slice: Duration) -> bool {
        let (start, Some(ending)) = (Instant::now(), &self.ending) else {
            return false;
        };
        self.signal(libc::SIGCONT);
        match ending.recv_timeout(slice) {
            Ok(status) => {
                self.ending = None;
                assert!(status.success());
            }
            Err(_) => self.signal(libc::SIGSTOP),
        }
        self.spent += start.elapsed();
        self.ending.is_some()
    }

    /// Lets it end, and gives all its slices' seconds by the wall clock.
    pub fn finish(mut self) -> f64 {
        self.run_for(Duration::MAX);
        self.spent.as_secs_f64()
    }

    fn signal(&self, signal: i32) {
        // SAFETY: the group is this process's own child's.
        unsafe { libc::killpg(self.group, signal) };
    }
}
