//! What makes a map valid.

use super::maze::{Cell, Direction, Maze, Size};
use super::problem::Problem;
use crate::error::Error;
use std::borrow::Cow;
use std::iter;

impl Maze {
    /// Checks a map from any source; the other methods may assume that it passed.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.check_shape()?;
        refuse_first(self.layout_problems())
    }

    /// Checks as much as a map needs to have its problems listed or drawn.
    pub(crate) fn check_shape(&self) -> Result<(), Error> {
        Size::new(self.width.max(0) as usize, self.height.max(0) as usize).map_err(Error::new)?;
        if self.doors.len() != (self.width * self.height * 4) as usize {
            return Err(Error::new("the number of doors does not fit the size"));
        }
        Ok(())
    }

    /// A map as it was read, if it has no problem.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        refuse_first(self.problems(None)).map(|()| self)
    }

    /// Refuses an L that is below one of the doors.
    pub(crate) fn check_periods(&self, max_frequency: u32) -> Result<(), Error> {
        refuse_first(self.doors_above(max_frequency, u32::MAX, false))
    }

    /// All that is wrong with a map as it was read, found only as it is asked for. Its doors must
    /// be within its own L, and within `max_frequency` if that is given.
    pub(crate) fn problems(&self, max_frequency: Option<u32>) -> impl Iterator<Item = Problem> {
        let own = self.max_frequency;
        self.layout_problems()
            .chain(self.doors_above(own, u32::MAX, true))
            .chain(self.doors_above(max_frequency.unwrap_or(own), own, false))
    }

    fn layout_problems(&self) -> impl Iterator<Item = Problem> {
        let outside = [("start_pos", self.start), ("end_pos", self.target)]
            .into_iter()
            .filter(|&(_, cell)| !self.contains(cell))
            .map(|(key, [x, y])| Problem::Outside {
                key,
                cell: [x, y],
                size: [self.width, self.height],
                looks_swapped: self.contains([y, x]),
            });
        let together = (self.start == self.target).then_some(Problem::StartOnTarget(self.start));
        outside
            .chain(together)
            .chain(self.open_perimeter_doors())
            .chain(iter::once_with(|| self.sealed_regions()).flatten())
    }

    /// The doors whose periods are above `limit` and up to `most`, starting with the slowest.
    fn doors_above(&self, limit: u32, most: u32, is_own: bool) -> impl Iterator<Item = Problem> {
        let is_above = move |period: u32| limit < period && period <= most;
        let periods = self.doors.iter().copied();
        let largest = periods.filter(|&period| is_above(period)).max();
        let doors = move || {
            self.all_doors()
                .map(|(cell, side)| (cell, side, self.period(cell, side)))
                .filter(move |&(.., period)| is_above(period))
        };
        let slowest_first = largest.into_iter().flat_map(move |largest| {
            let slowest = doors().filter(move |&(.., period)| period == largest);
            slowest.chain(doors().filter(move |&(.., period)| period < largest))
        });
        slowest_first.map(move |(cell, side, period)| Problem::AboveL {
            cell,
            side,
            period,
            limit,
            is_own,
        })
    }

    fn perimeter(&self) -> impl Iterator<Item = (Cell, Direction)> + use<> {
        let (right, bottom) = (self.width - 1, self.height - 1);
        let sides = (0..self.height)
            .flat_map(move |y| [([0, y], Direction::Left), ([right, y], Direction::Right)]);
        let ends = (0..self.width)
            .flat_map(move |x| [([x, 0], Direction::Up), ([x, bottom], Direction::Down)]);
        sides.chain(ends)
    }

    fn open_perimeter_doors(&self) -> impl Iterator<Item = Problem> {
        // Indexed the other way, the left edge's doors are the upper edge's, and so on.
        let looks_swapped = self
            .perimeter()
            .all(|(cell, side)| self.period(cell, Direction::ALL[side as usize ^ 1]) == 0);
        self.perimeter()
            .filter(|&(cell, side)| self.period(cell, side) > 0)
            .map(move |(cell, side)| Problem::OpenPerimeter {
                cell,
                side,
                period: self.period(cell, side),
                looks_swapped,
            })
    }

    pub(super) fn with_shut_perimeter(&self) -> Cow<'_, Self> {
        let mut maze = Cow::Borrowed(self);
        for (cell, side) in self.perimeter() {
            if self.period(cell, side) > 0 {
                maze.to_mut().set_period(cell, side, 0);
            }
        }
        maze
    }

    /// Every region but the largest, from the smallest up.
    fn sealed_regions(&self) -> impl Iterator<Item = Problem> + use<> {
        let (labels, sizes) = self.with_shut_perimeter().regions();
        // Regions are numbered in the order of their first cells.
        let mut regions = Vec::with_capacity(sizes.len());
        for (cell, label) in self.cells().zip(labels) {
            if label as usize == regions.len() {
                regions.push((cell, sizes[label as usize]));
            }
        }
        regions.sort_by_cached_key(|&(_, cells)| cells);
        regions.pop();
        regions
            .into_iter()
            .map(|(cell, cells)| Problem::Sealed { cell, cells })
    }

    /// The cells outside the largest region.
    pub(crate) fn sealed_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (labels, sizes) = self.with_shut_perimeter().regions();
        let largest = (0..sizes.len()).max_by_key(|&label| sizes[label]);
        self.cells()
            .zip(labels)
            .filter(move |&(_, label)| Some(label as usize) != largest)
            .map(|(cell, _)| cell)
    }

    /// Each cell's region, and each region's size. The perimeter must be shut.
    pub(super) fn regions(&self) -> (Vec<u32>, Vec<u32>) {
        let (cells, _) = self.doors.as_chunks::<4>();
        let steps = [-1, -self.width as isize, 1, self.width as isize];
        let mut labels = vec![u32::MAX; cells.len()];
        let mut sizes = Vec::new();
        let mut pending = Vec::new();
        for origin in 0..cells.len() {
            if labels[origin] != u32::MAX {
                continue;
            }
            let label = sizes.len() as u32;
            let mut size = 0;
            labels[origin] = label;
            pending.push(origin);
            while let Some(cell) = pending.pop() {
                size += 1;
                for side in (0..4).filter(|&side| cells[cell][side] > 0) {
                    let next = cell.wrapping_add_signed(steps[side]);
                    // `side ^ 2` is the opposite side. `&` makes one branch of the two tests.
                    if (labels[next] != label) & (cells[next][side ^ 2] > 0) {
                        labels[next] = label;
                        pending.push(next);
                    }
                }
            }
            sizes.push(size);
        }
        (labels, sizes)
    }
}

fn refuse_first(mut problems: impl Iterator<Item = Problem>) -> Result<(), Error> {
    problems
        .next()
        .map_or(Ok(()), |first| Err(Error::new(first)))
}
