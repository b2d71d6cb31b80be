//! What a script's work costs under the meter, inside a game.

use crate::bare;
use crate::clock::{compare, per_turn, seconds};
use crate::maps::random_map;
use crate::support::{Folder, Ran, repo};
use minos::{Amount, Duel, Language, Maze, Player, Plugin, TimingGame, Walk};
use std::hint::black_box;

const LANGUAGES: [Language; 3] = [Language::Lua, Language::Rhai, Language::Wasm];
/// Each function's name, and what it must give.
pub const KERNELS: [(&str, u32); 3] = [("bfs", 663356), ("dijkstra", 1195683), ("gcds", 139848)];

pub const DOORS_IN_LUA: &str = "function step() for dx = -25, 24 do for dy = -25, 24 do for dir = 0, 3 do door(dx, dy, dir) end end end return -1 end";

/// A game in which the walker stays in the middle of the map.
pub fn game(language: Language, source: &[u8], radius: u32) -> TimingGame {
    let mut game = TimingGame::new(
        Maze::from_json(random_map(100, [50, 50]).to_string().as_bytes()).unwrap(),
        Plugin::from_bytes("bench", language, source),
    );
    game.budgets.step_fuel = Amount::new(1 << 40);
    game.budgets.total_fuel = Amount::new(1 << 60);
    game.rules.radius = radius;
    game
}

/// Gives the CPU seconds of one recorded turn, as the mean of `turns`.
fn timer(mut game: TimingGame, turns: u32) -> impl FnMut() -> f64 {
    per_turn(turns, move |turns| {
        game.rules.max_turns = turns;
        seconds(|| assert_eq!(game.play().unwrap().record.turns(), turns))
    })
}

pub fn kernel(language: Language, name: &str, result: u32) -> Vec<u8> {
    match language {
        Language::Lua => format!(
            "{}\nfunction step() return {name}() == {result} and -1 or 9 end",
            include_str!("kernels.lua")
        )
        .into(),
        Language::Rhai => format!(
            "{}\nfn step() {{ if {name}() == {result} {{ -1 }} else {{ 9 }} }}",
            include_str!("kernels.rhai")
        )
        .into(),
        _ => {
            let folder = Folder::new();
            let mut clang = folder.program("clang");
            clang.args([
                "--target=wasm32",
                "-O2",
                "-mbulk-memory",
                "-nostdlib",
                "-Wl,--no-entry",
                "-o",
                "kernel.wasm",
            ]);
            clang.args([
                format!("-DKERNEL={name}"),
                format!("-DRESULT={result}"),
                repo("tests/bench/speed/kernels.c"),
            ]);
            Ran::from(&mut clang).expect(0, &[]);
            std::fs::read(folder.path("kernel.wasm")).unwrap()
        }
    }
}

pub fn kernels() {
    for (name, result) in KERNELS {
        let mut fuels = Vec::new();
        for (language, turns) in LANGUAGES.into_iter().zip([10, 3, 200]) {
            let source = kernel(language, name, result);
            let mut game = game(language, &source, 5);
            game.rules.max_turns = 1;
            let record = game.play().unwrap().record;
            assert_eq!(record.fault, None);
            fuels.push(record.fuel[0]);
            let label = format!("{name} in {language:?}, {} fuel / bare", record.fuel[0]);
            compare(
                &label,
                Some(1.2),
                timer(game, turns),
                bare::timer(language, &source, turns),
            );
        }
        let spread = *fuels.iter().max().unwrap() as f64 / *fuels.iter().min().unwrap() as f64;
        println!("  {name}: most fuel / least fuel = {spread:.2}  at most 2");
    }
}

pub fn doors() {
    const CALLS: f64 = 10_000.0;
    let sources = [
        DOORS_IN_LUA,
        "fn step() { for dx in -25..25 { for dy in -25..25 { for dir in 0..4 { door(dx, dy, dir); } } } -1 }",
        include_str!("doors.wat"),
    ];
    for (((language, source), turns), most) in LANGUAGES
        .into_iter()
        .zip(sources)
        .zip([50, 5, 300])
        .zip([1.3, 1.3, 2.0])
    {
        let mut ours = timer(game(language, source.as_bytes(), 150), turns);
        let mut empty = bare::timer(language, source.as_bytes(), turns);
        compare(
            &format!("door() in {language:?} / an empty function"),
            Some(most),
            || ours() / CALLS,
            || empty() / CALLS,
        );
    }

    // A table of answers holds only the nearest doors, so these questions go to the host.
    let distant = include_str!("doors.wat")
        .replace("-25", "10")
        .replace("25", "30");
    let mut ours = timer(game(Language::Wasm, distant.as_bytes(), 150), 2000);
    let mut empty = bare::timer(Language::Wasm, distant.as_bytes(), 2000);
    compare(
        "1,600 distant doors in Wasm / the same",
        Some(2.0),
        || ours() / 1600.0,
        || empty() / 1600.0,
    );
}

