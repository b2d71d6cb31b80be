//! Dynalab: escape a labyrinth whose walls move by your opponent's function, while they run yours.

mod audit;
mod earlier_scores;
mod game;
mod grid;
mod labyrinth;
mod participant;
mod player;
mod record;
mod rules;
mod rules_file;
pub mod scoring;
mod standings;

pub use audit::audit;
pub use game::{GameInProgress, play};
pub use grid::Geometry;
pub(crate) use grid::to_text as walls_as_text;
pub use labyrinth::{Outcome, Turn};
pub use player::RunnerOrKeeper;
pub use record::Record;
pub use rules::{OnMiss, Order, PRESET, PRESETS, Rules, Scoring};
pub use rules_file::RulesFile;
pub use standings::{Standing, standings};
