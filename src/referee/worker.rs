//! Running jobs, one after another, in the processes of a pool.

use super::beacon::{self, JobHeader};
use super::games::Job;
use super::places::{Place, Places};
use super::schedule::Claim;
use super::time_limit::{TimeLimit, Timed};
use super::worker_process::{Breakdown, Printer, WorkerProcess, failed};
use crate::error::Error;
use crate::runtime::{Leash, PythonProcesses};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Runs jobs in a process of this binary. Before each job it waits for its turn in its pool.
pub struct Worker {
    place: Place,
    last_cpu_time: Duration,
    last_job_used_seed: bool,
    time_limit: Option<TimeLimit>,
}

/// A worker in a pool of its own.
impl Default for Worker {
    fn default() -> Self {
        Self::new(Place::new(Places::new(None, 1), Claim::default()))
    }
}

impl Worker {
    pub(super) fn new(place: Place) -> Self {
        Self {
            place,
            last_cpu_time: Duration::ZERO,
            last_job_used_seed: false,
            time_limit: None,
        }
    }

    /// Makes its jobs from now on fail once they are no longer wanted.
    pub fn only_while(&mut self, is_wanted: impl Fn() -> bool + Send + Sync + 'static) {
        self.place.set_is_wanted(Arc::new(is_wanted));
    }

    /// Whether its work was found to be no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.place.is_cancelled()
    }

    /// Waits as a job would, so that what the jobs need is not held all that time.
    pub fn wait_for_turn(&mut self) -> Result<(), Error> {
        self.place.begin_job()?;
        self.place.end_job(Duration::ZERO);
        Ok(())
    }

    pub fn run<J: Job>(&mut self, job: &J) -> Result<J::Output, Error> {
        self.run_printing(job, None)
    }

    /// Gives `work` up once its jobs have taken this much CPU time.
    pub fn within<T>(
        &mut self,
        limit: Duration,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Timed<T>, Error> {
        self.time_limit = Some(TimeLimit::new(limit));
        let result = work(self);
        let account = self.time_limit.take().unwrap_or(TimeLimit::new(limit));
        let result = if account.is_up {
            result.ok()
        } else {
            Some(result?)
        };
        Ok(Timed { result, account })
    }

    /// The CPU time that workers and Python players spent on the last job, with any
    /// attempts that died.
    pub fn last_cpu_time(&self) -> Duration {
        self.last_cpu_time
    }

    /// Whether a plugin of the last job drew on the seed. If none did, no seed changes that game.
    pub fn last_job_used_seed(&self) -> bool {
        self.last_job_used_seed
    }

    /// If a plugin kills the process, the job is played again without the call that did it, which
    /// then faults. An error means that no worker can run, or that the job was given up.
    pub fn run_printing<J: Job>(
        &mut self,
        job: &J,
        mut print: Option<Printer>,
    ) -> Result<J::Output, Error> {
        let mut header = JobHeader::of::<J>(print.is_some());
        let mut lines_printed = 0;
        self.last_cpu_time = Duration::ZERO;
        loop {
            // A job that is played again prints the same lines again.
            let mut lines_received = 0;
            let mut print_new = |turn: u32, text: &str| {
                lines_received += 1;
                if lines_received > lines_printed {
                    lines_printed = lines_received;
                    print.iter_mut().for_each(|print| print(turn, text));
                }
            };
            let leash = self.place.begin_job()?;
            let tried = self.try_once(job, &header, &mut print_new, &leash);
            self.place.end_job(self.last_cpu_time);
            if leash.is_cut() {
                // The pool stopped it, so whatever came of it says nothing of the plugin.
                self.last_cpu_time = Duration::ZERO;
                continue;
            }
            let (process, answer) = tried?;
            match answer {
                Ok((output, retire)) => {
                    self.place.process = (!retire && !leash.is_slowed()).then_some(process);
                    return Ok(output);
                }
                Err(Breakdown::Python(error)) => return Err(error),
                Err(Breakdown::WorkerDied) => {}
            }
            header.recovery.recover_from(process.post_mortem())?;
        }
    }

    fn try_once<J: Job>(
        &mut self,
        job: &J,
        header: &JobHeader,
        print: Printer,
        leash: &Leash,
    ) -> Result<(WorkerProcess, Answer<J>), Error> {
        let mut process = match self.place.process.take() {
            Some(process) => process,
            None => WorkerProcess::start(self.place.program()).map_err(failed)?,
        };
        process.put_on(leash);
        let mut python = PythonProcesses::new(&job.plugins());
        let job = beacon::encode(&process.cache.lighten(job)).map_err(failed)?;
        let time_left = self.time_limit.as_ref().map(TimeLimit::left);
        python.restrain(time_left.unwrap_or(Duration::MAX), leash.clone());
        let beacon = process.page.beacon();
        let cpu_time_before = beacon.cpu_time();
        let deadline = time_left.map(|left| cpu_time_before.saturating_add(left));
        beacon.stopwatch.start(deadline);

        let answer = process.exchange::<J>(header, &job, print, &mut python);

        let beacon = process.page.beacon();
        let time = beacon.cpu_time().saturating_sub(cpu_time_before) + python.time();
        self.last_cpu_time += time;
        self.last_job_used_seed = beacon.used_seed.swap(0, Relaxed) != 0;
        if let Some(limit) = self.time_limit.as_mut().filter(|_| !leash.is_cut()) {
            limit.add(time, &beacon.stopwatch);
            limit.is_up |= python.is_out_of_time();
            if limit.is_up {
                return Err(Error::new("the game was given up, for taking too long"));
            }
        }
        Ok((process, answer))
    }
}

/// A job's output, and whether its process asks to be replaced.
type Answer<J> = Result<(<J as Job>::Output, bool), Breakdown>;
