//! `minos submit`

use super::diagnostic;
use super::kit;
use super::terminal::{self, BAD, GOOD, Status};
use crate::api::Plugin;
use crate::server::{Client, SubmissionStatus};
use crate::text;
use anyhow::Result;
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  minos submit mine --to 'https://example.org/contest/enter?token=…'
  MINOS_TOKEN=… minos submit mine.lua --to https://example.org/contest

Exit status: 0 if it passed the check, 1 if it did not, 2 if it was refused or for bad usage or input.";

/// Send a strategy to a live contest, and wait for its check
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .lua, .rhai, .wasm, .wat or .py file, a folder or a zip
    strategy: String,
    /// The contest's address, or your team's link, which needs no token
    #[arg(long, value_name = "URL")]
    to: String,
    /// Your team's token [default: MINOS_TOKEN]
    #[arg(long)]
    token: Option<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let token = args.token.or_else(|| std::env::var("MINOS_TOKEN").ok());
    let client = Client::new(&args.to, token)?;
    let mut plugin = Plugin::load(&args.strategy)?;
    kit::warn_if_stale([&plugin]);
    let id = client.submit(&plugin)?;
    note!("The server has stored it. Waiting for its check…");
    let SubmissionStatus {
        id,
        number,
        state,
        fault,
        check,
        ..
    } = client.wait_for_check(id)?;
    if let Some(found) = &fault {
        // The server names files as they are inside the plugin.
        plugin.origin = plugin.language().main_file().to_owned();
        let command = format!("minos check {}", text::shell_path(&args.strategy));
        diagnostic::show(&found.fault, [&plugin], &command);
    }
    let warnings = check.map(|check| check.warnings).unwrap_or_default();
    if args.json {
        terminal::say_json(json!({"id": id, "state": state, "fault": fault, "warnings": warnings}));
    } else if fault.is_some() {
        say!("{BAD}Submission #{number} failed its check{BAD:#}, and does not count.");
    } else {
        let site = text::one_line(&client.site);
        say!(
            "{GOOD}Submission #{number} passed its check.{GOOD:#} Its score will be at {site}/team"
        );
        warnings.iter().for_each(|warning| terminal::warn(warning));
    }
    Ok(Status::faulted_if(fault.is_some()))
}
