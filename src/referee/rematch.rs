//! Playing a recorded game again.

use super::difference::{Comparison, Difference};
use super::duel::{Duel, Player};
use super::games::{LabyrinthGame, TimingGame};
use super::stand_in;
use super::worker::Worker;
use crate::api::Plugin;
use crate::error::Error;
use crate::fault::Fault;
use crate::replay::{DuelReplay, ENGINE_VERSION, Replay, TimingReplay};

/// A game of either kind, with all its inputs.
pub enum ReadyGame {
    Timing(TimingGame),
    Dynalab(LabyrinthGame),
}

/// What a second playing showed.
#[derive(Default)]
pub struct Finding {
    pub difference: Option<Difference>,
    /// The recorded faults that depend on the machine. Their games were compared only
    /// as far as those.
    pub trusted: Vec<Fault>,
}

impl Finding {
    fn compare(
        &mut self,
        counts_fuel: bool,
        recorded_fault: Option<&Fault>,
        compare: impl FnOnce(Comparison) -> Option<Difference>,
    ) {
        let unrepeatable = recorded_fault.filter(|fault| !fault.repeatable);
        self.difference = compare(Comparison {
            counts_fuel,
            end: unrepeatable.map_or(usize::MAX, |fault| fault.turn as usize),
        });
        if self.difference.is_none() {
            self.trusted.extend(unrepeatable.cloned());
        }
    }
}

/// `walkers` are in the replay's order.
pub fn walk_again(replay: &TimingReplay, walkers: Vec<Plugin>) -> Result<Finding, Error> {
    let first_turns = replay.walkers.iter().map(|stint| stint.from_turn);
    let mut stints = first_turns.zip(walkers);
    let (_, first) = stints
        .next()
        .ok_or_else(|| Error::new("the replay lacks a walker"))?;
    let mut game = TimingGame::new(replay.map.clone(), first);
    game.swaps = stints.collect();
    game.rules = replay.rules;
    game.budgets = replay.budgets;
    game.seed.clone_from(&replay.seed);
    game.params.clone_from(&replay.params);
    let (again, _) = Worker::default().run(&game)?;
    let mut finding = Finding::default();
    let counts_fuel = replay.engine == ENGINE_VERSION && !replay.is_timed();
    finding.compare(counts_fuel, replay.record.fault.as_ref(), |comparison| {
        comparison.of_walks([&replay.record, &again])
    });
    Ok(finding)
}

/// `players` are in the replay's order.
pub fn duel_again(replay: &DuelReplay, players: Vec<Player>) -> Result<Finding, Error> {
    let mut duel = Duel::new(players);
    duel.rules = replay.rules.clone();
    duel.budgets = replay.budgets;
    duel.params.clone_from(&replay.params);
    let given = |name: &str| {
        let index = replay.players.iter().position(|player| player.name == name);
        index
            .and_then(|index| duel.players.get(index))
            .ok_or_else(|| Error::new("the replay lacks a player"))
    };
    let counts_fuel = replay.engine == ENGINE_VERSION && !replay.is_timed();
    let mut worker = Worker::default();
    let mut finding = Finding::default();
    for each in &replay.labyrinths {
        let game = duel.game(given(&each.runner)?, given(&each.keeper)?, &each.seed);
        let (again, _) = worker.run(&game)?;
        finding.compare(counts_fuel, each.record.fault.as_ref(), |comparison| {
            comparison.of_labyrinths([&each.record, &again])
        });
        if let Some(difference) = &mut finding.difference {
            difference.message = format!("{}: {}", each.title(), difference.message);
            break;
        }
    }
    Ok(finding)
}

/// A plugin that repeats what a role did in a replay of one game. A game with no rival has
/// no use for one.
pub fn stand_in(replay: &Replay, role: usize, name: &str) -> Result<Option<Plugin>, Error> {
    let Replay::Dynalab(duel) = replay else {
        return Ok(None);
    };
    let of_record = [stand_in::runner, stand_in::keeper][role];
    let labyrinth = duel.labyrinths.first();
    labyrinth
        .map(|only| of_record(name, &only.record))
        .transpose()
}
