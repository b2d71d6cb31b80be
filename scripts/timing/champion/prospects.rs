//! The ground not yet searched for the target, and how much of the chance of finding it a viewpoint
//! would uncover.

use std::ops::RangeInclusive;

use crate::geometry::{Point, Rect};
use crate::habits::Strip;
use crate::perimeter::Perimeter;

/// A maze with more cells than a square of this side is tracked in square blocks of several cells.
const MOST_BLOCKS: i32 = 128;
/// Chances are scaled by this to whole weights, which keeps their sums exact.
pub const WEIGHT_SCALE: f32 = 1e8;

pub struct Prospects {
    /// The side of a block, in cells, and the drone's radius, in blocks.
    scale: i32,
    radius: i32,
    /// By distance from the walker's row, how far to each side the drone would recognise
    /// the target.
    half_widths: Vec<i32>,
    /// Every block that could ever be in the maze, and whether it has yet to be searched.
    frame: Rect,
    unsearched: Vec<bool>,
    /// A summed-area table of weight over the blocks `summed`, whose first row and column
    /// are empty.
    summed: Rect,
    sums: Vec<u32>,
}

impl Prospects {
    pub fn new(width: i32, height: i32, radius: i32) -> Self {
        let scale = (width * height - 1).isqrt() / MOST_BLOCKS + 1;
        // The walker may stand anywhere in its block, and a block is searched only if its far side
        // is in range.
        let radius = ((radius + 1 - scale).max(0) / scale).min(2 * MOST_BLOCKS);
        // In half cells, the nearest point of a cell n away is 2n - 1 away.
        let gap = |cells: i32| (2 * cells - 1).max(0);
        let half_widths = (0..=radius)
            .map(|dy| ((4 * radius * radius - gap(dy).pow(2)).isqrt() + 1) / 2)
            .collect();
        let frame = Rect::around(Point::default(), width / scale + 1, height / scale + 1);
        let unsearched = vec![true; frame.area()];
        Self {
            scale,
            radius,
            half_widths,
            frame,
            unsearched,
            summed: Rect::default(),
            sums: Vec::new(),
        }
    }

    fn block(&self, cell: Point) -> Point {
        if self.scale == 1 {
            return cell;
        }
        Point {
            x: cell.x.div_euclid(self.scale),
            y: cell.y.div_euclid(self.scale),
        }
    }

    pub fn is_unsearched(&self, cell: Point) -> bool {
        self.unsearched[self.frame.index(self.block(cell))]
    }

    /// Says whether any of the ground in view was new.
    pub fn mark_searched(&mut self, here: Point) -> bool {
        let (centre, mut any_new) = (self.block(here), false);
        for y in (centre.y - self.radius).max(self.frame.top)
            ..=(centre.y + self.radius).min(self.frame.bottom)
        {
            let half_width = self.half_widths[y.abs_diff(centre.y) as usize];
            let row = Rect::around(Point { x: centre.x, y }, half_width, 0).overlap(self.frame);
            let start = self.frame.index(Point { x: row.left, y });
            let blocks = &mut self.unsearched[start..start + row.width()];
            any_new = any_new || blocks.contains(&true);
            blocks.fill(false);
        }
        any_new
    }

    fn blocks(&self, cells: Rect) -> Rect {
        let [left, top, right, bottom] =
            [cells.left, cells.top, cells.right, cells.bottom].map(|at| at.div_euclid(self.scale));
        Rect {
            left,
            top,
            right,
            bottom,
        }
    }

    /// Brings the weights up to date within `area`.
    pub fn weigh(&mut self, perimeter: &Perimeter, area: Rect, designed: bool) {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.blocks(area.overlap(perimeter.possible()));
        let scale = self.scale;
        let strips = |axis, blocks: RangeInclusive<i32>| {
            blocks.map(move |block| Strip::new(axis, block * scale, scale, designed))
        };
        let columns: Vec<Strip> = strips(perimeter.across, left..=right).collect();
        self.summed = Rect {
            left: left - 1,
            top: top - 1,
            right,
            bottom,
        };
        let stride = self.summed.width();
        self.sums.resize(self.summed.area(), 0);
        self.sums[..stride].fill(0);
        for (offset, row) in strips(perimeter.down, top..=bottom).enumerate() {
            let unsearched = &self.unsearched[self.frame.index(Point {
                x: left,
                y: top + offset as i32,
            })..];
            let (above, sums) = self.sums[offset * stride..].split_at_mut(stride);
            let (blocks, mut in_row) = (columns.iter().zip(unsearched), 0);
            sums[0] = 0;
            for ((sum, above), (column, &unsearched)) in
                sums[1..].iter_mut().zip(&above[1..]).zip(blocks)
            {
                if unsearched {
                    in_row += (WEIGHT_SCALE * row.chance_where_it_meets(column)) as u32;
                }
                *sum = above + in_row;
            }
        }
    }

    /// About the most that any one viewpoint uncovers.
    pub fn most_uncovered(&self) -> u32 {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.summed;
        let spacing = self.radius.max(4) as usize;
        let rows = (top + 1..=bottom).step_by(spacing);
        let blocks = rows.flat_map(|y| {
            (left + 1..=right)
                .step_by(spacing)
                .map(move |x| Point { x, y })
        });
        blocks
            .map(|block| self.within(block, self.radius.max(3), self.radius.max(3)))
            .max()
            .unwrap_or(0)
    }

    /// The weight in the square that holds the drone's disc.
    pub fn in_square_around(&self, cell: Point) -> u32 {
        self.within(self.block(cell), self.radius, self.radius)
    }

    /// The weight that the drone would uncover from a cell. Its disc is taken as three rectangles
    /// that fit inside it.
    pub fn uncovered_from(&self, cell: Point) -> u32 {
        let centre = self.block(cell);
        let (narrow, middle) = (self.radius * 2 / 5, self.radius * 3 / 4);
        let (wide, middle_width) = (
            self.half_widths[narrow as usize],
            self.half_widths[middle as usize],
        );
        self.within(centre, middle_width, middle)
            + (self.within(centre, wide, narrow) - self.within(centre, middle_width, narrow))
            + (self.within(centre, narrow, wide) - self.within(centre, narrow, middle))
    }

    fn within(&self, centre: Point, across: i32, down: i32) -> u32 {
        let around = Rect::around(centre, across, down);
        let Rect {
            left,
            top,
            right,
            bottom,
        } = Rect {
            left: around.left - 1,
            top: around.top - 1,
            ..around
        }
        .overlap(self.summed);
        let sum = |x, y| self.sums[self.summed.index(Point { x, y })];
        (sum(right, bottom) - sum(left, bottom)) - (sum(right, top) - sum(left, top))
    }

    /// The middle of the nearest block that may hold the target. Blocks are searched only roughly,
    /// so if none is left the search begins again.
    pub fn nearest(&mut self, perimeter: &Perimeter, here: Point) -> Point {
        let (possible, from) = (self.blocks(perimeter.possible()), self.block(here));
        let blocks = (0..possible.area()).map(|index| possible.point(index));
        let nearest = blocks
            .filter(|&block| self.unsearched[self.frame.index(block)])
            .min_by_key(|block| block.steps_to(from));
        let Some(block) = nearest else {
            self.unsearched.fill(true);
            return here;
        };
        Point {
            x: block.x * self.scale + self.scale / 2,
            y: block.y * self.scale + self.scale / 2,
        }
    }
}
