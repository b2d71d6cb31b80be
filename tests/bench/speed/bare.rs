//! Each runtime with its default settings, no meter and no game. `door` takes three integers
//! and does nothing.

use crate::clock::seconds;
use crate::support::{Ran, repo};
use minos::{Language, Maze, Plugin, TimingGame};
use std::process::Command;
use std::sync::OnceLock;

/// Gives the CPU seconds of one call of `step`, as the mean of `calls`.
pub fn timer(language: Language, source: &[u8], calls: u32) -> Box<dyn FnMut() -> f64> {
    let text = String::from_utf8_lossy(source).into_owned();
    let repeated = |mut step: Box<dyn FnMut() -> f64>| Box::new(move || step() / f64::from(calls));
    repeated(match language {
        Language::Lua => Box::new(move || {
            Ran::from(Command::new(lua()).args([&text, &calls.to_string()]))
                .expect(0, &[])
                .stdout
                .parse()
                .unwrap()
        }),
        Language::Rhai => {
            // Minos fixes Rhai's hashing seed for the process when it first plays, so that must
            // come before this engine.
            let walker = Plugin::from_bytes("first", language, "fn step() { WAIT }");
            let mut game = TimingGame::new(Maze::random(2, 1, 1, "0").unwrap(), walker);
            game.rules.max_turns = 1;
            game.play().unwrap();
            let mut engine = rhai::Engine::new();
            let mut scope = rhai::Scope::new();
            let script = engine
                .register_fn("door", |_: i64, _: i64, _: i64| 0i64)
                .compile(text)
                .unwrap();
            let mut step = move || {
                let options = rhai::CallFnOptions::new().eval_ast(false);
                engine
                    .call_fn_with_options::<i64>(options, &mut scope, &script, "step", ())
                    .unwrap()
            };
            Box::new(move || seconds(|| (0..calls).for_each(|_| assert_eq!(step(), -1))))
        }
        _ => {
            let engine = wasmtime::Engine::default();
            let mut store = wasmtime::Store::new(&engine, ());
            let mut linker = wasmtime::Linker::new(&engine);
            linker
                .func_wrap("minos", "door", |_: i32, _: i32, _: i32| 0i32)
                .unwrap();
            let module = wasmtime::Module::new(&engine, wat::parse_bytes(source).unwrap()).unwrap();
            let instance = linker.instantiate(&mut store, &module).unwrap();
            let step = instance
                .get_typed_func::<(), i32>(&mut store, "step")
                .unwrap();
            Box::new(move || {
                seconds(|| {
                    (0..calls).for_each(|_| assert_eq!(step.call(&mut store, ()).unwrap(), -1))
                })
            })
        }
    })
}

/// Builds unedited Lua as a program of its own, since this one holds the edited Lua's symbols.
fn lua() -> &'static str {
    const PROGRAM: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bare-lua");
    const SOURCES: &str = env!("MINOS_PRISTINE_LUA");
    static BUILT: OnceLock<()> = OnceLock::new();
    BUILT.get_or_init(|| {
        let mut cc = Command::new("cc");
        cc.args([
            "-O2",
            "-DLUA_USE_POSIX",
            "-I",
            SOURCES,
            "-o",
            PROGRAM,
            &repo("tests/bench/speed/bare_lua.c"),
        ]);
        Ran::from(
            cc.args(glob::glob(&format!("{SOURCES}/*.c")).unwrap().flatten())
                .arg("-lm"),
        )
        .expect(0, &[]);
    });
    PROGRAM
}
