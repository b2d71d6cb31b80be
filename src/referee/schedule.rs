//! Whose job runs next, when there are more jobs than places for them.
//!
//! There are two lanes, with as many places in each. A job begins in the quick lane. If it runs for
//! long it moves to the slow lane, where the system gives it less of the cores; or, if that is
//! full, it is stopped and waits there to begin again. So slow jobs only ever wait for each other.
//!
//! Time decides when a job runs, and never how it goes.

use crate::runtime::Leash;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// A job that has run for this long is slow.
const SLOW: Duration = Duration::from_millis(500);
/// A slow job gives way to one that waits once it has run this long, and [`PATIENCE`] times as long
/// as the other is known to need. So each try is longer than the last, and every job ends.
const LEAST_SLOW_TURN: Duration = Duration::from_secs(5);
const PATIENCE: u32 = 4;
/// For so much of every second, work that people wait for goes last, so that it cannot starve
/// the rest.
const RELIEF_MS: u32 = 250;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Someone is waiting for it.
    #[default]
    Awaited,
    /// It must be done, so once it has a slow place it keeps it.
    Essential,
    Background,
}

/// Says whether work is still wanted. It is asked ten times a second, and must not use the pool.
pub type IsWanted = Arc<dyn Fn() -> bool + Send + Sync>;

/// Whose work it is, and how much it matters.
#[derive(Clone, Default)]
pub struct Claim {
    priority: Priority,
    /// Owners get equal time, however many jobs each has.
    owner: u32,
    /// With none, it is always wanted.
    is_wanted: Option<IsWanted>,
}

impl Claim {
    pub fn new(priority: Priority, owner: u32) -> Self {
        let is_wanted = None;
        Self {
            priority,
            owner,
            is_wanted,
        }
    }

