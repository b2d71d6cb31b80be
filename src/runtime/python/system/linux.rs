//! A process on Linux: it cannot fork or outlive the referee, and is timed by its CPU clock
//! and its sleep.

use super::proc_folder::ProcFolder;
use super::{Holdings, SAMPLE_INTERVAL, Walls, files, system_calls};
use crate::fuel::Amount;
use std::cell::Cell;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr;
use std::time::{Duration, Instant};

/// Enough for 20,000 nested calls in Python 3.10, which keeps them on the C stack.
const STACK_BYTES: u64 = 64 << 20;
/// How much address space a process has beyond its memory. The code of torch takes 3GiB.
const LIBRARY_BYTES: u64 = 6 << 30;
/// In a contest.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MOST_OPEN_FILES: u64 = 64;
/// The guest reads a result at once, so only a player that has taken over its channel
/// makes a write wait.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);

pub fn check_confinable() -> Result<(), String> {
    if !files::is_available() {
        return Err("this system lacks Landlock, so Python cannot be confined".to_owned());
    }
    match system_calls::confining_filter() {
        Some(_) => Ok(()),
        None => Err(
            "there is no seccomp filter for this processor, so Python cannot be confined"
                .to_owned(),
        ),
    }
}

pub fn spawn(
    mut command: Command,
    memory: Amount,
    walls: Option<&Walls>,
) -> io::Result<(Child, Link)> {
    let (socket, far_end) = UnixStream::pair()?;
    socket.set_write_timeout(Some(WRITE_PATIENCE))?;
    command.stdin(OwnedFd::from(far_end.try_clone()?));
    command.stdout(OwnedFd::from(far_end));
    // Ctrl-C is for the referee. In the player it would be a fault, which a contest might store.
    command.process_group(0);

    let ruleset = walls.map(files::ruleset).transpose()?;
    let no_forking = system_calls::no_forking_filter();
    let confining = walls.and_then(|_| system_calls::confining_filter());
    let prepare = move || {
        // SAFETY: the call takes no pointer.
        checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) }.into())?;
        limit(libc::RLIMIT_CORE as _, 0)?;
        limit(libc::RLIMIT_STACK as _, STACK_BYTES)?;
        let memory = memory.get().unwrap_or(u64::MAX);
        limit(libc::RLIMIT_DATA as _, memory)?;
        limit(libc::RLIMIT_AS as _, memory.saturating_add(LIBRARY_BYTES))?;
        let cannot_fork = no_forking
            .as_ref()
            .is_some_and(|filter| seccompiler::apply_filter(filter).is_ok());
        let Some(ruleset) = &ruleset else {
            return Ok(());
        };
        limit(libc::RLIMIT_FSIZE as _, MAX_FILE_BYTES)?;
        limit(libc::RLIMIT_NOFILE as _, MOST_OPEN_FILES)?;
        files::allow_own_proc_files(ruleset);
        // SAFETY: the call takes no pointer.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
        })?;
        match &confining {
            Some(filter) if cannot_fork && seccompiler::apply_filter(filter).is_ok() => Ok(()),
            _ => Err(io::Error::from_raw_os_error(libc::ENOSYS)),
        }
    };
    // SAFETY: `prepare` only makes system calls. It takes no lock and allocates nothing.
    let child = unsafe { command.pre_exec(prepare) }.spawn()?;

    let id = child.id() as libc::pid_t;
    let mut clock = 0;
    // SAFETY: the pointer is to a live integer. The call cannot fail, since the child is not
    // yet waited for.
    unsafe { libc::clock_getcpuclockid(id, &mut clock) };
    let link = Link {
        socket,
        id,
        proc_folder: ProcFolder::of(child.id()),
        clock,
        cpu_time: Cell::default(),
        cpu_time_at_sample: Duration::ZERO,
        until_sample: SAMPLE_INTERVAL,
        asleep: Duration::ZERO,
    };
    Ok((child, link))
}

fn checked(result: libc::c_long) -> io::Result<()> {
    match result {
        0.. => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Sets a limit for good, but never above the one that the referee has.
fn limit(resource: libc::c_int, wanted: u64) -> io::Result<()> {
    let mut limits = libc::rlimit64 {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the pointers are null or to one live struct.
    unsafe {
        checked(libc::prlimit64(0, resource as _, ptr::null(), &mut limits).into())?;
        limits.rlim_max = limits.rlim_max.min(wanted);
        limits.rlim_cur = limits.rlim_max;
        checked(libc::prlimit64(0, resource as _, &limits, ptr::null_mut()).into())
    }
}

pub struct Link {
    socket: UnixStream,
    id: libc::pid_t,
    proc_folder: ProcFolder,
    clock: libc::clockid_t,
    /// The clock's last reading, which stands once the process has gone.
    cpu_time: Cell<Duration>,
    cpu_time_at_sample: Duration,
    /// Only waiting counts towards the next sample, so many short naps are found as surely
    /// as one long one.
    until_sample: Duration,
    asleep: Duration,
}

impl Link {
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.socket.write_all(bytes)
    }

    /// Waits a moment at most, and says whether anything came.
    pub fn wait_for_more(&mut self, received: &mut Vec<u8>) -> io::Result<bool> {
        let began = Instant::now();
        if !self.is_readable_within(self.until_sample) {
            self.take_sample();
            return Ok(false);
        }
        self.until_sample = self.until_sample.saturating_sub(began.elapsed());
        let mut buffer = [0; 1 << 12];
        match self.socket.read(&mut buffer)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => received.extend(&buffer[..count]),
        }
        Ok(true)
    }

    /// The CPU time of all its threads, and the time that it slept while the referee waited.
    pub fn time_used(&self) -> Duration {
        self.read_clock() + self.asleep
    }

    pub fn time_asleep(&self) -> Duration {
        self.asleep
    }

    pub fn holdings(&self) -> Holdings {
        self.proc_folder.holdings(MAX_FILE_BYTES)
    }

    /// Asks a busy process where it is, and says whether an answer may come.
    pub fn interrupt(&self) -> bool {
        // SAFETY: the call takes no pointer, and the id is still the child's, which is not
        // yet waited for.
        unsafe { libc::kill(self.id, libc::SIGUSR1) == 0 }
    }

    pub fn hang_up(&mut self) {
        self.socket.shutdown(Shutdown::Write).ok();
    }

    /// A process is not asleep while any of its threads waits for a core or for the disk, so a busy
    /// machine costs it nothing.
    fn take_sample(&mut self) {
        let cpu_time = self.read_clock();
        // One that has answered in the meantime sleeps because it waits for the referee.
        if !self.proc_folder.is_busy() && !self.is_readable_within(Duration::ZERO) {
            self.asleep += SAMPLE_INTERVAL.saturating_sub(cpu_time - self.cpu_time_at_sample);
        }
        self.cpu_time_at_sample = cpu_time;
        self.until_sample = SAMPLE_INTERVAL;
    }

    fn read_clock(&self) -> Duration {
        // SAFETY: all zeros is a valid `timespec`, and the pointer is to a live one.
        let reading = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            libc::clock_gettime(self.clock, &mut time);
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        };
        self.cpu_time.set(self.cpu_time.get().max(reading));
        self.cpu_time.get()
    }

    fn is_readable_within(&self, patience: Duration) -> bool {
        let mut socket = libc::pollfd {
            fd: self.socket.as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        // SAFETY: the pointer is to one live struct.
        unsafe { libc::poll(&mut socket, 1, patience.as_millis() as libc::c_int) > 0 }
    }
}
