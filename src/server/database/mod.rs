//! `server.sqlite`: the register, the uploads and the boards. A change is on the disk when its
//! function returns.

mod contest_row;
mod drafts;
mod file;
mod maps;
mod reading;
mod schema;
mod writing;

pub use contest_row::ContestRow;
pub use file::{Database, copy, copy_sqlite, damaged};
pub use writing::Change;
