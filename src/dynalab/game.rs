//! One runner in one keeper's labyrinth.

use super::grid;
use super::labyrinth::{IllegalGrid, Labyrinth, Outcome, Turn};
use super::participant::{KEEPER, Participant, RUNNER, illegal_grid};
use super::player::{RunnerOrKeeper, TRANSFORM};
use super::record::Record;
use super::rules::Rules;
use crate::api::{Entrant, GameContext, Journal, Profile};
use crate::fault::Fault;

/// Plays one labyrinth under checked rules. The profiles are the runner's and the keeper's.
pub fn play(
    rules: &Rules,
    context: &GameContext,
    runner: Entrant<RunnerOrKeeper>,
    keeper: Entrant<RunnerOrKeeper>,
) -> (Record, [Option<Profile>; 2]) {
    let mut game = GameInProgress::begin(rules, context, keeper);
    let mut runner = Participant::new(runner, RUNNER, &game.labyrinth, context);
    if !game.is_over()
        && let Err(fault) = runner.setup(&game.labyrinth)
    {
        game.ending = Some((Outcome::RunnerFault, Some(*fault)));
    }
    while !game.is_over() {
        let mut turn = game.blank_turn();
        match runner.step(&game.labyrinth, game.turn_number(), &mut turn) {
            Ok(()) => game.advance(turn),
            Err(fault) => game.end_by_runner(turn, *fault),
        }
    }
    let never_moved = matches!(game.ending, Some((Outcome::TurnLimit, _)))
        && game.turns.iter().all(|turn| turn.route.is_empty());
    if never_moved && runner.has_answered {
        let advice =
            "it never moved: what `step` returns is ignored, and route_add(dir) builds the route";
        runner.seat.host.journal.notices.push(advice.to_owned());
    }
    let profiles = [
        runner.seat.host.profile,
        game.keeper.seat.host.profile.take(),
    ];
    (
        game.into_record(runner.setup_fuel, runner.seat.host.journal),
        profiles,
    )
}

/// A labyrinth with its keeper, which takes one route at a time. Every runner, scripted or not,
/// moves by this.
pub struct GameInProgress {
    labyrinth: Labyrinth,
    keeper: Participant<u32>,
    initial: String,
    turns: Vec<Turn>,
    ending: Option<(Outcome, Option<Fault>)>,
}

impl GameInProgress {
    /// Plays the keeper's pre-game, under checked rules.
    pub fn begin(rules: &Rules, context: &GameContext, keeper: Entrant<RunnerOrKeeper>) -> Self {
        let mut labyrinth = Labyrinth::new(rules);
        let mut keeper = Participant::new(keeper, KEEPER, &labyrinth, context);
        let fault = keeper.initiate(&mut labyrinth).err();
        Self {
            initial: grid::to_text(&labyrinth.walls),
            labyrinth,
            keeper,
            turns: Vec::new(),
            ending: fault.map(|fault| (Outcome::KeeperFault, Some(*fault))),
        }
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    pub fn walls(&self) -> &[bool] {
        &self.labyrinth.walls
    }

    pub fn last_turn(&self) -> Option<&Turn> {
        self.turns.last()
    }

    /// The turn that the next route is for, from 1.
    pub fn turn_number(&self) -> u32 {
        self.turns.len() as u32 + 1
    }

    /// Plays a turn on which the runner spent no fuel. The route must be one that the rules allow.
    pub fn step(&mut self, route: Vec<u8>) {
        self.advance(Turn {
            route,
            ..self.blank_turn()
        });
    }

    pub fn give_up(&mut self, fault: Fault) {
        self.end_by_runner(self.blank_turn(), fault);
    }

    fn blank_turn(&self) -> Turn {
        Turn {
            position: self.labyrinth.position,
            ..Turn::default()
        }
    }

    fn end_by_runner(&mut self, turn: Turn, fault: Fault) {
        self.turns.push(turn);
        self.ending = Some((Outcome::RunnerFault, Some(fault)));
    }

    /// Plays a turn whose runner's part is filled in.
    fn advance(&mut self, mut turn: Turn) {
        let number = self.turn_number();
        let mut fault = None;
        let outcome = self.labyrinth.advance(&mut turn, |labyrinth, turn| {
            let changes = self.keeper.transform(labyrinth, number, turn);
            changes.map_err(|raised| fault = Some(*raised)).ok()
        });
        self.turns.push(turn);
        if outcome == Some(Outcome::KeeperFault) && fault.is_none() {
            let sealed = illegal_grid(IllegalGrid::NoPath, &TRANSFORM);
            fault = Some(*self.keeper.seat.blame_entry(sealed, &TRANSFORM));
        }
        let is_last = number == self.labyrinth.rules.max_turns;
        self.ending = outcome
            .or(is_last.then_some(Outcome::TurnLimit))
            .map(|outcome| (outcome, fault));
    }

    /// The record of a game that is over.
    pub fn into_record(self, runner_setup_fuel: u64, runner_journal: Journal) -> Record {
        let (outcome, fault) = self.ending.unwrap_or((Outcome::TurnLimit, None));
        let mut record = Record {
            outcome,
            time: outcome.time(self.turns.len(), &self.labyrinth.rules),
            position: self.labyrinth.position,
            fault,
            digest: String::new(),
            initial: self.initial,
            turns: self.turns,
            runner_setup_fuel,
            keeper_setup_fuel: self.keeper.setup_fuel,
            runner_journal,
            keeper_journal: self.keeper.seat.host.journal,
        };
        record.digest = record.computed_digest();
        record
    }
}
