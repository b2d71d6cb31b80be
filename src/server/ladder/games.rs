//! The ladder's contest and its store, in which each pairing is a small contest of its own.

use super::member::Member;
use crate::contest::{Contest, Store};
use crate::error::Error;
use crate::referee::Player;
use crate::server::problems::ProblemLog;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

/// A member's rival in a pairing. A game without rivals has none.
pub type Rival = Option<Arc<Member>>;

pub struct Games {
    /// The ladder's contest, with no entries.
    pub contest: Contest,
    pub store: Store,
}

impl Games {
    pub fn open(contest: Contest, path: &Path, problems: &ProblemLog) -> Result<Self, Error> {
        let store = match Store::write_ladder(path) {
            Err(_) if Store::is_damaged(path) => {
                Store::delete_ladder(path)?;
                problems.report(remade(path));
                Store::write_ladder(path)
            }
            opened => opened,
        };
        Ok(Self {
            contest,
            store: store?,
        })
    }

    /// Empties the store if it is damaged, and says whether it was.
    pub fn mend(&self, problems: &ProblemLog) -> Result<bool, Error> {
        let is_damaged = Store::is_damaged(self.store.path());
        if is_damaged {
            self.store.start_afresh()?;
            problems.report(remade(self.store.path()));
        }
        Ok(is_damaged)
    }

    /// Whom a player of this name meets in a field.
    pub fn rivals<'a>(
        &self,
        name: &str,
        field: impl Iterator<Item = &'a Arc<Member>>,
    ) -> Vec<Rival> {
        match self.contest.kind().rivals_in_a_game() {
            0 => vec![None],
            _ => field
                .filter(|rival| rival.name() != name)
                .cloned()
                .map(Some)
                .collect(),
        }
    }

    /// The contest of a player, which is its first entry, and its rival.
    pub fn pairing(&self, own: &Player, rival: &Rival) -> Result<Contest, Error> {
        let rival = rival.iter().map(|rival| &rival.player);
        self.contest
            .among([own].into_iter().chain(rival).cloned().collect())
    }

    pub fn per_pairing(&self) -> usize {
        let mut numbering = self.contest.numbering;
        numbering.entries = numbering.roles;
        numbering.game_count()
    }

    /// Deletes the games of members that have left, once they are a fifth of the store. Finding the
    /// games that are in use takes as long as reading them all.
    pub fn prune(&self, members: &[Arc<Member>]) -> Result<(), Error> {
        let rivals =
            |position: usize| self.rivals(members[position].name(), members[..position].iter());
        let pairings: usize = (0..members.len())
            .map(|position| rivals(position).len())
            .sum();
        let in_use = pairings * self.per_pairing();
        if self.store.game_count()? > in_use + in_use / 4 {
            let hasher = RandomState::new();
            let mut hashes = HashSet::with_capacity(in_use);
            for (position, member) in members.iter().enumerate() {
                for rival in rivals(position) {
                    let pairing = self.pairing(&member.player, &rival)?;
                    let keys = pairing.all_fixtures().map(|fixture| pairing.key(&fixture));
                    hashes.extend(keys.map(|key| hasher.hash_one(key)));
                }
            }
            self.store
                .keep_only(&|key| hashes.contains(&hasher.hash_one(key)))?;
        }
        Ok(())
    }
}

fn remade(path: &Path) -> Error {
    Error::in_file(
        path,
        "it was damaged, so the ladder's games are being played again",
    )
}
