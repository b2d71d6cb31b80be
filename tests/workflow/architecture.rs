//! Holds the layout that docs/architecture.md describes.

use crate::support;
use std::path::{Path, PathBuf};

/// A module imports only from the rows before its own.
const ROWS: &[&[&str]] = &[
    &[
        "account",
        "error",
        "fault",
        "fuel",
        "number",
        "seed",
        "setting",
        "sorting_score",
        "sync",
        "text",
    ],
    &["api"],
    &["timing", "dynalab", "runtime", "catalog"],
    &["replay"],
    &["referee", "viewer"],
    &["race"],
    &["contest"],
    &["practice", "site"],
    &["server"],
    &["cli"],
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Each Rust file's top-level module, its path, and its code without comments.
fn sources() -> Vec<(String, PathBuf, String)> {
    let root = PathBuf::from(support::repo("src"));
    let source = |path: PathBuf| {
        let module = path
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .replace(".rs", "");
        let text = std::fs::read_to_string(&path).unwrap();
        (
            module,
            path,
            text.lines()
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    };
    let rust = files_under(&root)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|suffix| suffix == "rs"));
    rust.map(source)
        .filter(|(module, ..)| module != "lib" && module != "main")
        .collect()
}

fn row(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

/// The first name of each path after `crate::`, in braces or not.
fn imports(code: &str) -> Vec<&str> {
    let name = |path: &'_ str| {
        path.trim_start()
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(usize::MAX)
    };
    let lists = code
        .split("crate::")
        .skip(1)
        .map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap(),
            None => &rest[..name(rest)],
        });
    lists
        .flat_map(|list| list.split(','))
        .map(|path| path.trim().split("::").next().unwrap())
        .collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let mut checked = 0;
    for (module, path, code) in sources() {
        let own = row(&module).unwrap_or_else(|| panic!("{module} has no row"));
        for import in imports(&code)
            .into_iter()
            .filter(|import| *import != module)
        {
            // The library's own exports would be a way round.
            assert!(
                !import.starts_with(char::is_uppercase),
                "{path:?} imports {import} from the crate's root"
            );
            assert!(
                row(import).is_none_or(|other| other < own || other == 0),
                "{path:?} imports {import}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn each_concern_stays_in_its_modules() {
    let rules: [(&[&str], &[&str]); 3] = [
        (&["mlua::", "rhai::", "wasmtime::"], &["runtime"]),
        (&["println!(", "eprint!(", "anyhow::"], &["cli", "catalog"]),
        (
            &[
                "std::fs",
                "std::io",
                "Instant",
                "SystemTime",
                "std::env",
                "std::process",
            ],
            &[
                "runtime", "replay", "referee", "contest", "site", "server", "cli",
            ],
        ),
    ];
    for (module, path, code) in sources() {
        for (words, _) in rules
            .iter()
            .filter(|(_, allowed)| !allowed.contains(&module.as_str()))
        {
            assert_eq!(
                words.iter().find(|word| code.contains(*word)),
                None,
                "in {path:?}"
            );
        }
    }
}

/// The files of the same top-level module that a file imports from, as paths under `src` without
/// `.rs` or `/mod`.
fn files_imported(own: &str, code: &str, files: &[String]) -> Vec<String> {
    let parent = own.rsplit_once('/').map_or("", |(parent, _)| parent);
    let code = code.split("#[cfg(test)]").next().unwrap();
    let mut imported = Vec::new();
    for statement in code
        .split(';')
        .map(|statement| statement.split_whitespace().collect::<String>())
    {
        let Some(path) = statement
            .strip_prefix("use")
            .or(statement.strip_prefix("pubuse"))
        else {
            continue;
        };
        let path = path.replace("::", "/");
        let path = match (path.strip_prefix("crate/"), path.strip_prefix("super/")) {
            (Some(path), _) => path.to_owned(),
            (_, Some(path)) => format!("{parent}/{path}"),
            _ => format!("{own}/{path}"),
        };
        let (stem, list) = path.split_once('{').unwrap_or(("", &path));
        for item in list.split([',', '{', '}']).filter(|item| !item.is_empty()) {
            let item = format!("{stem}{item}/");
            let holders = files
                .iter()
                .filter(|file| item.starts_with(&format!("{file}/")));
            imported.extend(
                holders
                    .max_by_key(|file| file.len())
                    .filter(|file| *file != own)
                    .cloned(),
            );
        }
    }
    imported
}

#[test]
fn no_files_of_a_game_a_runtime_or_the_upper_rows_import_each_other_in_a_circle() {
    let root = support::repo("src/");
    let is_held = |(module, path, _): &(String, PathBuf, String)| {
        let is_in_a_runtime = module == "runtime" && !path.ends_with("runtime/mod.rs");
        is_in_a_runtime
            || ["timing", "dynalab"].contains(&module.as_str())
            || row(module) >= row("contest")
    };
    let name = |path: &Path| {
        path.to_str()
            .unwrap()
            .replace(&root, "")
            .replace('\\', "/")
            .replace("/mod.rs", "")
            .replace(".rs", "")
    };
    let sources: Vec<_> = sources()
        .into_iter()
        .filter(is_held)
        .map(|(_, path, code)| (name(&path), code))
        .collect();
    let files: Vec<_> = sources.iter().map(|(file, _)| file.clone()).collect();
    let mut left: Vec<_> = sources
        .iter()
        .map(|(file, code)| (file, files_imported(file, code, &files)))
        .collect();
    assert!(left.iter().map(|(_, imports)| imports.len()).sum::<usize>() > 150);
    // Files that import none of those left are taken away. What stays is in a circle,
    // or leads to one.
    loop {
        let before: Vec<_> = left.iter().map(|(file, _)| *file).collect();
        left.retain(|(_, imports)| imports.iter().any(|import| before.contains(&import)));
        if left.len() == before.len() {
            break;
        }
    }
    assert_eq!(left, []);
}

#[test]
fn only_the_formats_know_which_game_a_contest_is() {
    let signs = [
        "timing::",
        "dynalab::",
        "Replay::Timing",
        "Replay::Dynalab",
        "\"timing\"",
        "\"dynalab\"",
        // These name one game's roles, or tell the games apart by counting them.
        ".runner",
        "\"runner\"",
        "\"walker\"",
        "player.keeper",
        "roles.len() >",
        "roles.len() ==",
        "split('+')",
        "match_indices('+')",
    ];
    for (module, path, code) in sources() {
        let is_format = path.iter().any(|part| part == "formats");
        if row(&module) >= row("contest") && module != "cli" && !is_format {
            let code = code.split("#[cfg(test)]").next().unwrap();
            assert_eq!(
                signs.iter().find(|sign| code.contains(*sign)),
                None,
                "in {path:?}"
            );
        }
    }
}
