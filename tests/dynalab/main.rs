//! Dynalab, played through the real binary by real plugins.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod budgets;
mod deduction;
mod examples;
mod harness;
mod keepers;
mod permissions;
mod playthroughs;
mod properties;
mod restart;
mod rules;
mod scoring;
mod shipped;
mod stepping;
