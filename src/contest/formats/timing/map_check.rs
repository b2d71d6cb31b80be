//! Checking the maps that were handed in: their problems, their par, and how
//! walkers fare on them.

use crate::api::Plugin;
use crate::contest::statistics::{rounded, score_units};
use crate::error::Error;
use crate::referee::maps::{self, GivenMap, ScriptOrders};
use crate::referee::naming::natural_order;
use crate::referee::{Pool, TimingGame, Worker, builtin, patterns};
use crate::sorting_score::{self, Solver};
use crate::timing::{self, DoorSurvey, Maze, Outcome, Problems, Size};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The maps that a command names.
pub struct Batch {
    /// Each map with its name, in the order of the names.
    pub maps: Vec<(String, GivenMap)>,
    /// Whether it names just one, and no folder, zip or glob.
    pub is_one_map: bool,
}

impl Batch {
    pub fn find(paths: &[PathBuf], orders: &ScriptOrders) -> Result<Self, Error> {
        let mut is_one_map = paths.len() == 1;
        let mut sources = Vec::new();
        for path in paths {
            let pattern = path.to_string_lossy();
            let is_glob = pattern.contains(['*', '?', '[']) && !path.exists();
            let matched = match is_glob {
                true => patterns::matches(&pattern, Path::new(""), builtin::MAPS)?,
                false => vec![path.clone()],
            };
            for path in matched {
                let source = GivenMap::find(&path)?;
                is_one_map &= !is_glob && !source.is_collection();
                sources.extend(
                    source
                        .each_map()?
                        .into_iter()
                        .map(|map| map.ordered(orders)),
                );
            }
        }
        let mut seen = HashSet::new();
        sources.retain(|source| seen.insert(patterns::identity(source.path())));
        let mut maps: Vec<_> = maps::names_of(&sources, Path::new(""))
            .into_iter()
            .zip(sources)
            .collect();
        maps.sort_by_cached_key(|(name, _)| natural_order(name));
        Ok(Self { maps, is_one_map })
    }
}

/// What maps are checked against.
pub struct MapCheck {
    /// An L that no door may pass, beside the map's own.
    pub max_frequency: Option<u32>,
    pub max_turns: u32,
    /// The size that each must have.
    pub size: Option<Size>,
    /// These play each valid map at each of the radii.
    pub walkers: Vec<Plugin>,
    pub radii: Vec<u32>,
}

pub struct CheckedMap {
    pub name: String,
    pub path: PathBuf,
    pub status: MapStatus,
}

pub enum MapStatus {
    Unreadable(Error),
    Invalid(Problems),
    Valid(ValidMap),
}

pub struct ValidMap {
    /// The name that the file gives it.
    pub title: String,
    pub description: String,
    pub width: i32,
    pub height: i32,
    pub max_frequency: u32,
    pub start: [i32; 2],
    pub target: [i32; 2],
    pub par: Option<u64>,
    pub survey: DoorSurvey,
    /// The first map with the same doors, start and target, if that is another.
    pub duplicate_of: Option<String>,
    pub warnings: Vec<String>,
    /// How the walkers fared, by radius and then by walker.
    pub ratings: Vec<Rating>,
    /// 1 less their mean score.
    pub difficulty: Option<f64>,
    /// The sorting score, for which the walkers are rated on the other maps that are checked.
    pub score: Option<f64>,
}

/// How one walker fared.
#[derive(Serialize)]
pub struct Rating {
    pub walker: String,
    pub radius: u32,
    pub outcome: Outcome,
    pub turns: u32,
    /// Par over turns, or 0 for not arriving.
    pub score: f64,
}

impl MapCheck {
    /// Checks the maps, holding one at a time, since each may take 64MB. `progress` is
    /// called after each.
    pub fn run(
        &self,
        batch: &Batch,
        pool: &Pool,
        progress: &dyn Fn(),
    ) -> Result<Vec<CheckedMap>, Error> {
        let mut first_with_layout = HashMap::new();
        let mut checked = Vec::new();
        for (name, source) in &batch.maps {
            let status = match source.read() {
                Err(error) => MapStatus::Unreadable(error),
                Ok(maze) if let Some(size) = self.size.filter(|&size| size != maze.sides()) => {
                    let cause = format!("it is {}, and --size asks for {size}", maze.sides());
                    MapStatus::Unreadable(Error::in_file(source.path(), cause))
                }
                Ok(maze) => {
                    let problems: Problems = maze.problems(self.max_frequency).collect();
                    if problems.count > 0 {
                        MapStatus::Invalid(problems)
                    } else {
                        let first = *first_with_layout.entry(maze.layout_hash()).or_insert(name);
                        let duplicate_of = (first != name).then(|| first.clone());
                        MapStatus::Valid(self.describe(maze.into(), duplicate_of, pool)?)
                    }
                }
            };
            checked.push(CheckedMap {
                name: name.clone(),
                path: source.path().to_owned(),
                status,
            });
            progress();
        }
        self.score(&mut checked);
        Ok(checked)
    }

