//! A duel: every player's runner in every rival's labyrinth, on every seed.

use super::games::LabyrinthGame;
use super::in_process::run_in_process;
use crate::api::{Params, Plugin};
use crate::dynalab::{Record, Rules};
use crate::error::Error;
use crate::fuel::Budgets;
use crate::replay::{DuelReplay, LabyrinthReplay, PlayerId};
use std::collections::HashSet;
use std::path::Path;

/// All records are held at once. A contest has no such limit.
const MAX_LABYRINTHS: usize = 100_000;

/// A Dynalab player: a runner and a keeper.
#[derive(Clone, Debug)]
pub struct Player {
    pub(crate) name: String,
    pub(crate) runner: Plugin,
    pub(crate) keeper: Plugin,
}

impl Player {
    /// One plugin in both roles.
    pub fn new(plugin: Plugin) -> Self {
        Self {
            name: plugin.name().to_owned(),
            runner: plugin.clone(),
            keeper: plugin,
        }
    }

    /// Roles from two plugins, in any two languages.
    pub fn pair(runner: Plugin, keeper: Plugin) -> Self {
        Self {
            name: format!("{}+{}", runner.name(), keeper.name()),
            runner,
            keeper,
        }
    }

    /// Whether its roles come from two plugins.
    pub(crate) fn is_pair(&self) -> bool {
        self.runner.id != self.keeper.id
    }

    /// Whether either role is timed and not counted.
    pub(crate) fn is_timed(&self) -> bool {
        self.runner.language().is_timed() || self.keeper.language().is_timed()
    }

    /// The first role is the runner's, or in a game with one role, that one.
    pub(crate) fn plugin_in(&self, role: usize) -> &Plugin {
        if role == 0 {
            &self.runner
        } else {
            &self.keeper
        }
    }

    /// Its one plugin, or its two.
    pub(crate) fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        let count = 1 + usize::from(self.is_pair());
        [&self.runner, &self.keeper].into_iter().take(count)
    }

    /// The plugin of each role.
    pub(crate) fn plugins_mut(&mut self) -> [&mut Plugin; 2] {
        [&mut self.runner, &mut self.keeper]
    }

    /// How a replay names it.
    pub(crate) fn id(&self) -> PlayerId {
        PlayerId {
            name: self.name.clone(),
            runner: self.runner.id.clone(),
            keeper: self.keeper.id.clone(),
        }
    }

    /// Every way to read `spec` as `RUNNER+KEEPER`, since a path may hold a `+` of its own.
    pub(crate) fn splits(spec: &str) -> impl Iterator<Item = [&str; 2]> {
        let signs = spec.match_indices('+');
        signs.map(|(at, _)| [&spec[..at], &spec[at + 1..]])
    }

    /// Reads `PLAYER` or `RUNNER+KEEPER`, each part as by [`Plugin::load`].
    pub fn load(spec: &str) -> Result<Self, Error> {
        if Path::new(spec).exists() {
            return Plugin::load(spec).map(Self::new);
        }
        if spec.ends_with('+') || spec.rfind('+') == Some(0) {
            return Err(Error::new(format!(
                "`{spec}` lacks a role; write RUNNER+KEEPER, such as sleuth+rows"
            )));
        }
        // The error is that of the split that got furthest.
        let mut failure = None;
        for [runner, keeper] in Self::splits(spec) {
            match (Plugin::load(runner), Plugin::load(keeper)) {
                (Ok(runner), Ok(keeper)) => return Ok(Self::pair(runner, keeper)),
                (Ok(_), Err(error)) | (Err(error), Ok(_)) => failure = Some(error),
                (Err(error), Err(_)) => failure = failure.or(Some(error)),
            }
        }
        failure.map_or_else(|| Plugin::load(spec).map(Self::new), Err)
    }
}

/// The names in order, with `#2`, `#3`… after repeats.
pub fn distinct_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |name: &str| {
        let mut candidates = [name.to_owned()]
            .into_iter()
            .chain((2..).map(|count| format!("{name}#{count}")));
        candidates
            .find(|candidate| taken.insert(candidate.clone()))
            .unwrap_or_default()
    };
    names.into_iter().map(distinct).collect()
}

impl LabyrinthGame {
    pub(crate) fn play_in_process(&self) -> Result<Record, Error> {
        Ok(run_in_process(self)?.0)
    }
}

/// A Dynalab duel that is ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duel {
    /// `classic` unless set.
    pub rules: Rules,
    /// Every pair meets on each of these.
    pub seeds: Vec<String>,
    /// What each role may spend in each labyrinth.
    pub budgets: Budgets,
    /// What `param` returns, by name.
    pub params: Params,
    pub(crate) players: Vec<Player>,
    pub(crate) profile: bool,
}

impl Duel {
    /// A duel of two or more players under the defaults of `minos duel`.
    pub fn new(mut players: Vec<Player>) -> Self {
        let names = distinct_names(players.iter().map(|player| player.name.as_str()));
        players
            .iter_mut()
            .zip(names)
            .for_each(|(player, name)| player.name = name);
        let (rules, budgets, params) = Default::default();
        Self {
            rules,
            seeds: vec!["0".into()],
            budgets,
            params,
            players,
            profile: false,
        }
    }

    /// Plays in this process: fuel and memory are enforced, but there is no watchdog and a
    /// crash is your own.
    pub fn play(&self) -> Result<DuelReplay, Error> {
        self.play_with(|game, _| game.play_in_process())
    }

    /// `play` is also told whose runner and whose keeper meet.
    pub(crate) fn play_with(
        &self,
        mut play: impl FnMut(&LabyrinthGame, [&Player; 2]) -> Result<Record, Error>,
    ) -> Result<DuelReplay, Error> {
        self.rules.check()?;
        let count = self.players.len() * self.players.len().saturating_sub(1) * self.seeds.len();
        if count == 0 || self.seeds.iter().collect::<HashSet<_>>().len() < self.seeds.len() {
            return Err(Error::new(
                "a duel needs two or more players, and one or more seeds that all differ",
            ));
        }
        if count > MAX_LABYRINTHS {
            return Err(Error::new(format!(
                "{count} labyrinths are over a duel's limit of {MAX_LABYRINTHS}; use `minos \
                 tournament`"
            )));
        }
        let mut labyrinths = Vec::new();
        for seed in &self.seeds {
            for runner in &self.players {
                for keeper in self
                    .players
                    .iter()
                    .filter(|keeper| keeper.name != runner.name)
                {
                    let record = play(&self.game(runner, keeper, seed), [runner, keeper])?;
                    labyrinths.push(LabyrinthReplay {
                        runner: runner.name.clone(),
                        keeper: keeper.name.clone(),
                        seed: seed.clone(),
                        record,
                    });
                }
            }
        }
        Ok(self.replay(labyrinths))
    }

    pub(crate) fn game(&self, runner: &Player, keeper: &Player, seed: &str) -> LabyrinthGame {
        LabyrinthGame {
            rules: self.rules.clone(),
            seed: seed.to_owned(),
            budgets: self.budgets,
            params: self.params.clone(),
            runner: runner.runner.clone(),
            keeper: keeper.keeper.clone(),
            profile: self.profile,
        }
    }

    pub(crate) fn replay(&self, labyrinths: Vec<LabyrinthReplay>) -> DuelReplay {
        DuelReplay::new(
            self.rules.clone(),
            self.budgets,
            self.params.clone(),
            self.players.iter().map(Player::id).collect(),
            labyrinths,
        )
    }
}
