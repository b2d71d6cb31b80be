//! Stopping a game before a call, to evaluate expressions in the strategy.

use super::PluginId;
use crate::fault::Fault;
use serde::{Deserialize, Serialize};

/// The call that a game is about to make.
#[derive(Serialize, Deserialize)]
pub struct Pause {
    pub turn: u32,
    pub plugin: PluginId,
    /// The function that will be called.
    pub function: String,
}

/// What came of an expression or a statement.
#[derive(Serialize, Deserialize)]
pub enum Evaluation {
    /// The value as text, which is empty if there was none.
    Value(String),
    /// An error that a script could have caught. The instance can be entered again.
    Mistake(Box<Fault>),
    /// The instance has been stopped for good.
    Fatal(Box<Fault>),
}
