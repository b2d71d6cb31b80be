//! This turn's report from the drone.

use crate::geometry::{Point, Rect};
use crate::minos;

/// A view of more cells than this is dearer to copy whole than to ask about door by door.
const LARGEST_BULK_READ: usize = 250_000;
/// Following more cells than this every turn would leave no fuel for planning.
const MOST_CELLS_FOLLOWED: usize = 128 * 128;
/// How far to look when the whole view is too much.
pub const NARROWED_RADIUS: i32 = 32;

/// A cell's four door states, a byte each, so that they are tested together.
#[derive(Clone, Copy, Default)]
pub struct Glimpse(u32);

impl Glimpse {
    const LOW_BITS: u32 = 0x0101_0101;

    /// The bit that stands for one door in the sets below.
    pub fn bit(direction: usize) -> u32 {
        1 << (8 * direction)
    }

    pub fn seen(self) -> u32 {
        (self.0 | self.0 >> 1) & Self::LOW_BITS
    }

    pub fn open(self) -> u32 {
        self.0 >> 1 & !self.0 & Self::LOW_BITS
    }
}

#[derive(Default)]
pub struct View {
    /// The bounds of all that the drone sees.
    pub visible: Rect,
    /// The part of it worth following.
    pub followed: Rect,
    /// The part of it held in `states`.
    stored: Rect,
    states: Vec<u8>,
}

impl View {
    pub fn read(&mut self, here: Point) {
        let Point { x: left, y: top } = here.shifted(minos::view_left(), minos::view_top());
        self.visible =
            Rect { left, top, right: left + minos::view_width() - 1, bottom: top + minos::view_height() - 1 };
        let narrowed = self.visible.overlap(Rect::around(here, NARROWED_RADIUS, NARROWED_RADIUS));
        self.followed = if self.visible.area() <= MOST_CELLS_FOLLOWED { self.visible } else { narrowed };
        if self.visible.area() <= LARGEST_BULK_READ {
            self.stored = self.visible;
            minos::read_view(&mut self.states);
        } else {
            self.stored = narrowed;
            self.states.clear();
            for cell in (0..narrowed.area()).map(|index| narrowed.point(index)) {
                let state = |direction| minos::door(cell.x - here.x, cell.y - here.y, direction) as u8;
                self.states.extend([state(0), state(1), state(2), state(3)]);
            }
        }
    }

    /// The cells from `first` rightward to the edge of the stored view.
    pub fn row(&self, first: Point) -> impl Iterator<Item = Glimpse> {
        let (cells, _) = self.states[4 * self.stored.index(first)..].as_chunks();
        cells.iter().map(|&states| Glimpse(u32::from_le_bytes(states)))
    }
}
