//! Contests: many games in parallel, a store that survives a kill, standings, and an audit.
//!
//! A [`Draft`] (a contest file and flags) becomes a [`Contest`], which numbers its games and gives
//! each a key made from its inputs. A [`Sitting`] plays the games that a [`Store`] lacks. Every
//! output is then made from the store alone, in the contest's own order, so none depends on when,
//! where or in what order the games were played.
//!
//! All that differs between the games is behind [`Format`], in `formats`. Nothing else here knows
//! which game it is.

mod appeal;
pub mod audit;
mod backlog;
mod conditions;
mod contest_file;
mod draft;
mod edition;
pub mod entries;
mod format;
mod formats;
mod frozen;
mod inspection;
pub mod layout;
mod manifest;
mod map_lines;
mod measures;
mod numbering;
mod pace;
mod python;
mod recognise;
mod results;
mod rulebook;
mod schedule;
pub mod served;
mod shard;
mod sitting;
pub mod slurm;
mod sparring;
mod standings;
mod standings_json;
pub mod statistics;
mod store;
mod store_errors;
mod stored_game;
mod summary;
pub mod tables;
pub mod twins;

pub use appeal::{Appeal, Rematch};
pub use backlog::Backlog;
pub use conditions::Conditions;
pub use contest_file::LIVE_TABLE;
pub use draft::Draft;
pub use edition::Edition;
pub use entries::Field;
pub use format::{AnyRecord, Format, GameKind, MapRules, Stage};
pub use formats::{GAMES, game_named, hunt, map_check, study, workshop};
pub use manifest::{Publish, Rejected};
pub use map_lines::{JudgedMap, MapLimits, MapLine};
pub use measures::{Grid, Measure, Working};
pub use numbering::Numbering;
pub use pace::{Outlook, Paces};
pub use python::PythonAccess;
pub use recognise::{recognise_game, roles_of};
pub use results::Results;
pub use rulebook::{Rulebook, is_guessable};
pub use schedule::{Contest, Fixture, LOGS_MARK};
pub use shard::Shard;
pub use sitting::{Audience, Outcome, Sitting, SittingOptions};
pub use sparring::{Candidate, Cast, Sparring, SparringOptions, Trial};
pub use standings::{GameResult, Line, Standings, describe_fault};
pub use standings_json::{Cell, StandingsJson};
pub use statistics::Figure;
pub use store::{Lookup, Store};
pub use stored_game::StoredGame;
pub use summary::{Ending, Spending, Summary};