    /// The same claim, for work that is stopped once it is no longer wanted.
    pub fn only_while(mut self, is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.is_wanted = Some(Arc::new(is_wanted));
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Lane {
    Quick,
    Slow,
}

/// One worker's number. They are given out in order.
pub type Ticket = u64;

/// How one worker stands in the schedule.
struct Position {
    claim: Claim,
    lane: Lane,
    state: State,
    /// How long its next job should take, going by its last.
    expected: Duration,
    is_cancelled: bool,
}

enum State {
    Away,
    Waiting(Thread),
    Running(Instant, Leash),
    /// Between two jobs it keeps its place, so that it can go straight on if it is still first.
    Resting,
}

/// What a worker that waits is told.
pub enum Answer {
    NotYet,
    Go(Leash),
    Cancelled,
}

pub struct Schedule {
    per_lane: usize,
    positions: BTreeMap<Ticket, Position>,
    /// The time that each owner has had since it last had no work of that priority.
    served: HashMap<(u32, Priority, Lane), Duration>,
    tickets_given: Ticket,
    began: Instant,
    /// Whether [`Self::supervise`] is called. Otherwise no job is ever slow.
    is_supervised: bool,
}

impl Position {
    fn has_place_in(&self, lane: Lane) -> bool {
        self.lane == lane && matches!(self.state, State::Running(..) | State::Resting)
    }

    fn account(&self) -> (u32, Priority, Lane) {
        (self.claim.owner, self.claim.priority, self.lane)
    }

    /// How long its job has run, and its leash, unless it is being stopped already.
    fn running(&self, now: Instant) -> Option<(Duration, &Leash)> {
        match &self.state {
            State::Running(since, leash) if !leash.is_cut() => Some((now - *since, leash)),
            _ => None,
        }
    }
}

impl Schedule {
    pub fn new(per_lane: usize) -> Self {
        Self {
            per_lane,
            positions: BTreeMap::new(),
            served: HashMap::new(),
            tickets_given: 0,
            began: Instant::now(),
            is_supervised: false,
        }
    }

    pub fn join(&mut self, claim: Claim) -> Ticket {
        self.tickets_given += 1;
        let position = Position {
            claim,
            lane: Lane::Quick,
            state: State::Away,
            expected: Duration::ZERO,
            is_cancelled: false,
        };
        self.positions.insert(self.tickets_given, position);
        self.tickets_given
    }

    pub fn leave(&mut self, ticket: Ticket, now: Instant) {
        let Some(Position { claim, .. }) = self.positions.remove(&ticket) else {
            return;
        };
        let is_alike = |other: &Position| {
            (other.claim.owner, other.claim.priority) == (claim.owner, claim.priority)
        };
        if !self.positions.values().any(is_alike) {
            for lane in [Lane::Quick, Lane::Slow] {
                self.served.remove(&(claim.owner, claim.priority, lane));
            }
        }
        self.fill_places(now);
    }

    fn position(&mut self, ticket: Ticket) -> &mut Position {
        let position = self.positions.get_mut(&ticket);
        position.expect("a worker has its position until it is dropped")
    }

    pub fn set_is_wanted(&mut self, ticket: Ticket, is_wanted: IsWanted) {
        let position = self.position(ticket);
        position.claim.is_wanted = Some(is_wanted);
        // Work that was cancelled says nothing of how long the next will take.
        if std::mem::take(&mut position.is_cancelled) {
            position.expected = Duration::ZERO;
        }
    }

    pub fn is_cancelled(&mut self, ticket: Ticket) -> bool {
        self.position(ticket).is_cancelled
    }

    /// Queues a worker's next job. This thread is unparked when it has an answer.
    pub fn ask(&mut self, ticket: Ticket, now: Instant) {
        let is_supervised = self.is_supervised;
        let position = self.position(ticket);
        let is_slow = is_supervised && position.expected >= SLOW;
        position.lane = if is_slow { Lane::Slow } else { Lane::Quick };
        position.state = match position.is_cancelled {
            true => State::Away,
            false => State::Waiting(thread::current()),
        };
        self.fill_places(now);
    }

    pub fn answer(&mut self, ticket: Ticket) -> Answer {
        match &self.position(ticket).state {
            State::Running(_, leash) => Answer::Go(leash.clone()),
            State::Waiting(_) => Answer::NotYet,
            State::Away | State::Resting => Answer::Cancelled,
        }
    }

    /// Ends a job that took this much of its own time. One that was stopped is judged by the clock.
    pub fn end_job(&mut self, ticket: Ticket, own_time: Duration, now: Instant) {
        let position = self.position(ticket);
        let State::Running(since, leash) = std::mem::replace(&mut position.state, State::Resting)
        else {
            return;
        };
        position.expected = match leash.is_cut() {
            true => position.expected.max(now - since),
            false => own_time,
        };
        let account = position.account();
        *self.served.entry(account).or_default() += now - since;
    }

    /// Stops the jobs that are no longer wanted, and deals with the slow ones.
    pub fn supervise(&mut self, now: Instant) {
        self.is_supervised = true;
        self.cancel_unwanted();
        self.clear_quick_lane(now);
        self.make_room_in_slow_lane(now);
        self.fill_places(now);
    }

    fn cancel_unwanted(&mut self) {
        for position in self.positions.values_mut() {
            let is_wanted = position.claim.is_wanted.as_ref();
            if position.is_cancelled || is_wanted.is_none_or(|is_wanted| is_wanted()) {
                continue;
            }
            position.is_cancelled = true;
            match &position.state {
                State::Running(_, leash) => leash.cut(),
                State::Waiting(thread) => {
                    thread.unpark();
                    position.state = State::Away;
                }
                State::Away | State::Resting => {}
            }
        }
    }

    fn clear_quick_lane(&mut self, now: Instant) {
        let mut free = self.free_places(Lane::Slow);
        let positions = self.positions.values_mut();
        for position in positions.filter(|position| position.lane == Lane::Quick) {
            match position.running(now) {
                Some((time, leash)) if time >= SLOW && free == 0 => leash.cut(),
                Some((time, leash)) if time >= SLOW => {
                    leash.slow();
                    position.lane = Lane::Slow;
                    free -= 1;
                }
                _ => {}
            }
        }
    }

    /// Stops the job that has had most, if it is keeping a shorter one waiting.
    fn make_room_in_slow_lane(&mut self, now: Instant) {
        let Some(next) = self.next_in(Lane::Slow, now) else {
            return;
        };
        let next = &self.positions[&next];
        let (least_turn, least_debt) = match next.claim.priority {
            Priority::Essential => (Duration::ZERO, Duration::ZERO),
            _ => (
                LEAST_SLOW_TURN.max(next.expected * PATIENCE),
                self.served(next) + next.expected,
            ),
        };
        let mut candidates = Vec::new();
        let positions = self.positions.values();
        for position in positions.filter(|position| position.has_place_in(Lane::Slow)) {
            let Some((time, leash)) = position.running(now) else {
                // Its place is about to be given out again.
                return;
            };
            // Its time would be counted as served, and also be expected of its next try.
            let debt = self.served(position) + 2 * time;
            let may_be_stopped = position.claim.priority != Priority::Essential;
            if may_be_stopped && time > least_turn && debt > least_debt {
                candidates.push((debt, leash));
            }
        }
        if let Some((_, leash)) = candidates.into_iter().max_by_key(|(debt, _)| *debt) {
            leash.cut();
        }
    }

    fn served(&self, position: &Position) -> Duration {
        let served = self.served.get(&position.account());
        served.copied().unwrap_or_default()
    }

    fn free_places(&self, lane: Lane) -> usize {
        let positions = self.positions.values();
        self.per_lane - positions.filter(|each| each.has_place_in(lane)).count()
    }

    /// The waiting job that matters most, and then that of the owner who has had least. Within a
    /// second they go in order of arrival, so that short work ends one by one, and not all together
    /// at the last.
    fn next_in(&self, lane: Lane, now: Instant) -> Option<Ticket> {
        let is_relief = (now - self.began).subsec_millis() >= 1000 - RELIEF_MS;
        let order = |position: &Position| {
            let rank = match (position.claim.priority, lane) {
                (Priority::Awaited, Lane::Quick) if !is_relief => 0,
                (Priority::Essential, _) => 1,
                (Priority::Awaited, Lane::Quick) => 3,
                _ => 2,
            };
            (rank, (self.served(position) + position.expected).as_secs())
        };
        let waiting = self.positions.iter().filter(|(_, position)| {
            position.lane == lane && matches!(position.state, State::Waiting(_))
        });
        let (ticket, _) = waiting.min_by_key(|(_, position)| order(position))?;
        Some(*ticket)
    }

    fn fill_places(&mut self, now: Instant) {
        for lane in [Lane::Quick, Lane::Slow] {
            for _ in 0..self.free_places(lane) {
                let Some(ticket) = self.next_in(lane, now) else {
                    break;
                };
                let leash = Leash::default();
                if lane == Lane::Slow {
                    leash.slow();
                }
                let state = &mut self.position(ticket).state;
                if let State::Waiting(thread) = std::mem::replace(state, State::Running(now, leash))
                {
                    thread.unpark();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    const TICK: Duration = Duration::from_millis(100);

    /// A worker with so many jobs of one length, on a clock that the test moves.
    struct Load {
        ticket: Ticket,
        job: Duration,
        jobs_left: u32,
        running_since: Option<Instant>,
        ended_after: Option<Duration>,
    }

    struct Simulation {
        schedule: Schedule,
        now: Instant,
        loads: Vec<Load>,
    }

    impl Simulation {
        fn new(per_lane: usize) -> Self {
            let mut schedule = Schedule::new(per_lane);
            let now = schedule.began;
            schedule.supervise(now);
            let loads = Vec::new();
            Self {
                schedule,
                now,
                loads,
            }
        }

        fn add(&mut self, owner: u32, priority: Priority, jobs: u32, seconds: f64) {
            let ticket = self.schedule.join(Claim::new(priority, owner));
            self.schedule.ask(ticket, self.now);
            self.loads.push(Load {
                ticket,
                job: Duration::from_secs_f64(seconds),
                jobs_left: jobs,
                running_since: None,
                ended_after: None,
            });
        }

        fn run(&mut self, seconds: u32) {
            let Self {
                schedule,
                now,
                loads,
            } = self;
            let start = *now;
            for _ in 0..seconds * 10 {
                let mut running = 0;
                for load in loads.iter_mut().filter(|load| load.jobs_left > 0) {
                    if let Answer::Go(_) = schedule.answer(load.ticket) {
                        load.running_since.get_or_insert(*now);
                        running += 1;
                    }
                }
                assert!(running <= 2 * schedule.per_lane);
                *now += TICK;
                for load in loads.iter_mut() {
                    let Some(since) = load.running_since else {
                        continue;
                    };
                    let is_done = *now - since >= load.job;
                    if is_done
                        || matches!(schedule.answer(load.ticket), Answer::Go(leash) if leash.is_cut())
                    {
                        load.running_since = None;
                        load.jobs_left -= u32::from(is_done);
                        schedule.end_job(load.ticket, *now - since, *now);
                        if load.jobs_left == 0 {
                            load.ended_after = Some(*now - start);
                            schedule.leave(load.ticket, *now);
                        } else {
                            schedule.ask(load.ticket, *now);
                        }
                    }
                }
                schedule.supervise(*now);
            }
        }

        fn seconds_of_last(&self) -> f64 {
            self.loads
                .last()
                .unwrap()
                .ended_after
                .unwrap()
                .as_secs_f64()
        }
    }

    fn with_endless_jobs(count: u32) -> Simulation {
        let mut simulation = Simulation::new(1);
        for owner in 1..=count {
            simulation.add(owner, Priority::Awaited, 1, 1e6);
        }
        simulation.run(60);
        simulation
    }

    #[test]
    fn endless_jobs_cost_a_quick_one_nothing() {
        let mut simulation = with_endless_jobs(5);
        simulation.add(9, Priority::Background, 20, 0.1);
        simulation.run(10);
        assert_eq!(simulation.seconds_of_last(), 2.0);
    }

    #[test]
    fn a_slow_job_ends_even_among_endless_ones_and_an_essential_one_is_never_stopped() {
        for (priority, most_seconds) in [(Priority::Background, 900.0), (Priority::Essential, 61.0)]
        {
            let mut simulation = with_endless_jobs(3);
            simulation.add(9, priority, 2, 30.0);
            simulation.run(900);
            assert!(simulation.seconds_of_last() <= most_seconds, "{priority:?}");
        }
    }

    #[test]
    fn owners_get_equal_time_however_many_workers_they_have() {
        let mut simulation = Simulation::new(1);
        for owner in [1, 1, 1, 1, 2] {
            simulation.add(owner, Priority::Background, 1000, 0.1);
        }
        simulation.run(100);
        assert!(simulation.loads[4].jobs_left.abs_diff(500) <= 10);
    }

    #[test]
    fn what_is_awaited_goes_first_but_leaves_a_part_to_the_rest() {
        let mut simulation = Simulation::new(1);
        simulation.add(1, Priority::Awaited, 1000, 0.1);
        simulation.add(2, Priority::Background, 1000, 0.1);
        simulation.run(100);
        assert_eq!(simulation.loads[1].jobs_left, 800);
    }

    #[test]
    fn work_that_is_no_longer_wanted_is_stopped_whether_it_runs_or_waits() {
        let mut schedule = Schedule::new(1);
        let now = schedule.began;
        let wanted = Arc::new(AtomicBool::new(true));
        let [running, waiting] = [(); 2].map(|()| {
            let ticket = schedule.join(Claim::default());
            let wanted = wanted.clone();
            schedule.set_is_wanted(ticket, Arc::new(move || wanted.load(Relaxed)));
            schedule.ask(ticket, now);
            ticket
        });
        schedule.supervise(now);
        assert!(matches!(schedule.answer(waiting), Answer::NotYet));
        wanted.store(false, Relaxed);
        schedule.supervise(now);
        assert!(matches!(schedule.answer(running), Answer::Go(leash) if leash.is_cut()));
        assert!(matches!(schedule.answer(waiting), Answer::Cancelled));
    }
}
