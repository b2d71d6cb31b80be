//! Whether a stored game is sound: whether it obeys the rules, and its result is that of its moves.

use super::schedule::{Contest, Fixture};
use super::store::{Lookup, Store};
use super::stored_game::{MAX_RECORD_BYTES, StoredGame};
use crate::error::Error;

/// Looks a game up and checks it. Only a sound one is [`Lookup::Found`]. A ladder keeps no moves
/// to check a game by.
pub fn inspect(contest: &Contest, store: &Store, fixture: &Fixture) -> Result<Lookup, Error> {
    let lookup = store.look_up(&contest.key(fixture), contest.kind())?;
    if let Lookup::Found(game) = &lookup
        && !contest.is_ladder()
        && let Err(cause) = check(contest, fixture, game)
    {
        return Ok(Lookup::Damaged(cause));
    }
    Ok(lookup)
}

fn check(contest: &Contest, fixture: &Fixture, game: &StoredGame) -> Result<(), String> {
    let Some(record) = game.record(fixture)? else {
        let format = &contest.rules.format;
        let turns = game.summary.turns;
        let could_be_too_long =
            turns <= format.last_turn() && format.longest_record(turns) > MAX_RECORD_BYTES / 2;
        return if could_be_too_long {
            Ok(())
        } else {
            Err("its record is missing".into())
        };
    };
    if record.summary() != game.summary {
        return Err("its result is not that of its moves".into());
    }
    contest
        .replay(fixture, record)
        .verify_moves()
        .map_err(|error| error.to_string())
}
