//! The standings as they are served: the public board, the live one during a freeze, and the
//! final's.

use super::answers::{self, History, Measure, Series, Table};
use super::hours::Phase;
use super::ledger::Ledger;
use super::team::View;
use crate::contest::entries::MAPS_ALONE;
use crate::contest::statistics::Better;
use crate::contest::{Cell, Contest, Standings, StandingsJson};
use crate::error::Error;
use crate::seed;
use crate::sync::lock;
use axum::body::Bytes;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

/// The names under which boards are stored.
const PUBLIC: &str = "public";
const LIVE: &str = "live";
pub const FINAL: &str = "final";
/// The most points in one entry's history.
const MOST_POINTS: usize = 120;
/// What is shown in place of a reason, which would quote a fault's message.
const DID_NOT_LOAD: &str = "it did not load";

/// Standings at one moment, and how they came to be.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    revision: u64,
    explanation: String,
    pub standings: Table,
    /// By entry: the time and the value at each change of the first measure.
    history: BTreeMap<String, Vec<(i64, f64)>>,
}

impl Snapshot {
    pub fn new(contest: &Contest, standings: &Standings, house_names: &[String]) -> Self {
        let mut json = StandingsJson::new(contest, standings);
        for reason in json.standings.iter_mut().flat_map(|line| &mut line.reason) {
            if reason != MAPS_ALONE {
                DID_NOT_LOAD.clone_into(reason);
            }
        }
        let measures = standings.ranking.measures.iter().map(|measure| Measure {
            key: measure.key.to_owned(),
            title: measure.title.to_owned(),
            meaning: measure.meaning.to_owned(),
            decides: measure.decides,
            decimals: measure.decimals,
            lower_is_better: measure.better == Better::Lower,
        });
        Self {
            revision: 0,
            explanation: standings.ranking.explanation.to_owned(),
            standings: Table {
                json,
                measures: measures.collect(),
                house: house_names.to_vec(),
            },
            history: BTreeMap::new(),
        }
    }

    fn first_measure(&self) -> &str {
        self.standings
            .measures
            .first()
            .map_or("", |measure| &measure.key)
    }

    /// Numbers this snapshot after an earlier one, and carries on its history.
    fn following(mut self, earlier: &Self, now_ms: i64) -> Self {
        self.revision = earlier.revision + 1;
        let measure = self.first_measure().to_owned();
        // A game's scoring may depend on how many play it.
        if measure == earlier.first_measure() {
            self.history.clone_from(&earlier.history);
        }
        for line in &self.standings.json.standings {
            if let Some(&Cell::Value(value)) = line.cells.get(&measure) {
                add_point(
                    self.history.entry(line.entry.clone()).or_default(),
                    now_ms,
                    value,
                );
            }
        }
        self
    }
}

