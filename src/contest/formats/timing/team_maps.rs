//! The maps that entries bring: which of them play, and how they rank.

use super::map_scores::Scores;
use super::maps::{LeftOutMap, MapFile, MapId};
use super::plan::{TimingPlan, TimingSettings, Told};
use crate::contest::format::{Format, MapRules};
use crate::contest::map_lines::{JudgedMap, MapLimits, MapLine};
use crate::contest::measures::Sheet;
use crate::error::Error;
use crate::referee::intake::{self, Node};
use crate::referee::maps::{GivenMap, ScriptOrders};
use crate::referee::{Worker, distinct_names};
use crate::text::{self, counted};
use crate::timing::{self, Maze, Picture, Problems};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A map file may take this much, and so much more for each cell, which is enough for one that is
/// indented and saved as UTF-16.
const FREE_BYTES: u64 = 1 << 20;
const BYTES_PER_CELL: u64 = 300;
/// How many of an entry's files are read beyond those that it may bring, and how many are listed.
const SPARE_TRIES: usize = 5;
const MOST_LISTED: usize = 50;
const PICTURE_PIXELS: i32 = 600;

/// A map as it was read, and why it cannot play.
struct Judgement {
    maze: Option<Arc<Maze>>,
    objection: Option<String>,
}

impl Judgement {
    fn unread(objection: String) -> Self {
        Self {
            maze: None,
            objection: Some(objection),
        }
    }
}

impl TimingPlan {
    /// The largest L that an entry's map may have. No walker may be told less than its own.
    fn most_team_frequency(&self) -> Option<u32> {
        let told = self
            .settings
            .max_frequency
            .iter()
            .filter_map(|told| match told {
                Told::Number(number) => Some(*number),
                _ => None,
            });
        let limits = told.chain([self.settings.team_max_frequency]);
        limits.filter(|&limit| limit > 0).min()
    }

    fn read_team_map(&self, file: &Node, worker: &mut Worker) -> Result<Judgement, Error> {
        let size = self.settings.size;
        let orders = ScriptOrders {
            size: Some(size),
            ..ScriptOrders::default()
        };
        let given = GivenMap::of(file.clone()).ordered(&orders);
        let most_bytes = FREE_BYTES + BYTES_PER_CELL * size.cell_count();
        if !given.is_script()
            && (file.size() > most_bytes || !file.name.to_lowercase().contains(".json"))
        {
            return Ok(Judgement::unread(match file.size() > most_bytes {
                true => format!("the file is far too large for a {size} map"),
                false => "it is neither a .json map nor a map script".to_owned(),
            }));
        }
        let maze = match given.read_unless_the_machine_fails(worker)? {
            Ok(maze) => maze,
            Err(error) => {
                let cause = error.relative_to(&file.path).to_string();
                return Ok(Judgement::unread(text::shortened(&cause, 300)));
            }
        };
        let objection = self.objection_to(&maze);
        let is_small = maze.cell_count() as u64 <= 4 * size.cell_count();
        Ok(Judgement {
            maze: is_small.then(|| maze.into()),
            objection,
        })
    }

    fn objection_to(&self, maze: &Maze) -> Option<String> {
        let size = self.settings.size;
        if maze.sides() != size {
            return Some(format!(
                "it is {}, and the contest's maps are {size}",
                maze.sides()
            ));
        }
        let most = self.most_team_frequency();
        let problems: Problems = maze.problems(most).collect();
        if let Some(first) = problems.listed.first() {
            return Some(match problems.count - 1 {
                0 => first.to_string(),
                more => format!("{first}, and it has {}", counted(more, "more problem")),
            });
        }
        match most {
            Some(most) if maze.max_frequency > most => Some(format!(
                "its max_frequency is {}, and the limit is L = {most}",
                maze.max_frequency
            )),
            _ => timing::out_of_reach(maze.par(), self.settings.max_turns),
        }
    }

    /// Each of an entry's files, with its name.
    fn judge_folder(
        &self,
        author: &str,
        folder: &Node,
        worker: &mut Worker,
    ) -> Result<Vec<(String, Judgement)>, Error> {
        let allowed = self.settings.team_maps as usize;
        let mut files = intake::map_files(folder);
        files.truncate(MOST_LISTED);
        let mut layouts = HashMap::new();
        let mut judged = Vec::new();
        for (tries, file) in files.iter().enumerate() {
            let name = format!("{author}/{}", file.stem_of_map());
            let mut judgement = if layouts.len() == allowed {
                Judgement::unread(format!("an entry may bring {}", counted(allowed, "map")))
            } else if tries >= allowed + SPARE_TRIES {
                Judgement::unread("too many of the files before it could not play".to_owned())
            } else {
                self.read_team_map(file, worker)?
            };
            if let (Some(maze), None) = (&judgement.maze, &judgement.objection) {
                let (first_tries, first) = layouts
                    .entry(maze.layout_hash())
                    .or_insert((tries, name.clone()));
                judgement.objection =
                    (*first_tries != tries).then(|| format!("it is a copy of {first}"));
            }
            judged.push((name, judgement));
        }
        Ok(judged)
    }

    fn maze_named(&self, name: &str) -> Option<&Maze> {
        match self.maps.iter().position(|map| map.name == name) {
            Some(round) => Some(&self.files[round].maze),
            None => self
                .left_out
                .iter()
                .find(|map| map.name == name)?
                .maze
                .as_deref(),
        }
    }
}

impl MapRules for TimingPlan {
    fn limits(&self) -> MapLimits {
        let (width, height) = self.settings.size.sides();
        MapLimits {
            count: self.settings.team_maps,
            width,
            height,
            max_frequency: self.most_team_frequency(),
            max_turns: self.settings.max_turns,
        }
    }

