//! What a whole command costs.

use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Cost {
    /// By the wall clock.
    pub seconds: f64,
    /// This counts the workers too.
    #[allow(dead_code, reason = "only some of the benchmarks use it")]
    pub cpu_seconds: f64,
    /// Of the largest process: the parent or a worker.
    pub peak_mib: f64,
}

impl Cost {
    #[expect(
        clippy::zombie_processes,
        reason = "`wait4` reaps it, and also gives its peak memory"
    )]
    pub fn of(command: &mut Command) -> Self {
        let start = Instant::now();
        let child = command.stdout(Stdio::null()).spawn().unwrap();
        // SAFETY: all zeros is a valid `rusage`, the pointers are to live values, and the child is
        // this process's own.
        let (status, usage) = unsafe {
            let mut status = 0;
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            (status, usage)
        };
        assert_eq!(status, 0);
        let per_mib = if cfg!(target_os = "macos") {
            1 << 20
        } else {
            1 << 10
        };
        let seconds_of = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        Self {
            cpu_seconds: seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
            seconds: start.elapsed().as_secs_f64(),
            peak_mib: usage.ru_maxrss as f64 / f64::from(per_mib),
        }
    }
}
