//! The jobs that run plugins. Each holds all its inputs, so it can be sent to a worker and gives
//! one result anywhere.

use super::in_process::run_in_process;
use super::stand_in;
use crate::api::{Entrant, GameContext, Monitor, Params, Plugin, Profile, Role};
use crate::error::Error;
use crate::fault::Fallible;
use crate::fuel::Budgets;
use crate::replay::{DuelReplay, ENGINE_VERSION, LabyrinthReplay, PlayerId, Stint, TimingReplay};
use crate::timing::{self, Maze, Size, Swap};
use crate::{dynalab, runtime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

/// Work that a [`Worker`](super::Worker) can do.
pub trait Job: Clone + Serialize + DeserializeOwned + Sync {
    /// Tells the worker which job follows.
    const TAG: u8;
    type Output: Serialize + DeserializeOwned + Send;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output;

    /// All that play in it.
    fn plugins(&self) -> Vec<&Plugin> {
        Vec::new()
    }

    /// The map and plugins that a worker may keep for later jobs.
    fn bulk(&mut self) -> (Option<&mut Arc<Maze>>, Vec<&mut Plugin>) {
        (None, Vec::new())
    }
}

pub(super) fn enter<R: Role>(plugin: &Plugin, context: &GameContext) -> Entrant<R> {
    let monitor = &*context.monitor;
    let program = monitor
        .enter_compiler()
        .and_then(|()| runtime::compile(plugin, context.profile, monitor));
    monitor.leave_compiler();
    Entrant {
        plugin: plugin.clone(),
        program,
    }
}

/// Starts a thread whose stack holds wasm's deepest calls, and on which Rhai can free the longest
/// chain of values that fits the default memory cap. Every game is played on one.
pub fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(if runtime::address_space_is_limited() {
        256 << 20
    } else {
        1 << 30
    })
}

/// A Timing maze game that is ready to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimingGame {
    /// The radius, L and turn limit.
    pub rules: timing::Rules,
    /// Any text; it seeds the walker's random stream.
    pub seed: String,
    /// What the walker may spend.
    pub budgets: Budgets,
    /// What `param` returns, by name.
    pub params: Params,
    pub(crate) maze: Arc<Maze>,
    pub(crate) walker: Plugin,
    /// In order of turn.
    pub(crate) swaps: Vec<(u32, Plugin)>,
    pub(crate) profile: bool,
}

impl TimingGame {
    /// A game under the defaults of `minos run`.
    pub fn new(maze: impl Into<Arc<Maze>>, walker: Plugin) -> Self {
        let maze = maze.into();
        let rules = timing::Rules::for_maze(&maze);
        let budgets = Budgets::default();
        Self {
            rules,
            seed: "0".into(),
            budgets,
            params: Params::new(),
            maze,
            walker,
            swaps: Vec::new(),
            profile: false,
        }
    }

    /// Plays in this process: fuel and memory are enforced, but there is no watchdog and a
    /// crash is your own.
    pub fn play(&self) -> Result<TimingReplay, Error> {
        self.maze.validate()?;
        self.rules.check(&self.maze)?;
        let (record, _) = run_in_process(self)?;
        Ok(self.replay(record))
    }

    /// Each strategy, with the turn from which it plays.
    pub(crate) fn walkers(&self) -> impl Iterator<Item = (u32, &Plugin)> + Clone {
        [(1, &self.walker)]
            .into_iter()
            .chain(self.swaps.iter().map(|(turn, plugin)| (*turn, plugin)))
    }

    pub(crate) fn context(&self, monitor: Rc<dyn Monitor>) -> GameContext {
        GameContext {
            profile: self.profile,
            ..GameContext::new(&self.seed, self.budgets, &self.params, monitor)
        }
    }

