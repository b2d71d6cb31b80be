//! Takes from a worker all that playing does not need, in case a plugin breaks out of its runtime.
//!
//! On Linux there are two walls. Landlock hides every file and port, and seccomp refuses every
//! system call that is not listed here. What is left is the worker's own memory and its pipes
//! to the parent.

use std::sync::{Mutex, PoisonError};

#[cfg(target_os = "linux")]
pub use linux::{filter_system_calls, hide_files_and_ports};

#[cfg(not(target_os = "linux"))]
pub fn hide_files_and_ports() -> Result<(), String> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn filter_system_calls() -> Result<(), String> {
    Ok(())
}

static WARN: Mutex<Option<fn(&str)>> = Mutex::new(None);

/// For the parent: `warn` is called once, when the first worker that lacks a wall starts.
pub fn warn_if_unconfined(warn: fn(&str)) {
    *WARN.lock().unwrap_or_else(PoisonError::into_inner) = Some(warn);
}

/// For the parent: a worker has said what it lacks.
pub fn note_missing_walls(missing: &str) {
    if let Some(warn) = WARN.lock().unwrap_or_else(PoisonError::into_inner).take() {
        warn(&format!(
            "workers are not fully confined, since this system lacks {missing}; \
             run entries that may be hostile in a container"
        ));
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetError, RulesetStatus, Scope,
    };
    use seccompiler::{
        BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
        SeccompFilter, SeccompRule, TargetArch,
    };
    use std::collections::BTreeMap;

    /// Binds this thread, and those that it starts later. An error is the name of the missing wall.
    pub fn hide_files_and_ports() -> Result<(), String> {
        // An older kernel enforces the part of this that it knows.
        const VERSION: ABI = ABI::V6;
        let restrict = || -> Result<_, RulesetError> {
            Ruleset::default()
                .handle_access(AccessFs::from_all(VERSION))?
                .handle_access(AccessNet::from_all(VERSION))?
                .scope(Scope::from_all(VERSION))?
                .create()?
                .restrict_self()
        };
        match restrict() {
            Ok(status) if status.ruleset != RulesetStatus::NotEnforced => Ok(()),
            _ => Err("Landlock".to_owned()),
        }
    }

    /// Binds every thread, and no more can start. An error is the name of the missing wall.
    pub fn filter_system_calls() -> Result<(), String> {
        let architecture = match std::env::consts::ARCH {
            "x86_64" => TargetArch::x86_64,
            "aarch64" => TargetArch::aarch64,
            other => return Err(format!("a seccomp filter for {other}")),
        };
        let refuse = SeccompAction::Errno(libc::EPERM as u32);
        allowed_calls()
            .and_then(|calls| SeccompFilter::new(calls, refuse, SeccompAction::Allow, architecture))
            .and_then(BpfProgram::try_from)
            .ok()
            .and_then(|program| seccompiler::apply_filter_all_threads(&program).ok())
            .ok_or_else(|| "seccomp".to_owned())
    }

    #[rustfmt::skip]
    const ALWAYS_ALLOWED: &[libc::c_long] = &[
        // The pipes to the parent.
        libc::SYS_read, libc::SYS_readv, libc::SYS_write, libc::SYS_writev, libc::SYS_ppoll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll,
        // Memory. wasmtime keeps a module's first memory in a file that has no name.
        libc::SYS_brk, libc::SYS_mmap, libc::SYS_mprotect, libc::SYS_mremap, libc::SYS_munmap, libc::SYS_madvise,
        libc::SYS_membarrier, libc::SYS_memfd_create, libc::SYS_close,
        // Threads that have been started, but may still be setting themselves up.
        libc::SYS_futex, libc::SYS_rseq, libc::SYS_set_robust_list, libc::SYS_sched_getaffinity,
        libc::SYS_sched_yield, libc::SYS_getpid, libc::SYS_gettid, libc::SYS_exit, libc::SYS_exit_group,
        // wasm's traps are signals.
        libc::SYS_rt_sigaction, libc::SYS_rt_sigprocmask, libc::SYS_rt_sigreturn, libc::SYS_sigaltstack,
        libc::SYS_restart_syscall,
        // The watchdog, and the seeds of hash tables.
        libc::SYS_clock_gettime, libc::SYS_clock_nanosleep, libc::SYS_nanosleep, libc::SYS_getrandom,
    ];

    #[allow(
        clippy::useless_conversion,
        reason = "a C long has 32 bits on some systems"
    )]
    fn allowed_calls() -> Result<BTreeMap<i64, Vec<SeccompRule>>, BackendError> {
        let argument_is = |index, length, value: u64| {
            SeccompRule::new(vec![SeccompCondition::new(
                index,
                length,
                SeccompCmpOp::Eq,
                value,
            )?])
        };
        let command_is = |command: i32| argument_is(1, SeccompCmpArgLen::Dword, command as u64);
        let own_id = std::process::id().into();
        let with_conditions = [
            // Other commands can send signals.
            (
                libc::SYS_fcntl,
                vec![command_is(libc::F_ADD_SEALS)?, command_is(libc::F_GETFD)?],
            ),
            // Aborting is a signal to itself.
            (
                libc::SYS_tgkill,
                vec![argument_is(0, SeccompCmpArgLen::Dword, own_id)?],
            ),
            // It may read a limit, but not set one.
            (
                libc::SYS_prlimit64,
                vec![argument_is(2, SeccompCmpArgLen::Qword, 0)?],
            ),
        ];
        let always = ALWAYS_ALLOWED.iter().map(|&call| (call, Vec::new()));
        Ok(always
            .chain(with_conditions)
            .map(|(call, rules)| (call.into(), rules))
            .collect())
    }
}
