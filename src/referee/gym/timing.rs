//! The agent as the Timing maze's walker.

use super::observation::{Part, Slots};
use super::{AGENT, Environment, drawn};
use crate::error::Error;
use crate::referee::TimingGame;
use crate::replay::Replay;
use crate::timing::{Direction, DoorState, PeriodNotes, RandomMap, Square, Walk};
use serde_json::{Value as Json, json};

pub struct WalkEpisodes {
    /// Checked games to draw from, which differ only in their maps and L.
    games: Vec<TimingGame>,
    /// With this, each episode has a map of its own.
    random_map: Option<RandomMap>,
    shows_periods: bool,
    square: Square,
    /// The largest offset between two cells.
    farthest: i32,
}

pub struct Episode {
    walk: Walk,
    seed: String,
    notes: Option<PeriodNotes>,
}

impl WalkEpisodes {
    /// There must be a game.
    pub fn new(games: Vec<TimingGame>, random_map: Option<RandomMap>, shows_periods: bool) -> Self {
        let farthest = games
            .iter()
            .map(|game| game.maze.width.max(game.maze.height) - 1)
            .max()
            .unwrap_or(0);
        let walk = Walk::checked(games[0].maze.clone(), games[0].rules);
        // No radius sees beyond the maze.
        let square = Square::new(farthest.min(walk.rules.radius as i32), &walk);
        Self {
            games,
            random_map,
            shows_periods,
            square,
            farthest,
        }
    }

    fn max_frequency(&self) -> u32 {
        self.games
            .iter()
            .map(|game| game.rules.max_frequency)
            .max()
            .unwrap_or(0)
    }
}

impl Environment for WalkEpisodes {
    type Game = Episode;

    fn describe(&self) -> Json {
        let hashes: Vec<_> = self
            .games
            .iter()
            .map(|game| game.maze.layout_hash())
            .collect();
        json!({"action_bytes": 1, "max_frequency": self.max_frequency(), "hashes": hashes, "repeats": true})
    }

    fn parts(&self) -> Vec<Part> {
        let reach = self.square.reach();
        let doors = [
            2 * reach as usize + 1,
            2 * reach as usize + 1,
            Direction::ALL.len(),
        ];
        let mut parts = vec![
            Part::turn(self.games[0].rules.max_turns),
            Part::of_numbers("start", &[2], [-self.farthest, self.farthest]),
            Part::of_numbers("target_visible", &[1], [0, 1]),
            Part::of_numbers("target", &[2], [-reach, reach]),
        ];
        if self.shows_periods {
            parts.push(Part::of_numbers(
                "periods",
                &doors,
                [-1, self.max_frequency() as i32],
            ));
        }
        parts.push(Part::of_bytes("doors", &doors, DoorState::Boundary as u8));
        parts
    }

    fn begin(&self, seed: String, _: Option<Episode>) -> Result<Episode, Error> {
        let game = drawn(&self.games, &seed);
        let maze = match &self.random_map {
            Some(random_map) => random_map.draw(&seed).0.into(),
            None => game.maze.clone(),
        };
        let walk = Walk::checked(maze, game.rules);
        Ok(Episode {
            notes: self.shows_periods.then(|| PeriodNotes::new(&walk)),
            walk,
            seed,
        })
    }

    fn step(&self, Episode { walk, notes, .. }: &mut Episode, action: &[u8]) -> Result<(), Error> {
        walk.step(Direction::from_code(action[0].into()));
        notes.iter_mut().for_each(|notes| notes.note_turn(walk));
        Ok(())
    }

    fn observe(&self, Episode { walk, notes, .. }: &Episode, slots: &mut Slots) {
        let view = walk.view();
        let target = view.target();
        slots.put_numbers([walk.turn() as i32]);
        slots.put_numbers(view.start());
        slots.put_numbers([target.is_some().into()]);
        slots.put_numbers(target.unwrap_or_default());
        if let Some(notes) = notes {
            slots.put_numbers(notes.read(walk, &self.square));
        }
        self.square.read(walk, slots.next_bytes());
    }

    fn result(&self, Episode { walk, .. }: &Episode) -> Option<Json> {
        let outcome = walk.outcome()?;
        let mut result =
            json!({"outcome": outcome, "turns": walk.turn() - 1, "par": walk.maze.par()});
        if self.games.len() > 1 {
            result["map"] = walk.maze.name.as_str().into();
        }
        Some(result)
    }

    fn replay(&self, episode: &mut Episode) -> Result<Replay, Error> {
        let mut replay = episode.walk.replay(AGENT);
        replay.seed.clone_from(&episode.seed);
        Ok(replay.into())
    }
}
