//! The parent's side of a worker process.

use super::beacon::{self, Inspection, JobHeader, PAGE_BYTES, Page, WorkerMessage};
use super::code_cache::{self, CompileJob};
use super::confinement;
use super::games::Job;
use super::recovery::{Death, Recovery};
use super::serve::{WORKER_ARGUMENT, is_worker};
use super::time_limit::{TimeLimit, Timed};
use super::worker_cache::WorkerCache;
use crate::error::Error;
use crate::fault::FaultKind;
use crate::runtime::PythonProcesses;
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// After this many deaths that no plugin can have caused, the worker cannot run at all.
const MOST_UNEXPLAINED_DEATHS: usize = 5;

/// Names a program to start workers through, such as the emulator that runs this process.
const LAUNCHER_VARIABLE: &str = "MINOS_WORKER_LAUNCHER";

/// Gets the turn and text of each line that a plugin prints.
pub(super) type Printer<'a> = &'a mut dyn FnMut(u32, &str);

/// Runs jobs in a process of this binary, which is started when needed and kept between jobs.
#[derive(Default)]
pub struct Worker {
    /// This process's own, unless it is given.
    program: Option<PathBuf>,
    process: Option<WorkerProcess>,
    last_cpu_time: Duration,
    last_job_used_seed: bool,
    time_limit: Option<TimeLimit>,
}

impl Worker {
    pub fn with_program(program: &Path) -> Self {
        Self {
            program: Some(program.to_owned()),
            ..Self::default()
        }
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
    /// then faults. An error means that no worker can run.
    pub fn run_printing<J: Job>(
        &mut self,
        job: &J,
        mut print: Option<Printer>,
    ) -> Result<J::Output, Error> {
        let mut header = JobHeader {
            tag: J::TAG,
            stream: print.is_some(),
            recovery: Recovery::default(),
            inspection: None,
        };
        let mut lines_printed = 0;
        let mut unexplained_deaths = 0;
        self.last_cpu_time = Duration::ZERO;
        loop {
            let mut process = self
                .process
                .take()
                .map_or_else(|| WorkerProcess::start(self.program.as_deref()), Ok)
                .map_err(failed)?;
            let mut python = PythonProcesses::new(&job.plugins());
            let job = beacon::encode(&process.cache.lighten(job)).map_err(failed)?;
            // A job that is played again prints the same lines again.
            let mut lines_received = 0;
            let mut print_new = |turn: u32, text: &str| {
                lines_received += 1;
                if lines_received > lines_printed {
                    lines_printed = lines_received;
                    print.iter_mut().for_each(|print| print(turn, text));
                }
            };
            let cpu_time_before = process.page.beacon().cpu_time();
            let time_left = self.time_limit.as_ref().map(TimeLimit::left);
            process
                .page
                .beacon()
                .stopwatch
                .start(time_left.map(|left| cpu_time_before.saturating_add(left)));
            python.limit_time(time_left.unwrap_or(Duration::MAX));
            let answer = process.exchange::<J>(&header, &job, &mut print_new, &mut python);
            let beacon = process.page.beacon();
            let time = beacon.cpu_time().saturating_sub(cpu_time_before) + python.time();
            self.last_cpu_time += time;
            self.last_job_used_seed = beacon.used_seed.swap(0, Relaxed) != 0;
            if let Some(limit) = &mut self.time_limit {
                limit.add(time, &beacon.stopwatch);
                limit.is_up |= python.is_out_of_time();
                if limit.is_up {
                    return Err(Error::new("the game was given up, for taking too long"));
                }
            }
            match answer {
                Ok((output, retire)) => {
                    self.process = (!retire).then_some(process);
                    return Ok(output);
                }
                Err(Breakdown::Python(error)) => return Err(error),
                Err(Breakdown::WorkerDied) => {}
            }
            let death = process.post_mortem();
            unexplained_deaths += usize::from(!header.recovery.learn_from(&death));
            if unexplained_deaths == MOST_UNEXPLAINED_DEATHS {
                return Err(failed(io::Error::other(death.message)));
            }
        }
    }
}

/// Why a job has no output.
pub(super) enum Breakdown {
    WorkerDied,
    /// Python could not be run, which is no player's doing.
    Python(Error),
}

impl From<io::Error> for Breakdown {
    fn from(_: io::Error) -> Self {
        Self::WorkerDied
    }
}

fn failed(error: io::Error) -> Error {
    Error::new(format!("cannot run a worker process: {error}"))
}

pub(super) struct WorkerProcess {
    program: PathBuf,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    shared: File,
    page: Page,
    cache: WorkerCache,
    /// Whether its job is to compile, so that it may not ask for machine code in turn.
    is_compiling: bool,
}

impl WorkerProcess {
    fn start(program: Option<&Path>) -> io::Result<Self> {
        // Otherwise each worker would run the program's own `main`, and start workers of its own.
        if is_worker() {
            return Err(io::Error::other(
                "`main` must begin with minos::serve_if_worker()",
            ));
        }
        let mut shared = scratch_file()?;
        shared.write_all(&[0; PAGE_BYTES])?;
        let page = Page::map(&shared)?;
        // If the binary has been replaced since it started, Linux still has the old one.
        let own = || std::env::current_exe().ok().filter(|path| path.exists());
        let program = program
            .map(Path::to_owned)
            .or_else(own)
            .unwrap_or_else(|| "/proc/self/exe".into());
        let launcher = std::env::var_os(LAUNCHER_VARIABLE);
        let mut command = Command::new(launcher.as_deref().unwrap_or(program.as_ref()));
        command
            .args(launcher.map(|_| &program))
            .arg(WORKER_ARGUMENT)
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.stderr(shared.try_clone()?).spawn()?;
        let (input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            program,
            child,
            input,
            output: BufReader::new(output),
            shared,
            page,
            cache: WorkerCache::default(),
            is_compiling: false,
        })
    }

