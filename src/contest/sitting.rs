//! One run at a contest: playing the games that its store lacks, the slow entries' last.

use super::backlog::Backlog;
use super::pace::{Outlook, Paces};
use super::pool::Pool;
use super::results::Results;
use super::schedule::{Contest, Fixture};
use super::shard::Shard;
use super::store::Store;
use super::stored_game::StoredGame;
use crate::error::Error;
use crate::referee::Worker;
use crate::sync::lock;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct SittingOptions {
    pub shard: Option<Shard>,
    /// Whether to play again the games that ended in a crash or a watchdog.
    pub retries_unrepeatable: bool,
    /// The most CPU time that one entry may take.
    pub entry_time: Option<Duration>,
}

/// A contest whose store is open, with the games that are left to play.
pub struct Sitting<'a> {
    pub contest: &'a Contest,
    pub store: Store,
    pub backlog: Backlog,
    pub played: usize,
    paces: Mutex<Paces>,
}

/// A function that is told how many more games are safe on disk, and how long the rest should take.
pub type OnSaved<'a> = &'a dyn Fn(u64, Duration);

impl<'a> Sitting<'a> {
    /// Takes the results folder, or one shard of it, and finds what is left to play.
    pub fn open(
        contest: &'a Contest,
        results: &Results,
        options: SittingOptions,
        pool: &mut Pool,
    ) -> Result<Self, Error> {
        let (store, merged) = match options.shard {
            Some(shard) => (results.open_shard(shard)?, results.read().ok()),
            None => {
                let store = results.open()?;
                results.absorb_shards(&store)?;
                (store, None)
            }
        };
        store.set_contest(contest)?;
        let stores: Vec<_> = [&store].into_iter().chain(&merged).collect();
        let backlog = Backlog::new(
            contest,
            &stores,
            options.shard,
            options.retries_unrepeatable,
            pool,
        )?;
        let paces = Paces::new(backlog.games_left(contest), options.entry_time);
        Ok(Self {
            contest,
            store,
            backlog,
            played: 0,
            paces: paces.into(),
        })
    }

    /// Plays the games of the quickest entries that have any left. Says whether another pass has
    /// games to play.
    pub fn play_pass(&mut self, pool: &mut Pool, progress: OnSaved) -> Result<bool, Error> {
        let Self {
            contest,
            store,
            backlog,
            paces,
            ..
        } = self;
        if backlog.unfinished(contest).len() <= 1 {
            lock(paces).lift_allowance();
        }
        let workers = pool.size() as u32;
        let mut saved = Vec::new();
        let play =
            |worker: &mut Worker, fixture: Fixture| play_in_time(contest, paces, &fixture, worker);
        let fixtures = contest.fixtures(backlog.numbers_to_play(contest));
        pool.map(fixtures, play, |batch| {
            let (numbers, games): (Vec<_>, Vec<_>) = batch
                .into_iter()
                .flatten()
                .map(|each| (each.number, (each.key, each.game)))
                .unzip();
            store.save(games)?;
            progress(numbers.len() as u64, lock(paces).time_left() / workers);
            saved.extend(numbers);
            Ok(ControlFlow::Continue(()))
        })?;
        self.played += saved.len();
        for number in saved {
            backlog.tick_off(number as usize);
        }

        let mut paces = lock(paces);
        let has_time: Vec<_> = (0..contest.numbering.entries)
            .map(|entry| !paces.is_out_of_time(entry))
            .collect();
        let casts = backlog
            .numbers()
            .map(|number| contest.numbering.slot(number).cast);
        let mut playable = casts
            .filter(|cast| cast.iter().all(|&entry| has_time[entry]))
            .peekable();
        let has_more = playable.peek().is_some();
        paces.begin_next_pass(playable);
        Ok(has_more)
    }

    /// The CPU time that the sitting still needs.
    pub fn time_left(&self) -> Duration {
        lock(&self.paces).time_left()
    }

    /// The contest among the entries whose games are all played.
    pub fn finished_part(&self) -> Contest {
        self.contest.without(self.backlog.unfinished(self.contest))
    }

    /// What is left for each entry that `part` goes without.
    pub fn outlooks(&self, part: &Contest) -> Vec<Outlook> {
        let paces = lock(&self.paces);
        part.unfinished
            .iter()
            .map(|each| paces.outlook(each.entry, &each.name))
            .collect()
    }
}

/// A game that is ready to be saved.
struct Finished {
    number: u32,
    key: String,
    game: StoredGame,
}

/// Plays a game within its entries' allowance. Gives nothing if it is left for a later pass.
fn play_in_time(
    contest: &Contest,
    paces: &Mutex<Paces>,
    fixture: &Fixture,
    worker: &mut Worker,
) -> Result<Option<Finished>, Error> {
    let Some(limit) = lock(paces).limit(&fixture.cast) else {
        return Ok(None);
    };
    let timed = worker.within(limit, |worker| contest.play_game(fixture, worker))?;
    let times = timed.times_of(fixture.cast.len());
    let Some(record) = timed.result else {
        lock(paces).note_given_up(&fixture.cast, &times);
        return Ok(None);
    };
    lock(paces).note_played(&fixture.cast, &times);
    let game = StoredGame::new(&*contest.as_published(fixture, record))?;
    Ok(Some(Finished {
        number: fixture.number as u32,
        key: contest.key(fixture),
        game,
    }))
}
