//! What version 0.1.0 took for a strategy. Its contests are checked by reading their entries again,
//! so it must never change.

use super::node::Node;
use super::search::{self, CandidateScript};
use super::strategy::{Reach, read_candidate};
use crate::api::{Language, Plugin};
use crate::error::Error;

/// A script with a plain suffix, or a folder with a main file at its top.
pub fn read_strategy(node: &Node) -> Result<Plugin, Error> {
    let children = node.children()?;
    let is_metered = Language::of_path(&node.path).is_some_and(|language| !language.is_timed());
    let (script, folder) = match search::usual_main_files(&children)[..] {
        [] if !node.is_folder() && is_metered => (node.clone(), None),
        // It looked for a module only under its name in small letters.
        [main] if !main.has_suffix("wasm") || node.path.join("main.wasm").exists() => {
            (main.clone(), Some(node.clone()))
        }
        _ => {
            return Err(Error::in_file(
                &node.path,
                "version 0.1.0 did not read this as a strategy",
            ));
        }
    };
    read_candidate(
        node.stem(),
        &CandidateScript { script, folder },
        Reach::WithJunk,
    )
}
