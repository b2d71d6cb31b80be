//! The Timing maze: find a target in a grid whose doors open on their own periods.

mod audit;
mod designer;
mod drone;
mod game;
mod helpers;
mod map_file;
mod maze;
pub mod mutation;
mod notebook;
mod par;
mod picture;
mod problem;
mod random;
mod record;
mod reshaping;
mod role;
mod rules;
mod split;
mod square;
mod survey;
mod validity;
mod walk;
mod walker;

pub use audit::audit;
pub use designer::{DESIGN, Designer, design, designed_name};
pub use drone::{DoorState, View};
pub use game::{Swap, play};
pub use maze::{Cell, Direction, MAX_PERIOD, Maze, Size};
pub use par::{best_route, out_of_reach, shown_par};
pub use picture::Picture;
pub use problem::{Problem, Problems};
pub use random::RandomMap;
pub use record::{Outcome, Record, Tally};
pub use reshaping::Variant;
pub use rules::Rules;
pub use split::Split;
pub use square::{PeriodNotes, Square};
pub use survey::DoorSurvey;
pub use walk::Walk;
pub use walker::{WAIT, Walker};

#[cfg(test)]
mod tests;
