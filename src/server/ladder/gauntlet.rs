//! One member's games with the members that came before it.
//!
//! A game that takes long is given up at first, to see whose doing that is. If it is the rival's,
//! the pairing is left until the member is on the board, so a slow entry delays only itself.

use super::games::{Games, Rival};
use super::member::Member;
use crate::contest::{Backlog, Contest, Fixture, GameResult, StoredGame};
use crate::error::Error;
use crate::referee::{Pool, Worker};
use crate::server::answers::Progress;
use crate::sync::lock;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How much CPU time a game with a rival gets at first, and how many times more after each failure.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(250);
const GROWTH: u32 = 8;
/// A rival holds a pairing up if it takes this long a game, and twice as long as the member.
const SLOW_RIVAL: Duration = Duration::from_millis(100);

pub struct Gauntlet {
    games: Arc<Games>,
    member: Arc<Member>,
    /// How many games it has in all.
    game_count: usize,
    unfinished: Vec<Pairing>,
}

struct Pairing {
    rival: Rival,
    state: Mutex<PairingState>,
}

#[derive(Default)]
struct PairingState {
    games_left: usize,
    /// The results that are in the store, by their games' numbers, until it has them all.
    results: BTreeMap<usize, GameResult>,
    allowance: Duration,
    was_given_up: bool,
    tries: u32,
    /// The CPU time of the member and of its rival, in all those tries.
    times: [Duration; 2],
}

/// A game on its way to the store.
struct Played<'a> {
    pairing: &'a Pairing,
    number: usize,
    result: GameResult,
    key: String,
    game: StoredGame,
}

impl Pairing {
    fn is_over(&self) -> bool {
        lock(&self.state).games_left == 0
            || self.rival.as_ref().is_some_and(|rival| rival.has_left())
    }

    fn is_held_up(&self) -> bool {
        let state = lock(&self.state);
        let [own, rival] = state.times;
        rival > SLOW_RIVAL * state.tries.max(2) && rival > 2 * own
    }
}

impl Gauntlet {
    pub fn new(games: Arc<Games>, member: Arc<Member>, rivals: Vec<Rival>) -> Self {
        let pairing_with = |rival: Rival| {
            let state = PairingState {
                games_left: games.per_pairing(),
                allowance: rival.as_ref().map_or(Duration::MAX, |_| FIRST_ALLOWANCE),
                ..PairingState::default()
            };
            Pairing {
                rival,
                state: state.into(),
            }
        };
        let mut gauntlet = Self {
            game_count: rivals.len() * games.per_pairing(),
            unfinished: rivals.into_iter().map(pairing_with).collect(),
            games,
            member,
        };
        gauntlet.take_stock();
        gauntlet
    }

    /// Takes all that the store has now. A pass would take it only as its games get their turns.
    pub fn resume(&mut self) -> Result<(), Error> {
        for pairing in &self.unfinished {
            self.review(pairing)?;
        }
        self.take_stock();
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.unfinished.is_empty() || self.member.has_left()
    }

    /// Finds what the store has of a pairing, and what it lacks.
    fn review(&self, pairing: &Pairing) -> Result<(Contest, Backlog), Error> {
        let store = &self.games.store;
        let contest = self.games.pairing(&self.member.player, &pairing.rival)?;
        let (backlog, summaries) = Backlog::of_few(&contest, store)?;
        let result = |(number, summary)| (number, GameResult::new(&contest, summary));
        let mut state = lock(&pairing.state);
        state.results = summaries.into_iter().map(result).collect();
        state.games_left = backlog.missing;
        self.hand_over_if_complete(&pairing.rival, &mut state);
        Ok((contest, backlog))
    }

    fn hand_over_if_complete(&self, rival: &Rival, state: &mut PairingState) {
        if state.games_left == 0 {
            let results = std::mem::take(&mut state.results).into_values().collect();
            let rival = rival.as_ref().map(|rival| rival.id);
            lock(&self.member.results).insert(rival, results);
        }
    }

