//! The games of a contest, or of one shard, that are still to play.

use super::inspection::inspect;
use super::schedule::{Contest, Fixture, Unfinished};
use super::shard::Shard;
use super::store::{Lookup, Store};
use super::summary::Summary;
use crate::error::Error;
use crate::referee::{Pool, Worker};
use crate::seed;
use crate::text::counted;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// What a store lacks of a contest.
#[derive(Default)]
pub struct Backlog {
    /// Whether each game, by its number, is still to play.
    is_missing: Vec<bool>,
    /// How many games are to play, among them the damaged ones and any that are to be tried again.
    pub missing: usize,
    /// How many games need no playing.
    pub stored: usize,
    pub damaged: usize,
    /// The number of the first damaged game, and what is wrong with it.
    first_damage: Option<(usize, String)>,
}

/// What a store has for one game.
enum Need {
    Nothing(Box<Summary>),
    Playing,
    /// It is damaged, for this cause, and so needs playing too.
    Mending(String),
}

impl Backlog {
    /// Inspects every stored game. The first of `stores` that has a game speaks for it.
    pub fn new(
        contest: &Contest,
        stores: &[&Store],
        shard: Option<Shard>,
        retries_unrepeatable: bool,
        pool: &Pool,
    ) -> Result<Self, Error> {
        let look = |_: &mut Worker, fixture: Fixture| {
            let need = need_of(contest, stores, &fixture, retries_unrepeatable)?;
            Ok((fixture.number, need))
        };
        let is_ours = |fixture: &Fixture| {
            shard.is_none_or(|shard| shard_of(contest, fixture, shard.count) == shard.index)
        };
        let mut backlog = Self::empty(contest);
        pool.map(contest.all_fixtures().filter(is_ours), look, |batch| {
            for (number, need) in batch {
                backlog.note(number, need);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(backlog)
    }

    /// [`Self::new`] for a few games, which are not worth a thread. It also gives the number and the
    /// summary of each that is stored.
    pub fn of_few(
        contest: &Contest,
        store: &Store,
    ) -> Result<(Self, Vec<(usize, Summary)>), Error> {
        let mut backlog = Self::empty(contest);
        let mut summaries = Vec::new();
        for fixture in contest.all_fixtures() {
            let need = need_of(contest, &[store], &fixture, false)?;
            if let Need::Nothing(summary) = &need {
                summaries.push((fixture.number, Summary::clone(summary)));
            }
            backlog.note(fixture.number, need);
        }
        Ok((backlog, summaries))
    }

    fn empty(contest: &Contest) -> Self {
        Self {
            is_missing: vec![false; contest.game_count()],
            ..Self::default()
        }
    }

    fn note(&mut self, number: usize, need: Need) {
        if let Need::Nothing(_) = need {
            self.stored += 1;
            return;
        }
        self.is_missing[number] = true;
        self.missing += 1;
        if let Need::Mending(cause) = need {
            self.damaged += 1;
            // Games are inspected in parallel, so they come in any order.
            if self
                .first_damage
                .as_ref()
                .is_none_or(|(first, _)| number < *first)
            {
                self.first_damage = Some((number, cause));
            }
        }
    }

    /// Says which stored games are damaged, if any are.
    pub fn damage(&self, contest: &Contest) -> Option<String> {
        let (number, cause) = self.first_damage.as_ref()?;
        let game = contest.describe(&contest.fixtures([*number].into_iter()).next()?);
        let count = counted(self.damaged, "stored game");
        let verb = if self.damaged == 1 { "is" } else { "are" };
        Some(format!("{count} {verb} damaged ({game}: {cause})"))
    }

    /// The numbers of the games that are still to play.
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

    /// Chooses as few entries as it can, such that the contest among the others is complete. A slow
    /// entry's rivals lack games too, but only those against it.
    pub fn unfinished(&self, contest: &Contest) -> Vec<Unfinished> {
        let games_left = self.games_left(contest);
        let mut busiest_first: Vec<_> = (0..games_left.len())
            .filter(|&entry| games_left[entry] > 0)
            .collect();
        busiest_first.sort_by_cached_key(|&entry| std::cmp::Reverse(games_left[entry]));
        let mut is_out = vec![false; games_left.len()];
        for entry in busiest_first {
            let mut games = (0..contest.numbering.roles)
                .flat_map(|role| contest.numbering.games_of(entry, role));
            let is_uncovered = |number: usize| {
                let cast = || contest.numbering.slot(number).cast;
                self.is_missing[number] && cast().iter().all(|&other| !is_out[other])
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

fn need_of(
    contest: &Contest,
    stores: &[&Store],
    fixture: &Fixture,
    retries_unrepeatable: bool,
) -> Result<Need, Error> {
    for store in stores {
        return Ok(match inspect(contest, store, fixture)? {
            Lookup::Missing => continue,
            Lookup::Damaged(cause) => Need::Mending(cause),
            Lookup::Found(game) if retries_unrepeatable && !game.summary.is_repeatable() => {
                Need::Playing
            }
            Lookup::Found(game) if quotes_source(contest, fixture, &game.summary) => Need::Playing,
            Lookup::Found(game) => Need::Nothing(game.summary.into()),
        });
    }
    Ok(Need::Playing)
}

/// Whether an earlier release stored the game with a message that this one would not publish.
fn quotes_source(contest: &Contest, fixture: &Fixture, summary: &Summary) -> bool {
    let stored = summary.blame().map(|(_, fault)| &fault.message);
    let is_published = contest.has_players() && !contest.is_ladder();
    is_published && stored != contest.public_message(fixture, summary).as_ref()
}

/// The shard that plays a game, from 1. Each pairing's rounds are dealt out in turn, so a slow
/// entry weighs on all shards alike. The first shard comes from the pairing's content, so games
/// stay in their shards when other entries come and go.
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
    let [a, b, c, d, ..] = *seed::hash_of(&parts).as_bytes();
    let first = u32::from_le_bytes([a, b, c, d]);
    (first % count + fixture.round.number as u32) % count + 1
}
