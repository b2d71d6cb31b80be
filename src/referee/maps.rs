//! Where a map comes from: a file, a script, a replay or the built-ins.

use super::builtin;
use super::files::MAX_DATA_BYTES;
use super::games::DesignJob;
use super::intake::{self, Junk, Node};
use super::naming;
use super::worker::Worker;
use crate::api::{Params, Plugin};
use crate::error::Error;
use crate::fault::Fault;
use crate::fuel::Budgets;
use crate::replay::{Replay, gzip};
use crate::timing::{self, Maze, Size};
use std::path::Path;

/// A script that is given as a map makes the same one whatever the game's seed, so that a game
/// can be repeated.
const SCRIPT_SEED: &str = "0";

/// A map as a command or a contest file names it, before it is read.
pub struct GivenMap {
    node: Node,
    origin: Origin,
}

enum Origin {
    BuiltIn(&'static [u8]),
    File,
    Replay,
    Script(ScriptOrders),
}

/// What a map script is asked to design.
#[derive(Clone, Default)]
pub struct ScriptOrders {
    pub size: Option<Size>,
    pub params: Params,
}

impl GivenMap {
    /// If there is no such file, the path may name a built-in map.
    pub fn find(path: &Path) -> Result<Self, Error> {
        let node = Node::find(path)?;
        Ok(match path.to_str().and_then(builtin::map) {
            Some(json) if !path.is_file() => Self {
                node,
                origin: Origin::BuiltIn(json),
            },
            _ if node.has_suffix("minos") => Self {
                node,
                origin: Origin::Replay,
            },
            _ => Self::of(node),
        })
    }

    pub fn of(node: Node) -> Self {
        let is_script = node.script().is_some() || intake::is_metered_strategy_folder(&node);
        let origin = if is_script {
            Origin::Script(ScriptOrders::default())
        } else {
            Origin::File
        };
        Self { node, origin }
    }

    /// Gives a script its orders. Any other map ignores them.
    pub fn ordered(mut self, orders: &ScriptOrders) -> Self {
        if let Origin::Script(own) = &mut self.origin {
            own.clone_from(orders);
        }
        self
    }

    /// [`Self::ordered`], for a command that would otherwise ignore a size.
    pub fn ordered_strictly(self, orders: &ScriptOrders) -> Result<Self, Error> {
        if orders.size.is_some() && !self.is_script() {
            let cause = "this map has its own size; --size is for random maps and map scripts";
            return Err(Error::in_file(self.path(), cause));
        }
        Ok(self.ordered(orders))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.origin, Origin::Script(_))
    }

    /// There is none unless it is a script that can be read.
    pub fn designer(&self) -> Option<Plugin> {
        let read = || intake::read_plugin(&self.node, &[timing::DESIGN.name]).ok();
        self.is_script().then(read)?
    }

    /// Its stem, with the params that its script is given and mentions.
    pub fn name(&self) -> String {
        match (&self.origin, self.designer()) {
            (Origin::Script(orders), Some(designer)) => {
                timing::designed_name(&self.stem(), &designer, &orders.params)
            }
            _ => self.stem(),
        }
    }

    /// How a command would name it.
    pub fn path(&self) -> &Path {
        &self.node.path
    }

