//! What Linux tells of a process, in its folder under `/proc`.

use super::Holdings;
use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// The files about itself that libraries read, to find their own code or the size of the stack.
pub const OWN_FILES: [&std::ffi::CStr; 4] = [
    c"/proc/self/maps",
    c"/proc/self/stat",
    c"/proc/self/statm",
    c"/proc/self/status",
];

pub struct ProcFolder {
    path: PathBuf,
    /// Landlock knows a file by its inode, and `/proc` makes a new one for any that nobody holds.
    _own_files: Vec<File>,
}

impl ProcFolder {
    pub fn of(id: u32) -> Self {
        let path = PathBuf::from(format!("/proc/{id}"));
        let hold = |file: &std::ffi::CStr| {
            let (_, name) = file.to_str().ok()?.rsplit_once('/')?;
            File::open(path.join(name)).ok()
        };
        Self {
            _own_files: OWN_FILES.into_iter().filter_map(hold).collect(),
            path,
        }
    }

    /// Whether any of its threads is running, or waits for a core or for the disk.
    pub fn is_busy(&self) -> bool {
        self.list("task").any(|thread| {
            let stat = fs::read_to_string(thread.join("stat")).unwrap_or_default();
            // The state follows the program's name, which may itself hold spaces and brackets.
            let after_name = stat.rsplit_once(") ");
            after_name.is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
        })
    }

    /// A deleted file that is only mapped cannot be measured, so it counts as `largest_file`.
    pub fn holdings(&self, largest_file: u64) -> Holdings {
        let status = self.read("status");
        let number = |key: &str| -> u64 {
            let rest = status.lines().find_map(|line| line.strip_prefix(key));
            let word = rest.and_then(|rest| rest.split_whitespace().next());
            word.and_then(|word| word.parse().ok()).unwrap_or(0)
        };
        let mut unnamed = HashMap::new();
        for mapping in self.read("maps").lines() {
            if mapping.ends_with(" (deleted)") && mapping.contains(super::SCRATCH_PREFIX) {
                let inode = mapping
                    .split_whitespace()
                    .nth(4)
                    .and_then(|word| word.parse().ok());
                unnamed.insert(inode.unwrap_or(0), largest_file);
            }
        }
        for open in self.list("fd").flat_map(fs::metadata) {
            if open.is_file() && open.nlink() == 0 {
                unnamed.insert(open.ino(), open.len());
            }
        }
        Holdings {
            threads: number("Threads:") as usize,
            memory_bytes: (number("RssAnon:") + number("RssShmem:") + number("VmSwap:")) << 10,
            unnamed_bytes: unnamed.values().sum(),
        }
    }

    /// A file's name need not be text, and must not hide the other lines.
    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path.join(name)).unwrap_or_default()).into_owned()
    }

    fn list(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.path.join(name)).into_iter().flatten();
        entries.flatten().map(|entry| entry.path())
    }
}
