//! Contests, `compare`, `sweep` and `check`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod appeals;
mod audit;
mod eleusis;
mod entries;
mod exports;
mod files;
mod forgeries;
mod guards;
mod harness;
mod hunts;
#[cfg(unix)]
mod interruptions;
mod library;
mod maps;
mod packets;
mod pages;
mod practice;
mod python;
mod python_confined;
mod python_files;
mod quotations;
mod recognising;
mod repeats;
mod reuse;
mod samples;
mod shards;
mod site;
mod slow;
mod slurm;
mod standings;
mod team_maps;
mod term;