    pub fn stem(&self) -> String {
        let stem = self.path().file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    /// Whether it is a folder or a zip that holds maps, and not one map.
    pub fn is_collection(&self) -> bool {
        matches!(self.origin, Origin::File) && (self.node.is_folder() || self.node.is_zip())
    }

    /// Itself, or the `.json` files of a collection at any depth, with those of the zips
    /// that it holds.
    pub fn each_map(self) -> Result<Vec<Self>, Error> {
        if !self.is_collection() {
            return Ok(vec![self]);
        }
        let mut maps = Vec::new();
        for node in json_and_zips_in(&self.node)? {
            // A zip that cannot be opened stays, so that reading it says why.
            match node.is_zip().then(|| json_and_zips_in(&node)) {
                Some(Ok(inner)) => maps.extend(
                    inner
                        .into_iter()
                        .filter(|node| !node.is_zip())
                        .map(Self::of),
                ),
                _ => maps.push(Self::of(node)),
            }
        }
        if maps.is_empty() {
            return Err(Error::in_file(self.path(), "there is no .json file in it"));
        }
        Ok(maps)
    }

    /// A valid map.
    pub fn load(&self) -> Result<Maze, Error> {
        self.checked(self.read()?)
    }

    /// The map as it was written or designed, which may break the rules.
    pub fn read(&self) -> Result<Maze, Error> {
        self.read_unless_the_machine_fails(&mut Worker::default())?
    }

    /// [`Self::read`], with a script played by this worker. The outer error is no fault of the map's.
    pub fn read_unless_the_machine_fails(
        &self,
        worker: &mut Worker,
    ) -> Result<Result<Maze, Error>, Error> {
        let Origin::Script(orders) = &self.origin else {
            return Ok(self.read_json());
        };
        Ok(match self.job(orders) {
            Ok(job) => worker
                .run(&job)?
                .map_err(|fault| self.script_failed(&fault)),
            Err(error) => Err(error),
        })
    }

    fn job(&self, orders: &ScriptOrders) -> Result<DesignJob, Error> {
        let designer = intake::read_plugin(&self.node, &[timing::DESIGN.name])?;
        if designer.language().is_timed() {
            let cause = "Python may not design the same map twice; save its map with `minos map \
                new --script`, and use that";
            return Err(Error::in_file(self.path(), cause));
        }
        Ok(DesignJob {
            size: orders.size.unwrap_or_default(),
            max_frequency: None,
            seed: SCRIPT_SEED.to_owned(),
            budgets: Budgets::default(),
            params: orders.params.clone(),
            designer,
        })
    }

    fn script_failed(&self, fault: &Fault) -> Error {
        let file = fault.file.as_ref().map_or(self.path(), Path::new);
        let line = fault.line.map(|line| format!("line {line}: "));
        let cause = format!(
            "{}the map script faulted: {}",
            line.unwrap_or_default(),
            fault.message
        );
        Error::in_file(file, cause)
    }

    pub(super) fn read_json(&self) -> Result<Maze, Error> {
        let read = match self.origin {
            Origin::BuiltIn(json) => Maze::from_json_unchecked(json),
            Origin::Replay => map_of_replay(&self.node.read(MAX_DATA_BYTES)?),
            _ => match self.node.opened()?.read(MAX_DATA_BYTES)? {
                bytes if gzip::is_packed(&bytes) => Err(Error::new(
                    "this is not JSON; a replay's name must end in .minos",
                )),
                bytes => Maze::from_json_unchecked(&bytes),
            },
        };
        let mut maze = read.map_err(|error| error.about(self.path()))?;
        if maze.name.is_empty() {
            maze.name = self.stem();
        }
        Ok(maze)
    }

    pub(super) fn checked(&self, maze: Maze) -> Result<Maze, Error> {
        maze.checked().map_err(|error| error.about(self.path()))
    }
}

fn map_of_replay(bytes: &[u8]) -> Result<Maze, Error> {
    match Replay::from_bytes(bytes)? {
        Replay::Timing(replay) => replay.map.validate().map(|()| replay.map().clone()),
        Replay::Dynalab(_) => Err(Error::new("this is a replay of Dynalab, which has no map")),
    }
}

fn json_and_zips_in(collection: &Node) -> Result<Vec<Node>, Error> {
    let mut found = Vec::new();
    collection.opened()?.walk(|node| {
        let is_wanted = node.junk().is_none_or(|junk| junk == Junk::Document);
        if is_wanted && (node.has_suffix("json") || node.is_zip()) {
            // Staff may link to a map that they keep elsewhere.
            found.push(match node.is_file() {
                true => node.clone(),
                false => Node::on_disk(&node.path).unless_endless(),
            });
        }
        Ok(is_wanted)
    })?;
    Ok(found)
}

/// Each map's name: its file's stem, or among namesakes as much of its path after `folder` as
/// tells it apart.
pub fn names_of(maps: &[GivenMap], folder: &Path) -> Vec<String> {
    let stems: Vec<_> = maps.iter().map(GivenMap::name).collect();
    let paths = maps
        .iter()
        .map(|map| map.path().strip_prefix(folder).unwrap_or(map.path()));
    naming::tell_apart(stems.iter().map(String::as_str).zip(paths))
}
