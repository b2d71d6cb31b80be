//! A map as a picture. It is made of rectangles only, so that the SVG and the PNG are
//! the same drawing.

use super::maze::{Cell, Direction, Maze};
use super::par::best_route;
use super::problem::Problems;
use std::fmt::Write;

/// The colours: walls, eight shades from fast to slow that stay in order for colour-blind eyes, the
/// route, white, and problems.
const PALETTE: [u32; 12] = [
    0x14161c, 0xf5f0c8, 0xc4e3a0, 0x86cfa4, 0x4fb3ad, 0x3a90ad, 0x386ba0, 0x3f4886, 0x3a2c5c,
    0xf0402c, 0xffffff, 0xff2fe0,
];
const SHADES: usize = 8;
const ROUTE: usize = SHADES + 1;
const WHITE: usize = SHADES + 2;
const PROBLEM: usize = SHADES + 3;
const LEGEND_HEIGHT: i32 = 36;
/// Digits of 3 × 5 dots, row by row from the highest bit, so that the legend needs no font.
const DIGITS: [u16; 10] = [
    0x7b6f, 0x2c97, 0x73e7, 0x73cf, 0x5bc9, 0x79cf, 0x79ef, 0x7249, 0x7bef, 0x7bcf,
];

/// A rectangle's left, top, width and height, in pixels.
type Rectangle = [i32; 4];

pub struct Picture {
    title: String,
    size: [i32; 2],
    /// Pixels from one cell to the next.
    pitch: i32,
    /// Colours and their rectangles, in the order of painting.
    layers: Vec<(usize, Vec<Rectangle>)>,
}

impl Picture {
    /// Draws a map, which need not be valid. Its `problems` are marked in place of the route.
    pub fn of(maze: &Maze, problems: &Problems) -> Self {
        Self::about_as_wide_as(1200, maze, problems)
    }

    pub fn about_as_wide_as(pixels: i32, maze: &Maze, problems: &Problems) -> Self {
        let pitch = (pixels / maze.width.max(maze.height)).clamp(3, 48);
        let size = [
            (maze.width + 1) * pitch,
            (maze.height + 1) * pitch + LEGEND_HEIGHT,
        ];
        let on_top = match problems.count {
            0 => "a best route from the white square to the red",
            _ => "its problems in magenta",
        };
        let title = format!("{}: crossings shaded by period, and {on_top}", maze.name);
        let mut picture = Self {
            title,
            size,
            pitch,
            layers: Vec::new(),
        };

        let bounds = shade_bounds(maze);
        let colour = |shade: usize| 1 + shade * (SHADES - 1) / (bounds.len() - 1).max(1);
        let mut by_shade = vec![Vec::new(); bounds.len()];
        for (cell, side, period) in maze.crossings() {
            let shade = bounds.partition_point(|&bound| bound < period);
            by_shade[shade].push(picture.link(cell, side.from(cell), pitch * 3 / 4));
        }
        // The fastest go on top, so that lanes stay unbroken.
        picture.layers.extend(
            by_shade
                .into_iter()
                .enumerate()
                .rev()
                .map(|(shade, links)| (colour(shade), links)),
        );

        match problems.count {
            0 => picture.add_route(maze),
            _ => picture.mark_problems(maze, problems),
        }
        let marker = pitch.clamp(12, 24);
        let ends = [(maze.start, WHITE), (maze.target, ROUTE)];
        for (cell, colour) in ends.into_iter().filter(|&(cell, _)| maze.contains(cell)) {
            for (colour, side) in [(0, marker + 6), (colour, marker)] {
                picture
                    .layers
                    .push((colour, vec![picture.link(cell, cell, side)]));
            }
        }
        picture.add_legend(
            bounds
                .iter()
                .enumerate()
                .map(|(shade, &bound)| (colour(shade), bound)),
        );
        picture
    }

    fn add_route(&mut self, maze: &Maze) {
        let route = best_route(maze).unwrap_or_default();
        let links = route
            .iter()
            .map(|step| {
                self.link(
                    step.direction.opposite().from(step.to),
                    step.to,
                    self.pitch / 3,
                )
            })
            .collect();
        self.layers.push((ROUTE, links));
    }

