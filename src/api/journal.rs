//! What a plugin printed and drew in one game. The caps never change fuel or the result.

use crate::text;
use serde::{Deserialize, Serialize};

const MAX_LOG_BYTES: usize = 1 << 20;
const MAX_LOG_LINES: usize = 50_000;
const MAX_PRINT_BYTES: usize = 64 << 10;
const MAX_DRAWINGS: usize = 200_000;

/// What one role printed and drew in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    /// The printed lines, in order of turn.
    pub log: Vec<LogLine>,
    /// The marks, lines and points, in order of turn.
    pub drawings: Vec<Drawing>,
    /// Remarks for the plugin's author, such as that the log was cut.
    pub notices: Vec<String>,
    #[serde(skip)]
    log_bytes: usize,
    #[serde(skip)]
    log_full: bool,
    #[serde(skip)]
    drawings_full: bool,
}

/// One call of `print`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogLine {
    /// The turn on which it was printed; 0 is the pre-game.
    pub turn: u32,
    /// The text as the script gave it, so clean it before it is shown.
    pub text: String,
}

/// One call of `draw_mark`, `draw_line` or `plot`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The turn on which it was drawn; 0 is the pre-game.
    pub turn: u32,
    /// What was drawn.
    pub shape: Shape,
}

/// Something drawn for the viewer. A place is `[x, y]` in the Timing maze, and `[cell, 0]` in
/// Dynalab. Colours are 0 to 7.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the script's call")]
pub enum Shape {
    /// A mark on a cell.
    Mark { at: [i32; 2], colour: i32 },
    /// A line between two cells.
    Line {
        from: [i32; 2],
        to: [i32; 2],
        colour: i32,
    },
    /// A point of a named graph.
    Plot { name: String, value: f64 },
}

impl Shape {
    /// Its colour, if that is not one of the viewer's eight.
    pub(crate) fn unknown_colour(&self) -> Option<i32> {
        match *self {
            Self::Mark { colour, .. } | Self::Line { colour, .. } if !(0..8).contains(&colour) => {
                Some(colour)
            }
            _ => None,
        }
    }
}

impl Journal {
    /// Keeps only the first lines and drawings, about so many bytes of each, and says so.
    pub(crate) fn shorten_to(&mut self, most_bytes: usize) {
        /// About what a line or a drawing takes in JSON, beside its text.
        const ITEM_BYTES: usize = 64;
        let before = (self.log.len(), self.drawings.len());
        let mut bytes = 0;
        self.log.retain(|line| {
            bytes += line.text.len() + ITEM_BYTES;
            bytes <= most_bytes
        });
        self.drawings.truncate(most_bytes / ITEM_BYTES);
        if before != (self.log.len(), self.drawings.len()) {
            let notice = "only the start of the log and the drawings was kept";
            self.notices.push(notice.to_owned());
        }
    }

    /// Adds a line to the log. Returns the text as it was kept, or `None` if the log is full.
    pub(super) fn print(&mut self, turn: u32, text: &str) -> Option<&str> {
        if self.log_full {
            return None;
        }
        let text = text::shortened(text, MAX_PRINT_BYTES);
        self.log_bytes += text.len();
        if self.log_bytes > MAX_LOG_BYTES || self.log.len() == MAX_LOG_LINES {
            self.log_full = true;
            self.notices.push(format!(
                "the log was cut on turn {turn}: a game keeps 1MiB or {MAX_LOG_LINES} lines"
            ));
            return None;
        }
        self.log.push(LogLine { turn, text });
        self.log.last().map(|line| line.text.as_str())
    }

    pub(super) fn draw(&mut self, turn: u32, shape: Shape) {
        if self.drawings.len() < MAX_DRAWINGS {
            self.drawings.push(Drawing { turn, shape });
        } else if !self.drawings_full {
            self.drawings_full = true;
            self.notices.push(format!(
                "drawings were cut on turn {turn}: a game keeps {MAX_DRAWINGS}"
            ));
        }
    }
}
