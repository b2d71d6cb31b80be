//! Checks a record against the rules, with no plugin.

use super::maze::{Direction, Maze};
use super::record::{FAULTED, OVERDRAFT, Outcome, Record, attempt};
use super::rules::Rules;
use crate::account::Account;
use crate::fuel::Budgets;

/// Plays the recorded moves again. An error says what is untrue. The record's setup fuel covers at
/// most `pre_games` pre-games.
pub fn audit(
    maze: &Maze,
    rules: &Rules,
    budgets: &Budgets,
    pre_games: usize,
    record: &Record,
) -> Result<(), String> {
    if record.fuel.len() != record.moves.len() || record.turns() > rules.max_turns {
        return Err("the numbers of moves, fuel counts and allowed turns do not agree".into());
    }
    let mut account = Account::new(*budgets, true);
    if !account.allows_in_pre_games(record.setup_fuel, pre_games) {
        return Err("the pre-game fuel does not fit the moves and rules".into());
    }
    account.pay_for_pre_game(record.setup_fuel);
    let mut position = maze.start;
    let mut outcome = None;
    for ((turn, recorded), &fuel) in (1..).zip(record.moves.chars()).zip(&record.fuel) {
        if outcome.is_some() {
            return Err(format!("turn {turn} comes after the end of the game"));
        }
        if fuel > account.total_left().ceiling() {
            return Err(format!("turn {turn} passes the total fuel"));
        }
        if !account.allows_on_turn(fuel) {
            return Err(format!("turn {turn} spends more fuel than it may"));
        }
        if recorded == FAULTED && !account.is_in_debt() {
            outcome = Some(Outcome::Fault);
            continue;
        }
        let answer = Direction::of_letter(recorded.to_ascii_uppercase());
        let actual = if account.follow_turn(fuel) {
            OVERDRAFT
        } else {
            attempt(maze, &mut position, answer, turn)
        };
        if actual != recorded {
            return Err(format!(
                "turn {turn} is recorded as {recorded:?}, but the rules give {actual:?}"
            ));
        }
        outcome = (position == maze.target).then_some(Outcome::Reached);
    }
    let outcome = match outcome {
        None if record.moves.is_empty() => Outcome::Fault,
        None if record.turns() == rules.max_turns => Outcome::TurnLimit,
        None => {
            return Err(format!(
                "the moves stop on turn {}, before the game is over",
                record.turns()
            ));
        }
        Some(outcome) => outcome,
    };
    let untrue =
        if record.outcome != outcome || record.fault.is_some() != (outcome == Outcome::Fault) {
            "outcome"
        } else if record.position != position {
            "last position"
        } else if record.digest != record.computed_digest() {
            "digest"
        } else {
            return Ok(());
        };
    Err(format!("the {untrue} does not fit the moves and rules"))
}
