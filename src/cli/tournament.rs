//! `minos tournament`

use super::contest_flags::{GameFlags, JobFlags};
use super::entry_list;
use super::flags::ParamFlags;
use super::kit;
use super::standings::{ReportFlags, Waiting, conclude};
use super::terminal::{self, Status};
use crate::contest::slurm::{self, ArrayRequest, Cluster};
use crate::contest::{
    Backlog, Contest, Draft, Field, Publish, Results, Shard, Sitting, SittingOptions, is_guessable,
};
use crate::referee::Player;
use crate::setting::read;
use crate::text::{self, counted};
use anyhow::{Result, anyhow, bail, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  minos tournament greedy explorer mine.lua       Rank strategies under default rules
  minos tournament submissions.zip --list         Show who is in an export, and what is left out
  minos tournament contest.toml --commit          Print the hash to publish beforehand
  minos tournament contest.toml --out results     Play, or go on after a stop or a changed entry
  minos tournament contest.toml --slurm 50 -- --time=2:00:00 --cpus-per-task=8

Exit status: 0 when the contest was played out, whatever the entries did; 2 for bad usage or input.";

/// Rank many strategies in a contest that can be resumed and audited
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A contest file (.toml); or entries: files, folders or zips of entries, globs, built-ins
    /// or RUNNER+KEEPER
    #[arg(value_name = "CONTEST|ENTRY", required = true)]
    inputs: Vec<String>,
    /// The folder for the store, the tables and the site
    #[arg(short, long, value_name = "FOLDER", default_value = "results")]
    out: PathBuf,
    /// The secret from which every map and random number comes [default: 0]
    #[arg(short, long, allow_negative_numbers = true, conflicts_with = "slurm")]
    seed: Option<String>,
    #[command(flatten)]
    params: ParamFlags,
    /// Put logs, source or both in the results, with commas
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    publish: Vec<String>,
    /// Only print the hash of the secret seed and the rules
    #[arg(long, conflicts_with_all = ["shard", "slurm"])]
    commit: bool,
    /// Only show the entries that are found, and the files that are left out
    #[arg(long, conflicts_with_all = ["commit", "shard", "slurm"])]
    list: bool,
    /// Play again the games that ended in a crash or a watchdog, which the machine may have caused
    #[arg(long)]
    retry_unrepeatable: bool,
    /// Leave an entry unfinished, to be resumed, once it has had this much CPU time: 90s, 20m, 2h
    #[arg(long, value_name = "TIME", value_parser = read::duration)]
    entry_time: Option<Duration>,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
    /// Play only the Ith of N parts, for `minos merge`
    #[arg(long, value_name = "I/N", help_heading = "Several machines")]
    shard: Option<Shard>,
    /// Submit the unplayed games to Slurm as N shards and a merge
    #[arg(
        long,
        value_name = "N",
        help_heading = "Several machines",
        conflicts_with = "shard"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    slurm: Option<u32>,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH OPTION", requires = "slurm")]
    sbatch: Vec<String>,
    #[command(flatten)]
    games: GameFlags<true>,
}

pub fn run(args: Args) -> Result<Status> {
    let mut draft = draft(&args)?;
    if args.list {
        entry_list::show(&draft.intake()?, args.report.json);
        return Ok(Status::Done);
    }
    // The short form with no seed is only a quick ranking, which keeps no secret.
    let is_meant_to_be_secret = draft.file.is_some() || args.seed.is_some() || args.commit;
    if is_meant_to_be_secret && is_guessable(&draft.seed) {
        terminal::warn(
            "the seed is short enough to guess, which would reveal the maps: for a real contest, \
             use 20 or more random characters",
        );
    }
    // A commitment is made before there are entries.
    let field = if args.commit && draft.file.is_some() {
        Field::default()
    } else {
        draft.field()?
    };
    args.games.apply(&mut draft, None, &field.players)?;
    if args.commit {
        let rules = draft.rulebook()?;
        for warning in rules.format.warnings() {
            terminal::warn(&warning);
        }
        let commitment = rules.commitment(&draft.seed);
        if args.report.json {
            terminal::say_json(json!({"commitment": commitment}))
        } else {
            say!("{commitment}")
        }
        return Ok(Status::Done);
    }
    if let [only] = &field.players[..]
        && only.plugin_in(0).sources().len() > 1
    {
        let name = &only.name;
        terminal::warn(&format!(
            "{name} is read as one entry of several files; if each file in it is one, give `{name}/*`"
        ));
    }
    entry_list::note_left_out(&field.left_out);
    let players = field.players.iter();
    kit::warn_if_stale(players.flat_map(Player::plugins));
    let entries_with_maps = field.maps.len();
    let contest = draft.contest(field)?;
    if entries_with_maps > 0
        && contest.rules.format.map_rules().is_some()
        && contest.rules.team_maps().is_none()
    {
        note!(
            "The folders of maps in {entries_with_maps} of the entries are left out, since team_maps is 0."
        );
    }
    play(&args, &contest)?;
    Ok(Status::Done)
}

