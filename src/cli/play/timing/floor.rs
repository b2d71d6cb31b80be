//! The maze around the walker. Two touching doors are drawn as one wall, coloured by how soon it is
//! known to open.

use super::chart::{Chart, Spot};
use crate::cli::play::chrome::{ARROWS, FAINT, GOAL, YOU, put};
use crate::timing::Direction;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The columns and rows from one cell to the next.
const PITCH: [i32; 2] = [4, 2];
/// The characters of corners, indexed by a bit for each direction in which a wall leaves one.
const LIGHT_CORNERS: [char; 16] = [
    '·', '╴', '╵', '┘', '╶', '─', '└', '┴', '╷', '┐', '│', '┤', '┌', '┬', '├', '┼',
];
const HEAVY_CORNERS: [char; 16] = [
    '·', '╸', '╹', '┛', '╺', '━', '┗', '┻', '╻', '┓', '┃', '┫', '┏', '┳', '┣', '╋',
];

pub const TARGET: char = '◆';

#[derive(Clone, Copy, PartialEq)]
pub enum Wall {
    Unseen,
    Open,
    OpensNext,
    OpensLater,
    /// One of its doors has never been seen open.
    Shut,
    /// Out of the drone's sight.
    Remembered,
    Edge,
}

impl Wall {
    fn of(chart: &Chart, place: Spot, side: Direction) -> Self {
        let doors = chart.crossing(place, side);
        match (doors[0].seen.max(doors[1].seen), chart.wait(doors)) {
            (0, _) => Self::Unseen,
            _ if doors.iter().any(|door| door.is_perimeter) => Self::Edge,
            (seen, _) if seen < chart.turn => Self::Remembered,
            (_, Some(0)) => Self::Open,
            (_, Some(1)) => Self::OpensNext,
            (_, Some(_)) => Self::OpensLater,
            (_, None) => Self::Shut,
        }
    }

    /// Its character when it runs across the screen and when it runs down, and its style.
    pub fn look(self) -> ([char; 2], Style) {
        match self {
            Self::Unseen | Self::Open | Self::Remembered => ([' ', ' '], FAINT),
            Self::OpensNext => (['┄', '┆'], Style::new().green()),
            Self::OpensLater => (['─', '│'], Style::new().cyan()),
            Self::Shut => (['━', '┃'], Style::new().blue()),
            Self::Edge => (['━', '┃'], Style::new()),
        }
    }
}

pub fn draw(chart: &Chart, area: Rect, buffer: &mut Buffer) {
    let room = [area.width, area.height].map(i32::from);
    let origin = [0, 1].map(|axis| origin(chart, axis, room[axis]));
    let span = |axis: usize| {
        (-origin[axis]).div_euclid(PITCH[axis])..=(room[axis] - origin[axis]) / PITCH[axis]
    };
    for place in span(1).flat_map(|y| span(0).map(move |x| [x, y])) {
        let [x, y] = [0, 1].map(|axis| origin[axis] + place[axis] * PITCH[axis]);
        let mut put =
            |dx: i32, dy: i32, (symbol, style)| put(buffer, area, [x + dx, y + dy], symbol, style);
        let [left, top] = [Direction::Left, Direction::Up].map(|side| Wall::of(chart, place, side));
        let beside = Wall::of(chart, Direction::Left.from(place), Direction::Up);
        let above = Wall::of(chart, Direction::Up.from(place), Direction::Left);
        put(0, 0, corner([beside, above, top, left]));
        let ([across, _], style) = top.look();
        for dx in 1..PITCH[0] {
            put(dx, 0, (across, style));
        }
        let ([_, down], style) = left.look();
        put(0, 1, (down, style));
        put(2, 1, occupant(chart, place));
    }
    for side in Direction::ALL
        .into_iter()
        .filter(|&side| chart.is_open(side))
    {
        let offset = side.from([0, 0]);
        let at = [0, 1].map(|axis| {
            origin[axis] + (2 * chart.position[axis] + 1 + offset[axis]) * PITCH[axis] / 2
        });
        put(buffer, area, at, ARROWS[side as usize], YOU);
    }
}

/// Where on one axis the start cell's corner goes: the walker is in the middle, unless that
/// would waste room.
fn origin(chart: &Chart, axis: usize, room: i32) -> i32 {
    let first = chart.corners[0][axis] * PITCH[axis];
    let length = (chart.corners[1][axis] + 1) * PITCH[axis] + 1 - first;
    let centred = room / 2 - chart.position[axis] * PITCH[axis] - PITCH[axis] / 2;
    if length <= room {
        (room - length) / 2 - first
    } else {
        centred.clamp(room - length - first, -first)
    }
}

/// The look of a corner. `arms` are the walls that meet in it, by direction.
fn corner(arms: [Wall; 4]) -> (char, Style) {
    let bits = |wall| {
        arms.iter()
            .rev()
            .fold(0, |bits, &arm| bits << 1 | usize::from(arm == wall))
    };
    let by_weight = [
        (Wall::Edge, HEAVY_CORNERS),
        (Wall::Shut, HEAVY_CORNERS),
        (Wall::OpensLater, LIGHT_CORNERS),
    ];
    match by_weight.into_iter().find(|(wall, _)| arms.contains(wall)) {
        Some((wall, corners)) => {
            let (_, style) = wall.look();
            (corners[bits(wall)], style)
        }
        None => (if arms == [Wall::Unseen; 4] { ' ' } else { '·' }, FAINT),
    }
}

fn occupant(chart: &Chart, place: Spot) -> (char, Style) {
    match place {
        _ if place == chart.position => ('@', YOU),
        _ if Some(place) == chart.target => (TARGET, GOAL),
        [0, 0] => ('S', Style::new().yellow()),
        _ if chart.trail.contains(&place) => ('•', Style::new().yellow()),
        _ => (' ', FAINT),
    }
}
