//! Playing a recorded game again.

use super::difference::{Comparison, Difference};
use super::duel::Player;
use super::games::{LabyrinthGame, TimingGame};
use super::stand_in;
use super::worker::Worker;
use crate::api::Plugin;
use crate::error::Error;
use crate::fault::Fault;
use crate::replay::{DuelReplay, ENGINE_VERSION, LabyrinthReplay, PlayerId, Replay, TimingReplay};

/// A game of either kind, with all its inputs.
pub enum ReadyGame {
    Timing(TimingGame),
    Dynalab(LabyrinthGame),
}

/// One game of a replay, which can be played again with other plugins.
pub struct RecordedGame {
    /// The name of its game, as files and flags spell it.
    pub game: &'static str,
    pub title: String,
    /// Who played each role.
    pub players: Vec<PlayerId>,
    /// A replay of this game alone.
    pub replay: Replay,
}

impl RecordedGame {
    pub fn all_in(replay: Replay) -> Vec<Self> {
        match replay {
            Replay::Timing(walk) => Vec::from_iter(Self::of_walk(*walk)),
            Replay::Dynalab(duel) => {
                let games = duel.labyrinths.iter();
                games
                    .filter_map(|labyrinth| Self::of_labyrinth(&duel, labyrinth))
                    .collect()
            }
        }
    }

    fn of_walk(walk: TimingReplay) -> Option<Self> {
        let walker = &walk.walkers.first()?.plugin;
        Some(Self {
            game: "timing",
            title: format!(
                "{} on {}, radius {}",
                walker.name, walk.map.name, walk.rules.radius
            ),
            players: vec![PlayerId {
                name: walker.name.clone(),
                runner: walker.clone(),
                keeper: walker.clone(),
            }],
            replay: walk.into(),
        })
    }

    fn of_labyrinth(duel: &DuelReplay, labyrinth: &LabyrinthReplay) -> Option<Self> {
        let player = |name: &String| {
            duel.players
                .iter()
                .find(|player| player.name == *name)
                .cloned()
        };
        let players = vec![player(&labyrinth.runner)?, player(&labyrinth.keeper)?];
        let mut alone = DuelReplay::new(
            duel.rules.clone(),
            duel.budgets,
            duel.params.clone(),
            players.clone(),
            vec![labyrinth.clone()],
        );
        alone.engine.clone_from(&duel.engine);
        Some(Self {
            game: "dynalab",
            title: labyrinth.title(),
            players,
            replay: alone.into(),
        })
    }
}

impl ReadyGame {
    /// The first game of a replay, with a plugin for each role.
    pub fn like(replay: &Replay, plugins: &[&Plugin]) -> Self {
        match replay {
            Replay::Timing(walk) => Self::Timing(walk_like(walk, plugins[0].clone())),
            Replay::Dynalab(duel) => {
                let cast = [0, 1].map(|role| plugins[role].clone());
                Self::Dynalab(labyrinth_like(duel, &duel.labyrinths[0], cast))
            }
        }
    }
}

fn labyrinth_like(
    duel: &DuelReplay,
    labyrinth: &LabyrinthReplay,
    [runner, keeper]: [Plugin; 2],
) -> LabyrinthGame {
    LabyrinthGame {
        rules: duel.rules.clone(),
        seed: labyrinth.seed.clone(),
        budgets: duel.budgets,
        params: duel.params.clone(),
        runner,
        keeper,
        profile: false,
    }
}

fn walk_like(replay: &TimingReplay, walker: Plugin) -> TimingGame {
    let mut game = TimingGame::new(replay.map.clone(), walker);
    game.rules = replay.rules;
    game.budgets = replay.budgets;
    game.seed.clone_from(&replay.seed);
    game.params.clone_from(&replay.params);
    game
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
    let mut game = walk_like(replay, first);
    game.swaps = stints.collect();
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
    labyrinths_again(replay, |each| {
        let [runner, keeper] = [&each.runner, &each.keeper]
            .map(|name| given_for(name, replay.players.iter(), &players));
        Ok([runner?.runner.clone(), keeper?.keeper.clone()])
    })
}

/// Plays the keepers again, against the recorded routes. They are in the replay's order.
pub fn keepers_again(replay: &DuelReplay, keepers: &[Plugin]) -> Result<Finding, Error> {
    labyrinths_again(replay, |each| {
        let keeper = given_for(&each.keeper, replay.keepers(), keepers)?;
        Ok([
            stand_in::runner(&each.runner, &each.record)?,
            keeper.clone(),
        ])
    })
}

fn given_for<'a, 'b, T>(
    name: &str,
    recorded: impl Iterator<Item = &'b PlayerId>,
    given: &'a [T],
) -> Result<&'a T, Error> {
    let found = recorded.zip(given).find(|(player, _)| player.name == name);
    found
        .map(|(_, given)| given)
        .ok_or_else(|| Error::new("the replay lacks a player"))
}

/// `cast` gives a labyrinth's runner and keeper.
fn labyrinths_again(
    replay: &DuelReplay,
    cast: impl Fn(&LabyrinthReplay) -> Result<[Plugin; 2], Error>,
) -> Result<Finding, Error> {
    let counts_fuel = replay.engine == ENGINE_VERSION && !replay.is_timed();
    let mut worker = Worker::default();
    let mut finding = Finding::default();
    for each in &replay.labyrinths {
        let (again, _) = worker.run(&labyrinth_like(replay, each, cast(each)?))?;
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
