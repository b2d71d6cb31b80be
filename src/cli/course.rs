//! The flags that `minos run` takes from the course's simulator, and the log files
//! that they ask for.

use crate::api::Journal;
use crate::fuel::{Amount, Budgets};
use crate::referee::files;
use crate::referee::output::OutputKind;
use crate::text;
use anyhow::Result;
use std::ffi::OsString;
use std::path::PathBuf;

/// The first line of every log, by which a later run knows that it may replace the file.
const LOG_HEADING: &str = "# Minos log";

const LOG: OutputKind = OutputKind {
    noun: "a log",
    begins: |head| head.starts_with(LOG_HEADING.as_bytes()),
};

#[derive(clap::Args)]
pub struct CourseFlags {
    #[arg(long = "no_gui", hide = true)]
    _no_gui: bool,
    #[arg(long = "scale", value_name = "N", hide = true)]
    _scale: Option<u32>,
    // That simulator takes an empty path, which clap's parser of paths refuses.
    #[arg(long = "log_path", value_name = "PATH", hide = true)]
    log_path: Option<OsString>,
    #[arg(long = "disable_logging", hide = true)]
    disable_logging: bool,
    #[arg(long = "disable_timeout", hide = true)]
    disable_timeout: bool,
}

/// Where the logs go.
#[derive(Default)]
struct LogFiles {
    result: Option<PathBuf>,
    prints: Option<PathBuf>,
}

impl CourseFlags {
    /// The budgets to which `--step-fuel` and the like are applied.
    pub fn budgets(&self) -> Budgets {
        let mut budgets = Budgets::default();
        if self.disable_timeout {
            budgets.setup_fuel = Amount::UNLIMITED;
            budgets.step_fuel = Amount::UNLIMITED;
            budgets.total_fuel = Amount::UNLIMITED;
        }
        budgets
    }

    /// Makes the logs' folder, and refuses a log that would replace another kind of file, before
    /// anything is played.
    pub fn prepare_logs(&self) -> Result<()> {
        let LogFiles { result, prints } = self.log_files();
        for path in [result, prints].iter().flatten() {
            files::make_folder(files::folder_of(path))?;
            LOG.check_replaceable(path)?;
        }
        Ok(())
    }

    /// `result` is the object that `--json` prints.
    pub fn write_logs(&self, result: &serde_json::Value, journal: &Journal) -> Result<()> {
        let log_files = self.log_files();
        if let Some(path) = &log_files.result {
            let line = text::one_line(&result.to_string());
            files::write(path, format!("{LOG_HEADING}\n{line}\n").as_bytes())?;
        }
        if let Some(path) = &log_files.prints {
            let mut log = format!("{LOG_HEADING}\n");
            for line in &journal.log {
                log += &format!("[turn {}] {}\n", line.turn, text::printable(&line.text));
            }
            files::write(path, log.as_bytes())?;
        }
        Ok(())
    }

    /// As in that simulator, the path is a folder, but under `--disable_logging` it is the
    /// result's own file.
    fn log_files(&self) -> LogFiles {
        let Some(path) = self.log_path.as_ref().map(PathBuf::from) else {
            return LogFiles::default();
        };
        if !self.disable_logging {
            return LogFiles {
                result: Some(path.join("results.log")),
                prints: Some(path.join("player.log")),
            };
        }
        let result = match path.to_str() {
            Some("") => None,
            Some("log") => Some("results.log".into()),
            _ => Some(path),
        };
        LogFiles {
            result,
            prints: None,
        }
    }
}

/// Spells out the flags of that simulator that clap would read as bundles of short ones.
pub fn respell(arguments: &[OsString]) -> Vec<OsString> {
    let word = |index: usize| arguments.get(index).and_then(|word| word.to_str());
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let respelt = |index| {
        let flag = word(index)?;
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (flag, word(index + 1)),
        };
        let long_name = match name {
            "-ng" => "--no_gui",
            "-mz" => "--maze",
            // Anywhere else it is still the seed `c`.
            "-sc" if word(1) == Some("run") && value.is_some_and(is_number) => "--scale",
            _ => return None,
        };
        Some(flag.replacen(name, long_name, 1).into())
    };
    (0..arguments.len())
        .map(|index| respelt(index).unwrap_or_else(|| arguments[index].clone()))
        .collect()
}
