//! The meter of one Rhai instance.

use super::heap::{self, HeapUse, LONG_STRING_BYTES};
use super::profiler::Profiler;
use super::unit::Unit;
use crate::api::{Host, Monitor, Role};
use crate::fault::{Fallible, Fault};
use crate::runtime::stop::Stop;
use rhai::{Dynamic, EvalAltResult, Position};
use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;

/// One operation's allocations are charged in whole blocks of this size.
const BLOCK_BYTES: u64 = 256;
const FUEL_PER_BLOCK: u64 = 4;
/// Rhai loses the place of a termination as it unwinds. So a stopped script runs on for a few
/// operations, in the hope of reading a variable: an error raised there keeps its line and stack.
const GRACE_OPERATIONS: u32 = 24;
/// The monitor hears of the fuel left each time that this much has gone.
const FUEL_BETWEEN_REPORTS: i64 = 1 << 14;

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

thread_local!(static RUNNING: Cell<*const InstanceMeter> = const { Cell::new(ptr::null()) });

#[derive(Default)]
pub struct InstanceMeter {
    pub heap_use: HeapUse,
    pub fuel: Cell<i64>,
    /// Operations take the slow way once the fuel is below this, which is never negative.
    next_report: Cell<i64>,
    monitor: Option<Rc<dyn Monitor>>,
    memory_cap: i64,
    /// The longest string or name in the source, which `HeapUse` does not see.
    longest_literal: Cell<usize>,
    pub profiler: Option<RefCell<Profiler>>,
    /// `try` cannot clear this.
    pub stop: RefCell<Option<Stop>>,
    /// The highest local index whose reads matter: 0, or all once the script is stopped or if
    /// it is profiled.
    pub watched_variables: Cell<usize>,
    grace: Cell<u32>,
    /// The `Host<R>` of the call in progress.
    host: Cell<*mut ()>,
}

impl InstanceMeter {
    pub fn new<R: Role>(host: &Host<R>) -> Self {
        let is_profiled = host.profile.is_some();
        Self {
            monitor: Some(host.monitor()),
            memory_cap: host.memory_cap() as i64,
            profiler: is_profiled.then(RefCell::default),
            watched_variables: Cell::new(if is_profiled { usize::MAX } else { 0 }),
            ..Self::default()
        }
    }

    /// A meter for the host's own use of a function that pays as it goes.
    pub fn with_fuel(fuel: i64) -> Self {
        Self {
            fuel: Cell::new(fuel),
            ..Self::default()
        }
    }

    /// Code from this file is about to run.
    pub fn admit(&self, file: &str, unit: &Unit) {
        self.longest_literal
            .update(|longest| longest.max(unit.longest_literal));
        self.heap_use.needs_a_look.set(true);
        if let Some(profiler) = &self.profiler {
            let _paused = heap::pause();
            profiler.borrow_mut().add_file(file, &unit.ast);
        }
    }

    /// Runs script code on the host's fuel.
    #[inline]
    pub fn run<R: Role, T>(&self, host: &mut Host<R>, script: impl FnOnce() -> T) -> T {
        self.fuel.set(host.fuel);
        self.schedule_report();
        self.host.set(ptr::from_mut(host).cast());
        let outer = RUNNING.replace(self);
        let result = {
            let _counting = self.heap_use.count();
            script()
        };
        RUNNING.set(outer);
        self.settle(self.heap_use.fresh.take());
        host.fuel = self
            .stop
            .borrow()
            .as_ref()
            .map_or(self.fuel.get(), |stop| stop.fuel_left);
        result
    }

    /// Gives a function in a shared module the meter that called it.
    #[inline]
    pub fn with_running<T>(work: impl FnOnce(&Self) -> RhaiResult<T>) -> RhaiResult<T> {
        // SAFETY: `run` sets the pointer for as long as it borrows the meter.
        work(unsafe { RUNNING.get().as_ref() }.ok_or("no script is running")?)
    }

    /// Runs a host function, uncounted. `place` says where the call is, should it fault.
    ///
    /// # Safety
    /// `R` is the role that [`Self::run`] was given.
    #[inline(always)]
    pub unsafe fn with_host<R: Role, T>(
        &self,
        place: impl FnOnce(&mut Fault),
        work: impl FnOnce(&mut Host<R>) -> Fallible<T>,
    ) -> RhaiResult<T> {
        self.check()?;
        let _paused = heap::pause();
        // SAFETY: `run` lent the host for this call.
        let host = unsafe { &mut *self.host.get().cast::<Host<R>>() };
        host.fuel = self.fuel.get();
        let result = work(host);
        self.fuel.set(host.fuel);
        result.map_err(|mut fault| {
            place(&mut fault);
            self.halt(fault)
        })
    }

