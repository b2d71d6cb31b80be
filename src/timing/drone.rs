//! What the drone reports. The view is answered on demand, so a turn costs the host the same
//! at any radius.

use super::maze::{Cell, Direction, MAX_SIDE, Maze};
use crate::api::Window;
use crate::number;
use std::hint::select_unpredictable;
use std::ops::Range;

/// What the drone reports of one door. Scripts see the variants' numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorState {
    /// It is beyond the radius, or outside the maze.
    Unseen,
    /// It is closed on this turn.
    Closed,
    /// It is open on this turn.
    Open,
    /// It is on the perimeter, and never opens.
    Boundary,
}

impl DoorState {
    #[inline(always)]
    pub(super) fn of(period: u32, turn: u32) -> Self {
        select_unpredictable(number::divides(period, turn), Self::Open, Self::Closed)
    }
}

/// A rectangle of a view whose doors are all in sight and none on the perimeter. Most questions are
/// about these, and it answers them with two comparisons.
#[derive(Clone, Copy, Default)]
pub(super) struct Core {
    low: Cell,
    span: [u32; 2],
    centre: i32,
    width: i32,
}

impl Core {
    /// The index of the cell at this offset, if it is inside.
    #[inline(always)]
    pub fn index(&self, dx: i32, dy: i32) -> Option<usize> {
        let is_within = |axis: usize, offset: i32| {
            (offset.wrapping_sub(self.low[axis]) as u32) < self.span[axis]
        };
        (is_within(0, dx) && is_within(1, dy))
            .then(|| (self.centre + dy * self.width + dx) as u32 as usize)
    }
}

