//! `minos rerun`

use super::debugger::BreakFlag;
use super::flags::OutputFlags;
use super::terminal::{self, BAD, BOLD, DIM, GOOD, Status, WARN};
use super::watch::{self, Figures};
use super::{duel, run};
use crate::api::Plugin;
use crate::contest::{Appeal, Rematch};
use crate::referee::difference::Difference;
use crate::referee::rematch::ReadyGame;
use crate::referee::{Player, Worker};
use crate::replay::Replay;
use crate::text::{self, counted};
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos rerun results 0000003-9f2c --view      Watch a game as the contest played it
  minos rerun results 9f2c41 mine.lua          Play it again, with your logs, and compare
  minos rerun results 9f2c41 mine.lua --watch  Play it again at every save
  minos rerun game.minos mine.lua --break 200  Play a replay's game again, and look inside on turn 200

Exit status: 0 when the game was played out, 1 when a plugin faulted in it, 2 for bad usage or input.";

/// Show one game of a contest or a replay, or play it again with a strategy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A results folder, which is only read, or a replay
    results: PathBuf,
    /// A game's key from games.csv, or the start of it or of its hash. A replay needs none, unless it
    /// has several games: then it is the game's number
    key: Option<String>,
    /// What plays it again; in Dynalab, one side or RUNNER+KEEPER
    strategy: Option<String>,
    /// In Dynalab, the side that the strategy takes: runner or keeper [default: the
    /// one that it had]
    #[arg(long)]
    role: Option<String>,
    /// For Python: the contest file, for its interpreter and its `path`
    #[arg(long, value_name = "FILE")]
    contest: Option<PathBuf>,
    /// In Dynalab, draw every turn's grid
    #[arg(long, conflicts_with = "json")]
    show: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    stop: BreakFlag,
}

/// Finds the game. Where a replay needs no number, the word after it is the strategy.
fn open(args: &mut Args) -> Result<Appeal> {
    if !args.results.is_file() {
        let key = args
            .key
            .as_ref()
            .context("give a game's key from games.csv, after the results folder")?;
        return Ok(Appeal::open(&args.results, key)?);
    }
    let number = args.key.as_ref().and_then(|word| word.parse().ok());
    if number.is_none() {
        ensure!(
            args.strategy.is_none(),
            "after a replay, give a game's number or nothing, and then one strategy"
        );
        args.strategy = args.key.take();
    }
    Ok(Appeal::of_replay(&args.results, number)?)
}

pub fn run(mut args: Args) -> Result<Status> {
    args.output.check()?;
    let appeal = open(&mut args)?;
    let output = &args.output;
    let plays = output.profile
        || output.watch
        || args.stop.is_given()
        || args.role.is_some()
        || args.contest.is_some();
    ensure!(
        args.strategy.is_some() || !plays,
        "--profile, --watch, --break, --role and --contest need a STRATEGY to play the game again"
    );
    if !args.output.json {
        let title = text::one_line(&appeal.title);
        let key = if args.results.is_file() {
            ""
        } else {
            &appeal.key
        };
        say!("{BOLD}{title}{BOLD:#}  {DIM}{key}{DIM:#}");
    }
    if let Some(other) = &appeal.shared_with {
        note!("This is also the game of {}.", text::one_line(other));
    }
    let Some(strategy) = &args.strategy else {
        return show_stored(&appeal, &args);
    };
    if let Some(engine) = appeal.other_engine() {
        terminal::warn(&format!(
            "the game is from engine {engine}, so moves are compared but not fuel"
        ));
    }
    let inputs = Player::splits(strategy)
        .flatten()
        .chain([strategy.as_str()]);
    let inputs = inputs.map(PathBuf::from).collect();
    watch::once_or_on_save(args.output.watch, inputs, |worker| {
        let mut given = match appeal.kind.roles {
            [_] => Player::new(Plugin::load(strategy)?),
            _ => Player::load(strategy)?,
        };
        if let Some(warning) = appeal.admit(&mut given, args.contest.as_deref())? {
            terminal::warn(&warning);
        }
        let rematch = appeal.rematch(&given, args.role.as_deref())?;
        play(&appeal, rematch, &args, worker)
    })
}

