//! The job behind an [`Escape`](crate::Escape): a labyrinth that asks for each route.

use super::beacon;
use super::games::{Job, LabyrinthGame, enter};
use crate::api::{GameContext, Journal, Monitor, Params, Plugin};
use crate::dynalab::{GameInProgress, Record, Rules, Turn};
use crate::fault::Fault;
use crate::fuel::Budgets;
use crate::timing::Maze;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;

/// One keeper's labyrinth, ready for a runner that your own code plays. See [`Escape`](crate::Escape).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EscapeGame {
    /// `classic` unless set.
    pub rules: Rules,
    /// Any text; it seeds the keeper's random stream.
    pub seed: String,
    /// What the keeper may spend.
    pub budgets: Budgets,
    /// What `param` returns, by name.
    pub params: Params,
    pub(crate) keeper: Plugin,
}

/// What the runner may know as a turn begins.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sight {
    pub walls: Vec<bool>,
    pub last_turn: Option<Turn>,
}

impl Sight {
    pub fn at_end_of(record: &Record) -> Self {
        Self {
            walls: record.last_walls(),
            last_turn: record.turns.last().map(Turn::as_runner_sees_it),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Route(Vec<u8>),
    GiveUp { player: String, reason: String },
}

impl EscapeGame {
    /// A game under the defaults of `minos duel`.
    pub fn new(keeper: Plugin) -> Self {
        let (rules, budgets, params) = Default::default();
        Self {
            rules,
            seed: "0".into(),
            budgets,
            params,
            keeper,
        }
    }

    /// The same labyrinth, for a plugin to run in.
    pub(crate) fn with_runner(self, runner: Plugin) -> LabyrinthGame {
        let Self {
            rules,
            seed,
            budgets,
            params,
            keeper,
        } = self;
        LabyrinthGame {
            rules,
            seed,
            budgets,
            params,
            runner,
            keeper,
            profile: false,
        }
    }
}

impl Job for EscapeGame {
    const TAG: u8 = 10;
    type Output = Record;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Record {
        let context = GameContext::new(&self.seed, self.budgets, &self.params, monitor);
        let mut game = GameInProgress::begin(&self.rules, &context, enter(&self.keeper, &context));
        while !game.is_over() {
            let turn = game.turn_number();
            match ask(&game, &*context.monitor) {
                Some(Answer::Route(route)) => game.step(route),
                Some(Answer::GiveUp { player, reason }) => {
                    game.give_up(Fault::given_up(&player, turn, &reason))
                }
                None => game.give_up(Fault::given_up("", turn, Fault::GAVE_UP)),
            }
        }
        game.into_record(0, Journal::default())
    }

    fn plugins(&self) -> Vec<&Plugin> {
        vec![&self.keeper]
    }

    fn bulk(&mut self) -> (Option<&mut Arc<Maze>>, Vec<&mut Plugin>) {
        (None, vec![&mut self.keeper])
    }
}

fn ask(game: &GameInProgress, monitor: &dyn Monitor) -> Option<Answer> {
    let sight = Sight {
        walls: game.walls().to_vec(),
        last_turn: game.last_turn().map(Turn::as_runner_sees_it),
    };
    let answer = monitor.ask_player(&postcard::to_extend(&sight, Vec::new()).ok()?)?;
    beacon::decode(&answer).ok()
}
