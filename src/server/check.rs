//! A submission's check: the games of `minos check` under the ladder's rules, up to
//! the first fault.

use super::crew::{Step, Task};
use super::ledger::{Ledger, Receipt};
use super::register::{Check, RoleFault};
use crate::contest::{Candidate, Trial};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::fuel::{Budgets, rounded};
use crate::practice::Arena;
use crate::practice::check::{self, SHORT_TURNS, TrialGame, Usage};
use crate::referee::{Player, Worker};
use std::sync::Arc;
use std::time::Duration;

/// The seed that `minos check` has by default, so that a team can repeat a check.
const SEED: &str = "0";

pub struct CheckTask {
    ledger: Arc<Ledger>,
    /// Where the check is played. Its rivals are built-ins, so a check tells nothing of
    /// any other team.
    arena: Arc<Arena>,
    receipt: Receipt,
    /// The submission. It is read at the first step, so that a long queue holds no uploads.
    candidate: Option<Candidate>,
    trials: Vec<Trial>,
    /// The games of each trial so far.
    played: Vec<Vec<TrialGame>>,
}

impl CheckTask {
    pub fn new(ledger: Arc<Ledger>, arena: Arc<Arena>, receipt: Receipt) -> Self {
        Self {
            trials: check::trials(&arena, SEED),
            ledger,
            arena,
            receipt,
            candidate: None,
            played: Vec::new(),
        }
    }

    fn last_turn(&self) -> u32 {
        self.arena.rules.format.last_turn().min(SHORT_TURNS)
    }

    fn read(&mut self) -> Result<Step, Error> {
        let name = self.ledger.register().team(self.receipt.team)?.name.clone();
        let upload = self.ledger.database().upload(self.receipt.submission)?;
        match upload.plugin(&name, self.ledger.python.as_ref()) {
            Ok(plugin) => {
                self.candidate = Some(Candidate::of(Player::new(plugin)));
                Ok(Step::More)
            }
            Err(error) => self.conclude(Check {
                faults: vec![unreadable(&error)],
                ..Check::default()
            }),
        }
    }

    fn has_faulted(&self) -> bool {
        let mut games = self.played.iter().flatten();
        games.any(|game| game.summary.fault_of(game.role).is_some())
    }

    fn sum_up(&self, candidate: &Candidate) -> Check {
        let trials = &self.trials[..self.played.len()];
        let checkup = check::sum_up(
            &self.arena,
            candidate,
            trials,
            &self.played,
            self.last_turn(),
        );
        let budgets = &self.arena.rules.conditions.budgets;
        let faults = checkup.faults.into_iter().map(|mishap| RoleFault {
            role: Some(mishap.role.to_owned()),
            fault: mishap.fault,
        });
        let fuel = checkup.usage.iter().map(|usage| fuel_line(usage, budgets));
        Check {
            language: Some(candidate.player.runner.language()),
            games: checkup.games,
            warnings: checkup.warnings,
            faults: faults.collect(),
            fuel: fuel.collect(),
        }
    }

    fn conclude(&self, check: Check) -> Result<Step, Error> {
        self.ledger.set_check(self.receipt, check)?;
        Ok(Step::Done)
    }
}

impl Task for CheckTask {
    fn step(&mut self, worker: &mut Worker, slice: Duration) -> Result<Step, Error> {
        let Some(candidate) = &self.candidate else {
            return self.read();
        };
        let next = self.trials.get(self.played.len());
        let Some(trial) = next.filter(|_| !self.has_faulted()) else {
            return self.conclude(self.sum_up(candidate));
        };
        let last_turn = self.last_turn();
        let play = |worker: &mut _| check::play(&self.arena, candidate, trial, last_turn, worker);
        let Some(games) = worker.within(slice, play)?.result else {
            return Ok(Step::NeedsLonger);
        };
        self.played.push(games);
        Ok(Step::More)
    }
}

/// The fault of an upload that holds no strategy.
pub fn unreadable(error: &Error) -> RoleFault {
    RoleFault {
        role: None,
        fault: *Fault::new(FaultKind::Load, error.to_string()),
    }
}

pub fn fuel_line(usage: &Usage, budgets: &Budgets) -> String {
    let parts = usage
        .headroom(budgets)
        .map(|room| format!("{} {} of {}", room.title, rounded(room.used), room.budget));
    format!("The {}'s fuel: {}", usage.role, parts.join("; "))
}
