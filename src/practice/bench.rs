//! How strategies fare over many seeds, with no ranking and no need of a whole player.

use super::repeats::{Repeats, SeedlessGames, Table, Trace};
use crate::api::Plugin;
use crate::contest::statistics::{self, Better};
use crate::contest::{Candidate, Figure, GameKind, Rulebook, Summary, roles_of};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::referee::{Pool, Worker, builtin};
use crate::seed;
use std::sync::Arc;

/// The games of one cast at one setting.
pub struct Row {
    /// How each role did.
    pub parts: Vec<Part>,
    /// The setting in words, in a game that has a choice of them.
    pub setting: Option<String>,
    pub games: usize,
    pub arrived: usize,
    pub median_time: Figure,
    /// The mean score, if each game has a score of its own.
    pub mean_score: Option<f64>,
    /// Each of its games, if the seed changed none, so that its figures are exact.
    pub exact: Option<Vec<ExactGame>>,
}

/// A game that no seed changes.
pub struct ExactGame {
    /// Its map's name, in a game that has a choice of them.
    pub map: Option<String>,
    pub time: f64,
    pub score: Option<f64>,
}

/// One game of a row.
struct RowGame {
    round: usize,
    seed: String,
    summary: Summary,
    trace: Trace,
}

/// How the plugin in one role did.
pub struct Part {
    pub contender: Contender,
    pub faults: usize,
    /// The first fault, with its game's seed.
    pub first_fault: Option<(String, Fault)>,
    /// The mean fuel of one game.
    pub mean_fuel: u64,
}

/// A plugin that is tried in one role.
#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub plugin: Plugin,
    /// Whether the user named it. If not, it is a built-in that fills a role for which
    /// nothing was named.
    pub was_named: bool,
}

/// Who is tried in each role. A strategy takes the first role that it has, and a rival the last
/// of the game's.
pub fn contenders(
    kind: &GameKind,
    strategies: &[Candidate],
    rivals: &[Candidate],
) -> Vec<Vec<Contender>> {
    let mut by_role = vec![Vec::new(); kind.roles.len()];
    let first_role = |each: &Candidate| {
        roles_of(&each.player, kind)
            .iter()
            .position(|&has| has)
            .unwrap_or_default()
    };
    let last_role = kind.roles.len() - 1;
    let strategies = strategies.iter().map(|each| (first_role(each), each));
    let rivals = rivals.iter().map(|each| (last_role, each));
    for (role, each) in strategies.chain(rivals) {
        let plugin = each.player.plugin_in(role).clone();
        by_role[role].push(Contender {
            name: each.spec.clone(),
            plugin,
            was_named: true,
        });
    }
    for (contenders, role) in by_role
        .iter_mut()
        .zip(kind.roles)
        .filter(|(contenders, _)| contenders.is_empty())
    {
        let names = builtin::PLUGINS
            .iter()
            .filter(|each| each.kind == role.name)
            .map(|each| each.name);
        let contender = |name: &str| {
            Some(Contender {
                name: name.to_owned(),
                plugin: builtin::plugin(name)?,
                was_named: false,
            })
        };
        contenders.extend(names.filter_map(contender));
    }
    by_role
}

