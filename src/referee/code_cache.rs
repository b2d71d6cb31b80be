//! wasm's machine code on disk, by content. Only the parent touches it.
//!
//! A plugin that broke out of its runtime must not plant code for other workers to run. So the code
//! for a module comes from a worker that sees nothing but that module, and never runs it. An entry
//! is used only from a folder that no one else can write, and only if its hash, which covers its
//! key too, is right.

use super::games::Job;
use crate::api::Monitor;
use crate::runtime;
use crate::seed::hash_of;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{env, fs};

const SUFFIX: &str = "compiled";
/// Beyond this the oldest entries go.
const MAX_BYTES: u64 = 256 << 20;
/// Pruning looks at every entry. So a process prunes at its first write, and then only after
/// writing this much.
const BYTES_BETWEEN_PRUNINGS: u64 = 16 << 20;

/// Turns a metered wasm module into machine code.
#[derive(Clone, Serialize, Deserialize)]
pub struct CompileJob(Vec<u8>);

impl Job for CompileJob {
    const TAG: u8 = 3;
    type Output = Option<Vec<u8>>;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        monitor.enter_compiler().ok()?;
        let code = runtime::wasm_machine_code(&self.0);
        monitor.leave_compiler();
        code
    }
}

/// A module's code under the compiler's `settings`. `compile` must play its job in a new worker.
/// `None` if there is no cache or compiling fails, which leaves it to the worker that asked.
pub fn find_or_compile(
    settings: u64,
    module: Vec<u8>,
    compile: impl FnOnce(&CompileJob) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let folder = cache_folder().filter(|folder| is_private(folder))?;
    let key = hash_of(&[&settings.to_le_bytes(), &module]);
    let path = folder.join(format!("{}.{SUFFIX}", key.to_hex()));
    let seal = |code: &[u8]| *hash_of(&[key.as_bytes(), code]).as_bytes();
    if let Some((hash, code)) = fs::read(&path).unwrap_or_default().split_first_chunk()
        && *hash == seal(code)
    {
        return Some(code.to_vec());
    }
    let code = compile(&CompileJob(module))?;
    store(&folder, &path, &[&seal(&code), &code[..]].concat()).ok();
    Some(code)
}

fn store(folder: &Path, path: &Path, entry: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(entry)?;
    file.persist(path)?;

    static BYTES_WRITTEN: AtomicU64 = AtomicU64::new(0);
    let before = BYTES_WRITTEN.fetch_add(entry.len() as u64, Relaxed);
    let after = before + entry.len() as u64;
    if before == 0 || before / BYTES_BETWEEN_PRUNINGS != after / BYTES_BETWEEN_PRUNINGS {
        prune(folder)?;
    }
    Ok(())
}

fn prune(folder: &Path) -> io::Result<()> {
    let ours = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension() == Some(SUFFIX.as_ref()));
    let mut by_age: Vec<_> = ours
        .filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        })
        .collect();
    by_age.sort();
    let mut total_bytes = 0;
    for (_, bytes, path) in by_age.iter().rev() {
        total_bytes += bytes;
        if total_bytes > MAX_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// `MINOS_CACHE_DIR`, or the user's cache folder. An empty `MINOS_CACHE_DIR` turns the cache off.
fn cache_folder() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("MINOS_CACHE_DIR") {
        return (!chosen.is_empty()).then(|| chosen.into());
    }
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(env::var_os)
        .map(PathBuf::from)
        .find(|path| path.is_absolute());
    Some(
        named
            .or_else(|| Some(env::home_dir()?.join(".cache")))?
            .join("minos"),
    )
}

#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
        .ok();
    // SAFETY: `geteuid` has no preconditions.
    fs::metadata(folder)
        .is_ok_and(|found| found.uid() == unsafe { libc::geteuid() } && found.mode() & 0o022 == 0)
}

/// The default folder is inside the user's own profile.
#[cfg(not(unix))]
fn is_private(folder: &Path) -> bool {
    fs::create_dir_all(folder).is_ok()
}
