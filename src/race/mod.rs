//! Dynalab raced by hand: people write their keepers, and run in each other's labyrinths.
//!
//! A `room` holds the people and their lobby, and one `heat` at a time. `views` are all that a
//! person is told, so what they leave out stays secret. Nothing here runs by itself: each request
//! first lets the room catch up with the clock.

mod heat;
mod keepers;
mod room;
mod terms;
mod views;

pub use keepers::{KeeperChoice, TrialOrder};
pub use room::{Refused, Rival, Room};
pub use terms::Terms;
pub use views::Trial;
#[cfg(test)]
pub use views::{RaceKit, RaceState};
