//! The engine behind Python's `minos.gym`: a learning agent in another process takes a
//! person's seat.
//!
//! The games are played in this process, as `minos play` plays them, so that a step costs one
//! exchange over the pipes.

mod dynalab;
mod link;
mod timing;

pub use dynalab::LabyrinthEpisodes;
pub use timing::WalkEpisodes;

use super::games::deep_thread;
use super::output::REPLAY;
use super::{beacon, person, serve};
use crate::api::{Entrant, Host, Language, Plugin, Role, Value};
use crate::error::Error;
use crate::replay::Replay;
use link::{AgentLink, AgentRequest};
use serde_json::{Value as Json, json};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use std::{process, thread};

/// How long a keeper's call may go on after the agent has gone.
const PATIENCE: Duration = Duration::from_secs(1);

/// A game with all its settings but the seed.
pub trait Environment: Send {
    /// The sizes from which the agent works out its spaces.
    fn describe(&self) -> Json;

    /// Plays one episode, asking `link` for every move.
    fn play(&self, seed: String, link: Rc<AgentLink>) -> Episode;
}

/// A game that is over.
pub struct Episode {
    replay: Replay,
    /// How it ended. Only now may the agent learn what no strategy sees, such as par.
    result: Json,
    /// What the agent would have seen on the next turn.
    last_observation: Vec<u8>,
}

/// Answers the agent on standard input and output, until it goes.
pub fn serve(environment: Box<dyn Environment>) -> Result<(), Error> {
    let attempt = || -> io::Result<()> {
        let output = beacon::reopen(io::stdout())?;
        let (input, outlive_agent) = serve::listen()?;
        // A keeper on unlimited fuel may never return, and must not keep this process alive.
        thread::Builder::new().spawn(|| {
            outlive_agent();
            thread::sleep(PATIENCE);
            process::exit(0);
        })?;
        deep_thread()
            .spawn(move || answer_all(&*environment, &Rc::new(AgentLink::new(input, output))))?
            .join()
            .map_err(|_| io::Error::other("the game's thread panicked"))
    };
    attempt().map_err(|error| Error::new(format!("cannot run the environment: {error}")))
}

fn answer_all(environment: &dyn Environment, link: &Rc<AgentLink>) {
    link.reply(&environment.describe(), &[]);
    let mut last_replay = None;
    loop {
        match link.next_request() {
            AgentRequest::Reset(seed) => {
                let episode = environment.play(seed, link.clone());
                if !link.was_interrupted() {
                    link.reply(&episode.result, &episode.last_observation);
                }
                last_replay = Some(episode.replay);
            }
            AgentRequest::Save(path) => match save(last_replay.as_ref(), &path) {
                Ok(()) => link.reply(&json!({}), &[]),
                Err(error) => link.refuse(&error.to_string()),
            },
            AgentRequest::Act(_) => link.refuse("no episode is being played"),
            AgentRequest::Leave => return,
        }
    }
}

fn save(replay: Option<&Replay>, path: &Path) -> Result<(), Error> {
    let replay = replay.ok_or_else(|| Error::new("no episode has been played"))?;
    REPLAY.check_replaceable(path)?;
    replay.save(path)
}

/// How replays name the agent. Like a person, it has no code that could play the game again.
pub fn agent() -> Plugin {
    Plugin::new("agent", "agent", Language::Human, Vec::new())
}

/// `step` gives each turn's answer, or `None` to give up.
fn seat_agent<R: Role>(step: impl Fn(&mut Host<R>) -> Option<Value> + 'static) -> Entrant<R> {
    Entrant {
        plugin: agent(),
        ..person::entrant(step)
    }
}
