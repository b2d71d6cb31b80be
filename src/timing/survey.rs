//! Figures about a map's doors.

use super::maze::{Cell, Direction, Maze};
use serde::Serialize;

/// Periods are grouped so that the histogram has at most this many bands beside that of
/// the shut doors.
const MOST_BANDS: u32 = 50;

/// How a map's periods are spread, and where it is slowest.
pub struct DoorSurvey {
    /// How many doors have each period, without the bands that hold none.
    pub histogram: Vec<Band>,
    /// The longest period of any crossing that opens.
    pub worst_wait: u64,
    pub worst_crossing: (Cell, Direction),
}

#[derive(Serialize)]
pub struct Band {
    pub from: u32,
    pub to: u32,
    pub doors: usize,
}

impl DoorSurvey {
    pub fn of(maze: &Maze) -> Self {
        let width = maze
            .doors
            .iter()
            .max()
            .map_or(1, |largest| largest.div_ceil(MOST_BANDS).max(1));
        let band = |index: u32| Band {
            from: (index * width + 1).saturating_sub(width),
            to: index * width,
            doors: 0,
        };
        let mut histogram: Vec<_> = (0..=MOST_BANDS).map(band).collect();
        for period in &maze.doors {
            histogram[period.div_ceil(width) as usize].doors += 1;
        }
        histogram.retain(|band| band.doors > 0);
        let worst = maze.crossings().max_by_key(|&(.., period)| period);
        let (cell, side, worst_wait) = worst.unwrap_or((maze.start, Direction::Right, 0));
        Self {
            histogram,
            worst_wait,
            worst_crossing: (cell, side),
        }
    }
}