/// Plays every cast at every setting, on the same seeds. Seeds take the rules' maps in turn.
/// `progress` is told how many games there are, and how many more are played.
pub fn bench(
    rules: &Rulebook,
    contenders: &[Vec<Contender>],
    first_seed: &str,
    seed_count: u32,
    pool: &Pool,
    progress: &dyn Fn(u64, u64),
) -> Result<Vec<Row>, Error> {
    let format = &rules.format;
    let rows: Vec<_> = casts(contenders)
        .into_iter()
        .flat_map(|cast| (0..format.setting_count()).map(move |setting| (cast.clone(), setting)))
        .collect();
    let seeds: Vec<_> = (0..seed_count)
        .map(|index| seed::nth(first_seed, index))
        .collect();
    let games = seeds.iter().enumerate().flat_map(|(index, seed)| {
        let round = index % format.round_count();
        let table = Arc::new(Table::new(format, round, seed));
        rows.iter()
            .map(move |row| (table.clone(), round, seed, row))
    });
    let total = (seeds.len() * rows.len()) as u64;
    let seedless = SeedlessGames::default();
    let played = pool.map_all(
        games,
        |worker: &mut Worker, (table, round, seed, (cast, setting))| {
            let plugins: Vec<_> = cast.iter().map(|contender| &contender.plugin).collect();
            let (summary, trace) =
                seedless.recall_or_play(&table, *setting, &rules.conditions, &plugins, worker)?;
            let seed = seed.clone();
            Ok(RowGame {
                round,
                seed,
                summary,
                trace,
            })
        },
        &|more| progress(total, more),
    )?;
    let series = |(row, (cast, setting)): (usize, &(Vec<&Contender>, usize))| {
        let games = played.iter().skip(row).step_by(rows.len());
        sum_up(rules, cast, *setting, games.collect())
    };
    // A built-in that these rules forbid is dropped, and not shown as faulting.
    let is_barred = |part: &Part| {
        let is_forbidden = |(_, fault): &(String, Fault)| fault.kind == FaultKind::Forbidden;
        !part.contender.was_named && part.first_fault.as_ref().is_some_and(is_forbidden)
    };
    let all = rows.iter().enumerate().map(series);
    Ok(all
        .filter(|series| !series.parts.iter().any(is_barred))
        .collect())
}

fn sum_up(rules: &Rulebook, cast: &[&Contender], setting: usize, played: Vec<&RowGame>) -> Row {
    let format = &rules.format;
    let mut repeats = Repeats::default();
    let (games, repeated): (Vec<&RowGame>, Vec<_>) = played
        .into_iter()
        .partition(|game| repeats.is_new(&game.trace));
    let is_certain = |game: &&RowGame| {
        let stage = format.fixed_stage(game.round);
        game.trace.is_seedless
            || repeated
                .iter()
                .any(|again| format.fixed_stage(again.round) == stage)
    };
    let is_exact = !repeats.has_seed_mattered() && games.iter().all(is_certain);
    let exact_game = |game: &&RowGame| ExactGame {
        map: format
            .score(&game.summary)
            .map(|_| format.round_name(game.round)),
        time: format.time(&game.summary),
        score: format.score(&game.summary).map(statistics::rounded),
    };
    let times = games
        .iter()
        .map(|game| format.time(&game.summary))
        .collect();
    let mut median_time = statistics::medians(&[times], games.len(), Better::Lower)[0];
    if is_exact {
        median_time.interval = None;
    }
    let scores: Option<f64> = games.iter().map(|game| format.score(&game.summary)).sum();
    let parts = cast.iter().enumerate();
    Row {
        parts: parts
            .map(|(role, contender)| part(contender, role, &games))
            .collect(),
        setting: format.setting_name(setting),
        games: games.len(),
        arrived: games.iter().filter(|game| game.summary.arrived()).count(),
        median_time,
        mean_score: scores.map(|sum| statistics::rounded(sum / games.len() as f64)),
        exact: is_exact.then(|| games.iter().map(exact_game).collect()),
    }
}

/// Every way to take one contender for each role.
fn casts(contenders: &[Vec<Contender>]) -> Vec<Vec<&Contender>> {
    contenders.iter().fold(vec![Vec::new()], |casts, choices| {
        let extended = casts.iter().flat_map(|cast| {
            choices
                .iter()
                .map(move |next| [&cast[..], &[next]].concat())
        });
        extended.collect()
    })
}

fn part(contender: &Contender, role: usize, games: &[&RowGame]) -> Part {
    let faults = || {
        games
            .iter()
            .filter_map(|game| Some((&game.seed, game.summary.fault_of(role)?)))
    };
    let fuel: u128 = games
        .iter()
        .map(|game| game.summary.fuel[role] as u128)
        .sum();
    Part {
        contender: contender.clone(),
        faults: faults().count(),
        first_fault: faults()
            .next()
            .map(|(seed, fault)| (seed.clone(), fault.clone())),
        mean_fuel: (fuel / games.len() as u128) as u64,
    }
}
