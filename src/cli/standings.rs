//! What is printed while a contest is played, and when it ends.

use super::terminal::{self, BOLD, WARN};
use crate::contest::entries::MAPS_ALONE;
use crate::contest::twins::Twins;
use crate::contest::{
    Audience, Contest, Figure, Measure, Outcome, Outlook, Paces, Standings, StandingsJson, Store,
};
use crate::error::Error;
use crate::fuel::Amount;
use crate::referee::Pool;
use crate::site::{DEFAULT_REPLAYS, Publisher};
use crate::text::{self, counted};
use crate::timing::shown_par;
use indicatif::ProgressBar;
use serde_json::json;
use std::path::Path;

/// The most games that are listed by name. The terminal sends people to the site for the rest.
const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct ReportFlags {
    /// How many of each entry's games the site shows in the viewer, or unlimited
    #[arg(long, value_name = "N", default_value_t = Amount::new(DEFAULT_REPLAYS))]
    pub replays: Amount,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

/// The person at the terminal.
pub struct Waiting<'a> {
    bar: ProgressBar,
    pool: &'a Pool,
}

impl<'a> Waiting<'a> {
    pub fn new(pool: &'a Pool) -> Self {
        let bar = terminal::progress_with_message(0);
        Self { bar, pool }
    }

    pub fn expect_games(&self, count: usize) {
        self.bar.set_length(count as u64);
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    pub fn publish(
        &self,
        flags: &ReportFlags,
        folder: &Path,
        (contest, store, standings): (&Contest, &Store, &Standings),
    ) -> Result<(), Error> {
        let progress = |total, _| {
            let pages = counted(total, "page");
            self.bar.set_message(format!("games; writing {pages}"));
        };
        let publisher = Publisher {
            replays: flags.replays.ceiling().try_into().unwrap_or(usize::MAX),
            progress: &progress,
            ..Publisher::new(folder, self.pool)
        };
        publisher.publish(contest, store, standings)
    }
}

impl Audience for Waiting<'_> {
    fn warn(&self, warning: &str) {
        self.bar.suspend(|| terminal::warn(warning));
    }

    fn games_saved(&self, more: u64, paces: &Paces) {
        let time_left = text::duration(paces.time_left() / self.pool.size() as u32);
        self.bar.set_message(format!("games, {time_left} left"));
        self.bar.inc(more);
    }

    fn provisional(&self, waiting_for: &[Outlook]) {
        self.bar.suspend(|| {
            note!(
                "{WARN}Provisional standings{WARN:#} are in the results folder. These slow \
                entries play last:"
            );
            waiting_for.iter().for_each(|outlook| note!("  {outlook}"));
        });
    }
}

/// Tells how a run of `tournament` or `merge` ended.
pub fn conclude(outcome: &Outcome, folder: &Path, as_json: bool) {
    if as_json {
        say_json(outcome);
    } else {
        describe(outcome, folder);
    }
    if !outcome.standings.not_repeatable.is_empty() {
        terminal::warn(&format!(
            "{} ended in a crash or a watchdog. If the machine was to blame, as when it is \
                 short of memory, `minos tournament` with --retry-unrepeatable plays such games \
                 again",
            counted(outcome.standings.not_repeatable.len(), "game")
        ));
    }
}

fn say_json(outcome: &Outcome) {
    let left = outcome.unfinished.iter().map(|outlook| {
        json!({
            "entry": outlook.name,
            "games": outlook.games_left,
            "cpu_seconds": outlook.time_left.as_secs_f64(),
        })
    });
    let mut object = json!(StandingsJson::new(&outcome.contest, &outcome.standings));
    object["played"] = outcome.played.into();
    object["reused"] = outcome.reused.into();
    object["same_moves"] = json!(outcome.twins);
    object["left_to_play"] = left.collect();
    terminal::say_json(object);
}

