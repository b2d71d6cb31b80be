//! Answers that a runtime may look up, instead of calling a host function for each.

/// A cell has an answer for each of its sides.
pub const ANSWERS_PER_CELL: usize = 4;

/// A rectangle of cells, as offsets from the walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    /// The dx of its first column.
    pub left: i32,
    /// The dy of its first row.
    pub top: i32,
    /// How many columns it has.
    pub width: i32,
    /// How many rows it has.
    pub height: i32,
}

impl Window {
    /// How many doors it has: four for each cell.
    pub fn side_count(&self) -> usize {
        (self.width * self.height) as usize * ANSWERS_PER_CELL
    }
}

/// The answers of a function of a cell's two coordinates and one of its sides. They do not change
/// during a call of the plugin.
pub struct AnswerTable<R> {
    /// Chooses at most this many cells, which are the likeliest to be asked about.
    pub nearest_cells: fn(&R, usize) -> Window,
    /// Writes a byte for each side of each of those cells, row by row.
    pub fill: fn(&R, Window, &mut [u8]),
}

// Deriving these would ask the same of the role.
impl<R> Copy for AnswerTable<R> {}

impl<R> Clone for AnswerTable<R> {
    fn clone(&self) -> Self {
        *self
    }
}
