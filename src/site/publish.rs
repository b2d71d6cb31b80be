//! Playing a contest out, and writing all that its folder holds beside the store.

use super::highlights::DEFAULT_REPLAYS;
use super::pages::Site;
use crate::contest::{
    Contest, Line, Outlook, Pool, Results, Sitting, SittingOptions, Standings, Store, tables,
};
use crate::error::Error;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// With less than this left to play, the final standings are about to come anyway.
const WORTH_PROVISIONAL_STANDINGS: Duration = Duration::from_secs(10);

/// Whoever waits for a contest.
pub trait Audience {
    /// More games are safe on disk.
    fn games_saved(&self, _more: u64, _time_left: Duration) {}

    fn pages_written(&self, _total: u64, _more: u64) {}

    /// The standings of everyone but these entries have been written.
    fn provisional(&self, _waiting_for: &[Outlook]) {}
}

struct Nobody;

impl Audience for Nobody {}

pub struct Publisher<'a> {
    pub folder: &'a Path,
    pub replays: usize,
    pub audience: &'a dyn Audience,
}

impl Publisher<'_> {
    /// Writes the tables and the site, from a store that has every game.
    pub fn publish(
        &self,
        contest: &Contest,
        store: &Store,
        pool: &mut Pool,
    ) -> Result<Standings, Error> {
        let standings = Standings::new(contest, store)?;
        tables::write_all(self.folder, contest, store, &standings)?;
        let site = Site {
            folder: self.folder,
            contest,
            store,
            standings: &standings,
            replays: self.replays,
        };
        site.write(pool, &|total, more| {
            self.audience.pages_written(total, more)
        })?;
        Ok(standings)
    }

    /// Plays all that the sitting has time for, and publishes the others' standings while slow
    /// entries play. Gives the contest among the entries that finished, and its standings.
    pub fn play_out(
        &self,
        sitting: &mut Sitting,
        pool: &mut Pool,
    ) -> Result<(Contest, Standings), Error> {
        let mut published_entries = 0;
        loop {
            let has_more = sitting.play_pass(pool, &|more, time_left| {
                self.audience.games_saved(more, time_left)
            })?;
            let part = sitting.finished_part();
            if !has_more {
                let standings = self.publish(&part, &sitting.store, pool)?;
                return Ok((part, standings));
            }
            let has_news = part.game_count() > 0 && part.numbering.entries > published_entries;
            if has_news && sitting.time_left() >= WORTH_PROVISIONAL_STANDINGS {
                self.publish(&part, &sitting.store, pool)?;
                self.audience.provisional(&sitting.outlooks(&part));
                published_entries = part.numbering.entries;
            }
        }
    }
}

/// One entry's line in the standings of a contest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContestStanding {
    /// From 1. Equals share a rank.
    pub rank: usize,
    /// The entry's name.
    pub entry: String,
    /// By their keys in `standings.json`, such as `score` or `runner_placing`. An entry that did
    /// not play has none.
    pub figures: BTreeMap<String, f64>,
    /// How many games it played as walker or runner.
    pub games: usize,
    /// In how many of those it arrived.
    pub arrived: usize,
    /// How many games it faulted in, in any role.
    pub faults: usize,
    /// Why it did not load.
    pub reason: Option<String>,
}

impl Contest {
    /// Does what `minos tournament` does: plays the games that the results folder lacks, and writes
    /// its tables and its site. Gives the standings, best first.
    pub fn play(
        &self,
        folder: impl AsRef<Path>,
        pool: &mut Pool,
    ) -> Result<Vec<ContestStanding>, Error> {
        let folder = folder.as_ref();
        let mut sitting =
            Sitting::open(self, &Results::new(folder), SittingOptions::default(), pool)?;
        let publisher = Publisher {
            folder,
            replays: DEFAULT_REPLAYS as usize,
            audience: &Nobody,
        };
        let (_, standings) = publisher.play_out(&mut sitting, pool)?;
        let standing = |line: &Line| {
            let measures = standings.ranking.measures.iter();
            let figures = measures
                .filter_map(|measure| Some((measure.key.to_owned(), line.figure(measure)?.value)));
            ContestStanding {
                rank: line.rank,
                entry: line.name.clone(),
                figures: figures.collect(),
                games: line.tally.games,
                arrived: line.tally.arrived,
                faults: line.tally.faults,
                reason: line.reason.clone(),
            }
        };
        Ok(standings.lines.iter().map(standing).collect())
    }
}
