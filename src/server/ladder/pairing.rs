//! Playing the games that one cast lacks.

use super::games::{LadderCast, LadderGames};
use crate::contest::StoredGame;
use crate::error::Error;
use crate::referee::Worker;
use crate::server::crew::{Step, Task};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::time::Duration;

/// One cast, and how far its games have got.
pub struct Pairing {
    pub cast: LadderCast,
    /// How many of its games are not in the store yet.
    unsaved: AtomicUsize,
}

impl Pairing {
    pub fn games_left(&self) -> usize {
        self.unsaved.load(Relaxed)
    }

    pub fn note_saved(&self) {
        self.unsaved.fetch_sub(1, Relaxed);
    }

    pub fn is_retired(&self) -> bool {
        self.cast.iter().any(|entrant| entrant.is_retired())
    }
}

/// A game on its way to the store.
pub struct UnsavedGame {
    pub pairing: Arc<Pairing>,
    pub key: String,
    pub game: StoredGame,
}

pub struct PairingTask {
    pub pairing: Arc<Pairing>,
    games: Arc<LadderGames>,
    /// The numbers of the games to play, last first.
    missing: Vec<usize>,
    results: SyncSender<UnsavedGame>,
}

impl PairingTask {
    pub fn new(
        cast: LadderCast,
        games: Arc<LadderGames>,
        results: SyncSender<UnsavedGame>,
    ) -> Result<Self, Error> {
        let contest = games.among(&cast)?;
        let is_missing = |&number: &usize| !games.has(&contest.key(&games.fixture(number)));
        let missing: Vec<_> = (0..games.per_cast()).rev().filter(is_missing).collect();
        let unsaved = missing.len().into();
        Ok(Self {
            pairing: Pairing { cast, unsaved }.into(),
            games,
            missing,
            results,
        })
    }
}

impl Task for PairingTask {
    fn step(&mut self, worker: &mut Worker, slice: Duration) -> Result<Step, Error> {
        let Some(&number) = self.missing.last().filter(|_| !self.pairing.is_retired()) else {
            return Ok(Step::Done);
        };
        let cast = &self.pairing.cast;
        if cast.iter().any(|entrant| entrant.pace() > slice) {
            return Ok(Step::NeedsLonger);
        }
        let contest = self.games.among(cast)?;
        let fixture = self.games.fixture(number);
        let key = contest.key(&fixture);
        // Another team may have sent the same script.
        if self.games.has(&key) {
            self.pairing.note_saved();
        } else {
            let timed = worker.within(slice, |worker| contest.play_game(&fixture, worker))?;
            for (entrant, time) in cast.iter().zip(timed.times_of(cast.len())) {
                entrant.set_pace(time);
            }
            let Some(record) = timed.result else {
                return Ok(Step::NeedsLonger);
            };
            let game = UnsavedGame {
                pairing: self.pairing.clone(),
                key,
                game: StoredGame::new(&*record)?,
            };
            self.results.send(game).map_err(Error::new)?;
        }
        self.missing.pop();
        Ok(Step::More)
    }
}
