//! Entries that make the same moves in every game, as each other or as a built-in. That may be a
//! copy, or only the same idea, so it is told to staff and is not in the results.

use super::numbering::Slot;
use super::schedule::{Contest, Fixture, Round};
use super::standings::Standings;
use super::store::Store;
use super::summary::Ending;
use crate::api::Plugin;
use crate::error::Error;
use crate::referee::{Pool, Worker, builtin};
use crate::sync::lock;
use serde::Serialize;
use std::collections::hash_map::{Entry, HashMap};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long a built-in's game may take. It may be slow under these rules, or meet a slow entry, and
/// a note is not worth a long wait.
const LONGEST_GAME: Duration = Duration::from_secs(2);

/// Entries that play one role alike.
#[derive(Serialize)]
pub struct Twins {
    pub role: &'static str,
    pub entries: Vec<String>,
    /// The built-in that they all play like, if there is one.
    pub built_in: Option<&'static str>,
}

impl fmt::Display for Twins {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let built_in = self.built_in.map(|name| format!("the built-in {name}"));
        let names: Vec<_> = self.entries.iter().cloned().chain(built_in).collect();
        write!(out, "as {}: {}", self.role, names.join(", "))
    }
}

/// Finds the twins in a contest that has its players, and whose games are all in the store.
pub fn find(
    contest: &Contest,
    store: &Store,
    standings: &Standings,
    pool: &Pool,
) -> Result<Vec<Twins>, Error> {
    let mut all = Vec::new();
    for (role, role_name) in contest.kind().roles.iter().enumerate() {
        let results = Results {
            contest,
            standings,
            role,
        };
        let search = TwinSearch {
            contest,
            store,
            results,
            role,
            rounds: Mutex::default(),
            moves: Mutex::default(),
        };
        let groups = results.groups(|one, other| search.move_alike(one, other))?;
        let built_ins = builtin::PLUGINS
            .iter()
            .filter(|each| each.kind == role_name.name);
        let built_ins = built_ins.filter_map(|each| Some((each.name, builtin::plugin(each.name)?)));
        let try_one = |worker: &mut Worker, (name, plugin)| {
            Ok((name, search.group_like(&plugin, &groups, worker)?))
        };
        let likenesses = pool.map_all(built_ins, try_one, &|_| {})?;
        for group in &groups {
            let entries = || group.iter().map(|&entry| &contest.manifest.entries[entry]);
            let built_in = likenesses
                .iter()
                .find(|(_, alike)| *alike == Some(group))
                .map(|(name, _)| *name);
            // Entries that use a built-in by its name say so themselves.
            let is_declared = entries().all(|entry| built_in == Some(&entry.plugin_in(role).name));
            if !is_declared && (built_in.is_some() || group.len() > 1) {
                let entries = entries().map(|entry| entry.name.clone()).collect();
                all.push(Twins {
                    role: role_name.name,
                    entries,
                    built_in,
                });
            }
        }
    }
    Ok(all)
}

/// Entries that play alike.
type Group = Vec<usize>;

/// The entries that have the same result in every game, for a ladder, which keeps no moves.
pub fn by_results(contest: &Contest, standings: &Standings) -> Result<Vec<Twins>, Error> {
    let mut all = Vec::new();
    for (role, role_name) in contest.kind().roles.iter().enumerate() {
        let results = Results {
            contest,
            standings,
            role,
        };
        let name = |&entry: &usize| contest.manifest.entries[entry].name.clone();
        let groups = results.groups(|_, _| Ok(true))?.into_iter();
        all.extend(groups.filter(|group| group.len() > 1).map(|group| Twins {
            role: role_name.name,
            entries: group.iter().map(name).collect(),
            built_in: None,
        }));
    }
    Ok(all)
}

/// The results of every entry in one role.
#[derive(Clone, Copy)]
struct Results<'a> {
    contest: &'a Contest,
    standings: &'a Standings,
    role: usize,
}

