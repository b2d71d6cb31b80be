//! The system calls that a Python process may make, as seccomp filters.

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

/// A call, and the cases in which a filter matches it. With none, it always does.
type Calls = Vec<(libc::c_long, Vec<SeccompRule>)>;

/// For every player, so that its CPU clock holds all its work and no process is left behind.
/// Threads are allowed.
pub fn no_forking_filter() -> Option<BpfProgram> {
    let makes_a_process = has_bits(0, libc::CLONE_THREAD, 0).ok()?;
    // The referee measures the files that the first thread has open.
    let has_its_own_files = has_bits(0, libc::CLONE_FILES, 0).ok()?;
    let refused = vec![
        (libc::SYS_clone, vec![makes_a_process, has_its_own_files]),
        // A filter cannot see its flags. The C library goes back to `clone` when told that it
        // does not exist.
        (libc::SYS_clone3, Vec::new()),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_fork, Vec::new()),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_vfork, Vec::new()),
    ];
    filter(
        refused,
        SeccompAction::Errno(libc::ENOSYS as u32),
        SeccompAction::Allow,
    )
}

/// For a contest's entries, on top of that and of Landlock: no network, no signals to others, and
/// no change to a limit.
pub fn confining_filter() -> Option<BpfProgram> {
    let mut allowed = allowed_in_some_cases().ok()?;
    allowed.extend(ALWAYS_ALLOWED.iter().map(|&call| (call, Vec::new())));
    filter(
        allowed,
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EPERM as u32),
    )
}

#[allow(
    clippy::useless_conversion,
    reason = "a C long has 32 bits on some systems"
)]
fn filter(calls: Calls, if_listed: SeccompAction, otherwise: SeccompAction) -> Option<BpfProgram> {
    let architecture = TargetArch::try_from(std::env::consts::ARCH).ok()?;
    let calls = calls
        .into_iter()
        .map(|(call, cases)| (call.into(), cases))
        .collect();
    SeccompFilter::new(calls, otherwise, if_listed, architecture)
        .and_then(BpfProgram::try_from)
        .ok()
}

#[rustfmt::skip]
const ALWAYS_ALLOWED: &[libc::c_long] = &[
    // Starting, and threads. The other filter judges `clone`.
    libc::SYS_execve, libc::SYS_clone, libc::SYS_clone3, libc::SYS_set_tid_address, libc::SYS_set_robust_list,
    libc::SYS_rseq, libc::SYS_futex, libc::SYS_sched_yield, libc::SYS_sched_getaffinity, libc::SYS_exit,
    libc::SYS_exit_group,
    // Memory.
    libc::SYS_brk, libc::SYS_mmap, libc::SYS_mprotect, libc::SYS_mremap, libc::SYS_munmap, libc::SYS_madvise,
    libc::SYS_msync,
    // Files, among which Landlock chooses.
    libc::SYS_read, libc::SYS_readv, libc::SYS_pread64, libc::SYS_write, libc::SYS_writev, libc::SYS_pwrite64,
    libc::SYS_lseek, libc::SYS_ftruncate, libc::SYS_close, libc::SYS_dup, libc::SYS_dup3, libc::SYS_pipe2,
    libc::SYS_fstat, libc::SYS_newfstatat, libc::SYS_statx, libc::SYS_faccessat, libc::SYS_faccessat2,
    libc::SYS_readlinkat, libc::SYS_getdents64, libc::SYS_getcwd, libc::SYS_chdir, libc::SYS_unlinkat,
    libc::SYS_renameat, libc::SYS_renameat2, libc::SYS_fsync, libc::SYS_fdatasync, libc::SYS_flock,
    // An event loop, which talks to itself through a pair of sockets. It can make no other socket.
    libc::SYS_epoll_create1, libc::SYS_epoll_ctl, libc::SYS_epoll_pwait, libc::SYS_eventfd2, libc::SYS_sendto,
    libc::SYS_recvfrom, libc::SYS_getsockname, libc::SYS_getpeername, libc::SYS_getsockopt, libc::SYS_shutdown,
    // Waiting, which is paid for.
    libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_nanosleep, libc::SYS_clock_nanosleep, libc::SYS_restart_syscall,
    // Its own signals and alarms.
    libc::SYS_rt_sigaction, libc::SYS_rt_sigprocmask, libc::SYS_rt_sigreturn, libc::SYS_sigaltstack,
    libc::SYS_setitimer, libc::SYS_getitimer,
    // Facts about itself.
    libc::SYS_clock_gettime, libc::SYS_clock_getres, libc::SYS_gettimeofday, libc::SYS_times, libc::SYS_getrusage,
    libc::SYS_getrandom, libc::SYS_getpid, libc::SYS_gettid, libc::SYS_getuid, libc::SYS_geteuid, libc::SYS_getgid,
    libc::SYS_getegid, libc::SYS_uname, libc::SYS_sysinfo, libc::SYS_getppid, libc::SYS_getcpu,
];

