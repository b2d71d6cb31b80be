//! Draws a built-in keeper for a person who has named none.

use crate::api::{Language, Plugin};
use crate::dynalab::Outcome;
use crate::referee::builtin::{self, Grade};
use crate::referee::{Duel, Player};
use crate::seed::Stream;
use anyhow::{Result, bail};
use std::hash::{BuildHasher, RandomState};

/// The length of a rehearsal. It is enough for every built-in to make each call that it ever makes.
const REHEARSAL_TURNS: u32 = 6;

/// A seed that differs from run to run, and is short enough to type again.
pub fn fresh_seed() -> String {
    (RandomState::new().hash_one("seed") % 1_000_000).to_string()
}

/// A duel against a keeper that has a rule, and can show it under the rules of `duel_against`.
pub fn draw(
    grade: Option<Grade>,
    seed: &str,
    duel_against: impl Fn(Player) -> Duel,
) -> Result<Duel> {
    let grades = grade.map_or(Grade::WITH_A_RULE.to_vec(), |grade| vec![grade]);
    let mut keepers: Vec<_> = builtin::PLUGINS
        .iter()
        .filter(|each| each.grade.is_some_and(|grade| grades.contains(&grade)))
        .filter_map(|each| builtin::plugin(each.name))
        .collect();
    Stream::new(seed, "secret keeper").shuffle(&mut keepers);
    for keeper in keepers {
        let duel = duel_against(Player::new(keeper));
        if moves_in_rehearsal(&duel, seed)? {
            return Ok(duel);
        }
    }
    let kind = grade.map_or("built-in".to_owned(), |grade| grade.to_string());
    bail!(
        "no {kind} keeper can move its walls under these rules and budgets; \
         change them, or name a keeper with --against"
    )
}

/// Whether a keeper moves its walls on most turns, and without trouble. Rules and budgets combine
/// in too many ways to list what suits each keeper, so it is simply tried.
fn moves_in_rehearsal(duel: &Duel, seed: &str) -> Result<bool> {
    let idler = Player::new(Plugin::from_bytes(
        "idler",
        Language::Lua,
        "function step() end",
    ));
    let mut game = duel.game(&idler, &duel.players[1], seed);
    game.rules.max_turns = REHEARSAL_TURNS;
    let record = game.play_in_process()?;
    let turns = &record.turns;
    let moves = turns.iter().filter(|turn| !turn.changes.is_empty()).count();
    let was_held_back = turns
        .iter()
        .any(|turn| turn.refused > 0 || turn.keeper_idle);
    Ok(record.outcome == Outcome::TurnLimit && !was_held_back && 2 * moves > turns.len())
}