/// The maze as seen from one cell on one turn. All places are offsets from that cell.
#[derive(Clone, Copy)]
pub struct View<'a> {
    maze: &'a Maze,
    from: Cell,
    turn: u32,
    /// How far the drone sees. It is 0 during the pre-game, when nothing is visible.
    radius: i32,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(maze: &'a Maze, from: Cell, turn: u32, radius: u32) -> Self {
        // Any larger radius sees the same, and this one cannot overflow.
        let radius = if turn == 0 {
            0
        } else {
            radius.min(2 * MAX_SIDE as u32) as i32
        };
        Self {
            maze,
            from,
            turn,
            radius,
        }
    }

    /// The state of a door of the cell at this offset. An offset that wraps round lands
    /// outside the maze.
    pub fn door(&self, dx: i32, dy: i32, side: Direction) -> DoorState {
        let cell = [self.from[0].wrapping_add(dx), self.from[1].wrapping_add(dy)];
        if !self.maze.contains(cell) || !self.reaches(dx, dy, side) {
            DoorState::Unseen
        } else if self.maze.on_perimeter(cell, side) {
            DoorState::Boundary
        } else {
            DoorState::of(self.maze.period(cell, side), self.turn)
        }
    }

    #[inline]
    pub(super) fn core(&self) -> Core {
        // No door of a square this large is farther than the radius.
        let half = self.radius * 7 / 10;
        let low = self.from.map(|at| (1 - half).max(1 - at));
        let span = |axis: usize, side: i32| {
            (half.min(side - 1 - self.from[axis]) - low[axis]).max(0) as u32
        };
        let (width, height) = (self.maze.width, self.maze.height);
        Core {
            low,
            span: [span(0, width), span(1, height)],
            centre: self.maze.index(self.from) as i32,
            width,
        }
    }

    /// Whether the drone sees a door: its midpoint or either end. Distances are in half cells,
    /// across to the door's line and then along it to the nearest of those points.
    #[inline]
    pub(super) fn reaches(&self, dx: i32, dy: i32, side: Direction) -> bool {
        let (across, along) = if matches!(side, Direction::Left | Direction::Right) {
            (dx, dy)
        } else {
            (dy, dx)
        };
        let across = 2 * across + if (side as usize) < 2 { -1 } else { 1 };
        let along = (2 * along.abs() - 1).max(0);
        across * across + along * along <= 4 * self.radius * self.radius
    }

    /// Whether the walker's door on this side and the one that touches it are both open.
    pub fn can_move(&self, side: Direction) -> bool {
        self.turn > 0 && self.maze.can_cross(self.from, side, self.turn)
    }

    /// Where the target is, if one of its doors is seen.
    pub fn target(&self) -> Option<Cell> {
        let [dx, dy] = self.offset_of(self.maze.target);
        Direction::ALL
            .into_iter()
            .any(|side| self.reaches(dx, dy, side))
            .then_some([dx, dy])
    }

    /// Where the walker began.
    pub fn start(&self) -> Cell {
        self.offset_of(self.maze.start)
    }

    pub(super) fn offset_of(&self, [x, y]: Cell) -> Cell {
        [x - self.from[0], y - self.from[1]]
    }

    /// The smallest rectangle of offsets that holds every cell with a seen door.
    pub fn window(&self) -> Window {
        self.window_within(self.radius)
    }

    /// The part of [`Self::window`] that is at most `reach` cells away on each axis.
    pub(crate) fn window_within(&self, reach: i32) -> Window {
        if self.radius == 0 {
            return Window::default();
        }
        let reach = reach.min(self.radius);
        let [x, y] = self.from;
        let left = -reach.min(x);
        let top = -reach.min(y);
        let right = reach.min(self.maze.width - 1 - x);
        let bottom = reach.min(self.maze.height - 1 - y);
        Window {
            left,
            top,
            width: right - left + 1,
            height: bottom - top + 1,
        }
    }

    /// Writes the [`DoorState`] of every door of the window as its number: row by row, and the four
    /// sides of each cell in order. `states` needs [`Window::side_count`] bytes.
    pub fn read(&self, states: &mut [u8]) {
        let window = self.window();
        self.read_part(window, &mut states[..window.side_count()]);
    }

    /// [`Self::read`], for a window from [`Self::window_within`].
    pub(crate) fn read_part(&self, window: Window, states: &mut [u8]) {
        states.fill(DoorState::Unseen as u8);
        let (cells, _) = states.as_chunks_mut();
        let rows = cells.chunks_exact_mut(window.width.max(1) as usize);
        for (dy, row) in (window.top..).zip(rows) {
            let slot = |dx: i32| (dx - window.left) as usize;
            // The cells whose farthest corner is in sight, and those whose nearest may be.
            let whole = self.run_in_sight(window, dy, 1);
            let partly = self.run_in_sight(window, dy, -1);
            if partly.is_empty() {
                continue;
            }
            self.read_run(
                [self.from[0] + partly.start, self.from[1] + dy],
                &mut row[slot(partly.start)..slot(partly.end)],
            );
            for dx in (partly.start..whole.start).chain(whole.end..partly.end) {
                let doors = &mut row[slot(dx)];
                for side in Direction::ALL {
                    let door = &mut doors[side as usize];
                    *door = select_unpredictable(
                        self.reaches(dx, dy, side),
                        *door,
                        DoorState::Unseen as u8,
                    );
                }
            }
        }
    }

    /// Each row's dy, and the dx of its cells that have a seen door.
    pub(super) fn seen_rows(self) -> impl Iterator<Item = (i32, Range<i32>)> {
        let window = self.window();
        (window.top..window.top + window.height)
            .map(move |dy| (dy, self.run_in_sight(window, dy, -1)))
    }

    /// The cells of a row of the window whose corner `outward` half cells beyond their
    /// centre is in sight.
    fn run_in_sight(&self, window: Window, dy: i32, outward: i32) -> Range<i32> {
        let room = 4 * self.radius * self.radius - (2 * dy.abs() + outward).max(0).pow(2);
        if room < 1 {
            return 0..0;
        }
        let half = (room.isqrt() - outward) / 2;
        (-half).max(window.left)..(half + 1).min(window.left + window.width)
    }

    /// Reads cells as if they were wholly in sight, from `first` rightwards.
    #[inline]
    pub(super) fn read_run(&self, first @ [x, y]: Cell, cells: &mut [[u8; 4]]) {
        let periods = &self.maze.doors[4 * self.maze.index(first)..];
        // Floats divide four at a time, and exactly enough: no turn reaches 2²⁴.
        let turn = self.turn as f32;
        for (state, &period) in cells.as_flattened_mut().iter_mut().zip(periods) {
            let period = if period == 0 { i32::MAX } else { period as i32 } as f32;
            // SAFETY: the quotient is finite and at most the turn.
            let quotient = unsafe { (turn / period).to_int_unchecked::<i32>() } as f32;
            let seen = if quotient * period == turn {
                DoorState::Open
            } else {
                DoorState::Closed
            };
            *state = seen as u8;
        }
        let count = cells.len();
        let mut mark_perimeter = |run: Range<usize>, side: Direction| {
            for doors in &mut cells[run] {
                doors[side as usize] = DoorState::Boundary as u8;
            }
        };
        if x == 0 {
            mark_perimeter(0..1, Direction::Left);
        }
        if y == 0 {
            mark_perimeter(0..count, Direction::Up);
        }
        if x + count as i32 == self.maze.width {
            mark_perimeter(count - 1..count, Direction::Right);
        }
        if y == self.maze.height - 1 {
            mark_perimeter(0..count, Direction::Down);
        }
    }
}
