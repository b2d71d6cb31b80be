//! Random maps. One seed gives one map in every release, so the order of the draws here
//! must never change.

use super::maze::{Direction, MAX_PERIOD, Maze, Size};
use crate::error::Error;
use crate::seed::Stream;

/// How to draw a map.
#[derive(Clone, Copy, Debug)]
pub struct RandomMap {
    pub size: Size,
    pub max_frequency: u32,
    /// The chance that a door is shut. Without it, 0 is as likely as any other period.
    pub closed: Option<f64>,
}

impl RandomMap {
    pub const DEFAULT_MAX_FREQUENCY: u32 = 5;

    /// The recipe in which a door is as likely to be shut as to have any one period.
    pub fn new(size: Size, max_frequency: u32) -> Self {
        Self {
            size,
            max_frequency,
            closed: None,
        }
    }

    /// Draws the map, and says how many crossings were redrawn to join it up.
    pub fn draw(&self, seed: &str) -> (Maze, usize) {
        let mut stream = Stream::new(seed, "map");
        let mut maze = Maze::shut(self.size, self.max_frequency);
        let periods = u64::from(self.max_frequency);
        maze.all_doors().for_each(|(cell, side)| {
            let period = match self.closed {
                _ if maze.on_perimeter(cell, side) => 0,
                Some(chance) if stream.chance(chance) => 0,
                Some(_) => 1 + stream.below(periods),
                None => stream.below(periods + 1),
            };
            maze.set_period(cell, side, period as u32);
        });
        let cells = maze.cell_count() as u64;
        let start = stream.below(cells);
        let target = (start + 1 + stream.below(cells - 1)) % cells;
        let cell_at = |index: u64| {
            [
                index as i32 % self.size.width,
                index as i32 / self.size.width,
            ]
        };
        maze.start = cell_at(start);
        maze.target = cell_at(target);
        let redrawn = maze.join_regions(&mut stream);
        maze.name = format!("random {seed}");
        (maze, redrawn)
    }
}

impl Maze {
    /// A random map with periods up to `max_frequency`: the one that `minos run` plays
    /// for this seed.
    pub fn random(width: u32, height: u32, max_frequency: u32, seed: &str) -> Result<Self, Error> {
        let size = Size::new(width as usize, height as usize).map_err(Error::new)?;
        if !(1..=MAX_PERIOD).contains(&max_frequency) {
            return Err(Error::new(format!(
                "max_frequency must be from 1 to {MAX_PERIOD}"
            )));
        }
        let (maze, _) = RandomMap::new(size, max_frequency).draw(seed);
        Ok(maze)
    }

    /// Redraws the shut doors of as few crossings as will join all regions, chosen at random.
    /// Gives their number.
    pub(super) fn join_regions(&mut self, stream: &mut Stream) -> usize {
        let (labels, sizes) = self.regions();
        let region = |maze: &Self, cell| labels[maze.index(cell)] as usize;
        let is_border = |&(cell, side): &(_, Direction)| {
            !self.on_perimeter(cell, side) && region(self, cell) != region(self, side.from(cell))
        };
        let mut borders = Vec::new();
        // `for_each` runs nested iterators as nested loops, which `for` and `collect` do not.
        self.forward_doors()
            .filter(is_border)
            .for_each(|door| borders.push(door));
        stream.shuffle(&mut borders);

        let mut parents: Vec<_> = (0..sizes.len()).collect();
        for (cell, side) in borders {
            let [near, far] =
                [cell, side.from(cell)].map(|end| root(&mut parents, region(self, end)));
            if near == far {
                continue;
            }
            parents[near.max(far)] = near.min(far);
            for (cell, side) in [(cell, side), (side.from(cell), side.opposite())] {
                if self.period(cell, side) == 0 {
                    let period = 1 + stream.below(self.max_frequency.into()) as u32;
                    self.set_period(cell, side, period);
                }
            }
        }
        sizes.len() - 1
    }
}

/// The region that stands for all that have been joined with this one, as in any union-find.
fn root(parents: &mut [usize], mut region: usize) -> usize {
    while parents[region] != region {
        parents[region] = parents[parents[region]];
        region = parents[region];
    }
    region
}
