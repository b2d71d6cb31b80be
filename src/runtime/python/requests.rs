//! What an instance asks of whoever keeps its process, and what it is told.

use crate::fault::Fault;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// `plugin` is a hash.
    Start {
        plugin: String,
        seed: u32,
    },
    /// Sends a message, and waits for the next until the fuel is gone.
    Exchange {
        process: u64,
        message: Vec<u8>,
        fuel_left: u64,
    },
    /// Asks a process that waits for a result where it is.
    Locate(u64),
    End(u64),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Started(u64),
    Answered {
        fuel: u64,
        message: Vec<u8>,
    },
    /// `place` is the player's last message, which may say where it was.
    Stopped {
        fuel: u64,
        fault: Box<Fault>,
        place: Vec<u8>,
    },
    Ended,
}
