//! The flags that describe a contest, and what `check`, `compare` and `sweep` share.

use super::flags::BudgetFlags;
use super::terminal;
use crate::dynalab::{PRESETS, Rules};
use crate::fuel::Budgets;
use crate::text;
use crate::tournament::site::rule_word;
use crate::tournament::{Arena, Candidate, Draft, Format, Kind, Pool, Roles, Trial};
use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args, Clone)]
pub struct JobFlags {
    /// How many games to play at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    jobs: Option<u32>,
}

impl JobFlags {
    pub fn pool(&self) -> Pool {
        // A Slurm job may see all of a node's cores, whatever it was given.
        let allotted = || std::env::var("SLURM_CPUS_ON_NODE").ok()?.parse().ok();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Pool::new(self.jobs.map_or(cores.min(allotted().unwrap_or(cores)), |jobs| jobs as usize))
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The games (flags override the contest file; lists take commas)")]
pub struct GameFlags {
    /// timing or dynalab [default: the one that the strategies are written for]
    #[arg(long)]
    game: Option<Kind>,
    /// A map file, folder or glob, or easy, medium or difficult; may be repeated
    #[arg(long, value_name = "MAP")]
    maze: Vec<String>,
    /// How many random maps to draw for each L [default: 10]
    #[arg(long, value_name = "N")]
    random_maps: Option<String>,
    /// The size of random maps, or of Dynalab's grid
    #[arg(long)]
    size: Option<String>,
    /// The L that random maps are drawn with [default: 5]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',')]
    max_frequency: Vec<String>,
    /// The L that walkers are told: map, double or a number [default: map]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    tell_max_frequency: Vec<String>,
    /// How far the drone sees [default: 5,15,40]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',')]
    radius: Vec<String>,
    /// Dynalab's rules: newcomer, classic, hunter, stepwise or hardcore [default: classic]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The last turn
    #[arg(long, value_name = "N")]
    max_turns: Option<String>,
    /// Turn off the helpers
    #[arg(long)]
    no_help: bool,
    #[command(flatten)]
    budgets: BudgetFlags,
}

impl GameFlags {
    /// `guess` is asked for the game only if nothing names it.
    pub fn apply(&self, draft: &mut Draft, guess: impl FnOnce() -> Result<Kind>) -> Result<Kind> {
        if let Some((flag, file)) = self.game.zip(draft.game) {
            ensure!(flag == file, "--game is {}, but the contest file's game is {}", flag.name(), file.name());
        }
        let implied = self.preset.as_ref().map(|_| Kind::Dynalab);
        let kind = self.game.or(draft.game).or(implied).map_or_else(guess, Ok)?;
        draft.game = Some(kind);
        let no_help = self.no_help.then(|| "false".to_owned());
        let given: [(&str, &str, &str, &[String]); 9] = [
            ("--preset", "dynalab", "preset", self.preset.as_slice()),
            ("--maze", "timing", "maps", &self.maze),
            ("--random-maps", "timing", "random_maps", self.random_maps.as_slice()),
            ("--max-frequency", "timing", "random_max_frequency", &self.max_frequency),
            ("--tell-max-frequency", "timing", "max_frequency", &self.tell_max_frequency),
            ("--radius", "timing", "radius", &self.radius),
            ("--size", kind.name(), "size", self.size.as_slice()),
            ("--max-turns", kind.name(), "max_turns", self.max_turns.as_slice()),
            ("--no-help", kind.name(), "helpers", no_help.as_slice()),
        ];
        for (flag, table, key, words) in given.into_iter().filter(|(.., words)| !words.is_empty()) {
            set_by_flag(draft, flag, (table, key), words)?;
        }
        if !self.maze.is_empty() {
            draft.maps = Some((self.maze.clone(), PathBuf::new()));
        }
        draft.budgets = self.budgets.over(draft.budgets);
        Ok(kind)
    }
}

pub fn set_by_flag(draft: &mut Draft, flag: &str, (table, key): (&str, &str), words: &[String]) -> Result<()> {
    let result = draft.set(table, key, words);
    result.map_err(|cause| anyhow!("{flag}: {}", cause.strip_prefix(&format!("{key}: ")).unwrap_or(&cause)))
}

#[derive(clap::Args, Clone)]
pub struct PracticeFlags {
    /// Play under a contest's rules and budgets. Its entries and its seed are not used
    #[arg(long, value_name = "FILE")]
    pub contest: Option<PathBuf>,
    /// Any text: it picks the maps and the random numbers
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    pub seed: String,
    /// A Dynalab rival; may be repeated [default: several pairs of built-ins]
    #[arg(long, value_name = "PLAYER")]
    pub against: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: JobFlags,
    #[command(flatten)]
    games: GameFlags,
}

impl PracticeFlags {
    /// In Dynalab, the roles on trial are those that all the candidates have.
    pub fn arena(&self, candidates: &[Candidate], pool: &mut Pool) -> Result<Arena> {
        let mut draft = self.contest.as_deref().map_or(Ok(Draft::default()), Draft::read)?;
        if let Some(missing) = draft.do_without_missing_maps() {
            terminal::warn(&format!("{missing}, so random maps take the place of the contest's own"));
        }
        let players = candidates.iter().map(|candidate| &candidate.player);
        let guess = || Ok(if self.against.is_empty() { Kind::guess(players, pool.first())? } else { Kind::Dynalab });
        let kind = self.games.apply(&mut draft, guess)?;
        let mut roles = Roles { runner: true, keeper: true };
        for Candidate { spec, player, .. } in candidates {
            if kind == Kind::Dynalab {
                let own = Roles::of(player, pool.first())?;
                roles = Roles { runner: roles.runner && own.runner, keeper: roles.keeper && own.keeper };
            } else {
                ensure!(player.runner.id == player.keeper.id, "{spec}: RUNNER+KEEPER is for Dynalab");
                ensure!(self.against.is_empty(), "--against is for Dynalab");
            }
        }
        ensure!(roles.runner || roles.keeper, "one strategy is only a runner and the other only a keeper");
        Ok(Arena::new(&draft, &self.against, roles, pool.first())?)
    }
}

/// What a score means.
pub fn score_legend(arena: &Arena) -> &'static str {
    match (arena.rules.kind(), arena.roles) {
        (Kind::Timing, _) => "A score is par over turns, or 0 for not arriving.",
        (_, Roles { keeper: false, .. }) => "A score is from 0 to 1, and higher the sooner the runner escapes.",
        (_, Roles { runner: false, .. }) => "A score is from 0 to 1, and higher the longer the keeper holds its rival.",
        _ => "A score is from 0 to 1, and above 0.5 when the runner is quicker than its rival.",
    }
}

/// A trial's conditions, in a few words.
pub fn describe(arena: &Arena, trial: &Trial) -> String {
    let Format::Timing(format) = &arena.rules.format else {
        return format!("against {}", arena.rivals[trial.round].spec);
    };
    let rules = format.rules(trial.round, trial.setting);
    let map = format.maps.get(trial.round).map_or("a random map", |map| &map.name);
    format!("{map}, radius {}, L = {}", rules.radius, rules.max_frequency)
}

/// The command that plays a candidate's part in a trial again.
pub fn replay_command(arena: &Arena, trial: &Trial, candidate: &Candidate) -> String {
    // A name that starts with a dash would be read as a flag.
    let path =
        |path: &str| text::shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.to_owned() });
    let mut words = Vec::new();
    match &arena.rules.format {
        Format::Timing(format) => {
            let rules = format.rules(trial.round, trial.setting);
            words.push(format!("minos run {}", path(&candidate.spec)));
            let own = format.own_max_frequency(trial.round);
            words.push(match arena.maps.get(trial.round) {
                Some(map) => format!("--maze {}", path(&map.path.to_string_lossy())),
                None => format!("--size {} -m {own}", format.size),
            });
            words.push(format!("-r {}", rules.radius));
            words.extend((rules.max_frequency != own).then(|| format!("--tell-max-frequency {}", rules.max_frequency)));
            let unusual = rules.max_turns != crate::timing::Rules::DEFAULT_MAX_TURNS;
            words.extend(unusual.then(|| format!("--max-turns {}", rules.max_turns)));
            words.extend((!rules.helpers).then(|| "--no-help".to_owned()));
        }
        Format::Dynalab(format) => {
            let own = match arena.roles {
                _ if candidate.player.runner.id != candidate.player.keeper.id => candidate.spec.clone(),
                Roles { keeper: false, .. } => format!("{}+switch", candidate.spec),
                Roles { runner: false, .. } => format!("naive+{}", candidate.spec),
                _ => candidate.spec.clone(),
            };
            words.push(format!("minos duel {} {}", path(&own), path(&arena.rivals[trial.round].spec)));
            let from = |name: &'static str| Some((changed_flags(&format.rules, &Rules::preset(name).ok()?), name));
            if let Some((flags, preset)) = PRESETS.into_iter().filter_map(from).min_by_key(|(flags, _)| flags.len()) {
                words.extend((preset != "classic").then(|| format!("--preset {preset}")).into_iter().chain(flags));
            }
        }
    }
    words.extend(changed_flags(&arena.rules.budgets, &Budgets::default()));
    let mut params = arena.rules.params.clone();
    params.extend(candidate.params.clone());
    words
        .extend(params.iter().map(|(name, value)| format!("--param={}", text::shell_word(&format!("{name}={value}")))));
    words.push(format!("--seed={}", text::shell_word(&trial.seed)));
    words.join(" ")
}

/// Rules and budgets have flags of the same names as their keys.
fn changed_flags<T: Serialize>(values: &T, defaults: &T) -> Vec<String> {
    let (values, defaults) = (json!(values), json!(defaults));
    let changed = values.as_object().into_iter().flatten().filter(|(key, value)| defaults[key] != **value);
    changed.map(|(key, value)| format!("--{} {}", key.replace('_', "-"), rule_word(value, ","))).collect()
}