fn draft(args: &Args) -> Result<Draft> {
    let is_contest = |input: &&String| {
        Path::new(input)
            .extension()
            .is_some_and(|suffix| suffix.eq_ignore_ascii_case("toml"))
    };
    let mut draft = match (args.inputs.iter().find(is_contest), args.inputs.len()) {
        (Some(file), 1) => Draft::read(Path::new(file))?,
        (Some(file), _) => {
            bail!("give either a contest file or entries; {file} names its own entries")
        }
        (None, _) => {
            let mut draft = Draft::default();
            draft.entries.patterns.clone_from(&args.inputs);
            draft
        }
    };
    if let Some(seed) = &args.seed {
        draft.seed.clone_from(seed);
    }
    draft.conditions.params.extend(args.params.values());
    draft.results = Some(args.out.clone());
    if !args.publish.is_empty() {
        draft.publish =
            Publish::from_words(&args.publish).map_err(|cause| anyhow!("--publish: {cause}"))?;
    }
    Ok(draft)
}

fn play(args: &Args, contest: &Contest) -> Result<()> {
    if let Some(cluster) = args.slurm.and_then(|_| Cluster::new(&args.out).ok()) {
        let jobs = Vec::from_iter(cluster.active_jobs()?).join(" ");
        ensure!(
            jobs.is_empty(),
            "Slurm still has jobs for this folder; wait for them, or run `scancel {jobs}`"
        );
    }
    let options = SittingOptions {
        shard: args.shard,
        retries_unrepeatable: args.retry_unrepeatable,
        entry_time: args.entry_time,
    };
    let pool = args.jobs.pool();
    let waiting = Waiting::new(&pool);
    let mut sitting = Sitting::open(contest, &Results::new(&args.out), options, &pool, &waiting)?;
    waiting.expect_games(sitting.backlog.missing);
    match (args.shard, args.slurm) {
        (Some(shard), _) => {
            sitting.play_shard()?;
            waiting.finish();
            describe_shard(args, &sitting, shard);
        }
        (_, Some(count)) if sitting.backlog.missing > 0 => {
            // The shards read the store to see what is left.
            drop(sitting.store);
            waiting.finish();
            submit(args, contest, &sitting.backlog, count)?;
        }
        _ => {
            let outcome = sitting.play(&|part, store, standings| {
                waiting.publish(&args.report, &args.out, (part, store, standings))
            })?;
            waiting.finish();
            conclude(&outcome, &args.out, args.report.json);
        }
    }
    Ok(())
}

fn describe_shard(args: &Args, sitting: &Sitting, shard: Shard) {
    let played = sitting.played;
    let reused = sitting.backlog.stored;
    let left = sitting.backlog.missing;
    if left > 0 {
        terminal::warn(&format!(
            "--entry-time left {} unplayed; run the same command to go on",
            counted(left, "game")
        ));
    }
    if args.report.json {
        terminal::say_json(json!({"shard": shard.to_string(), "played": played, "reused": reused}));
    } else {
        let folder = text::one_line(&text::shell_word(&args.out.to_string_lossy()));
        say!(
            "Shard {shard}: {played} played, {reused} reused. When all shards are done, run `minos \
             merge {folder}`."
        );
    }
}

/// This process's own arguments, without `--slurm` and the options for sbatch.
fn shard_arguments() -> Vec<String> {
    let mut own = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .take_while(|word| word != "--");
    let mut kept = Vec::new();
    while let Some(word) = own.next() {
        if word == "--slurm" {
            own.next();
        } else if !word.starts_with("--slurm=") {
            kept.push(word);
        }
    }
    kept
}

fn submit(args: &Args, contest: &Contest, backlog: &Backlog, count: u32) -> Result<()> {
    let out = args.out.to_string_lossy().into_owned();
    let merge_arguments = vec![
        "merge".into(),
        format!("--replays={}", args.report.replays),
        "--".into(),
        out,
    ];
    let shards = backlog.shards(contest, count);
    let request = ArrayRequest {
        count,
        shards: &shards,
        shard_arguments: shard_arguments(),
        merge_arguments,
        sbatch_options: &args.sbatch,
    };
    let [array, merge] = Cluster::new(&args.out)?.submit(request)?;
    if args.report.json {
        let jobs = json!({"shards": shards, "array_job": array, "merge_job": merge});
        terminal::say_json(json!({
            "played": 0,
            "reused": backlog.stored,
            "submitted": backlog.missing,
            "slurm": jobs,
        }));
    } else {
        let games = counted(backlog.missing, "game");
        let shards = slurm::ranges(&shards);
        say!(
            "Submitted {games} as job {array} (shards {shards} of {count}), and the merge as job \
             {merge}."
        );
        let logs = text::one_line(&args.out.join("slurm").to_string_lossy());
        say!(
            "Logs go to {logs}. When the jobs end, the same command shows the standings or submits \
             what is missing."
        );
    }
    Ok(())
}
