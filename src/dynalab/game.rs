//! One runner in one keeper's labyrinth.

use super::grid;
use super::labyrinth::{IllegalGrid, Labyrinth, Outcome, Turn};
use super::player::{INITIATE, RunnerOrKeeper, SETUP, STEP, TRANSFORM};
use super::rules::{Grant, Rules};
use crate::api::{
    Call, Entrant, EntryPoint, GameContext, Host, Journal, Monitor, Profile, Seat, Value,
};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::seed;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// All that happened in one labyrinth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// How it ended.
    pub outcome: Outcome,
    /// The runner's time; lower is better for it.
    pub time: f64,
    /// The runner's last cell.
    pub position: u32,
    /// What went wrong, if anything.
    pub fault: Option<Fault>,
    /// A hash of the routes, the changes and the fuel.
    pub digest: String,
    /// The grid after `initiate`, in index order, `1` for a wall.
    pub initial: String,
    /// What both roles did on each turn.
    pub turns: Vec<Turn>,
    /// The fuel of the runner's pre-game.
    pub runner_setup_fuel: u64,
    /// The fuel of the keeper's pre-game.
    pub keeper_setup_fuel: u64,
    /// What the runner printed and drew.
    pub runner_journal: Journal,
    /// What the keeper printed and drew.
    pub keeper_journal: Journal,
}

impl Record {
    /// The last grid, in index order, `1` for a wall.
    pub fn grid(&self) -> String {
        let mut walls = self.initial_walls();
        self.turns.iter().for_each(|turn| turn.change(&mut walls));
        grid::to_text(&walls)
    }

    /// The grid before the game and then after each turn, written as [`Self::grid`] is.
    pub fn grids(&self) -> impl Iterator<Item = String> {
        let later = self.turns.iter().scan(self.initial_walls(), |walls, turn| {
            turn.change(walls);
            Some(grid::to_text(walls))
        });
        [self.initial.clone()].into_iter().chain(later)
    }

    pub(crate) fn initial_walls(&self) -> Vec<bool> {
        self.initial.chars().map(|cell| cell == '1').collect()
    }

    pub(super) fn computed_digest(&self) -> String {
        let mut bytes = [self.runner_setup_fuel, self.keeper_setup_fuel]
            .map(u64::to_le_bytes)
            .concat();
        for turn in &self.turns {
            let numbers = [
                turn.runner_fuel,
                turn.keeper_fuel,
                turn.refused.into(),
                turn.route.len() as u64,
                turn.changes.len() as u64,
            ];
            bytes.extend(numbers.map(u64::to_le_bytes).as_flattened());
            bytes.extend(&turn.route);
            bytes.extend(turn.changes.iter().flat_map(|cell| cell.to_le_bytes()));
        }
        seed::digest_of(&[self.initial.as_bytes(), &bytes])
    }
}

/// Plays one labyrinth under checked rules. The profiles are the runner's and the keeper's.
pub fn play(
    rules: &Rules,
    context: &GameContext,
    runner: Entrant<RunnerOrKeeper>,
    keeper: Entrant<RunnerOrKeeper>,
) -> (Record, [Option<Profile>; 2]) {
    let mut labyrinth = Labyrinth::new(rules);
    let seat = |entrant, purpose, remembers| {
        Seat::new(
            entrant,
            Host::new(RunnerOrKeeper::new(&labyrinth), purpose, context),
            remembers,
        )
    };
    let mut runner = Participant::new(seat(runner, "runner", rules.runner_memory), 0, context);
    let mut keeper = Participant::new(
        seat(keeper, "keeper", rules.keeper_may(Grant::Memory)),
        1,
        context,
    );

    let initiated = keeper.initiate(&mut labyrinth);
    let initial = grid::to_text(&labyrinth.walls);
    let mut turns = Vec::new();
    let (outcome, fault) = match initiated {
        Ok(()) => run(&mut labyrinth, &mut runner, &mut keeper, &mut turns),
        Err(fault) => (Outcome::KeeperFault, Some(fault)),
    };
    let never_moved =
        outcome == Outcome::TurnLimit && turns.iter().all(|turn| turn.route.is_empty());
    if never_moved && runner.has_answered {
        let advice =
            "it never moved: what `step` returns is ignored, and route_add(dir) builds the route";
        runner.seat.host.journal.notices.push(advice.to_owned());
    }
    let mut record = Record {
        outcome,
        time: outcome.time(turns.len(), rules),
        position: labyrinth.position,
        fault: fault.map(|fault| *fault),
        digest: String::new(),
        initial,
        turns,
        runner_setup_fuel: runner.setup_fuel,
        keeper_setup_fuel: keeper.setup_fuel,
        runner_journal: runner.seat.host.journal,
        keeper_journal: keeper.seat.host.journal,
    };
    record.digest = record.computed_digest();
    (record, [runner.seat.host.profile, keeper.seat.host.profile])
}

