//! Practice in Dynalab: a trial is one seed of a small contest, scored by the contest's own scorer.

use super::labyrinth::{self, KEEPER, RUNNER, SeedStage, half_turns};
use crate::api::Plugin;
use crate::contest::conditions::Conditions;
use crate::contest::format::Stage;
use crate::contest::sparring::{Candidate, Cast, PlayCast, Sparring, SparringOptions, Trial};
use crate::dynalab::scoring::{self, Formula, Scorer};
use crate::dynalab::{PRESETS, Rules, Scoring};
use crate::error::Error;
use crate::referee::{Player, Pool, Worker};
use crate::setting::Settings;
use crate::sorting_score::{self, Solver};
use crate::text;
use std::collections::{BTreeMap, HashMap};

/// The rivals when none is named. The last two keepers need to know where the runner is, so some
/// rules leave them out.
const BUILT_IN_RIVALS: [&str; 7] = [
    "naive+switch",
    "odds+rows",
    "sleuth+rings",
    "odds+life",
    "sleuth+gates",
    "naive+blocker",
    "odds+learner",
];
/// How many seeds the field plays to find which of its runners are the better ones.
const SEEDING_ROUNDS: usize = 4;

pub struct Duels {
    rules: Rules,
    /// By role: whether it is on trial.
    roles: Vec<bool>,
    /// The rivals that trials are played against, and then any more that `eleusis` needs
    /// to make a field.
    field: Vec<Candidate>,
    rival_count: usize,
    /// Under `eleusis`: the placing of each runner of the field that others are measured by.
    placings: BTreeMap<usize, f64>,
}

impl Duels {
    pub fn new(rules: &Rules, options: SparringOptions, pool: &Pool) -> Result<Self, Error> {
        let built_ins = built_in_rivals(rules, &options, &mut pool.worker())?;
        let rival_count = if options.rivals.is_empty() {
            built_ins.len()
        } else {
            options.rivals.len()
        };
        let mut field = options.rivals;
        field.extend(built_ins);
        Ok(Self {
            rules: rules.clone(),
            roles: options.roles,
            field,
            rival_count,
            placings: BTreeMap::new(),
        })
    }

    fn rival(&self, trial: &Trial) -> &Player {
        &self.field[trial.opponent].player
    }

    /// The share of the field's runners that `own` beats in the rival's labyrinth.
    fn placing(&self, trial: &Trial, own: &Player, play: PlayCast) -> Result<f64, Error> {
        let keeper = &self.rival(trial).keeper;
        let own_time = half_turns(&play(&cast(&own.runner, keeper, Some(RUNNER)))?);
        let mut half_wins = Vec::new();
        let others = self
            .placings
            .keys()
            .filter(|&&other| other != trial.opponent);
        for &other in others {
            let runner = &self.field[other].player.runner;
            let time = half_turns(&play(&cast(runner, keeper, None))?);
            half_wins.push(scoring::half_points(own_time, time));
        }
        Ok(match half_wins.len() {
            0 => 1.0 - self.delay(own_time),
            count => f64::from(half_wins.iter().sum::<u32>()) / 2.0 / count as f64,
        })
    }

    /// The keeper's sorting score on one seed, moved to the scale from 0 to 1.
    fn sorting(&self, own: &Player, play: PlayCast) -> Result<f64, Error> {
        let mut solvers = Vec::new();
        for (&runner, &rating) in &self.placings {
            let runner = &self.field[runner].player.runner;
            let summary = play(&cast(runner, &own.keeper, Some(KEEPER)))?;
            if summary.fault_of(KEEPER).is_some() {
                return Ok(0.0);
            }
            let result = -i64::from(half_turns(&summary));
            solvers.push(Solver { rating, result });
        }
        Ok(f64::midpoint(1.0, sorting_score::of_game(&solvers)))
    }

