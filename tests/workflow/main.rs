//! The path from nothing to a ranked strategy.

#[path = "../support/mod.rs"]
mod support;

mod architecture;
mod catalog;
mod conventions;
mod data_files;
mod debugging;
mod docs;
mod editing;
mod errors;
mod hints;
mod journey;
mod kits;
mod modules;
mod own_tests;
mod saved_files;
mod submissions;
