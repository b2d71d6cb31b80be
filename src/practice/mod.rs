//! Practice under a contest's rules: `check`, `compare`, `sweep` and `bench`. Nothing
//! here is stored.

mod arena;
pub mod bench;
pub mod check;
pub mod compare;
mod sequential;
pub mod sweep;

pub use arena::Arena;
pub use sequential::Verdict;
