//! `minos sweep`

use super::compare::TestFlags;
use super::flags::name_and_value;
use super::practice::{self, PracticeFlags};
use super::standings::interval;
use super::terminal::{self, BOLD, DIM, Status};
use crate::contest::Candidate;
use crate::practice::compare::NEW;
use crate::practice::sweep::{self, Placing, SweepRanking};
use crate::practice::{Arena, Series, Verdict};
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
    let mut candidates: Vec<_> = sweep::combinations(&args.params)?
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
    let pool = args.practice.jobs.pool();
    let arena = args.practice.arena(&mut candidates, &swept, &pool)?;

    let bar = terminal::progress(args.games.into(), "games");
    let series = Series {
        is_out_of_time: &|| false,
        arena: &arena,
        candidates: &candidates,
        seed: &args.practice.seed,
        most: args.games,
    };
    let SweepRanking {
        placings: ranking,
        trials,
        is_exact,
        repeats,
    } = sweep::rank(&series, &pool, &|more| bar.inc(more))?;
    drop(bar);
    let winner = &ranking[0];
    let second = &ranking[1];
    let finalists = [second.candidate.clone(), winner.candidate.clone()];
    // The winner of a ranking is flattered by its luck, which fresh seeds do not repeat. An exact
    // ranking has no fresh game left to play.
    let mut last = None;
    if !is_exact {
        let seed = format!("fresh-{}", args.practice.seed);
        last = Some(
            args.test
                .compare(&arena, &finalists, &seed, repeats, &pool)?,
        );
    }
    let is_confirmed = last
        .as_ref()
        .is_some_and(|last| last.verdict == Verdict::Better);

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
        let confirmation = last.as_ref().map(|last| {
            let mut confirmation = args.test.to_json(last);
            confirmation["against"] = json!(second.candidate.params);
            confirmation["score"] = last.mean(NEW).into();
            confirmation
        });
        let order: Vec<_> = ranking.iter().map(|placing| placing.index).collect();
        terminal::say_json(json!({
            "game": arena.rules.kind().name,
            "games": trials.len(),
            "exact": is_exact.then(|| practice::trials_json(&arena, &trials, &order)),
            "settings": settings.collect::<Vec<_>>(),
            "winner": winner.candidate.params,
            "confirmed": is_confirmed,
            "confirmation": confirmation,
        }));
    } else if let Some(last) = &last {
        describe(&ranking, &arena, trials.len());
        say!(
            "\n{BOLD}On fresh seeds, the winner is {}confirmed{BOLD:#}",
            if is_confirmed { "" } else { "not " }
        );
        args.test.describe(last, &finalists.each_ref().map(label));
    } else {
        describe(&ranking, &arena, trials.len());
        say!("\n{BOLD}These rules hold no other game on which to confirm the winner.{BOLD:#}");
        let labels = [winner, second].map(|placing| label(placing.candidate));
        let shown = [(&*labels[0], winner.index), (&*labels[1], second.index)];
        practice::say_trials(&arena, &trials, &shown);
    }
    let later_faults = last.map_or(0, |last| last.faults(NEW));
    Ok(Status::faulted_if(winner.faults + later_faults > 0))
}

fn describe(ranking: &[Placing], arena: &Arena, games: usize) {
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
