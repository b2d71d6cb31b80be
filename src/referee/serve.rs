//! The worker's side: one thread plays, one waits for the parent to go, and one watches the clock.

use super::beacon::{self, Inspection, JobHeader, Page, WorkerMessage};
use super::code_cache::CompileJob;
use super::confinement;
use super::escape_game::EscapeGame;
use super::games::{DesignJob, Job, LabyrinthGame, TimingGame, deep_thread};
use super::syntax::SyntaxJob;
use super::testing::TestJob;
use super::watchdog::{Clock, Watchdog};
use super::worker_cache::WorkerCache;
use crate::api::{Evaluation, Language, Monitor, Pause, TimeCredit};
use crate::fault::{Fallible, Fault};
use crate::fuel::Amount;
use crate::runtime;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::rc::Rc;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::{env, process, thread};

/// Makes the binary a worker. The protocol is private to one build.
pub const WORKER_ARGUMENT: &str = "--internal-worker";

const MOST_LEAKED_BYTES: u64 = 128 << 20;

static CLOCK: Clock = Clock::new();

pub fn is_worker() -> bool {
    env::args_os()
        .nth(1)
        .is_some_and(|first| first == WORKER_ARGUMENT)
}

/// Call this first in the `main` of a program that makes a [`Pool`](crate::Pool) of its own
/// processes. In a process that was started as a worker it never returns, and in any other
/// it does nothing.
pub fn serve_if_worker() {
    if is_worker() {
        // The parent reads these last words.
        let served = serve()
            .inspect_err(|error| drop(writeln!(io::stderr(), "it could not start: {error}")));
        process::exit(served.is_err().into());
    }
}

/// Serves jobs until the parent goes, however it goes.
fn serve() -> io::Result<()> {
    let page: &'static Page = Box::leak(Box::new(Page::map(&beacon::reopen(io::stderr())?)?));
    let output = beacon::reopen(io::stdout())?;
    let (input, outlive_parent) = listen()?;
    let first_wall = confinement::hide_files_and_ports();
    thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(|| CLOCK.watch(page.beacon()))?;
    deep_thread().spawn(move || {
        let serve_confined = || {
            let walls = [first_wall, confinement::filter_system_calls()];
            let parent = Rc::new(Parent {
                input: RefCell::new(Box::new(BufReader::new(input))),
                output,
                page,
            });
            let missing: Vec<_> = walls.into_iter().filter_map(Result::err).collect();
            if !missing.is_empty() {
                parent.report(&WorkerMessage::MissingWalls(missing.join(" and ")), &[])?;
            }
            play_all(&parent)
        };
        let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(serve_confined));
        process::exit(i32::from(!matches!(served, Ok(Ok(())))));
    })?;
    outlive_parent();
    Ok(())
}

/// The stream of jobs, and a function that returns once the parent has gone, even in the
/// middle of a game.
#[cfg(target_os = "linux")]
pub fn listen() -> io::Result<(impl Read + Send + 'static, impl FnOnce())> {
    // Asking for no events leaves only the hang-up, so a job need not wake this thread on its way.
    let mut input = libc::pollfd {
        fd: libc::STDIN_FILENO,
        events: 0,
        revents: 0,
    };
    // SAFETY: the pointer is to one live struct.
    Ok((io::stdin(), move || {
        while unsafe { libc::poll(&mut input, 1, -1) } < 0 {}
    }))
}

#[cfg(not(target_os = "linux"))]
pub fn listen() -> io::Result<(impl Read + Send + 'static, impl FnOnce())> {
    let (jobs, mut relay) = io::pipe()?;
    Ok((jobs, move || drop(io::copy(&mut io::stdin(), &mut relay))))
}

/// All that a worker has of the world outside it.
struct Parent {
    input: RefCell<Box<dyn Read>>,
    output: File,
    page: &'static Page,
}

impl Parent {
    fn receive(&self) -> io::Result<Vec<u8>> {
        beacon::receive(&mut *self.input.borrow_mut())
    }

    /// `attachment` is the frame that this kind of report announces, if it does.
    fn report(&self, report: &WorkerMessage, attachment: &[u8]) -> io::Result<()> {
        beacon::send(&mut &self.output, &[&beacon::encode(report)?, attachment])
    }
}

fn play_all(parent: &Rc<Parent>) -> io::Result<()> {
    let cache = &mut WorkerCache::default();
    while let Ok(header) = parent.receive() {
        let monitor = Rc::new(Watched {
            header: beacon::decode(&header)?,
            parent: parent.clone(),
            watchdog: Watchdog::new(&CLOCK),
            calls_skipped: Cell::new(0),
        });
        let job = &parent.receive()?;
        match monitor.header.tag {
            TimingGame::TAG => perform::<TimingGame>(monitor, job, cache),
            LabyrinthGame::TAG => perform::<LabyrinthGame>(monitor, job, cache),
            EscapeGame::TAG => perform::<EscapeGame>(monitor, job, cache),
            DesignJob::TAG => perform::<DesignJob>(monitor, job, cache),
            CompileJob::TAG => perform::<CompileJob>(monitor, job, cache),
            SyntaxJob::TAG => perform::<SyntaxJob>(monitor, job, cache),
            TestJob::TAG => perform::<TestJob>(monitor, job, cache),
            tag => Err(io::Error::other(format!("unknown job {tag}"))),
        }?;
    }
    Ok(())
}

