//! Starting a Python process: its scratch folder, its command and its environment.

use super::interpreter::Interpreter;
use super::system::{self, Link, SCRATCH_PREFIX, Walls};
use crate::api::{Confinement, Plugin, PythonSetup};
use crate::error::Error;
use serde_json::json;
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};
use tempfile::TempDir;

const MAX_SCRATCH_BYTES: u64 = 256 << 20;
const MOST_SCRATCH_FILES: usize = 10_000;

macro_rules! guest_files {
    ($($path:literal),+) => { [$(($path, include_str!(concat!("guest/", $path)))),+] };
}

/// The binary carries these, so nothing has to be installed.
const GUEST_FILES: [(&str, &str); 12] = guest_files![
    "start.py",
    "minos_guest/__init__.py",
    "minos_guest/api.py",
    "minos_guest/channel.py",
    "minos_guest/course.py",
    "minos_guest/environment.py",
    "minos_guest/faults.py",
    "minos_guest/launch.py",
    "minos_guest/output.py",
    "minos_guest/session.py",
    "supplied/constants.py",
    "supplied/timing_maze_state.py"
];

/// A player pays for all its threads' time, so numerical libraries gain it nothing by
/// starting more.
const ONE_THREAD: [&str; 4] = [
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "MALLOC_ARENA_MAX",
];
/// All that a confined player keeps of the environment. An interpreter may not start without them.
const KEPT_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "PYTHONHOME"];

/// Whether a player could be started so, apart from any mistake of its own.
pub fn check(setup: &PythonSetup) -> Result<(), Error> {
    Interpreter::find(setup.interpreter.as_deref())?;
    match &setup.confinement {
        Some(_) => system::check_confinable().map_err(Error::new),
        None => Ok(()),
    }
}

pub fn start(
    plugin: &Plugin,
    setup: &PythonSetup,
    seed: u32,
) -> Result<(Child, Link, Scratch), Error> {
    check(setup)?;
    let interpreter = Interpreter::find(setup.interpreter.as_deref())?;
    let scratch = Scratch::new(plugin).map_err(|error| {
        Error::in_file(
            &env::temp_dir(),
            format!("cannot make a folder for Python: {error}"),
        )
    })?;
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    let launch = json!({
        "entry_folder": text(&scratch.entry()),
        "origin": setup.origin.as_ref().map(text),
        "own_path": Vec::from_iter(setup.path.iter().map(text)),
        "library_path": Vec::from_iter(interpreter.path.iter().map(text)),
        "precomp_dir": text(&scratch.precomp()),
        "is_confined": setup.confinement.is_some(),
        "memory": setup.limits.memory.to_string(),
        "seed": seed,
    });
    let mut command = Command::new(&interpreter.executable);
    command
        .arg("-B")
        .arg(scratch.guest().join("start.py"))
        .arg(launch.to_string());
    if setup.confinement.is_some() {
        let kept =
            env::vars_os().filter(|(name, _)| KEPT_VARIABLES.iter().any(|kept| name == kept));
        command.env_clear().envs(kept).current_dir(scratch.work());
        command
            .env("HOME", scratch.work())
            .env("TMPDIR", scratch.work());
    }
    command
        .envs(ONE_THREAD.map(|name| (name, "1")))
        .env("PYTHONHASHSEED", seed.to_string())
        .env("PYTHONUTF8", "1")
        // A window would hold the game up.
        .env("MPLBACKEND", "agg")
        .stderr(Stdio::piped());
    let walls = setup
        .confinement
        .as_ref()
        .map(|confinement| walls(confinement, setup, &interpreter, &scratch));
    let (child, link) =
        system::spawn(command, setup.limits.memory, walls.as_ref()).map_err(|error| {
            Error::in_file(
                &interpreter.executable,
                format!("it cannot be started: {error}"),
            )
        })?;
    Ok((child, link, scratch))
}

fn walls(
    confinement: &Confinement,
    setup: &PythonSetup,
    interpreter: &Interpreter,
    scratch: &Scratch,
) -> Walls {
    let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = env::split_paths(&libraries).filter(|folder| folder.is_absolute());
    let of_interpreter = interpreter.prefixes.iter().chain(&interpreter.path);
    Walls {
        readable: [
            scratch.guest(),
            scratch.entry(),
            interpreter.executable.clone(),
        ]
        .into_iter()
        .chain(of_interpreter.chain(&setup.path).cloned())
        .chain(confinement.own.iter().cloned())
        .chain(libraries)
        .collect(),
        hidden: confinement.hidden().cloned().collect(),
        writable: scratch.work(),
    }
}

/// A folder of one instance's own, which goes with it. So a role without memory can keep
/// nothing there.
pub struct Scratch(TempDir);

impl Scratch {
    fn new(plugin: &Plugin) -> io::Result<Self> {
        let scratch = Self(TempDir::with_prefix(SCRATCH_PREFIX)?);
        fs::create_dir_all(scratch.precomp())?;
        for (path, source) in GUEST_FILES {
            write_inside(&scratch.guest(), path, source.as_bytes())?;
        }
        for (path, source) in plugin.sources() {
            // A zip can hold names that no folder can. Such a module is missing, which is the
            // entry's own fault.
            match write_inside(&scratch.entry(), path, source.as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error),
                _ => {}
            }
        }
        Ok(scratch)
    }

    fn guest(&self) -> PathBuf {
        self.0.path().join("guest")
    }

    fn entry(&self) -> PathBuf {
        self.0.path().join("entry")
    }

    fn work(&self) -> PathBuf {
        self.0.path().join("work")
    }

    fn precomp(&self) -> PathBuf {
        self.work().join("precomp")
    }

    /// An error says which limit the player's files have passed.
    pub fn check_size(&self) -> Result<(), String> {
        let mut pending = vec![self.work()];
        let mut count = 0;
        let mut bytes = 0;
        while let Some(folder) = pending.pop() {
            let entries = match fs::read_dir(folder) {
                Ok(entries) => entries,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => {
                    return Err(format!("its working folder cannot be measured: {error}"));
                }
            };
            for entry in entries.flatten() {
                let Ok(facts) = entry.metadata() else {
                    continue;
                };
                pending.extend(facts.is_dir().then(|| entry.path()));
                count += 1;
                bytes += facts.len();
                if count > MOST_SCRATCH_FILES || bytes > MAX_SCRATCH_BYTES {
                    return Err(
                        "its working folder may hold 10,000 files, of 256MiB in all".to_owned()
                    );
                }
            }
        }
        Ok(())
    }
}

fn write_inside(folder: &Path, inner: &str, content: &[u8]) -> io::Result<()> {
    if !Path::new(inner)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    let path = folder.join(inner);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(path, content)
}
