//! What the drone reports. The view is answered on demand, so a turn costs the host the same at any radius.

use super::maze::{Cell, Direction, MAX_SIDE, Maze};
use std::hint::select_unpredictable;
use std::num::NonZeroU32;

/// A lookup table of open periods is worth building up to this size.
const MAX_TABLE: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorState {
    Unseen,
    Closed,
    Open,
    Boundary,
}

/// The maze as seen from one cell on one turn. All places are offsets from that cell.
#[derive(Clone, Copy)]
pub struct View<'a> {
    maze: &'a Maze,
    from: Cell,
    turn: u32,
    /// 0 during the pre-game, when nothing is visible.
    radius: i32,
}

/// A rectangle of offsets.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Window {
    pub fn door_count(&self) -> usize {
        (self.width * self.height * 4) as usize
    }
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(maze: &'a Maze, from: Cell, turn: u32, radius: u32) -> Self {
        // Any larger radius sees the same, and this one cannot overflow.
        let radius = if turn == 0 { 0 } else { radius.min(2 * MAX_SIDE as u32) as i32 };
        Self { maze, from, turn, radius }
    }

    /// An offset that wraps round lands outside the maze.
    #[inline(always)]
    pub fn door(&self, dx: i32, dy: i32, side: Direction) -> DoorState {
        let cell = [self.from[0].wrapping_add(dx), self.from[1].wrapping_add(dy)];
        // Most cells are off the perimeter, and so near that the midpoints of all their doors are in sight.
        if self.maze.is_inland(cell) && dx * dx + dy * dy < self.radius * (self.radius - 1) {
            self.state(self.maze.period(cell, side))
        } else {
            self.outlying_door(cell, side)
        }
    }

    #[inline(never)]
    fn outlying_door(self, cell: Cell, side: Direction) -> DoorState {
        if !self.maze.contains(cell) {
            return DoorState::Unseen;
        }
        let [dx, dy] = self.offset_of(cell);
        if !self.reaches(dx, dy, side) {
            return DoorState::Unseen;
        }
        if self.maze.on_perimeter(cell, side) { DoorState::Boundary } else { self.state(self.maze.period(cell, side)) }
    }

    /// Periods follow no pattern, so this must not branch. A shut door gets a period that no turn reaches.
    #[inline(always)]
    fn state(&self, period: u32) -> DoorState {
        let period = NonZeroU32::new(select_unpredictable(period == 0, u32::MAX, period)).unwrap_or(NonZeroU32::MAX);
        select_unpredictable(self.turn % period == 0, DoorState::Open, DoorState::Closed)
    }

    /// In half cells: the door's line, and the nearest of its midpoint and two ends along that line.
    #[inline]
    fn reaches(&self, dx: i32, dy: i32, side: Direction) -> bool {
        let (across, along) = if matches!(side, Direction::Left | Direction::Right) { (dx, dy) } else { (dy, dx) };
        let across = 2 * across + if (side as usize) < 2 { -1 } else { 1 };
        let along = (2 * along.abs() - 1).max(0);
        across * across + along * along <= 4 * self.radius * self.radius
    }

    pub fn can_move(&self, side: Direction) -> bool {
        self.turn > 0 && self.maze.can_cross(self.from, side, self.turn)
    }

    /// Where the target is, if one of its doors is seen.
    pub fn target(&self) -> Option<Cell> {
        let [dx, dy] = self.offset_of(self.maze.target);
        Direction::ALL.into_iter().any(|side| self.reaches(dx, dy, side)).then_some([dx, dy])
    }

    pub(super) fn offset_of(&self, [x, y]: Cell) -> Cell {
        [x - self.from[0], y - self.from[1]]
    }

    /// The smallest rectangle that holds every cell with a seen door.
    pub fn window(&self) -> Window {
        if self.radius == 0 {
            return Window::default();
        }
        let span =
            |at: i32, side: i32| (-self.radius.min(at), self.radius.min(at) + self.radius.min(side - 1 - at) + 1);
        let ((left, width), (top, height)) =
            (span(self.from[0], self.maze.width), span(self.from[1], self.maze.height));
        Window { left, top, width, height }
    }

    /// Writes the state of every door of the window, row by row.
    pub fn read(&self, states: &mut [u8]) {
        let window = self.window();
        let state = |period: u32| self.state(period) as u8;
        let table_size = (self.maze.max_frequency as usize + 1).min(MAX_TABLE).min(states.len() / 8);
        let table: Vec<u8> = (0..table_size as u32).map(state).collect();
        let rows = states.chunks_exact_mut(4 * window.width.max(1) as usize);
        for (dy, row) in (window.top..).zip(rows) {
            let plain = self.plain_run(dy);
            let slot = |dx: i32| 4 * (dx - window.left) as usize;
            if !plain.is_empty() {
                let first = 4 * self.maze.index([self.from[0] + plain.start, self.from[1] + dy]);
                for (out, &period) in row[slot(plain.start)..slot(plain.end)].iter_mut().zip(&self.maze.doors[first..])
                {
                    *out = table.get(period as usize).copied().unwrap_or_else(|| state(period));
                }
            }
            for dx in (window.left..plain.start).chain(plain.end..window.left + window.width) {
                row[slot(dx)..][..4].copy_from_slice(&Direction::ALL.map(|side| self.door(dx, dy, side) as u8));
            }
        }
    }

    /// The cells of a row whose doors are all in sight and none on the perimeter.
    fn plain_run(&self, dy: i32) -> std::ops::Range<i32> {
        let room = 4 * self.radius * self.radius - (2 * dy.abs() + 1).pow(2);
        if room < 1 || !(1..self.maze.height - 1).contains(&(self.from[1] + dy)) {
            return 0..0;
        }
        let half = (room.isqrt() - 1) / 2;
        let run = (-half).max(1 - self.from[0])..(half + 1).min(self.maze.width - 1 - self.from[0]);
        if run.is_empty() { 0..0 } else { run }
    }
}
