//! The standings as they are served: the live board, the public one that freezes, and the final's.

use super::ledger::Ledger;
use crate::contest::statistics::Better;
use crate::contest::{Contest, Standings, tables};
use crate::error::Error;
use crate::seed;
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// The names under which boards are stored. `LIVE` is written only while it is ahead of `PUBLIC`.
const PUBLIC: &str = "public";
const LIVE: &str = "live";
const FINAL: &str = "final";
/// The most points in one entry's history.
const MOST_POINTS: usize = 120;
/// What is shown in place of a reason, which would quote a fault's message.
const DID_NOT_LOAD: &str = "it did not load";

/// Standings at one moment, and how they came to be.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    revision: u64,
    explanation: String,
    /// `standings.json`, with `measures` and `house`.
    standings: Value,
    /// By entry: the time and the value at each change of the first measure.
    history: BTreeMap<String, Vec<(i64, f64)>>,
}

impl Snapshot {
    pub fn new(contest: &Contest, standings: &Standings, house_names: &[String]) -> Self {
        let mut json = tables::standings_json(contest, standings);
        let measures = standings.ranking.measures.iter().map(|measure| {
            json!({
                "key": measure.key,
                "title": measure.title,
                "decimals": measure.decimals,
                "lower_is_better": measure.better == Better::Lower,
            })
        });
        json["measures"] = measures.collect();
        json["house"] = house_names.into();
        for line in lines(&mut json) {
            if !line["reason"].is_null() {
                line["reason"] = DID_NOT_LOAD.into();
            }
        }
        Self {
            explanation: standings.ranking.explanation.to_owned(),
            standings: json,
            ..Self::default()
        }
    }

    /// Names the entries that are not on the board yet.
    pub fn waiting_for(mut self, names: &[String]) -> Self {
        self.standings["provisional"] = (!names.is_empty()).into();
        self.standings["unfinished"] = names.into();
        self
    }

    fn first_measure(&self) -> String {
        let key = self.standings["measures"][0]["key"].as_str();
        key.unwrap_or_default().to_owned()
    }

    /// Numbers this snapshot after an earlier one, and carries on its history.
    fn following(mut self, earlier: &Self, now_ms: i64) -> Self {
        self.revision = earlier.revision + 1;
        let measure = self.first_measure();
        // A game's scoring may depend on how many play it.
        if measure == earlier.first_measure() {
            self.history.clone_from(&earlier.history);
        }
        for line in lines(&mut self.standings) {
            if let (Some(entry), Some(value)) = (line["entry"].as_str(), line[&measure].as_f64()) {
                let points = self.history.entry(entry.to_owned()).or_default();
                add_point(points, now_ms, value);
            }
        }
        self
    }
}

