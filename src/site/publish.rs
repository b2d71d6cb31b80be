//! Writing all that a results folder holds beside the store.

use super::highlights::DEFAULT_REPLAYS;
use super::pages::Site;
use crate::contest::{Contest, Line, Results, Sitting, SittingOptions, Standings, Store, tables};
use crate::error::Error;
use crate::referee::Pool;
use std::collections::BTreeMap;
use std::path::Path;

pub struct Publisher<'a> {
    pub folder: &'a Path,
    pub pool: &'a Pool,
    /// How many of each entry's games get a page in the viewer.
    pub replays: usize,
    /// This is told how many of those pages there are, and how many more are written.
    pub progress: &'a dyn Fn(u64, u64),
}

impl<'a> Publisher<'a> {
    pub fn new(folder: &'a Path, pool: &'a Pool) -> Self {
        Self {
            folder,
            pool,
            replays: DEFAULT_REPLAYS as usize,
            progress: &|_, _| {},
        }
    }

    /// Writes the tables and the site, from a store that has every game.
    pub fn publish(
        &self,
        contest: &Contest,
        store: &Store,
        standings: &Standings,
    ) -> Result<(), Error> {
        tables::write_all(self.folder, contest, store, standings)?;
        let site = Site {
            folder: self.folder,
            contest,
            store,
            standings,
            replays: self.replays,
        };
        site.write(self.pool, self.progress)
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
        let options = SittingOptions::default();
        let sitting = Sitting::open(self, &Results::new(folder), options, pool, &())?;
        let publisher = Publisher::new(folder, pool);
        let outcome =
            sitting.play(&|part, store, standings| publisher.publish(part, store, standings))?;
        let standings = outcome.standings;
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
