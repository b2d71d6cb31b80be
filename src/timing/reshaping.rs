//! Maps made out of other maps: mended, cut down or varied.

use super::maze::{Cell, Direction, Maze, Size};
use crate::seed::Stream;
use crate::setting::read::shown_as_in_files;
use serde::Serialize;

/// A way to make a map that is as hard in kind, and new to a walker that was tuned on the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    Mirrored,
    Turned,
    Swapped,
    OtherEnds,
}

shown_as_in_files!(Variant);

impl Variant {
    pub const ALL: [Self; 4] = [Self::Mirrored, Self::Turned, Self::Swapped, Self::OtherEnds];
}

impl Maze {
    /// The variant of a valid map, which is valid too. Only `OtherEnds` depends on the seed.
    pub(crate) fn varied(&self, variant: Variant, seed: &str) -> Self {
        let (width, height) = (self.width, self.height);
        let (mut maze, ends) = match variant {
            Variant::Mirrored => {
                let image = |[x, y]: Cell| [width - 1 - x, y];
                let side_of = |side: Direction| {
                    if side.offset()[0] == 0 {
                        side
                    } else {
                        side.opposite()
                    }
                };
                (
                    self.refilled(self.sides(), |cell, side| (image(cell), side_of(side))),
                    [self.start, self.target].map(image),
                )
            }
            // A quarter turn clockwise.
            Variant::Turned => {
                let source = |[x, y]: Cell, side: Direction| {
                    ([y, height - 1 - x], Direction::ALL[(side as usize + 3) % 4])
                };
                let size = Size {
                    width: height,
                    height: width,
                };
                (
                    self.refilled(size, source),
                    [self.start, self.target].map(|[x, y]| [height - 1 - y, x]),
                )
            }
            Variant::Swapped => (self.clone(), [self.target, self.start]),
            Variant::OtherEnds => (
                self.clone(),
                self.distant_ends(&mut Stream::new(seed, "other ends")),
            ),
        };
        [maze.start, maze.target] = ends;
        maze.name = format!("{}, {variant}", self.name);
        maze
    }

    /// Two cells that are at least a quarter of the way across the map from each other.
    fn distant_ends(&self, stream: &mut Stream) -> [Cell; 2] {
        let least = ((self.width + self.height) / 4).max(1);
        loop {
            let ends @ [[x1, y1], [x2, y2]] = [(); 2]
                .map(|()| [self.width, self.height].map(|side| stream.below(side as u64) as i32));
            if (x1 - x2).abs() + (y1 - y2).abs() >= least {
                return ends;
            }
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(100))]

        #[test]
        fn every_variant_is_valid_and_a_mirror_or_a_turn_keeps_par(width in 1..9u32, height in 2..9u32, seed: u32) {
            let seed = &seed.to_string();
            let maze = Maze::random(width as _, height as _, 6, seed).unwrap();
            for variant in Variant::ALL {
                prop_assert_eq!(maze.varied(variant, seed).problems(None).next(), None);
            }
            for (variant, order) in [(Variant::Mirrored, 2), (Variant::Turned, 4)] {
                prop_assert_eq!(maze.varied(variant, seed).par(), maze.par());
                let full_circle = (0..order).fold(maze.clone(), |maze, _| maze.varied(variant, seed));
                prop_assert_eq!(full_circle.layout_hash(), maze.layout_hash());
            }
        }
    }
}
