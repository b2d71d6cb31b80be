//! A few games under a contest's limits: whether a strategy faults, and how much fuel and
//! time it takes.

use super::arena::Arena;
use crate::api::Language;
use crate::contest::{Candidate, Spending, Stage, Summary, Trial};
use crate::error::Error;
use crate::fault::Fault;
use crate::fuel::{Amount, Budgets, rounded};
use crate::referee::{Pool, Worker};
use crate::seed;
use crate::text::counted;
use std::ops::RangeInclusive;
use std::time::Duration;

/// The turn on which a check stops its games, unless it plays them in full.
pub const SHORT_TURNS: u32 = 1000;
/// The fewest and the most trials. Within these, there are enough to cover every
/// radius, L or rival.
const TRIALS: RangeInclusive<usize> = 6..=24;

/// All that a check found.
pub struct Checkup {
    /// What each role on trial spent.
    pub usage: Vec<Usage>,
    pub games: usize,
    /// How many games were stopped on [`SHORT_TURNS`].
    pub cut_short: usize,
    pub faults: Vec<Mishap>,
    pub warnings: Vec<String>,
    /// How many games the contest has for one entry, against each rival if the game has rivals.
    pub grid_games: usize,
    /// The CPU time of those, if games that were cut short went on at the same rate to
    /// the last turn.
    pub grid_time: Duration,
}

/// A fault in one of a check's games.
pub struct Mishap {
    pub role: &'static str,
    pub fault: Fault,
    /// The command that plays the game again.
    pub command: String,
}

/// The most that one role spent in any game.
#[derive(Default)]
pub struct Usage {
    pub role: &'static str,
    setup: u64,
    step: u64,
    total: u64,
    /// The total if games that were cut short had gone on at the same rate to the last turn.
    projected: u64,
    idle_turns: usize,
    /// The turns played, in all games together.
    turns: usize,
    /// How many of those turns the rules refused what the role did.
    pub refused_turns: usize,
}

/// What was used of one budget.
pub struct Headroom {
    pub key: &'static str,
    pub title: &'static str,
    pub used: u64,
    pub budget: Amount,
}

impl Headroom {
    /// The share of the budget that was not needed; negative if it was passed.
    pub fn share(&self) -> Option<f64> {
        self.budget
            .get()
            .map(|budget| 1.0 - self.used as f64 / budget.max(1) as f64)
    }
}

impl Usage {
    /// What a role spent in one game.
    pub fn of(role: &'static str, spending: &Spending) -> Self {
        let mut usage = Self {
            role,
            ..Self::default()
        };
        usage.add(spending, 1.0);
        usage
    }

    /// Takes in one game. `stretch` is how many times longer it would have been if it had not
    /// been cut short.
    fn add(&mut self, spending: &Spending, stretch: f64) {
        let on_turns: u64 = spending.turns.iter().sum();
        self.setup = self.setup.max(spending.setup);
        self.step = spending.turns.iter().copied().fold(self.step, u64::max);
        self.total = self.total.max(spending.setup + on_turns);
        let on_all_turns = (on_turns as f64 * stretch) as u64;
        self.projected = self
            .projected
            .max(spending.setup.saturating_add(on_all_turns));
        self.idle_turns += spending.idle_turns;
        self.turns += spending.turns.len();
        self.refused_turns += spending.refused_turns;
    }

    pub fn headroom(&self, budgets: &Budgets) -> [Headroom; 3] {
        let headroom = |key, title, used, budget| Headroom {
            key,
            title,
            used,
            budget,
        };
        [
            headroom("setup", "pre-game", self.setup, budgets.setup_fuel),
            headroom("step", "one turn", self.step, budgets.step_fuel),
            headroom("total", "one game", self.total, budgets.total_fuel),
        ]
    }

    fn warnings(&self, budgets: &Budgets, last_turn: u32) -> Vec<String> {
        let role = self.role;
        let mut warnings = Vec::new();
        if self.idle_turns > 0 {
            let turns = counted(self.idle_turns, "turn");
            warnings.push(format!(
                "the {role} went over {} in a turn, and idled {turns} to pay",
                budgets.step_fuel
            ));
        }
        if self.projected > budgets.total_fuel.ceiling() {
            let needed = rounded(self.projected);
            let total = budgets.total_fuel;
            warnings.push(format!(
                "at this rate, {last_turn} turns would need {needed} of the {total} in all; try \
                 --full"
            ));
        }
        if self.refused_turns > 0 {
            warnings.push(format!(
                "the {role}'s changes were refused on {} of {}, so no wall moved then: it changed \
                 more cells than changes_left() allowed",
                self.refused_turns,
                counted(self.turns, "turn"),
            ));
        }
        warnings
    }
}

/// One game of a trial, in which the candidate had `role`.
pub struct TrialGame {
    pub role: usize,
    pub summary: Summary,
    spending: Spending,
    time: Duration,
    /// What Python's runtime had to say, such as that a course player raised.
    notice: Option<String>,
}

