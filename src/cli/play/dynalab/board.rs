//! One grid: its slices side by side, as large as they fit, and scrolled if they do not.

use crate::cli::play::chrome::{ALARM, ARROWS, FAINT, GOAL, YOU, put};
use crate::cli::tiles::{self, Marker, Tile};
use crate::dynalab::Geometry;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};

const LARGEST_SCALE: i32 = 3;
const LONGEST_SIDE: i32 = 30_000;
/// The columns between slices.
const GAP: i32 = 2;

/// Where a grid's slices and cells go on the screen.
pub struct GridLayout<'a> {
    geometry: &'a Geometry,
    /// How many rows high a cell is. It is twice as many columns wide.
    scale: i32,
    /// How many slices stand side by side.
    across: i32,
}

impl<'a> GridLayout<'a> {
    pub fn new(geometry: &'a Geometry, scale: i32, width: u16) -> Self {
        let board = Self {
            geometry,
            scale,
            across: 1,
        };
        let slices = board.slices();
        let size = geometry.size as i32;
        let fitting = ((i32::from(width) + GAP) / board.pitch()[0]).clamp(1, slices.min(size));
        // As many bands as the z axis needs, evenly filled.
        let bands = (size + fitting - 1) / fitting;
        Self {
            across: ((size + bands - 1) / bands).min(fitting),
            ..board
        }
    }

    /// The largest layout that fits a frame in the area with `spare` columns left over, or
    /// else the smallest.
    pub fn largest(geometry: &'a Geometry, area: Rect, spare: u16) -> Self {
        let inside = area.inner(Margin::new(1, 1));
        let width = inside.width.saturating_sub(spare);
        let fits = |board: &Self| board.extent()[0] <= width && board.extent()[1] <= inside.height;
        let mut boards = (1..=LARGEST_SCALE)
            .rev()
            .map(|scale| Self::new(geometry, scale, width));
        boards
            .find(fits)
            .unwrap_or_else(|| Self::new(geometry, 1, inside.width))
    }

    /// Its width and height, as far as a screen could show them.
    pub fn extent(&self) -> [u16; 2] {
        self.full_extent()
            .map(|length| length.min(LONGEST_SIDE) as u16)
    }

    fn full_extent(&self) -> [i32; 2] {
        let bands = (self.slices() + self.across - 1) / self.across;
        [self.across * self.pitch()[0] - GAP, bands * self.pitch()[1]]
    }

    fn slices(&self) -> i32 {
        self.geometry.size.pow(self.geometry.dimensions - 2) as i32
    }

    /// The columns and rows from one slice to the next. Each has a label above it, if
    /// there are several.
    fn pitch(&self) -> [i32; 2] {
        let side = self.geometry.size as i32 * self.scale;
        let label = tiles::slice_name(self.geometry, self.slices() as u32 - 1).len() as i32;
        [(2 * side).max(label) + GAP, side + i32::from(label > 0)]
    }

    /// Draws in the top left of the area. If that is too small, the part around the `focus`
    /// cell is shown.
    pub fn draw(&self, tiles: &[Tile], focus: u32, area: Rect, buffer: &mut Buffer) {
        let extent = self.full_extent();
        let pitch = self.pitch();
        let size = self.geometry.size as i32;
        let room = [area.width, area.height].map(i32::from);
        let cell_size = [2 * self.scale, self.scale];
        let focus_slice = focus as i32 / (size * size);
        let label_rows = pitch[1] - size * self.scale;
        let corner = |slice: i32| {
            [
                slice % self.across * pitch[0],
                slice / self.across * pitch[1] + label_rows,
            ]
        };
        let scroll = [0, 1].map(|axis| {
            let within = self.geometry.coord(focus, axis as u32) as i32 * cell_size[axis];
            let wanted = corner(focus_slice)[axis] + within - room[axis] / 2;
            wanted.clamp(0, (extent[axis] - room[axis]).max(0))
        });
        for (slice, tiles) in (0..).zip(tiles.chunks((size * size) as usize)) {
            let [left, top] = [0, 1].map(|axis| corner(slice)[axis] - scroll[axis]);
            let style = if slice == focus_slice {
                Style::new().bold()
            } else {
                FAINT
            };
            for (x, letter) in (left..).zip(tiles::slice_name(self.geometry, slice as u32).chars())
            {
                put(buffer, area, [x, top - 1], letter, style);
            }
            for y in top.max(0)..(top + size * self.scale).min(room[1]) {
                for x in left.max(0)..(left + size * cell_size[0]).min(room[0]) {
                    let (dx, dy) = (x - left, y - top);
                    let tile = tiles[(dy / cell_size[1] * size + dx / cell_size[0]) as usize];
                    let is_middle = dx % cell_size[0] == self.scale - 1
                        && dy % cell_size[1] == (self.scale - 1) / 2;
                    let (symbol, style) = look(tile, is_middle);
                    put(buffer, area, [x, y], symbol, style);
                }
            }
        }
    }
}

/// One character of a cell. Its mark goes only in the middle one.
fn look(tile: Tile, is_middle: bool) -> (char, Style) {
    let Tile {
        is_wall,
        changed,
        mark,
    } = tile;
    let wall = if changed {
        Color::LightBlue
    } else {
        Color::Blue
    };
    let arrow = |direction: u8| match Geometry::axis_of(direction) {
        (0 | 1, _) => ARROWS[usize::from(direction)],
        (_, false) => '⊙',
        (_, true) => '⊗',
    };
    // Solid cells are reversed, which shows without colour too.
    let solid = |symbol, style: Style| (if is_middle { symbol } else { ' ' }, style.reversed());
    match mark {
        Marker::Runner => solid('@', YOU),
        Marker::Exit => solid('A', GOAL),
        Marker::Planned(onward) => solid(
            onward.map_or('◆', arrow),
            Style::new()
                .fg(if is_wall { Color::Magenta } else { Color::Cyan })
                .bold(),
        ),
        Marker::Stopped | Marker::Bumped if is_middle => {
            let symbol = if matches!(mark, Marker::Stopped) {
                '×'
            } else {
                '!'
            };
            (
                symbol,
                if is_wall {
                    Style::new().fg(wall).reversed().bold()
                } else {
                    ALARM
                },
            )
        }
        _ if is_wall => ('█', Style::new().fg(wall)),
        _ if !is_middle => (' ', FAINT),
        Marker::Walked(direction) => (arrow(direction), Style::new().yellow()),
        Marker::Restarted => ('○', Style::new().yellow()),
        _ => ('·', FAINT),
    }
}
