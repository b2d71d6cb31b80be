//! `minos backup`

use super::terminal::{self, Status};
use crate::{server, text};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos backup contest-data backups/monday              Copy it, even while its server runs
  minos serve contest.toml --data backups/monday        Go on from the copy

Exit status: 0 when the copy is whole, 2 for bad usage or input.";

/// Copy a server's data folder, whole and as it is at one moment
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The server's --data
    #[arg(value_name = "DIR")]
    data: PathBuf,
    /// A new folder for the copy
    out: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let bytes = server::back_up(&args.data, &args.out)?;
    let folder = args.out.to_string_lossy();
    if args.json {
        terminal::say_json(json!({"folder": folder, "bytes": bytes}));
    } else {
        let size = indicatif::HumanBytes(bytes);
        say!(
            "Wrote {} ({size}). It holds every team's source, so keep it private.",
            text::one_line(&folder)
        );
    }
    Ok(Status::Done)
}
