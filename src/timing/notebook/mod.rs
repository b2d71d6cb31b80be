//! A notebook of all that the drone has reported, and routes over it.
//!
//! The notebook is written only when it is read, by looking again from each place on the
//! walker's trail. So a strategy that never opens it costs no time, and it can know nothing
//! that was not seen.

mod doors;
mod route;

pub use doors::{Notebook, Reports};
pub use route::Search;
