//! `minos compare`

use super::bench::DEFAULT_SEEDS;
use super::flags::ParamFlags;
use super::practice::{self, PracticeFlags};
use super::study::StudyFlags;
use super::terminal::{self, BAD, BOLD, DIM, GOOD, Status, WARN};
use crate::contest::Candidate;
use crate::practice::compare::{self, NEW, OLD, VersionComparison};
use crate::practice::{Arena, PlayedTrial, Repeats, Series, Verdict};
use crate::referee::Pool;
use crate::text::{self, counted};
use anyhow::Result;
use serde_json::{Value, json};

const EXAMPLES: &str = "\
Examples:
  minos compare old.lua new.lua
  minos compare old.lua new.lua --contest contest.toml --pairs 1000
  minos compare naive sleuth --against odds+life

Exit status: 0 whatever the verdict, 1 if NEW faulted, 2 for bad usage or input.";

/// Is the new version better? Plays both on the same games until that is clear
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The strategy to beat
    old: String,
    /// The strategy on trial
    new: String,
    #[command(flatten)]
    test: TestFlags,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    practice: PracticeFlags,
}

#[derive(clap::Args)]
pub struct TestFlags {
    /// The most pairs of games to play before giving up
    #[arg(
        long,
        value_name = "N",
        default_value_t = compare::DEFAULT_PAIRS,
        value_parser = clap::value_parser!(u32).range(1..=100_000)
    )]
    pairs: u32,
    /// The chance of calling two equally good strategies different
    #[arg(long, value_name = "P", default_value_t = compare::DEFAULT_ALPHA, value_parser = small_chance)]
    alpha: f64,
}

fn small_chance(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|chance| (1e-9..=0.5).contains(chance))
        .ok_or_else(|| "it must be above 0, and at most 0.5".into())
}

impl TestFlags {
    pub fn compare(
        &self,
        arena: &Arena,
        candidates: &[Candidate; 2],
        seed: &str,
        repeats: Repeats,
        pool: &Pool,
    ) -> Result<VersionComparison> {
        let bar = terminal::progress(self.pairs.into(), "pairs");
        let series = Series {
            arena,
            candidates,
            seed,
            most: self.pairs,
            is_out_of_time: &|| false,
        };
        Ok(compare::compare(
            &series,
            self.alpha,
            repeats,
            pool,
            &|more| bar.inc(more),
        )?)
    }

    pub fn to_json(&self, comparison: &VersionComparison) -> Value {
        let [wins, losses, ties] = comparison.tally();
        json!({
            "verdict": comparison.verdict,
            "pairs": comparison.pairs.len(),
            "difference": comparison.mean(NEW) - comparison.mean(OLD),
            "difference_interval": comparison.interval,
            "alpha": self.alpha,
            "wins": wins,
            "losses": losses,
            "ties": ties,
        })
    }

    pub fn describe(&self, comparison: &VersionComparison, [old_name, new_name]: &[String; 2]) {
        let old = comparison.mean(OLD);
        let new = comparison.mean(NEW);
        let [low, high] = comparison.interval;
        let [wins, losses, ties] = comparison.tally();
        let pairs = counted(comparison.pairs.len(), "pair");
        match comparison.verdict {
            _ if comparison.is_exact => {
                say!("{BOLD}These rules hold only {pairs} of games.{BOLD:#}")
            }
            Verdict::Better => {
                say!("{GOOD}{new_name} is better than {old_name}{GOOD:#}, after {pairs} of games.")
            }
            Verdict::Worse => {
                say!("{BAD}{new_name} is worse than {old_name}{BAD:#}, after {pairs} of games.")
            }
            Verdict::Undecided if wins + losses == 0 => {
                say!("{BOLD}No difference{BOLD:#}: the scores were equal in {pairs} of games.")
            }
            Verdict::Undecided => {
                say!("{WARN}Undecided{WARN:#} after {pairs} of games; more --pairs may tell.")
            }
        }
        let confidence = ((1.0 - self.alpha) * 1e9).round() / 1e7;
        say!("  {DIM}scores{DIM:#}      {new:.3} for {new_name}, {old:.3} for {old_name}");
        let certainty = match comparison.is_exact {
            true => "exact".to_owned(),
            false => format!("{confidence}% interval {low:+.3} to {high:+.3}"),
        };
        say!("  {DIM}difference{DIM:#}  {:+.3} ({certainty})", new - old);
        say!("  {DIM}pairs{DIM:#}       {wins} better, {losses} worse, {ties} equal");
    }
}

