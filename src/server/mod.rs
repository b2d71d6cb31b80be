//! `minos serve`: a live contest in one process and one folder, or an editor alone.
//!
//! A submission is written to the `ledger`, passes its `check`, plays the `ladder` and appears on a
//! `board`. At the close, the entries that count play the `finale`. Every game is played in one
//! pool, which shares its workers fairly. The ledger holds all that people did, and the rest
//! follows from it, so a restart needs no recovery of its own.
//!
//! `live` joins these parts, `http` offers them as routes with typed `answers`, and `secrecy` says
//! what a team may see of a game.

mod answers;
mod backup;
mod board;
mod check;
mod client;
mod clock;
mod comparison;
mod database;
mod drafts;
mod export;
mod finale;
mod folder;
mod hours;
mod http;
mod ladder;
mod ledger;
mod live;
mod lookalikes;
mod maps;
mod names;
mod opening;
mod pages;
mod plan;
mod practice;
mod problems;
mod quota;
mod refusal;
mod register;
mod results;
mod roster;
mod seal;
mod secrecy;
mod settings;
mod team;
mod term;
mod terms;
mod tokens;
mod upload;

pub use answers::SubmissionStatus;
pub use backup::back_up;
pub use client::Client;
pub use http::Server;
pub use opening::Orders;
pub use problems::ProblemLog;
pub use team::MapNote;
