//! Runs the real binary in a scratch folder.
#![allow(dead_code, reason = "each test program uses its own part of this")]

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const MINOS: &str = env!("CARGO_BIN_EXE_minos");

/// A file of the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// An environment variable that a test needs. Such a test is marked `#[ignore = "needs …"]`, and
/// fails without it.
#[track_caller]
pub fn needs(variable: &str) -> String {
    match std::env::var(variable) {
        Ok(value) if !value.is_empty() => value,
        _ => panic!("this test needs {variable}; see Tests in docs/architecture.md"),
    }
}

/// Property tests draw the same cases on every run.
pub fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// A zip of these files, in this order.
pub fn zip_of<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut zip, content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `minos` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(MINOS);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wasm-cache");
        command
            .current_dir(self.0.path())
            .env("MINOS_CACHE_DIR", cache)
            .stdin(Stdio::null());
        command
    }

    pub fn minos(&self, arguments: &str) -> Ran {
        Ran::from(&mut self.command(arguments))
    }

    /// Runs with `--json`.
    pub fn json(&self, arguments: &str) -> Value {
        self.minos(&format!("{arguments} --json")).json()
    }
}

impl Ran {
    pub fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            !stderr
                .lines()
                .any(|line| line.starts_with("thread '") && line.contains("panicked")),
            "{stderr}"
        );
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    /// Asserts the exit status, and that each phrase is in one of the two outputs.
    #[track_caller]
    pub fn expect(&self, status: i32, phrases: &[&str]) -> &Self {
        let report = || format!("status {}\n{}\n{}", self.status, self.stdout, self.stderr);
        assert_eq!(self.status, status, "{}", report());
        for phrase in phrases {
            assert!(
                self.stdout.contains(phrase) || self.stderr.contains(phrase),
                "no `{phrase}` in {}",
                report()
            );
        }
        self
    }
}
