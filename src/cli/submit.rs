//! `minos submit`

use super::diagnostic;
use super::kit;
use super::terminal::{self, BAD, GOOD, Status};
use crate::api::Plugin;
use crate::contest::entries::is_maps_alone;
use crate::referee::intake::{self, Node};
use crate::server::{Client, MapNote, SubmissionStatus};
use crate::text;
use anyhow::Result;
use serde_json::json;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  minos submit mine --to 'https://example.org/contest/enter?token=…'
  MINOS_TOKEN=… minos submit mine.lua --to https://example.org/contest

Exit status: 0 if it passed the check, 1 if it did not, 2 if it was refused or for bad usage or input.";

/// Send a strategy to a live contest, and wait for its check
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .lua, .rhai, .wasm, .wat or .py file, or a folder or zip with any maps in its maps/; or a map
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
    let given = Node::find(Path::new(&args.strategy))?;
    let maps = intake::maps_folders(&given).into_iter().next();
    let is_one_map = given.is_file()
        && !given.is_zip()
        && (given.has_suffix("json") || !intake::stray_maps(&given, None).is_empty());
    if is_one_map || is_maps_alone(&given) {
        let notes = client.hand_in_maps(maps.as_ref().unwrap_or(&given))?;
        match args.json {
            true => terminal::say_json(json!({"maps": notes})),
            false => describe_maps(&notes),
        }
        return Ok(Status::faulted_if(
            notes.iter().any(|note| note.reason.is_some()),
        ));
    }
    let mut plugin = Plugin::load(&args.strategy)?;
    if given.is_folder() || given.is_zip() {
        for stray in intake::stray_maps(&given, maps.as_ref()) {
            terminal::warn(&format!(
                "{} is not in the folder maps/, so it is not handed in as a map",
                stray.path.display()
            ));
        }
    }
    kit::warn_if_stale([&plugin]);
    let id = client.submit(&plugin, maps.as_ref())?;
    note!("The server has stored it. Waiting for its check…");
    let SubmissionStatus {
        id,
        number,
        state,
        fault,
        check,
        maps,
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
        terminal::say_json(
            json!({"id": id, "state": state, "fault": fault, "warnings": warnings, "maps": maps}),
        );
    } else if fault.is_some() {
        say!("{BAD}Submission #{number} failed its check{BAD:#}, and does not count.");
    } else {
        let site = text::one_line(&client.site);
        say!(
            "{GOOD}Submission #{number} passed its check.{GOOD:#} Its score will be at {site}/team"
        );
        warnings.iter().for_each(|warning| terminal::warn(warning));
    }
    if !args.json {
        describe_maps(&maps);
    }
    Ok(Status::faulted_if(fault.is_some()))
}

fn describe_maps(notes: &[MapNote]) {
    for MapNote { name, reason } in notes {
        let name = text::one_line(name);
        match reason {
            Some(reason) => say!(
                "{BAD}The map {name} is left out{BAD:#}: {}",
                text::one_line(reason)
            ),
            None => say!("{GOOD}The map {name} is handed in.{GOOD:#}"),
        }
    }
}
