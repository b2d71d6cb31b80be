//! One race, from its first grids to its replay.

use super::keepers::KeeperChoice;
use super::terms::Terms;
use super::views::{Lane, LaneTurn, RaceEnding, RaceView, RevealedKeeper};
use crate::api::{Params, Plugin};
use crate::dynalab::{Outcome, Record, walls_as_text};
use crate::error::Error;
use crate::referee::{Escape, Worker, person};
use crate::replay::{DuelReplay, LabyrinthReplay, PlayerId, Replay};

/// How a replay explains the runs that the winner cut short.
const OVERTAKEN: &str = "the race was over";
/// What each turn's clock allows for watching the turn before, or for a first look.
const WATCHING_MS: i64 = 3000;

/// A keeper that can no longer be changed.
#[derive(Clone)]
pub struct Locked {
    pub choice: KeeperChoice,
    pub plugin: Plugin,
    /// A bare hash would tell a rival which built-in it is.
    pub salt: String,
}

impl Locked {
    pub fn seal(&self) -> String {
        blake3::hash([&self.salt, self.plugin.hash()].concat().as_bytes())
            .to_hex()
            .to_string()
    }
}

pub struct Entrant {
    pub name: String,
    pub keeper: Locked,
    /// A person has none.
    pub runner: Option<Plugin>,
}

enum Run {
    ByHand(Box<Escape>),
    /// A built-in's whole game, which is shown a turn at a time.
    Scripted(Box<Record>),
}

/// An entrant in the next one's labyrinth.
struct Seat {
    entrant: Entrant,
    run: Run,
    lane: Lane,
    route: Option<Vec<u8>>,
    missed_last_turn: bool,
}

impl Seat {
    /// Its record, if its game has ended on a turn that has been shown.
    fn record(&self) -> Option<&Record> {
        match &self.run {
            Run::ByHand(escape) => escape.record(),
            Run::Scripted(record) => {
                (record.turns.len() == self.lane.turns.len()).then_some(record)
            }
        }
    }

    fn play_turn(&mut self) -> Result<(), Error> {
        let turn = match &mut self.run {
            Run::ByHand(escape) => {
                escape.step(self.route.as_deref().unwrap_or_default())?;
                escape.last_turn()
            }
            Run::Scripted(record) => record.turns.get(self.lane.turns.len()),
        };
        self.lane.turns.extend(turn.map(LaneTurn::of));
        self.missed_last_turn = self.route.take().is_none();
        Ok(())
    }
}

pub struct Heat {
    number: u32,
    seed: String,
    seats: Vec<Seat>,
    turns_played: usize,
    turn_ends_ms: i64,
    /// With the replay's file.
    pub ending: Option<(RaceEnding, Vec<u8>)>,
}

impl Heat {
    pub fn begin(
        number: u32,
        seed: String,
        entrants: Vec<Entrant>,
        terms: &Terms,
        now_ms: fn() -> i64,
    ) -> Result<Self, Error> {
        let mut keepers: Vec<_> = entrants
            .iter()
            .map(|entrant| entrant.keeper.plugin.clone())
            .collect();
        keepers.rotate_left(1);
        let seat = |(entrant, keeper): (Entrant, Plugin)| {
            let game = terms.game(keeper, &seed);
            let (grid, run) = match &entrant.runner {
                Some(runner) => {
                    let (record, _) = Worker::default().run(&game.with_runner(runner.clone()))?;
                    (record.initial.clone(), Run::Scripted(record.into()))
                }
                None => {
                    let escape = game.start_confined()?;
                    (walls_as_text(escape.walls()), Run::ByHand(escape.into()))
                }
            };
            let lane = Lane {
                grid,
                position: 0,
                turns: Vec::new(),
            };
            Ok(Seat {
                entrant,
                run,
                lane,
                route: None,
                missed_last_turn: false,
            })
        };
        let seats = entrants
            .into_iter()
            .zip(keepers)
            .map(seat)
            .collect::<Result<_, Error>>()?;
        let mut heat = Self {
            number,
            seed,
            seats,
            turns_played: 0,
            turn_ends_ms: 0,
            ending: None,
        };
        heat.end_or_go_on(terms, now_ms)?;
        Ok(heat)
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.seats.iter().position(|seat| seat.entrant.name == name)
    }

    pub fn has_committed(&self, name: &str) -> bool {
        self.place_of(name)
            .is_some_and(|place| self.seats[place].route.is_some())
    }

