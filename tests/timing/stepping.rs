//! A stepped walk is the game that a script plays.

use crate::support::seeded_cases;
use minos::{
    Direction, Language, Maze, Plugin, Replay, TimingGame, TimingOutcome, TimingRules, Walk,
};
use proptest::prelude::*;

/// It makes the given moves, and prints its view.
const PROBE: &str = "function step()
  print(table.concat(read_view(), ''), start_dx(), start_dy(), target_visible())
  return moves[turn()]
end";

fn printed_view(walk: &Walk) -> String {
    let view = walk.view();
    let mut states = vec![0; view.window().side_count()];
    view.read(&mut states);
    let states: String = states.iter().map(u8::to_string).collect();
    let [dx, dy] = view.start();
    format!("{states}\t{dx}\t{dy}\t{}", view.target().is_some())
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn the_same_moves_give_the_same_views_and_record(seed: u16, radius in 1..4u32, codes in prop::collection::vec(-1..4i32, 1..60)) {
        let maze = Maze::random(4, 3, 2, &seed.to_string()).unwrap();
        let list: Vec<_> = codes.iter().map(i32::to_string).collect();
        let script = format!("local moves = {{{}}}\n{PROBE}", list.join(","));
        let mut game = TimingGame::new(maze.clone(), Plugin::from_bytes("probe", Language::Lua, script));
        (game.rules.radius, game.rules.max_turns) = (radius, codes.len() as u32);
        let scripted = game.play().unwrap();

        let mut walk = Walk::new(maze, game.rules).unwrap();
        let mut views = Vec::new();
        for code in codes {
            views.extend(walk.outcome().is_none().then(|| printed_view(&walk)));
            walk.step(Direction::ALL.get(code as usize).copied());
        }
        let stepped = walk.replay("me");
        prop_assert_eq!(&stepped.record.moves, &scripted.record.moves);
        prop_assert_eq!((walk.outcome(), stepped.par), (Some(scripted.record.outcome), scripted.par));
        prop_assert_eq!(views, scripted.record.journal.log.iter().map(|line| line.text.clone()).collect::<Vec<_>>());
        Replay::from(stepped).verify().unwrap();
    }
}

#[test]
fn a_clone_goes_its_own_way_and_an_unfinished_walk_is_given_up_only_in_its_replay() {
    let maze = Maze::random(9, 9, 3, "far").unwrap();
    let mut rules = TimingRules::for_maze(&maze);
    let mut walk = Walk::new(maze.clone(), rules).unwrap();
    walk.step(None);
    let replay = walk.clone().replay("me");
    walk.step(None);
    assert_eq!(
        (replay.record.moves.as_str(), replay.record.outcome),
        (".!", TimingOutcome::Fault)
    );
    Replay::from(replay).verify().unwrap();
    assert_eq!((walk.turn(), walk.outcome()), (3, None));
    rules.max_frequency = 1;
    assert!(Walk::new(maze, rules).is_err());
}