fn perform<J: Job>(monitor: Rc<Watched>, job: &[u8], cache: &mut WorkerCache) -> io::Result<()> {
    let output = cache
        .restore(beacon::decode::<J>(job)?)
        .run(monitor.clone());
    let output = beacon::encode(&output)?;
    monitor.parent.page.beacon().note_cpu_time();
    let retire =
        monitor.header.recovery.abandons_instances || runtime::leaked_bytes() > MOST_LEAKED_BYTES;
    monitor
        .parent
        .report(&WorkerMessage::Done { retire }, &output)
}

/// The monitor of one job.
struct Watched {
    header: JobHeader,
    parent: Rc<Parent>,
    watchdog: Watchdog<'static>,
    /// How many calls have gone by since the turn of the breakpoint.
    calls_skipped: Cell<u32>,
}

impl Watched {
    #[inline]
    fn count_call(&self) -> Fallible<()> {
        let calls = &self.parent.page.beacon().calls;
        let call = calls.load(Relaxed) + 1;
        calls.store(call, Release);
        self.header.recovery.check(call)
    }

    /// Answers the parent's expressions until it goes.
    fn stay_paused(
        &self,
        pause: Pause,
        evaluate: &mut dyn FnMut(&str) -> Evaluation,
    ) -> io::Result<()> {
        self.parent.report(&WorkerMessage::Paused(pause), &[])?;
        loop {
            let evaluation = evaluate(beacon::decode(&self.parent.receive()?)?);
            self.parent
                .report(&WorkerMessage::Evaluated(evaluation), &[])?;
        }
    }
}

impl Monitor for Watched {
    fn enter(&self, language: Language, fuel: Amount, credit: TimeCredit) -> Fallible<()> {
        self.count_call()?;
        self.watchdog.begin_call(language, fuel, credit)
    }

    fn note_fuel_left(&self, fuel_left: u64) {
        self.watchdog.note_fuel_left(fuel_left);
    }

    fn leave(&self, fuel_spent: u64, credit: &mut TimeCredit) {
        self.watchdog.end_call(fuel_spent, credit);
    }

    fn enter_compiler(&self) -> Fallible<()> {
        self.count_call().inspect(|()| self.watchdog.begin_chore())
    }

    fn leave_compiler(&self) {
        self.watchdog.end_chore();
    }

    fn machine_code(&self, settings: u64, module: &[u8]) -> Option<Vec<u8>> {
        let request = WorkerMessage::WantsMachineCode { settings };
        self.parent.report(&request, &beacon::frame(module)).ok()?;
        self.parent.receive().ok().filter(|code| !code.is_empty())
    }

    fn ask_about_python(&self, request: &[u8]) -> Option<Vec<u8>> {
        let sent = self
            .parent
            .report(&WorkerMessage::AsksAboutPython, &beacon::frame(request));
        Some(
            sent.and_then(|()| self.parent.receive())
                .unwrap_or_default(),
        )
    }

    fn ask_player(&self, question: &[u8]) -> Option<Vec<u8>> {
        self.parent
            .report(&WorkerMessage::AsksPlayer, &beacon::frame(question))
            .ok()?;
        self.parent.receive().ok()
    }

    fn discard(&self, instance: Box<dyn Any>) {
        if self.header.recovery.abandons_instances {
            return std::mem::forget(instance);
        }
        let freeing = &self.parent.page.beacon().freeing;
        // The swaps keep the freeing between them.
        freeing.swap(1, SeqCst);
        self.watchdog.begin_chore();
        drop(instance);
        self.watchdog.end_chore();
        freeing.swap(0, SeqCst);
    }

    fn note_role(&self, role: usize) {
        self.parent.page.beacon().stopwatch.note_role(role);
    }

    fn note_seed_used(&self) {
        self.parent.page.beacon().used_seed.store(1, Relaxed);
    }

    fn has_breakpoint(&self) -> bool {
        matches!(self.header.inspection, Some(Inspection::Break(_)))
    }

    fn pause(&self, pause: Pause, evaluate: &mut dyn FnMut(&str) -> Evaluation) {
        if let Some(Inspection::Break(breakpoint)) = &self.header.inspection
            && pause.turn >= breakpoint.turn
            && breakpoint.plugins.contains(&pause.plugin.hash)
        {
            if self.calls_skipped.get() == breakpoint.calls_to_skip {
                self.stay_paused(pause, evaluate).ok();
                process::exit(0);
            }
            self.calls_skipped.update(|skipped| skipped + 1);
        }
    }

    fn expected_fault(&self) -> Option<&Fault> {
        match &self.header.inspection {
            Some(Inspection::Locals(fault)) => Some(fault),
            _ => None,
        }
    }

    fn print(&self, turn: u32, text: &str) {
        if self.header.stream {
            let text = text.to_owned();
            // If the parent has gone, the other thread is already ending the process.
            self.parent
                .report(&WorkerMessage::Print { turn, text }, &[])
                .ok();
        }
    }
}
