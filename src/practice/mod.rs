//! Practice under a contest's rules: `check`, `compare`, `sweep` and `bench`. Nothing
//! here is stored.

mod arena;
pub mod bench;
pub mod check;
pub mod compare;
mod repeats;
mod sequential;
mod series;
pub mod sweep;

pub use arena::Arena;
pub use repeats::Repeats;
pub use sequential::Verdict;
pub use series::{PlayedTrial, Series};
