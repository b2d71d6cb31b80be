//! One run at a contest: playing the games that its store lacks, the slow entries' last, and
//! ranking it. The command, the library and a server's final all play a contest here.

use super::backlog::Backlog;
use super::layout::MAP_FILES;
use super::pace::{Outlook, Paces};
use super::results::Results;
use super::schedule::{Contest, Fixture};
use super::shard::Shard;
use super::standings::Standings;
use super::store::Store;
use super::stored_game::StoredGame;
use super::twins::{self, Twins};
use crate::error::Error;
use crate::referee::{Pool, Worker};
use crate::sync::lock;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

/// With less than this left to play, the final standings are about to come anyway.
const WORTH_PROVISIONAL_STANDINGS: Duration = Duration::from_secs(10);

/// Whoever waits for a contest.
pub trait Audience {
    fn warn(&self, _warning: &str) {}

    /// More games are safe on disk. This is called several times a second, even with none.
    fn games_saved(&self, _more: u64, _paces: &Paces) {}

    /// The standings of everyone but these entries have been published.
    fn provisional(&self, _waiting_for: &[Outlook]) {}
}

/// Nobody is waiting.
impl Audience for () {}

/// Writes out the standings of a contest, all of whose games are in the store.
pub type PublishStandings<'a> = &'a dyn Fn(&Contest, &Store, &Standings) -> Result<(), Error>;

/// How a sitting ended.
pub struct Outcome {
    /// The contest among the entries that finished.
    pub contest: Contest,
    pub standings: Standings,
    /// How many games the whole contest has.
    pub games: usize,
    pub played: usize,
    pub reused: usize,
    pub unfinished: Vec<Outlook>,
    pub twins: Vec<Twins>,
}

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
    contest: &'a Contest,
    pool: &'a Pool,
    audience: &'a dyn Audience,
    pub store: Store,
    pub backlog: Backlog,
    pub played: usize,
    paces: Mutex<Paces>,
}

impl<'a> Sitting<'a> {
    /// Takes the results folder, or one shard of it, and finds what is left to play.
    pub fn open(
        contest: &'a Contest,
        results: &Results,
        options: SittingOptions,
        pool: &'a Pool,
        audience: &'a dyn Audience,
    ) -> Result<Self, Error> {
        if options.shard.is_none() {
            for warning in contest.warnings() {
                audience.warn(&warning);
            }
        }
        if contest.rules.team_maps().is_some() {
            for (name, kind) in MAP_FILES {
                kind.check_file_replaceable(&results.folder.join(name))?;
            }
        }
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
        if let Some(damage) = backlog.damage(contest) {
            audience.warn(&format!("{damage}, and will be played again"));
        }
        let paces = Paces::new(backlog.games_left(contest), options.entry_time);
        Ok(Self {
            contest,
            pool,
            audience,
            store,
            backlog,
            played: 0,
            paces: paces.into(),
        })
    }

    /// Plays all that there is time for, and publishes the others' standings while slow
    /// entries play.
    pub fn play(mut self, publish: PublishStandings) -> Result<Outcome, Error> {
        let mut published_entries = 0;
        while self.play_pass()? {
            let part = self.finished_part();
            let has_news = part.game_count() > 0 && part.numbering.entries > published_entries;
            if has_news && lock(&self.paces).time_left() >= WORTH_PROVISIONAL_STANDINGS {
                publish(&part, &self.store, &Standings::new(&part, &self.store)?)?;
                self.audience.provisional(&self.outlooks(&part));
                published_entries = part.numbering.entries;
            }
        }
        let part = self.finished_part();
        let standings = Standings::new(&part, &self.store)?;
        publish(&part, &self.store, &standings)?;
        let twins = match self.backlog.missing {
            0 => twins::find(self.contest, &self.store, &standings, self.pool)?,
            _ => Vec::new(),
        };
        Ok(Outcome {
            games: self.contest.game_count(),
            played: self.played,
            reused: self.backlog.stored,
            unfinished: self.outlooks(&part),
            contest: part,
            standings,
            twins,
        })
    }

    /// Plays a shard, which has no standings of its own.
    pub fn play_shard(&mut self) -> Result<(), Error> {
        while self.play_pass()? {}
        Ok(())
    }

    /// Plays the games of the quickest entries that have any left. Says whether another pass has
    /// games to play.
    fn play_pass(&mut self) -> Result<bool, Error> {
        let Self {
            contest,
            pool,
            audience,
            store,
            backlog,
            paces,
            ..
        } = self;
        if contest.numbering.entries == 1 {
            lock(paces).lift_allowance();
        }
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
            audience.games_saved(numbers.len() as u64, &lock(paces));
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
        if backlog.unfinished(contest).len() <= 1 {
            paces.lift_allowance();
        }
        Ok(has_more)
    }

    /// The contest among the entries whose games are all played.
    fn finished_part(&self) -> Contest {
        self.contest.without(self.backlog.unfinished(self.contest))
    }

    /// What is left for each entry that `part` goes without.
    fn outlooks(&self, part: &Contest) -> Vec<Outlook> {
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
    let game = StoredGame::new(contest, fixture, record)?;
    Ok(Some(Finished {
        number: fixture.number as u32,
        key: contest.key(fixture),
        game,
    }))
}
