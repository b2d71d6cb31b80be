//! Where the maze's edges may lie.

use crate::geometry::{Point, Rect};

/// One dimension of the maze: its length, and the range of coordinates that its first cell
/// may have.
#[derive(Clone, Copy)]
pub struct Axis {
    pub length: i32,
    pub first_min: i32,
    pub first_max: i32,
}

impl Axis {
    fn new(length: i32) -> Self {
        Self {
            length,
            first_min: 1 - length,
            first_max: 0,
        }
    }

    /// A number of cells, as a share of the length.
    pub fn share(self, cells: i32) -> f32 {
        cells as f32 / self.length as f32
    }

    /// The best guess at the coordinate that lies this share of the way from the first cell to
    /// the last.
    pub fn estimate(self, share: f32) -> i32 {
        (self.first_min + self.first_max) / 2 + (share * (self.length - 1) as f32) as i32
    }

    /// The view spans `low..=high`. Where that falls short of the radius, an edge has cut it off.
    fn narrow(&mut self, here: i32, radius: i32, low: i32, high: i32) {
        self.first_max = self.first_max.min(low);
        self.first_min = self.first_min.max(high + 1 - self.length);
        if here - low < radius {
            self.first_min = self.first_max;
        } else if high - here < radius {
            self.first_max = self.first_min;
        }
    }
}

#[derive(Clone, Copy)]
pub struct Perimeter {
    pub across: Axis,
    pub down: Axis,
}

impl Perimeter {
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            across: Axis::new(width),
            down: Axis::new(height),
        }
    }

    pub fn narrow(&mut self, here: Point, radius: i32, visible: Rect) {
        self.across
            .narrow(here.x, radius, visible.left, visible.right);
        self.down
            .narrow(here.y, radius, visible.top, visible.bottom);
    }

    /// Every cell that may be in the maze.
    pub fn possible(&self) -> Rect {
        let Self { across, down } = self;
        Rect {
            left: across.first_min,
            top: down.first_min,
            right: across.first_max + across.length - 1,
            bottom: down.first_max + down.length - 1,
        }
    }
}
