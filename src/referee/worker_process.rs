//! The parent's side of a worker process.

use super::beacon::{self, Inspection, JobHeader, PAGE_BYTES, Page, WorkerMessage};
use super::code_cache::{self, CompileJob};
use super::confinement;
use super::games::Job;
use super::recovery::{Death, Recovery};
use super::serve::{WORKER_ARGUMENT, is_worker};
use super::worker_cache::WorkerCache;
use crate::error::Error;
use crate::fault::FaultKind;
use crate::runtime::{ChildProcess, Leash, PythonProcesses};
use serde::Serialize;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;

/// Names a program to start workers through, such as the emulator that runs this process.
const LAUNCHER_VARIABLE: &str = "MINOS_WORKER_LAUNCHER";

/// Gets the turn and text of each line that a plugin prints.
pub(super) type Printer<'a> = &'a mut dyn FnMut(u32, &str);

impl JobHeader {
    /// The header of a first try. With `stream`, lines are sent as they are printed.
    pub(super) fn of<J: Job>(stream: bool) -> Self {
        Self {
            tag: J::TAG,
            stream,
            recovery: Recovery::default(),
            inspection: None,
        }
    }
}

/// Where a job has got to.
pub(super) enum Heard<T> {
    Question(Vec<u8>),
    /// With `retire`, the process asks to be replaced.
    Output {
        output: T,
        retire: bool,
    },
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

pub(super) fn failed(error: io::Error) -> Error {
    Error::new(format!("cannot run a worker process: {error}"))
}

pub(super) struct WorkerProcess {
    program: PathBuf,
    child: ChildProcess,
    /// That of the job which it has now.
    leash: Leash,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    shared: File,
    pub(super) page: Page,
    pub(super) cache: WorkerCache,
    /// Whether its job is to compile, so that it may not ask for machine code in turn.
    is_compiling: bool,
}

impl WorkerProcess {
    pub(super) fn start(program: Option<&Path>) -> io::Result<Self> {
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
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| is_needed_to_start(name)))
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
            child: ChildProcess::new(child),
            leash: Leash::default(),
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
            inspection: Some(inspection),
            ..JobHeader::of::<J>(true)
        };
        let mut process = Self::start(None).map_err(failed)?;
        process.send(&header).map_err(failed)?;
        process.send(job).map_err(failed)?;
        Ok(process)
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        beacon::send(&mut self.input, &[&beacon::encode(message)?])
    }

    pub(super) fn put_on(&mut self, leash: &Leash) {
        leash.hold(&self.child);
        self.leash = leash.clone();
    }

    pub(super) fn exchange<J: Job>(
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
        match self.listen::<J>(print, python)? {
            Heard::Output { output, retire } => Ok((output, retire)),
            Heard::Question(_) => Err(Breakdown::WorkerDied),
        }
    }

    /// Serves the job until it ends, or asks its player something.
    pub(super) fn listen<J: Job>(
        &mut self,
        print: Printer,
        python: &mut PythonProcesses,
    ) -> Result<Heard<J::Output>, Breakdown> {
        self.is_compiling = J::TAG == CompileJob::TAG;
        loop {
            match self.next_answer(print)? {
                WorkerMessage::Done { retire } => {
                    let output = beacon::decode(&beacon::receive(&mut self.output)?)?;
                    return Ok(Heard::Output { output, retire });
                }
                WorkerMessage::AsksPlayer => {
                    return Ok(Heard::Question(beacon::receive(&mut self.output)?));
                }
                WorkerMessage::AsksAboutPython => {
                    let request = beacon::receive(&mut self.output)?;
                    let reply = python.serve(&request).map_err(Breakdown::Python)?;
                    beacon::send(&mut self.input, &[&beacon::frame(&reply)])?;
                }
                _ => return Err(Breakdown::WorkerDied),
            }
        }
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
        let code = code_cache::find_or_compile(settings, module, |job| self.compile_apart(job));
        beacon::send(
            &mut self.input,
            &[&beacon::frame(&code.unwrap_or_default())],
        )
    }

    /// Compiles in a process of its own, which is a part of the same job.
    fn compile_apart(&self, job: &CompileJob) -> Option<Vec<u8>> {
        let mut compiler = Self::start(Some(&self.program)).ok()?;
        compiler.put_on(&self.leash);
        let header = JobHeader::of::<CompileJob>(false);
        let job = beacon::encode(job).ok()?;
        let no_python = &mut PythonProcesses::new(&[]);
        let answer = compiler.exchange::<CompileJob>(&header, &job, &mut |_, _| {}, no_python);
        answer.ok()?.0
    }

    pub(super) fn post_mortem(self) -> Death {
        let status = self
            .child
            .end()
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

/// Whether a variable helps the system, or an emulator, to start a program. The others may hold
/// secrets, which a plugin that broke out of its runtime would find.
fn is_needed_to_start(name: &OsStr) -> bool {
    const BEGINNINGS: [&str; 4] = ["LD_", "DYLD_", "QEMU_", "WINE"];
    let name = name.to_string_lossy().to_uppercase();
    ["PATH", "SYSTEMROOT"].contains(&name.as_str())
        || BEGINNINGS.iter().any(|start| name.starts_with(start))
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
