//! What a file's name says of the script in it.

use crate::api::Language;
use std::path::Path;

pub const MAIN_FILES: [&str; 3] = ["main.lua", "main.rhai", "main.wasm"];

impl Language {
    /// The language that a file's suffix names, in any case.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "lua" => Some(Self::Lua),
            "rhai" => Some(Self::Rhai),
            "wasm" | "wat" => Some(Self::Wasm),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

/// The parts of a name such as `bot.lua` or `MAIN.WASM`.
#[derive(Clone, Copy)]
pub struct ScriptName<'a> {
    pub stem: &'a str,
    pub language: Language,
    /// Whether an editor has added `.txt`, as in `bot.lua.txt`.
    pub saved_as_text: bool,
}

impl<'a> ScriptName<'a> {
    pub fn parse(file_name: &'a str) -> Option<Self> {
        let (name, saved_as_text) = match file_name.rsplit_once('.') {
            Some((name, suffix)) if suffix.eq_ignore_ascii_case("txt") => (name, true),
            _ => (file_name, false),
        };
        Some(Self {
            language: Language::of_path(Path::new(name))?,
            stem: name.rsplit_once('.')?.0,
            saved_as_text,
        })
    }

    pub fn is_main(&self) -> bool {
        self.stem.eq_ignore_ascii_case("main")
    }
}
