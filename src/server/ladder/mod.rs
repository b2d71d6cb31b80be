//! The ladder: a contest on seeds of its own, whose field changes.
//!
//! A submission becomes a **member**, and runs a **gauntlet** of the members that came before it. So
//! every two members meet, and their games are the later one's work. When it has done its part it
//! takes its team's place in the **lineup**, whose standings are the board. Nobody else loses theirs.

mod field;
mod games;
mod gauntlet;
mod lineup;
mod member;

pub use field::{Field, Ladder};
pub use member::Member;
