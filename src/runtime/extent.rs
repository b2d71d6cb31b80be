//! How much of a script's value is shown.

use crate::text;

/// A fault keeps this many of each call's local variables: the ones that were declared last.
pub const MOST_LOCALS: usize = 16;

#[derive(Clone, Copy)]
pub struct Extent {
    /// How many tables, arrays or maps may lie one inside another.
    pub depth: usize,
    /// The most entries of any one of them.
    pub width: usize,
    /// The most entries of them all.
    pub entries: usize,
    pub string_bytes: usize,
}

impl Extent {
    /// The extent of `print`, and of the debugger's answers.
    pub const PRINTED: Self = Self {
        depth: 4,
        width: 100,
        entries: 1000,
        string_bytes: 1000,
    };
    /// The extent of a local variable in a fault.
    pub const BRIEF: Self = Self {
        depth: 2,
        width: 6,
        entries: 12,
        string_bytes: 40,
    };

    /// A string in quotes, cut to this extent.
    pub fn quote(&self, bytes: &[u8]) -> String {
        // A few bytes more are decoded, so that the cut falls between characters and is marked.
        let start = &bytes[..bytes.len().min(self.string_bytes + 4)];
        let kept = text::shortened(&String::from_utf8_lossy(start), self.string_bytes);
        format!("{kept:?}")
    }
}
