//! Checking the maps that were handed in: their problems, their par, and how the built-in
//! walkers fare on them.

use crate::error::Error;
use crate::referee::maps::{self, GivenMap};
use crate::referee::naming::natural_order;
use crate::referee::{Pool, TimingGame, Worker, builtin, patterns};
use crate::timing::{self, DoorSurvey, Maze, Outcome, Problems};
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
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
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
                sources.extend(source.each_map()?);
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
    /// The radii at which the built-in walkers play each valid map.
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
    /// How the built-in walkers fared, by radius and then by walker.
    pub ratings: Vec<Rating>,
}

/// How one built-in walker fared.
#[derive(Serialize)]
pub struct Rating {
    pub walker: String,
    pub radius: u32,
    pub outcome: Outcome,
    pub turns: u32,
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
        Ok(checked)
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
            ratings: self.rate(&maze, pool)?,
        })
    }

    /// Plays the built-in walkers. Each game is the one that
    /// `minos run WALKER --maze MAP -r RADIUS` plays.
    fn rate(&self, maze: &Arc<Maze>, pool: &Pool) -> Result<Vec<Rating>, Error> {
        let games = self.radii.iter().flat_map(|&radius| {
            walkers().filter_map(builtin::plugin).map(move |walker| {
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