impl Results<'_> {
    fn games_of(&self, entry: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        self.contest.numbering.games_of(entry, self.role)
    }

    /// The same game with another entry in the role. There is none if that entry has
    /// another role in it.
    fn with_entry(&self, number: usize, entry: usize) -> Option<usize> {
        let mut slot = self.contest.numbering.slot(number);
        if slot.cast.contains(&entry) {
            return None;
        }
        slot.cast[self.role] = entry;
        Some(
            self.contest
                .numbering
                .number(slot.round, &slot.cast, slot.setting),
        )
    }

    /// Sorts the entries into groups. Those that fault in every game make no moves worth comparing,
    /// and are in none.
    fn groups(
        &self,
        is_alike_otherwise: impl Fn(usize, usize) -> Result<bool, Error>,
    ) -> Result<Vec<Group>, Error> {
        let own_fault = Ending::Fault(self.role as u8);
        let plays = |&entry: &usize| {
            self.games_of(entry)
                .any(|number| self.standings.marks[number].ending != own_fault)
        };
        let mut groups: Vec<Group> = Vec::new();
        'entries: for entry in (0..self.contest.numbering.entries).filter(plays) {
            for group in &mut groups {
                if self.are_equal(group[0], entry) && is_alike_otherwise(group[0], entry)? {
                    group.push(entry);
                    continue 'entries;
                }
            }
            groups.push(vec![entry]);
        }
        Ok(groups)
    }

    /// The pairs of games that differ only in which of these two has the role.
    fn same_games(&self, entry: usize, other: usize) -> impl Iterator<Item = (usize, usize)> {
        let games = self.games_of(entry);
        games.filter_map(move |number| Some((number, self.with_entry(number, other)?)))
    }

    fn are_equal(&self, entry: usize, other: usize) -> bool {
        let marks = &self.standings.marks;
        let mut pairs = self.same_games(entry, other).peekable();
        pairs.peek().is_some() && pairs.all(|(one, other)| marks[one] == marks[other])
    }
}

struct TwinSearch<'a> {
    contest: &'a Contest,
    store: &'a Store,
    results: Results<'a>,
    role: usize,
    /// The first round, where most comparisons end, and the last other one. A round's map
    /// is dear to draw.
    rounds: Mutex<[Option<Arc<Round>>; 2]>,
    /// A hash of the role's moves, by game number. A game that was too long to keep has none.
    moves: Mutex<HashMap<usize, Option<blake3::Hash>>>,
}

impl TwinSearch<'_> {
    fn fixture(&self, number: usize) -> Fixture {
        let Slot {
            round,
            cast,
            setting,
        } = self.contest.numbering.slot(number);
        let kept = &mut lock(&self.rounds)[usize::from(round > 0)];
        let round = kept
            .take()
            .filter(|kept| kept.number == round)
            .unwrap_or_else(|| self.contest.round(round));
        *kept = Some(round.clone());
        Fixture {
            number,
            round,
            cast,
            setting,
        }
    }

    fn moves(&self, number: usize) -> Result<Option<blake3::Hash>, Error> {
        Ok(match lock(&self.moves).entry(number) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                let record = self.store.record(self.contest, &self.fixture(number))?;
                *unknown.insert(record.map(|record| record.moves(self.role)))
            }
        })
    }

    fn digest(&self, number: usize) -> Result<String, Error> {
        let key = self.contest.key(&self.fixture(number));
        Ok(self.store.summary(&key, self.contest.kind())?.digest)
    }

    fn move_alike(&self, entry: usize, other_entry: usize) -> Result<bool, Error> {
        for (one, other) in self.results.same_games(entry, other_entry) {
            // A digest covers the moves and the fuel, so equal ones spare reading the records.
            if self.digest(one)? == self.digest(other)? {
                continue;
            }
            let moves = self.moves(one)?;
            if moves.is_none() || moves != self.moves(other)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays the built-in in each group's games, for as long as the group agrees with it.
    fn group_like<'a>(
        &self,
        built_in: &Plugin,
        groups: &'a [Group],
        worker: &mut Worker,
    ) -> Result<Option<&'a Group>, Error> {
        let is_copy = |&entry: &usize| {
            self.contest.manifest.entries[entry]
                .plugin_in(self.role)
                .hash
                == built_in.hash()
        };
        if let Some(group) = groups.iter().find(|group| group.iter().any(is_copy)) {
            return Ok(Some(group));
        }
        // The built-in's moves, by round, setting and rivals.
        let mut played = HashMap::new();
        'groups: for group in groups {
            for fixture in self
                .results
                .games_of(group[0])
                .map(|number| self.fixture(number))
            {
                let mut rivals = fixture.cast.clone();
                rivals.remove(self.role);
                let moves = match played.entry((fixture.round.number, fixture.setting, rivals)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(unknown) => {
                        *unknown.insert(self.moves_in_its_place(built_in, &fixture, worker)?)
                    }
                };
                if moves.is_none() || moves != self.moves(fixture.number)? {
                    continue 'groups;
                }
            }
            return Ok(Some(group));
        }
        Ok(None)
    }

    fn moves_in_its_place(
        &self,
        built_in: &Plugin,
        fixture: &Fixture,
        worker: &mut Worker,
    ) -> Result<Option<blake3::Hash>, Error> {
        let mut plugins = self.contest.plugins(fixture);
        plugins[self.role] = built_in;
        let conditions = &self.contest.rules.conditions;
        let play = |worker: &mut Worker| {
            fixture
                .round
                .stage
                .play_once(fixture.setting, conditions, &plugins, worker)
        };
        Ok(worker
            .within(LONGEST_GAME, play)?
            .result
            .map(|record| record.moves(self.role)))
    }
}
