//! The ways in which a map can break the rules, and the words for each.

use super::maze::{Cell, Direction, door_name};
use crate::text::counted;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// One slip can make millions of problems, which must not hide those of another kind.
const MOST_LISTED_OF_A_KIND: usize = 10;

/// One way in which a map breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    Outside {
        key: &'static str,
        cell: Cell,
        size: [i32; 2],
        looks_swapped: bool,
    },
    StartOnTarget(Cell),
    OpenPerimeter {
        cell: Cell,
        side: Direction,
        period: u32,
        looks_swapped: bool,
    },
    /// A region that the largest does not reach, by its first cell and its size.
    Sealed {
        cell: Cell,
        cells: u32,
    },
    AboveL {
        cell: Cell,
        side: Direction,
        period: u32,
        limit: u32,
        /// Whether the limit is the map's own `max_frequency`.
        is_own: bool,
    },
}

impl Problem {
    /// Its name in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Outside { .. } => "outside",
            Self::StartOnTarget(_) => "start-on-target",
            Self::OpenPerimeter { .. } => "open-perimeter",
            Self::Sealed { .. } => "sealed",
            Self::AboveL { .. } => "above-max-frequency",
        }
    }

    /// The cell, and the side of it if a door is at fault.
    pub fn place(&self) -> (Cell, Option<Direction>) {
        match *self {
            Self::Outside { cell, .. } | Self::StartOnTarget(cell) | Self::Sealed { cell, .. } => {
                (cell, None)
            }
            Self::OpenPerimeter { cell, side, .. } | Self::AboveL { cell, side, .. } => {
                (cell, Some(side))
            }
        }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ([x, y], side) = self.place();
        let door = side.map(|side| door_name([x, y], side)).unwrap_or_default();
        let only_if = |holds: bool, words: &'static str| if holds { words } else { "" };
        match *self {
            Self::Outside {
                key,
                size: [width, height],
                looks_swapped,
                ..
            } => {
                let hint = only_if(looks_swapped, "; are x and y swapped?");
                write!(
                    out,
                    "{key} ({x}, {y}) is outside the {width}x{height} map{hint}"
                )
            }
            Self::StartOnTarget(_) => write!(
                out,
                "the start is on the target: start_pos and end_pos are both ({x}, {y})"
            ),
            Self::OpenPerimeter {
                period,
                looks_swapped,
                ..
            } => {
                let hint = only_if(
                    looks_swapped,
                    "; x and y look swapped: the file must be indexed frequencies[x][y]",
                );
                write!(
                    out,
                    "{door} is on the perimeter, so its frequency must be 0, not {period}{hint}"
                )
            }
            Self::Sealed { cells, .. } => write!(
                out,
                "cell ({x}, {y}) is in a sealed region of {}: every cell must reach every other \
                 through pairs of non-zero doors",
                counted(cells, "cell")
            ),
            Self::AboveL {
                period,
                limit,
                is_own,
                ..
            } => {
                let whose = only_if(is_own, ", the map's max_frequency");
                write!(
                    out,
                    "{door} has frequency {period}, above L = {limit}{whose}"
                )
            }
        }
    }
}

/// The first few problems of each kind, and how many there are in all.
#[derive(Default)]
pub struct Problems {
    pub listed: Vec<Problem>,
    pub count: usize,
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        let mut all = Self::default();
        let mut by_kind = BTreeMap::new();
        for problem in problems {
            let seen = by_kind.entry(problem.kind()).or_insert(0);
            *seen += 1;
            all.count += 1;
            if *seen <= MOST_LISTED_OF_A_KIND {
                all.listed.push(problem);
            }
        }
        all
    }
}
