//! A game as a value that takes one move at a time. Every walker, scripted or not, moves by this.

use super::drone::View;
use super::maze::{Cell, Direction, Maze};
use super::record::{FAULTED, OVERDRAFT, Outcome, Record, attempt};
use super::rules::Rules;
use crate::api::Journal;
use crate::error::Error;
use crate::fault::Fault;
use std::sync::Arc;

/// A Timing maze game that your own code plays, a turn at a time.
///
/// A clone shares the map and copies one byte for each turn played, so it suits a search. No plugin
/// runs, so there are no budgets and no allocator is needed.
///
/// ```
/// use minos::{Direction, Maze, Replay, TimingOutcome, TimingRules, Walk};
///
/// let maze = Maze::random(4, 4, 2, "a seed")?;
/// let rules = TimingRules::for_maze(&maze);
/// let mut walk = Walk::new(maze, rules)?;
///
/// // Keep one clone for each cell that can be reached by now, until one arrives.
/// let mut walks = vec![walk.clone()];
/// while walk.outcome().is_none() {
///     for earlier in std::mem::take(&mut walks) {
///         for side in Direction::ALL.map(Some).into_iter().chain([None]) {
///             let mut next = earlier.clone();
///             next.step(side);
///             if walks.iter().all(|other: &Walk| other.view().start() != next.view().start()) {
///                 walks.push(next);
///             }
///         }
///     }
///     walk = walks.iter().find(|walk| walk.outcome().is_some()).unwrap_or(&walks[0]).clone();
/// }
///
/// let replay = walk.replay("searcher");
/// assert_eq!(replay.record.outcome, TimingOutcome::Reached);
/// assert_eq!(Some(u64::from(replay.record.turns())), replay.par);
/// Replay::from(replay).verify()?;
/// # Ok::<(), minos::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walk {
    pub(crate) maze: Arc<Maze>,
    pub(crate) rules: Rules,
    pub(super) position: Cell,
    moves: String,
}

impl Walk {
    /// Begins a game. It is an error if the map is not valid, or does not fit the rules.
    pub fn new(maze: impl Into<Arc<Maze>>, rules: Rules) -> Result<Self, Error> {
        let maze = maze.into();
        maze.validate()?;
        rules.check(&maze)?;
        Ok(Self::checked(maze, rules))
    }

    /// Begins a game whose map and rules have been checked.
    pub(crate) fn checked(maze: Arc<Maze>, rules: Rules) -> Self {
        Self {
            position: maze.start,
            maze,
            rules,
            moves: String::new(),
        }
    }

    /// The turn that the next move is for, from 1.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.moves.len() as u32 + 1
    }

    /// What the drone reports on this turn.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(&self.maze, self.position, self.turn(), self.rules.radius)
    }

    /// How the game ended, once it has.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if self.position == self.maze.target {
            Some(Outcome::Reached)
        } else {
            (self.turn() > self.rules.max_turns).then_some(Outcome::TurnLimit)
        }
    }

    /// Plays a turn: tries to cross on this side, or with `None` waits. Returns whether the walker
    /// moved. Once the game has ended it does nothing.
    #[inline]
    pub fn step(&mut self, side: Option<Direction>) -> bool {
        self.outcome().is_none() && self.step_unended(side)
    }

    #[inline]
    pub(super) fn step_unended(&mut self, side: Option<Direction>) -> bool {
        let turn = self.turn();
        let letter = attempt(&self.maze, &mut self.position, side, turn);
        self.moves.push(letter);
        letter.is_ascii_uppercase()
    }

    /// Spends a turn on paying off an overdraft.
    pub(super) fn idle(&mut self) {
        self.moves.push(OVERDRAFT);
    }

    /// The record of a game with no fuel. One that has not ended is given up, on this turn.
    pub(crate) fn record(&self, player: &str) -> Record {
        let fault = self
            .outcome()
            .is_none()
            .then(|| Fault::given_up(player, self.turn(), Fault::GAVE_UP));
        let fuel = vec![0; self.moves.len() + usize::from(fault.is_some())];
        self.clone().into_record(0, fuel, fault, Journal::default())
    }

    /// `fuel` has a figure for each turn, and one more if the fault was on a turn.
    pub(super) fn into_record(
        mut self,
        setup_fuel: u64,
        fuel: Vec<u64>,
        fault: Option<Fault>,
        journal: Journal,
    ) -> Record {
        let outcome = self
            .outcome()
            .filter(|_| fault.is_none())
            .unwrap_or(Outcome::Fault);
        if fuel.len() > self.moves.len() {
            self.moves.push(FAULTED);
        }
        let mut record = Record {
            outcome,
            position: self.position,
            moves: self.moves,
            setup_fuel,
            fuel,
            fault,
            digest: String::new(),
            journal,
        };
        record.digest = record.computed_digest();
        record
    }
}
