//! Submissions as they arrive: in folders and zips, at any depth, and among files that are
//! no part of them.
//!
//! A [`Node`] is a file or folder wherever it is kept, so everything else here is the same for
//! the disk, a zip and an upload. Nothing is ever unpacked to disk, and a file is inflated only
//! when it is read.

mod archive;
mod data;
mod junk;
mod maps;
mod node;
pub mod python_class;
mod script;
mod search;
mod strategy;

pub use data::is_text;
pub use junk::Junk;
pub use maps::{MAPS, is_maps_folder, map_files, maps_folders, stray_maps};
pub use node::Node;
pub use search::{count_candidates, is_metered_strategy_folder, is_strategy_folder, main_file};
pub use strategy::{read_plugin, read_strategy};
