//! `minos play`, through a real terminal. These tests need tmux.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod dynalab;
mod endings;
mod terminal;
mod timing;