    fn take_stock(&mut self) {
        self.unfinished.retain(|pairing| !pairing.is_over());
        if self.unfinished.iter().all(Pairing::is_held_up) {
            self.member.note_ready();
        }
        self.note_progress();
    }

    fn note_progress(&self) {
        let left = self
            .unfinished
            .iter()
            .map(|each| lock(&each.state).games_left);
        let progress = Progress {
            played: self.game_count - left.sum::<usize>(),
            games: self.game_count,
        };
        *lock(&self.member.progress) = (!self.unfinished.is_empty()).then_some(progress);
    }

    /// Whether a pairing is left for a later pass.
    fn is_put_off(&self, pairing: &Pairing) -> bool {
        let was_given_up = lock(&pairing.state).was_given_up;
        let is_left_for_last = !self.member.is_ready() && pairing.is_held_up();
        was_given_up || is_left_for_last || pairing.is_over() || self.member.has_left()
    }

    /// Gives each pairing one chance at the games that it lacks.
    pub fn play_pass(&mut self, pool: &Pool) -> Result<(), Error> {
        let due = self
            .unfinished
            .iter()
            .filter(|pairing| !self.is_put_off(pairing));
        // Another team may have sent the same script, so each is reviewed when its turn comes.
        let games = due.flat_map(|pairing| match self.review(pairing) {
            Ok((contest, backlog)) => {
                let contest = Arc::new(contest);
                let game = |fixture| Ok((pairing, contest.clone(), fixture));
                contest.fixtures(backlog.numbers()).map(game).collect()
            }
            Err(error) => vec![Err(error)],
        });
        let play = |worker: &mut Worker, game: Result<(_, Arc<Contest>, Fixture), Error>| {
            let (pairing, contest, fixture) = game?;
            self.play(pairing, &contest, &fixture, worker)
        };
        pool.map(games, play, |batch| {
            self.save(batch.into_iter().flatten().collect())?;
            Ok(ControlFlow::Continue(()))
        })?;
        for pairing in &self.unfinished {
            let mut state = lock(&pairing.state);
            if std::mem::take(&mut state.was_given_up) {
                state.allowance = state.allowance.saturating_mul(GROWTH);
            }
        }
        self.take_stock();
        Ok(())
    }

    fn play<'a>(
        &self,
        pairing: &'a Pairing,
        contest: &Contest,
        fixture: &Fixture,
        worker: &mut Worker,
    ) -> Result<Option<Played<'a>>, Error> {
        if self.is_put_off(pairing) {
            return Ok(None);
        }
        let (own, rival) = (self.member.clone(), pairing.rival.clone());
        worker.only_while(move || !rival.iter().chain([&own]).any(|member| member.has_left()));
        let allowance = lock(&pairing.state).allowance;
        let timed = match worker.within(allowance, |worker| contest.play_game(fixture, worker)) {
            Err(_) if worker.is_cancelled() => return Ok(None),
            timed => timed?,
        };
        let mut state = lock(&pairing.state);
        state.tries += 1;
        state.was_given_up |= timed.result.is_none();
        for (&entry, time) in fixture.cast.iter().zip(timed.times_of(fixture.cast.len())) {
            state.times[entry] += time;
        }
        drop(state);
        let Some(record) = timed.result else {
            return Ok(None);
        };
        let game = StoredGame::new(contest, fixture, record)?;
        Ok(Some(Played {
            pairing,
            number: fixture.number,
            result: GameResult::new(contest, game.summary.clone()),
            key: contest.key(fixture),
            game,
        }))
    }

    fn save(&self, batch: Vec<Played>) -> Result<(), Error> {
        if batch.is_empty() {
            return Ok(());
        }
        let (results, games): (Vec<_>, _) = batch
            .into_iter()
            .map(|each| {
                (
                    (each.pairing, each.number, each.result),
                    (each.key, each.game),
                )
            })
            .unzip();
        self.games.store.save(games)?;
        for (pairing, number, result) in results {
            let mut state = lock(&pairing.state);
            state.results.insert(number, result);
            state.games_left -= 1;
            self.hand_over_if_complete(&pairing.rival, &mut state);
        }
        self.note_progress();
        Ok(())
    }
}
