//! The agent as Dynalab's runner.

use super::observation::{Part, Slots};
use super::{AGENT, Environment, drawn};
use crate::dynalab::Rules;
use crate::error::Error;
use crate::referee::{Escape, EscapeGame};
use crate::replay::Replay;
use serde_json::{Value as Json, json};

pub struct EscapeEpisodes {
    /// One or more checked games to draw from, which differ only in their keepers.
    pub games: Vec<EscapeGame>,
}

impl EscapeEpisodes {
    fn rules(&self) -> &Rules {
        &self.games[0].rules
    }
}

impl Environment for EscapeEpisodes {
    /// With its keeper's name.
    type Game = (Escape, String);

    fn describe(&self) -> Json {
        let keepers = || self.games.iter().map(|game| &game.keeper);
        json!({
            "action_bytes": self.rules().longest_route(),
            "dimensions": self.rules().dimensions,
            "hashes": keepers().map(|keeper| keeper.hash()).collect::<Vec<_>>(),
            "repeats": !keepers().any(|keeper| keeper.language().is_timed()),
        })
    }

    fn parts(&self) -> Vec<Part> {
        let rules = self.rules();
        let (size, dimensions) = (rules.size as usize, rules.dimensions as usize);
        let turn = rules.runner_memory.then(|| Part::turn(rules.max_turns));
        let position = Part::of_numbers("position", &[dimensions], [0, size as i32 - 1]);
        turn.into_iter()
            .chain([
                position,
                Part::of_bytes("walls", &vec![size; dimensions], 1),
            ])
            .collect()
    }

    fn begin(&self, seed: String, previous: Option<Self::Game>) -> Result<Self::Game, Error> {
        let mut game = drawn(&self.games, &seed).clone();
        game.seed = seed;
        let escape = match previous {
            Some((escape, _)) => escape.followed_by(&game)?,
            None => game.start_confined()?,
        };
        Ok((escape, game.keeper.name().to_owned()))
    }

    fn step(&self, (escape, _): &mut Self::Game, action: &[u8]) -> Result<(), Error> {
        // An action has a fixed length, so it pads its route with a code that is no direction.
        let is_direction = |&code: &u8| u32::from(code) < 2 * self.rules().dimensions;
        escape.step(
            &action
                .iter()
                .copied()
                .filter(is_direction)
                .collect::<Vec<_>>(),
        )
    }

    fn observe(&self, (escape, _): &Self::Game, slots: &mut Slots) {
        let Rules {
            size,
            dimensions,
            runner_memory,
            ..
        } = *self.rules();
        if runner_memory {
            slots.put_numbers([escape.turn() as i32]);
        }
        slots.put_numbers(
            (0..dimensions).map(|axis| (escape.position() / size.pow(axis) % size) as i32),
        );
        for (slot, &is_wall) in slots.next_bytes().iter_mut().zip(escape.walls()) {
            *slot = is_wall.into();
        }
    }

    fn result(&self, (escape, keeper): &Self::Game) -> Option<Json> {
        let record = escape.record()?;
        let mut result = json!({
            "outcome": record.outcome,
            "turns": record.turns.len(),
            "time": record.time,
            "fault": record.fault,
        });
        if self.games.len() > 1 {
            result["keeper"] = keeper.as_str().into();
        }
        Some(result)
    }

    fn replay(&self, (escape, _): &mut Self::Game) -> Result<Replay, Error> {
        escape.finish(AGENT).map(Replay::from)
    }
}
