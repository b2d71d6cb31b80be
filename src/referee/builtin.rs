//! The strategies and maps that are built into the binary. Each is an ordinary file under
//! `scripts/` or `maps/`.

use crate::api::{Language, Plugin};
use crate::setting::read::shown_as_in_files;
use serde::Serialize;
use std::path::Path;

/// How hard it is for a person to find a keeper's rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Plain,
    Medium,
    Hard,
    /// There is no rule to find.
    Noise,
}

shown_as_in_files!(Grade);

impl Grade {
    pub const WITH_A_RULE: [Self; 3] = [Self::Plain, Self::Medium, Self::Hard];
}

pub struct BuiltIn {
    pub name: &'static str,
    /// `walker`, `runner`, `keeper` or `map`.
    pub kind: &'static str,
    /// Only keepers have one.
    pub grade: Option<Grade>,
    pub path: &'static str,
    /// One sentence, without its full stop. A keeper's states its rule.
    pub summary: &'static str,
    pub bytes: &'static [u8],
    /// The paths and text of a Lua folder's other files, each after those that it requires.
    pub modules: &'static [(&'static str, &'static str)],
}

macro_rules! built_in {
    (@grade) => { None };
    (@grade $grade:ident) => { Some(Grade::$grade) };
    ($($name:literal $kind:ident $(($grade:ident))? $path:literal $summary:literal $([$($module:literal)*])?)*) => {
        &[$(BuiltIn {
            name: $name,
            kind: stringify!($kind),
            grade: built_in!(@grade $($grade)?),
            path: $path,
            summary: $summary,
            bytes: include_bytes!(concat!("../../", $path)),
            modules: &[$($(($module, include_str!(concat!("../../", $module)))),*)?],
        }),*]
    };
}

pub const PLUGINS: &[BuiltIn] = built_in! {
    "greedy" walker "scripts/timing/greedy.lua" "Heads for the target, and avoids cells it has worn out"
    "explorer" walker "scripts/timing/explorer.lua" "Explores, then routes, with the helpers"
    "champion" walker "scripts/timing/champion.wasm" "The standard to beat: Rust, with no helpers"
    "naive" runner "scripts/dynalab/naive.wat" "Takes today's shortest path"
    "odds" runner "scripts/dynalab/odds.rhai" "Takes the route that has been open most often"
    "sleuth" runner "scripts/dynalab/sleuth/main.lua" "Infers the keeper's rule, and walks the next grid" [
        "scripts/dynalab/sleuth/geometry.lua" "scripts/dynalab/sleuth/paths.lua" "scripts/dynalab/sleuth/clues.lua"
        "scripts/dynalab/sleuth/belief.lua" "scripts/dynalab/sleuth/suspects.lua" "scripts/dynalab/sleuth/laws.lua"
        "scripts/dynalab/sleuth/series.lua" "scripts/dynalab/sleuth/clocks.lua" "scripts/dynalab/sleuth/panel.lua"
        "scripts/dynalab/sleuth/plan.lua"
    ]
    "switch" keeper(Plain) "scripts/dynalab/switch.wat"
        "Every wall opens, and every open cell becomes a wall"
    "rain" keeper(Plain) "scripts/dynalab/rain.lua"
        "Everything falls one row, and the bottom row comes back at the top"
    "rows" keeper(Plain) "scripts/dynalab/rows.rhai"
        "Even rows slide one cell right and odd rows one cell left, wrapping round"
    "spin" keeper(Plain) "scripts/dynalab/spin.lua"
        "The whole grid makes a quarter turn clockwise"
    "rings" keeper(Medium) "scripts/dynalab/rings.lua"
        "Each square ring turns by two cells, the outermost clockwise and the next against it"
    "gates" keeper(Medium) "scripts/dynalab/gates.rhai"
        "Each barrier has two or three gates, which take turns to open"
    "pong" keeper(Medium) "scripts/dynalab/pong.lua"
        "The gap in each barrier moves one cell, and bounces at the ends"
    "relay" keeper(Medium) "scripts/dynalab/relay.lua"
        "The barriers take turns, from the top, to move their gap one cell right, wrapping round"
    "blocker" keeper(Medium) "scripts/dynalab/blocker.lua"
        "A wall goes up at the first cell of the runner's shortest way that has a way round"
    "blinkers" keeper(Hard) "scripts/dynalab/blinkers.lua"
        "The diagonals switch on every turn, every second turn and every third turn, in rotation"
    "xor" keeper(Hard) "scripts/dynalab/xor.lua"
        "A cell becomes a wall if just one of the cells to its left and above it was, wrapping \
         round"
    "life" keeper(Hard) "scripts/dynalab/life.lua"
        "An open cell beside one to three walls becomes a wall, and a wall lasts only beside two"
    "riffle" keeper(Hard) "scripts/dynalab/riffle.lua"
        "The columns are shuffled like cards: the left half is interleaved with the right"
    "learner" keeper(Hard) "scripts/dynalab/learner.rhai"
        "One wall moves to two steps ahead of the runner, along the directions that it has used \
         most"
    "dice" keeper(Noise) "scripts/dynalab/dice.lua"
        "The gaps jump at random, so there is no rule to find and skill counts for nothing"
};

pub const MAPS: &[BuiltIn] = built_in! {
    "easy" map "maps/easy.json" "A fast lane that needs timing"
    "medium" map "maps/medium.json" "A lure into a dead end"
    "difficult" map "maps/difficult.json" "Moats of coprime doors"
};

pub fn plugin(name: &str) -> Option<Plugin> {
    let found = PLUGINS.iter().find(|each| each.name == name)?;
    let language = Language::of_path(Path::new(found.path))?;
    let modules = found
        .modules
        .iter()
        .map(|&(path, text)| (file_name(path).to_owned(), text.into()));
    let files = modules.chain([(language.main_file().into(), found.bytes.into())]);
    Some(Plugin::new(name, found.path, language, files.collect()))
}

/// The built-in keeper that a plugin is, if any. A user's own file may have the same name, so the
/// content decides.
pub fn graded_keeper(keeper: &Plugin) -> Option<&'static BuiltIn> {
    let is_same =
        |each: &&BuiltIn| plugin(each.name).is_some_and(|own| own.id.hash == keeper.id.hash);
    PLUGINS
        .iter()
        .filter(|each| each.grade.is_some())
        .find(is_same)
}

impl BuiltIn {
    /// Its source as one file that runs, or `None` if it is compiled.
    pub fn source(&self) -> Option<String> {
        let main = str::from_utf8(self.bytes).ok()?;
        if self.modules.is_empty() {
            return Some(main.to_owned());
        }
        let module = |&(path, text): &(&str, &str)| {
            format!(
                "modules.{} = (function()\n{text}end)()\n\n",
                file_name(path).trim_end_matches(".lua")
            )
        };
        let modules: String = self.modules.iter().map(module).collect();
        Some(format!(
            "local modules = {{}}\nlocal function require(name) return modules[name] end\n\n{modules}{main}"
        ))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn map(name: &str) -> Option<&'static [u8]> {
    MAPS.iter()
        .find(|each| each.name == name)
        .map(|found| found.bytes)
}
