//! `minos play`, through a real terminal. These tests need tmux, and `MINOS_TEST_TMUX` set.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod dynalab;
mod endings;
mod terminal;
mod timing;