/// Adds a point if the value has changed. A full series makes room by dropping the point that stood
/// for the shortest time.
fn add_point(points: &mut Vec<(i64, f64)>, now_ms: i64, value: f64) {
    if points.last().is_some_and(|&(_, last)| last == value) {
        return;
    }
    points.push((now_ms, value));
    if points.len() > MOST_POINTS {
        let length = |&index: &usize| {
            let (start_ms, _) = points[index];
            let (end_ms, _) = points[index + 1];
            end_ms - start_ms
        };
        let briefest = (1..points.len() - 1).min_by_key(length);
        points.remove(briefest.unwrap_or(0));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Standings,
    /// The standings without the breakdowns, which grow with the square of the field.
    Brief,
    History,
}

/// An answer that is written once, however many ask for it.
#[derive(Clone)]
pub struct Document {
    pub json: Bytes,
    pub hash: String,
}

/// What a board says beside its snapshot, and can change without it.
#[derive(Clone, Default, PartialEq)]
pub struct Margin {
    /// The teams that are left out, even if they were removed after the snapshot.
    pub removed: Vec<String>,
    /// The entries that are not on the board yet.
    pub unfinished: Vec<String>,
}

/// A snapshot, ready to be served.
pub struct Board {
    snapshot: Arc<Snapshot>,
    margin: Margin,
    documents: Mutex<HashMap<(Part, Phase), Document>>,
}

impl Board {
    fn new(snapshot: impl Into<Arc<Snapshot>>, margin: Margin) -> Arc<Self> {
        Arc::new(Self {
            snapshot: snapshot.into(),
            margin,
            documents: Mutex::default(),
        })
    }

    pub fn table(&self) -> &Table {
        &self.snapshot.standings
    }

    pub fn explanation(&self) -> &str {
        &self.snapshot.explanation
    }

    pub fn document(&self, part: Part, phase: Phase) -> Document {
        let write = || {
            let json = match part {
                Part::History => answers::to_json(&self.history(phase)),
                // Standings have a version of their own.
                _ => serde_json::to_vec(&self.standings(part, phase)).unwrap_or_default(),
            };
            Document {
                hash: seed::digest_of(&[&json]),
                json: json.into(),
            }
        };
        lock(&self.documents)
            .entry((part, phase))
            .or_insert_with(write)
            .clone()
    }

    fn standings(&self, part: Part, phase: Phase) -> answers::Standings {
        let Margin {
            removed,
            unfinished,
        } = &self.margin;
        let mut table = self.snapshot.standings.clone();
        let json = &mut table.json;
        json.provisional = Some(json.provisional == Some(true) || !unfinished.is_empty());
        json.unfinished = Some(unfinished.clone());
        json.standings.retain(|line| !removed.contains(&line.entry));
        if part == Part::Brief {
            for line in &mut json.standings {
                line.cells.retain(|_, cell| !matches!(cell, Cell::Row(_)));
            }
        }
        let revision = self.snapshot.revision;
        answers::Standings {
            phase,
            revision,
            table,
        }
    }

    fn history(&self, phase: Phase) -> History {
        let lines = &self.table().json.standings;
        let is_shown = |name: &String| {
            !self.margin.removed.contains(name) && lines.iter().any(|line| line.entry == *name)
        };
        let shown = self
            .snapshot
            .history
            .iter()
            .filter(|(entry, _)| is_shown(entry));
        let series = shown.map(|(entry, points)| Series {
            entry: entry.clone(),
            points: points.clone(),
        });
        let series = series.collect();
        History { phase, series }
    }
}

/// The boards at one moment.
#[derive(Clone)]
pub struct Showing {
    public: Arc<Board>,
    /// There is one only during a freeze.
    live: Option<Arc<Board>>,
    pub of_final: Option<Arc<Board>>,
}

impl Showing {
    pub fn of_ladder(&self, view: View) -> Arc<Board> {
        match (view, &self.live) {
            (View::Live, Some(live)) => live.clone(),
            _ => self.public.clone(),
        }
    }
}

/// The boards, which outlast a restart. Only the ladder's thread changes the ladder's.
pub struct Boards {
    ledger: Arc<Ledger>,
    showing: Mutex<Showing>,
}

impl Boards {
    /// Reads the stored boards. `empty` is shown until there is one.
    pub fn open(ledger: Arc<Ledger>, empty: Snapshot) -> Result<Self, Error> {
        let stored = |name| ledger.database().board::<Snapshot>(name);
        let public = stored(PUBLIC)?.unwrap_or(empty);
        let live = stored(LIVE)?;
        let board = |snapshot| Board::new(snapshot, Margin::default());
        let showing = Showing {
            public: board(public),
            live: live.map(board),
            of_final: stored(FINAL)?.map(board),
        };
        Ok(Self {
            ledger,
            showing: showing.into(),
        })
    }

    pub fn showing(&self) -> Showing {
        lock(&self.showing).clone()
    }

    /// Shows the ladder's news, if there is any, with this margin.
    pub fn update(
        &self,
        view: View,
        news: Option<Snapshot>,
        margin: Margin,
        now_ms: i64,
    ) -> Result<(), Error> {
        let before = self.showing().of_ladder(view);
        let snapshot = match news {
            Some(news) if news.standings != before.snapshot.standings => {
                let snapshot = news.following(&before.snapshot, now_ms);
                let name = if view == View::Live { LIVE } else { PUBLIC };
                self.ledger.set_board(name, &snapshot)?;
                snapshot.into()
            }
            _ if margin != before.margin => before.snapshot.clone(),
            _ => return Ok(()),
        };
        let board = Board::new(snapshot, margin);
        match view {
            View::Live => lock(&self.showing).live = Some(board),
            View::Public => lock(&self.showing).public = board,
        }
        Ok(())
    }

    /// Gives a team's line and its history to its new name.
    pub fn rename(&self, old: &str, new: &str) {
        let showing = &mut *lock(&self.showing);
        for board in showing.live.iter_mut().chain([&mut showing.public]) {
            let mut snapshot = (*board.snapshot).clone();
            for line in snapshot
                .standings
                .json
                .standings
                .iter_mut()
                .filter(|line| line.entry == old)
            {
                new.clone_into(&mut line.entry);
            }
            if let Some(points) = snapshot.history.remove(old) {
                snapshot.history.insert(new.to_owned(), points);
            }
            *board = Board::new(snapshot, board.margin.clone());
        }
    }

    /// Makes the live board public, with its history, if there is one.
    pub fn thaw(&self) -> Result<(), Error> {
        let Some(live) = self.showing().live else {
            return Ok(());
        };
        self.ledger.set_board(PUBLIC, &*live.snapshot)?;
        self.ledger
            .database()
            .write(|change| change.drop_board(LIVE))?;
        let mut showing = lock(&self.showing);
        showing.public = live;
        showing.live = None;
        Ok(())
    }

    pub fn set_final(&self, mut snapshot: Snapshot) -> Result<(), Error> {
        snapshot.revision = self.showing().of_ladder(View::Live).snapshot.revision + 1;
        self.ledger.set_board(FINAL, &snapshot)?;
        lock(&self.showing).of_final = Some(Board::new(snapshot, Margin::default()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_series_keeps_its_ends_and_what_stood_long() {
        let mut points = Vec::new();
        for step in 0..1000 {
            let pause = if step > 500 { 10_000 } else { 0 };
            add_point(&mut points, step + pause, step as f64);
        }
        assert_eq!(points.len(), MOST_POINTS);
        for value in [0.0, 500.0, 999.0] {
            assert!(points.iter().any(|&(_, kept)| kept == value), "{value}");
        }
    }
}
