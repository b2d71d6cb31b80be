//! A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.
//! The two run as separate instances. This runner calls no helper, and finds its own way.
//! Play it with `--preset deduction`, where a runner that misses the exit goes back to the start.

#[macro_use]
#[path = "minos_dynalab.rs"]
mod minos;

use minos::*;

runner!(Runner);
keeper!(Keeper);

struct Runner;

impl Runner {
    fn new() -> Self {
        Self
    }

    /// Runner: commits a route. The walls move before it is walked, so the way to win is to predict them.
    fn step(&mut self) {
        // This trusts today's walls. A runner that remembers earlier grids can do better.
        let onward = ways_to_exit();
        let mut cell = position();
        while let Some(dir) = onward[cell as usize] {
            route_add(dir);
            cell = neighbor(cell, dir);
        }
    }
}

/// Searches breadth first from the exit. Gives the direction to take from each cell that leads there.
fn ways_to_exit() -> Vec<Option<i32>> {
    let last = cell_count() - 1;
    let mut onward = vec![None; cell_count() as usize];
    let mut queue = std::collections::VecDeque::from([last]);
    while let Some(cell) = queue.pop_front() {
        for dir in 0..2 * dimensions() {
            let other = neighbor(cell, dir);
            if other >= 0 && other != last && onward[other as usize].is_none() && !is_wall(other) {
                let opposite = if dir < 4 { (dir + 2) % 4 } else { dir ^ 1 };
                onward[other as usize] = Some(opposite);
                queue.push_back(other);
            }
        }
    }
    onward
}

struct Keeper;

impl Keeper {
    fn new() -> Self {
        Self
    }

    /// Keeper: builds the first grid. fill_holes opens a path if none is left.
    fn initiate(&mut self) {
        for _ in 0..cell_count() / 3 {
            if changes_left() > 0 {
                set_wall_on(random(cell_count()));
            }
        }
        fill_holes();
    }

    /// Keeper: moves the walls. Here each cell copies the one before it, while the rules allow more changes.
    fn transform(&mut self) {
        let last = cell_count() - 1;
        for cell in 1..last {
            let before = (cell + last - 3) % (last - 1) + 1;
            if changes_left() > 2 && was_wall(cell) != was_wall(before) {
                switch_wall(cell);
            }
        }
        fill_holes();
    }
}
