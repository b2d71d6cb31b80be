//! Dynalab, played through the real binary by real plugins.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod budgets;
mod examples;
mod harness;
mod permissions;
mod playthroughs;
mod properties;
mod rules;
mod scoring;
mod shipped;
