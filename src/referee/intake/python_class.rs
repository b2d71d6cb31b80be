//! `FILE.py:CLASS`, which names the class to play in a file that was written for the
//! course's simulator.

use crate::api::{Language, Plugin};
use std::path::Path;

/// The file and the class, if that is what this names.
pub fn split(spec: &Path) -> Option<(&Path, &str)> {
    let (file, class) = spec.to_str()?.rsplit_once(':')?;
    let is_name = !class.is_empty()
        && class
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_python = Language::of_path(Path::new(file)) == Some(Language::Python);
    (is_name && is_python && !spec.exists()).then_some((Path::new(file), class))
}

/// The choice becomes a last line of the source, so that it counts in the hash and goes wherever
/// the source goes.
pub fn choose(plugin: &Plugin, class: &str) -> Plugin {
    let source = format!("{}\nPLAYER_CLASS = \"{class}\"\n", plugin.main_source());
    let files = vec![(Language::Python.main_file().to_owned(), source.into_bytes())];
    let name = if class == "Player" {
        plugin.name()
    } else {
        class
    };
    Plugin::new(name, &plugin.origin, Language::Python, files)
}
