//! The keepers that people choose, and trying them before a race.

use super::terms::Terms;
use super::views::{BuiltInRule, Lane, RaceKit, RaceRules, Trial};
use crate::api::{Language, Plugin};
use crate::catalog::Catalog;
use crate::dynalab::{OnMiss, Order, Outcome, RunnerOrKeeper};
use crate::error::Error;
use crate::referee::builtin::{self, BuiltIn, Grade};
use crate::referee::{Worker, secret_keeper, stand_in};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// The CPU time that one trial may take.
const TRIAL_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum KeeperChoice {
    BuiltIn(String),
    Lua(String),
    Rhai(String),
}

impl KeeperChoice {
    pub(super) fn plugin(&self) -> Result<Plugin, Error> {
        match self {
            Self::Lua(source) => Ok(Plugin::from_bytes("keeper", Language::Lua, source.as_str())),
            Self::Rhai(source) => Ok(Plugin::from_bytes(
                "keeper",
                Language::Rhai,
                source.as_str(),
            )),
            Self::BuiltIn(name) => {
                let keeper =
                    builtin::plugin(name).filter(|plugin| builtin::graded_keeper(plugin).is_some());
                keeper.ok_or_else(|| Error::new("there is no such built-in keeper"))
            }
        }
    }
}

/// A game on a seed of no consequence, in which a person watches or runs in their own labyrinth.
#[derive(Deserialize)]
pub struct TrialOrder {
    pub keeper: KeeperChoice,
    /// The runner stands still once these run out.
    pub routes: Vec<Vec<u8>>,
    pub seed: u32,
}

impl Terms {
    /// The outer error is the machine's, and the inner one the person's.
    pub fn try_out(
        &self,
        order: &TrialOrder,
        worker: &mut Worker,
    ) -> Result<Result<Trial, Error>, Error> {
        let checked = order
            .routes
            .iter()
            .try_for_each(|route| self.rules.check_route(route));
        let keeper = match checked.and_then(|()| order.keeper.plugin()) {
            Ok(keeper) => keeper,
            Err(mistake) => return Ok(Err(mistake)),
        };
        let runner = stand_in::of_routes("you", &order.routes)?;
        let game = self
            .game(keeper, &format!("trial {}", order.seed))
            .with_runner(runner);
        let Some((record, _)) = worker
            .within(TRIAL_TIME, |worker| worker.run(&game))?
            .result
        else {
            return Ok(Err(Error::new(format!(
                "this keeper needs more than {} s for a game",
                TRIAL_TIME.as_secs()
            ))));
        };
        Ok(Ok(Trial {
            lane: Lane::of(&record),
            has_escaped: record.outcome == Outcome::Escaped,
            refused_turn: (1..)
                .zip(&record.turns)
                .find(|(_, turn)| turn.refused > 0)
                .map(|(number, _)| number),
            fault: record.fault,
            log: record
                .keeper_journal
                .log
                .into_iter()
                .map(|line| (line.turn, line.text))
                .collect(),
        }))
    }

    /// The built-ins that have a rule, and can show it under these terms.
    pub(super) fn usable_built_ins(&self) -> Result<Vec<&'static BuiltIn>, Error> {
        let mut usable = Vec::new();
        for each in builtin::PLUGINS
            .iter()
            .filter(|each| each.grade.is_some_and(|grade| grade != Grade::Noise))
        {
            let keeper = KeeperChoice::BuiltIn(each.name.to_owned()).plugin()?;
            if secret_keeper::moves_in_rehearsal(&self.game(keeper, "rehearsal"))? {
                usable.push(each);
            }
        }
        Ok(usable)
    }

    pub(super) fn kit(&self, built_ins: &[&'static BuiltIn]) -> RaceKit {
        let rules = &self.rules;
        let described = |each: &&'static BuiltIn| BuiltInRule {
            name: each.name,
            grade: each
                .grade
                .map(|grade| grade.to_string())
                .unwrap_or_default(),
            summary: each.summary,
            source: source_of(each),
        };
        RaceKit {
            rules: RaceRules {
                size: rules.size,
                dimensions: rules.dimensions,
                stride: rules.longest_route(),
                max_turns: rules.max_turns,
                walls_move_first: rules.order == Order::Foresight,
                restarts: rules.on_miss == OnMiss::Restart,
                has_memory: rules.runner_memory,
                clock_ms: self.clock.as_millis() as u64,
            },
            built_ins: built_ins.iter().map(described).collect(),
            starters: [
                KeeperChoice::Lua(include_str!("../../scripts/kits/lua/keeper.lua").to_owned()),
                KeeperChoice::Rhai(include_str!("../../scripts/kits/rhai/keeper.rhai").to_owned()),
            ],
            reference: Catalog::of::<RunnerOrKeeper>().to_json(),
        }
    }
}

/// A built-in as a script of one's own, if it is in a language that the editor has.
fn source_of(built_in: &BuiltIn) -> Option<KeeperChoice> {
    match Language::of_path(Path::new(built_in.path))? {
        Language::Lua => built_in.source().map(KeeperChoice::Lua),
        Language::Rhai => built_in.source().map(KeeperChoice::Rhai),
        _ => None,
    }
}
