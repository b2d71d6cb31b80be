//! Telling a new game from one that has only come round again. On a fixed map, a strategy that
//! draws no random numbers plays alike on every seed, and that is one piece of evidence.

use crate::api::Plugin;
use crate::contest::{Conditions, Format, Stage, Summary};
use crate::error::Error;
use crate::referee::Worker;
use crate::seed;
use crate::sync::lock;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

/// Which games were played, and how they went.
#[derive(Clone, Copy)]
pub struct Trace {
    /// All their inputs but the seed. A map that is drawn from the seed counts as an input.
    inputs: blake3::Hash,
    moves: blake3::Hash,
    /// Whether no seed could have changed them.
    pub is_seedless: bool,
}

impl Trace {
    pub fn of_all(traces: &[Self]) -> Self {
        let hash = |part: fn(&Self) -> &blake3::Hash| {
            let parts: Vec<_> = traces
                .iter()
                .map(|trace| &part(trace).as_bytes()[..])
                .collect();
            seed::hash_of(&parts)
        };
        Self {
            inputs: hash(|trace| &trace.inputs),
            moves: hash(|trace| &trace.moves),
            is_seedless: traces.iter().all(|trace| trace.is_seedless),
        }
    }
}

/// The games that have been counted. A strategy may draw on the seed and still not be moved by it,
/// as every Python player may, so games are told apart by their moves.
#[derive(Default)]
pub struct Repeats {
    /// By inputs: the only moves that have been seen, or none once the seed has changed them.
    only_moves: HashMap<blake3::Hash, Option<blake3::Hash>>,
}

impl Repeats {
    /// Whether a game counts. Once the seed is seen to matter all do, since dropping those that
    /// happen to agree would favour the rare ones.
    pub fn is_new(&mut self, trace: &Trace) -> bool {
        match self.only_moves.entry(trace.inputs) {
            Entry::Occupied(known) if *known.get() == Some(trace.moves) => return false,
            Entry::Occupied(mut known) => drop(known.insert(None)),
            Entry::Vacant(unknown) => drop(unknown.insert(Some(trace.moves))),
        }
        true
    }

    pub fn is_empty(&self) -> bool {
        self.only_moves.is_empty()
    }

    pub fn has_seed_mattered(&self) -> bool {
        self.only_moves.values().any(Option::is_none)
    }
}

/// One round on one seed.
pub struct Table {
    stage: Box<dyn Stage>,
    /// What tells its stage from any other.
    identity: String,
    is_drawn: bool,
}

impl Table {
    pub fn new(format: &Arc<dyn Format>, round: usize, seed: &str) -> Self {
        let fixed = format.fixed_stage(round);
        Self {
            identity: fixed.map_or_else(|| format!("{round} {seed}"), str::to_owned),
            is_drawn: fixed.is_none(),
            stage: format.clone().stage(round, seed),
        }
    }
}

/// The games that no seed can change, so that each is played once.
#[derive(Default)]
pub struct SeedlessGames(Mutex<HashMap<blake3::Hash, (Summary, Trace)>>);

impl SeedlessGames {
    pub fn recall_or_play(
        &self,
        table: &Table,
        setting: usize,
        conditions: &Conditions,
        plugins: &[&Plugin],
        worker: &mut Worker,
    ) -> Result<(Summary, Trace), Error> {
        let contents: Vec<_> = plugins
            .iter()
            .map(|each| (each.language(), each.hash()))
            .collect();
        let inputs = (&table.identity, setting, contents, &conditions.params);
        let inputs = blake3::hash(format!("{inputs:?}").as_bytes());
        if let Some(known) = lock(&self.0).get(&inputs) {
            return Ok(known.clone());
        }
        let record = table.stage.play(setting, conditions, plugins, worker)?;
        let summary = record.summary();
        let mut moves = blake3::Hasher::new();
        moves.update(summary.outcome.word.as_bytes());
        for role in 0..plugins.len() {
            moves.update(record.moves(role).as_bytes());
        }
        let trace = Trace {
            inputs,
            moves: moves.finalize(),
            is_seedless: !table.is_drawn && !worker.last_job_used_seed(),
        };
        if trace.is_seedless {
            lock(&self.0).insert(inputs, (summary.clone(), trace));
        }
        Ok((summary, trace))
    }
}
