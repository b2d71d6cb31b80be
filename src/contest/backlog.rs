//! The games of a contest, or of one shard, that are still to play.

use super::inspection::inspect;
use super::pool::Pool;
use super::schedule::{Contest, Fixture, Unfinished};
use super::shard::Shard;
use super::store::{Lookup, Store};
use crate::error::Error;
use crate::referee::Worker;
use crate::seed;
use crate::text::counted;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

#[derive(Default)]
pub struct Backlog {
    /// By game number.
    is_missing: Vec<bool>,
    /// The games to play, among them the damaged ones and any that are to be tried again.
    pub missing: usize,
    /// The games that need no playing.
    pub stored: usize,
    pub damaged: usize,
    /// The number of the first damaged game, and what is wrong with it.
    first_damage: Option<(usize, String)>,
}

impl Backlog {
    /// Inspects every stored game. The first of `stores` that has a game speaks for it.
    pub fn new(
        contest: &Contest,
        stores: &[&Store],
        shard: Option<Shard>,
        retries_unrepeatable: bool,
        pool: &mut Pool,
    ) -> Result<Self, Error> {
        let look = |_: &mut Worker, fixture: Fixture| {
            for store in stores {
                match inspect(contest, store, &fixture)? {
                    Lookup::Missing => {}
                    Lookup::Damaged(cause) => return Ok((fixture.number, true, Some(cause))),
                    Lookup::Found(game) => {
                        let is_retried = retries_unrepeatable && !game.summary.is_repeatable();
                        return Ok((fixture.number, is_retried, None));
                    }
                }
            }
            Ok((fixture.number, true, None))
        };
        let is_ours = |fixture: &Fixture| {
            shard.is_none_or(|shard| shard_of(contest, fixture, shard.count) == shard.index)
        };
        let mut backlog = Self {
            is_missing: vec![false; contest.game_count()],
            ..Self::default()
        };
        pool.map(contest.all_fixtures().filter(is_ours), look, |batch| {
            for (number, is_missing, damage) in batch {
                backlog.is_missing[number] = is_missing;
                backlog.missing += usize::from(is_missing);
                backlog.stored += usize::from(!is_missing);
                if let Some(cause) = damage {
                    backlog.damaged += 1;
                    backlog.first_damage = backlog
                        .first_damage
                        .take()
                        .into_iter()
                        .chain([(number, cause)])
                        .min();
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(backlog)
    }

    /// Says which stored games are damaged, if any are.
    pub fn damage(&self, contest: &Contest) -> Option<String> {
        let (number, cause) = self.first_damage.as_ref()?;
        let game = contest.describe(&contest.fixtures([*number].into_iter()).next()?);
        let (count, verb) = (
            counted(self.damaged, "stored game"),
            if self.damaged == 1 { "is" } else { "are" },
        );
        Some(format!("{count} {verb} damaged ({game}: {cause})"))
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> + Send {
        (0..self.is_missing.len()).filter(|&number| self.is_missing[number])
    }

    /// The same as [`Self::numbers`], in the order to play them in.
    pub fn numbers_to_play(&self, contest: &Contest) -> impl Iterator<Item = usize> + Send {
        contest
            .numbering
            .order_of_play()
            .filter(|&number| self.is_missing[number])
    }

    pub fn tick_off(&mut self, number: usize) {
        self.is_missing[number] = false;
        self.missing -= 1;
    }

    /// Which of `count` shards have games to play.
    pub fn shards(&self, contest: &Contest, count: u32) -> BTreeSet<u32> {
        contest
            .fixtures(self.numbers())
            .map(|fixture| shard_of(contest, &fixture, count))
            .collect()
    }

    /// By entry: how many of the games that are left it is in.
    pub fn games_left(&self, contest: &Contest) -> Vec<usize> {
        let mut counts = vec![0; contest.numbering.entries];
        let casts = self
            .numbers()
            .map(|number| contest.numbering.slot(number).cast);
        casts.flatten().for_each(|entry| counts[entry] += 1);
        counts
    }

    /// Few entries without which no game is left. A slow entry's rivals lack games too, but only those against it.
    pub fn unfinished(&self, contest: &Contest) -> Vec<Unfinished> {
        let games_left = self.games_left(contest);
        let mut busiest_first: Vec<_> = (0..games_left.len())
            .filter(|&entry| games_left[entry] > 0)
            .collect();
        busiest_first.sort_by_key(|&entry| std::cmp::Reverse(games_left[entry]));
        let mut is_out = vec![false; games_left.len()];
        for entry in busiest_first {
            let mut games = (0..contest.numbering.roles)
                .flat_map(|role| contest.numbering.games_of(entry, role));
            let is_uncovered = |number: usize| {
                self.is_missing[number]
                    && !contest
                        .numbering
                        .slot(number)
                        .cast
                        .iter()
                        .any(|&other| is_out[other])
            };
            is_out[entry] = games.any(is_uncovered);
        }
        let unfinished = |entry: usize| Unfinished {
            entry,
            name: contest.manifest.entries[entry].name.clone(),
            games_left: games_left[entry],
        };
        (0..is_out.len())
            .filter(|&entry| is_out[entry])
            .map(unfinished)
            .collect()
    }
}

/// Each pairing's rounds are dealt out in turn, so a slow entry weighs on all shards alike. The first shard comes from
/// its content, so games stay in their shards when other entries come and go.
fn shard_of(contest: &Contest, fixture: &Fixture, count: u32) -> u32 {
    let setting = (fixture.setting as u64).to_le_bytes();
    let content = |(role, &entry): (usize, &usize)| {
        contest.manifest.entries[entry]
            .plugin_in(role)
            .hash
            .as_bytes()
    };
    let parts: Vec<_> = fixture
        .cast
        .iter()
        .enumerate()
        .map(content)
        .chain([&setting[..]])
        .collect();
    let first = u32::from_le_bytes(seed::hash_of(&parts).as_bytes().as_chunks().0[0]);
    (first % count + fixture.round.number as u32) % count + 1
}