/// Code that does little but call, where the meter's work on each call shows most.
pub fn wasm_calls() {
    for (name, source) in [
        ("recursive", include_str!("recursion.wat")),
        ("nested", include_str!("nesting.wat")),
    ] {
        let source = source.as_bytes();
        compare(
            &format!("{name} calls in Wasm / bare"),
            None,
            timer(game(Language::Wasm, source, 5), 50),
            bare::timer(Language::Wasm, source, 50),
        );
    }
}

pub fn idle_turns() {
    const TURNS: u32 = 200_000;
    let sources = [
        "function step() return -1 end",
        "fn step() { -1 }",
        r#"(module (func (export "step") (result i32) i32.const -1))"#,
    ];
    for (language, source) in LANGUAGES.into_iter().zip(sources.map(str::as_bytes)) {
        let at = |radius| timer(game(language, source, radius), TURNS);
        compare(
            &format!("a turn in {language:?} / a bare call"),
            Some(4.0),
            at(5),
            bare::timer(language, source, TURNS),
        );
        compare(
            &format!("a turn in {language:?} at r = 150 / at r = 5"),
            Some(1.25),
            at(150),
            at(5),
        );
    }
}

pub fn stepping() {
    type Look = fn(&Walk, &mut [u8]);
    const TURNS: u32 = 200_000;
    let idler = r#"(module (func (export "step") (result i32) i32.const -1))"#;
    let mut idle = game(Language::Wasm, idler.as_bytes(), 5);
    idle.rules.max_turns = TURNS;
    let maze = Maze::from_json(random_map(100, [50, 50]).to_string().as_bytes()).unwrap();
    let first = Walk::new(maze, idle.rules).unwrap();
    let walking = |look: Look| {
        let first = first.clone();
        move || {
            let (mut walk, mut states) = (first.clone(), [0; 11 * 11 * 4]);
            let play = || {
                while walk.outcome().is_none() {
                    look(&walk, black_box(&mut states));
                    walk.step(black_box(None));
                }
            };
            seconds(play) / f64::from(TURNS)
        }
    };
    let looks: [(&str, Look); 2] = [
        ("alone", |_, _| {}),
        ("with its view read", |walk, states| {
            walk.view().read(states)
        }),
    ];
    for (name, look) in looks {
        compare(
            &format!("a step {name} / an idle wasm turn"),
            None,
            walking(look),
            timer(idle.clone(), TURNS),
        );
    }
}

pub fn bulk_read() {
    const TURNS: u32 = 1000;
    let source = r#"(module (import "minos" "read_view" (func $read (param i32 i32) (result i32))) (memory (export "memory") 1)
        (func (export "step") (result i32) (i32.sub (call $read (i32.const 0) (i32.const 40000)) (i32.const 40001))))"#;
    let periods: Vec<u32> = (0..40_000).map(|index| index * 7919 % 10).collect();
    let mut states = vec![0u8; periods.len()];
    let mut plain = |turn: u32| {
        for (state, &period) in states.iter_mut().zip(black_box(&periods)) {
            *state = 1 + u8::from(turn.is_multiple_of(period));
        }
        black_box(&mut states);
    };
    let ours = timer(game(Language::Wasm, source.as_bytes(), 150), TURNS);
    compare(
        "40,000 doors from wasm / a plain Rust loop",
        Some(2.0),
        ours,
        || seconds(|| (1..=TURNS).for_each(&mut plain)) / f64::from(TURNS),
    );
}

/// On each turn the keeper switches every cell and mends the grid, and the runner
/// measures its way out.
pub fn dynalab() {
    let source = "function initiate() for cell = 0, cell_count() - 1 do if random(2) == 0 then set_wall_on(cell) end end fill_holes() end
                  function transform() for cell = 0, cell_count() - 1 do switch_wall(cell) end fill_holes() end
                  function step() distance(position(), cell_count() - 1) end";
    let per_cell = |size: u32, turns: u32| {
        let mut duel = Duel::new(vec![
            Player::new(Plugin::from_bytes(
                "bench",
                Language::Lua,
                source
            ));
            2
        ]);
        let budgets = &mut duel.budgets;
        budgets.setup_fuel = Amount::UNLIMITED;
        budgets.step_fuel = Amount::UNLIMITED;
        duel.rules
            .set("size", &size.to_string())
            .and(duel.rules.set("initial_walls", "unlimited"))
            .unwrap();
        let mut time = per_turn(turns, move |turns| {
            duel.rules.set("max_turns", &turns.to_string()).unwrap();
            seconds(|| {
                assert!(
                    duel.play()
                        .unwrap()
                        .labyrinths
                        .iter()
                        .all(|each| each.record.fault.is_none())
                )
            })
        });
        move || time() / f64::from(2 * size * size)
    };
    compare(
        "a turn per cell, 99,856 cells / 10,000",
        None,
        per_cell(316, 5),
        per_cell(100, 50),
    );
    compare(
        "a turn per cell, 1,000,000 cells / 10,000",
        None,
        per_cell(1000, 2),
        per_cell(100, 50),
    );
}
