//! `minos serve`: a live contest in one process and one folder, or an editor alone.
//!
//! A submission is written to the `ledger`, passes its `check`, plays the `ladder` and appears on a
//! `board`. At the close, the entries that count play the `finale`. Every game is played by a
//! `crew`, which shares its workers fairly. The ledger holds all that people did, and the rest
//! follows from it, so a restart needs no recovery of its own.
//!
//! `live` joins these parts, `http` offers them as routes, and `secrecy` says what a team may
//! see of a game.

mod board;
mod check;
mod client;
mod clock;
mod crew;
mod database;
mod export;
mod finale;
mod hours;
mod http;
mod ladder;
mod ledger;
mod live;
mod names;
mod pages;
mod practice;
mod problems;
mod refusal;
mod register;
mod roster;
mod secrecy;
mod settings;
mod tokens;
mod upload;

pub use client::{CheckAnswer, Client};
pub use http::Server;
pub use problems::ProblemLog;