/// Plays the runner's pre-game and every turn, adding each to `turns`.
fn run(
    labyrinth: &mut Labyrinth,
    runner: &mut Participant<u8>,
    keeper: &mut Participant<u32>,
    turns: &mut Vec<Turn>,
) -> (Outcome, Option<Box<Fault>>) {
    if let Err(fault) = runner.setup(labyrinth) {
        return (Outcome::RunnerFault, Some(fault));
    }
    for number in 1..=labyrinth.rules.max_turns {
        let mut turn = Turn {
            position: labyrinth.position,
            ..Turn::default()
        };
        let mut fault = runner.step(labyrinth, number, &mut turn).err();
        let outcome = match fault {
            Some(_) => Some(Outcome::RunnerFault),
            None => labyrinth.advance(&mut turn, |labyrinth, turn| {
                let changes = keeper.transform(labyrinth, number, turn);
                fault = changes.as_ref().err().cloned();
                changes.ok()
            }),
        };
        turns.push(turn);
        if outcome == Some(Outcome::KeeperFault) && fault.is_none() {
            let sealed = illegal_grid(IllegalGrid::NoPath, &TRANSFORM);
            fault = Some(keeper.seat.blame_entry(sealed, &TRANSFORM));
        }
        if let Some(outcome) = outcome {
            return (outcome, fault);
        }
    }
    (Outcome::TurnLimit, None)
}

fn illegal_grid(cause: IllegalGrid, culprit: &EntryPoint) -> Box<Fault> {
    let (left, hint) = match cause {
        IllegalGrid::NoPath => (
            "no path from the start to the exit".to_owned(),
            "end with fill_holes()",
        ),
        IllegalGrid::TooManyWalls { count, allowed } => (
            format!("{count} walls, and the rule initial_walls allows {allowed}"),
            "changes_left() counts the walls left",
        ),
    };
    Fault::new(
        FaultKind::BadAnswer,
        format!("`{}` left {left}", culprit.name),
    )
    .with_hint(hint)
}

/// A role, and the answer that it is waiting to give while it pays off an overdraft. A runner's
/// answer is a list of directions, and a keeper's a list of cells.
struct Participant<T> {
    seat: Seat<RunnerOrKeeper>,
    /// The role's number: 0 for the runner, and 1 for the keeper.
    role: usize,
    monitor: Rc<dyn Monitor>,
    setup_fuel: u64,

    answer: Vec<T>,
    /// Whether a call has returned a value, as a walker's would.
    has_answered: bool,
}

impl<T> Participant<T> {
    fn new(seat: Seat<RunnerOrKeeper>, role: usize, context: &GameContext) -> Self {
        Self {
            seat,
            role,
            monitor: context.monitor.clone(),
            setup_fuel: 0,

            answer: Vec::new(),
            has_answered: false,
        }
    }

    fn prepared(&mut self, call: Call) -> Fallible<()> {
        self.setup_fuel = call.fuel;
        call.answer.map(drop)
    }

    /// Calls the plugin unless it idles, and gives the answer that applies on this turn. `fuel` and
    /// `idle` are the role's fields in the turn's record.
    fn act(
        &mut self,
        number: u32,
        fuel: &mut u64,
        idle: &mut bool,
        call: impl FnOnce(&mut Seat<RunnerOrKeeper>) -> (Call, Vec<T>),
    ) -> Fallible<Vec<T>> {
        self.monitor.note_role(self.role);
        self.seat.host.turn = number;
        if !self.seat.account.is_in_debt() {
            let (call, answer) = call(&mut self.seat);
            *fuel = call.fuel;
            self.answer = answer;
            self.has_answered |= call.answer? != Value::Nothing;
        }
        *idle = self.seat.account.end_turn();
        Ok(if *idle {
            Vec::new()
        } else {
            std::mem::take(&mut self.answer)
        })
    }
}

impl Participant<u8> {
    fn setup(&mut self, labyrinth: &Labyrinth) -> Fallible<()> {
        self.monitor.note_role(self.role);
        self.seat.host.role = RunnerOrKeeper::new(labyrinth);
        self.seat.host.denied = RunnerOrKeeper::denied_to_runner(&labyrinth.rules);
        let call = self
            .seat
            .prepare(labyrinth.rules.runner_memory.then_some(&SETUP), &STEP);
        self.prepared(call)
    }

    fn step(&mut self, labyrinth: &Labyrinth, number: u32, turn: &mut Turn) -> Fallible<()> {
        self.seat.host.role.begin_step(labyrinth, number);
        turn.route = self.act(
            number,
            &mut turn.runner_fuel,
            &mut turn.runner_idle,
            |seat| {
                let call = seat.take_turn(&STEP);
                (call, std::mem::take(&mut seat.host.role.route))
            },
        )?;
        Ok(())
    }
}

impl Participant<u32> {
    fn initiate(&mut self, labyrinth: &mut Labyrinth) -> Fallible<()> {
        self.monitor.note_role(self.role);
        self.seat.host.role.begin_edit(labyrinth, 0);
        self.seat.host.denied = RunnerOrKeeper::denied_to_keeper(&labyrinth.rules, true);
        let call = self.seat.prepare(Some(&INITIATE), &TRANSFORM);
        self.seat.host.denied = RunnerOrKeeper::denied_to_keeper(&labyrinth.rules, false);
        self.prepared(call)?;
        labyrinth
            .initiate(&self.seat.host.role.walls)
            .map_err(|why| {
                self.seat
                    .blame_entry(illegal_grid(why, &INITIATE), &INITIATE)
            })
    }

    fn transform(
        &mut self,
        labyrinth: &mut Labyrinth,
        number: u32,
        turn: &mut Turn,
    ) -> Fallible<Vec<u32>> {
        self.act(
            number,
            &mut turn.keeper_fuel,
            &mut turn.keeper_idle,
            |seat| {
                seat.host.role.begin_edit(labyrinth, number);
                let call = seat.take_turn(&TRANSFORM);
                (call, seat.host.role.edits())
            },
        )
    }
}
