//! A new user's steps, from an empty folder.

use crate::support::{Folder, Ran, needs};

/// Each game, how to play a strategy `mine` in it, and what a sound game prints.
const GAMES: [(&str, &str, &str); 2] = [
    ("timing", "run mine --size 30x30", "reached the target"),
    ("dynalab", "duel mine naive+rows", "mine"),
];

fn journey(lang: &str) {
    for (game, play, sound) in GAMES {
        let folder = Folder::new();
        let main = format!("mine/main.{lang}");
        folder
            .minos(&format!("new mine --game {game} --lang {lang}"))
            .expect(0, &[&main, "minos check mine"]);
        folder.minos("check mine").expect(0, &[]);
        folder
            .minos(&format!("{play} --replay game.minos"))
            .expect(0, &[sound]);

        // The edit makes it hopeless, so that the comparison has one right answer.
        let first = folder.read(&main);
        let edited = first
            .replace("plan_move()", "WAIT")
            .replace("route_shortest(position(), ", "distance(position(), ");
        assert_ne!(first, edited);
        folder.write(&format!("edited.{lang}"), edited);
        let compared = folder.json(&format!("compare edited.{lang} mine"));
        assert_eq!(compared["verdict"], "better", "{compared}");

        folder
            .minos(&format!("tournament mine edited.{lang} --out results"))
            .expect(0, &["mine", "edited"]);
        let standings = folder.read("results/standings.csv");
        assert!(
            standings.lines().nth(1).unwrap().contains("mine"),
            "{standings}"
        );
        folder.minos("view game.minos -o game.html").expect(0, &[]);
        assert!(
            folder
                .read("game.html")
                .contains("application/x-minos-replay")
        );
    }
}

#[test]
fn a_new_dynalab_player_is_pointed_to_deduction_by_commands_that_work() {
    let folder = Folder::new();
    let advice = folder.minos("new mine --game dynalab").stdout;
    let commands: Vec<_> = advice
        .lines()
        .filter_map(|line| line.strip_prefix("  minos "))
        .collect();
    assert_eq!(commands.len(), 3, "{advice}");
    for command in commands {
        assert!(command.contains("--preset deduction"), "{command}");
        let once = command.replace(" --view", "").replace(" --watch", "");
        folder.minos(&once).expect(0, &["mine"]);
    }
}

#[test]
fn in_lua() {
    journey("lua");
}

#[test]
fn in_rhai() {
    journey("rhai");
}

/// Runs the build command of the strategy `mine`. `toolchains` goes before the `PATH`.
pub fn build(folder: &Folder, toolchains: &str) {
    let path = format!("{toolchains}:{}", std::env::var("PATH").unwrap());
    let mut command = folder.program("sh");
    let built = Ran::from(
        command
            .arg("mine/build.sh")
            .env("PATH", path)
            .env_remove("RUSTC"),
    );
    assert!(
        !built.expect(0, &[]).stderr.contains("warning"),
        "{}",
        built.stderr
    );
}

/// Makes, builds and plays the starter that calls no helper, in both games.
fn plays_without_helpers(lang: &str, build: impl Fn(&Folder)) {
    for (game, play, sound) in [
        ("timing", "run mine --size 30x30 -r 8", "reached the target"),
        (
            "dynalab",
            "duel mine+still.lua naive+still.lua --dimensions 3 --size 5",
            "mine",
        ),
    ] {
        let folder = Folder::new();
        folder
            .write(
                "still.lua",
                "function initiate() set_wall_on(1) end function transform() end",
            )
            .minos(&format!("new mine --game {game} --lang {lang} --no-help"))
            .expect(0, &["--no-help --view"]);
        build(&folder);
        let ran = folder.minos(&format!("{play} --no-help"));
        ran.expect(0, &[sound]);
        if game == "dynalab" {
            assert_eq!(
                folder.json(&format!("{play} --no-help"))["labyrinths"][0]["outcome"],
                "escaped"
            );
            folder
                .minos("duel mine naive+rain --preset hardcore --max-turns 3")
                .expect(0, &[]);
        }
    }
}

#[test]
fn the_script_starters_play_without_helpers() {
    plays_without_helpers("lua", |_| ());
    plays_without_helpers("rhai", |_| ());
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_python_starters_play_without_helpers() {
    plays_without_helpers("python", |_| ());
}

#[test]
#[ignore = "needs MINOS_WASM_TOOLCHAINS"]
fn the_wasm_starters_play_without_helpers() {
    let toolchains = needs("MINOS_WASM_TOOLCHAINS");
    for lang in ["rust", "c", "assemblyscript"] {
        plays_without_helpers(lang, |folder| build(folder, &toolchains));
    }
}

#[test]
#[ignore = "needs MINOS_WASM_TOOLCHAINS"]
fn in_the_wasm_languages() {
    let toolchains = needs("MINOS_WASM_TOOLCHAINS");
    for (game, play, sound) in GAMES {
        let outcome = |folder: &Folder| {
            let result = folder.json(play);
            [
                &result["turns"],
                &result["labyrinths"][0]["grid"],
                &result["labyrinths"][1]["grid"],
            ]
            .map(Clone::clone)
        };
        let in_lua = Folder::new();
        in_lua
            .minos(&format!("new mine --game {game}"))
            .expect(0, &[]);
        for lang in ["rust", "c", "assemblyscript"] {
            let folder = Folder::new();
            folder
                .minos(&format!("new mine --game {game} --lang {lang}"))
                .expect(0, &["sh mine/build.sh"]);
            folder.minos(play).expect(2, &["build.sh"]);
            build(&folder, &toolchains);
            folder.minos(play).expect(0, &[sound]);
            assert_eq!(outcome(&folder), outcome(&in_lua), "{game} in {lang}");
        }
    }
}

#[test]
#[ignore = "needs MINOS_WASM_TOOLCHAINS"]
fn prints_and_panics_of_the_wasm_languages_reach_the_log() {
    let toolchains = needs("MINOS_WASM_TOOLCHAINS");
    let edits = [
        (
            "rust",
            "src/lib.rs",
            "plan_move()\n",
            "println!(\"é {}\", turn()); assert!(turn() < 2, \"too late\"); 0\n",
            "too late",
        ),
        (
            "c",
            "main.c",
            "return minos_plan_move();",
            "int printf(const char *, ...); printf(\"é %d\\n\", minos_turn()); if (minos_turn() == 2) __builtin_trap(); return 0;",
            "unreachable",
        ),
        (
            "assemblyscript",
            "main.ts",
            "return minos.plan_move();",
            "console.log(`é ${minos.turn()}`); assert(minos.turn() < 2, \"too late\"); return 0;",
            "too late",
        ),
    ];
    for (lang, file, old, new, last_words) in edits {
        let folder = Folder::new();
        let file = format!("mine/{file}");
        folder
            .minos(&format!("new mine --lang {lang}"))
            .expect(0, &[]);
        build(
            folder.write(&file, folder.read(&file).replace(old, new)),
            &toolchains,
        );
        folder
            .minos("run mine")
            .expect(1, &["[turn 1] é 1", "[turn 2] é 2", last_words, "step"]);
    }
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new();
    folder
        .write("mine/main.lua", "precious")
        .write("file", "precious");
    folder.minos("new mine").expect(2, &["mine exists already"]);
    folder.minos("new file").expect(2, &["file exists already"]);
    assert_eq!(
        [folder.read("mine/main.lua"), folder.read("file")],
        ["precious"; 2]
    );
}
