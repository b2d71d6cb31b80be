//! Standings as programs read them, in `standings.json` and from a server.

use super::edition::Edition;
use super::schedule::Contest;
use super::standings::{Line, Standings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StandingsJson {
    version: u32,
    engine: String,
    pub name: String,
    game: String,
    pub commitment: String,
    scoring: Option<String>,
    games: usize,
    not_repeatable: Vec<String>,
    pub standings: Vec<Standing>,
    /// The first edition has none of these three.
    #[serde(skip_serializing_if = "Option::is_none")]
    void: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Vec<String>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    pub rank: usize,
    pub entry: String,
    pub games: usize,
    arrived: usize,
    pub faults: usize,
    not_repeatable: usize,
    pub reason: Option<String>,
    /// Only a Python entry has this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    timed: bool,
    /// Each measure's value, interval and rank, and each grid's row.
    #[serde(flatten)]
    pub cells: BTreeMap<String, Cell>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Cell {
    Rank(usize),
    Value(f64),
    Row(BTreeMap<String, f64>),
    Interval([f64; 2]),
    Missing,
}

impl StandingsJson {
    pub fn new(contest: &Contest, standings: &Standings) -> Self {
        let manifest = &contest.manifest;
        let lines = standings.lines.iter();
        let mut json = Self {
            version: VERSION,
            engine: manifest.engine.clone(),
            name: manifest.name.clone(),
            game: contest.kind().name.to_owned(),
            commitment: manifest.commitment.clone(),
            scoring: standings.ranking.scoring.clone(),
            games: contest.game_count(),
            not_repeatable: standings.describe_not_repeatable(contest).collect(),
            standings: lines.map(|line| Standing::new(standings, line)).collect(),
            void: None,
            provisional: None,
            unfinished: None,
        };
        if manifest.edition > Edition::First {
            let unfinished = contest.unfinished.iter().map(|entry| entry.name.clone());
            json.void = Some(contest.rules.void_rounds());
            json.provisional = Some(!contest.unfinished.is_empty() || !standings.is_complete);
            json.unfinished = Some(unfinished.collect());
        }
        json
    }
}

impl Standing {
    fn new(standings: &Standings, line: &Line) -> Self {
        let mut cells = BTreeMap::new();
        let mut add =
            |key: String, cell: Option<Cell>| cells.insert(key, cell.unwrap_or(Cell::Missing));
        let measures = &standings.ranking.measures;
        for measure in measures {
            let key = measure.key;
            let figure = line.figure(measure);
            add(
                key.to_owned(),
                figure.map(|figure| Cell::Value(figure.value)),
            );
            let interval = figure.and_then(|figure| figure.interval);
            add(format!("{key}_interval"), interval.map(Cell::Interval));
            if measures.len() > 1 {
                add(
                    format!("{key}_rank"),
                    figure.map(|figure| Cell::Rank(figure.rank)),
                );
            }
        }
        for grid in &standings.ranking.grids {
            let columns = grid.columns.iter().enumerate();
            let row =
                columns.filter_map(|(column, name)| Some((name.clone(), line.cell(grid, column)?)));
            add(grid.key.to_owned(), Some(Cell::Row(row.collect())));
        }
        Self {
            rank: line.rank,
            entry: line.name.clone(),
            games: line.tally.games,
            arrived: line.tally.arrived,
            faults: line.tally.faults,
            not_repeatable: line.tally.not_repeatable,
            reason: line.reason.clone(),
            timed: line.is_timed,
            cells,
        }
    }
}
