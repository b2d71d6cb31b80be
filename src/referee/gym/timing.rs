//! The agent as the Timing maze's walker.

use super::{AgentLink, Environment, Episode, seat_agent};
use crate::api::{Host, Unwatched, Value};
use crate::referee::TimingGame;
use crate::timing::{self, DoorState, RandomMap, View, Walker};
use serde_json::{Value as Json, json};
use std::rc::Rc;

const DOORS_PER_CELL: usize = 4;

pub struct WalkEpisodes {
    /// A checked game, whose walker is the agent.
    pub game: TimingGame,
    /// Without this, every episode is on the game's own map.
    pub random_map: Option<RandomMap>,
}

impl WalkEpisodes {
    /// The farthest row or column in which a door can be seen. No radius sees beyond the maze.
    fn reach(&self) -> i32 {
        let maze = &self.game.maze;
        (maze.width.max(maze.height) - 1).min(self.game.rules.radius as i32)
    }
}

impl Environment for WalkEpisodes {
    fn describe(&self) -> Json {
        json!({
            "reach": self.reach(),
            "width": self.game.maze.width,
            "height": self.game.maze.height,
            "max_frequency": self.game.rules.max_frequency,
            "max_turns": self.game.rules.max_turns,
        })
    }

    fn play(&self, seed: String, link: Rc<AgentLink>) -> Episode {
        let mut game = self.game.clone();
        let reach = self.reach();
        if let Some(random_map) = &self.random_map {
            game.maze = random_map.draw(&seed).0.into();
        }
        game.seed = seed;
        let walker = seat_agent(move |host: &mut Host<Walker>| {
            let directions = link.ask(&observe(host.role.view(), host.turn, reach))?;
            let code = directions.first().map_or(timing::WAIT, |&code| code.into());
            Some(Value::Int(code.into()))
        });
        let context = game.context(Rc::new(Unwatched));
        let (record, _) = timing::play(game.maze.clone(), game.rules, &context, walker, Vec::new());

        let next_turn = record.turns() + 1;
        let last_view = View::new(&game.maze, record.position, next_turn, game.rules.radius);
        let replay = game.replay(record);
        Episode {
            result: json!({
                "outcome": replay.record.outcome,
                "turns": replay.record.turns(),
                "par": replay.par,
            }),
            last_observation: observe(last_view, next_turn, reach),
            replay: replay.into(),
        }
    }
}

/// Six 32-bit numbers, then the doors of a square of cells with the walker at its
/// centre, row by row.
fn observe(view: View, turn: u32, reach: i32) -> Vec<u8> {
    let is_target_visible = view.target().is_some().into();
    let [target_dx, target_dy] = view.target().unwrap_or_default();
    let [start_dx, start_dy] = view.start();
    let numbers = [
        turn as i32,
        is_target_visible,
        target_dx,
        target_dy,
        start_dx,
        start_dy,
    ];

    let window = view.window();
    let mut seen = vec![0; window.side_count()];
    view.read(&mut seen);
    let side = 2 * reach + 1;
    let mut square = vec![DoorState::Unseen as u8; (side * side) as usize * DOORS_PER_CELL];
    let rows = seen.chunks_exact(window.width as usize * DOORS_PER_CELL);
    for (dy, row) in (window.top..).zip(rows) {
        let first_cell = (reach + dy) * side + reach + window.left;
        square[first_cell as usize * DOORS_PER_CELL..][..row.len()].copy_from_slice(row);
    }
    [numbers.map(i32::to_ne_bytes).as_flattened(), &square].concat()
}