    fn score(&self, checked: &mut [CheckedMap]) {
        let mut rated: Vec<_> = checked
            .iter_mut()
            .filter_map(|map| match &mut map.status {
                MapStatus::Valid(valid) if !valid.ratings.is_empty() => Some(valid),
                _ => None,
            })
            .collect();
        let count = self.walkers.len();
        let sums_of = |map: &ValidMap| -> Vec<f64> {
            let sum = |walker| {
                map.ratings
                    .iter()
                    .skip(walker)
                    .step_by(count)
                    .map(|rating| rating.score)
                    .sum()
            };
            (0..count).map(sum).collect()
        };
        let sums: Vec<_> = rated.iter().map(|map| sums_of(map)).collect();
        let totals: Vec<f64> = (0..count)
            .map(|walker| sums.iter().map(|sums| sums[walker]).sum())
            .collect();
        for (map, here) in rated.iter_mut().zip(&sums) {
            let of_game = |game: &[Rating]| {
                let arrivers = (0..count).filter(|&walker| totals[walker] > 0.0);
                let solver = |walker: usize| Solver {
                    rating: totals[walker] - here[walker],
                    result: score_units(game[walker].score).into(),
                };
                sorting_score::of_game(&arrivers.map(solver).collect::<Vec<_>>())
            };
            let score =
                map.ratings.chunks(count).map(of_game).sum::<f64>() / self.radii.len() as f64;
            map.score = (sums.len() > 1).then(|| rounded(score));
            map.difficulty = Some(rounded(
                1.0 - here.iter().sum::<f64>() / map.ratings.len() as f64,
            ));
        }
    }

    fn describe(
        &self,
        maze: Arc<Maze>,
        duplicate_of: Option<String>,
        pool: &Pool,
    ) -> Result<ValidMap, Error> {
        let par = maze.par();
        let copied = duplicate_of
            .iter()
            .map(|first| format!("it is the same map as {first}"));
        Ok(ValidMap {
            title: maze.name.clone(),
            description: maze.description.clone(),
            width: maze.width,
            height: maze.height,
            max_frequency: maze.max_frequency,
            start: maze.start,
            target: maze.target,
            par,
            survey: DoorSurvey::of(&maze),
            warnings: copied
                .chain(timing::out_of_reach(par, self.max_turns))
                .collect(),
            duplicate_of,
            ratings: self.rate(&maze, par, pool)?,
            difficulty: None,
            score: None,
        })
    }

    /// Plays the walkers. Each game is the one that
    /// `minos run WALKER --maze MAP -r RADIUS` plays.
    fn rate(&self, maze: &Arc<Maze>, par: Option<u64>, pool: &Pool) -> Result<Vec<Rating>, Error> {
        let games = self.radii.iter().flat_map(|&radius| {
            self.walkers.iter().cloned().map(move |walker| {
                let mut game = TimingGame::new(maze.clone(), walker);
                game.rules.radius = radius;
                game.rules.max_turns = self.max_turns;
                game
            })
        });
        let play = |worker: &mut Worker, game: TimingGame| {
            game.rules.check(maze)?;
            let (record, _) = worker.run(&game)?;
            Ok(Rating {
                walker: game.walker.name().to_owned(),
                radius: game.rules.radius,
                outcome: record.outcome,
                turns: record.turns(),
                score: match (record.outcome, par) {
                    (Outcome::Reached, Some(par)) => par as f64 / f64::from(record.turns()),
                    _ => 0.0,
                },
            })
        };
        pool.map_all(games, play, &|_| ())
    }
}

/// The names of the built-in walkers, in the order of their ratings.
pub fn walkers() -> impl Iterator<Item = &'static str> {
    let walkers = builtin::PLUGINS.iter().filter(|each| each.kind == "walker");
    walkers.map(|walker| walker.name)
}
