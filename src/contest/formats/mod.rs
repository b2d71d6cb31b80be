//! All that differs between the games. A new game is a folder here, and a place in [`GAMES`].

mod dynalab;
mod timing;

pub use timing::{hunt, map_check, study, workshop};

use super::format::GameKind;
use crate::text;

pub static GAMES: [&GameKind; 2] = [&timing::KIND, &dynalab::KIND];

pub fn game_named(word: &str) -> Result<&'static GameKind, String> {
    let found = GAMES
        .iter()
        .find(|game| game.name.eq_ignore_ascii_case(word.trim()));
    found.copied().ok_or_else(|| {
        let suggestion = text::suggestion(word, &GAMES.map(|game| game.name));
        format!("there is no game `{word}`; {suggestion}")
    })
}
