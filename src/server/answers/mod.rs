//! What the routes answer. Times are milliseconds since 1970.
//!
//! The pages' types, `web/common/answers.d.ts`, are made from these.

mod editor;
mod maps;
mod public;
mod race;
mod staff;
mod team;
#[cfg(test)]
mod typescript;

pub use editor::*;
pub use maps::*;
pub use public::*;
pub use race::*;
pub use staff::*;
pub use team::*;

use serde::Serialize;

/// The version of every answer. Keys may be added without changing it.
const VERSION: u32 = 1;

pub fn to_json(answer: &impl Serialize) -> Vec<u8> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        answer: T,
    }
    let version = VERSION;
    serde_json::to_vec(&Versioned { version, answer }).expect("an answer's keys are all text")
}
