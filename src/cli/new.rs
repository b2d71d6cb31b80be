//! `minos new`

use super::api::{self, Game, Lang};
use super::terminal::{self, BOLD, GOOD, Status};
use crate::catalog;
use crate::referee::{builtin, files};
use crate::text;
use anyhow::{Result, bail, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  minos new mine
  minos new mine --game dynalab --lang rust
  minos new mine --no-help
  minos new mine/maps/river --map";

/// Start a strategy or a map: a folder with a working example, its bindings and its editor settings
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
    /// Start a map script for the Timing maze, in Lua or Rhai
    #[arg(long, conflicts_with_all = ["game", "no_help"])]
    map: bool,
}

/// What a language's folder holds.
struct Kit {
    /// The file to edit.
    source: &'static str,
    examples: Examples,
    /// The file that declares the host's functions.
    bindings: &'static str,
    /// The name and content of each further file.
    others: &'static [(&'static str, &'static str)],
}

struct Examples {
    timing: &'static str,
    dynalab: &'static str,
    timing_no_help: &'static str,
    dynalab_no_help: &'static str,
}

/// The text of a file under `scripts/kits`, whose path is given in pieces.
macro_rules! kit_file {
    ($($piece:literal),+) => { include_str!(concat!("../../scripts/kits/", $($piece),+)) };
}

macro_rules! examples {
    ($folder:literal, $suffix:literal) => {
        Examples {
            timing: kit_file!($folder, "/timing.", $suffix),
            dynalab: kit_file!($folder, "/dynalab.", $suffix),
            timing_no_help: kit_file!($folder, "/timing_no_help.", $suffix),
            dynalab_no_help: kit_file!($folder, "/dynalab_no_help.", $suffix),
        }
    };
}

/// Lua's and Rhai's definitions go in a hidden folder, so that they are no part of the strategy.
fn kit(lang: Lang) -> Kit {
    match lang {
        Lang::Lua => Kit {
            source: "main.lua",
            examples: examples!("lua", "lua"),
            bindings: ".minos/minos.lua",
            others: &[(".luarc.json", kit_file!("lua/luarc.json"))],
        },
        Lang::Rhai => Kit {
            source: "main.rhai",
            examples: examples!("rhai", "rhai"),
            bindings: ".minos/minos.d.rhai",
            others: &[("Rhai.toml", kit_file!("rhai/Rhai.toml"))],
        },
        Lang::Python => Kit {
            source: "main.py",
            examples: examples!("python", "py"),
            bindings: "minos.pyi",
            others: &[],
        },
        Lang::Rust => Kit {
            source: "src/lib.rs",
            examples: examples!("rust", "rs"),
            bindings: "src/minos.rs",
            others: &[
                ("Cargo.toml", kit_file!("rust/manifest.toml")),
                ("build.sh", kit_file!("rust/build.sh")),
            ],
        },
        Lang::C => Kit {
            source: "main.c",
            examples: examples!("c", "c"),
            bindings: "minos.h",
            others: &[
                ("compile_flags.txt", kit_file!("c/compile_flags.txt")),
                ("build.sh", kit_file!("c/build.sh")),
            ],
        },
        Lang::Assemblyscript => Kit {
            source: "main.ts",
            examples: examples!("assemblyscript", "ts"),
            bindings: "minos.ts",
            others: &[
                ("package.json", kit_file!("assemblyscript/package.json")),
                ("tsconfig.json", kit_file!("assemblyscript/tsconfig.json")),
                ("build.sh", kit_file!("assemblyscript/build.sh")),
            ],
        },
    }
}

pub fn run(
    Args {
        name,
        game,
        lang,
        no_help,
        map,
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
        source,
        examples,
        bindings,
        others,
    } = kit(lang);
    let game = if map { Game::Designer } else { game };
    let example = match (game == Game::Dynalab, no_help) {
        _ if map && lang == Lang::Lua => kit_file!("lua/designer.lua"),
        _ if map && lang == Lang::Rhai => kit_file!("rhai/designer.rhai"),
        _ if map => bail!(
            "--map starts a script in Lua or Rhai; for another language, `minos api --game designer` gives the bindings"
        ),
        (false, false) => examples.timing,
        (false, true) => examples.timing_no_help,
        (true, false) => examples.dynalab,
        (true, true) => examples.dynalab_no_help,
    };
    let generated = [
        (source, catalog::as_handed_out(example)),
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
    let folder = word(name.clone());
    let source = word(name.join(source));
    say!("{GOOD}Made {folder}{GOOD:#}. Edit {BOLD}{source}{BOLD:#}, and try:\n");
    if others.iter().any(|&(file, _)| file == "build.sh") {
        say!("  sh {}", word(name.join("build.sh")));
    }
    if map {
        say!(
            "  minos map draw {folder} -o map.png\n  minos map check {folder} --param kind=difficult --rate"
        );
        say!("  minos run explorer --maze {folder} --view");
        return Ok(Status::Done);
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
            "\nRhai takes 15 or more times as long as Lua for the same work, so a contest takes \
             longer to play it.\n`minos check` says how long."
        );
    }
    Ok(Status::Done)
}
