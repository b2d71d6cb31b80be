//! Ends a plugin that takes far more CPU time than its fuel could need.
//!
//! Each role earns time with the fuel that it really spends, over the whole game, and uses it up in
//! its own calls only. Reading the CPU clock would cost more than a short call, so another thread
//! samples it, and gives each sample to the call that is running then.

use super::beacon::Beacon;
use crate::api::{Language, TimeCredit};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::fuel::Amount;
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::time::Duration;
use std::{process, thread};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);

/// All times here are in nanoseconds. A debug build is allowed this many times more.
const SLOWNESS: i64 = if cfg!(debug_assertions) { 30 } else { 1 };
const SECOND: i64 = 1_000_000_000 * SLOWNESS;
/// How far a role may fall behind. It covers the error of sampling, and work that is paid for
/// after it is done.
const GRACE: i64 = 5 * SECOND;
/// Covers the start of a call, which for a role without memory makes an instance.
const PER_CALL: i64 = SECOND / 1000;
/// For compiling a plugin or freeing an instance, which have no fuel to judge by.
const PER_CHORE: i64 = 120 * SECOND;
const NO_DEADLINE: i64 = i64::MAX;

const TOO_SLOW: &str = "it took far more CPU time than its fuel could need";
const CHORE_TOO_SLOW: &str = "compiling it took over 120 s of CPU time";

/// About ten times what a unit takes in honest code that always waits on memory.
fn time_earned(language: Language, fuel: u64) -> i64 {
    let per_unit = match language {
        // A worker only passes on Python's calls, each of which costs at least a lookup.
        Language::Rhai | Language::Python => 5000,
        Language::Wasm => 2500,
        _ => 1000,
    };
    (fuel as i64).saturating_mul(per_unit * SLOWNESS)
}

/// What the thread that plays shares with the thread that samples.
pub struct Clock {
    /// The CPU time of all calls so far.
    sampled: AtomicI64,
    /// The value of `sampled` at which the present call is ended.
    deadline: AtomicI64,
    is_in_a_chore: AtomicBool,
}

impl Clock {
    pub const fn new() -> Self {
        Self {
            sampled: AtomicI64::new(0),
            deadline: AtomicI64::new(NO_DEADLINE),
            is_in_a_chore: AtomicBool::new(false),
        }
    }

    /// Samples for ever, and ends the process when a call passes its deadline.
    pub fn watch(&self, beacon: &Beacon) {
        let mut before = beacon.note_cpu_time();
        loop {
            thread::sleep(SAMPLE_INTERVAL);
            let now = beacon.note_cpu_time();
            let call = beacon.calls.load(Acquire);
            beacon.stopwatch.sample(now);
            // If this thread was kept waiting, the call that runs now is not to blame for
            // all that time.
            let sample = (now - before).min(2 * SAMPLE_INTERVAL);
            before = now;
            if self.is_late_after(sample) && beacon.calls.load(Acquire) == call {
                beacon.late_call.store(call, Relaxed);
                let is_in_a_chore = self.is_in_a_chore.load(Relaxed);
                let last_words = if is_in_a_chore {
                    CHORE_TOO_SLOW
                } else {
                    TOO_SLOW
                };
                writeln!(io::stderr(), "{last_words}").ok();
                process::exit(1);
            }
        }
    }

    /// Gives a sample to the call that is running, if one is.
    fn is_late_after(&self, sample: Duration) -> bool {
        let deadline = self.deadline.load(Acquire);
        let sample = sample.as_nanos() as i64;
        deadline != NO_DEADLINE && self.sampled.fetch_add(sample, Relaxed) + sample > deadline
    }
}

/// The call that is running.
#[derive(Clone, Copy)]
struct RunningCall {
    language: Language,
    /// `None` if its fuel is unlimited, and so is its time.
    fuel_granted: Option<u64>,
    /// The clock's reading at which the role would have no credit left, if it spent no more fuel.
    credit_runs_out: i64,
}

/// The playing thread's side of the clock.
pub struct Watchdog<'a> {
    clock: &'a Clock,
    call: Cell<Option<RunningCall>>,
}

impl<'a> Watchdog<'a> {
    pub fn new(clock: &'a Clock) -> Self {
        Self {
            clock,
            call: Cell::new(None),
        }
    }

