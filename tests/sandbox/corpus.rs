//! The runaway and slow scripts, as games to play. The sandbox's tests pin how each ends, and a
//! benchmark times them.
//!
//! A `.lua` or `.rhai` file in `tests/runaway` is a body, which prepares and then runs away on its
//! last line. A `.wat` file is a module. A comment on the first line holds extra flags. In `slow`
//! beside this file, each is a whole plugin that plays on, and that comment is its command.
#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use crate::support::{Folder, repo};
use serde_json::Value;
use std::path::Path;

/// A body prints this once it has prepared.
pub const READY: &str = "ready to run away";

const IDLE_PLAYER: &str = r#"(module (func (export "step")) (func (export "transform")))"#;

pub struct Game {
    pub name: String,
    pub folder: Folder,
    /// The arguments of `minos`.
    pub arguments: String,
}

impl Game {
    /// `lua`, `rhai` or `wat`.
    pub fn suffix(&self) -> &str {
        self.name.rsplit('.').next().unwrap()
    }
}

/// The name and text of each script in a folder, in order.
fn scripts(folder: &str, suffixes: &[&str]) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(repo(folder)).unwrap();
    let is_wanted = |path: &Path| {
        suffixes
            .iter()
            .any(|suffix| path.extension() == Some(suffix.as_ref()))
    };
    let mut paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| is_wanted(path))
        .collect();
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        (name.to_owned(), std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}

/// The comment on the first line, if there is one, and the rest.
fn split_heading(text: &str) -> (&str, &str) {
    let comment = ["-- ", "// ", ";; "]
        .iter()
        .find_map(|start| text.strip_prefix(start));
    comment
        .and_then(|rest| rest.split_once('\n'))
        .unwrap_or(("", text))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    InStep,
    AtTopLevel,
    /// In `step`, without the last line.
    OnlyPreparing,
}

/// The runaway scripts of one language, each on a small map with these flags.
pub fn runaways(suffix: &str, placing: Placing, flags: &str) -> Vec<Game> {
    let game = |(name, text): (String, String)| {
        let (own_flags, body) = split_heading(&text);
        let folder = Folder::new();
        folder.write(&name, walker(suffix, body, placing));
        Game {
            arguments: format!("run {name} --size 30x30 {flags} {own_flags} --json"),
            name,
            folder,
        }
    };
    scripts("tests/runaway", &[suffix])
        .into_iter()
        .map(game)
        .collect()
}

pub fn walker(suffix: &str, body: &str, placing: Placing) -> String {
    // Rhai's functions cannot nest, so one on the first line stays outside `step`.
    let (function, rest) = body
        .split_once('\n')
        .filter(|_| body.starts_with("fn "))
        .unwrap_or(("", body));
    let (preparation, last_line) = rest.trim_end().rsplit_once('\n').unwrap_or(("", rest));
    let last_line = if placing == Placing::OnlyPreparing {
        ""
    } else {
        last_line
    };
    let lines = format!("{preparation}\nprint(\"{READY}\");\n{last_line}\n");
    match (suffix, placing) {
        ("lua", Placing::AtTopLevel) => format!("function step() return WAIT end {lines}"),
        ("lua", _) => format!("function step() do {lines} end return WAIT end"),
        ("rhai", Placing::AtTopLevel) => format!("{function} fn step() {{ WAIT }} {lines}"),
        ("rhai", _) => format!("{function} fn step() {{ {{ {lines} }} WAIT }}"),
        (_, Placing::OnlyPreparing) => {
            r#"(module (func (export "step") (result i32) i32.const -1))"#.to_owned()
        }
        _ => body.to_owned(),
    }
}

/// The plugins that stay inside their budgets, but would be slow if something were not priced.
pub fn slow_games() -> Vec<Game> {
    let stored = scripts("tests/sandbox/slow", &["lua", "rhai", "wat"]);
    let stored = stored
        .into_iter()
        .map(|(name, text)| (name, text, String::new()));
    let game = |(name, text, module): (String, String, String)| {
        let folder = Folder::new();
        let suffix = name.rsplit('.').next().unwrap();
        // A folder holds no wasm as text.
        let plugin = if suffix == "wat" {
            folder.write(&name, &text);
            &name
        } else {
            folder.write(&format!("slow/main.{suffix}"), &text);
            folder.write(&format!("slow/module.{suffix}"), module);
            "slow"
        };
        folder.write("idle.wat", IDLE_PLAYER);
        let arguments = format!("{} --json", split_heading(&text).0.replace("FILE", plugin));
        Game {
            name,
            folder,
            arguments,
        }
    };
    stored.chain(large_plugins()).map(game).collect()
}

