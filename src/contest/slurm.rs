//! Submitting a contest to Slurm: an array of shards, and a merge that waits for them
//! however they end.

use super::layout::JOB_SCRIPT;
use crate::error::Error;
use crate::referee::files;
use crate::{seed, text};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The variable that sbatch reads as `--array`.
const ARRAY_VARIABLE: &str = "SBATCH_ARRAY_INX";

/// The Slurm jobs of one results folder.
pub struct Cluster {
    /// The results folder, absolute.
    folder: PathBuf,
    /// A name made from the folder, so that a later run can find this one's jobs.
    job_name: String,
}

pub struct ArrayRequest<'a> {
    pub count: u32,
    /// The shards that have games to play.
    pub shards: &'a BTreeSet<u32>,
    /// What follows `minos` in a shard's command, less `--shard`.
    pub shard_arguments: Vec<String>,
    /// What follows `minos` in the merge's command.
    pub merge_arguments: Vec<String>,
    pub sbatch_options: &'a [String],
}

impl Cluster {
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let folder = folder
            .canonicalize()
            .map_err(|error| files::io_error(folder, &error))?;
        let job_name = format!(
            "minos-{}",
            &seed::digest_of(&[folder.as_os_str().as_encoded_bytes()])[..8]
        );
        Ok(Self { folder, job_name })
    }

    /// The ids of this folder's jobs that are waiting or running.
    pub fn active_jobs(&self) -> Result<BTreeSet<String>, Error> {
        let mut squeue = Command::new("squeue");
        // Without these, the user's defaults or a hidden partition could hide the jobs.
        let defaults = std::env::vars_os().map(|(name, _)| name);
        for name in defaults.filter(|name| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(name);
        }
        squeue.args([
            "--all",
            "--noheader",
            "--format=%F",
            "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED",
        ]);
        Ok(output(squeue.arg(format!("--name={}", self.job_name)))?
            .split_whitespace()
            .map(str::to_owned)
            .collect())
    }

    /// Submits the jobs, and gives the ids of the array and of the merge.
    pub fn submit(&self, request: ArrayRequest) -> Result<[String; 2], Error> {
        let ArrayRequest {
            count,
            shards,
            shard_arguments,
            merge_arguments,
            sbatch_options,
        } = request;
        check_array_size(shards)?;
        let (sbatch_options, throttle) = without_array(sbatch_options);
        let sbatch_options = &sbatch_options;
        let program = std::env::current_exe()
            .map_err(|error| Error::new(format!("cannot find this program: {error}")))?;
        let command = |arguments: &[String]| {
            let words = [program.to_string_lossy().into_owned()]
                .into_iter()
                .chain(arguments.iter().cloned());
            words
                .map(|word| text::shell_word(&word))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let shard = format!(
            "{} --shard \"$SLURM_ARRAY_TASK_ID/{count}\"",
            command(&shard_arguments)
        );
        let array = self.sbatch(
            "shard",
            "-%a",
            &shard,
            sbatch_options,
            format!("--array={}{throttle}", ranges(shards)),
        )?;
        let merge = self.sbatch(
            "merge",
            "",
            &command(&merge_arguments),
            sbatch_options,
            format!("--dependency=afterany:{array}"),
        );
        let stranded = |error| {
            Error::new(format!(
                "{error}\nThe shards are job {array}; run `minos merge` when they end."
            ))
        };
        Ok([array.clone(), merge.map_err(stranded)?])
    }

    fn sbatch(
        &self,
        name: &str,
        log_suffix: &str,
        command: &str,
        options: &[String],
        own: String,
    ) -> Result<String, Error> {
        let folder = self.folder.join("slurm");
        files::make_folder(&folder)?;
        let here =
            std::env::current_dir().map_err(|error| files::io_error(Path::new("."), &error))?;
        let script = folder.join(format!("{name}.sh"));
        let body = format!(
            "#!/bin/sh\ncd {} || exit 2\nexec {command}\n",
            text::shell_word(&here.to_string_lossy())
        );
        JOB_SCRIPT.check_file_replaceable(&script)?;
        files::write(&script, body.as_bytes())?;
        let log = format!(
            "--output={}/{name}{log_suffix}.log",
            folder.to_string_lossy().replace('%', "%%")
        );
        // The last of two options wins: staff may move the logs, but not rename the job or
        // change the array.
        let mut sbatch = Command::new("sbatch");
        sbatch.env_remove(ARRAY_VARIABLE);
        sbatch
            .arg(log)
            .args(options)
            .args(["--parsable", &format!("--job-name={}", self.job_name), &own])
            .arg(script);
        let answer = output(&mut sbatch)?;
        let id = answer
            .lines()
            .last()
            .and_then(|line| line.split(';').next())
            .filter(|id| id.parse::<u64>().is_ok());
        id.map(str::to_owned)
            .ok_or_else(|| Error::new(format!("sbatch gave no job id, but `{answer}`")))
    }
}

