//! The files that a confined Python process can reach, as a Landlock ruleset.

use super::proc_folder::OWN_FILES;
use super::{SCRATCH_PREFIX, Walls};
use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};
use std::collections::HashSet;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// An older kernel enforces the part of this that it knows, and the filter of system calls
/// covers the rest.
const VERSION: ABI = ABI::V6;

/// What the interpreter and its packages load or read, wherever they are installed.
const SYSTEM_PATHS: [&str; 16] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    // Numerical libraries size themselves by these.
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
];

const READING: BitFlags<AccessFs> = make_bitflags!(AccessFs::{Execute | ReadFile | ReadDir});
const WRITING: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

pub fn is_available() -> bool {
    empty_ruleset().is_ok_and(|ruleset| Option::<OwnedFd>::from(ruleset).is_some())
}

pub fn ruleset(walls: &Walls) -> io::Result<OwnedFd> {
    let temporary = fs::canonicalize(env::temp_dir())?;
    let above_hidden = walls
        .hidden
        .iter()
        .flat_map(|path| path.ancestors().skip(1));
    let mut rules = FileWalls {
        ruleset: empty_ruleset().map_err(io::Error::other)?,
        hidden: walls.hidden.iter().map(PathBuf::as_path).collect(),
        above_hidden: above_hidden.chain(temporary.ancestors()).collect(),
    };
    let readable = walls.readable.iter().map(PathBuf::as_path);
    for path in readable.chain(SYSTEM_PATHS.map(Path::new)) {
        if let Ok(real) = fs::canonicalize(path) {
            rules.allow_reading(&real)?;
        }
    }
    for path in walls.shared.iter().filter(|path| !path.is_symlink()) {
        rules.allow_reading(path)?;
    }
    for folder in &walls.listable {
        rules.allow(folder, AccessFs::ReadDir.into())?;
    }
    rules.allow(&walls.writable, WRITING)?;
    rules.allow(Path::new("/dev/null"), WRITING)?;
    Option::from(rules.ruleset).ok_or_else(|| io::Error::other("this system lacks Landlock"))
}

/// Adds the files in which a process reads about itself. They exist only once it does, so the new
/// process calls this, and it only makes system calls.
pub fn allow_own_proc_files(ruleset: &OwnedFd) {
    const RULE_PATH_BENEATH: libc::c_int = 1;
    #[repr(C, packed)]
    struct PathBeneathRule {
        allowed_access: u64,
        parent_fd: libc::c_int,
    }
    for file in OWN_FILES {
        // SAFETY: the pointers are to a C string and to one live struct, as the kernel lays it out.
        unsafe {
            let rule = PathBeneathRule {
                allowed_access: AccessFs::ReadFile as u64,
                parent_fd: libc::open(file.as_ptr(), libc::O_PATH | libc::O_CLOEXEC),
            };
            let ruleset = ruleset.as_raw_fd();
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset,
                RULE_PATH_BENEATH,
                &raw const rule,
                0,
            );
        }
    }
}

fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()
}

struct FileWalls<'a> {
    ruleset: RulesetCreated,
    hidden: HashSet<&'a Path>,
    /// The folders that hold something hidden, or other players' scratch folders, at any depth.
    above_hidden: HashSet<&'a Path>,
}

impl FileWalls<'_> {
    /// Landlock cannot take a right back, so a folder that holds something hidden is allowed
    /// piece by piece.
    fn allow_reading(&mut self, real: &Path) -> io::Result<()> {
        if real.ancestors().any(|outer| self.hidden.contains(outer)) {
            return Ok(());
        }
        if !self.above_hidden.contains(real) {
            return self.allow(real, READING);
        }
        // Python lists a folder to import from it, so names can be seen.
        self.allow(real, AccessFs::ReadDir.into())?;
        for entry in fs::read_dir(real)?.flatten() {
            let is_scratch = entry
                .file_name()
                .to_string_lossy()
                .starts_with(SCRATCH_PREFIX);
            // A link needs no rule, since its target's decides.
            if !is_scratch && entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.allow_reading(&entry.path())?;
            }
        }
        Ok(())
    }

    /// What has gone in the meantime needs no rule.
    fn allow(&mut self, path: &Path, mut rights: BitFlags<AccessFs>) -> io::Result<()> {
        if !path.is_dir() {
            rights &= AccessFs::from_file(VERSION);
        }
        if let Ok(opened) = PathFd::new(path) {
            let rule = PathBeneath::new(opened, rights);
            (&mut self.ruleset)
                .add_rule(rule)
                .map_err(io::Error::other)?;
        }
        Ok(())
    }
}
