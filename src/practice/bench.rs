//! How strategies fare over many seeds, with no ranking and no need of a whole player.

use crate::api::Plugin;
use crate::contest::statistics::{self, Better};
use crate::contest::{Candidate, Figure, GameKind, Pool, Rulebook, Summary, roles_of};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::referee::{Worker, builtin};
use crate::seed;

/// The games of one cast at one setting.
pub struct Series {
    /// How each role did.
    pub parts: Vec<Part>,
    /// The setting in words, in a game that has a choice of them.
    pub setting: Option<String>,
    pub games: usize,
    pub arrived: usize,
    pub median_time: Figure,
    /// The mean score, if each game has a score of its own.
    pub mean_score: Option<f64>,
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
    pool: &mut Pool,
    progress: &dyn Fn(u64, u64),
) -> Result<Vec<Series>, Error> {
    let format = &rules.format;
    let rows: Vec<_> = casts(contenders)
        .into_iter()
        .flat_map(|cast| (0..format.setting_count()).map(move |setting| (cast.clone(), setting)))
        .collect();
    let seeds: Vec<_> = (0..seed_count)
        .map(|index| seed::nth(first_seed, index))
        .collect();
    let games = seeds.iter().enumerate().flat_map(|(index, seed)| {
        let stage = std::sync::Arc::new(format.clone().stage(index % format.round_count(), seed));
        rows.iter().map(move |row| (stage.clone(), row))
    });
    let total = (seeds.len() * rows.len()) as u64;
    let summaries = pool.map_all(
        games,
        |worker: &mut Worker, (stage, (cast, setting))| {
            let plugins: Vec<_> = cast.iter().map(|contender| &contender.plugin).collect();
            Ok(stage
                .play(*setting, &rules.conditions, &plugins, worker)?
                .summary())
        },
        &|more| progress(total, more),
    )?;
    let series = |(row, (cast, setting)): (usize, &(Vec<&Contender>, usize))| {
        let games: Vec<_> = summaries.iter().skip(row).step_by(rows.len()).collect();
        let times = games.iter().map(|game| format.time(game)).collect();
        let scores: Option<f64> = games.iter().map(|game| format.score(game)).sum();
        Series {
            parts: cast
                .iter()
                .enumerate()
                .map(|(role, contender)| part(contender, role, &games, &seeds))
                .collect(),
            setting: format.setting_name(*setting),
            games: games.len(),
            arrived: games.iter().filter(|game| game.arrived()).count(),
            median_time: statistics::medians(&[times], games.len(), Better::Lower)[0],
            mean_score: scores.map(|sum| statistics::rounded(sum / games.len() as f64)),
        }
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

fn part(contender: &Contender, role: usize, games: &[&Summary], seeds: &[String]) -> Part {
    let faults = || {
        seeds
            .iter()
            .zip(games)
            .filter_map(|(seed, game)| Some((seed, game.fault_of(role)?)))
    };
    let fuel: u128 = games.iter().map(|game| game.fuel[role] as u128).sum();
    Part {
        contender: contender.clone(),
        faults: faults().count(),
        first_fault: faults()
            .next()
            .map(|(seed, fault)| (seed.clone(), fault.clone())),
        mean_fuel: (fuel / games.len() as u128) as u64,
    }
}