    /// A new process that has been sent this job.
    pub(super) fn inspecting<J: Job>(job: &J, inspection: Inspection) -> Result<Self, Error> {
        let header = JobHeader {
            tag: J::TAG,
            stream: true,
            recovery: Recovery::default(),
            inspection: Some(inspection),
        };
        let mut process = Self::start(None).map_err(failed)?;
        process.send(&header).map_err(failed)?;
        process.send(job).map_err(failed)?;
        Ok(process)
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        beacon::send(&mut self.input, &[&beacon::encode(message)?])
    }

    fn exchange<J: Job>(
        &mut self,
        header: &JobHeader,
        job: &[u8],
        print: Printer,
        python: &mut PythonProcesses,
    ) -> Result<(J::Output, bool), Breakdown> {
        self.page.beacon().calls.store(0, Relaxed);
        beacon::send(&mut self.input, &[&beacon::encode(header)?, job])?;
        self.await_output::<J>(print, python)
    }

    /// Gives the job's output, and whether the process asks to be replaced.
    pub(super) fn await_output<J: Job>(
        &mut self,
        print: Printer,
        python: &mut PythonProcesses,
    ) -> Result<(J::Output, bool), Breakdown> {
        self.is_compiling = J::TAG == CompileJob::TAG;
        let retire = loop {
            match self.next_answer(print)? {
                WorkerMessage::Done { retire } => break retire,
                WorkerMessage::AsksAboutPython => {
                    let request = beacon::receive(&mut self.output)?;
                    let reply = python.serve(&request).map_err(Breakdown::Python)?;
                    beacon::send(&mut self.input, &[&beacon::frame(&reply)])?;
                }
                _ => return Err(Breakdown::WorkerDied),
            }
        };
        Ok((beacon::decode(&beacon::receive(&mut self.output)?)?, retire))
    }

    /// Serves the worker until it reports something that only the caller can deal with.
    pub(super) fn next_answer(&mut self, print: Printer) -> io::Result<WorkerMessage> {
        loop {
            match beacon::decode(&beacon::receive(&mut self.output)?)? {
                WorkerMessage::Print { turn, text } => print(turn, &text),
                WorkerMessage::MissingWalls(missing) => confinement::note_missing_walls(&missing),
                WorkerMessage::WantsMachineCode { .. } if self.is_compiling => {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                WorkerMessage::WantsMachineCode { settings } => self.send_machine_code(settings)?,
                answer => return Ok(answer),
            }
        }
    }

    fn send_machine_code(&mut self, settings: u64) -> io::Result<()> {
        let module = beacon::receive(&mut self.output)?;
        let code = code_cache::find_or_compile(settings, module, |job| {
            Worker::with_program(&self.program).run(job).ok()?
        });
        beacon::send(
            &mut self.input,
            &[&beacon::frame(&code.unwrap_or_default())],
        )
    }

    fn post_mortem(mut self) -> Death {
        self.child.kill().ok();
        let status = self
            .child
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        let last_words = self.last_words();
        let beacon = self.page.beacon();
        let (call, kind, message) = match beacon.late_call.load(Relaxed) {
            0 => {
                let cause = last_words
                    .map(|line| format!(": {line}"))
                    .unwrap_or_default();
                let message = format!("the worker process died ({status}){cause}");
                (beacon.calls.load(Relaxed), FaultKind::Crash, message)
            }
            call => (call, FaultKind::Watchdog, last_words.unwrap_or_default()),
        };
        Death {
            call,
            was_freeing_an_instance: beacon.freeing.load(Relaxed) != 0,
            kind,
            message,
        }
    }

    /// The last line of the worker's standard error that says something.
    fn last_words(&self) -> Option<String> {
        let mut file = &self.shared;
        let mut words = String::new();
        file.seek(SeekFrom::Start(PAGE_BYTES as u64)).ok()?;
        file.take(1 << 16).read_to_string(&mut words).ok()?;
        let says_something = |line: &&str| !line.is_empty() && !line.starts_with("note:");
        words.lines().rfind(says_something).map(str::to_owned)
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// In memory where that is possible, so that a full or read-only temporary folder does
/// not stop games.
fn scratch_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a C string, and a descriptor that is not negative is new and ours.
    unsafe {
        let descriptor = libc::memfd_create(c"minos-worker".as_ptr(), libc::MFD_CLOEXEC);
        if descriptor >= 0 {
            return Ok(std::os::fd::FromRawFd::from_raw_fd(descriptor));
        }
    }
    tempfile::tempfile()
}
