//! What the map editor asks of a map that is being made.

use super::map_check;
use crate::error::Error;
use crate::referee::Worker;
use crate::referee::intake::Node;
use crate::referee::maps::{GivenMap, ScriptOrders};
use crate::seed::Stream;
use crate::timing::{self, Cell, Designer, Maze, Problems, Size};

use crate::catalog::Catalog;
use serde::Serialize;

/// The editor keeps many copies of a map, and sends it at every change.
const LONGEST_SIDE: u32 = 400;

pub const STARTER: &str = include_str!("../../../../scripts/kits/lua/designer.lua");

/// A map's problems, or else its best route.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapReport {
    pub problems: Vec<MapProblem>,
    /// How many there are, listed or not.
    pub problem_count: usize,
    pub sealed_cells: Vec<[i32; 2]>,
    pub par: Option<u64>,
    pub route: Vec<[i32; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapProblem {
    pub message: String,
    pub cell: [i32; 2],
}

pub fn designer_catalog() -> Catalog {
    Catalog::of::<Designer>()
}

pub fn built_in_walkers() -> Vec<&'static str> {
    map_check::walkers().collect()
}

/// `max_frequency` is a contest's limit on periods.
pub fn report(json: &[u8], max_frequency: Option<u32>) -> Result<MapReport, Error> {
    let maze = within_reach(Maze::from_json_unchecked(json)?)?;
    let problems: Problems = maze.problems(max_frequency).collect();
    let route = (problems.count == 0)
        .then(|| timing::best_route(&maze))
        .flatten()
        .unwrap_or_default();
    let listed = problems.listed.iter().map(|problem| MapProblem {
        message: problem.to_string(),
        cell: problem.place().0,
    });
    Ok(MapReport {
        problems: listed.collect(),
        problem_count: problems.count,
        sealed_cells: maze.sealed_cells().collect::<Vec<Cell>>(),
        par: route.last().map(|last| last.turn),
        route: route.iter().map(|step| step.to).collect(),
    })
}

/// The map file of the nearest valid map.
pub fn mend(json: &[u8], max_frequency: Option<u32>) -> Result<String, Error> {
    let maze = within_reach(Maze::from_json_unchecked(json)?)?;
    let most = maze.max_frequency.min(max_frequency.unwrap_or(u32::MAX));
    Ok(maze.mended(most, &mut Stream::new("", "mend")).to_json())
}

/// Gives a plain map file for a map as it was saved, or a script that designs one of this
/// size. The outer error is no fault of the file's.
pub fn open(file: Node, size: &str, worker: &mut Worker) -> Result<Result<String, Error>, Error> {
    let size = match size.parse().map_err(Error::new).and_then(check_size) {
        Ok(size) => Some(size),
        Err(error) => return Ok(Err(error)),
    };
    if file.is_zip() {
        return Ok(Err(Error::in_file(
            &file.path,
            "open a .json map, or a map script",
        )));
    }
    let given = GivenMap::of(file).ordered(&ScriptOrders {
        size,
        ..ScriptOrders::default()
    });
    let read = given.read_unless_the_machine_fails(worker)?;
    Ok(read.and_then(within_reach).map(|maze| maze.to_json()))
}

fn within_reach(maze: Maze) -> Result<Maze, Error> {
    check_size(maze.sides()).map(|_| maze)
}

fn check_size(size: Size) -> Result<Size, Error> {
    let (width, height) = size.sides();
    if width.max(height) > LONGEST_SIDE {
        return Err(Error::new(format!(
            "the map is {size}, and the editor takes sides of up to {LONGEST_SIDE}"
        )));
    }
    Ok(size)
}
