//! A submission's check: the games of `minos check` under the ladder's rules, up to
//! the first fault.

use super::ledger::Ledger;
use super::team::{Check, RoleFault, SubmissionId, TeamId};
use crate::contest::{Candidate, Stage, Trial};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::fuel::{Budgets, rounded};
use crate::practice::Arena;
use crate::practice::check::{self, SHORT_TURNS, Usage};
use crate::referee::{self, Claim, Player, Pool, Priority, Worker};
use crate::sync::lock;
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

/// The seed that `minos check` has by default, so that a team can repeat a check.
const SEED: &str = "0";

/// Checks each team's submissions one at a time, newest first.
pub struct Checker {
    ledger: Arc<Ledger>,
    /// Where checks are played. Its rivals are built-ins, so a check tells nothing of any other team.
    arena: Arc<Arena>,
    /// Every check has the same trials, so their maps are drawn once.
    trials: Vec<Trial>,
    stages: Vec<Box<dyn Stage>>,
    last_turn: u32,
    pool: Pool,
    /// The teams that have a thread.
    busy: Mutex<HashSet<TeamId>>,
}

impl Checker {
    pub fn new(ledger: Arc<Ledger>, arena: Arc<Arena>, pool: Pool) -> Arc<Self> {
        let last_turn = arena.rules.format.last_turn().min(SHORT_TURNS);
        let trials = check::trials(&arena, SEED);
        let stage = |trial| check::stage(&arena, trial, last_turn);
        Arc::new(Self {
            stages: trials.iter().map(stage).collect(),
            trials,
            last_turn,
            ledger,
            arena,
            pool,
            busy: Mutex::default(),
        })
    }

    /// Sees to it that the team's submissions are checked.
    pub fn wake(self: &Arc<Self>, team: TeamId) {
        let mut busy = lock(&self.busy);
        if next_to_check(&self.ledger, team).is_some() && !busy.contains(&team) {
            let checker = self.clone();
            match referee::spawn(move || checker.serve(team)) {
                Ok(()) => _ = busy.insert(team),
                Err(error) => self.ledger.problems.report(error),
            }
        }
    }

    fn serve(&self, team: TeamId) {
        loop {
            let mut busy = lock(&self.busy);
            let Some(id) = next_to_check(&self.ledger, team) else {
                busy.remove(&team);
                return;
            };
            drop(busy);
            let ledger = self.ledger.clone();
            let is_wanted = move || next_to_check(&ledger, team) == Some(id);
            let claim = Claim::new(Priority::Awaited, team).only_while(is_wanted);
            let mut worker = self.pool.under(claim).worker();
            let checked = self.check(id, &mut worker);
            let was_cancelled = worker.is_cancelled();
            drop(worker);
            match checked.and_then(|check| self.ledger.set_check(id, check)) {
                Err(error) if !was_cancelled => self.ledger.problems.report_and_pause(error),
                _ => {}
            }
        }
    }

    fn check(&self, id: SubmissionId, worker: &mut Worker) -> Result<Check, Error> {
        // The upload is read only now, so that a long queue holds none.
        worker.wait_for_turn()?;
        let name = self.ledger.register().submission(id)?.0.name.clone();
        let upload = self.ledger.database().upload(id)?;
        let candidate = match upload.plugin(&name, self.ledger.policy.python.as_ref()) {
            Ok(plugin) => Candidate::of(Player::new(plugin)),
            Err(error) => {
                let faults = vec![unreadable(&error)];
                return Ok(Check {
                    faults,
                    ..Check::default()
                });
            }
        };
        let arena = &self.arena;
        let mut played = Vec::new();
        for (trial, stage) in self.trials.iter().zip(&self.stages) {
            let games = check::play(arena, &candidate, trial, &**stage, worker)?;
            let has_faulted = games
                .iter()
                .any(|game| game.summary.fault_of(game.role).is_some());
            played.push(games);
            if has_faulted {
                break;
            }
        }
        let checkup = check::sum_up(
            arena,
            &candidate,
            &self.trials[..played.len()],
            &played,
            self.last_turn,
        );
        let faults = checkup.faults.into_iter().map(|mishap| RoleFault {
            role: Some(mishap.role.to_owned()),
            fault: mishap.fault,
        });
        let budgets = &arena.rules.conditions.budgets;
        let fuel = checkup.usage.iter().map(|usage| fuel_line(usage, budgets));
        Ok(Check {
            language: Some(candidate.player.plugin_in(0).language()),
            games: checkup.games,
            warnings: checkup.warnings,
            faults: faults.collect(),
            fuel: fuel.collect(),
        })
    }
}

/// After the reveal, no check can change anything.
fn next_to_check(ledger: &Ledger, team: TeamId) -> Option<SubmissionId> {
    let register = ledger.register();
    if register.hours.is_revealed {
        return None;
    }
    Some(register.team(team).ok()?.to_check().next()?.id)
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
