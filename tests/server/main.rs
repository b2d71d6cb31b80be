//! `minos serve` and `minos submit`, through real servers on loopback.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod agreement;
mod browsers;
mod fairness;
mod finals;
mod harness;
mod hours;
mod ladder;
mod limits;
mod playground;
mod python;
mod restarts;
mod secrets;
mod settings;
mod terminal;