pub fn run(args: Args) -> Result<Status> {
    let load = |spec: &str| {
        Candidate::load(spec).map(|candidate| Candidate {
            params: args.params.values(),
            ..candidate
        })
    };
    let mut versions = [load(&args.old)?, load(&args.new)?];
    let pool = args.practice.jobs.pool();
    let arena = args.practice.arena(&mut versions, &[], &pool)?;
    args.study.check(&arena.rules)?;
    let comparison = args.test.compare(
        &arena,
        &versions,
        &args.practice.seed,
        Repeats::default(),
        &pool,
    )?;
    let findings = args
        .study
        .study(&arena.rules, &versions, &args.practice, DEFAULT_SEEDS)?;
    if args.practice.json {
        let mut object = to_json(&args.test, &comparison, &arena, &versions);
        findings.add_to(&mut object);
        terminal::say_json(object);
    } else {
        describe(&args.test, &comparison, &arena, &versions);
        findings.show();
    }
    Ok(Status::faulted_if(comparison.faults(NEW) > 0))
}

fn to_json(
    test: &TestFlags,
    comparison: &VersionComparison,
    arena: &Arena,
    versions: &[Candidate; 2],
) -> Value {
    let regression = |pair: &PlayedTrial| {
        let side = |version: usize| {
            let attempt = &pair.attempts[version];
            let command = arena.command(&pair.trial, &versions[version]);
            json!({"score": attempt.score, "ending": attempt.ending, "command": command})
        };
        json!({
            "seed": pair.trial.seed,
            "difference": pair.gain(),
            "old": side(OLD),
            "new": side(NEW),
        })
    };
    let mut object = test.to_json(comparison);
    object["game"] = arena.rules.kind().name.into();
    object["exact"] = match comparison.is_exact {
        true => practice::trials_json(arena, &comparison.pairs, &[OLD, NEW]),
        false => Value::Null,
    };
    object["regressions"] = comparison
        .regressions()
        .into_iter()
        .map(regression)
        .collect();
    for (version, key) in [(OLD, "old"), (NEW, "new")] {
        object[key] = json!({
            "strategy": versions[version].spec,
            "score": comparison.mean(version),
            "faults": comparison.faults(version),
        });
    }
    object
}

fn describe(
    test: &TestFlags,
    comparison: &VersionComparison,
    arena: &Arena,
    versions: &[Candidate; 2],
) {
    let names = versions
        .each_ref()
        .map(|version| text::one_line(&version.spec));
    test.describe(comparison, &names);
    for version in [OLD, NEW] {
        if comparison.faults(version) == 0 {
            continue;
        }
        let pairs = counted(comparison.faults(version), "pair");
        say!(
            "  {DIM}faults{DIM:#}      {} faulted in {pairs}; `minos check` shows why",
            names[version]
        );
    }
    if comparison.is_exact {
        say!("");
        let shown = [OLD, NEW].map(|version| (names[version].as_str(), version));
        practice::say_trials(arena, &comparison.pairs, &shown);
    }
    say!("{DIM}{}{DIM:#}", arena.sparring.legend());
    for (index, pair) in comparison.regressions().into_iter().enumerate() {
        if index == 0 {
            say!("\n{BOLD}Worst regressions{BOLD:#}");
        }
        let conditions = text::one_line(&arena.sparring.describe(&pair.trial));
        let [old, new] = [OLD, NEW].map(|version| &pair.attempts[version].ending);
        say!("  {:+.3}  {conditions}: {new} (before: {old})", pair.gain());
        for version in [NEW, OLD] {
            say!(
                "    {}",
                text::one_line(&arena.command(&pair.trial, &versions[version]))
            );
        }
    }
}
