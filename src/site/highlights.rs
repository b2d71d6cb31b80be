//! The games that an entrant most wants to see: its faults, its worst, and one against each rival.

use crate::contest::statistics::Better;
use crate::contest::{Contest, Ending, Standings, Store};
use crate::error::Error;
use crate::fault::Fault;
use std::collections::{BTreeMap, HashSet};

/// How many of each entry's games get a page in the viewer, unless staff say otherwise.
pub const DEFAULT_REPLAYS: u64 = 40;
/// How many of its worst games in each role an entry is shown, unless staff say otherwise.
pub const DEFAULT_WORST: usize = 5;
/// Further faults are only in the lists of games.
const MOST_FAULTS: usize = 10;
/// Pages against every rival grow as the square of the field.
const MOST_RIVALS: usize = 200;

/// One entry's games, by number.
pub struct Highlights {
    /// The commonest fault comes first.
    pub faults: Vec<RepeatedFault>,
    /// Each role's games run from the worst to the best. Those that show nothing of its
    /// play are left out.
    ranked: Vec<Vec<usize>>,
    /// Its worst game in the first role against each rival.
    against_rivals: Vec<usize>,
    /// All its games in the first role, from the worst to the best.
    all: Vec<usize>,
}

/// The faults of one kind at one place in an entry's code.
pub struct RepeatedFault {
    pub role: usize,
    /// The fault as it was in the first of the games.
    pub fault: Fault,
    pub games: Vec<usize>,
}

impl Highlights {
    pub fn of(
        contest: &Contest,
        store: &Store,
        standings: &Standings,
        entry: usize,
    ) -> Result<Self, Error> {
        let format = &contest.rules.format;
        let numbering = contest.numbering;
        let is_void = |number: &usize| format.is_void(number / numbering.games_per_round());
        let has_fault =
            |number: &usize| matches!(standings.marks[*number].ending, Ending::Fault(_));
        let worst_first = |role: usize| {
            let mut games: Vec<_> = numbering.games_of(entry, role).collect();
            games.sort_by(|&one, &other| {
                let order = standings.marks[one]
                    .value
                    .cmp(&standings.marks[other].value);
                // A mark is the first role's result, so what is bad for that role is good
                // for its rival.
                match (role, contest.kind().better_mark) {
                    (0, Better::Higher) | (1.., Better::Lower) => order,
                    _ => order.reverse(),
                }
            });
            games
        };
        let ranked: Vec<Vec<_>> = (0..numbering.roles)
            .map(|role| {
                worst_first(role)
                    .into_iter()
                    .filter(|game| !is_void(game) && !has_fault(game))
                    .collect()
            })
            .collect();
        let all = worst_first(0);
        let mut against_rivals = BTreeMap::new();
        for &number in ranked[0].iter().chain(&all) {
            if let Some(&rival) = numbering.slot(number).cast.get(1) {
                against_rivals.entry(rival).or_insert(number);
            }
        }
        Ok(Self {
            faults: repeated_faults(contest, store, standings, entry)?,
            against_rivals: against_rivals.into_values().take(MOST_RIVALS).collect(),
            ranked,
            all,
        })
    }

    pub fn worst(&self, role: usize, count: usize) -> &[usize] {
        let ranked = &self.ranked[role];
        &ranked[..count.min(ranked.len())]
    }

    /// Gives a game of each fault, and the worst games. Each comes with the entry's role in it.
    pub fn for_feedback(&self, worst: usize) -> impl Iterator<Item = (usize, usize)> {
        let faults = self.faults.iter().map(|each| (each.games[0], each.role));
        let worst_in = move |role| {
            self.worst(role, worst)
                .iter()
                .map(move |&game| (game, role))
        };
        faults.chain((0..self.ranked.len()).flat_map(worst_in))
    }

    /// Chooses `most` games for the site. From the default upward, there are more if the
    /// rivals need them.
    pub fn for_site(&self, most: usize) -> HashSet<usize> {
        let mut chosen = HashSet::new();
        let mut add = |games: &mut dyn Iterator<Item = usize>, limit: usize| {
            while chosen.len() < limit
                && let Some(game) = games.next()
            {
                chosen.insert(game);
            }
        };
        let room_for_rivals = if most as u64 >= DEFAULT_REPLAYS {
            usize::MAX
        } else {
            most
        };
        add(
            &mut self.for_feedback(DEFAULT_WORST).map(|(game, _)| game),
            most,
        );
        add(&mut self.against_rivals.iter().copied(), room_for_rivals);
        let best = self.ranked[0].last().copied();
        add(&mut best.into_iter(), most);
        // Repeats of a fault leave a quarter of the room to games that were played out.
        let more_faults = self.faults.iter().flat_map(|each| &each.games);
        add(&mut more_faults.copied(), most - most / 4);
        // What room is left goes to an even spread from the worst game to the best.
        let rest: Vec<_> = self
            .all
            .iter()
            .filter(|game| !chosen.contains(*game))
            .copied()
            .collect();
        let count = most.saturating_sub(chosen.len()).min(rest.len());
        chosen.extend((0..count).map(|nth| rest[nth * rest.len() / count]));
        chosen
    }
}

fn repeated_faults(
    contest: &Contest,
    store: &Store,
    standings: &Standings,
    entry: usize,
) -> Result<Vec<RepeatedFault>, Error> {
    let mut by_place = BTreeMap::new();
    for role in 0..contest.numbering.roles {
        let is_own_fault =
            |number: &usize| standings.marks[*number].ending == Ending::Fault(role as u8);
        let faulty_games = contest.numbering.games_of(entry, role).filter(is_own_fault);
        for fixture in contest.fixtures(faulty_games) {
            let Some(fault) = store.summary(&contest.key(&fixture), contest.kind())?.fault else {
                continue;
            };
            let function = fault.stack.first().map(|frame| frame.function.clone());
            let place = (
                role,
                fault.kind as u8,
                fault.file.clone(),
                fault.line,
                function,
            );
            let new = || RepeatedFault {
                role,
                fault,
                games: Vec::new(),
            };
            by_place
                .entry(place)
                .or_insert_with(new)
                .games
                .push(fixture.number);
        }
    }
    let mut faults: Vec<_> = by_place.into_values().collect();
    faults.sort_by_cached_key(|each| std::cmp::Reverse(each.games.len()));
    faults.truncate(MOST_FAULTS);
    Ok(faults)
}
