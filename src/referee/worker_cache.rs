//! The plugins and the map that a worker already has, so that a contest does not send them again
//! for every game.
//!
//! A parent and its worker each keep a cache, and change it by the same rule at every job, so the
//! two always agree.

use super::games::Job;
use crate::api::Plugin;
use crate::timing::Maze;
use std::collections::HashMap;
use std::sync::Arc;

const MOST_PLUGIN_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct WorkerCache {
    /// Only the last map is kept, since a contest plays map by map.
    maze: Option<Arc<Maze>>,
    plugins: HashMap<String, Plugin>,
    plugin_bytes: usize,
}

impl WorkerCache {
    /// The parent calls this to get the job, less what the worker has.
    pub fn lighten<J: Job>(&mut self, job: &J) -> J {
        let mut job = job.clone();
        let (maze, plugins) = job.bulk();
        if let Some(maze) = maze {
            match &self.maze {
                // A map without doors stands for the one that is kept.
                Some(kept) if Arc::ptr_eq(kept, maze) => {
                    *maze = Arc::new(Maze {
                        name: String::new(),
                        description: String::new(),
                        doors: Default::default(),
                        ..**maze
                    });
                }
                _ => self.maze = Some(maze.clone()),
            }
        }
        for plugin in plugins {
            if self.kept(plugin).is_some() {
                plugin.take_content(None);
            }
        }
        job
    }

    /// The worker calls this to get the whole job back.
    pub fn restore<J: Job>(&mut self, mut job: J) -> J {
        let (maze, plugins) = job.bulk();
        match (maze, &self.maze) {
            (Some(maze), Some(kept)) if maze.doors.is_empty() => *maze = kept.clone(),
            (Some(maze), _) => self.maze = Some(maze.clone()),
            (None, _) => {}
        }
        for plugin in plugins {
            if let Some(kept) = self.kept(plugin) {
                plugin.take_content(Some(kept));
            }
        }
        job
    }

    /// Gives the cache's plugin of this content. If there is none, this one is kept for next time.
    fn kept(&mut self, plugin: &Plugin) -> Option<&Plugin> {
        if self.plugins.contains_key(plugin.hash()) {
            return self.plugins.get(plugin.hash());
        }
        if self.plugin_bytes > MOST_PLUGIN_BYTES {
            self.plugins.clear();
            self.plugin_bytes = 0;
        }
        self.plugin_bytes += plugin.content_bytes();
        self.plugins
            .insert(plugin.hash().to_owned(), plugin.clone());
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Language;
    use crate::referee::{TimingGame, beacon::encode};

    #[test]
    fn a_job_arrives_whole_and_its_bulk_travels_only_when_it_must() {
        let mazes = ["1", "2"].map(|seed| Arc::new(Maze::random(30, 30, 5, seed).unwrap()));
        let plugins = ["a", "b", "c", "d"]
            .map(|text| Plugin::from_bytes(text, Language::Lua, text.repeat(12 << 20)));
        let mut parent = WorkerCache::default();
        let mut worker = WorkerCache::default();
        let mut send = |(maze, plugin): (usize, usize)| {
            let job = TimingGame::new(mazes[maze].clone(), plugins[plugin].clone());
            let light = parent.lighten(&job);
            let size = encode(&light).unwrap().len();
            let whole = worker.restore(light);
            assert!(
                whole.maze == job.maze && whole.walker.main_source() == job.walker.main_source()
            );
            match size {
                ..1000 => "nothing",
                1000..1_000_000 => "map",
                _ => "plugin",
            }
        };
        // The fourth plugin overfills the cache, which then forgets the first.
        let sent = [
            (0, 0),
            (0, 0),
            (1, 0),
            (1, 1),
            (1, 0),
            (1, 2),
            (1, 3),
            (1, 3),
            (1, 0),
        ]
        .map(&mut send);
        assert_eq!(
            sent,
            [
                "plugin", "nothing", "map", "plugin", "nothing", "plugin", "plugin", "nothing",
                "plugin"
            ]
        );
    }
}