/// Older calls for the same things.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_ON_THIS_PROCESSOR: &[libc::c_long] = &[
    libc::SYS_arch_prctl, libc::SYS_stat, libc::SYS_lstat, libc::SYS_access, libc::SYS_readlink, libc::SYS_unlink,
    libc::SYS_rmdir, libc::SYS_rename, libc::SYS_dup2, libc::SYS_pipe, libc::SYS_poll, libc::SYS_select,
    libc::SYS_alarm, libc::SYS_time, libc::SYS_epoll_wait,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_ON_THIS_PROCESSOR: &[libc::c_long] = &[];

fn allowed_in_some_cases() -> Result<Calls, BackendError> {
    const OWNERS_RIGHTS: i32 = 0o700;
    const SOCKET_TYPE: i32 = 0xf;
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    let opens_harmlessly = |flags| {
        Ok::<_, BackendError>(vec![
            has_bits(flags, libc::O_TRUNC, 0)?,
            has_bits(flags, libc::O_ACCMODE, libc::O_WRONLY)?,
            has_bits(flags, libc::O_ACCMODE, libc::O_RDWR)?,
        ])
    };
    // The referee must be able to measure and delete every folder.
    let stays_open = |mode| has_bits(mode, OWNERS_RIGHTS, OWNERS_RIGHTS).map(|case| vec![case]);
    let command_among = |commands: &[i32]| -> Result<Vec<_>, _> {
        commands
            .iter()
            .map(|&command| has_bits(1, !0, command))
            .collect()
    };
    // Other commands can send signals, or reach a device.
    let file_commands = [
        libc::F_GETFD,
        libc::F_SETFD,
        libc::F_GETFL,
        libc::F_SETFL,
        libc::F_DUPFD,
        libc::F_DUPFD_CLOEXEC,
        libc::F_GETLK,
        libc::F_SETLK,
        libc::F_SETLKW,
    ];
    let device_commands =
        [libc::FIOCLEX, libc::FIONCLEX, libc::FIONBIO].map(|command| command as i32);
    let sets_no_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)?;
    let mut calls = vec![
        (libc::SYS_openat, opens_harmlessly(2)?),
        (libc::SYS_mkdirat, stays_open(2)?),
        // A socket for datagrams could be aimed at another program's.
        (
            libc::SYS_socketpair,
            vec![has_bits(1, SOCKET_TYPE, libc::SOCK_STREAM)?],
        ),
        (libc::SYS_fcntl, command_among(&file_commands)?),
        (libc::SYS_ioctl, command_among(&device_commands)?),
        (
            libc::SYS_prlimit64,
            vec![SeccompRule::new(vec![sets_no_limit])?],
        ),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, opens_harmlessly(1)?),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_mkdir, stays_open(1)?),
    ];
    calls.extend(
        ALLOWED_ON_THIS_PROCESSOR
            .iter()
            .map(|&call| (call, Vec::new())),
    );
    Ok(calls)
}

/// The case that an argument, under `mask`, equals `bits`.
fn has_bits(argument: u8, mask: i32, bits: i32) -> Result<SeccompRule, BackendError> {
    let under_mask = SeccompCmpOp::MaskedEq((mask as u32).into());
    let condition = SeccompCondition::new(
        argument,
        SeccompCmpArgLen::Dword,
        under_mask,
        (bits as u32).into(),
    )?;
    SeccompRule::new(vec![condition])
}