/// Those that are too large to store: a name, a main file and a module.
fn large_plugins() -> Vec<(String, String, String)> {
    const AS_KEEPER: &str = "duel idle.wat+FILE idle.wat --keeper-may none --max-turns 200";
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let comments = "-- Nothing but a long comment, over and over.\n".repeat(22_000);
    let keeper_with = |parts: String| {
        format!(";; {AS_KEEPER}\n(module {parts} (func $idle (export \"transform\")))")
    };
    let segments = numbered(5000, |at| {
        format!("(data (i32.const {}) \"a\")", at * 12_000)
    });
    let functions = numbered(1900, |number| format!("fn function_{number}() {{}}\n"));
    let variables = numbered(900, |number| format!("let variable_{number:03};"));
    let locals = numbered(2000, |local| {
        format!("(local.set {} (i64.load (i32.const 0)))", local + 1)
    });
    let uses = numbered(2000, |local| {
        format!("(i64.store (i32.const {local}) (local.get {}))", local + 1)
    });
    let plugins = [
        ("fresh_comments.lua", format!("-- {AS_KEEPER}\n{comments}function transform() end"), String::new()),
        (
            "failing_module.lua",
            "-- run FILE --max-turns 20\nfunction step() for _ = 1, 10 do pcall(require, 'module') end return WAIT end".into(),
            format!("{comments}error()"),
        ),
        ("fresh_segments.wat", keeper_with(format!("(memory 1000) {segments}")), String::new()),
        ("fresh_elements.wat", keeper_with(format!("(elem func {})", "$idle ".repeat(20_000))), String::new()),
        ("fresh_globals.wat", keeper_with("(global funcref (ref.func $idle))".repeat(5000)), String::new()),
        (
            "fresh_module.rhai",
            format!("// {AS_KEEPER}\nimport \"module\" as other; fn transform() {{}}"),
            functions.clone(),
        ),
        (
            "name_among_many.rhai",
            format!(
                "// run FILE --max-turns 10\n{functions}\
                 fn step() {{ {variables} for i in 0..5000 {{ try {{ variable_999; }} catch {{}} }} WAIT }}"
            ),
            String::new(),
        ),
        (
            "many_locals.wat",
            format!(
                ";; run FILE --max-turns 10\n(module (memory 1)
                   (func $wide (param i32) (local {}) (if (local.get 0) (then {locals})) (if (i32.load (i32.const 0)) (then {uses})))
                   (func (export \"step\") (result i32) (local $round i32)
                     (loop (call $wide (i32.const 0))
                       (br_if 0 (i32.lt_u (local.tee $round (i32.add (local.get $round) (i32.const 1))) (i32.const 50000))))
                     (i32.const -1)))",
                "i64 ".repeat(2000)
            ),
            String::new(),
        ),
    ];
    plugins
        .map(|(name, main, module)| (name.to_owned(), main, module))
        .into()
}

/// The part of a result that tells of the script: the game, or a duel's two labyrinths.
pub fn games_in(result: &Value) -> &[Value] {
    result["labyrinths"]
        .as_array()
        .map_or(std::slice::from_ref(result), Vec::as_slice)
}

/// All the fuel that a result's roles spent.
pub fn fuel_in(result: &Value) -> u64 {
    let roles = games_in(result).iter().flat_map(|game| {
        [
            &game["fuel"],
            &game["fuel"]["runner"],
            &game["fuel"]["keeper"],
        ]
    });
    roles
        .flat_map(|role| [&role["setup"], &role["steps"]])
        .filter_map(Value::as_u64)
        .sum()
}

/// The fault that ended a result's script, if one did.
pub fn fault_in(result: &Value) -> Option<&Value> {
    games_in(result)
        .iter()
        .map(|game| &game["fault"])
        .find(|fault| !fault.is_null())
}