    fn judge(&self, file: &Node, worker: &mut Worker) -> Result<JudgedMap, Error> {
        let Judgement { maze, objection } = self.read_team_map(file, worker)?;
        Ok(JudgedMap {
            json: maze.as_ref().map(|maze| maze.to_json()),
            layout: maze
                .as_ref()
                .map(|maze| maze.layout_hash())
                .unwrap_or_default(),
            objection,
        })
    }

    fn objections(
        &self,
        folder: &Node,
        worker: &mut Worker,
    ) -> Result<Vec<(String, String)>, Error> {
        let judged = self.judge_folder(&folder.name, folder, worker)?.into_iter();
        Ok(judged
            .filter_map(|(name, judgement)| Some((name, judgement.objection?)))
            .collect())
    }

    fn with_team_maps(
        &self,
        folders: &BTreeMap<String, Node>,
        worker: &mut Worker,
    ) -> Result<Arc<dyn Format>, Error> {
        let mut brought = Vec::new();
        for (author, folder) in folders {
            let judged = self.judge_folder(author, folder, worker)?;
            brought.extend(
                judged
                    .into_iter()
                    .map(|(name, judgement)| (author, folder, name, judgement)),
            );
        }
        let of_staff: Vec<_> = (0..self.map_count())
            .map(|round| self.map_name(round))
            .collect();
        let names = of_staff
            .iter()
            .chain(brought.iter().map(|(_, _, name, _)| name));
        let names = distinct_names(names.map(String::as_str)).split_off(of_staff.len());
        let mut plan = self.clone();
        plan.awaits_team_maps = false;
        for ((author, folder, _, Judgement { maze, objection }), name) in
            brought.into_iter().zip(names)
        {
            // A replay shows the map's own name, which must not pass for another's.
            let maze = maze.map(|maze| {
                Arc::new(Maze {
                    name: name.clone(),
                    ..Arc::unwrap_or_clone(maze)
                })
            });
            let hash = maze.as_ref().map(|maze| maze.layout_hash());
            let author = author.clone();
            match (maze, objection) {
                (Some(maze), None) => {
                    plan.maps.push(MapId {
                        name,
                        hash: hash.unwrap_or_default(),
                        max_frequency: maze.max_frequency,
                        stem: None,
                        author: Some(author),
                    });
                    plan.files.push(MapFile {
                        path: folder.path.clone(),
                        maze,
                    });
                }
                (maze, reason) => {
                    let reason = reason.unwrap_or_default();
                    plan.left_out.push(LeftOutMap {
                        name,
                        author,
                        reason,
                        hash,
                        maze,
                    });
                }
            }
        }
        plan.check()?;
        Ok(Arc::new(plan))
    }

    fn on_one_map(&self, json: &[u8]) -> Result<Arc<dyn Format>, Error> {
        let maze = Maze::from_json(json)?;
        let mut told = self.settings.max_frequency.clone();
        for each in &mut told {
            if let Told::Number(number) = each {
                *number = maze.max_frequency.max(*number);
            }
        }
        let settings = TimingSettings {
            random_maps: 0,
            max_frequency: told,
            team_maps: 0,
            void: Vec::new(),
            ..self.settings.clone()
        };
        let id = MapId {
            name: maze.name.clone(),
            hash: maze.layout_hash(),
            max_frequency: maze.max_frequency,
            stem: None,
            author: None,
        };
        let file = MapFile {
            path: maze.name.clone().into(),
            maze: maze.into(),
        };
        Ok(Arc::new(Self::new(settings, vec![id], vec![file])))
    }

    fn void_names(&self) -> &[String] {
        &self.settings.void
    }

    fn rank_maps(&self, sheet: &Sheet) -> Vec<MapLine> {
        if self.settings.team_maps == 0 {
            return Vec::new();
        }
        let line = |name: &String, author: &str, maze: Option<&Arc<Maze>>, par, standing| MapLine {
            name: name.clone(),
            author: author.to_owned(),
            description: maze
                .map(|maze| text::shortened(&maze.description, 500))
                .unwrap_or_default(),
            par,
            standing,
        };
        let scores = Scores::new(self, sheet);
        let mut lines = Vec::new();
        for (round, (map, MapFile { maze, .. })) in self.maps.iter().zip(&self.files).enumerate() {
            let Some(author) = &map.author else { continue };
            let standing = scores
                .of_map(round)
                .ok_or_else(|| "staff made it void".to_owned());
            lines.push(line(&map.name, author, Some(maze), maze.par(), standing));
        }
        for map in &self.left_out {
            let valid = map.maze.as_ref().filter(|maze| maze.validate().is_ok());
            let par = valid.and_then(|maze| maze.par());
            lines.push(line(
                &map.name,
                &map.author,
                map.maze.as_ref(),
                par,
                Err(map.reason.clone()),
            ));
        }
        let standings = lines.iter().flat_map(|line| &line.standing);
        let all_scores: Vec<_> = standings.map(|standing| standing.score).collect();
        for standing in lines.iter_mut().flat_map(|line| &mut line.standing) {
            standing.rank = 1 + all_scores
                .iter()
                .filter(|&&other| other > standing.score)
                .count();
        }
        lines.sort_by_key(|line| {
            line.standing
                .as_ref()
                .map_or(usize::MAX, |standing| standing.rank)
        });
        lines
    }

    fn picture(&self, name: &str) -> Option<Vec<u8>> {
        let maze = self.maze_named(name)?;
        let problems = maze.problems(self.most_team_frequency()).collect();
        Picture::about_as_wide_as(PICTURE_PIXELS, maze, &problems)
            .to_png()
            .ok()
    }
}
