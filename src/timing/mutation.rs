//! Random edits of a map, for a search. Each changes a whole corridor or region, since one door
//! seldom changes a game.

use super::maze::{Cell, Direction, Maze, Size};
use super::par::best_route;
use super::random::RandomMap;
use crate::seed::Stream;

/// A map to start from. These differ far more among themselves than random maps do.
pub fn fresh(size: Size, max_frequency: u32, stream: &mut Stream) -> Maze {
    let (maze, _) = RandomMap::new(size, max_frequency).draw(&stream.bits().to_string());
    let mut editor = Editor { maze, stream };
    if editor.stream.chance(0.8) {
        let texture = editor.texture();
        editor.fill([0, 0], [size.width - 1, size.height - 1], texture);
    }
    for _ in 0..editor.below(4) {
        editor.edit(&[]);
    }
    editor.finish()
}

/// A valid map that differs a little. `trail` has the cells that a walker went through.
pub fn mutated(maze: &Maze, trail: &[Cell], stream: &mut Stream) -> Maze {
    let maze = maze.clone();
    let mut editor = Editor { maze, stream };
    for _ in 0..=editor.below(3) {
        editor.edit(trail);
    }
    editor.finish()
}

/// A valid map that may be simpler: smaller, with shorter periods, or with more doors always open.
pub fn simplified(maze: &Maze, stream: &mut Stream) -> Maze {
    let maze = maze.clone();
    let mut editor = Editor { maze, stream };
    match editor.below(8) {
        0 => editor.maze.max_frequency = 1 + editor.below(editor.maze.max_frequency as i32) as u32,
        1 | 2 => {
            let [from, to] = editor.region();
            editor.fill(from, to, Texture::Even(1));
        }
        _ => editor.cut(),
    }
    editor.finish()
}

/// The lower, the simpler.
pub fn complexity(maze: &Maze) -> impl Ord + use<> {
    let cost = |&period: &u32| if period == 0 { 2 } else { u64::from(period) };
    let doors: u64 = maze.doors.iter().map(cost).sum();
    (maze.cell_count(), maze.max_frequency, doors)
}

/// How the crossings of a region are made.
#[derive(Clone, Copy)]
enum Texture {
    /// Every door has this period.
    Even(u32),
    /// Periods are drawn from this one up to L.
    From(u32),
    /// Touching doors open together as seldom as L allows.
    Slowest,
    /// Every crossing is shut, so that joining the map up leaves winding corridors.
    Corridors,
}

struct Editor<'a> {
    maze: Maze,
    stream: &'a mut Stream,
}

