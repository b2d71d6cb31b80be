//! What standings and tables need of one game.

use crate::fault::{Fault, FaultKind};

/// How a game ended, in terms that suit any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The first role reached its goal.
    Arrived,
    TurnLimit,
    /// The role with this number faulted.
    Fault(u8),
}

/// An ending, and the word for it in replays and tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedEnding {
    pub word: &'static str,
    pub ending: Ending,
}

/// One game's result, without its moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub outcome: NamedEnding,
    pub turns: u32,
    /// The best possible arrival, in a game that has one.
    pub par: Option<i64>,
    /// The first role's time, in a game that is scored by it.
    pub time: Option<f64>,
    /// The fuel that each role spent.
    pub fuel: Vec<i64>,
    pub fault: Option<Fault>,
    pub digest: String,
}

impl Summary {
    pub fn arrived(&self) -> bool {
        self.outcome.ending == Ending::Arrived
    }

    /// The fault, with the role that made it.
    pub fn blame(&self) -> Option<(usize, &Fault)> {
        match self.outcome.ending {
            Ending::Fault(role) => Some((role.into(), self.fault.as_ref()?)),
            _ => None,
        }
    }

    pub fn fault_of(&self, role: usize) -> Option<&Fault> {
        self.blame()
            .filter(|(culprit, _)| *culprit == role)
            .map(|(_, fault)| fault)
    }

    /// Whether it would end so on any machine. A crash or a watchdog may be this one's doing.
    pub fn is_repeatable(&self) -> bool {
        self.fault.as_ref().is_none_or(|fault| fault.repeatable)
    }

    pub fn has_load_fault(&self) -> bool {
        self.fault
            .as_ref()
            .is_some_and(|fault| fault.kind == FaultKind::Load)
    }
}

/// The fuel of one role in one game.
pub struct Spending {
    pub setup: u64,
    pub turns: Vec<u64>,
    /// The turns that it idled to pay for borrowing.
    pub idle_turns: usize,
    /// The turns on which the rules refused what it did, without a fault.
    pub refused_turns: usize,
}

/// A role's fuel in one game, as the store keeps it.
pub fn total_fuel(setup: u64, turns: impl Iterator<Item = u64>) -> i64 {
    turns
        .fold(setup, u64::saturating_add)
        .try_into()
        .unwrap_or(i64::MAX)
}
