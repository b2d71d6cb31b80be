//! `minos verify`, for a contest's results folder.

use crate::cli::contest_flags::JobFlags;
use crate::cli::terminal::{self, BAD, GOOD, Status};
use crate::contest::audit::{self, AuditResult, Evidence};
use crate::text::{self, counted};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "For a results folder")]
pub struct Flags {
    /// The secret seed, once it is published: check that the commitment and every game's
    /// seed come from it
    #[arg(short, long, allow_negative_numbers = true)]
    pub seed: Option<String>,
    #[command(flatten)]
    jobs: JobFlags,
}

pub fn run(folder: &Path, contest_files: &[String], flags: &Flags, json: bool) -> Result<Status> {
    ensure!(
        contest_files.len() < 2,
        "a results folder takes one contest file, which names the entries"
    );
    let evidence = Evidence {
        secret: flags.seed.as_deref(),
        contest_file: contest_files.first().map(Path::new),
    };
    let bar = terminal::progress(0, "games");
    let verdict = audit::audit(
        folder,
        evidence,
        &flags.jobs.pool(),
        &terminal::growing(&bar),
    )?;
    drop(bar);

    let was_rerun = evidence.contest_file.is_some();
    let has_secret = was_rerun || evidence.secret.is_some();
    let name = text::one_line(&folder.to_string_lossy());
    let commitment = text::one_line(&verdict.commitment);
    if verdict.problem.is_none() {
        warn_of_limits(&verdict, was_rerun);
    }
    match &verdict.problem {
        problem if json => terminal::say_json(json!({
            "valid": problem.is_none(),
            "rerun": was_rerun,
            "problem": problem,
            "games": verdict.games,
            "taken_on_trust": verdict.trusted.unrepeatable
                + verdict.trusted.timed
                + verdict.trusted.unkept,
            "commitment": commitment,
            "commitment_checked": has_secret,
        })),
        Some(problem) => say!(
            "{BAD}{name} does not verify{BAD:#}: {}",
            text::one_line(problem)
        ),
        None => {
            let games = counted(verdict.games, "game");
            let again = if was_rerun {
                ", the entries play them again"
            } else {
                ""
            };
            say!(
                "{GOOD}{name} is a true contest{GOOD:#}: its {games} obey the rules{again}, and \
                 the standings follow."
            );
            if has_secret {
                say!("The seed and the rules give the commitment {commitment}");
            } else {
                say!(
                    "It claims the commitment {commitment}\nTo check that, give --seed or the contest file."
                );
            }
        }
    }
    Ok(Status::faulted_if(verdict.problem.is_some()))
}

fn warn_of_limits(verdict: &AuditResult, was_rerun: bool) {
    if let Some(engine) = verdict.other_engine.as_ref().filter(|_| was_rerun) {
        terminal::warn(&format!(
            "the contest is from engine {engine}, so moves are compared but not fuel"
        ));
    }
    if let Some(version) = verdict.earlier_version {
        note!("These are results of version {version}, and are checked by its way of scoring.");
    }
    if verdict.trusted.timed > 0 {
        terminal::warn(&format!(
            "Python's moves in {} obey the rules, but are taken on trust to be its own, since its \
             games may not repeat",
            counted(verdict.trusted.timed, "game")
        ));
    }
    if verdict.trusted.unrepeatable > 0 {
        terminal::warn(&format!(
            "the crash or watchdog fault in {} is taken on trust; `minos tournament` with \
             --retry-unrepeatable plays such games again",
            counted(verdict.trusted.unrepeatable, "game")
        ));
    }
    if verdict.trusted.unkept > 0 {
        terminal::warn(&format!(
            "the result of {} whose moves were too long to keep is taken on trust; give the \
             contest file to check it",
            counted(verdict.trusted.unkept, "game")
        ));
    }
}
