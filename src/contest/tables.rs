//! standings.csv, standings.json, games.csv and maps.csv. None holds a timing, so each is the same bytes
//! wherever it is made.
//!
//! Programs read these, so an edition's columns never move, and those of a later edition
//! follow them all.

use super::edition::Edition;
use super::measures::Measure;
use super::schedule::Contest;
use super::standings::{Line, Standings, describe_fault};
use super::standings_json::StandingsJson;
use super::store::Store;
use crate::error::Error;
use crate::referee::files;
use crate::text;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Table {
    StandingsCsv,
    StandingsJson,
    GamesCsv,
    MapsCsv,
}

impl Table {
    pub fn all_of(contest: &Contest) -> impl Iterator<Item = Self> {
        let always = [Self::StandingsCsv, Self::StandingsJson, Self::GamesCsv];
        always
            .into_iter()
            .chain(contest.rules.team_maps().map(|_| Self::MapsCsv))
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::StandingsCsv => "standings.csv",
            Self::StandingsJson => "standings.json",
            Self::GamesCsv => "games.csv",
            Self::MapsCsv => "maps.csv",
        }
    }

    pub fn write(
        self,
        contest: &Contest,
        store: &Store,
        standings: &Standings,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match self {
            Self::StandingsCsv => write_csv(out, contest.manifest.edition, |row| {
                standings_rows(contest, standings, row)
            }),
            Self::StandingsJson => {
                // As a value, its keys are in order of name.
                let json = serde_json::to_value(StandingsJson::new(contest, standings))?;
                out.write_all(format!("{json:#}\n").as_bytes())
            }
            Self::GamesCsv => write_csv(out, contest.manifest.edition, |row| {
                games_rows(contest, store, row)
            }),
            Self::MapsCsv => write_csv(out, contest.manifest.edition, |row| {
                maps_rows(standings, row)
            }),
        }
    }
}

pub fn write_all(
    folder: &Path,
    contest: &Contest,
    store: &Store,
    standings: &Standings,
) -> Result<(), Error> {
    Table::all_of(contest).try_for_each(|table| {
        files::write_with(&folder.join(table.file_name()), |out| {
            table.write(contest, store, standings, out)
        })
    })
}

/// Takes a table's headings, and then each of its rows.
pub type RowWriter<'a> = &'a mut dyn FnMut(&[&str]) -> io::Result<()>;

pub fn write_csv(
    out: &mut dyn Write,
    edition: Edition,
    rows: impl FnOnce(RowWriter) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    // No figure was negative before the third edition.
    let is_figure = |cell: &str| {
        edition >= Edition::Third && cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite)
    };
    let shown = |cell: &&str| {
        if is_figure(cell) {
            (*cell).to_owned()
        } else {
            inert(cell)
        }
    };
    rows(&mut |cells| Ok(out.write_record(cells.iter().map(shown))?))?;
    out.flush()
}

pub fn standings_rows(
    contest: &Contest,
    standings: &Standings,
    write_row: RowWriter,
) -> io::Result<()> {
    let has_timed_entries = !standings.timed_entries().is_empty();
    for (index, line) in standings.lines.iter().enumerate() {
        let mut cells = line_cells(standings, line);
        if has_timed_entries {
            cells.push(("timed".into(), line.is_timed.to_string()));
        }
        if !contest.unfinished.is_empty() {
            cells.push(("provisional".into(), true.to_string()));
        }
        let (headings, values): (Vec<_>, Vec<_>) = cells
            .iter()
            .map(|(heading, value)| (heading.as_str(), value.as_str()))
            .unzip();
        if index == 0 {
            write_row(&headings)?;
        }
        write_row(&values)?;
    }
    Ok(())
}

/// Each heading, with the line's value.
fn line_cells(standings: &Standings, line: &Line) -> Vec<(String, String)> {
    let measures = &standings.ranking.measures;
    let measure_cells = |measure: &Measure| {
        let key = measure.key;
        let figure = line.figure(measure);
        let interval = figure.and_then(|figure| figure.interval);
        let mut cells = vec![
            (key.to_owned(), blank_or(figure.map(|figure| figure.value))),
            (format!("{key}_low"), blank_or(interval.map(|[low, _]| low))),
            (
                format!("{key}_high"),
                blank_or(interval.map(|[_, high]| high)),
            ),
        ];
        if measures.len() > 1 {
            cells.push((
                format!("{key}_rank"),
                blank_or(figure.map(|figure| figure.rank)),
            ));
        }
        cells
    };
    let since = |edition| {
        measures
            .iter()
            .filter(move |measure| measure.since == edition)
            .flat_map(measure_cells)
    };
    let cell = |heading: &str, value: &dyn Display| (heading.to_owned(), value.to_string());

    let mut cells = vec![cell("rank", &line.rank), cell("entry", &line.name)];
    cells.extend(since(Edition::First));
    cells.extend([
        cell("games", &line.tally.games),
        cell("arrived", &line.tally.arrived),
        cell("faults", &line.tally.faults),
        cell("not_repeatable", &line.tally.not_repeatable),
        cell("reason", &blank_or(line.reason.as_ref())),
    ]);
    for grid in &standings.ranking.grids {
        for (column, name) in grid.columns.iter().enumerate() {
            cells.push((
                format!("{}:{name}", grid.key),
                blank_or(line.cell(grid, column)),
            ));
        }
    }
    cells.extend(since(Edition::Second));
    cells
}

pub fn games_rows(contest: &Contest, store: &Store, write_row: RowWriter) -> io::Result<()> {
    const SHARED: [&str; 6] = ["fault", "message", "repeatable", "seed", "digest", "key"];
    let format = &contest.rules.format;
    let headings = &contest.kind().csv_headings;
    let last_count = if contest.manifest.edition > Edition::First {
        headings.last.len()
    } else {
        0
    };
    write_row(&[headings.first, &SHARED, &headings.last[..last_count]].concat())?;
    for fixture in contest.all_fixtures() {
        let key = contest.key(&fixture);
        let summary = store
            .summary(&key, contest.kind())
            .map_err(io::Error::other)?;
        let own = format.csv_cells(&contest.row(&fixture, &summary));
        let shared = [
            blank_or(summary.fault.as_ref().map(|fault| fault.kind)),
            blank_or(summary.fault.as_ref().map(describe_fault)),
            (summary.is_repeatable() && !contest.is_timed(&fixture)).to_string(),
            fixture.round.seed.clone(),
            summary.digest.clone(),
            key,
        ];
        let cells = own
            .first
            .iter()
            .chain(&shared)
            .chain(&own.last[..last_count]);
        write_row(&cells.map(String::as_str).collect::<Vec<_>>())?;
    }
    Ok(())
}

pub fn maps_rows(standings: &Standings, write_row: RowWriter) -> io::Result<()> {
    write_row(&[
        "map",
        "author",
        "rank",
        "score",
        "difficulty",
        "par",
        "reason",
    ])?;
    for line in &standings.maps {
        let standing = line.standing.as_ref().ok();
        write_row(&[
            &line.name,
            &line.author,
            &blank_or(standing.map(|standing| standing.rank)),
            &blank_or(standing.map(|standing| standing.score)),
            &blank_or(standing.and_then(|standing| standing.difficulty)),
            &blank_or(line.par),
            &blank_or(line.standing.as_ref().err()),
        ])?;
    }
    Ok(())
}

pub fn blank_or(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn inert(words: &str) -> String {
    if words
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
    {
        return words.to_owned();
    }
    let guard = |part: &str| {
        let is_risky = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_risky { "'" } else { "" })
    };
    text::one_line(words)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}