    /// Fails if the role's earlier calls have taken too long.
    #[inline]
    pub fn begin_call(&self, language: Language, fuel: Amount, credit: TimeCredit) -> Fallible<()> {
        if credit.0 < -GRACE {
            return Err(Fault::new(FaultKind::Watchdog, TOO_SLOW));
        }
        let now = self.clock.sampled.load(Relaxed);
        let call = RunningCall {
            language,
            fuel_granted: fuel.get(),
            credit_runs_out: credit.0.saturating_add(now + PER_CALL),
        };
        self.call.set(Some(call));
        // Only Rhai reports its fuel as it goes. The others are trusted with all that they may
        // spend, until they return.
        let fuel_left = if language == Language::Rhai {
            fuel.ceiling()
        } else {
            0
        };
        self.note_fuel_left(fuel_left);
        Ok(())
    }

    #[inline]
    pub fn note_fuel_left(&self, fuel_left: u64) {
        if let Some(call) = self.call.get()
            && let Some(granted) = call.fuel_granted
        {
            let earned = time_earned(call.language, granted.saturating_sub(fuel_left));
            let deadline = call.credit_runs_out.saturating_add(earned);
            self.clock
                .deadline
                .store(deadline.saturating_add(GRACE), Release);
        }
    }

    #[inline]
    pub fn end_call(&self, fuel_spent: u64, credit: &mut TimeCredit) {
        self.clock.deadline.store(NO_DEADLINE, Release);
        if let Some(call) = self.call.take() {
            let left = call.credit_runs_out - self.clock.sampled.load(Relaxed);
            credit.0 = left.saturating_add(time_earned(call.language, fuel_spent));
        }
    }

    pub fn begin_chore(&self) {
        self.clock.is_in_a_chore.store(true, Relaxed);
        let deadline = self.clock.sampled.load(Relaxed) + PER_CHORE;
        self.clock.deadline.store(deadline, Release);
    }

    pub fn end_chore(&self) {
        self.clock.deadline.store(NO_DEADLINE, Release);
        self.clock.is_in_a_chore.store(false, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Amount = Amount::new(40_000_000);

    fn seconds(count: f64) -> Duration {
        Duration::from_secs_f64(count * SLOWNESS as f64)
    }

    /// How many of 1,000 calls a role completes, if each takes this long and spends this much.
    fn calls_completed(language: Language, time: Duration, fuel: u64) -> usize {
        let clock = Clock::new();
        let mut credit = TimeCredit::default();
        let watchdog = Watchdog::new(&clock);
        let completes = |_: &usize| {
            let began = watchdog.begin_call(language, BUDGET, credit).is_ok();
            let was_late = clock.is_late_after(time);
            watchdog.end_call(fuel, &mut credit);
            began && !was_late
        };
        (0..1000).take_while(completes).count()
    }

    #[test]
    fn a_budget_that_is_not_spent_earns_no_time() {
        assert_eq!(calls_completed(Language::Lua, seconds(1.0), 1000), 6);
        assert_eq!(calls_completed(Language::Rhai, seconds(1.0), 1000), 5);
    }

    #[test]
    fn honest_work_that_always_waits_on_memory_is_never_late() {
        let time = seconds(40e6 * 260e-9);
        assert_eq!(calls_completed(Language::Wasm, time, 40_000_000), 1000);
    }

    #[test]
    fn a_rhai_call_earns_its_time_as_it_spends() {
        for (fuel_left, is_late) in [(39_999_000, true), (30_000_000, false)] {
            let clock = Clock::new();
            let watchdog = Watchdog::new(&clock);
            watchdog
                .begin_call(Language::Rhai, BUDGET, TimeCredit::default())
                .unwrap();
            watchdog.note_fuel_left(fuel_left);
            assert_eq!(clock.is_late_after(seconds(10.0)), is_late);
        }
    }

    #[test]
    fn time_between_calls_and_on_unlimited_fuel_costs_no_credit() {
        let clock = Clock::new();
        let mut credit = TimeCredit::default();
        let watchdog = Watchdog::new(&clock);
        assert!(!clock.is_late_after(seconds(1000.0)));
        watchdog
            .begin_call(Language::Rhai, Amount::UNLIMITED, credit)
            .unwrap();
        assert!(!clock.is_late_after(seconds(1000.0)));
        watchdog.end_call(0, &mut credit);
        assert_eq!(credit.0, PER_CALL);
    }
}