    fn score_under_eleusis(
        &self,
        trial: &Trial,
        own: &Player,
        play: PlayCast,
    ) -> Result<f64, Error> {
        let mut scores = Vec::new();
        if self.roles[RUNNER] {
            scores.push(self.placing(trial, own, play)?);
        }
        if self.roles[KEEPER] {
            scores.push(self.sorting(own, play)?);
        }
        Ok(scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// The share of a race's points. One role alone cannot race, so it is scored by the time that
    /// it would bring to one.
    fn score_in_a_race(&self, trial: &Trial, own: &Player, play: PlayCast) -> Result<f64, Error> {
        let games = self
            .games(trial, own)
            .iter()
            .map(play)
            .collect::<Result<Vec<_>, _>>()?;
        Ok(match &games[..] {
            [away, home] => {
                f64::from(scoring::half_points(half_turns(away), half_turns(home))) / 2.0
            }
            [away] if self.roles[RUNNER] => 1.0 - self.delay(half_turns(away)),
            [home] if home.fault_of(KEEPER).is_none() => self.delay(half_turns(home)),
            _ => 0.0,
        })
    }

    /// A time on a scale from 0 to 1. The scale is logarithmic, so that 3 turns against 6 counts
    /// about as much as 30 against 60.
    fn delay(&self, half_turns: u32) -> f64 {
        libm::log1p(f64::from(half_turns) / 2.0) / libm::log1p(f64::from(self.rules.max_turns + 2))
    }
}

fn cast<'a>(runner: &'a Plugin, keeper: &'a Plugin, own_role: Option<usize>) -> Cast<'a> {
    Cast {
        plugins: vec![runner, keeper],
        own_role,
    }
}

/// The built-in rivals that keep to the rules, and that a sweep would not change.
fn built_in_rivals(
    rules: &Rules,
    options: &SparringOptions,
    worker: &mut Worker,
) -> Result<Vec<Candidate>, Error> {
    let stage = SeedStage::new(
        &Rules {
            max_turns: rules.max_turns.min(2),
            ..rules.clone()
        },
        "0",
    );
    let mut rivals = Vec::new();
    for spec in BUILT_IN_RIVALS {
        let rival = Candidate::load(spec)?;
        let plugins = [&rival.player.runner, &rival.player.keeper];
        let rehearsal = stage.play(0, options.conditions, &plugins, worker)?;
        if rehearsal.summary().fault.is_none() {
            rivals.push(rival);
        }
    }
    let is_swept = |rival: &Candidate| {
        options
            .swept
            .iter()
            .any(|name| rival.mentions(&format!("param(\"{name}\"")))
    };
    if !rivals.iter().all(is_swept) {
        rivals.retain(|rival| !is_swept(rival));
    }
    if rivals.is_empty() {
        rivals.push(Candidate::load(BUILT_IN_RIVALS[0])?);
    }
    Ok(rivals)
}

impl Sparring for Duels {
    fn opponent_count(&self) -> usize {
        self.rival_count
    }

    fn distinct_opponents(&self) -> usize {
        self.rival_count
    }

    fn opponent_name(&self, opponent: usize) -> String {
        self.field[opponent].spec.clone()
    }

    fn round(&self, _: &Trial) -> usize {
        0
    }

    fn games<'a>(&'a self, trial: &Trial, own: &'a Player) -> Vec<Cast<'a>> {
        let rival = self.rival(trial);
        let away = self.roles[RUNNER].then(|| cast(&own.runner, &rival.keeper, Some(RUNNER)));
        let home = self.roles[KEEPER].then(|| cast(&rival.runner, &own.keeper, Some(KEEPER)));
        away.into_iter().chain(home).collect()
    }

    /// Holds a short contest among the field, to learn its placings.
    fn prepare_to_score(&mut self, conditions: &Conditions, pool: &Pool) -> Result<(), Error> {
        if self.rules.scoring == Scoring::Race {
            return Ok(());
        }
        let field = &self.field;
        let plugins = |runner: usize, keeper: usize| {
            [&field[runner].player.runner, &field[keeper].player.keeper]
        };
        // Several rivals may have one runner, whose games need playing only once.
        let identity =
            |round: usize, runner, keeper| (round, plugins(runner, keeper).map(Plugin::hash));
        let mut games = HashMap::new();
        for round in 0..SEEDING_ROUNDS {
            for runner in 0..field.len() {
                for keeper in (0..field.len()).filter(|&keeper| keeper != runner) {
                    games.insert(identity(round, runner, keeper), plugins(runner, keeper));
                }
            }
        }
        let play = |worker: &mut Worker, (identity, plugins): (_, [&Plugin; 2])| {
            let (round, _) = identity;
            let stage = SeedStage::new(&self.rules, &format!("seeding-{round}"));
            let summary = stage.play(0, conditions, &plugins, worker)?.summary();
            Ok((
                identity,
                labyrinth::run(half_turns(&summary), summary.outcome.ending, false),
            ))
        };
        let runs: HashMap<_, _> = pool
            .map_all(games.into_iter(), play, &|_| {})?
            .into_iter()
            .collect();
        let run = |round, runner, keeper| runs[&identity(round, runner, keeper)];
        let scorer = Scorer::new(Formula::Sorting, field.len(), SEEDING_ROUNDS, &run);
        let placings = scorer
            .ranked()
            .iter()
            .copied()
            .zip(scorer.placings(&scorer.even_weights()));
        self.placings = placings
            .filter(|&(runner, _)| scorer.is_yardstick(runner))
            .collect();
        Ok(())
    }

    fn score(&self, trial: &Trial, own: &Player, play: PlayCast) -> Result<f64, Error> {
        match self.rules.scoring {
            Scoring::Eleusis => self.score_under_eleusis(trial, own, play),
            Scoring::Race => self.score_in_a_race(trial, own, play),
        }
    }

    fn legend(&self) -> &'static str {
        match (self.rules.scoring, self.roles[RUNNER], self.roles[KEEPER]) {
            (Scoring::Eleusis, _, false) => {
                "A score is the runner's placing: the share of other runners that it beats."
            }
            (Scoring::Eleusis, false, _) => {
                "A score is from 0 to 1, and above 0.5 when the keeper holds poor runners longer \
                 than good ones."
            }
            (Scoring::Eleusis, ..) => {
                "A score is the mean of the runner's placing and of how well the keeper tells \
                 runners apart."
            }
            (Scoring::Race, _, false) => {
                "A score is from 0 to 1, and higher the sooner the runner escapes."
            }
            (Scoring::Race, false, _) => {
                "A score is from 0 to 1, and higher the longer the keeper holds its rival."
            }
            (Scoring::Race, ..) => {
                "A score is the share of the points: 1 for a race won, and ½ for a draw."
            }
        }
    }

    fn describe(&self, trial: &Trial) -> String {
        format!("against {}", self.field[trial.opponent].spec)
    }

    fn command(&self, trial: &Trial, candidate: &Candidate) -> Vec<String> {
        // A duel needs both roles, so a built-in stands in for one that is not on trial.
        let own = match (self.roles[RUNNER], self.roles[KEEPER]) {
            _ if candidate.player.is_pair() => candidate.spec.clone(),
            (_, false) => format!("{}+switch", candidate.spec),
            (false, _) => format!("naive+{}", candidate.spec),
            _ => candidate.spec.clone(),
        };
        let rival = &self.field[trial.opponent].spec;
        let mut words = vec![format!(
            "minos duel {} {}",
            text::shell_path(&own),
            text::shell_path(rival)
        )];
        words.extend(shortest_flags(&self.rules));
        words
    }
}

/// The fewest flags that give these rules: the nearest preset, and what differs from it.
fn shortest_flags(rules: &Rules) -> Vec<String> {
    let flags_with = |name: &str| {
        let preset = Rules::preset(name).ok()?;
        let mut flags = rules.flags_over(&preset);
        if preset != Rules::default() {
            flags.insert(0, format!("--preset {name}"));
        }
        Some(flags)
    };
    let choices = PRESETS.into_iter().filter_map(flags_with);
    choices.min_by_key(Vec::len).unwrap_or_default()
}
