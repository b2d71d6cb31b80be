//! Starting a Python process: its command, its environment and its walls.

use super::interpreter::Interpreter;
use super::scratch::Scratch;
use super::system::{self, Link, Walls};
use crate::api::{Confinement, Plugin, PythonSetup};
use crate::error::Error;
use serde_json::json;
use std::env;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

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
/// The parts of an installation that Python and its packages read. The rest may be anything, since
/// some people make their environment in the folder that they work in.
const INSTALLED: [&str; 8] = [
    "bin",
    "etc",
    "include",
    "lib",
    "lib64",
    "pyvenv.cfg",
    "share",
    "ssl",
];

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
        "entry_folder": text(&scratch.work()),
        "origin": setup.origin.as_ref().map(text),
        "own_path": Vec::from_iter(setup.path.iter().map(text)),
        "library_path": Vec::from_iter(interpreter.path.iter().map(text)),
        "precomp_dir": text(&scratch.precomp()),
        "is_confined": setup.confinement.is_some(),
        "memory": setup.limits.memory.to_string(),
        "memory_bytes": setup.limits.memory.ceiling(),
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
        // Otherwise scikit-learn's `n_jobs` would ask for processes.
        .env("JOBLIB_MULTIPROCESSING", "0")
        // LLVM's OpenMP, which torch may use, aborts if it cannot tie its thread to a core.
        .env("KMP_AFFINITY", "disabled")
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
    let prefixes = interpreter.prefixes.iter();
    let installed = prefixes.flat_map(|prefix| INSTALLED.map(|part| prefix.join(part)));
    Walls {
        readable: [scratch.guest(), interpreter.executable.clone()]
            .into_iter()
            .chain(installed)
            .chain(interpreter.path.iter().cloned())
            .chain(libraries)
            .collect(),
        shared: confinement.shared.clone(),
        listable: setup.path.clone(),
        hidden: confinement.private.clone(),
        writable: scratch.work(),
    }
}
