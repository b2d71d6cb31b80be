//! Which game and which roles a strategy is written for, from what it defines and uses. None of its
//! code runs, so a mistake in it cannot choose the game.

use super::format::GameKind;
use super::formats::GAMES;
use crate::referee::Player;
use crate::runtime::Synopsis;
use std::collections::BTreeSet;

/// The game that most of the players are written for, if there is one.
pub fn recognise_game<'a>(
    players: impl IntoIterator<Item = &'a Player>,
) -> Option<&'static GameKind> {
    let signs = GAMES.map(Signs::of);
    let votes: Vec<_> = players
        .into_iter()
        .filter_map(|player| vote(player, &signs))
        .collect();
    sole_leader(GAMES.map(|game| votes.iter().filter(|vote| vote.is(game)).count()))
}

/// By role: whether the player has it. One that has none is given them all, so that its
/// faults are seen.
pub fn roles_of(player: &Player, game: &GameKind) -> Vec<bool> {
    let synopsis = Synopsis::of(player.plugin_in(0));
    let roles: Vec<_> = game
        .roles
        .iter()
        .map(|role| synopsis.defines.contains(role.function))
        .collect();
    if player.is_pair() || !roles.contains(&true) {
        vec![true; roles.len()]
    } else {
        roles
    }
}

/// The names that only one game has.
struct Signs {
    host_names: BTreeSet<&'static str>,
    functions: BTreeSet<&'static str>,
}

impl Signs {
    fn of(game: &'static GameKind) -> Self {
        let only_here = |names: fn(&GameKind) -> Vec<&'static str>| {
            let elsewhere: BTreeSet<_> = GAMES
                .into_iter()
                .filter(|other| !other.is(game))
                .flat_map(names)
                .collect();
            names(game)
                .into_iter()
                .filter(|name| !elsewhere.contains(name))
                .collect()
        };
        Self {
            host_names: only_here(|game| (game.catalog)().names()),
            functions: only_here(|game| game.roles.iter().map(|role| role.function).collect()),
        }
    }

    fn count_in(&self, synopsis: &Synopsis) -> usize {
        let used = self
            .host_names
            .iter()
            .filter(|name| synopsis.uses.contains(**name));
        let defined = self
            .functions
            .iter()
            .filter(|name| synopsis.defines.contains(**name));
        used.count() + defined.count()
    }
}

/// The game that one player is written for, if that can be told.
fn vote(player: &Player, signs: &[Signs; GAMES.len()]) -> Option<&'static GameKind> {
    if player.is_pair() {
        return GAMES.into_iter().find(|game| game.has_roles_for(player));
    }
    let synopsis = Synopsis::of(player.plugin_in(0));
    let by_names = sole_leader(signs.each_ref().map(|signs| signs.count_in(&synopsis)));
    by_names.or_else(|| {
        sole_leader(
            GAMES.map(|game| (game.answers_by_returning && synopsis.returns_a_value).into()),
        )
    })
}

/// The game with the highest count, unless that is 0 or another has it too.
fn sole_leader(counts: [usize; GAMES.len()]) -> Option<&'static GameKind> {
    let most = counts.into_iter().max().filter(|&most| most > 0)?;
    let mut leaders = GAMES
        .into_iter()
        .zip(counts)
        .filter(|&(_, count)| count == most);
    let (game, _) = leaders.next()?;
    leaders.next().is_none().then_some(game)
}
