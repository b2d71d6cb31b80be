//! Checks a labyrinth's record against the rules, with no plugin.

use super::labyrinth::{Labyrinth, Outcome, Turn};
use super::record::Record;
use super::rules::{Grant, Rules};
use crate::account::Account;
use crate::fuel::Budgets;

/// Plays the recorded moves again. An error says what is untrue.
pub fn audit(rules: &Rules, budgets: &Budgets, record: &Record) -> Result<(), String> {
    let mut labyrinth = Labyrinth::new(rules);
    if !has_possible_start(record, &labyrinth) || record.turns.len() > rules.max_turns as usize {
        return Err("the first grid or the number of turns does not fit the rules".into());
    }
    // A plugin's fault cannot be seen in the moves, so it is taken on trust where it can
    // have happened.
    let claimed_fault = record.fault.is_some().then_some(record.outcome);
    let mut outcome = match labyrinth.initiate(&record.initial_walls()) {
        Ok(()) => claimed_fault.filter(|_| record.turns.is_empty()),
        Err(_) => Some(Outcome::KeeperFault),
    };
    let mut runner = open_account(budgets, rules.runner_memory, record.runner_setup_fuel)?;
    let mut keeper = open_account(
        budgets,
        rules.keeper_may(Grant::Memory),
        record.keeper_setup_fuel,
    )?;

    for (number, recorded) in (1..).zip(&record.turns) {
        let untrue = |what: &str| format!("turn {number}: {what} does not fit the rules");
        let is_last = number == record.turns.len();
        let fault = claimed_fault.filter(|_| is_last);
        if outcome.is_some() {
            return Err(untrue("playing on after the end"));
        }
        if !is_possible_route(recorded, &labyrinth) {
            return Err(untrue("the route"));
        }
        if !are_possible_changes(recorded, &labyrinth) {
            return Err(untrue("the list of changes"));
        }
        if !fuel_fits(
            &mut runner,
            recorded.runner_fuel,
            recorded.runner_idle,
            fault.is_some(),
        ) {
            return Err(untrue("the runner's fuel"));
        }
        if !fuel_fits(
            &mut keeper,
            recorded.keeper_fuel,
            recorded.keeper_idle,
            is_last,
        ) {
            return Err(untrue("the keeper's fuel"));
        }

        let turn;
        (turn, outcome) = play_again(&mut labyrinth, recorded, fault);
        if turn != *recorded {
            return Err(untrue(
                "the walk, the bump, the restart or the number of changes",
            ));
        }
    }
    if record.turns.len() == rules.max_turns as usize {
        outcome = outcome.or(Some(Outcome::TurnLimit));
    }
    let faulted = matches!(record.outcome, Outcome::KeeperFault | Outcome::RunnerFault);
    let untrue = if outcome != Some(record.outcome) || faulted != record.fault.is_some() {
        "outcome"
    } else if record.time != record.outcome.time(record.turns.len(), rules) {
        "time"
    } else if record.position != labyrinth.position {
        "last position"
    } else if record.digest != record.computed_digest() {
        "digest"
    } else {
        return Ok(());
    };
    Err(format!("the {untrue} does not fit the turns"))
}

/// Whether the first grid has a `0` or a `1` for each cell, with the start and the exit open.
fn has_possible_start(record: &Record, labyrinth: &Labyrinth) -> bool {
    let grid = &record.initial;
    grid.len() == labyrinth.walls.len()
        && grid.chars().all(|cell| cell == '0' || cell == '1')
        && grid.starts_with('0')
        && grid.ends_with('0')
}

fn is_possible_route(turn: &Turn, labyrinth: &Labyrinth) -> bool {
    let longest = if turn.runner_idle {
        0
    } else {
        labyrinth.rules.longest_route()
    };
    let exists = |&direction: &u8| direction < labyrinth.geometry.direction_count();
    turn.route.len() <= longest && turn.route.iter().all(exists)
}

fn are_possible_changes(turn: &Turn, labyrinth: &Labyrinth) -> bool {
    if turn.keeper_idle {
        return turn.changes.is_empty() && turn.refused == 0;
    }
    let exit = labyrinth.geometry.exit();
    turn.changes.is_sorted_by(|low, high| low < high)
        && turn.changes.iter().all(|cell| (1..exit).contains(cell))
        && turn.refused < exit
}

/// Plays what the two roles chose on a recorded turn. Gives the turn that the rules make of that,
/// and the outcome if the game ends on it.
fn play_again(
    labyrinth: &mut Labyrinth,
    recorded: &Turn,
    fault: Option<Outcome>,
) -> (Turn, Option<Outcome>) {
    let mut turn = Turn {
        route: recorded.route.clone(),
        position: labyrinth.position,
        runner_fuel: recorded.runner_fuel,
        keeper_fuel: recorded.keeper_fuel,
        runner_idle: recorded.runner_idle,
        keeper_idle: recorded.keeper_idle,
        ..Turn::default()
    };
    if fault == Some(Outcome::RunnerFault) {
        return (turn, fault);
    }
    // Only the number of refused changes is kept, so any cells can stand for them.
    let changes = match recorded.refused {
        0 => recorded.changes.clone(),
        count => (1..=count).collect(),
    };
    // A keeper's fault with changes is one that left no path, which the rules find for themselves.
    let has_script_faulted = fault == Some(Outcome::KeeperFault) && changes.is_empty();
    let outcome = labyrinth.advance(&mut turn, |_, _| (!has_script_faulted).then_some(changes));
    (turn, outcome)
}

fn open_account(budgets: &Budgets, remembers: bool, setup_fuel: u64) -> Result<Account, String> {
    let mut account = Account::new(*budgets, remembers);
    if !account.allows_in_pre_games(setup_fuel, 1) {
        return Err("the pre-game fuel is over its budget".into());
    }
    account.pay_for_pre_game(setup_fuel);
    Ok(account)
}

/// Whether a role could have spent this fuel, and idled or not as recorded. On a turn that is
/// `cut_short`, a debt may go unpaid.
fn fuel_fits(account: &mut Account, fuel: u64, idle: bool, cut_short: bool) -> bool {
    let is_allowed = account.allows_on_turn(fuel);
    let must_idle = account.follow_turn(fuel);
    is_allowed && (idle == must_idle || (cut_short && !idle))
}
