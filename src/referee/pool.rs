//! The one executor. Every game that runs beside others runs in a pool, which bounds the processes.

use super::places::{Place, Places};
use super::schedule::Claim;
use super::worker::Worker;
use crate::error::Error;
use crate::sync::lock;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// How often results are collected. Waking for each one would take a core from the games.
const BATCH_INTERVAL: Duration = Duration::from_millis(200);
/// Workers wait when this many results are uncollected, as they may be on a slow disk.
const MOST_WAITING: usize = 1024;
const SUPERVISION_INTERVAL: Duration = Duration::from_millis(100);

/// Worker processes, in which games are played under a watchdog, and where a crash
/// harms nothing else.
///
/// Each starts when it is first needed, and ends with the pool.
#[derive(Clone)]
pub struct Pool {
    places: Arc<Places>,
    size: usize,
    claim: Claim,
}

/// Works on one more item, and says how many results are then waiting. It gives `None` when
/// no item is left.
type WorkOnNext<'a> = dyn Fn(&mut Worker) -> Result<Option<usize>, Error> + Sync + 'a;

impl Pool {
    /// Workers that run this program, whose `main` must begin with
    /// [`serve_if_worker`](crate::serve_if_worker).
    pub fn new(size: usize) -> Self {
        Self::running(None, size)
    }

    /// Workers that run another program, such as the `minos` binary of the same version
    /// as this library.
    pub fn with_program(program: impl AsRef<Path>, size: usize) -> Self {
        Self::running(Some(program.as_ref()), size)
    }

    fn running(program: Option<&Path>, size: usize) -> Self {
        let size = size.max(1);
        Self {
            places: Places::new(program, size),
            size,
            claim: Claim::default(),
        }
    }

    /// A pool for work of many owners. It has as many places again for slow jobs, and stops the
    /// work that is no longer wanted.
    pub(crate) fn shared(size: usize) -> Result<Self, Error> {
        let pool = Self::new(size);
        let places = Arc::downgrade(&pool.places);
        spawn(move || {
            while let Some(places) = places.upgrade() {
                places.supervise();
                thread::sleep(SUPERVISION_INTERVAL);
            }
        })?;
        Ok(pool)
    }

    /// The same pool, whose workers have this claim.
    pub(crate) fn under(&self, claim: Claim) -> Self {
        Self {
            claim,
            ..self.clone()
        }
    }

    /// The same pool, of which [`Self::map`] uses only this fraction.
    pub(crate) fn divided_by(mut self, parts: usize) -> Self {
        self.size = self.size.div_ceil(parts.max(1));
        self
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// A worker for this thread. From its first job it keeps a place until it is dropped, unless
    /// another's job comes first.
    pub(crate) fn worker(&self) -> Worker {
        Worker::new(Place::new(self.places.clone(), self.claim.clone()))
    }

    /// Hands `collect` the results in any order, until they end, it breaks, or something fails.
    pub(crate) fn map<T, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<R, Error> + Sync,
        mut collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let items = Mutex::new(items);
        let waiting = Mutex::new(Vec::new());
        let work_on_next = |worker: &mut Worker| {
            let Some(item) = lock(&items).next() else {
                return Ok(None);
            };
            let result = work(worker, item)?;
            let mut batch = lock(&waiting);
            batch.push(result);
            Ok(Some(batch.len()))
        };
        let mut collect_waiting = || {
            let batch = std::mem::take(&mut *lock(&waiting));
            collect(batch)
        };
        self.run_threads(&work_on_next, &mut collect_waiting)
    }

    /// The part of [`Self::map`] that is the same for every type, and so is compiled only once.
    fn run_threads(
        &self,
        work_on_next: &WorkOnNext,
        collect_waiting: &mut dyn FnMut() -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let stopped = AtomicBool::new(false);
        // Threads ring when the batch is full, and hang up when they end.
        let (bell, rung) = mpsc::sync_channel(0);
        let serve = |bell: mpsc::SyncSender<()>| {
            let worker = &mut self.worker();
            while !stopped.load(Relaxed) {
                match work_on_next(worker).inspect_err(|_| stopped.store(true, Relaxed))? {
                    None => break,
                    Some(waiting) if waiting < MOST_WAITING => {}
                    Some(_) => _ = bell.send(()),
                }
            }
            Ok(())
        };
        thread::scope(|scope| {
            let start = |_| {
                let bell = bell.clone();
                thread::Builder::new().spawn_scoped(scope, || serve(bell))
            };
            let threads: Result<Vec<_>, _> = (0..self.size).map(start).collect();
            drop(bell);
            let mut flow = Ok(ControlFlow::Continue(()));
            while threads.is_ok() && matches!(flow, Ok(ControlFlow::Continue(()))) {
                let ended =
                    rung.recv_timeout(BATCH_INTERVAL) == Err(RecvTimeoutError::Disconnected);
                flow =
                    collect_waiting().map(|flow| if ended { ControlFlow::Break(()) } else { flow });
            }
            stopped.store(true, Relaxed);
            drop(rung);
            let threads = threads.map_err(no_thread)?;
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            flow.and(threads.into_iter().try_for_each(join))
        })
    }

    /// [`Self::map`] for a few items, whose results come in order.
    pub(crate) fn map_all<T, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<R, Error> + Sync,
        progress: &dyn Fn(u64),
    ) -> Result<Vec<R>, Error> {
        let mut all = Vec::new();
        let numbered = |worker: &mut Worker, (number, item)| Ok((number, work(worker, item)?));
        self.map(items.enumerate(), numbered, |batch| {
            progress(batch.len() as u64);
            for (number, result) in batch {
                if all.len() <= number {
                    all.resize_with(number + 1, || None);
                }
                all[number] = Some(result);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all.into_iter().flatten().collect())
    }
}

/// Starts a thread that nobody joins.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    thread::Builder::new()
        .spawn(work)
        .map(drop)
        .map_err(no_thread)
}

fn no_thread(error: std::io::Error) -> Error {
    Error::new(format!("cannot start a thread: {error}"))
}
