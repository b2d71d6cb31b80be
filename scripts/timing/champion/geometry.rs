//! Points and rectangles, in cells from the start: the one frame that stays put as the
//! walker moves.

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn shifted(self, dx: i32, dy: i32) -> Self {
        Self {
            x: self.x + dx,
            y: self.y + dy,
        }
    }

    pub fn neighbour(self, direction: usize) -> Self {
        self.shifted([-1, 0, 1, 0][direction], [0, -1, 0, 1][direction])
    }

    pub fn steps_to(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn distance_to(self, other: Self) -> f32 {
        (((self.x - other.x).pow(2) + (self.y - other.y).pow(2)) as f32).sqrt()
    }
}

pub fn opposite(direction: usize) -> usize {
    direction ^ 2
}

/// All four bounds are inclusive.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn around(centre: Point, across: i32, down: i32) -> Self {
        Self {
            left: centre.x - across,
            top: centre.y - down,
            right: centre.x + across,
            bottom: centre.y + down,
        }
    }

    pub fn width(self) -> usize {
        (self.right - self.left + 1) as usize
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top + 1) as usize
    }

    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    /// The point's place when the rectangle is stored row by row.
    pub fn index(self, point: Point) -> usize {
        (point.y - self.top) as usize * self.width() + (point.x - self.left) as usize
    }

    pub fn point(self, index: usize) -> Point {
        Point {
            x: self.left + (index % self.width()) as i32,
            y: self.top + (index / self.width()) as i32,
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn overlap(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}
