//! The path from nothing to a ranked strategy.

#[path = "../support/mod.rs"]
mod support;

mod catalog;
mod conventions;
mod docs;
mod editing;
mod errors;
mod journey;
mod kits;
mod saved_files;
mod submissions;