impl Editor<'_> {
    fn finish(self) -> Maze {
        self.maze.mended(self.maze.max_frequency, self.stream)
    }

    fn below(&mut self, bound: i32) -> i32 {
        self.stream.below(bound.max(1) as u64) as i32
    }

    fn period(&mut self) -> u32 {
        1 + self.stream.below(self.maze.max_frequency.into()) as u32
    }

    fn texture(&mut self) -> Texture {
        match self.below(6) {
            0 => Texture::Even(1),
            1 => Texture::Even(self.period()),
            2 => Texture::From(self.period()),
            3 => Texture::Corridors,
            _ => Texture::Slowest,
        }
    }

    /// The edges and corners get more than their share.
    fn cell(&mut self) -> Cell {
        [self.maze.width, self.maze.height]
            .map(|side| (self.below(side + side / 4) - side / 8).clamp(0, side - 1))
    }

    fn cell_near(&mut self, centre: Cell) -> Cell {
        let sides = [self.maze.width, self.maze.height];
        let reach = 1 + self.below(sides[0].max(sides[1]) / 2);
        [0, 1].map(|axis| {
            (centre[axis] + self.below(2 * reach + 1) - reach).clamp(0, sides[axis] - 1)
        })
    }

    /// The top left cell of a rectangle, and the bottom right.
    fn region(&mut self) -> [Cell; 2] {
        let one = self.cell();
        let other = if self.stream.chance(0.5) {
            self.cell()
        } else {
            self.cell_near(one)
        };
        [i32::min, i32::max].map(|pick| [0, 1].map(|axis| pick(one[axis], other[axis])))
    }

    fn edit(&mut self, trail: &[Cell]) {
        match self.below(10) {
            0 => self.maze.target = self.cell(),
            1 => self.maze.target = self.cell_near(self.maze.start),
            2 => self.maze.start = self.cell_near(self.maze.start),
            3 => self.lay_corridor(),
            4 => self.build_wall(),
            5 => self.quicken_best_route(),
            6 | 7 if !trail.is_empty() => self.slow_down_around(trail),
            _ => {
                let ([from, to], texture) = (self.region(), self.texture());
                self.fill(from, to, texture);
            }
        }
    }

    fn set(&mut self, cell: Cell, side: Direction, texture: Texture) {
        if self.maze.on_perimeter(cell, side) {
            return;
        }
        let most = self.maze.max_frequency;
        let [near, far] = match texture {
            Texture::Even(period) => [period; 2],
            Texture::From(least) => {
                [(); 2].map(|()| least + self.stream.below((most - least + 1).into()) as u32)
            }
            Texture::Slowest => [most, (most - 1).max(1)],
            Texture::Corridors => [0; 2],
        };
        self.maze.set_period(cell, side, near);
        self.maze.set_period(side.from(cell), side.opposite(), far);
    }

    fn fill(&mut self, from: Cell, to: Cell, texture: Texture) {
        for y in from[1]..=to[1] {
            for x in from[0]..=to[0] {
                self.set([x, y], Direction::Right, texture);
                self.set([x, y], Direction::Down, texture);
            }
        }
    }

    /// A corridor with one bend, and perhaps with walls along it.
    fn lay_corridor(&mut self) {
        let mut cell = if self.stream.chance(0.4) {
            self.maze.start
        } else {
            self.cell()
        };
        let end = self.cell();
        let texture = if self.stream.chance(0.7) {
            Texture::Even(1)
        } else {
            self.texture()
        };
        let has_walls = self.stream.chance(0.4);
        let first_axis = self.below(2) as usize;
        let mut came_from = None;
        for axis in [first_axis, 1 - first_axis] {
            while cell[axis] != end[axis] {
                let onward = Direction::ALL[axis + 2 * usize::from(cell[axis] < end[axis])];
                for side in Direction::ALL {
                    if has_walls && came_from.is_some_and(|back| back != side) {
                        self.set(cell, side, Texture::Corridors);
                    }
                }
                self.set(cell, onward, texture);
                cell = onward.from(cell);
                came_from = Some(onward.opposite());
            }
        }
    }

    /// Walls some sides of a region.
    fn build_wall(&mut self) {
        let [from, to] = self.region();
        let texture = if self.stream.chance(0.7) {
            Texture::Corridors
        } else {
            Texture::Slowest
        };
        for side in Direction::ALL {
            let axis = side as usize % 2;
            if self.stream.chance(0.6) {
                let mut cell = [from, to][side as usize / 2];
                for along in from[1 - axis]..=to[1 - axis] {
                    cell[1 - axis] = along;
                    self.set(cell, side, texture);
                }
            }
        }
    }

    /// This lowers par, and helps only a walker that finds the route.
    fn quicken_best_route(&mut self) {
        let route = best_route(&self.maze).unwrap_or_default();
        let first = self.below(route.len() as i32 / 2) as usize;
        for step in &route[first..] {
            self.set(step.to, step.direction.opposite(), Texture::Even(1));
        }
    }

    /// Slows a stretch of a walker's trail and all beside it, but for par's route.
    fn slow_down_around(&mut self, trail: &[Cell]) {
        let route = best_route(&self.maze).unwrap_or_default();
        let before = self.maze.clone();
        let first = self.below(trail.len() as i32) as usize;
        let length = 1 + self.below((trail.len() - first) as i32) as usize;
        for &cell in &trail[first..][..length] {
            for side in Direction::ALL {
                if self.maze.pair(cell, side).is_some() {
                    self.set(cell, side, Texture::Slowest);
                }
            }
        }
        for step in route {
            let back = step.direction.opposite();
            for (cell, side) in [(step.to, back), (back.from(step.to), step.direction)] {
                self.maze.set_period(cell, side, before.period(cell, side));
            }
        }
    }

    /// Takes out some columns or rows: at either edge, or anywhere.
    fn cut(&mut self) {
        let axis = self.below(2) as usize;
        let side = [self.maze.width, self.maze.height][axis];
        let count = if self.stream.chance(0.5) {
            1
        } else {
            1 + self.below(side - 1)
        };
        let first = match self.below(3) {
            0 => 0,
            1 => side - count,
            _ => self.below(side - count + 1),
        };
        if let Some(smaller) = self.maze.without_lines(axis, first, count) {
            self.maze = smaller;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn every_edit_leaves_a_valid_map(width in 1..9usize, height in 2..9usize, most in 1..9u32, seed: u32) {
            let stream = &mut Stream::new(&seed.to_string(), "edits");
            let mut maze = fresh(Size::new(width, height).unwrap(), most, stream);
            for edit in 0..20 {
                prop_assert_eq!(maze.problems(Some(most)).next(), None);
                let trail = [maze.start, maze.target];
                maze = if edit < 10 { mutated(&maze, &trail, stream) } else { simplified(&maze, stream) };
            }
        }
    }
}
