//! What is printed while a contest is played, and when it ends.

use super::terminal::{self, BOLD, WARN};
use crate::contest::twins::Twins;
use crate::contest::{Contest, Figure, Measure, Outlook, Standings, tables};
use crate::fuel::Amount;
use crate::site::{Audience, DEFAULT_REPLAYS, Publisher};
use crate::sorting::Sorting;
use crate::text::{self, counted};
use indicatif::ProgressBar;
use serde_json::json;
use std::path::Path;
use std::time::Duration;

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

impl ReportFlags {
    pub fn publisher<'a>(&self, folder: &'a Path, audience: &'a Waiting) -> Publisher<'a> {
        let replays = self.replays.ceiling().try_into().unwrap_or(usize::MAX);
        Publisher {
            folder,
            replays,
            audience,
        }
    }
}

/// The person at the terminal.
pub struct Waiting(ProgressBar);

impl Waiting {
    pub fn for_games(count: usize) -> Self {
        Self(terminal::progress_with_message(count as u64))
    }
}

impl Audience for Waiting {
    fn games_saved(&self, more: u64, time_left: Duration) {
        self.0
            .set_message(format!("games, {} left", text::duration(time_left)));
        self.0.inc(more);
    }

    fn pages_written(&self, total: u64, _more: u64) {
        self.0
            .set_message(format!("games; writing {}", counted(total, "page")));
    }

    fn provisional(&self, waiting_for: &[Outlook]) {
        self.0.suspend(|| {
            note!(
                "{WARN}Provisional standings{WARN:#} are in the results folder. These slow \
                entries play last:"
            );
            waiting_for
                .iter()
                .for_each(|outlook| note!("  {}", describe_outlook(outlook)));
        });
    }
}

fn describe_outlook(outlook: &Outlook) -> String {
    let about = if outlook.is_at_least {
        "at least"
    } else {
        "about"
    };
    format!(
        "{}: {} left, {about} {} of CPU time",
        text::one_line(&outlook.name),
        counted(outlook.games_left, "game"),
        text::duration(outlook.time_left),
    )
}

/// How a run of `tournament` or `merge` ended.
pub struct Conclusion<'a> {
    pub folder: &'a Path,
    /// The contest among the entries that finished.
    pub contest: &'a Contest,
    pub standings: &'a Standings,
    /// How many games the whole contest has.
    pub games: usize,
    pub played: usize,
    pub reused: usize,
    pub unfinished: Vec<Outlook>,
    pub twins: Vec<Twins>,
}

impl Conclusion<'_> {
    pub fn show(&self, as_json: bool) {
        if as_json {
            self.say_json();
        } else {
            self.describe();
        }
        if !self.standings.not_repeatable.is_empty() {
            terminal::warn(&format!(
                "{} ended in a crash or a watchdog. If the machine was to blame, as when it is \
                 short of memory, `minos tournament` with --retry-unrepeatable plays such games \
                 again",
                counted(self.standings.not_repeatable.len(), "game")
            ));
        }
    }

    fn say_json(&self) {
        let twins = self.twins.iter().map(|twins| {
            let Twins {
                role,
                entries,
                built_in,
            } = twins;
            json!({"role": role, "entries": entries, "built_in": built_in})
        });
        let left = self.unfinished.iter().map(|outlook| {
            json!({
                "entry": outlook.name,
                "games": outlook.games_left,
                "cpu_seconds": outlook.time_left.as_secs_f64(),
            })
        });
        let mut object = tables::standings_json(self.contest, self.standings);
        object["played"] = self.played.into();
        object["reused"] = self.reused.into();
        object["same_moves"] = twins.collect();
        object["left_to_play"] = left.collect();
        terminal::say_json(object);
    }

    fn describe(&self) {
        let Self {
            contest,
            standings,
            played,
            reused,
            ..
        } = self;
        let provisional = if self.unfinished.is_empty() {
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
        let troubled = standings
            .lines
            .iter()
            .filter(|line| !self.unfinished.iter().any(|each| each.name == line.name));
        let notes =
            troubled.filter_map(|line| Some(format!("{}: {}", line.name, line.note.as_ref()?)));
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
            self.twins.iter().map(describe_twins),
        );
        list(
            "Unfinished: run the same command to go on, or raise --entry-time",
            self.unfinished.iter().map(describe_outlook),
        );
        let site = text::one_line(&self.folder.join("index.html").to_string_lossy());
        say!(
            "\n{}: {played} played, {reused} reused. The site is {site}",
            counted(self.games, "game")
        );
    }
}

fn describe_twins(twins: &Twins) -> String {
    let built_in = twins.built_in.map(|name| format!("the built-in {name}"));
    let names: Vec<_> = twins.entries.iter().cloned().chain(built_in).collect();
    format!("as {}: {}", twins.role, names.join(", "))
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
    lines.order_by_key(|line| line.figure(measure).map_or(line.rank, |figure| figure.rank));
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

fn list(title: &str, lines: impl IntoIterator<Item = String>) {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            say!("\n{BOLD}{title}{BOLD:#}");
        }
        say!("  {}", text::one_line(&line));
    }
}
