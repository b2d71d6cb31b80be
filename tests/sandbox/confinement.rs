//! What code that has taken a worker over can reach.

use crate::support::{Folder, Ran, repo};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

const LANDLOCK: i64 = libc::SYS_landlock_create_ruleset;
const SECCOMP: i64 = libc::SYS_seccomp;
const WARNING: &str = "workers are not fully confined";

/// Makes the command's kernel seem to lack these system calls.
fn without<'a>(calls: &[i64], command: &'a mut Command) -> &'a mut Command {
    let filter = SeccompFilter::new(
        calls.iter().map(|&call| (call, Vec::new())).collect(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let program = BpfProgram::try_from(filter.unwrap()).unwrap();
    // SAFETY: applying a filter is two system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&program).map_err(|_| std::io::ErrorKind::Other.into())
        })
    }
}

/// The version of this kernel's Landlock, or 0.
fn landlock_version() -> i64 {
    // SAFETY: with these arguments the call only asks.
    unsafe { libc::syscall(LANDLOCK, 0usize, 0usize, 1usize) }.max(0)
}

fn intrude(missing_calls: &[i64]) -> Ran {
    let folder = Folder::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    folder
        .write("secret.txt", "a user's file")
        .write("cache/kept", "")
        .write(
            "a.lua",
            format!("function step() return tonumber('{port}.0') end"),
        );
    let source = repo("tests/sandbox/intruder.c");
    Ran::from(
        folder
            .program("cc")
            .args(["-shared", "-fPIC", "-o", "intruder.so", &source]),
    )
    .expect(0, &[]);
    let mut command = folder.command("run a.lua --size 9x9 --json");
    command
        .env("LD_PRELOAD", folder.path("intruder.so"))
        .env("MINOS_CACHE_DIR", "cache");
    Ran::from(without(missing_calls, &mut command))
}

#[test]
fn a_worker_is_refused_a_file_the_cache_a_socket_and_a_process() {
    intrude(&[LANDLOCK, SECCOMP]).expect(
        1,
        &["file allowed, cache allowed, socket allowed, process allowed"],
    );
    let refused = "file refused, cache refused, socket refused, process refused";
    let ran = intrude(&[]);
    assert_eq!(
        ran.expect(1, &[refused]).stderr.contains(WARNING),
        landlock_version() == 0
    );
    intrude(&[LANDLOCK]).expect(1, &[refused, "lacks Landlock;"]);
}

#[test]
fn landlock_alone_hides_files_and_ports() {
    let expected = match landlock_version() {
        0 => "file allowed, cache allowed, socket allowed",
        1..4 => "file refused, cache refused, socket allowed",
        _ => "file refused, cache refused, socket refused",
    };
    intrude(&[SECCOMP]).expect(1, &[expected, "seccomp;"]);
}

#[test]
fn a_kernel_that_cannot_confine_is_named_once_and_the_games_go_on() {
    let folder = Folder::new();
    let mut command = folder.command("tournament greedy explorer --size 6x6 --random-maps 4 -j 2");
    let ran = Ran::from(without(&[LANDLOCK, SECCOMP], &mut command));
    ran.expect(0, &["lacks Landlock and seccomp"]);
    assert_eq!(ran.stderr.matches(WARNING).count(), 1);
}
