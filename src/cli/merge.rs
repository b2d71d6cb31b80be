//! `minos merge`

use super::contest_flags::JobFlags;
use super::standings::{ReportFlags, Waiting, conclude};
use super::terminal::Status;
use crate::contest::{Backlog, Outcome, Results, Standings, slurm};
use crate::text::counted;
use anyhow::{Result, bail};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos merge results                   Shards that were played with --out results
  minos merge first second --out all    Folders or stores from several machines";

/// Join a contest's shards, and write its standings and site
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Results folders, or store files
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The results folder [default: the source, if that is one folder; or else results]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let folder = match (args.out, &args.sources[..]) {
        (Some(out), _) => out,
        (None, [only]) if only.is_dir() => only.clone(),
        (None, _) => "results".into(),
    };
    let results = Results::new(&folder);
    let (store, contest, shard_count) = results.merge(&args.sources)?;
    let pool = args.jobs.pool();
    let backlog = Backlog::new(&contest, &[&store], None, false, &pool)?;
    if backlog.missing > 0 {
        let shards = |count| {
            format!(
                " (shards {} of {count})",
                slurm::ranges(&backlog.shards(&contest, count))
            )
        };
        bail!(
            "{} of {} are not played yet{}{}. The rest are saved in {}: run the tournament again \
             to finish",
            backlog.missing,
            counted(contest.game_count(), "game"),
            shard_count.map(shards).unwrap_or_default(),
            backlog
                .damage(&contest)
                .map(|damage| format!("; {damage}"))
                .unwrap_or_default(),
            store.path().display()
        );
    }
    let standings = Standings::new(&contest, &store)?;
    Waiting::new(&pool).publish(&args.report, &folder, (&contest, &store, &standings))?;
    let outcome = Outcome {
        games: contest.game_count(),
        contest,
        standings,
        played: 0,
        reused: backlog.stored,
        unfinished: Vec::new(),
        twins: Vec::new(),
    };
    conclude(&outcome, &folder, args.report.json);
    Ok(Status::Done)
}
