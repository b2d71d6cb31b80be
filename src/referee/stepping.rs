//! Games that a person or a program plays a turn at a time, and their replays.

use super::beacon;
use super::duel::{Duel, Player};
use super::escape_game::{Answer, EscapeGame, Sight};
use super::escape_venue::{OwnThread, OwnWorker, Venue};
use super::games::TimingGame;
use super::worker_process::Heard;
use crate::api::{Language, Plugin};
use crate::dynalab::{Outcome, Record, Turn};
use crate::error::Error;
use crate::fault::Fault;
use crate::replay::{DuelReplay, LabyrinthReplay, TimingReplay};
use crate::timing::Walk;

/// How replays name a player that has no code with which the game could be played again.
pub fn person(name: &str) -> Plugin {
    Plugin::new(name, name, Language::Human, Vec::new())
}

impl Walk {
    /// The game so far, as played by someone of this name. One that has not ended is recorded as
    /// given up, and can still go on.
    pub fn replay(&self, player: &str) -> TimingReplay {
        let mut game = TimingGame::new(self.maze.clone(), person(player));
        game.rules = self.rules;
        game.replay(self.record(player))
    }
}

/// A Dynalab game whose runner is your own code, played a route at a time.
///
/// Cells and directions are numbered as they are for scripts. The keeper has state of its own, so a
/// game cannot be cloned.
///
/// ```
/// use minos::{EscapeGame, LabyrinthOutcome, Language, Plugin, Replay};
/// const RIGHT: u8 = 2;
/// const DOWN: u8 = 3;
///
/// let blinker = "function transform() switch_wall(1) end";
/// let mut game = EscapeGame::new(Plugin::from_bytes("blinker", Language::Lua, blinker));
/// game.rules.set("size", "2")?;
/// let mut escape = game.start()?;
///
/// // The route is committed before the walls move, so the open cell is the one to avoid.
/// assert_eq!(escape.walls(), [false; 4]);
/// escape.step(&[RIGHT, DOWN])?;
/// assert_eq!((escape.position(), escape.walls()[1]), (0, true));
/// escape.step(&[RIGHT, DOWN])?;
/// assert_eq!(escape.outcome(), Some(LabyrinthOutcome::Escaped));
///
/// Replay::from(escape.finish("me")?).verify()?;
/// # Ok::<(), minos::Error>(())
/// ```
pub struct Escape {
    game: EscapeGame,
    venue: Box<dyn Venue>,
    sight: Sight,
    turns_played: u32,
    /// There is one once the game is over.
    record: Option<Record>,
}

impl EscapeGame {
    /// Begins the game in this process: fuel and memory are enforced, but there is no watchdog and
    /// a crash is your own.
    pub fn start(&self) -> Result<Escape, Error> {
        Escape::begin(self, Box::<OwnThread>::default())
    }

    /// Begins the game with its keeper in a confined and watched process, as contests play it. Your
    /// `main` must begin with [`serve_if_worker`](crate::serve_if_worker).
    pub fn start_confined(&self) -> Result<Escape, Error> {
        Escape::begin(self, Box::<OwnWorker>::default())
    }
}

impl Escape {
    fn begin(game: &EscapeGame, mut venue: Box<dyn Venue>) -> Result<Self, Error> {
        game.rules.check()?;
        let heard = venue.begin(game)?;
        let mut escape = Self {
            game: game.clone(),
            venue,
            sight: Sight::default(),
            turns_played: 0,
            record: None,
        };
        escape.take_in(heard)?;
        Ok(escape)
    }

    /// Begins another game in the same process, which saves starting one.
    pub(crate) fn followed_by(mut self, game: &EscapeGame) -> Result<Self, Error> {
        self.give_up("", Fault::GAVE_UP)?;
        Self::begin(game, self.venue)
    }

    fn take_in(&mut self, heard: Heard<Record>) -> Result<(), Error> {
        match heard {
            Heard::Question(question) => {
                self.sight = beacon::decode(&question).map_err(Error::new)?
            }
            Heard::Output { output: record, .. } => {
                self.sight = Sight::at_end_of(&record);
                self.turns_played = record.turns.len() as u32;
                self.record = Some(record);
            }
        }
        Ok(())
    }

    /// The grid now, in index order: `true` for a wall.
    pub fn walls(&self) -> &[bool] {
        &self.sight.walls
    }

    /// The runner's cell. It starts in cell 0, and the exit is the last cell.
    pub fn position(&self) -> u32 {
        self.last_turn().map_or(0, |turn| turn.position)
    }

    /// The turn that the next route is for, from 1.
    pub fn turn(&self) -> u32 {
        self.turns_played + 1
    }

    /// What came of the last route. The fields that only the keeper may know are left at zero.
    pub fn last_turn(&self) -> Option<&Turn> {
        self.sight.last_turn.as_ref()
    }

    /// How the game ended, once it has. A keeper's fault can end it before the first turn.
    pub fn outcome(&self) -> Option<Outcome> {
        self.record.as_ref().map(|record| record.outcome)
    }

    pub(crate) fn sight(&self) -> &Sight {
        &self.sight
    }

    pub(crate) fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }

    /// Commits a route of directions, and plays the turn. It is an error, which changes nothing, if
    /// the rules allow no such route or the game is over.
    pub fn step(&mut self, route: &[u8]) -> Result<(), Error> {
        if self.record.is_some() {
            return Err(Error::new("the game is over"));
        }
        self.game.rules.check_route(route)?;
        let heard = self
            .venue
            .answer(&self.game, Answer::Route(route.to_vec()))?;
        self.turns_played += 1;
        self.take_in(heard)
    }

    /// Ends a game that is not over, and gives its record.
    pub(crate) fn give_up(&mut self, player: &str, reason: &str) -> Result<&Record, Error> {
        if self.record.is_none() {
            let answer = Answer::GiveUp {
                player: player.to_owned(),
                reason: reason.to_owned(),
            };
            let heard = self.venue.answer(&self.game, answer)?;
            self.take_in(heard)?;
        }
        self.record
            .as_ref()
            .ok_or_else(|| Error::new("the game went on after it was given up"))
    }

    /// The replay, with a runner of this name. A game that is not over ends here, as given up.
    pub fn finish(&mut self, player: &str) -> Result<DuelReplay, Error> {
        let record = self.give_up(player, Fault::GAVE_UP)?.clone();
        let EscapeGame {
            rules,
            seed,
            budgets,
            params,
            keeper,
        } = self.game.clone();
        let mut duel = Duel::new(vec![Player::new(person(player)), Player::new(keeper)]);
        (duel.rules, duel.budgets, duel.params) = (rules, budgets, params);
        let [runner, keeper] = [0, 1].map(|seat| duel.players[seat].name.clone());
        Ok(duel.replay(vec![LabyrinthReplay {
            runner,
            keeper,
            seed,
            record,
        }]))
    }
}
