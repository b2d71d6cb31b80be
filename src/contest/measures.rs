//! What a format is given to rank a contest, and what it gives back.

use super::edition::Edition;
use super::numbering::Numbering;
use super::statistics::{Better, Figure};
use super::summary::Ending;
use serde::Serialize;

/// The result of every game of a contest.
pub struct Sheet<'a> {
    pub edition: Edition,
    pub numbering: Numbering,
    /// The name of each entry.
    pub names: Vec<&'a str>,
    /// Each game's result, by its number.
    pub marks: &'a [Mark],
    /// By entry: the rivals that it has not played yet, in order. Only a ladder has any, and the
    /// marks of their games mean nothing.
    pub unmet: &'a [Vec<usize>],
}

impl Sheet<'_> {
    pub fn have_met(&self, one: usize, other: usize) -> bool {
        one != other && self.unmet[one].binary_search(&other).is_err()
    }
}

/// One game's result, kept small since there may be ten million.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    /// What the format scores by.
    pub value: u32,
    pub ending: Ending,
    pub is_load_fault: bool,
}

/// What a format makes of a contest's results.
pub struct Ranking {
    /// The figures that entries are ranked by. The first decides the order.
    pub measures: Vec<Measure>,
    pub grids: Vec<Grid>,
    /// The scoring that applied, in a game that has a choice of them.
    pub scoring: Option<String>,
    /// How entries are ranked, for the site.
    pub explanation: &'static str,
}

/// A figure that entries are ranked by.
pub struct Measure {
    pub key: &'static str,
    pub title: &'static str,
    /// What it is, in a sentence for its entrant.
    pub meaning: &'static str,
    /// Whether there is a prize for it. The others only inform.
    pub decides: bool,
    pub decimals: usize,
    pub better: Better,
    /// The edition that brought it. Its columns follow those of earlier editions.
    pub since: Edition,
    /// Each entry's figure, if it has one.
    pub figures: Vec<Option<Figure>>,
}

/// A figure broken down, with a row for each entry.
pub struct Grid {
    pub key: &'static str,
    pub title: &'static str,
    pub caption: &'static str,
    pub decimals: usize,
    /// The values that are worst and best for the row's entry.
    pub scale: [f64; 2],
    pub columns: Vec<String>,
    /// Whether its one column would only repeat the standings.
    pub is_redundant: bool,
    pub rows: Vec<Vec<Option<f64>>>,
    /// The wins, draws and losses behind each cell, in a grid that sets entries against each other.
    pub races: Option<Vec<Vec<[u32; 3]>>>,
}

/// A table that shows an entrant how one of its figures comes about.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Working {
    /// The key of that measure.
    pub measure: &'static str,
    pub caption: &'static str,
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}
