//! The agent as Dynalab's runner.

use super::{AgentLink, Environment, Episode, seat_agent};
use crate::api::{Host, Unwatched, Value};
use crate::dynalab;
use crate::referee::Duel;
use crate::replay::LabyrinthReplay;
use serde_json::{Value as Json, json};
use std::rc::Rc;

pub struct LabyrinthEpisodes {
    /// Its players are the agent and then the rival. Its rules must have been checked.
    pub duel: Duel,
}

impl Environment for LabyrinthEpisodes {
    fn describe(&self) -> Json {
        let rules = &self.duel.rules;
        json!({
            "size": rules.size,
            "dimensions": rules.dimensions,
            "stride": rules.longest_route(),
            "max_turns": rules.max_turns,
            "runner_memory": rules.runner_memory,
        })
    }

    fn play(&self, seed: String, link: Rc<AgentLink>) -> Episode {
        let direction_count = 2 * self.duel.rules.dimensions;
        let runner = seat_agent(move |host: &mut Host<dynalab::RunnerOrKeeper>| {
            let walls = host.role.walls().iter().copied();
            let mut route = link.ask(&observe(host.turn, host.role.position(), walls))?;
            // An action has a fixed length, so it pads its route with a code that is no direction.
            route.retain(|&code| u32::from(code) < direction_count);
            host.role.extend_route(&route);
            Some(Value::Nothing)
        });
        let [agent, rival] = [&self.duel.players[0], &self.duel.players[1]];
        let game = self.duel.game(agent, rival, &seed);
        let (record, _) = game.run_with(Rc::new(Unwatched), |_| runner);

        let turns = record.turns.len() as u32;
        let last_grid = record.grid();
        let last_walls = last_grid.chars().map(|cell| cell == '1');
        let last_observation = observe(turns + 1, record.position, last_walls);
        let result = json!({
            "outcome": record.outcome,
            "turns": turns,
            "time": record.time,
            "fault": record.fault,
        });
        let labyrinth = LabyrinthReplay {
            runner: agent.name.clone(),
            keeper: rival.name.clone(),
            seed,
            record,
        };
        Episode {
            replay: self.duel.replay(vec![labyrinth]).into(),
            result,
            last_observation,
        }
    }
}

/// Two 32-bit numbers, then a byte for each cell in index order.
fn observe(turn: u32, position: u32, walls: impl Iterator<Item = bool>) -> Vec<u8> {
    let numbers = [turn, position].into_iter().flat_map(u32::to_ne_bytes);
    numbers.chain(walls.map(u8::from)).collect()
}