    /// Pays for one operation; `Some` terminates the script.
    #[inline(always)]
    pub fn tick(&self) -> Option<Dynamic> {
        let fuel = self.fuel.get() - 1;
        self.fuel.set(fuel);
        if fuel >= self.next_report.get() && !self.heap_use.needs_a_look.get() {
            None
        } else {
            self.slow_tick()
        }
    }

    #[inline(never)]
    fn slow_tick(&self) -> Option<Dynamic> {
        let fresh = self.heap_use.fresh.take();
        let surcharge = self.string_surcharge();
        self.heap_use.needs_a_look.set(surcharge > 0);
        if self.stop.borrow().is_none() {
            self.fuel.set(self.fuel.get() - surcharge as i64);
            self.settle(fresh);
            self.report_if_due();
            return None;
        }
        let grace = if fresh < 64 * BLOCK_BYTES {
            self.grace.get()
        } else {
            0
        };
        self.grace.set(grace.saturating_sub(1));
        (grace == 0).then_some(Dynamic::UNIT)
    }

    #[inline]
    fn report_if_due(&self) {
        if self.fuel.get() < self.next_report.get()
            && let Some(monitor) = &self.monitor
        {
            monitor.note_fuel_left(self.fuel.get().max(0) as u64);
            self.schedule_report();
        }
    }

    #[inline]
    fn schedule_report(&self) {
        self.next_report
            .set((self.fuel.get() - FUEL_BETWEEN_REPORTS).max(0));
    }

    /// What each operation pays extra while a long string is held.
    pub fn string_surcharge(&self) -> u64 {
        let longest = self
            .heap_use
            .string_sizes
            .get()
            .checked_ilog2()
            .map_or(0, |class| 1 << class);
        (self.longest_literal.get().max(longest) / LONG_STRING_BYTES) as u64
    }

    #[inline]
    fn settle(&self, fresh: u64) {
        let live = self.heap_use.live.get();
        if live > self.memory_cap {
            return self.stop_with(|| Fault::out_of_memory(live as u64, self.memory_cap as u64));
        }
        self.fuel
            .set(self.fuel.get() - (fresh / BLOCK_BYTES * FUEL_PER_BLOCK) as i64);
        if self.fuel.get() < 0 {
            self.stop_with(Fault::out_of_fuel);
        }
    }

    #[cold]
    fn stop_with(&self, fault: impl FnOnce() -> Box<Fault>) {
        let _paused = heap::pause();
        if self.stop.borrow().is_none() {
            self.stop.replace(Some(Stop {
                fault: fault(),
                fuel_left: self.fuel.get(),
            }));
            self.grace.set(GRACE_OPERATIONS);
            self.watched_variables.set(usize::MAX);
        }
        self.fuel.set(-1);
    }

    /// Stops the script with a fault, and gives the error that unwinds it.
    #[cold]
    pub fn halt(&self, fault: Box<Fault>) -> Box<EvalAltResult> {
        self.stop_with(|| fault);
        self.unwind()
    }

    #[cold]
    fn unwind(&self) -> Box<EvalAltResult> {
        self.stop_with(Fault::out_of_fuel);
        self.grace.set(0);
        EvalAltResult::ErrorRuntime(Dynamic::UNIT, Position::NONE).into()
    }

    /// Fails if the script has been stopped.
    #[inline(always)]
    pub fn check(&self) -> RhaiResult<()> {
        if self.fuel.get() < 0 {
            Err(self.unwind())
        } else {
            Ok(())
        }
    }

    /// Pays for work that is done. The next operation stops the script, if that was too much.
    #[inline]
    pub fn charge(&self, fuel: u64) {
        self.fuel.update(|left| left - fuel as i64);
    }

    /// Gives back the price of operations that were not the script's own.
    pub fn refund_operations(&self, count: u64) {
        if self.stop.borrow().is_none() {
            let fuel = count * (1 + self.string_surcharge());
            self.fuel.update(|left| left + fuel as i64);
        }
    }

    /// Pays in advance for a library function that would do `fuel` of work and allocate `bytes`.
    pub fn prepay(&self, fuel: u64, bytes: u64) -> RhaiResult<()> {
        self.check()?;
        let wanted = (self.heap_use.live.get().max(0) as u64).saturating_add(bytes);
        if wanted > self.memory_cap as u64 {
            return Err(self.halt(Fault::out_of_memory(wanted, self.memory_cap as u64)));
        }
        self.fuel.set(self.fuel.get() - fuel.min(1 << 62) as i64);
        self.report_if_due();
        self.check()
    }
}
