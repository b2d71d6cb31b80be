//! The shipped walkers.

use crate::support::repo;
use minos::{Maze, Plugin, TimingGame, TimingOutcome, TimingRecord};

fn play(file: &str, seed: &str) -> TimingRecord {
    let walker = Plugin::load(repo(&format!("scripts/timing/{file}"))).unwrap();
    let mut game = TimingGame::new(Maze::random(30, 30, 3, seed).unwrap(), walker);
    game.rules.radius = 6;
    game.rules.max_turns = 3000;
    game.play().unwrap().record
}

#[test]
fn greedy_makes_the_same_moves_in_three_languages() {
    for seed in ["a", "b", "c"] {
        let [lua, rhai, wasm] =
            ["greedy.lua", "greedy.rhai", "greedy.wat"].map(|file| play(file, seed));
        assert!(lua.fault.is_none() && lua.moves.contains(['L', 'U', 'R', 'D']));
        assert_eq!([&rhai.moves, &wasm.moves], [&lua.moves; 2]);
    }
}

#[test]
fn explorer_arrives_and_its_twin_makes_the_same_moves() {
    for seed in ["a", "b", "c"] {
        let [lua, rhai] = ["explorer.lua", "explorer.rhai"].map(|file| play(file, seed));
        assert_eq!(
            (lua.outcome, lua.moves),
            (TimingOutcome::Reached, rhai.moves)
        );
    }
}
