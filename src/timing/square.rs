//! A walk's view in a fixed shape, as learning agents need it: a square of cells with the walker at
//! its centre, row by row, and the four sides of each cell in order.

use super::drone::DoorState;
use super::maze::{Cell, Direction};
use super::notebook::{Notebook, Reports};
use super::walk::Walk;

pub struct Square {
    /// How far it extends from its centre.
    reach: i32,
    /// For each door: all ones if it is within the radius, and otherwise 0. That is the same on
    /// every turn, and masking whole rows is far quicker than testing each door.
    in_sight: Vec<u8>,
}

impl Square {
    /// Makes one for walks with the radius of this one. `reach` must cover all that they can see.
    pub fn new(reach: i32, walk: &Walk) -> Self {
        const _: () = assert!(DoorState::Unseen as u8 == 0);
        let view = walk.view();
        let mask = |([dx, dy], side): (Cell, _)| {
            if view.reaches(dx, dy, side) {
                u8::MAX
            } else {
                0
            }
        };
        Self {
            reach,
            in_sight: doors_within(reach).map(mask).collect(),
        }
    }

    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// Writes the state of each door.
    pub fn read(&self, walk: &Walk, states: &mut [u8]) {
        let view = walk.view();
        let window = view.window_within(self.reach);
        let (side, [x, y]) = (2 * self.reach + 1, walk.position);
        if window.side_count() < states.len() {
            states.fill(DoorState::Unseen as u8);
        }
        let (cells, _) = states.as_chunks_mut();
        for dy in window.top..window.top + window.height {
            let first = (self.reach + dy) * side + self.reach + window.left;
            view.read_run(
                [x + window.left, y + dy],
                &mut cells[first as usize..][..window.width as usize],
            );
        }
        for (state, mask) in states.iter_mut().zip(&self.in_sight) {
            *state &= mask;
        }
    }
}

fn doors_within(reach: i32) -> impl Iterator<Item = (Cell, Direction)> {
    let cells = (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| [dx, dy]));
    cells.flat_map(|cell| Direction::ALL.map(|side| (cell, side)))
}

/// The notebook of a walk that no plugin plays.
pub struct PeriodNotes {
    notebook: Notebook,
    trail: Vec<Cell>,
}

impl PeriodNotes {
    pub fn new(walk: &Walk) -> Self {
        let mut notes = Self {
            notebook: Notebook::new(&walk.maze, walk.rules.max_frequency),
            trail: Vec::new(),
        };
        notes.note_turn(walk);
        notes
    }

    /// It must be called once after each step.
    pub fn note_turn(&mut self, walk: &Walk) {
        self.trail.push(walk.position);
        self.notebook.note_next_turn(&Reports {
            maze: &walk.maze,
            trail: &self.trail,
            radius: walk.rules.radius,
        });
    }

    /// What `door_period` would answer for each door of the square.
    pub fn read(&self, walk: &Walk, square: &Square) -> impl Iterator<Item = i32> {
        let [x, y] = walk.position;
        doors_within(square.reach).map(move |([dx, dy], side)| {
            let period = self.notebook.proved_period([x + dx, y + dy], side);
            period.map_or(-1, |period| period as i32)
        })
    }
}
