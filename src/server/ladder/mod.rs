//! The ladder: a contest on seeds of its own, whose entries come and go.
//!
//! The **seated** entrants have played all their games with each other, and their standings are the
//! board. Any other plays the games that it lacks with them, and then takes its team's seat. So the
//! board is always a whole contest.

mod entrant;
mod games;
mod pairing;
mod seating;

pub use entrant::LadderEntrant;
pub use games::LadderGames;
pub use seating::{LadderView, Progress, Seating};
