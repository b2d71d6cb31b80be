//! The engine behind Python's `minos.gym`. It holds one game or many, and steps them all in one
//! exchange over its standard input and output.
//!
//! `scripts/python/minos/gym/_engine.py` is the other end, and the two are shipped together, so the
//! protocol is private to one build. Each message is two frames: a note in JSON, which is empty on
//! an ordinary step, and then every game's action or every game's observation.

mod dynalab;
mod observation;
mod timing;

pub use dynalab::EscapeEpisodes;
pub use timing::WalkEpisodes;

use super::output::REPLAY;
use super::{beacon, serve};
use crate::error::Error;
use crate::replay::Replay;
use crate::seed::Stream;
use observation::{Observations, Part, Slots};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{process, thread};

/// How replays name the player.
pub const AGENT: &str = "agent";
/// How long a keeper's call may go on after the agent has gone.
const PATIENCE: Duration = Duration::from_secs(1);

/// A game with all its settings but the seed.
pub trait Environment {
    type Game;

    /// What the agent needs beside the observation's parts. It includes `action_bytes`.
    fn describe(&self) -> Json;

    fn parts(&self) -> Vec<Part>;

    fn begin(&self, seed: String, previous: Option<Self::Game>) -> Result<Self::Game, Error>;

    fn step(&self, game: &mut Self::Game, action: &[u8]) -> Result<(), Error>;

    /// Writes each part, in order.
    fn observe(&self, game: &Self::Game, slots: &mut Slots);

    /// How it ended, if it has. Only then may the agent learn what no strategy sees, such as par.
    fn result(&self, game: &Self::Game) -> Option<Json>;

    fn replay(&self, game: &mut Self::Game) -> Result<Replay, Error>;
}

/// Picks one of several maps or keepers for an episode.
fn drawn<'a, T>(choices: &'a [T], seed: &str) -> &'a T {
    &choices[Stream::new(seed, "episode").below(choices.len() as u64) as usize]
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    /// The games that begin anew, and so take no action.
    seeds: BTreeMap<usize, String>,
    /// A game whose replay is to be written, and where.
    save: Option<(usize, PathBuf)>,
}

/// Answers the agent until it goes.
pub fn serve(environment: impl Environment, count: usize) -> Result<(), Error> {
    let failed = |error: io::Error| Error::new(format!("cannot run the environment: {error}"));
    let output = beacon::reopen(io::stdout()).map_err(failed)?;
    let (input, outlive_agent) = serve::listen().map_err(failed)?;
    // A keeper on unlimited fuel may never return, and must not keep this process alive.
    let follow_agent = || {
        outlive_agent();
        thread::sleep(PATIENCE);
        process::exit(0);
    };
    thread::Builder::new().spawn(follow_agent).map_err(failed)?;
    let mut engine = Engine {
        observations: Observations::new(&environment.parts(), count)?,
        games: (0..count).map(|_| None).collect(),
        environment,
    };
    // The only way out is for a pipe to close.
    engine.answer_all(io::BufReader::new(input), output).ok();
    Ok(())
}

struct Engine<E: Environment> {
    environment: E,
    games: Vec<Option<E::Game>>,
    observations: Observations,
}

impl<E: Environment> Engine<E> {
    fn answer_all(&mut self, mut input: impl Read, mut output: impl Write) -> io::Result<()> {
        let mut note = self.environment.describe();
        note["parts"] = json!(self.environment.parts());
        let mut note = note.to_string();
        loop {
            self.observations.send(&note, &mut output)?;
            let request = match beacon::receive(&mut input)? {
                text if text.is_empty() => Request::default(),
                text => serde_json::from_slice(&text)?,
            };
            note = match self.perform(request, &beacon::receive(&mut input)?) {
                Ok(results) if results.is_empty() => String::new(),
                Ok(results) => Json::from(results).to_string(),
                Err(error) => json!({"error": error.to_string()}).to_string(),
            };
        }
    }

    /// Gives the results of the games that have just ended, by their numbers.
    fn perform(
        &mut self,
        mut request: Request,
        actions: &[u8],
    ) -> Result<Map<String, Json>, Error> {
        let mut results = Map::new();
        if let Some((number, path)) = request.save {
            let game = self.games.get_mut(number).and_then(Option::as_mut);
            let game = game.ok_or_else(|| Error::new("no episode has been played"))?;
            REPLAY.check_replaceable(&path)?;
            return self.environment.replay(game)?.save(&path).map(|()| results);
        }
        let mut actions = actions.chunks((actions.len() / self.games.len()).max(1));
        for (number, slot) in self.games.iter_mut().enumerate() {
            let game = match (request.seeds.remove(&number), actions.next(), slot) {
                (Some(seed), _, slot) => {
                    let game = self.environment.begin(seed, slot.take())?;
                    slot.insert(game)
                }
                (None, Some(action), Some(game)) => {
                    self.environment.step(game, action)?;
                    game
                }
                _ => continue,
            };
            self.environment
                .observe(game, &mut self.observations.slots(number));
            if let Some(result) = self.environment.result(game) {
                results.insert(number.to_string(), result);
            }
        }
        Ok(results)
    }
}
