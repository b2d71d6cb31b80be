//! A house player or a submission, while the ladder has a use for it.

use crate::contest::GameResult;
use crate::referee::Player;
use crate::server::answers::Progress;
use crate::server::team::{HOUSE, SubmissionId, TeamId};
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// House players come first, and then submissions by their age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MemberId {
    /// The house player at this position.
    House(usize),
    Submission(SubmissionId),
}

impl MemberId {
    pub fn submission(self) -> Option<SubmissionId> {
        match self {
            Self::House(_) => None,
            Self::Submission(id) => Some(id),
        }
    }
}

/// The results of the games that were one member's work, by its rival. In a game without rivals
/// there is one set.
pub type Results = HashMap<Option<MemberId>, Arc<[GameResult]>>;

pub struct Member {
    pub id: MemberId,
    pub team: TeamId,
    pub player: Player,
    pub results: Mutex<Results>,
    /// There is none once it has no games left.
    pub progress: Mutex<Option<Progress>>,
    is_ready: AtomicBool,
    has_left: AtomicBool,
}

impl Member {
    pub fn new(id: MemberId, team: TeamId, player: Player) -> Arc<Self> {
        Arc::new(Self {
            id,
            team,
            player,
            results: Mutex::default(),
            progress: Mutex::default(),
            is_ready: false.into(),
            has_left: false.into(),
        })
    }

    pub fn name(&self) -> &str {
        &self.player.name
    }

    pub fn submission(&self) -> Option<SubmissionId> {
        self.id.submission()
    }

    pub fn is_house(&self) -> bool {
        self.team == HOUSE
    }

    /// A number that is its alone, and stays with a team from one submission to the next.
    pub fn lasting_number(&self) -> usize {
        match self.id {
            MemberId::House(position) => 2 * position + 1,
            MemberId::Submission(_) => 2 * self.team as usize,
        }
    }

    /// Whether it has played all its games, but for those that a slow rival holds up.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Relaxed)
    }

    pub fn note_ready(&self) {
        self.is_ready.store(true, Relaxed);
    }

    pub fn has_left(&self) -> bool {
        self.has_left.load(Relaxed)
    }

    /// Ends its games, and those of others with it.
    pub fn leave(&self) {
        self.has_left.store(true, Relaxed);
        lock(&self.results).clear();
    }
}
