//! A walk whose moves come from a plugin.

use super::helpers;
use super::maze::{Direction, Maze};
use super::record::Record;
use super::rules::Rules;
use super::walk::Walk;
use super::walker::{HELPERS, SETUP, STEP, WAIT, Walker};
use crate::api::{Entrant, GameContext, Host, Profile, Seat, Value};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::text;
use std::sync::Arc;

/// A strategy that takes over on the first turn from `turn` on which the walker is not idle.
pub struct Swap {
    pub turn: u32,
    pub entrant: Entrant<Walker>,
}

/// Plays a game under rules that have been checked against the map. `swaps` are in order of turn.
pub fn play(
    maze: Arc<Maze>,
    rules: Rules,
    context: &GameContext,
    first: Entrant<Walker>,
    swaps: Vec<Swap>,
) -> (Record, Option<Profile>) {
    let mut host = Host::new(Walker::new(Walk::checked(maze, rules)), "walker", context);
    host.denied = if rules.helpers { 0 } else { HELPERS };
    let mut game = ScriptedWalk {
        seat: Seat::new(first, host, true),
        setup_fuel: 0,
        fuel: Vec::new(),
    };
    let fault = game.run(swaps).err().map(|fault| *fault);
    let ScriptedWalk {
        seat,
        setup_fuel,
        fuel,
    } = game;
    let Host {
        role,
        journal,
        profile,
        ..
    } = seat.host;
    (
        role.walk.into_record(setup_fuel, fuel, fault, journal),
        profile,
    )
}

/// The walker's seat, which holds the walk, and the fuel that it has spent.
struct ScriptedWalk {
    seat: Seat<Walker>,
    setup_fuel: u64,
    fuel: Vec<u64>,
}

impl ScriptedWalk {
    fn run(&mut self, swaps: Vec<Swap>) -> Fallible<()> {
        self.prepare()?;
        let mut swaps = swaps.into_iter().peekable();
        let mut answer = None;
        while self.seat.host.role.walk.outcome().is_none() {
            let walker = &mut self.seat.host.role;
            let turn = walker.walk.turn();
            walker.trail.push(walker.walk.position);
            self.seat.host.turn = turn;
            self.fuel.push(0);
            if !self.seat.account.is_in_debt() {
                answer = self.ask(turn, swaps.next_if(|swap| swap.turn <= turn))?;
            }
            let walk = &mut self.seat.host.role.walk;
            if self.seat.account.end_turn() {
                walk.idle();
            } else {
                walk.step_unended(answer);
            }
        }
        Ok(())
    }

    fn prepare(&mut self) -> Fallible<()> {
        self.seat.host.role.look(0);
        let call = self.seat.prepare(Some(&SETUP), &STEP);
        self.setup_fuel += call.fuel;
        call.answer.map(drop)
    }

    /// Calls the walker for this turn's move, after any swap. `None` is a wait.
    #[inline]
    fn ask(&mut self, turn: u32, swap: Option<Swap>) -> Fallible<Option<Direction>> {
        if let Some(swap) = swap {
            if self.seat.host.role.walk.rules.helpers {
                helpers::hand_over(&mut self.seat.host.role);
            }
            self.seat.replace(swap.entrant);
            self.prepare()?;
        }
        self.seat.host.role.look(turn);
        let call = self.seat.take_turn(&STEP);
        self.fuel[turn as usize - 1] = call.fuel;
        let answer = call.answer?;
        match answer.as_whole() {
            Some(code) if code == i64::from(WAIT) => Ok(None),
            Some(code @ 0..4) => Ok(Direction::from_code(code)),
            _ => Err(self
                .seat
                .blame_answer(|line| bad_answer(&answer, line), &STEP)),
        }
    }
}

/// The fault for an answer that is no move. `line` is the source line that returned it.
#[cold]
fn bad_answer(answer: &Value, line: &str) -> Box<Fault> {
    const NAMES: [&str; 5] = ["LEFT", "UP", "RIGHT", "DOWN", "WAIT"];
    let message = format!(
        "`step` returned {answer}; the valid answers are LEFT (0), UP (1), RIGHT (2), DOWN (3) and \
         WAIT (-1)"
    );
    let fault = Fault::new(FaultKind::BadAnswer, message);
    let meant = |word: &str| {
        NAMES
            .into_iter()
            .find(|name| *name == word)
            .or_else(|| text::nearest(word, NAMES))
    };
    let after_returns = line.split("return ").skip(1);
    let mut returned_words =
        after_returns.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    match answer {
        // In Lua a misspelt name is nil.
        Value::Nothing
            if let Some(name) = returned_words.find_map(|word| text::nearest(word, NAMES)) =>
        {
            fault.with_hint(format!("did you mean {name}?"))
        }
        Value::Nothing => fault.with_hint("return WAIT to stay where you are"),
        Value::Text(word) if let Some(name) = meant(word) => {
            fault.with_hint(format!("did you mean {name}, without quotes?"))
        }
        _ => fault,
    }
}