    pub(crate) fn replay(&self, record: timing::Record) -> TimingReplay {
        TimingReplay {
            record,
            par: self.maze.par(),
            engine: ENGINE_VERSION.to_owned(),
            seed: self.seed.clone(),
            budgets: self.budgets,
            params: self.params.clone(),
            rules: self.rules,
            map: self.maze.clone(),
            walkers: self
                .walkers()
                .map(|(from_turn, plugin)| Stint {
                    from_turn,
                    plugin: plugin.id.clone(),
                })
                .collect(),
        }
    }
}

impl Job for TimingGame {
    const TAG: u8 = 0;
    type Output = (timing::Record, Option<Profile>);

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        let context = self.context(monitor);
        let first = enter(&self.walker, &context);
        let swaps = self
            .swaps
            .iter()
            .map(|(turn, plugin)| Swap {
                turn: *turn,
                entrant: enter(plugin, &context),
            })
            .collect();
        timing::play(self.maze.clone(), self.rules, &context, first, swaps)
    }

    fn plugins(&self) -> Vec<&Plugin> {
        self.walkers().map(|(_, plugin)| plugin).collect()
    }

    fn bulk(&mut self) -> (Option<&mut Arc<Maze>>, Vec<&mut Plugin>) {
        (Some(&mut self.maze), vec![&mut self.walker])
    }
}

/// One runner in one keeper's labyrinth, under rules that have been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabyrinthGame {
    pub rules: dynalab::Rules,
    pub seed: String,
    pub budgets: Budgets,
    pub params: Params,
    pub runner: Plugin,
    pub keeper: Plugin,
    pub profile: bool,
}

impl LabyrinthGame {
    /// `players` are the runner's and the keeper's.
    pub fn replay(&self, players: Vec<PlayerId>, record: dynalab::Record) -> DuelReplay {
        let labyrinth = LabyrinthReplay {
            runner: players[0].name.clone(),
            keeper: players[1].name.clone(),
            seed: self.seed.clone(),
            record,
        };
        let rules = self.rules.clone();
        let params = self.params.clone();
        DuelReplay::new(rules, self.budgets, params, players, vec![labyrinth])
    }

    /// Plays with a runner that the caller supplies, such as a test.
    pub fn run_with(
        &self,
        monitor: Rc<dyn Monitor>,
        runner: impl FnOnce(&GameContext) -> Entrant<dynalab::RunnerOrKeeper>,
    ) -> <Self as Job>::Output {
        let context = GameContext {
            profile: self.profile,
            ..GameContext::new(&self.seed, self.budgets, &self.params, monitor)
        };
        dynalab::play(
            &self.rules,
            &context,
            runner(&context),
            enter_labyrinth(&self.keeper, &context),
        )
    }
}

impl Job for LabyrinthGame {
    const TAG: u8 = 1;
    /// The profiles are the runner's and the keeper's.
    type Output = (dynalab::Record, [Option<Profile>; 2]);

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        self.run_with(monitor, |context| enter_labyrinth(&self.runner, context))
    }

    fn plugins(&self) -> Vec<&Plugin> {
        vec![&self.runner, &self.keeper]
    }

    fn bulk(&mut self) -> (Option<&mut Arc<Maze>>, Vec<&mut Plugin>) {
        (None, vec![&mut self.runner, &mut self.keeper])
    }
}

fn enter_labyrinth(plugin: &Plugin, context: &GameContext) -> Entrant<dynalab::RunnerOrKeeper> {
    stand_in::entrant(plugin).unwrap_or_else(|| enter(plugin, context))
}

/// A map made by a script.
#[derive(Clone, Serialize, Deserialize)]
pub struct DesignJob {
    pub size: Size,
    pub max_frequency: Option<u32>,
    pub seed: String,
    pub budgets: Budgets,
    pub params: Params,
    pub designer: Plugin,
}

impl Job for DesignJob {
    const TAG: u8 = 2;
    type Output = Fallible<Maze>;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        let context = GameContext::new(&self.seed, self.budgets, &self.params, monitor);
        timing::design(
            self.size,
            self.max_frequency,
            &context,
            enter(&self.designer, &context),
        )
    }

    fn plugins(&self) -> Vec<&Plugin> {
        vec![&self.designer]
    }
}