fn lines(standings: &mut Value) -> impl Iterator<Item = &mut Value> {
    standings["standings"].as_array_mut().into_iter().flatten()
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

/// A JSON object that is written once, however many ask for it.
pub struct Document {
    json: String,
    pub hash: String,
}

impl Document {
    fn new(object: &Value) -> Self {
        let json = object.to_string();
        Self {
            hash: seed::digest_of(&[json.as_bytes()]),
            json,
        }
    }

    /// The JSON with a `phase` key. That is added for each request, since it follows the clock.
    pub fn with_phase(&self, phase: &str) -> String {
        format!(r#"{{"phase":"{phase}",{}"#, &self.json[1..])
    }
}

/// A snapshot, ready to be served.
pub struct Board {
    snapshot: Snapshot,
    /// The teams that are left out, even if they were removed after the snapshot.
    removed: Vec<String>,
    pub standings: Document,
    /// The standings without the breakdowns, which grow with the square of the field.
    pub brief: Document,
    pub history: Document,
}

impl Board {
    fn new(snapshot: Snapshot, removed: &[String]) -> Arc<Self> {
        let is_shown = |name: &str| removed.iter().all(|removed| removed != name);
        let mut json = snapshot.standings.clone();
        json["revision"] = snapshot.revision.into();
        if let Some(lines) = json["standings"].as_array_mut() {
            lines.retain(|line| line["entry"].as_str().is_none_or(is_shown));
        }
        let standings = Document::new(&json);
        for line in lines(&mut json).filter_map(Value::as_object_mut) {
            line.retain(|_, value| !value.is_object());
        }
        let series = snapshot.history.iter().filter(|(entry, _)| is_shown(entry));
        let series: Vec<_> = series
            .map(|(entry, points)| json!({"entry": entry, "points": points}))
            .collect();
        Arc::new(Self {
            standings,
            brief: Document::new(&json),
            history: Document::new(&json!({"version": json["version"], "series": series})),
            removed: removed.to_vec(),
            snapshot,
        })
    }

    pub fn explanation(&self) -> &str {
        &self.snapshot.explanation
    }
}

/// The boards at one moment.
#[derive(Clone)]
pub struct Showing {
    pub live: Arc<Board>,
    pub public: Arc<Board>,
    pub of_final: Option<Arc<Board>>,
}

/// The boards, which outlast a restart.
pub struct Boards {
    ledger: Arc<Ledger>,
    showing: Mutex<Showing>,
}

impl Boards {
    /// Reads the stored boards. `empty` is shown until there is one.
    pub fn open(ledger: Arc<Ledger>, empty: Snapshot) -> Result<Self, Error> {
        let stored = |name| ledger.database().board::<Snapshot>(name);
        let public = stored(PUBLIC)?.unwrap_or(empty);
        let live = stored(LIVE)?.filter(|live| live.revision > public.revision);
        let showing = Showing {
            live: Board::new(live.unwrap_or_else(|| public.clone()), &[]),
            public: Board::new(public, &[]),
            of_final: stored(FINAL)?.map(|snapshot| Board::new(snapshot, &[])),
        };
        Ok(Self {
            ledger,
            showing: showing.into(),
        })
    }

    pub fn showing(&self) -> Showing {
        lock(&self.showing).clone()
    }

    /// Takes in the ladder's `news`, and lets the public board follow unless it is frozen. Only one
    /// thread may call this.
    pub fn update(&self, news: Option<Snapshot>, now_ms: i64) -> Result<(), Error> {
        let is_frozen = self.ledger.hours().is_board_frozen(now_ms);
        let removed: Vec<_> = {
            let register = self.ledger.register();
            let teams = register.teams.values();
            let removed = teams.filter(|team| team.status.is_removed);
            removed.map(|team| team.name.clone()).collect()
        };
        let refreshed = |board: Arc<Board>| match board.removed == removed {
            true => board,
            false => Board::new(board.snapshot.clone(), &removed),
        };
        let before = self.showing();
        let has_news = news.is_some();
        let live = match news {
            Some(news) => Board::new(news.following(&before.live.snapshot, now_ms), &removed),
            None => refreshed(before.live),
        };
        let public = if is_frozen {
            if has_news {
                self.store(LIVE, &live.snapshot)?;
            }
            refreshed(before.public)
        } else {
            if live.snapshot.revision != before.public.snapshot.revision {
                self.store(PUBLIC, &live.snapshot)?;
            }
            live.clone()
        };
        let mut showing = lock(&self.showing);
        showing.live = live;
        showing.public = public;
        Ok(())
    }

    pub fn set_final(&self, mut snapshot: Snapshot) -> Result<(), Error> {
        snapshot.revision = self.showing().live.snapshot.revision + 1;
        self.store(FINAL, &snapshot)?;
        let board = Board::new(snapshot, &[]);
        lock(&self.showing).of_final = Some(board);
        Ok(())
    }

    fn store(&self, name: &str, snapshot: &Snapshot) -> Result<(), Error> {
        let json = serde_json::to_string(snapshot).map_err(Error::new)?;
        Ok(self.ledger.database().set_board(name, &json)?)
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
