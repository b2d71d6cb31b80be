//! The map, and what makes one valid.

use crate::error::Error;
use crate::number::lcm;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

pub const MAX_SIDE: i32 = 2000;
/// Periods cross the wasm boundary as `i32`.
pub const MAX_PERIOD: u32 = i32::MAX as u32;

/// `[x, y]`.
pub type Cell = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    #[inline]
    pub fn from_code(code: i64) -> Option<Self> {
        match code {
            0 => Some(Self::Left),
            1 => Some(Self::Up),
            2 => Some(Self::Right),
            3 => Some(Self::Down),
            _ => None,
        }
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The neighbour of a cell on this side.
    #[inline]
    pub fn from(self, [x, y]: Cell) -> Cell {
        let [dx, dy] = [[-1, 0], [0, -1], [1, 0], [0, 1]][self as usize];
        [x + dx, y + dy]
    }

    pub fn name(self) -> &'static str {
        ["left", "up", "right", "down"][self as usize]
    }

    /// As replays write a move.
    pub fn letter(self) -> char {
        ['L', 'U', 'R', 'D'][self as usize]
    }
}

/// A map's sides, written `100x100`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    pub(super) width: i32,
    pub(super) height: i32,
}

impl Size {
    pub(super) fn new(width: usize, height: usize) -> Result<Self, String> {
        if width.max(height) > MAX_SIDE as usize || width * height < 2 {
            return Err(format!(
                "a map cannot be {width}x{height}: it needs two cells, and its sides run up to {MAX_SIDE}"
            ));
        }
        Ok(Self { width: width as i32, height: height as i32 })
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 100, height: 100 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(format!("`{text}` is not a size; write one like 100x100")),
        }
    }
}

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// A map of the Timing maze.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Maze {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) description: String,
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) start: Cell,
    pub(crate) target: Cell,
    /// The map's own L.
    #[serde(default)]
    pub(crate) max_frequency: u32,
    /// Periods, at `(y * width + x) * 4 + direction`.
    pub(crate) doors: Vec<u32>,
}

impl Maze {
    /// Every door shut, with the start and target in opposite corners.
    pub(super) fn shut(Size { width, height }: Size, max_frequency: u32) -> Self {
        let (name, description) = Default::default();
        let doors = vec![0; (width * height * 4) as usize];
        Self { name, description, width, height, start: [0, 0], target: [width - 1, height - 1], max_frequency, doors }
    }

    /// Its width and height in cells.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// Its own L: the `max_frequency` key, or else its largest period.
    pub fn max_frequency(&self) -> u32 {
        self.max_frequency
    }

    #[inline]
    pub(crate) fn contains(&self, [x, y]: Cell) -> bool {
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    #[inline]
    pub(crate) fn index(&self, [x, y]: Cell) -> usize {
        (y * self.width + x) as usize
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.doors.len() / 4
    }

    /// Row by row, which is the order of [`Self::index`].
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn all_doors(&self) -> impl Iterator<Item = (Cell, Direction)> + use<> {
        self.cells().flat_map(|cell| Direction::ALL.map(|side| (cell, side)))
    }

    #[inline]
    pub(crate) fn period(&self, cell: Cell, side: Direction) -> u32 {
        self.doors[self.index(cell) * 4 + side as usize]
    }

    pub(super) fn set_period(&mut self, cell: Cell, side: Direction, period: u32) {
        let index = self.index(cell) * 4 + side as usize;
        self.doors[index] = period;
    }

    #[inline]
    pub(crate) fn on_perimeter(&self, cell: Cell, side: Direction) -> bool {
        !self.contains(side.from(cell))
    }

    /// The periods of the two touching doors, if both ever open.
    #[inline]
    pub(crate) fn pair(&self, cell: Cell, side: Direction) -> Option<(u32, u32)> {
        let near = self.period(cell, side);
        let far =
            if near == 0 || self.on_perimeter(cell, side) { 0 } else { self.period(side.from(cell), side.opposite()) };
        (far > 0).then_some((near, far))
    }

    /// How often both doors are open together.
    pub(crate) fn crossing(&self, cell: Cell, side: Direction) -> Option<u64> {
        self.pair(cell, side).map(|(near, far)| lcm(near.into(), far.into()))
    }

    /// Each crossing that ever opens, once, with its period.
    pub(super) fn crossings(&self) -> impl Iterator<Item = (Cell, Direction, u64)> {
        let forward = self.cells().flat_map(|cell| [(cell, Direction::Right), (cell, Direction::Down)]);
        forward.filter_map(|(cell, side)| Some((cell, side, self.crossing(cell, side)?)))
    }

    /// Whether it is the same map, whatever it is called.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        (self.width, self.start, self.target, &self.doors) == (other.width, other.start, other.target, &other.doors)
    }

