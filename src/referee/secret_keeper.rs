//! Draws a built-in keeper for a person who has named none.

use super::builtin::{self, Grade};
use super::escape_game::EscapeGame;
use crate::api::Plugin;
use crate::dynalab::Outcome;
use crate::error::Error;
use crate::seed::Stream;
use std::hash::{BuildHasher, RandomState};

/// The length of a rehearsal. It is enough for every built-in to make each call that it ever makes.
const REHEARSAL_TURNS: u32 = 6;

/// A seed that differs from run to run, and is short enough to type again.
pub fn fresh_seed() -> String {
    (RandomState::new().hash_one("seed") % 1_000_000).to_string()
}

/// A game against a keeper that has a rule, and can show it under the rules of `against`.
pub fn draw(
    grade: Option<Grade>,
    seed: &str,
    against: impl Fn(Plugin) -> EscapeGame,
) -> Result<EscapeGame, Error> {
    let grades = grade.map_or(Grade::WITH_A_RULE.to_vec(), |grade| vec![grade]);
    let mut keepers: Vec<_> = builtin::PLUGINS
        .iter()
        .filter(|each| each.grade.is_some_and(|grade| grades.contains(&grade)))
        .filter_map(|each| builtin::plugin(each.name))
        .collect();
    Stream::new(seed, "secret keeper").shuffle(&mut keepers);
    for game in keepers.into_iter().map(against) {
        if moves_in_rehearsal(&game)? {
            return Ok(game);
        }
    }
    let kind = grade.map_or("built-in".to_owned(), |grade| grade.to_string());
    Err(Error::new(format!(
        "no {kind} keeper can move its walls under these rules and budgets; change them"
    )))
}

/// Whether a built-in moves its walls on most turns, and without trouble. Rules and budgets combine
/// in too many ways to list what suits each keeper, so it is simply tried.
pub fn moves_in_rehearsal(game: &EscapeGame) -> Result<bool, Error> {
    let mut game = game.clone();
    game.rules.max_turns = REHEARSAL_TURNS;
    let mut escape = game.start()?;
    while escape.outcome().is_none() {
        escape.step(&[])?;
    }
    Ok(escape.record().is_some_and(|record| {
        let turns = &record.turns;
        let moves = turns.iter().filter(|turn| !turn.changes.is_empty()).count();
        let was_held_back = turns
            .iter()
            .any(|turn| turn.refused > 0 || turn.keeper_idle);
        record.outcome == Outcome::TurnLimit && !was_held_back && 2 * moves > turns.len()
    }))
}
