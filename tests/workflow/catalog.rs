//! The generated reference and bindings: fresh, and usable in all five languages.

use crate::journey::build;
use crate::support::{Folder, needs, repo};

/// Each game, and how to play `mine` in it for a turn.
const GAMES: [(&str, &str); 2] = [
    ("timing", "run mine --size 3x3 --max-turns 1"),
    ("dynalab", "duel mine+rows naive+rows --max-turns 1"),
];

/// `MINOS_BLESS=1` rewrites the copies.
#[test]
fn the_committed_copies_are_fresh() {
    let mut copies = vec![("docs/api.md".to_owned(), "api".to_owned())];
    for (game, _) in GAMES {
        for (lang, suffix) in [
            ("lua", "lua"),
            ("rhai", "d.rhai"),
            ("rust", "rs"),
            ("c", "h"),
            ("assemblyscript", "ts"),
            ("python", "pyi"),
        ] {
            copies.push((
                format!("scripts/kits/{lang}/minos_{game}.{suffix}"),
                format!("api --game {game} --lang {lang}"),
            ));
        }
    }
    for (file, command) in copies {
        let fresh = Folder::new().minos(&command).stdout;
        if std::env::var_os("MINOS_BLESS").is_some() {
            std::fs::write(repo(&file), &fresh).unwrap();
        }
        assert!(
            std::fs::read_to_string(repo(&file)).unwrap() == fresh,
            "stale: minos {command} > {file}"
        );
    }
}

/// The game's constants, and a call of each of its functions with arguments of the right types.
fn names(game: &str, buffer: &str) -> (Vec<String>, Vec<String>) {
    let mut constants = Vec::new();
    let mut calls = Vec::new();
    let mut arguments = Vec::new();
    for line in Folder::new()
        .minos(&format!("api --game {game} --lang lua"))
        .stdout
        .lines()
    {
        match line.split([' ', '(']).collect::<Vec<_>>()[..] {
            ["---@param", _, "integer"] => arguments.push("1"),
            ["---@param", _, "boolean"] => arguments.push("true"),
            ["---@param", _, "number" | "T"] => arguments.push("1.0"),
            ["---@param", ..] => arguments.push("\"a\""),
            ["---@return", "integer[]"] => arguments.push(buffer),
            ["function", name, ..] => calls.push(format!(
                "{name}({})",
                std::mem::take(&mut arguments).join(", ")
            )),
            [name, "=", _] => constants.push(name.to_owned()),
            _ => {}
        }
    }
    assert!(constants.len() >= 4 && calls.len() > 40);
    (constants, calls)
}

#[test]
fn every_name_can_be_used_in_lua_and_rhai() {
    for (game, play) in GAMES {
        let (constants, calls) = names(game, "");
        for name in constants
            .iter()
            .map(|name| format!("gcd({name}, 1)"))
            .chain(calls)
        {
            for (file, source) in [
                ("lua", format!("function step() {name} return -1 end")),
                ("rhai", format!("fn step() {{ {name}; -1 }}")),
            ] {
                let ran = Folder::new()
                    .write(&format!("mine/main.{file}"), source)
                    .minos(play);
                // The host's refusals show that the name reached it.
                let is_refusal = [
                    "error[forbidden]",
                    "has not been seen",
                    "is empty",
                    "`ago`",
                    "no data file",
                ]
                .iter()
                .any(|words| ran.stderr.contains(words));
                assert!(ran.status == 0 || is_refusal, "{name}: {}", ran.stderr);
            }
        }
    }
}

/// The calls are never made, but must compile, and link with the right types.
#[test]
#[ignore = "needs MINOS_WASM_TOOLCHAINS"]
fn every_name_can_be_used_in_the_wasm_languages() {
    let toolchains = needs("MINOS_WASM_TOOLCHAINS");
    let languages = [
        (
            ["rust", "src/lib.rs", "", "", "&mut Vec::new()"],
            "#[macro_use] mod minos; use minos::*;
             #[unsafe(no_mangle)] extern \"C\" fn step() -> i32 { if fuel_left() < 0 { USES } -1 }",
        ),
        (
            ["c", "main.c", "MINOS_", "minos_", "0, 0"],
            "#include \"minos.h\"\nMINOS_EXPORT(step) int step(void) { if (minos_fuel_left() < 0) { USES } return -1; }",
        ),
        (
            [
                "assemblyscript",
                "main.ts",
                "minos.",
                "minos.",
                "new Uint8Array(1)",
            ],
            "import * as minos from \"./minos\"; export function step(): i32 { if (minos.fuel_left() < 0) { USES } return -1; }",
        ),
    ];
    for ([lang, file, constant_prefix, prefix, buffer], source) in languages {
        for (game, play) in GAMES {
            let (folder, (constants, calls)) = (Folder::new(), names(game, buffer));
            let constants = constants
                .iter()
                .map(|name| format!("random({constant_prefix}{name})"));
            let uses: String = constants
                .chain(calls)
                .filter(|call| !call.starts_with("read_data"))
                .map(|call| format!("{prefix}{call};\n"))
                .collect();
            folder
                .minos(&format!("new mine --game {game} --lang {lang}"))
                .expect(0, &[]);
            build(
                folder.write(&format!("mine/{file}"), source.replace("USES", &uses)),
                &toolchains,
            );
            folder.minos(play).expect(0, &[]);
        }
    }
}