    /// Draws a dot in each sealed cell, a bar on each door at fault, and a frame that leads the eye
    /// to each listed problem.
    fn mark_problems(&mut self, maze: &Maze, problems: &Problems) {
        let pitch = self.pitch;
        let dots = maze
            .sealed_cells()
            .map(|cell| self.link(cell, cell, (pitch / 2).max(2)));
        let mut marks: Vec<_> = dots.collect();
        for (cell, side) in maze.problems(None).map(|problem| problem.place()) {
            marks
                .extend(side.map(|side| Self::edge(self.link(cell, cell, pitch), side, pitch / 3)));
        }
        for problem in &problems.listed {
            // A start or target that is off the map is framed where it leaves it.
            let ([x, y], _) = problem.place();
            let cell = [x.min(maze.width - 1), y.min(maze.height - 1)];
            let frame = self.clipped(self.link(cell, cell, pitch.max(16) + 20));
            marks.extend(Direction::ALL.map(|side| Self::edge(frame, side, 3)));
        }
        self.layers.push((PROBLEM, marks));
    }

    /// The part of a rectangle that is in the picture.
    fn clipped(&self, [left, top, width, height]: Rectangle) -> Rectangle {
        let [left, right] = [left, left + width].map(|x| x.clamp(0, self.size[0]));
        let [top, bottom] = [top, top + height].map(|y| y.clamp(0, self.size[1]));
        [left, top, right - left, bottom - top]
    }

    /// A strip along one side of a rectangle, inside it.
    fn edge([left, top, width, height]: Rectangle, side: Direction, thickness: i32) -> Rectangle {
        match side {
            Direction::Left => [left, top, thickness, height],
            Direction::Up => [left, top, width, thickness],
            Direction::Right => [left + width - thickness, top, thickness, height],
            Direction::Down => [left, top + height - thickness, width, thickness],
        }
    }

    /// A bar of this thickness between the centres of two cells.
    fn link(&self, from: Cell, to: Cell, thickness: i32) -> Rectangle {
        let [left, top] =
            [0, 1].map(|axis| (from[axis].min(to[axis]) + 1) * self.pitch - thickness / 2);
        let [width, height] =
            [0, 1].map(|axis| (from[axis] - to[axis]).abs() * self.pitch + thickness);
        [left, top, width, height]
    }

    /// Draws a swatch for each shade, and beside it the longest period that it stands for.
    fn add_legend(&mut self, shades: impl Iterator<Item = (usize, u64)>) {
        let top = self.size[1] - LEGEND_HEIGHT + 8;
        let mut left = 12;
        for (colour, bound) in shades {
            self.layers.push((colour, vec![[left, top, 20, 20]]));
            left += 26;
            for digit in bound.to_string().bytes() {
                let dots =
                    (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1);
                self.layers.push((
                    WHITE,
                    dots.map(|dot| [left + dot % 3 * 3, top + 3 + dot / 3 * 3, 3, 3])
                        .collect(),
                ));
                left += 12;
            }
            left += 16;
        }
        self.size[0] = self.size[0].max(left);
    }

    pub fn to_svg(&self) -> String {
        let title = crate::text::one_line(&self.title);
        let title = minijinja::HtmlEscape(&title);
        let [width, height] = self.size;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\">\n\
             <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#{:06x}\"/>\n",
            PALETTE[0]
        );
        for (colour, rectangles) in &self.layers {
            write!(svg, "<path fill=\"#{:06x}\" d=\"", PALETTE[*colour]).ok();
            for [left, top, width, height] in rectangles {
                write!(svg, "M{left} {top}h{width}v{height}h-{width}z").ok();
            }
            svg.push_str("\"/>\n");
        }
        svg + "</svg>"
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let [width, height] = self.size;
        let mut pixels = vec![0; (width * height) as usize];
        for (colour, rectangles) in &self.layers {
            for &rectangle in rectangles {
                let [left, top, across, down] = self.clipped(rectangle);
                for y in top..top + down {
                    pixels[(y * width + left) as usize..][..across as usize].fill(*colour as u8);
                }
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(
            PALETTE
                .iter()
                .flat_map(|colour| colour.to_be_bytes().into_iter().skip(1))
                .collect::<Vec<_>>(),
        );
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish().map(|()| file)
    }
}

/// The longest period of each shade, in equal ratios from the fastest crossing to the slowest.
fn shade_bounds(maze: &Maze) -> Vec<u64> {
    let (least, most) = maze
        .crossings()
        .fold((u64::MAX, 1), |(least, most), (.., period)| {
            (least.min(period), most.max(period))
        });
    let ratio = most as f64 / least as f64;
    let bound = |shade: usize| {
        let share = shade as f64 / (SHADES - 1) as f64;
        (least as f64 * ratio.powf(share)).round() as u64
    };
    let mut bounds: Vec<_> = (0..SHADES - 1)
        .map(|shade| bound(shade).min(most))
        .chain([most])
        .collect();
    bounds.dedup();
    bounds
}
