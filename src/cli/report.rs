//! `minos report`

use super::contest_flags::JobFlags;
use super::terminal::{self, Status};
use crate::contest::served::Served;
use crate::contest::{Backlog, Results, audit, layout};
use crate::site::{DEFAULT_WORST, PacketSummary, Packets};
use crate::text::{self, counted};
use anyhow::{Result, bail};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos report results contest.toml --out packets
  minos report results contest.toml --out packets --worst 20

Exit status: 0 when the packets were written, 2 for bad usage or input.";

/// Write a private packet for each entry of a contest: its standing, faults, logs and worst games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A results folder, which is only read
    results: PathBuf,
    /// The contest file that the results were played from
    contest: PathBuf,
    /// The folder for the packets, outside the results
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// How many of an entry's worst games in each role to add to its faults
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WORST)]
    worst: usize,
    /// The secret seed, if the contest was played with another than the file's
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<String>,
    #[command(flatten)]
    jobs: JobFlags,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    layout::check_private(&args.out)?;
    let store = Results::new(&args.results).read()?;
    let mut contest = store.contest()?;
    let playable = audit::with_players(&contest, &store, &args.contest, args.seed.as_deref())?;
    let pool = args.jobs.pool();
    let backlog = Backlog::new(&contest, &[&store], None, false, &pool)?;
    if backlog.missing > 0 {
        let damage = backlog.damage(&contest).map(|damage| format!("; {damage}"));
        bail!(
            "{}: {} of {} are not played yet{}. Run the tournament again to finish",
            store.path().display(),
            backlog.missing,
            counted(contest.game_count(), "game"),
            damage.unwrap_or_default()
        );
    }
    if let Some(served) = Served::around(&args.results)? {
        contest.manifest.rejected.extend(served.cover.absent);
    }
    let packets = Packets {
        folder: &args.out,
        contest: &contest,
        playable: &playable,
        store: &store,
        worst: args.worst,
    };
    let bar = terminal::progress(0, "games");
    let written = packets.write(&pool, &terminal::growing(&bar))?;
    drop(bar);

    for packet in written.iter().filter(|packet| packet.differing > 0) {
        terminal::warn(&format!(
            "{} of {} went otherwise when played again; its packet says which",
            counted(packet.differing, "game"),
            text::one_line(&packet.entry)
        ));
    }
    for path in packets.leftovers(&written)? {
        terminal::warn(&format!(
            "{} is an earlier packet, of no entry in this contest",
            path.display()
        ));
    }
    if args.json {
        say_json(&written);
    } else {
        describe(&written);
    }
    Ok(Status::Done)
}

fn say_json(packets: &[PacketSummary]) {
    let object = |packet: &PacketSummary| {
        json!({
            "entry": packet.entry,
            "folder": packet.folder.to_string_lossy(),
            "rank": packet.rank,
            "faults": packet.faults,
            "games": packet.games,
            "differing": packet.differing,
        })
    };
    terminal::say_json(json!({"packets": packets.iter().map(object).collect::<Vec<_>>()}));
}

fn describe(packets: &[PacketSummary]) {
    let row = |packet: &PacketSummary| {
        vec![
            packet.rank.to_string(),
            packet.entry.clone(),
            packet.faults.to_string(),
            packet.games.to_string(),
            packet.folder.display().to_string(),
        ]
    };
    terminal::say_table(
        &[">Rank", "Entry", ">Faults", ">Games", "Packet"],
        packets.iter().map(row),
    );
    say!(
        "\n{}. Give each entrant only its own folder, which opens at index.html.",
        counted(packets.len(), "packet")
    );
}
