//! A side of a labyrinth that repeats its recorded moves, for when its code is not to be had.
//!
//! It calls the host functions that any plugin would, and spends the recorded fuel, so an unchanged
//! rival gives the recorded game to the last digit. It travels to a worker as a plugin whose only
//! file is its moves.

use crate::api::{
    Agent, Args, Binder, Body, Bulk, Entrant, EntryPoint, Host, Kind, Language, Meta, Output,
    Plugin, Program, Reader, Role, Value,
};
use crate::dynalab::{Outcome, Record, RunnerOrKeeper, Turn};
use crate::error::Error;
use crate::fault::{Fallible, Fault};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const MOVES_FILE: &str = "moves.json";

#[derive(Serialize, Deserialize)]
struct Moves {
    /// The host function that makes one move.
    function: String,
    /// By turn, from 0 for the pre-game.
    calls: Vec<RecordedCall>,
}

#[derive(Serialize, Deserialize)]
struct RecordedCall {
    fuel: u64,
    /// Directions or cells.
    moves: Vec<u32>,
    fault: Option<Fault>,
}

pub fn runner(name: &str, record: &Record) -> Result<Plugin, Error> {
    let turn = |turn: &Turn| {
        let route = turn.route.iter().copied().map(u32::from).collect();
        (RecordedCall::new(turn.runner_fuel, route), turn.runner_idle)
    };
    let pre_game = RecordedCall::new(record.runner_setup_fuel, Vec::new());
    let calls = calls(record, pre_game, turn, Outcome::RunnerFault);
    pack(name, "route_add", calls)
}

/// A runner that commits these routes, and then none.
pub fn of_routes(name: &str, routes: &[Vec<u8>]) -> Result<Plugin, Error> {
    let call =
        |route: &Vec<u8>| RecordedCall::new(0, route.iter().copied().map(u32::from).collect());
    pack(
        name,
        "route_add",
        [Vec::new()].iter().chain(routes).map(call).collect(),
    )
}

pub fn keeper(name: &str, record: &Record) -> Result<Plugin, Error> {
    let turn = |turn: &Turn| {
        // Only the count of refused changes is recorded, and any cells of that count are
        // refused alike.
        let cells = turn.changes.iter().copied().chain(1..=turn.refused);
        let call = RecordedCall::new(turn.keeper_fuel, cells.collect());
        (call, turn.keeper_idle)
    };
    let walls = record.initial.match_indices('1');
    let walls = walls.map(|(cell, _)| cell as u32).collect();
    let pre_game = RecordedCall::new(record.keeper_setup_fuel, walls);
    let calls = calls(record, pre_game, turn, Outcome::KeeperFault);
    pack(name, "switch_wall", calls)
}

/// `of_turn` also says whether the side idled. `own_fault` is the outcome if it faulted.
fn calls(
    record: &Record,
    pre_game: RecordedCall,
    of_turn: impl Fn(&Turn) -> (RecordedCall, bool),
    own_fault: Outcome,
) -> Vec<RecordedCall> {
    let mut calls = vec![pre_game];
    let mut borrowed_on = None;
    for (mut call, is_idle) in record.turns.iter().map(of_turn) {
        // The moves of a call that borrowed fuel are recorded on the turn when its debt was paid.
        if is_idle {
            borrowed_on.get_or_insert(calls.len());
        } else if let Some(turn) = borrowed_on.take() {
            calls[turn].moves = std::mem::take(&mut call.moves);
        }
        calls.push(call);
    }
    // If the fault was in the moves themselves, the rules will find it again.
    let last = calls.last_mut().filter(|last| last.moves.is_empty());
    if let Some(last) = last.filter(|_| record.outcome == own_fault) {
        last.fault.clone_from(&record.fault);
    }
    calls
}

fn pack(name: &str, function: &str, calls: Vec<RecordedCall>) -> Result<Plugin, Error> {
    let function = function.to_owned();
    let json = serde_json::to_vec(&Moves { function, calls }).map_err(Error::new)?;
    let files = vec![(MOVES_FILE.to_owned(), json)];
    Ok(Plugin::new(name, name, Language::Human, files))
}

impl RecordedCall {
    fn new(fuel: u64, moves: Vec<u32>) -> Self {
        Self {
            fuel,
            moves,
            fault: None,
        }
    }
}

/// There is none unless the plugin is a stand-in.
pub(super) fn entrant(plugin: &Plugin) -> Option<Entrant<RunnerOrKeeper>> {
    let json = plugin.sources().get(MOVES_FILE);
    let json = json.filter(|_| plugin.language() == Language::Human)?;
    let Moves { function, calls } = serde_json::from_str(json).ok()?;
    let mut finder = FunctionFinder {
        name: &function,
        found: None,
    };
    RunnerOrKeeper::declare(&mut finder);
    let stand_in = StandIn {
        make_move: finder.found?,
        calls: calls.into(),
    };
    Some(Entrant {
        plugin: plugin.clone(),
        program: Ok(Box::new(stand_in)),
    })
}

type MakeMove = Rc<dyn Fn(&mut Host<RunnerOrKeeper>, u32) -> Fallible<()>>;

#[derive(Clone)]
struct StandIn {
    make_move: MakeMove,
    calls: Rc<[RecordedCall]>,
}

impl Program<RunnerOrKeeper> for StandIn {
    /// The pre-game's fuel is spent here, since a runner without memory is not called
    /// before the game.
    fn start(&self, host: &mut Host<RunnerOrKeeper>) -> Fallible<Box<dyn Agent<RunnerOrKeeper>>> {
        if host.turn == 0 {
            self.repeat_call(host)?;
        }
        Ok(Box::new(self.clone()))
    }
}

impl Agent<RunnerOrKeeper> for StandIn {
    fn defines(&mut self, _: &EntryPoint) -> bool {
        true
    }

    fn call(&mut self, host: &mut Host<RunnerOrKeeper>, _: &EntryPoint) -> Fallible<Value> {
        if host.turn > 0 {
            self.repeat_call(host)?;
        }
        Ok(Value::Nothing)
    }
}

impl StandIn {
    /// Past the end of the record, it does nothing.
    fn repeat_call(&self, host: &mut Host<RunnerOrKeeper>) -> Fallible<()> {
        let Some(call) = self.calls.get(host.turn as usize) else {
            return Ok(());
        };
        host.charge(call.fuel)?;
        for &each in &call.moves {
            (self.make_move)(host, each)?;
        }
        call.fault.clone().map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// Picks one function out of all that a role declares.
struct FunctionFinder<'a> {
    name: &'a str,
    found: Option<MakeMove>,
}

impl Binder<RunnerOrKeeper> for FunctionFinder<'_> {
    fn constant(&mut self, _: &'static str, _: i32, _: &'static str) {}

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<RunnerOrKeeper, A, T>) {
        if meta.name() == self.name {
            self.found = Some(Rc::new(move |host, number| {
                body(host, A::read(&mut Argument(number), &meta)?).map(drop)
            }));
        }
    }

    fn bulk(&mut self, _: Meta, _: Bulk<RunnerOrKeeper>) {}
}

struct Argument(u32);

impl Reader for Argument {
    fn value(&mut self, _: Kind) -> Fallible<Value> {
        Ok(Value::Int(self.0.into()))
    }
}
