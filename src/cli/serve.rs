//! `minos serve`

use super::contest_flags::JobFlags;
use super::terminal::{self, Status};
use crate::server::{ProblemLog, Server};
use anyhow::Result;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos serve                                     The editor alone, in your own browser
  minos serve contest.toml                        Hold a contest, or go on with it after a stop
  minos serve contest.toml --listen 0.0.0.0:8080  The same, for the whole network";

/// Hold a live contest that people enter from a browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A contest file, whose entries are the house players [default: none, for a playground]
    contest: Option<PathBuf>,
    /// The folder for the teams, their submissions, the ladder and the final
    #[arg(
        long,
        value_name = "FOLDER",
        default_value = "contest-data",
        requires = "contest"
    )]
    data: PathBuf,
    /// The address and the port; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    jobs: JobFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let workers = args.jobs.pool().size();
    let problems = ProblemLog::new(terminal::warn);
    let server = match &args.contest {
        Some(file) => Server::for_contest(file, &args.data, &args.listen, workers, problems)?,
        None => Server::playground(&args.listen, workers, problems)?,
    };
    // One write, so that a reader who stops after the first line does not end the server.
    let site = format!("http://{}", server.address);
    match &server.staff_link {
        Some(link) => say!("Listening on {site}\nStaff's private link: {site}/{link}"),
        None => say!("Listening on {site}"),
    }
    match server.run()? {}
}