    /// An error changes nothing.
    pub fn commit(
        &mut self,
        name: &str,
        [number, turn]: [u32; 2],
        route: Vec<u8>,
    ) -> Result<(), &'static str> {
        let place = self.place_of(name).ok_or("you are not in this race")?;
        if self.ending.is_some() || [number, turn] != [self.number, self.turns_played as u32 + 1] {
            return Err("that turn is not being played");
        }
        if self.seats[place].route.is_some() {
            return Err("you have committed a route for this turn already");
        }
        self.seats[place].route = Some(route);
        Ok(())
    }

    /// Plays the turn if it is due. Someone who has gone away gets one whole clock to come back,
    /// and is then not waited for.
    pub fn catch_up(
        &mut self,
        terms: &Terms,
        now_ms: fn() -> i64,
        is_away: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let is_awaited = |seat: &Seat| {
            let has_left = seat.missed_last_turn && is_away(&seat.entrant.name);
            seat.route.is_none() && seat.entrant.runner.is_none() && !has_left
        };
        let is_anyone_here = self.seats.iter().any(|seat| seat.route.is_some());
        let is_due =
            now_ms() >= self.turn_ends_ms || is_anyone_here && !self.seats.iter().any(is_awaited);
        if self.ending.is_some() || !is_due {
            return Ok(());
        }
        // After a failure of the machine, some seats may have played this turn already.
        for seat in &mut self.seats {
            if seat.lane.turns.len() == self.turns_played && seat.record().is_none() {
                seat.play_turn()?;
            }
        }
        self.turns_played += 1;
        self.end_or_go_on(terms, now_ms)
    }

    fn end_or_go_on(&mut self, terms: &Terms, now_ms: fn() -> i64) -> Result<(), Error> {
        let clock_ms = i64::try_from(terms.clock.as_millis()).unwrap_or(i64::MAX);
        self.turn_ends_ms = (now_ms() + WATCHING_MS).saturating_add(clock_ms);
        let time_out = |seat: &Seat| {
            let is_out = |record: &&Record| {
                matches!(record.outcome, Outcome::Escaped | Outcome::KeeperFault)
            };
            seat.record().filter(is_out).map(|record| record.time)
        };
        let best = self.seats.iter().filter_map(time_out).reduce(f64::min);
        if best.is_none() && self.turns_played < terms.rules.max_turns as usize {
            return Ok(());
        }
        let winners = self
            .seats
            .iter()
            .filter(|seat| best.is_some() && time_out(seat) == best);
        let ending = RaceEnding {
            winners: winners.map(|seat| seat.entrant.name.clone()).collect(),
            seed: self.seed.clone(),
            keepers: (0..self.seats.len())
                .map(|place| self.revealed(place))
                .collect(),
        };
        self.ending = Some((ending, self.replay(terms)?.to_bytes()?));
        Ok(())
    }

    fn next(&self, place: usize) -> &Seat {
        &self.seats[(place + 1) % self.seats.len()]
    }

    fn previous(&self, place: usize) -> &Seat {
        self.next(place + self.seats.len() - 2)
    }

    fn revealed(&self, place: usize) -> RevealedKeeper {
        let (Entrant { name, keeper, .. }, visitor) =
            (&self.seats[place].entrant, self.previous(place));
        let faulted = visitor
            .record()
            .filter(|record| record.outcome == Outcome::KeeperFault);
        RevealedKeeper {
            author: name.clone(),
            runner: visitor.entrant.name.clone(),
            choice: keeper.choice.clone(),
            salt: keeper.salt.clone(),
            hash: keeper.plugin.hash().to_owned(),
            seal: keeper.seal(),
            fault: faulted.and_then(|record| record.fault.clone()),
        }
    }

    /// Ends the runs that are not over.
    fn replay(&mut self, terms: &Terms) -> Result<Replay, Error> {
        let mut labyrinths = Vec::new();
        for place in 0..self.seats.len() {
            let (runner, keeper) = (
                self.seats[place].entrant.name.clone(),
                self.next(place).entrant.name.clone(),
            );
            let record = match &mut self.seats[place].run {
                Run::ByHand(escape) => escape.give_up(&runner, OVERTAKEN)?.clone(),
                Run::Scripted(record) => (**record).clone(),
            };
            labyrinths.push(LabyrinthReplay {
                runner,
                keeper,
                seed: self.seed.clone(),
                record,
            });
        }
        let player = |Seat { entrant, .. }: &Seat| PlayerId {
            name: entrant.name.clone(),
            runner: entrant
                .runner
                .clone()
                .unwrap_or_else(|| person(&entrant.name))
                .id,
            keeper: entrant.keeper.plugin.id.clone(),
        };
        let players = self.seats.iter().map(player).collect();
        Ok(DuelReplay::new(
            terms.rules.clone(),
            terms.budgets,
            Params::new(),
            players,
            labyrinths,
        )
        .into())
    }

    pub fn view(&self, name: &str, terms: &Terms) -> Option<RaceView> {
        let place = self.place_of(name)?;
        let (own, rival) = (&self.seats[place], self.previous(place));
        let may_look_back = terms.rules.runner_memory || self.ending.is_some();
        let shown = |seat: &Seat| {
            if may_look_back {
                seat.lane.clone()
            } else {
                seat.lane.without_past()
            }
        };
        Some(RaceView {
            number: self.number,
            turn: self.turns_played as u32 + 1,
            turn_ends_ms: self.turn_ends_ms,
            route: own.route.clone(),
            keeper: self.next(place).entrant.name.clone(),
            rival: rival.entrant.name.clone(),
            own_lane: shown(own),
            rival_lane: shown(rival),
            ending: self.ending.as_ref().map(|(ending, _)| ending.clone()),
        })
    }
}
