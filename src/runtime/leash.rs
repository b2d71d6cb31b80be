//! Child processes that another thread can end, or put behind other work.

use crate::sync::lock;
use std::io;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, Weak};

/// A child process, which is ended when this is dropped.
pub struct ChildProcess(Arc<Mutex<SharedChild>>);

struct SharedChild {
    child: Child,
    /// Once it has been waited for, its id may be another process's.
    is_gone: bool,
}

impl ChildProcess {
    pub fn new(child: Child) -> Self {
        let is_gone = false;
        Self(Arc::new(SharedChild { child, is_gone }.into()))
    }

    pub fn kill(&self) {
        lock(&self.0).child.kill().ok();
    }

    /// Kills it if it still runs, and says how it ended.
    pub fn end(&self) -> io::Result<ExitStatus> {
        let mut shared = lock(&self.0);
        shared.child.kill().ok();
        shared.is_gone = true;
        shared.child.wait()
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.end().ok();
    }
}

/// All the processes of one job. What is done to it is also done to those that join it later.
#[derive(Clone, Default)]
pub struct Leash(Arc<Mutex<Held>>);

#[derive(Default)]
struct Held {
    children: Vec<Weak<Mutex<SharedChild>>>,
    is_cut: bool,
    is_slowed: bool,
}

impl Leash {
    pub fn hold(&self, process: &ChildProcess) {
        self.change(|held| held.children.push(Arc::downgrade(&process.0)));
    }

    /// Kills the processes.
    pub fn cut(&self) {
        self.change(|held| held.is_cut = true);
    }

    /// Lets other processes go first when cores are short. This cannot be undone.
    pub fn slow(&self) {
        self.change(|held| held.is_slowed = true);
    }

    pub fn is_cut(&self) -> bool {
        lock(&self.0).is_cut
    }

    pub fn is_slowed(&self) -> bool {
        lock(&self.0).is_slowed
    }

    fn change(&self, change: impl FnOnce(&mut Held)) {
        let mut held = lock(&self.0);
        change(&mut held);
        held.children.retain(|child| child.strong_count() > 0);
        for shared in held.children.iter().filter_map(Weak::upgrade) {
            let mut shared = lock(&shared);
            if held.is_cut {
                shared.child.kill().ok();
            } else if held.is_slowed && !shared.is_gone {
                lower_priority(shared.child.id());
            }
        }
    }
}

#[cfg(unix)]
fn lower_priority(process: u32) {
    const NICENESS: libc::c_int = 10;
    // On Linux each thread has a priority of its own, which it passes on to those that it starts.
    let listed = std::fs::read_dir(format!("/proc/{process}/task"));
    let threads = listed.into_iter().flatten().flatten();
    let threads = threads.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for id in [process].into_iter().chain(threads) {
        // SAFETY: the call takes no pointer.
        unsafe { libc::setpriority(libc::PRIO_PROCESS, id, NICENESS) };
    }
}

#[cfg(not(unix))]
fn lower_priority(_process: u32) {}
