//! One walker on one map: playing the game, and its record.

use super::plan::{MapSource, TimingPlan};
use crate::api::{Journal, Plugin, PluginId};
use crate::contest::conditions::Conditions;
use crate::contest::format::{AnyRecord, JsonWriter, Stage};
use crate::contest::summary::{Ending, NamedEnding, Spending, Summary, total_fuel};
use crate::error::Error;
use crate::fault::Fault;
use crate::referee::rematch::ReadyGame;
use crate::referee::{TimingGame, Worker};
use crate::replay::{PlayerId, Replay, Stint, TimingReplay};
use crate::timing::{self, Maze, RandomMap};
use std::sync::{Arc, OnceLock};

const REACHED: NamedEnding = NamedEnding {
    word: "reached",
    ending: Ending::Arrived,
};
const TURN_LIMIT: NamedEnding = NamedEnding {
    word: "turn-limit",
    ending: Ending::TurnLimit,
};
const FAULT: NamedEnding = NamedEnding {
    word: "fault",
    ending: Ending::Fault(0),
};
pub const OUTCOMES: [NamedEnding; 3] = [REACHED, TURN_LIMIT, FAULT];

/// Par over turns, or 0 for not arriving.
pub fn score(summary: &Summary) -> f64 {
    let par = summary.par.filter(|_| summary.arrived());
    par.map_or(0.0, |par| par as f64 / f64::from(summary.turns.max(1)))
}

/// One round. Its games share a map and a seed.
pub struct MapStage {
    plan: Arc<TimingPlan>,
    round: usize,
    seed: String,
    /// The map and its par, which are worked out once for all the games of the round.
    maze: OnceLock<Arc<Maze>>,
    par: OnceLock<Option<u64>>,
}

impl MapStage {
    pub fn new(plan: Arc<TimingPlan>, round: usize, seed: &str) -> Self {
        Self {
            plan,
            round,
            seed: seed.to_owned(),
            maze: OnceLock::new(),
            par: OnceLock::new(),
        }
    }

    fn maze(&self) -> &Arc<Maze> {
        self.maze
            .get_or_init(|| match self.plan.source(self.round) {
                MapSource::File(index) => self.plan.files[index].maze.clone(),
                MapSource::Random { max_frequency, .. } => {
                    let (mut maze, _) =
                        RandomMap::new(self.plan.settings.size, max_frequency).draw(&self.seed);
                    maze.name = self.plan.map_name(self.round);
                    Arc::new(maze)
                }
            })
    }

    fn timing_game(&self, setting: usize, conditions: &Conditions, walker: &Plugin) -> TimingGame {
        let mut game = TimingGame::new(self.maze().clone(), conditions.applied_to(walker));
        game.rules = self.plan.rules(self.round, setting);
        game.seed.clone_from(&self.seed);
        game.budgets = conditions.budgets;
        game.params.clone_from(&conditions.params);
        game
    }

    fn walk(&self, setting: usize, record: timing::Record) -> Box<dyn AnyRecord> {
        let map = self.maze().clone();
        let par = *self.par.get_or_init(|| map.par());
        let rules = self.plan.rules(self.round, setting);
        Box::new(PlayedWalk {
            record,
            map,
            par,
            rules,
            seed: self.seed.clone(),
        })
    }
}

impl Stage for MapStage {
    fn game(&self, setting: usize, conditions: &Conditions, plugins: &[&Plugin]) -> ReadyGame {
        ReadyGame::Timing(self.timing_game(setting, conditions, plugins[0]))
    }

    fn learn_from(&self, summary: &Summary) {
        self.par.get_or_init(|| summary.par.map(|par| par as u64));
    }

    fn play_once(
        &self,
        setting: usize,
        conditions: &Conditions,
        plugins: &[&Plugin],
        worker: &mut Worker,
    ) -> Result<Box<dyn AnyRecord>, Error> {
        let game = self.timing_game(setting, conditions, plugins[0]);
        let (record, _) = worker.run(&game)?;
        Ok(self.walk(setting, record))
    }

    fn read(&self, setting: usize, json: &[u8]) -> serde_json::Result<Box<dyn AnyRecord>> {
        Ok(self.walk(setting, serde_json::from_slice(json)?))
    }
}

struct PlayedWalk {
    record: timing::Record,
    map: Arc<Maze>,
    par: Option<u64>,
    rules: timing::Rules,
    seed: String,
}

impl AnyRecord for PlayedWalk {
    fn summary(&self) -> Summary {
        Summary {
            outcome: match self.record.outcome {
                timing::Outcome::Reached => REACHED,
                timing::Outcome::TurnLimit => TURN_LIMIT,
                timing::Outcome::Fault => FAULT,
            },
            turns: self.record.turns(),
            par: self.par.map(|par| par as i64),
            time: None,
            fuel: vec![total_fuel(
                self.record.setup_fuel,
                self.record.fuel.iter().copied(),
            )],
            fault: self.record.fault.clone(),
            digest: self.record.digest.clone(),
        }
    }

    fn spending(&self, _role: usize) -> Spending {
        Spending {
            setup: self.record.setup_fuel,
            turns: self.record.fuel.clone(),
            idle_turns: self.record.tally().overdraft,
            refused_turns: 0,
        }
    }

    fn moves(&self, _role: usize) -> blake3::Hash {
        blake3::hash(self.record.moves.as_bytes())
    }

    fn journals(&mut self) -> Vec<&mut Journal> {
        vec![&mut self.record.journal]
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
        mut players: Vec<PlayerId>,
    ) -> Replay {
        let Self {
            mut record,
            map,
            par,
            rules,
            seed,
        } = *self;
        let PlayerId { name, runner, .. } = players.swap_remove(0);
        if let Some(fault) = &mut record.fault {
            fault.plugin.clone_from(&name);
        }
        Replay::from(TimingReplay {
            record,
            par,
            engine: engine.to_owned(),
            seed,
            budgets: conditions.budgets,
            params: conditions.params.clone(),
            rules,
            map,
            walkers: vec![Stint {
                from_turn: 1,
                plugin: PluginId { name, ..runner },
            }],
        })
    }
}
