//! The ladder's rounds, and the store of its games.

use super::entrant::LadderEntrant;
use crate::contest::{Contest, Fixture, Round, Standings, Store};
use crate::error::Error;
use std::path::Path;
use std::sync::Arc;

/// An entrant for each role.
pub type LadderCast = Vec<Arc<LadderEntrant>>;

pub struct LadderGames {
    /// The ladder's contest, with no entries.
    pub contest: Contest,
    pub store: Store,
    /// The rounds, which are kept so that each map is drawn once.
    rounds: Vec<Arc<Round>>,
}

impl LadderGames {
    pub fn open(contest: Contest, path: &Path) -> Result<Self, Error> {
        let rounds = (0..contest.numbering.rounds).map(|number| contest.round(number));
        Ok(Self {
            rounds: rounds.collect(),
            store: Store::write(path)?,
            contest,
        })
    }

    /// How many games one cast plays.
    pub fn per_cast(&self) -> usize {
        self.rounds.len() * self.contest.numbering.settings
    }

    /// Every cast that an entrant has with rivals from other teams, or alone in a game that
    /// has no rivals.
    pub fn casts<'a>(
        &self,
        own: &Arc<LadderEntrant>,
        field: impl Iterator<Item = &'a Arc<LadderEntrant>>,
    ) -> Vec<LadderCast> {
        if !self.contest.kind().has_rivals() {
            return vec![vec![own.clone()]];
        }
        let rivals = field.filter(|rival| rival.name() != own.name());
        let both_ways = |rival| [[own, rival], [rival, own]];
        rivals
            .flat_map(both_ways)
            .map(|cast| cast.into_iter().cloned().collect())
            .collect()
    }

    /// The contest whose entries are these, in this order.
    pub fn among(&self, entrants: &[Arc<LadderEntrant>]) -> Result<Contest, Error> {
        let players = entrants.iter().map(|entrant| entrant.player.clone());
        self.contest.among(players.collect())
    }

    /// One of the games of a cast, in the contest [`Self::among`] it.
    pub fn fixture(&self, number: usize) -> Fixture {
        let numbering = &self.contest.numbering;
        Fixture {
            number,
            round: self.rounds[number / numbering.settings].clone(),
            cast: (0..numbering.roles).collect(),
            setting: number % numbering.settings,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.store.summary(key, self.contest.kind()).is_ok()
    }

    /// Ranks these entrants. The store must have all their games.
    pub fn standings(&self, field: &[Arc<LadderEntrant>]) -> Result<(Contest, Standings), Error> {
        let contest = self.among(field)?;
        let standings = Standings::new(&contest, &self.store)?;
        Ok((contest, standings))
    }
}
