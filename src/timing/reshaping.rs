//! Maps made out of other maps: mended or cut down.

use super::maze::{Cell, Direction, Maze, Size};
use crate::seed::Stream;

impl Maze {
    /// The nearest valid map, with no period above `max_frequency`.
    pub(crate) fn mended(&self, max_frequency: u32, stream: &mut Stream) -> Self {
        let mut maze = self.with_shut_perimeter().into_owned();
        maze.max_frequency = max_frequency;
        for period in &mut maze.doors {
            *period = max_frequency.min(*period);
        }
        let last = [maze.width - 1, maze.height - 1];
        let inside = |cell: Cell| [0, 1].map(|axis| cell[axis].clamp(0, last[axis]));
        (maze.start, maze.target) = (inside(maze.start), inside(maze.target));
        if maze.start == maze.target {
            maze.target = if maze.start == last { [0, 0] } else { last };
        }
        maze.join_regions(stream);
        maze
    }

    /// The map without `count` columns (on axis 0) or rows, from `first` on. It may need mending.
    /// There is none if too little would be left.
    pub(super) fn without_lines(&self, axis: usize, first: i32, count: i32) -> Option<Self> {
        let mut sides = [self.width, self.height];
        sides[axis] -= count;
        let size = Size::new(sides[0].try_into().ok()?, sides[1].try_into().ok()?).ok()?;
        let mut smaller = self.refilled(size, |mut cell, side| {
            cell[axis] += if cell[axis] >= first { count } else { 0 };
            (cell, side)
        });
        for end in [&mut smaller.start, &mut smaller.target] {
            end[axis] -= (end[axis] - first).clamp(0, count);
        }
        Some(smaller)
    }

    /// A map of this size, each of whose doors is the one here that `source` names.
    fn refilled(&self, size: Size, source: impl Fn(Cell, Direction) -> (Cell, Direction)) -> Self {
        let mut maze = Self {
            name: self.name.clone(),
            description: self.description.clone(),
            start: self.start,
            target: self.target,
            ..Self::shut(size, self.max_frequency)
        };
        for (cell, side) in maze.all_doors() {
            let (from, from_side) = source(cell, side);
            maze.set_period(cell, side, self.period(from, from_side));
        }
        maze
    }
}
