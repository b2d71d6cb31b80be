//! `minos sweep`

use super::compare::TestFlags;
use super::flags::name_and_value;
use super::practice::PracticeFlags;
use super::standings::interval;
use super::terminal::{self, BOLD, DIM, Status};
use crate::contest::Candidate;
use crate::practice::compare::NEW;
use crate::practice::sweep::{self, Placing};
use crate::practice::{Arena, Verdict};
use crate::text::{self, counted};
use anyhow::Result;
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  minos sweep explorer --param patience=1,4,16
  minos sweep mine.lua --param caution=1,2,4 --param depth=10,20 --contest contest.toml";

/// Rank a strategy's settings, and confirm the winner on fresh seeds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A strategy that calls param(NAME, fallback)
    strategy: String,
    /// The values to try, with commas; repeat it to try every combination
    #[arg(long = "param", value_name = "NAME=LIST", value_parser = name_and_value, required = true)]
    params: Vec<(String, String)>,
    /// How many games each setting plays before the best two meet on fresh seeds
    #[arg(
        long,
        value_name = "N",
        default_value_t = 40,
        value_parser = clap::value_parser!(u32).range(1..=100_000)
    )]
    games: u32,
    #[command(flatten)]
    test: TestFlags,
    #[command(flatten)]
    practice: PracticeFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let strategy = Candidate::load(&args.strategy)?;
    let with = |params| Candidate {
        params,
        ..strategy.clone()
    };
    let candidates: Vec<_> = sweep::combinations(&args.params)?
        .into_iter()
        .map(with)
        .collect();
    let swept: Vec<_> = args.params.iter().map(|(name, _)| name.as_str()).collect();
    for name in swept.iter().filter(|name| !strategy.mentions(name)) {
        terminal::warn(&format!(
            "{} never mentions `{name}`, so its values may change nothing",
            strategy.spec
        ));
    }
    let mut pool = args.practice.jobs.pool();
    let arena = args.practice.arena(&candidates[..1], &swept, &mut pool)?;

    let bar = terminal::progress(args.games.into(), "games");
    let trials = arena.trials(&args.practice.seed, args.games);
    let ranking = sweep::rank(&arena, &candidates, trials, &mut pool, &|more| {
        bar.inc(more)
    })?;
    drop(bar);
    // The winner of a ranking is flattered by its luck, which fresh seeds do not repeat.
    let winner = &ranking[0];
    let second = &ranking[1];
    let finalists = [second.candidate.clone(), winner.candidate.clone()];
    let last = args.test.compare(
        &arena,
        &finalists,
        &format!("fresh-{}", args.practice.seed),
        &mut pool,
    )?;
    let is_confirmed = last.verdict == Verdict::Better;

    if args.practice.json {
        let settings = ranking.iter().map(|placing| {
            json!({
                "rank": placing.score.rank,
                "params": placing.candidate.params,
                "score": placing.score.value,
                "score_interval": placing.score.interval,
                "faults": placing.faults,
            })
        });
        let mut confirmation = args.test.to_json(&last);
        confirmation["against"] = json!(second.candidate.params);
        confirmation["score"] = last.mean(NEW).into();
        terminal::say_json(json!({
            "game": arena.rules.kind().name,
            "games": args.games,
            "settings": settings.collect::<Vec<_>>(),
            "winner": winner.candidate.params,
            "confirmed": is_confirmed,
            "confirmation": confirmation,
        }));
    } else {
        describe(&ranking, &arena, args.games);
        say!(
            "\n{BOLD}On fresh seeds, the winner is {}confirmed{BOLD:#}",
            if is_confirmed { "" } else { "not " }
        );
        args.test.describe(&last, &finalists.each_ref().map(label));
    }
    Ok(Status::faulted_if(winner.faults + last.faults(NEW) > 0))
}

fn describe(ranking: &[Placing], arena: &Arena, games: u32) {
    let rows = ranking.iter().map(|placing| {
        vec![
            placing.score.rank.to_string(),
            label(placing.candidate),
            format!("{:.3}", placing.score.value),
            interval(&placing.score, 3),
            placing.faults.to_string(),
        ]
    });
    terminal::say_table(
        &[">Rank", "Setting", ">Score", "95% interval", ">Faults"],
        rows,
    );
    say!(
        "{DIM}{} for each setting. {}{DIM:#}",
        counted(games, "game"),
        arena.sparring.legend()
    );
    if let Some(Placing { candidate, .. }) = ranking.iter().find(|placing| placing.faults > 0) {
        let mut command = format!("minos check {}", text::shell_word(&candidate.spec));
        for (name, value) in &candidate.params {
            command += &format!(" --param {}", text::shell_word(&format!("{name}={value}")));
        }
        say!("To look into the faults: {}", text::one_line(&command));
    }
}

fn label(candidate: &Candidate) -> String {
    text::one_line(
        &candidate
            .params
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" "),
    )
}
