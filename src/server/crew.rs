//! Workers that are shared fairly among teams, and that slow entries cannot fill.
//!
//! A step of work first gets a short slice of CPU time in the quick lane. If that is too little it
//! is given up, and starts again in the slow lane with ever longer slices. The slow lane has
//! workers of its own, of which a team has only one at a time, so the system shares the cores
//! between the lanes, and the quick lane always moves.

use super::problems::ProblemLog;
use super::register::TeamId;
use crate::error::Error;
use crate::referee::Worker;
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const FIRST_SLICE: Duration = Duration::from_millis(500);
const SLICE_GROWTH: u32 = 8;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Stands for the team, in work that is no team's.
pub const HOUSE: TeamId = 0;

/// Work that is done a step at a time, so that teams can take turns.
pub trait Task: Send {
    /// Does the next part, and gives it up after `slice` of CPU time. After an error it
    /// is tried again.
    fn step(&mut self, worker: &mut Worker, slice: Duration) -> Result<Step, Error>;
}

/// What came of one step of a task.
pub enum Step {
    Done,
    More,
    NeedsLonger,
}

/// Two lanes of work, and the threads that serve them.
pub struct Crew {
    quick: Lane,
    slow: Lane,
}

impl Crew {
    /// Starts the threads, which last as long as the process. Each starts its worker when it
    /// first has work.
    pub fn start(workers: usize, problems: &ProblemLog) -> Result<Arc<Self>, Error> {
        let crew = Arc::new(Self {
            quick: Lane::new(workers),
            slow: Lane::new(1),
        });
        let serve = |lane: fn(&Self) -> &Lane| {
            let crew = crew.clone();
            let problems = problems.clone();
            spawn(move || crew.serve(lane(&crew), &problems))
        };
        for _ in 0..workers {
            serve(|crew| &crew.quick)?;
        }
        // One is to spare when as many teams as there are workers burn their whole budgets.
        for _ in 0..workers + 1 {
            serve(|crew| &crew.slow)?;
        }
        Ok(crew)
    }

    pub fn add(&self, team: TeamId, task: impl Task + 'static) {
        self.quick.add(team, Box::new(task), FIRST_SLICE);
    }

    fn serve(&self, lane: &Lane, problems: &ProblemLog) {
        let mut worker = Worker::default();
        loop {
            let (shift, mut task) = lane.next();
            let start = Instant::now();
            let step = task.step(&mut worker, shift.slice).unwrap_or_else(|error| {
                problems.report(error);
                thread::sleep(PAUSE_AFTER_FAILURE);
                Step::More
            });
            let unfinished = match step {
                Step::Done => None,
                Step::More => Some(task),
                Step::NeedsLonger => {
                    let slice = shift.slice.saturating_mul(SLICE_GROWTH);
                    self.slow.add(shift.team, task, slice);
                    None
                }
            };
            lane.end_shift(shift, start.elapsed(), unfinished);
        }
    }
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    let thread = thread::Builder::new().spawn(work);
    thread
        .map(drop)
        .map_err(|error| Error::new(format!("cannot start a thread: {error}")))
}

struct Lane {
    queue: Mutex<Queue>,
    has_work: Condvar,
}

impl Lane {
    fn new(most_per_team: usize) -> Self {
        let queue = Queue {
            most_per_team,
            ..Queue::default()
        };
        Self {
            queue: queue.into(),
            has_work: Condvar::new(),
        }
    }

    fn add(&self, team: TeamId, task: Box<dyn Task>, slice: Duration) {
        lock(&self.queue).add(team, task, slice);
        self.has_work.notify_one();
    }

    fn next(&self) -> (Shift, Box<dyn Task>) {
        let mut queue = lock(&self.queue);
        loop {
            if let Some(next) = queue.take() {
                return next;
            }
            let woken = self.has_work.wait(queue);
            queue = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Ends a shift. It wakes nobody: whatever this lets run, the calling thread is about to take.
    fn end_shift(&self, shift: Shift, time: Duration, unfinished: Option<Box<dyn Task>>) {
        lock(&self.queue).end_shift(shift, time, unfinished);
    }
}

#[derive(Default)]
struct Queue {
    /// The share of each team that has work in the lane.
    shares: HashMap<TeamId, Share>,
    most_per_team: usize,
    tickets_given: u64,
}

/// One team's work in a lane.
#[derive(Default)]
struct Share {
    /// The tasks that wait, by ticket, each with its slice.
    waiting: BTreeMap<u64, (Box<dyn Task>, Duration)>,
    running: usize,
    served: Duration,
    first_ticket: u64,
}

/// One step of a task, while a worker has it.
struct Shift {
    team: TeamId,
    ticket: u64,
    slice: Duration,
}

impl Queue {
    fn add(&mut self, team: TeamId, task: Box<dyn Task>, slice: Duration) {
        self.tickets_given += 1;
        let share = self.shares.entry(team).or_insert_with(|| Share {
            first_ticket: self.tickets_given,
            ..Share::default()
        });
        share.waiting.insert(self.tickets_given, (task, slice));
    }

    /// Takes the newest task of the team that has had least. Within a second teams go in order of
    /// arrival, so that short work ends one by one, and not all together at the last.
    fn take(&mut self) -> Option<(Shift, Box<dyn Task>)> {
        let (&team, share) = self
            .shares
            .iter_mut()
            .filter(|(_, share)| !share.waiting.is_empty() && share.running < self.most_per_team)
            .min_by_key(|(_, share)| (share.served.as_secs(), share.first_ticket))?;
        let (ticket, (task, slice)) = share.waiting.pop_last()?;
        share.running += 1;
        let shift = Shift {
            team,
            ticket,
            slice,
        };
        Some((shift, task))
    }

    fn end_shift(&mut self, shift: Shift, time: Duration, unfinished: Option<Box<dyn Task>>) {
        let share = self.shares.entry(shift.team).or_default();
        share.running -= 1;
        share.served += time;
        let waiting = unfinished.map(|task| (shift.ticket, (task, shift.slice)));
        share.waiting.extend(waiting);
        if share.running == 0 && share.waiting.is_empty() {
            self.shares.remove(&shift.team);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Endless;

    impl Task for Endless {
        fn step(&mut self, _: &mut Worker, _: Duration) -> Result<Step, Error> {
            Ok(Step::More)
        }
    }

    fn queue_of(most_per_team: usize, teams: &[TeamId]) -> Queue {
        let mut queue = Queue {
            most_per_team,
            ..Queue::default()
        };
        for &team in teams {
            queue.add(team, Box::new(Endless), FIRST_SLICE);
        }
        queue
    }

    #[test]
    fn teams_get_equal_time_however_many_tasks_they_have_and_however_long() {
        let mut queue = queue_of(1, &[1, 1, 1, 1, 2]);
        let mut seconds = [0_u64; 3];
        for _ in 0..110 {
            let (shift, task) = queue.take().unwrap();
            let time = if shift.team == 1 { 10 } else { 1 };
            seconds[shift.team as usize] += time;
            queue.end_shift(shift, Duration::from_secs(time), Some(task));
        }
        assert_eq!(seconds, [0, 100, 100]);
    }

    #[test]
    fn a_team_has_no_more_workers_than_its_share_and_its_newest_task_goes_first() {
        let mut queue = queue_of(1, &[1, 1, 2]);
        let mut take = || queue.take().map(|(shift, _)| (shift.team, shift.ticket));
        assert_eq!([take(), take(), take()], [Some((1, 2)), Some((2, 3)), None]);
    }
}