fn show_stored(appeal: &Appeal, args: &Args) -> Result<Status> {
    let keys = json_keys(appeal, None, None);
    let (status, _) = match &appeal.replay {
        Some(Replay::Timing(replay)) => run::show_recorded(replay, &args.output, keys)?,
        Some(Replay::Dynalab(replay)) => {
            duel::single::show_recorded(replay, args.show, &args.output, keys)?
        }
        None => {
            let summary = appeal.summary().context("nothing of the game was kept")?;
            bail!(
                "the moves of this game ({}, after {}) were too long to keep; give its strategy to \
                 play it again",
                summary.outcome.word,
                counted(summary.turns, "turn")
            )
        }
    };
    Ok(status)
}

fn play(
    appeal: &Appeal,
    rematch: Rematch,
    args: &Args,
    worker: &mut Worker,
) -> Result<(Status, Figures)> {
    for (origin, entry) in &rematch.changed {
        terminal::warn(&format!(
            "{origin} differs in content from what {entry} played with"
        ));
    }
    let stand_in = rematch.stand_in;
    let mut difference = None;
    let mut compare = |again: Replay| {
        difference = appeal.difference(&again);
        json_keys(appeal, Some(&difference), stand_in)
    };
    let result = match rematch.game {
        ReadyGame::Timing(mut game) => {
            game.profile = args.output.profile;
            let debugger = args.stop.debugger([&game.walker].into_iter())?;
            run::play(&game, &args.output, debugger, worker, |again| {
                compare(again.clone().into())
            })?
        }
        ReadyGame::Dynalab(mut game) => {
            game.profile = args.output.profile;
            let mut debugger = args
                .stop
                .debugger([&game.runner, &game.keeper].into_iter())?;
            debugger.lead_through(&game, "")?;
            debugger.warn_if_never_stopped();
            duel::single::play(
                &game,
                rematch.players,
                args.show,
                &args.output,
                worker,
                |again| compare(again.clone().into()),
            )?
        }
    };
    if !args.output.json {
        let whose = if appeal.summary().is_some() {
            "the contest's"
        } else {
            "the replay's"
        };
        say_verdict(difference.as_ref(), whose);
    }
    if let Some(role) = stand_in {
        terminal::warn(&format!(
            "the {role}'s code is not public, so its stored moves stood in. That cannot show \
             whether its code makes those moves, nor how it would answer other play; once they run \
             out, it does nothing"
        ));
    }
    if appeal.replay.is_none() {
        terminal::warn("the stored moves were too long to keep, so only the result is compared");
    }
    if appeal.is_timed() {
        terminal::warn(
            "Python played in the stored game, so its fuel is not compared, and its moves may not \
             repeat",
        );
    }
    if !appeal.is_repeatable {
        terminal::warn(
            "the stored game ended in a crash or a watchdog, which depends on the machine",
        );
    }
    Ok(result)
}

fn say_verdict(difference: Option<&Difference>, whose: &str) {
    let Some(difference) = difference else {
        return say!("{GOOD}This is the same game{GOOD:#} as {whose}.");
    };
    let message = text::one_line(&difference.message);
    if difference.is_only_in_fuel {
        say!("{WARN}These are {whose} moves, with other fuel{WARN:#}: {message}");
    } else {
        say!("{BAD}This is not {whose} game{BAD:#}: {message}");
    }
}

/// What is added to the JSON of `run` or `duel`. `compared` is what a second playing found, if
/// there was one.
fn json_keys(
    appeal: &Appeal,
    compared: Option<&Option<Difference>>,
    stand_in: Option<&str>,
) -> Value {
    let has_same_moves = |difference: &Option<Difference>| {
        difference
            .as_ref()
            .is_none_or(|found| found.is_only_in_fuel)
    };
    let difference = compared.and_then(Option::as_ref);
    json!({
        "key": appeal.key,
        "stored_digest": appeal.digest,
        "rerun": compared.is_some(),
        "same": compared.map(Option::is_none),
        "same_moves": compared.map(has_same_moves),
        "difference": difference.map(|found| json!({"turn": found.turn, "message": found.message})),
        "stand_in": stand_in,
    })
}