/// The options less any `--array`, which would multiply the merge, and the `%N` with which that
/// limits how many tasks run at once.
fn without_array(options: &[String]) -> (Vec<String>, String) {
    let mut array = std::env::var(ARRAY_VARIABLE).unwrap_or_default();
    let mut others = Vec::new();
    let mut options = options.iter();
    while let Some(option) = options.next() {
        let (name, value) = match option.strip_prefix("-a") {
            Some(value) => ("--array", value),
            None => option.split_once('=').unwrap_or((option, "")),
        };
        // sbatch takes any prefix of a long option that no other shares.
        if !name.starts_with("--ar") || !"--array".starts_with(name) {
            others.push(option.clone());
        } else if value.is_empty() {
            array = options.next().cloned().unwrap_or_default();
        } else {
            value.clone_into(&mut array);
        }
    }
    let throttle = array.find('%').map_or("", |at| &array[at..]);
    (others, throttle.to_owned())
}

/// Refuses more shards than the cluster allows, which sbatch would only call invalid. If the limit
/// cannot be learnt, sbatch is left to judge.
fn check_array_size(shards: &BTreeSet<u32>) -> Result<(), Error> {
    let configuration =
        output(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let size = configuration.lines().find_map(|line| {
        let (key, value) = line.split_once('=')?;
        value
            .trim()
            .parse::<u32>()
            .ok()
            .filter(|_| key.trim() == "MaxArraySize")
    });
    match size.zip(shards.last()) {
        Some((size, &last)) if last >= size => Err(Error::new(format!(
            "this cluster's MaxArraySize is {size}, so --slurm can be at most {}",
            size.saturating_sub(1)
        ))),
        _ => Ok(()),
    }
}

fn output(command: &mut Command) -> Result<String, Error> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| {
        let cause = files::io_error(Path::new(&program), &error);
        Error::new(format!(
            "cannot run {cause}. Without Slurm, use --shard I/N and `minos merge`"
        ))
    })?;
    let [out, err] = [&output.stdout, &output.stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned());
    if output.status.success() {
        Ok(out)
    } else {
        Err(Error::new(format!("{program} failed: {err}")))
    }
}

/// Writes numbers as Slurm does: `1-3,7`.
pub fn ranges(numbers: &BTreeSet<u32>) -> String {
    let numbers: Vec<_> = numbers.iter().collect();
    let range = |run: &[&u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers
        .chunk_by(|one, next| **one + 1 == **next)
        .map(range)
        .collect::<Vec<_>>()
        .join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_option_gives_only_its_throttle_however_it_is_spelt() {
        for array in [
            "--array=1-4%2",
            "--array 1-4%2",
            "-a 1-4%2",
            "-a1-4%2",
            "--arr=%2",
        ] {
            let options = format!("--account=x {array} --time 5");
            let options: Vec<_> = options.split(' ').map(str::to_owned).collect();
            let (others, throttle) = without_array(&options);
            assert_eq!(
                [others.join(" "), throttle],
                ["--account=x --time 5", "%2"],
                "{array}"
            );
        }
    }
}
