//! `minos new`

use super::api::{self, Game, Lang};
use super::terminal::{self, BOLD, GOOD, Status};
use crate::referee::{builtin, files};
use crate::text;
use anyhow::{Result, ensure};

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos new mine
  minos new mine --game dynalab --lang rust
  minos new mine --no-help";

/// Start a strategy: a folder with a working example, its bindings and its editor settings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// The game that it plays
    #[arg(long, default_value = "timing", value_parser = Game::playable())]
    game: Game,
    /// The language to write it in
    #[arg(long, default_value = "lua")]
    lang: Lang,
    /// Start from an example that calls no helper, for a contest that turns them off
    #[arg(long)]
    no_help: bool,
}

/// What a language's folder holds.
struct Kit {
    /// The file to edit, and the example for each game.
    source: (&'static str, [&'static str; 2]),
    /// For each game, an example that calls no helper.
    unaided: [&'static str; 2],
    bindings: &'static str,
    others: &'static [(&'static str, &'static str)],
}

macro_rules! kit {
    ($folder:literal $suffix:literal, $source:literal, $bindings:literal, $($name:literal = $stored:literal),*) => {
        Kit {
            source: ($source, [kit!(@ $folder, "timing.", $suffix), kit!(@ $folder, "dynalab.", $suffix)]),
            unaided: [kit!(@ $folder, "timing_no_help.", $suffix), kit!(@ $folder, "dynalab_no_help.", $suffix)],
            bindings: $bindings,
            others: &[$(($name, kit!(@ $folder, $stored))),*],
        }
    };
    (@ $folder:literal, $($part:literal),+) => { include_str!(concat!("../../scripts/kits/", $folder, "/", $($part),+)) };
}

/// Definitions go in a hidden folder, which is not part of the strategy.
fn kit(lang: Lang) -> Kit {
    match lang {
        Lang::Lua => {
            kit!("lua" "lua", "main.lua", ".minos/minos.lua", ".luarc.json" = "luarc.json")
        }
        Lang::Rhai => {
            kit!("rhai" "rhai", "main.rhai", ".minos/minos.d.rhai", "Rhai.toml" = "Rhai.toml")
        }
        Lang::Python => kit!("python" "py", "main.py", "minos.pyi",),
        Lang::Rust => {
            kit!("rust" "rs", "src/lib.rs", "src/minos.rs", "Cargo.toml" = "manifest.toml", "build.sh" = "build.sh")
        }
        Lang::C => {
            kit!("c" "c", "main.c", "minos.h", "compile_flags.txt" = "compile_flags.txt", "build.sh" = "build.sh")
        }
        Lang::Assemblyscript => kit!(
            "assemblyscript" "ts", "main.ts", "minos.ts",
            "package.json" = "package.json", "tsconfig.json" = "tsconfig.json", "build.sh" = "build.sh"
        ),
    }
}

pub fn run(
    Args {
        name,
        game,
        lang,
        no_help,
    }: Args,
) -> Result<Status> {
    let is_free =
        fs::read_dir(&name).map_or(!name.exists(), |mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} exists already, and nothing is ever overwritten; choose another name",
        name.display()
    );
    let Kit {
        source: (source, examples),
        unaided,
        bindings,
        others,
    } = kit(lang);
    let examples = if no_help { unaided } else { examples };
    // In the repository both games' bindings share a folder, under longer names.
    let example = examples[usize::from(game == Game::Dynalab)]
        .lines()
        .filter(|line| !line.starts_with("#[path"));
    let example = example.map(|line| {
        line.replace("minos_timing", "minos")
            .replace("minos_dynalab", "minos")
            + "\n"
    });
    let generated = [
        (source, example.collect()),
        (bindings, api::bindings(game, lang)),
    ];
    for (file, content) in generated.into_iter().chain(
        others
            .iter()
            .map(|&(file, content)| (file, content.to_owned())),
    ) {
        let path = name.join(file);
        let written = fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| File::create_new(&path)?.write_all(content.as_bytes()));
        written.map_err(|error| files::io_error(&path, &error))?;
    }

    if name
        .to_str()
        .is_some_and(|name| builtin::plugin(name).is_some())
    {
        terminal::warn(&format!(
            "in this folder, `{}` now means yours and not the built-in",
            name.display()
        ));
    }
    let word = |path: PathBuf| text::one_line(&text::shell_word(&path.to_string_lossy()));
    let (folder, source) = (word(name.clone()), word(name.join(source)));
    say!("{GOOD}Made {folder}{GOOD:#}. Edit {BOLD}{source}{BOLD:#}, and try:\n");
    if others.iter().any(|&(file, _)| file == "build.sh") {
        say!("  sh {}", word(name.join("build.sh")));
    }
    let (play, rules) = if game == Game::Timing {
        (format!("run {folder}"), "")
    } else {
        (format!("duel {folder} sleuth+rain"), " --preset deduction")
    };
    let rules = format!("{rules}{}", if no_help { " --no-help" } else { "" });
    say!(
        "  minos {play}{rules} --view\n  minos {play}{rules} --watch\n  minos check {folder}{rules}"
    );
    if lang == Lang::Rhai {
        say!(
            "\nRhai takes 15 or more times as long as Lua for the same work, so a contest takes longer to play it.\n`minos check` says how long."
        );
    }
    Ok(Status::Done)
}
