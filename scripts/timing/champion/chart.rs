//! The evidence on every door seen so far.

use crate::door::{Door, lcm};
use crate::geometry::{Point, Rect, opposite};
use crate::minos;
use crate::view::{Expectation, Glimpse, View};

/// How far the chart extends from its centre, or farther along a thin maze. In a larger maze it may
/// start afresh.
const REACH: i32 = 200;
/// It does so when it has no room for something seen this close to the walker.
const CLEARANCE: i32 = 32;
/// Cells are compared with what is expected of them this many at a time.
const BATCH: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub doors: [Door; 4],
    /// The period of the crossing in each direction, once proved; otherwise 0.
    pub crossings: [u32; 4],
}

pub struct Chart {
    /// The ground that there is room for.
    pub window: Rect,
    /// The bounds of the cells seen.
    pub charted: Rect,
    pub cells: Vec<Cell>,
    /// Most doors are proved or stay shut, and on most turns a comparison with these is all that
    /// they cost.
    expectations: Vec<Expectation>,
    /// The last turn recorded, and the cells followed on it.
    pub turn: u32,
    followed: Rect,
}

impl Chart {
    pub fn new(width: i32, height: i32) -> Self {
        // A spare cell on every side gives each charted cell four neighbours.
        let reach = |side: i32, other: i32| side.min(REACH * REACH / other.min(REACH));
        let window = Rect::around(Point::default(), reach(width, height), reach(height, width));
        let cells = vec![Cell::default(); window.area()];
        let expectations = vec![Expectation::default(); window.area()];
        Self {
            window,
            charted: Rect::default(),
            cells,
            expectations,
            turn: 0,
            followed: Rect::default(),
        }
    }

    pub fn neighbour(&self, index: usize, direction: usize) -> usize {
        let row = self.window.width() as isize;
        index.wrapping_add_signed([-1, -row, 1, row][direction])
    }

    /// The neighbour's door that touches this cell's.
    pub fn touching(&self, index: usize, direction: usize) -> &Door {
        &self.cells[self.neighbour(index, direction)].doors[opposite(direction)]
    }

    /// The period of the crossing between two neighbours, once proved; otherwise 0.
    pub fn crossing(&self, from: Point, to: Point) -> u32 {
        let direction = (0..4).find(|&direction| from.neighbour(direction) == to);
        direction.map_or(0, |direction| {
            self.cells[self.window.index(from)].crossings[direction]
        })
    }

    pub fn has_seen(&self, cell: Point) -> bool {
        self.cells[self.window.index(cell)]
            .doors
            .iter()
            .any(Door::was_seen)
    }

    /// Whether some unproved crossing out of a cell could have a period as short as this.
    pub fn may_lead_on(&self, cell: Point, period: u32) -> bool {
        let index = self.window.index(cell);
        let (cell, fits) = (&self.cells[index], |door: &Door| {
            door.least_period(self.turn) <= period
        });
        (0..4).any(|way| {
            cell.crossings[way] == 0 && fits(&cell.doors[way]) && fits(self.touching(index, way))
        })
    }

    /// Takes in a turn's view, and says whether anything came into sight or opened that was not
    /// already understood.
    pub fn record(&mut self, view: &View, here: Point, turn: u32) -> bool {
        let nearby = view
            .followed
            .overlap(Rect::around(here, CLEARANCE, CLEARANCE));
        if nearby.overlap(self.window.grown(-1)) != nearby {
            self.start_afresh(here);
        }
        let followed = view.followed.overlap(self.window.grown(-1));
        // A turn lost to an overdraft breaks every run, since any door may have opened on it.
        self.lose_sight((turn == self.turn + 1).then_some(followed));
        (self.turn, self.followed, self.charted) = (turn, followed, self.charted.hull(followed));

        let mut surprised = false;
        for y in followed.top..=followed.bottom {
            let first = Point {
                x: followed.left,
                y,
            };
            let mut index = self.window.index(first);
            let (batches, rest) = view.row(first, followed.width()).as_chunks::<BATCH>();
            for batch in batches {
                if !self.expectations[index..]
                    .first_chunk()
                    .is_some_and(|each| Expectation::all_met(each, batch))
                {
                    surprised |= self.compare(index, batch);
                }
                index += BATCH;
            }
            surprised |= self.compare(index, rest);
        }
        surprised
    }

    /// Records whatever is unexpected in a run of cells, and says whether anything was.
    fn compare(&mut self, first: usize, cells: &[[u8; 4]]) -> bool {
        let mut surprised = false;
        for (index, &states) in (first..).zip(cells) {
            if self.expectations[index].surprises(states.into()).is_some() {
                self.update(index, states.into(), self.turn);
                surprised = true;
            }
        }
        surprised
    }

    fn update(&mut self, index: usize, glimpse: Glimpse, turn: u32) {
        let Some(surprises) = self.expectations[index].surprises(glimpse) else {
            return;
        };
        for direction in (0..4).filter(|&direction| surprises.get(direction) != 0) {
            let (door, state) = (
                &mut self.cells[index].doors[direction],
                glimpse.get(direction),
            );
            match state {
                minos::UNSEEN => door.goes_out_of_sight(turn),
                minos::OPEN => door.seen_open(turn),
                _ => door.seen_shut(turn),
            }
            self.expectations[index].glimpse.set(
                direction,
                if state == minos::OPEN {
                    minos::CLOSED
                } else {
                    state
                },
            );
            if let Some(period) = door.proved_period() {
                self.prove(index, direction, period);
            }
        }
    }

    fn prove(&mut self, index: usize, direction: usize, period: u32) {
        self.expectations[index].ignore(direction);
        let (beyond, back) = (self.neighbour(index, direction), opposite(direction));
        if let Some(other) = self.cells[beyond].doors[back].proved_period() {
            let crossing = lcm(period, other);
            self.cells[index].crossings[direction] = crossing;
            self.cells[beyond].crossings[back] = crossing;
        }
    }

    /// Ends the watch on the cells followed last turn, apart from those in `kept`.
    fn lose_sight(&mut self, kept: Option<Rect>) {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.followed;
        for y in top..=bottom {
            let (gap_start, gap_end) = match kept {
                Some(kept) if (kept.top..=kept.bottom).contains(&y) => (kept.left, kept.right + 1),
                _ => (left, left),
            };
            for x in (left..gap_start).chain(gap_end..right + 1) {
                self.update(
                    self.window.index(Point { x, y }),
                    Glimpse::default(),
                    self.turn + 1,
                );
            }
        }
    }

    fn start_afresh(&mut self, here: Point) {
        for y in self.charted.top..=self.charted.bottom {
            let start = self.window.index(Point {
                x: self.charted.left,
                y,
            });
            self.cells[start..start + self.charted.width()].fill(Cell::default());
            self.expectations[start..start + self.charted.width()].fill(Expectation::default());
        }
        self.window = Rect::around(
            here,
            self.window.width() as i32 / 2,
            self.window.height() as i32 / 2,
        );
        self.charted = Rect::around(here, 0, 0);
        self.followed = self.charted;
    }
}
