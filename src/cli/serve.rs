//! `minos serve`

use super::contest_flags::JobFlags;
use super::terminal::{self, Status};
use crate::server::{Orders, ProblemLog, Server};
use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const EXAMPLES: &str = "\
Examples:
  minos serve                                     The editor alone, in your own browser
  minos serve contest.toml                        Hold a contest, or go on with it after a stop
  minos serve contest.toml --listen 0.0.0.0:8080  The same, for the whole network
  minos serve contest.toml --amend \"More fuel\"    Go on under changed rules
  minos serve week-2.toml --next                  Begin the next contest, with the same teams";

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
    /// Go on under the file's changed rules, and tell everyone this reason
    #[arg(long, value_name = "REASON", requires = "contest", value_parser = reason)]
    amend: Option<String>,
    /// After a reveal, begin the next contest from this file, with the same teams
    #[arg(long, requires = "contest")]
    next: bool,
    #[command(flatten)]
    jobs: JobFlags,
}

fn reason(words: &str) -> Result<String, &'static str> {
    match words.trim() {
        "" => Err("give the reason, which everyone will see"),
        words => Ok(words.to_owned()),
    }
}

pub fn run(args: Args) -> Result<Status> {
    let workers = args.jobs.pool().size();
    let problems = ProblemLog::new(terminal::warn);
    let orders = Orders {
        amend: args.amend,
        next: args.next,
    };
    let server = match &args.contest {
        Some(file) => {
            Server::for_contest(file, &orders, &args.data, &args.listen, workers, problems)?
        }
        None => Server::playground(&args.listen, workers, problems)?,
    };
    if let Some(roster) = &server.roster {
        note!("The roster has {roster}.");
    }
    let site = format!("http://{}", server.address);
    let mut lines = vec![format!("Listening on {site}")];
    if let Some(link) = &server.staff_link {
        lines.push(format!("Staff's private link: {site}/{link}"));
    }
    if let Some(code) = &server.join_code {
        let code = utf8_percent_encode(code, NON_ALPHANUMERIC);
        lines.push(format!("Teams join at: {site}/?code={code}"));
    }
    announce_and_run(server, &lines)
}

pub fn announce_and_run(server: Server, lines: &[String]) -> Result<Status> {
    let should_stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, should_stop.clone())?;
    }
    // One write, so that a reader who stops after the first line does not end the server.
    say!("{}", lines.join("\n"));
    server.run(&|| should_stop.load(Relaxed))?;
    Ok(Status::Done)
}
