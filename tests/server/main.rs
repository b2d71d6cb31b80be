//! `minos serve` and `minos submit`, through real servers on loopback.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod agreement;
mod browsers;
mod chance;
mod drafts;
mod editor;
mod fairness;
mod finals;
mod harness;
mod hours;
mod ladder;
mod limits;
mod losses;
mod maps;
mod playground;
mod python;
mod races;
mod restarts;
mod secrets;
mod settings;
mod term;
mod terminal;
