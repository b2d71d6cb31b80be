//! The messages between the engine and the agent. `scripts/python/minos/gym/_engine.py` is the
//! other end, and the two are shipped together, so the protocol is private to one build.
//!
//! A request is one frame, whose first byte is its kind. A reply is two frames: a note in JSON, and
//! an observation. The note is empty while the episode goes on.

use crate::referee::beacon;
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

pub enum AgentRequest {
    /// Begins an episode on this seed.
    Reset(String),
    /// Plays a turn, with these direction codes.
    Act(Vec<u8>),
    /// Writes the replay of the latest episode.
    Save(PathBuf),
    /// The agent has gone.
    Leave,
}

/// The engine's way to the agent.
pub struct AgentLink {
    input: RefCell<Box<dyn Read>>,
    output: File,
    /// A request that came in place of a move. It is served once the game has ended.
    interruption: RefCell<Option<AgentRequest>>,
}

impl AgentLink {
    pub(super) fn new(input: impl Read + 'static, output: File) -> Self {
        Self {
            input: RefCell::new(Box::new(input)),
            output,
            interruption: RefCell::default(),
        }
    }

    /// Shows the agent a turn, and gives its move. There is none if it wants something else,
    /// and so gives up.
    pub(super) fn ask(&self, observation: &[u8]) -> Option<Vec<u8>> {
        self.send(&[], observation);
        match self.next_request() {
            AgentRequest::Act(directions) => Some(directions),
            other => {
                self.interruption.replace(Some(other));
                None
            }
        }
    }

    pub(super) fn was_interrupted(&self) -> bool {
        self.interruption.borrow().is_some()
    }

    pub(super) fn next_request(&self) -> AgentRequest {
        if let Some(request) = self.interruption.take() {
            return request;
        }
        let frame = beacon::receive(&mut *self.input.borrow_mut()).unwrap_or_default();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match frame.split_first() {
            Some((b'r', seed)) => AgentRequest::Reset(text(seed)),
            Some((b'a', directions)) => AgentRequest::Act(directions.to_vec()),
            Some((b's', path)) => AgentRequest::Save(text(path).into()),
            _ => AgentRequest::Leave,
        }
    }

    pub(super) fn reply(&self, note: &Json, observation: &[u8]) {
        self.send(note.to_string().as_bytes(), observation);
    }

    pub(super) fn refuse(&self, reason: &str) {
        self.reply(&json!({"error": reason}), &[]);
    }

    fn send(&self, note: &[u8], observation: &[u8]) {
        let [note, observation] = [note, observation].map(beacon::frame);
        // If the agent has gone, the next request says so.
        beacon::send(&mut &self.output, &[&note, &observation]).ok();
    }
}
