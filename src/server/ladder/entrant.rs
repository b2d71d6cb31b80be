//! A house player or a submission, while the ladder has a use for it.

use crate::referee::Player;
use crate::server::crew::HOUSE;
use crate::server::ledger::Receipt;
use crate::server::register::TeamId;
use crate::sync::lock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EntrantId {
    /// The house player at this position.
    House(usize),
    Team(Receipt),
}

pub struct LadderEntrant {
    pub id: EntrantId,
    pub player: Player,
    /// The CPU time of its role in the last game that it tried.
    pace: Mutex<Duration>,
    is_retired: AtomicBool,
}

impl LadderEntrant {
    pub fn new(id: EntrantId, player: Player) -> Self {
        Self {
            id,
            player,
            pace: Mutex::default(),
            is_retired: false.into(),
        }
    }

    pub fn of_team(receipt: Receipt, player: Player) -> Self {
        Self::new(EntrantId::Team(receipt), player)
    }

    pub fn name(&self) -> &str {
        &self.player.name
    }

    pub fn receipt(&self) -> Option<Receipt> {
        match self.id {
            EntrantId::House(_) => None,
            EntrantId::Team(receipt) => Some(receipt),
        }
    }

    pub fn team(&self) -> TeamId {
        self.receipt().map_or(HOUSE, |receipt| receipt.team)
    }

    /// A number that is its alone, and stays with a team from one submission to the next.
    pub fn seat_number(&self) -> usize {
        match self.id {
            EntrantId::House(position) => 2 * position + 1,
            EntrantId::Team(receipt) => 2 * receipt.team as usize,
        }
    }

    pub fn pace(&self) -> Duration {
        *lock(&self.pace)
    }

    pub fn set_pace(&self, time: Duration) {
        *lock(&self.pace) = time;
    }

    /// Drops its games from the queue.
    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }
}
