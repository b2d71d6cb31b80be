//! A plugin in one of the two roles.

use super::labyrinth::{IllegalGrid, Labyrinth, Turn};
use super::player::{INITIATE, RunnerOrKeeper, SETUP, STEP, TRANSFORM};
use super::rules::Grant;
use crate::api::{Call, Entrant, EntryPoint, GameContext, Host, Monitor, Seat, Value};
use crate::fault::{Fallible, Fault, FaultKind};
use std::rc::Rc;

pub(super) const RUNNER: usize = 0;
pub(super) const KEEPER: usize = 1;

pub(super) fn illegal_grid(cause: IllegalGrid, culprit: &EntryPoint) -> Box<Fault> {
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
pub(super) struct Participant<T> {
    pub(super) seat: Seat<RunnerOrKeeper>,
    role: usize,
    monitor: Rc<dyn Monitor>,
    pub(super) setup_fuel: u64,

    answer: Vec<T>,
    /// Whether a call has returned a value, as a walker's would.
    pub(super) has_answered: bool,
}

impl<T> Participant<T> {
    pub(super) fn new(
        entrant: Entrant<RunnerOrKeeper>,
        role: usize,
        labyrinth: &Labyrinth,
        context: &GameContext,
    ) -> Self {
        let (purpose, remembers) = match role {
            RUNNER => ("runner", labyrinth.rules.runner_memory),
            _ => ("keeper", labyrinth.rules.keeper_may(Grant::Memory)),
        };
        let host = Host::new(RunnerOrKeeper::new(labyrinth), purpose, context);
        Self {
            seat: Seat::new(entrant, host, remembers),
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
    pub(super) fn setup(&mut self, labyrinth: &Labyrinth) -> Fallible<()> {
        self.monitor.note_role(self.role);
        self.seat.host.role = RunnerOrKeeper::new(labyrinth);
        self.seat.host.denied = RunnerOrKeeper::denied_to_runner(&labyrinth.rules);
        let call = self
            .seat
            .prepare(labyrinth.rules.runner_memory.then_some(&SETUP), &STEP);
        self.prepared(call)
    }

    pub(super) fn step(
        &mut self,
        labyrinth: &Labyrinth,
        number: u32,
        turn: &mut Turn,
    ) -> Fallible<()> {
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
    pub(super) fn initiate(&mut self, labyrinth: &mut Labyrinth) -> Fallible<()> {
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

    pub(super) fn transform(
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
