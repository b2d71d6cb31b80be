//! One grid in a frame: its slices side by side, as large as they fit, and scrolled if they do not.

use crate::cli::play::chrome::{ALARM, ARROWS, FAINT, GOAL, YOU, put};
use crate::cli::playthrough::{self, Mark, Tile};
use crate::dynalab::Geometry;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, BorderType, Widget};

const LARGEST_SCALE: i32 = 3;
/// The columns between slices.
const GAP: i32 = 2;

pub struct Board<'a> {
    geometry: &'a Geometry,
    /// A cell is this many rows high, and twice as many columns wide.
    scale: i32,
    /// The slices in a row.
    across: i32,
}

impl<'a> Board<'a> {
    fn new(geometry: &'a Geometry, scale: i32, area: Rect) -> Self {
        let board = Self { geometry, scale, across: 1 };
        let fitting = (i32::from(area.width) - 2 + GAP) / board.pitch()[0];
        Self { across: fitting.clamp(1, board.slices().min(geometry.size as i32)), ..board }
    }

    pub fn small(geometry: &'a Geometry, area: Rect) -> Self {
        Self::new(geometry, 1, area)
    }

    /// The largest that fits with `spare` columns left over, or else the smallest.
    pub fn largest(geometry: &'a Geometry, area: Rect, spare: u16) -> Self {
        let room = Rect { width: area.width.saturating_sub(spare + 1), ..area };
        let fits = |board: &Self| board.extent()[0] <= room.width.into() && board.extent()[1] <= room.height.into();
        let mut boards = (2..=LARGEST_SCALE).rev().map(|scale| Self::new(geometry, scale, room));
        boards.find(fits).unwrap_or_else(|| Self::small(geometry, area))
    }

    /// Its width and height, with the frame.
    pub fn extent(&self) -> [i32; 2] {
        let bands = (self.slices() + self.across - 1) / self.across;
        [self.across * self.pitch()[0] - GAP + 2, bands * self.pitch()[1] + 2]
    }

    fn slices(&self) -> i32 {
        self.geometry.size.pow(self.geometry.dimensions - 2) as i32
    }

    /// From one slice to the next. Each has a label above it, if there are several.
    fn pitch(&self) -> [i32; 2] {
        let side = self.geometry.size as i32 * self.scale;
        let label = playthrough::slice_name(self.geometry, self.slices() as u32 - 1).len() as i32;
        [(2 * side).max(label) + GAP, side + i32::from(label > 0)]
    }

    /// Draws in the top left of the area. If that is too small, the part around the `focus` cell is shown.
    pub fn draw(&self, title: &str, tiles: &[Tile], focus: u32, area: Rect, buffer: &mut Buffer) {
        let (extent, pitch, size) = (self.extent(), self.pitch(), self.geometry.size as i32);
        let frame = Rect { height: extent[1].min(area.height.into()) as u16, ..area };
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(FAINT);
        let block = block.title(format!(" {title} ")).title_style(Style::reset().bold());
        let inside = block.inner(frame);
        block.render(frame, buffer);

        let (room, cell_size) = ([inside.width, inside.height].map(i32::from), [2 * self.scale, self.scale]);
        let label_rows = pitch[1] - size * self.scale;
        let corner = |slice: i32| [slice % self.across * pitch[0], slice / self.across * pitch[1] + label_rows];
        let scroll = [0, 1].map(|axis| {
            let within = self.geometry.coord(focus, axis as u32) as i32 * cell_size[axis];
            let wanted = corner(focus as i32 / (size * size))[axis] + within - room[axis] / 2;
            wanted.clamp(0, (extent[axis] - 2 - room[axis]).max(0))
        });
        for (slice, tiles) in (0..).zip(tiles.chunks((size * size) as usize)) {
            let [left, top] = [0, 1].map(|axis| corner(slice)[axis] - scroll[axis]);
            let style = if focus as i32 / (size * size) == slice { Style::new().bold() } else { FAINT };
            for (x, letter) in (left..).zip(playthrough::slice_name(self.geometry, slice as u32).chars()) {
                put(buffer, inside, [x, top - 1], letter, style);
            }
            for y in top.max(0)..(top + size * self.scale).min(room[1]) {
                for x in left.max(0)..(left + size * cell_size[0]).min(room[0]) {
                    let (dx, dy) = (x - left, y - top);
                    let tile = tiles[(dy / cell_size[1] * size + dx / cell_size[0]) as usize];
                    let is_middle = dx % cell_size[0] == self.scale - 1 && dy % cell_size[1] == (self.scale - 1) / 2;
                    let (symbol, style) = look(tile, is_middle);
                    put(buffer, inside, [x, y], symbol, style);
                }
            }
        }
    }
}

fn look(Tile { is_wall, changed, mark }: Tile, is_middle: bool) -> (char, Style) {
    let wall = if changed { Color::LightBlue } else { Color::Blue };
    let arrow = |direction: u8| *ARROWS.get(usize::from(direction)).unwrap_or(&['⊙', '⊗'][usize::from(direction % 2)]);
    // Solid cells are reversed, which shows without colour too.
    let solid = |symbol, style: Style| (if is_middle { symbol } else { ' ' }, style.reversed());
    match mark {
        Mark::Runner => solid('@', YOU),
        Mark::Exit => solid('A', GOAL),
        Mark::Planned(direction) if is_wall => solid(arrow(direction), Style::new().magenta().bold()),
        Mark::Planned(direction) => solid(arrow(direction), Style::new().cyan().bold()),
        Mark::Bumped if is_wall && is_middle => ('!', Style::new().fg(wall).reversed().bold()),
        _ if is_wall => ('█', Style::new().fg(wall)),
        _ if !is_middle => (' ', FAINT),
        Mark::Bumped => ('!', ALARM),
        Mark::Walked(direction) => (arrow(direction), Style::new().yellow()),
        Mark::Nothing if changed => ('○', FAINT),
        Mark::Nothing => ('·', FAINT),
    }
}
