//! One runner in one keeper's labyrinth: playing the game, and its record.

use crate::api::{Journal, Plugin};
use crate::contest::conditions::Conditions;
use crate::contest::format::{AnyRecord, JsonWriter, Stage};
use crate::contest::summary::{Ending, NamedEnding, Spending, Summary, total_fuel};
use crate::dynalab::scoring::Run;
use crate::dynalab::{self, Rules, Turn};
use crate::error::Error;
use crate::fault::Fault;
use crate::referee::rematch::ReadyGame;
use crate::referee::{LabyrinthGame, Worker};
use crate::replay::{DuelReplay, LabyrinthReplay, PlayerId, Replay};

pub const RUNNER: usize = 0;
pub const KEEPER: usize = 1;

const ESCAPED: NamedEnding = NamedEnding {
    word: "escaped",
    ending: Ending::Arrived,
};
const TURN_LIMIT: NamedEnding = NamedEnding {
    word: "turn-limit",
    ending: Ending::TurnLimit,
};
const RUNNER_FAULT: NamedEnding = NamedEnding {
    word: "runner-fault",
    ending: Ending::Fault(RUNNER as u8),
};
const KEEPER_FAULT: NamedEnding = NamedEnding {
    word: "keeper-fault",
    ending: Ending::Fault(KEEPER as u8),
};
pub const OUTCOMES: [NamedEnding; 4] = [ESCAPED, TURN_LIMIT, RUNNER_FAULT, KEEPER_FAULT];

/// The runner's time, as a whole number.
pub fn half_turns(summary: &Summary) -> u32 {
    (summary.time.unwrap_or_default() * 2.0) as u32
}

/// A game as the scorer takes it.
pub fn run(half_turns: u32, ending: Ending, is_load_fault: bool) -> Run {
    let outcome = match ending {
        Ending::Arrived => dynalab::Outcome::Escaped,
        Ending::TurnLimit => dynalab::Outcome::TurnLimit,
        Ending::Fault(role) if usize::from(role) == RUNNER => dynalab::Outcome::RunnerFault,
        Ending::Fault(_) => dynalab::Outcome::KeeperFault,
    };
    Run {
        half_turns,
        outcome,
        is_load_fault,
    }
}

/// One round. Its games share only the rules and the seed.
#[derive(Clone)]
pub struct SeedStage {
    rules: Rules,
    seed: String,
}

impl SeedStage {
    pub fn new(rules: &Rules, seed: &str) -> Self {
        Self {
            rules: rules.clone(),
            seed: seed.to_owned(),
        }
    }

    fn labyrinth_game(&self, conditions: &Conditions, plugins: &[&Plugin]) -> LabyrinthGame {
        LabyrinthGame {
            rules: self.rules.clone(),
            seed: self.seed.clone(),
            budgets: conditions.budgets,
            params: conditions.params.clone(),
            runner: conditions.applied_to(plugins[RUNNER]),
            keeper: conditions.applied_to(plugins[KEEPER]),
            profile: false,
        }
    }
}

impl Stage for SeedStage {
    fn game(&self, _setting: usize, conditions: &Conditions, plugins: &[&Plugin]) -> ReadyGame {
        ReadyGame::Dynalab(self.labyrinth_game(conditions, plugins))
    }

    fn play_once(
        &self,
        _setting: usize,
        conditions: &Conditions,
        plugins: &[&Plugin],
        worker: &mut Worker,
    ) -> Result<Box<dyn AnyRecord>, Error> {
        let (record, _) = worker.run(&self.labyrinth_game(conditions, plugins))?;
        Ok(Box::new(PlayedLabyrinth {
            record,
            stage: self.clone(),
        }))
    }

    fn read(&self, _setting: usize, json: &[u8]) -> serde_json::Result<Box<dyn AnyRecord>> {
        let record = serde_json::from_slice(json)?;
        Ok(Box::new(PlayedLabyrinth {
            record,
            stage: self.clone(),
        }))
    }
}

struct PlayedLabyrinth {
    record: dynalab::Record,
    stage: SeedStage,
}

impl PlayedLabyrinth {
    fn setup_fuel(&self, role: usize) -> u64 {
        [self.record.runner_setup_fuel, self.record.keeper_setup_fuel][role]
    }

    fn turn_fuel(&self, role: usize) -> impl Iterator<Item = u64> {
        self.record
            .turns
            .iter()
            .map(move |turn| [turn.runner_fuel, turn.keeper_fuel][role])
    }

    fn count_turns(&self, wanted: impl Fn(&Turn) -> bool) -> usize {
        self.record.turns.iter().filter(|turn| wanted(turn)).count()
    }
}

impl AnyRecord for PlayedLabyrinth {
    fn summary(&self) -> Summary {
        Summary {
            outcome: match self.record.outcome {
                dynalab::Outcome::Escaped => ESCAPED,
                dynalab::Outcome::TurnLimit => TURN_LIMIT,
                dynalab::Outcome::RunnerFault => RUNNER_FAULT,
                dynalab::Outcome::KeeperFault => KEEPER_FAULT,
            },
            turns: self.record.turns.len() as u32,
            par: None,
            time: Some(self.record.time),
            fuel: [RUNNER, KEEPER]
                .map(|role| total_fuel(self.setup_fuel(role), self.turn_fuel(role)))
                .into(),
            fault: self.record.fault.clone(),
            digest: self.record.digest.clone(),
        }
    }

    fn spending(&self, role: usize) -> Spending {
        Spending {
            setup: self.setup_fuel(role),
            turns: self.turn_fuel(role).collect(),
            idle_turns: self.count_turns(|turn| [turn.runner_idle, turn.keeper_idle][role]),
            refused_turns: self.count_turns(|turn| role == KEEPER && turn.refused > 0),
        }
    }

    fn moves(&self, role: usize) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        if role == KEEPER {
            hasher.update(self.record.initial.as_bytes());
        }
        for turn in &self.record.turns {
            let bytes = match role {
                RUNNER => turn.route.clone(),
                _ => turn
                    .changes
                    .iter()
                    .flat_map(|cell| cell.to_le_bytes())
                    .collect(),
            };
            hasher
                .update(&(bytes.len() as u64).to_le_bytes())
                .update(&bytes);
        }
        hasher.finalize()
    }

    fn journals(&mut self) -> Vec<&mut Journal> {
        vec![
            &mut self.record.runner_journal,
            &mut self.record.keeper_journal,
        ]
    }

    fn fault(&mut self) -> Option<&mut Fault> {
        self.record.fault.as_mut()
    }

    fn write_json(&self, out: JsonWriter) -> serde_json::Result<()> {
        serde_json::to_writer(out, &self.record)
    }

    fn into_replay(
        self: Box<Self>,
        engine: &str,
        conditions: &Conditions,
        players: Vec<PlayerId>,
    ) -> Replay {
        let Self { mut record, stage } = *self;
        let culprit = if record.outcome == dynalab::Outcome::KeeperFault {
            KEEPER
        } else {
            RUNNER
        };
        if let Some(fault) = &mut record.fault {
            fault.plugin.clone_from(&players[culprit].name);
        }
        let labyrinth = LabyrinthReplay {
            runner: players[RUNNER].name.clone(),
            keeper: players[KEEPER].name.clone(),
            seed: stage.seed,
            record,
        };
        let params = conditions.params.clone();
        let mut duel = DuelReplay::new(
            stage.rules,
            conditions.budgets,
            params,
            players,
            vec![labyrinth],
        );
        duel.engine = engine.to_owned();
        duel.into()
    }
}