fn describe(outcome: &Outcome, folder: &Path) {
    let Outcome {
        contest,
        standings,
        played,
        reused,
        ..
    } = outcome;
    let provisional = if outcome.unfinished.is_empty() {
        ""
    } else {
        " (provisional)"
    };
    say!(
        "{BOLD}{}{provisional}{BOLD:#}",
        text::one_line(&contest.manifest.name)
    );
    // A table for each measure, since runners and keepers rank apart.
    for (index, measure) in standings.ranking.measures.iter().enumerate() {
        describe_measure(standings, measure, index == 0);
    }
    describe_maps(standings);
    let troubled = standings
        .lines
        .iter()
        .filter(|line| !outcome.unfinished.iter().any(|each| each.name == line.name));
    let troubled = troubled.filter(|line| line.note.as_deref() != Some(MAPS_ALONE));
    let notes = troubled.filter_map(|line| Some(format!("{}: {}", line.name, line.note.as_ref()?)));
    list("Faults (the first of each entry)", notes);
    let mut not_repeatable: Vec<_> = standings
        .describe_not_repeatable(contest)
        .take(MOST_LISTED)
        .collect();
    let more = standings.not_repeatable.len() - not_repeatable.len();
    if more > 0 {
        not_repeatable.push(format!("and {more} more, on the site"));
    }
    list("Not repeatable", not_repeatable);
    list(
        "Timed, not counted, so their games may not repeat",
        standings.timed_entries().into_iter().map(str::to_owned),
    );
    list(
        "Void, and so not in the standings",
        contest.rules.void_rounds(),
    );
    list(
        "The same moves in every game",
        outcome.twins.iter().map(Twins::to_string),
    );
    list(
        "Unfinished: run the same command to go on, or raise --entry-time",
        outcome.unfinished.iter().map(Outlook::to_string),
    );
    let site = text::one_line(&folder.join("index.html").to_string_lossy());
    say!(
        "\n{}: {played} played, {reused} reused. The site is {site}",
        counted(outcome.games, "game")
    );
}

pub fn interval(figure: &Figure, decimals: usize) -> String {
    figure
        .interval
        .map(|[low, high]| format!("{low:.decimals$} to {high:.decimals$}"))
        .unwrap_or_default()
}

/// Prints one measure's table. The one that `decides` the order has every entry, and
/// their counts too.
fn describe_measure(standings: &Standings, measure: &Measure, decides: bool) {
    let mut lines: Vec<_> = standings
        .lines
        .iter()
        .filter(|line| decides || line.figure(measure).is_some())
        .collect();
    lines.sort_by_cached_key(|line| line.figure(measure).map_or(line.rank, |figure| figure.rank));
    let title = format!(">{}", measure.title);
    let headings = [
        ">Rank",
        "Entry",
        &title,
        "95% interval",
        ">Arrived",
        ">Faults",
    ];
    let columns = if decides { headings.len() } else { 4 };
    let decimals = measure.decimals;
    let rows = lines.iter().map(|line| {
        let figure = line.figure(measure);
        let cells = [
            figure.map_or(line.rank, |figure| figure.rank).to_string(),
            text::shortened(&line.name, 60),
            figure.map_or("-".into(), |figure| format!("{:.decimals$}", figure.value)),
            figure
                .map(|figure| interval(&figure, decimals))
                .unwrap_or_default(),
            format!("{}/{}", line.tally.arrived, line.tally.games),
            line.tally.faults.to_string(),
        ];
        cells[..columns].to_vec()
    });
    if !lines.is_empty() {
        say!("");
        terminal::say_table(&headings[..columns], rows);
    }
}

fn describe_maps(standings: &Standings) {
    let mut rows = Vec::new();
    let mut left_out = Vec::new();
    for line in &standings.maps {
        match &line.standing {
            Ok(standing) => rows.push(vec![
                standing.rank.to_string(),
                text::shortened(&line.name, 60),
                format!("{:.3}", standing.score),
                standing
                    .difficulty
                    .map_or("-".into(), |difficulty| format!("{difficulty:.3}")),
                shown_par(line.par),
            ]),
            Err(reason) => left_out.push(format!("{}: {reason}", line.name)),
        }
    }
    if !rows.is_empty() {
        say!("");
        terminal::say_table(&[">Rank", "Map", ">Score", ">Difficulty", ">Par"], rows);
    }
    list("Maps that were left out", left_out);
}

fn list(title: &str, lines: impl IntoIterator<Item = String>) {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            say!("\n{BOLD}{title}{BOLD:#}");
        }
        say!("  {}", text::one_line(&line));
    }
}