/// Checks a candidate. Unless it plays `in_full`, games stop on [`SHORT_TURNS`]. `progress` is told
/// how many trials there are, and how many more are played.
pub fn check(
    arena: &Arena,
    candidate: &Candidate,
    seed: &str,
    in_full: bool,
    pool: &Pool,
    progress: &dyn Fn(u64, u64),
) -> Result<Checkup, Error> {
    let last_turn = arena.rules.format.last_turn();
    let stop = if in_full {
        last_turn
    } else {
        last_turn.min(SHORT_TURNS)
    };
    let trials = trials(arena, seed);
    let play = |worker: &mut Worker, trial: &Trial| {
        play(arena, candidate, trial, &*stage(arena, trial, stop), worker)
    };
    let played = pool.map_all(trials.iter(), play, &|more| {
        progress(trials.len() as u64, more)
    })?;
    Ok(sum_up(arena, candidate, &trials, &played, stop))
}

/// Sums up the games of each trial, which ended on turn `stop` at the latest.
pub fn sum_up(
    arena: &Arena,
    candidate: &Candidate,
    trials: &[Trial],
    played: &[Vec<TrialGame>],
    stop: u32,
) -> Checkup {
    let format = &arena.rules.format;
    let last_turn = format.last_turn();
    let roles = format.kind().roles;
    let mut usage: Vec<_> = roles
        .iter()
        .map(|role| Usage {
            role: role.name,
            ..Usage::default()
        })
        .collect();
    let mut faults = Vec::new();
    let mut cut_short = 0;
    let mut time = Duration::ZERO;
    for (trial, games) in trials.iter().zip(played) {
        for game in games {
            let was_cut =
                stop < last_turn && !game.summary.arrived() && game.summary.fault.is_none();
            let stretch = if was_cut {
                f64::from(last_turn) / f64::from(stop)
            } else {
                1.0
            };
            cut_short += usize::from(was_cut);
            time += game.time.mul_f64(stretch);
            usage[game.role].add(&game.spending, stretch);
            faults.extend(game.summary.fault_of(game.role).map(|fault| Mishap {
                role: roles[game.role].name,
                fault: fault.clone(),
                command: arena.command(trial, candidate),
            }));
        }
    }
    let usage: Vec<_> = usage
        .into_iter()
        .zip(&arena.roles)
        .filter_map(|(usage, &is_on_trial)| is_on_trial.then_some(usage))
        .collect();

    let budgets = &arena.rules.conditions.budgets;
    let mut warnings: Vec<_> = usage
        .iter()
        .flat_map(|usage| usage.warnings(budgets, last_turn))
        .collect();
    warnings.extend(played.iter().flatten().find_map(|game| game.notice.clone()));
    if usage.len() < roles.len() {
        let only = usage[0].role;
        warnings.push(format!(
            "this is only a {only}; a contest needs both roles, in one plugin or as RUNNER+KEEPER"
        ));
    }
    let grid_trials = format.round_count() * format.setting_count();
    Checkup {
        games: trials.len() * usage.len(),
        grid_games: grid_trials * usage.len(),
        grid_time: time.mul_f64(grid_trials as f64 / trials.len() as f64),
        usage,
        cut_short,
        faults,
        warnings,
    }
}

/// The map or labyrinth of a trial, on which games end on turn `stop`.
pub fn stage(arena: &Arena, trial: &Trial, stop: u32) -> Box<dyn Stage> {
    let format = arena.rules.format.ending_on(stop);
    format.stage(arena.sparring.round(trial), &trial.seed)
}

/// Plays the games of one trial on its [`stage`].
pub fn play(
    arena: &Arena,
    candidate: &Candidate,
    trial: &Trial,
    its_stage: &dyn Stage,
    worker: &mut Worker,
) -> Result<Vec<TrialGame>, Error> {
    let conditions = arena.conditions_for(candidate);
    let mut played = Vec::new();
    for cast in arena.sparring.games(trial, &candidate.player) {
        // A contest compiles a module once, so that is done before the clock starts.
        if cast
            .plugins
            .iter()
            .any(|plugin| plugin.language() == Language::Wasm)
        {
            stage(arena, trial, 1).play_once(trial.setting, &conditions, &cast.plugins, worker)?;
        }
        let mut record = its_stage.play(trial.setting, &conditions, &cast.plugins, worker)?;
        let role = cast.own_role.unwrap_or_default();
        let is_timed = cast.plugins[role].language().is_timed();
        played.push(TrialGame {
            role,
            notice: record.journals()[role]
                .notices
                .first()
                .filter(|_| is_timed)
                .cloned(),
            summary: record.summary(),
            spending: record.spending(role),
            time: worker.last_cpu_time(),
        });
    }
    Ok(played)
}

/// The trials of a check. They are spread over the maps or rivals and over the settings, and
/// include the first and last of each.
pub fn trials(arena: &Arena, seed: &str) -> Vec<Trial> {
    let settings = arena.rules.format.setting_count();
    let distinct = arena.sparring.distinct_opponents();
    let count = settings.max(distinct).clamp(*TRIALS.start(), *TRIALS.end());
    let spread = |index: usize, choices: usize| {
        if choices <= count {
            index % choices
        } else {
            index * (choices - 1) / (count - 1)
        }
    };
    let trial = |index: usize| Trial {
        seed: seed::nth(seed, index as u32),
        opponent: if index + 1 < distinct.min(count) {
            index
        } else {
            spread(index, arena.sparring.opponent_count())
        },
        setting: spread(index, settings),
    };
    (0..count).map(trial).collect()
}
