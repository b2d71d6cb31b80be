//! The map: its cells, their sides and the periods of their doors.

use crate::number::lcm;
use crate::seed;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

pub const MAX_SIDE: i32 = 2000;
/// The longest period of a door, and also the largest radius and L. All cross the wasm
/// boundary as `i32`.
pub const MAX_PERIOD: u32 = i32::MAX as u32;

/// A cell's place, `[x, y]`, or an offset from one.
pub type Cell = [i32; 2];

/// A side of a cell, or a move through it. Scripts see the variants' numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards smaller x.
    Left,
    /// Towards smaller y.
    Up,
    /// Towards larger x.
    Right,
    /// Towards larger y.
    Down,
}

impl Direction {
    /// All four, in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    #[inline]
    pub(crate) fn from_code(code: i64) -> Option<Self> {
        match code {
            0 => Some(Self::Left),
            1 => Some(Self::Up),
            2 => Some(Self::Right),
            3 => Some(Self::Down),
            _ => None,
        }
    }

    /// The `[dx, dy]` of a move this way.
    pub fn offset(self) -> [i32; 2] {
        self.from([0, 0])
    }

    /// The way back.
    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The neighbour of a cell on this side.
    #[inline]
    pub(crate) fn from(self, [x, y]: Cell) -> Cell {
        let [dx, dy] = [[-1, 0], [0, -1], [1, 0], [0, 1]][self as usize];
        [x + dx, y + dy]
    }

    pub(crate) fn name(self) -> &'static str {
        ["left", "up", "right", "down"][self as usize]
    }

    /// The letter with which replays write a move.
    pub(crate) fn letter(self) -> char {
        ['L', 'U', 'R', 'D'][self as usize]
    }

    pub(crate) fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.letter() == letter)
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
                "a map cannot be {width}x{height}: it needs two cells, and its sides run up to \
                 {MAX_SIDE}"
            ));
        }
        Ok(Self {
            width: width as i32,
            height: height as i32,
        })
    }

    pub fn sides(self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    pub fn cell_count(self) -> u64 {
        (self.width * self.height) as u64
    }
}

impl Default for Size {
    fn default() -> Self {
        Self {
            width: 100,
            height: 100,
        }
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
    /// The period of each door, at `(y * width + x) * 4 + direction`. A door of period
    /// 0 never opens.
    pub(crate) doors: Vec<u32>,
}

impl Maze {
    /// Makes a map with every door shut, and the start and target in opposite corners.
    pub(super) fn shut(Size { width, height }: Size, max_frequency: u32) -> Self {
        let doors = vec![0; (width * height * 4) as usize];
        Self {
            name: String::new(),
            description: String::new(),
            width,
            height,
            start: [0, 0],
            target: [width - 1, height - 1],
            max_frequency,
            doors,
        }
    }

    /// Its width and height in cells.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    pub(crate) fn sides(&self) -> Size {
        let Self { width, height, .. } = *self;
        Size { width, height }
    }

    /// Its own L: the `max_frequency` key, or else its largest period.
    pub fn max_frequency(&self) -> u32 {
        self.max_frequency
    }

    /// The walker's first cell, `[x, y]`.
    pub fn start(&self) -> [i32; 2] {
        self.start
    }

    /// The cell to reach, `[x, y]`.
    pub fn target(&self) -> [i32; 2] {
        self.target
    }

    /// The periods of a cell's doors: left, up, right and down, with 0 for one that never opens.
    /// There are none off the map.
    pub fn doors_of(&self, cell: [i32; 2]) -> Option<[u32; 4]> {
        self.contains(cell)
            .then(|| Direction::ALL.map(|side| self.period(cell, side)))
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

    /// Every cell, row by row, which is the order of [`Self::index`].
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn all_doors(&self) -> impl Iterator<Item = (Cell, Direction)> + use<> {
        self.cells()
            .flat_map(|cell| Direction::ALL.map(|side| (cell, side)))
    }

    /// One door of each touching pair, and those on the right and bottom edges. Random maps depend
    /// on this order.
    pub(super) fn forward_doors(&self) -> impl Iterator<Item = (Cell, Direction)> + use<> {
        self.cells()
            .flat_map(|cell| [(cell, Direction::Right), (cell, Direction::Down)])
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
        let far = if near == 0 || self.on_perimeter(cell, side) {
            0
        } else {
            self.period(side.from(cell), side.opposite())
        };
        (far > 0).then_some((near, far))
    }

    /// How often both doors are open together.
    pub(crate) fn crossing(&self, cell: Cell, side: Direction) -> Option<u64> {
        self.pair(cell, side)
            .map(|(near, far)| lcm(near.into(), far.into()))
    }

    /// Each crossing that ever opens, once, with its period.
    pub(super) fn crossings(&self) -> impl Iterator<Item = (Cell, Direction, u64)> {
        self.forward_doors()
            .filter_map(|(cell, side)| Some((cell, side, self.crossing(cell, side)?)))
    }

    /// Whether it is the same map, whatever it is called.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        self.width == other.width
            && self.start == other.start
            && self.target == other.target
            && self.doors == other.doors
    }

    /// A hash of all but its name, description and L. Commitments hold it, so it must never change.
    pub(crate) fn layout_hash(&self) -> String {
        let frame = [[self.width, self.height], self.start, self.target];
        let frame: Vec<u8> = frame
            .as_flattened()
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect();
        let doors: Vec<u8> = self
            .doors
            .iter()
            .flat_map(|period| period.to_le_bytes())
            .collect();
        seed::digest_of(&[&frame, &doors])
    }

    #[inline]
    pub(crate) fn can_cross(&self, cell: Cell, side: Direction, turn: u32) -> bool {
        self.pair(cell, side)
            .is_some_and(|(near, far)| turn.is_multiple_of(near) && turn.is_multiple_of(far))
    }
}

pub(super) fn door_name([x, y]: Cell, side: Direction) -> String {
    format!("the {} door of cell ({x}, {y})", side.name())
}
