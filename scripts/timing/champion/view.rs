//! This turn's report from the drone.

use crate::geometry::{Point, Rect};
use crate::minos;

/// A view of more cells than this is too dear to copy, so only the nearby doors are read, one
/// by one.
const LARGEST_BULK_READ: usize = 400 * 400;
const DOOR_BY_DOOR_REACH: i32 = 24;
/// Following more cells than this every turn would leave no fuel for planning.
const MOST_CELLS_FOLLOWED: usize = 128 * 128;
const NARROWED_REACH: i32 = 50;

/// A cell's four door states, a byte each, so that they can be compared all at once.
#[derive(Clone, Copy, Default)]
pub struct Glimpse(u32);

impl From<[u8; 4]> for Glimpse {
    fn from(states: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(states))
    }
}

impl Glimpse {
    pub fn get(self, direction: usize) -> i32 {
        (self.0 >> (8 * direction) & 0xff) as i32
    }

    pub fn set(&mut self, direction: usize, state: i32) {
        self.0 = self.0 & !(0xff << (8 * direction)) | (state as u32) << (8 * direction);
    }
}

/// What a cell's doors will show if nothing happens to them. A door may also be ignored.
#[derive(Clone, Copy, Default)]
pub struct Expectation {
    pub glimpse: Glimpse,
    ignored: Glimpse,
}

impl Expectation {
    pub fn ignore(&mut self, direction: usize) {
        self.ignored.set(direction, 0xff);
    }

    /// Non-zero for each door that is not as expected.
    pub fn surprises(self, glimpse: Glimpse) -> Option<Glimpse> {
        let differences = self.differences(glimpse);
        (differences != 0).then_some(Glimpse(differences))
    }

    /// Whether a batch of cells is all as expected. It saves fuel by not branching on each cell.
    pub fn all_met<const N: usize>(batch: &[Self; N], states: &[[u8; 4]; N]) -> bool {
        batch
            .iter()
            .zip(states)
            .fold(0, |all, (expected, &states)| {
                all | expected.differences(states.into())
            })
            == 0
    }

    fn differences(self, glimpse: Glimpse) -> u32 {
        (glimpse.0 ^ self.glimpse.0) & !self.ignored.0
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
        self.visible = Rect {
            left,
            top,
            right: left + minos::view_width() - 1,
            bottom: top + minos::view_height() - 1,
        };
        let within = |reach| self.visible.overlap(Rect::around(here, reach, reach));
        if self.visible.area() <= LARGEST_BULK_READ {
            self.stored = self.visible;
            self.followed = if self.visible.area() <= MOST_CELLS_FOLLOWED {
                self.visible
            } else {
                within(NARROWED_REACH)
            };
            minos::read_view(&mut self.states);
        } else {
            self.stored = within(DOOR_BY_DOOR_REACH);
            self.followed = self.stored;
            self.states.clear();
            for cell in (0..self.stored.area()).map(|index| self.stored.point(index)) {
                let state =
                    |direction| minos::door(cell.x - here.x, cell.y - here.y, direction) as u8;
                self.states.extend([state(0), state(1), state(2), state(3)]);
            }
        }
    }

    /// The door states of `length` cells from `first` rightward, which must lie in `followed`.
    pub fn row(&self, first: Point, length: usize) -> &[[u8; 4]] {
        &self.states.as_chunks().0[self.stored.index(first)..][..length]
    }
}
