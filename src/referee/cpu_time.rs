//! The CPU time of this process. Unlike the wall clock, it does not run while a busy machine keeps
//! the process waiting.

use std::time::Duration;

#[cfg(unix)]
pub fn so_far() -> Duration {
    // SAFETY: all zeros is a valid `timespec`, and the pointer is to a live one.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}

#[cfg(windows)]
pub fn so_far() -> Duration {
    use std::ffi::c_void;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetCurrentProcess() -> *mut c_void;
        /// Each time is a count of 100 ns.
        fn GetProcessTimes(
            process: *mut c_void,
            creation: &mut u64,
            exit: &mut u64,
            kernel: &mut u64,
            user: &mut u64,
        ) -> i32;
    }
    let mut kernel = 0;
    let mut user = 0;
    // SAFETY: the handle is this process's own, and a `FILETIME` is laid out as a
    // little-endian `u64`.
    unsafe { GetProcessTimes(GetCurrentProcess(), &mut 0, &mut 0, &mut kernel, &mut user) };
    Duration::from_nanos(100 * (kernel + user))
}
