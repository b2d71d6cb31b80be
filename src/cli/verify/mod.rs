//! `minos verify`

mod rerun;
mod results;

use super::terminal::{self, BAD, GOOD, Status};
use crate::replay::Replay;
use crate::text;
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos verify game.minos                  Check the moves against the rules
  minos verify game.minos mine.lua         Also play the strategy again
  minos verify duel.minos a.lua b.rhai     The same for a duel, with the players in its order
  minos verify race.minos a.lua b.lua      Check the keepers of a game that people ran
  minos verify results                     Check every game of a contest, and its standings
  minos verify results contest.toml        Also check the commitment, and play every game again

Exit status: 0 for a true replay, 1 for an untrue one, 2 for a file that is cut, edited or newer.";

/// Check that a replay or a contest obeys the rules, and that given plugins play it again
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file written by --replay, or a results folder
    file: PathBuf,
    /// The strategies or players, or the contest file, to play them again
    #[arg(value_name = "PLUGIN")]
    plugins: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contest: results::Flags,
}

pub fn run(args: Args) -> Result<Status> {
    if args.file.is_dir() {
        return results::run(&args.file, &args.plugins, &args.contest, args.json);
    }
    ensure!(
        args.contest.seed.is_none(),
        "--seed is for a contest's results folder"
    );
    let replay = Replay::load(&args.file)?;
    let broken_rule = replay.verify().err().map(|error| error.to_string());
    let rerun = broken_rule.is_none() && !args.plugins.is_empty();
    let difference = if rerun {
        rerun::compare(&replay, &args.plugins)?
    } else {
        None
    };
    let turn = difference.as_ref().and_then(|difference| difference.turn);
    let problem = broken_rule.or(difference.map(|difference| difference.message));
    let is_by_hand = matches!(&replay, Replay::Dynalab(duel) if duel.is_by_hand());
    let file = text::one_line(&args.file.display().to_string());
    match &problem {
        _ if args.json => terminal::say_json(
            json!({"valid": problem.is_none(), "rerun": rerun, "by_hand": is_by_hand, "problem": problem, "turn": turn}),
        ),
        Some(problem) => say!(
            "{BAD}{file} does not verify{BAD:#}: {}",
            text::printable(problem)
        ),
        None => {
            let again = match (rerun, is_by_hand) {
                (false, _) => "",
                (true, false) => ", and the plugins play it again",
                (true, true) => {
                    ", and the walls follow those keepers. The routes were a person's, or a stepping program's, so they are not played again"
                }
            };
            say!("{GOOD}{file} is a true replay{GOOD:#}: every move obeys the rules{again}.");
        }
    }
    Ok(Status::faulted_if(problem.is_some()))
}