    #[inline]
    pub(crate) fn can_cross(&self, cell: Cell, side: Direction, turn: u32) -> bool {
        self.pair(cell, side).is_some_and(|(near, far)| turn.is_multiple_of(near) && turn.is_multiple_of(far))
    }

    /// Checks a map from any source; the other methods may assume that it passed.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        Size::new(self.width.max(0) as usize, self.height.max(0) as usize).map_err(Error::new)?;
        if self.doors.len() != (self.width * self.height * 4) as usize {
            return Err(Error::new("the number of doors does not fit the size"));
        }
        let size = format!("{}x{}", self.width, self.height);
        for (key, [x, y]) in [("start_pos", self.start), ("end_pos", self.target)] {
            if !self.contains([x, y]) {
                let hint = if self.contains([y, x]) { "; are x and y swapped?" } else { "" };
                return Err(Error::new(format!("{key} ({x}, {y}) is outside the {size} map{hint}")));
            }
        }
        if self.start == self.target {
            let [x, y] = self.start;
            return Err(Error::new(format!("the start is on the target: start_pos and end_pos are both ({x}, {y})")));
        }
        self.check_perimeter()?;
        self.check_joined()
    }

    /// Refuses an L that is below one of the doors.
    pub(crate) fn check_periods(&self, max_frequency: u32) -> Result<(), Error> {
        let largest = self.doors.iter().copied().max().unwrap_or(0);
        if largest <= max_frequency {
            return Ok(());
        }
        let door = self.all_doors().find(|&(cell, side)| self.period(cell, side) == largest);
        let name = door.map(|(cell, side)| door_name(cell, side)).unwrap_or_default();
        Err(Error::new(format!("{name} has frequency {largest}, above L = {max_frequency}")))
    }

    fn check_perimeter(&self) -> Result<(), Error> {
        let (right, bottom) = (self.width - 1, self.height - 1);
        let sides = (0..self.height).flat_map(|y| [([0, y], Direction::Left), ([right, y], Direction::Right)]);
        let ends = (0..self.width).flat_map(|x| [([x, 0], Direction::Up), ([x, bottom], Direction::Down)]);
        let perimeter = sides.chain(ends);
        let Some((cell, side)) = perimeter.clone().find(|&(cell, side)| self.period(cell, side) > 0) else {
            return Ok(());
        };
        // Indexed the other way, the left edge's doors are the upper edge's, and so on.
        let swapped = perimeter.clone().all(|(cell, side)| self.period(cell, Direction::ALL[side as usize ^ 1]) == 0);
        let hint = if swapped { "; x and y look swapped: the file must be indexed frequencies[x][y]" } else { "" };
        let (name, period) = (door_name(cell, side), self.period(cell, side));
        Err(Error::new(format!("{name} is on the perimeter, so its frequency must be 0, not {period}{hint}")))
    }

    fn check_joined(&self) -> Result<(), Error> {
        let (labels, sizes) = self.regions();
        let Some((smallest, &count)) =
            sizes.iter().enumerate().min_by_key(|&(_, count)| count).filter(|_| sizes.len() > 1)
        else {
            return Ok(());
        };
        let [x, y] = self.cells().find(|&cell| labels[self.index(cell)] as usize == smallest).unwrap_or_default();
        Err(Error::new(format!(
            "cell ({x}, {y}) is in a sealed region of {}: every cell must reach every other through pairs of non-zero doors",
            crate::text::counted(count, "cell")
        )))
    }

    /// Each cell's region, and each region's size. The perimeter must be shut.
    pub(super) fn regions(&self) -> (Vec<u32>, Vec<u32>) {
        let (cells, steps) = (self.doors.as_chunks::<4>().0, [-1, -self.width as isize, 1, self.width as isize]);
        let mut labels = vec![u32::MAX; cells.len()];
        let (mut sizes, mut pending) = (Vec::new(), Vec::new());
        for origin in 0..cells.len() {
            if labels[origin] != u32::MAX {
                continue;
            }
            let (label, mut size) = (sizes.len() as u32, 0);
            labels[origin] = label;
            pending.push(origin);
            while let Some(cell) = pending.pop() {
                size += 1;
                for side in (0..4).filter(|&side| cells[cell][side] > 0) {
                    let next = cell.wrapping_add_signed(steps[side]);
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

pub(super) fn door_name([x, y]: Cell, side: Direction) -> String {
    format!("the {} door of cell ({x}, {y})", side.name())
}
