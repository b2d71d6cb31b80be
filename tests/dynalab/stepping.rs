//! A stepped escape is the game that a script plays.

use crate::support::{Folder, seeded_cases};
use minos::{Duel, DynalabRules, EscapeGame, LabyrinthOutcome, Language, Player, Plugin, Replay};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn the_same_routes_give_the_same_grids_and_record(
        keeper in prop::sample::select(&["dice", "rain", "blocker", "switch"]),
        preset in prop::sample::select(&["newcomer", "classic", "deduction", "hunter"]),
        routes in prop::collection::vec(prop::collection::vec(1..4u8, 0..9), 6),
    ) {
        let mut game = EscapeGame::new(Plugin::load(keeper).unwrap());
        game.rules = DynalabRules::preset(preset).unwrap();
        game.rules.set("size", "4").unwrap();
        game.rules.set("max_turns", "6").unwrap();
        game.rules.set("stride", "9").unwrap();
        let table = format!("{routes:?}").replace('[', "{").replace(']', "}");
        let script = format!("function transform() end function step() for _, way in ipairs(({table})[turn()]) do route_add(way) end end");
        let players = [Plugin::from_bytes("probe", Language::Lua, script), Plugin::load(keeper).unwrap()];
        let mut duel = Duel::new(players.map(Player::new).into());
        duel.rules = game.rules.clone();
        let scripted = duel.play().unwrap().labyrinths.remove(0).record;

        let mut escape = game.start().unwrap();
        let text = |walls: &[bool]| walls.iter().map(|&wall| if wall { '1' } else { '0' }).collect::<String>();
        let mut grids = vec![text(escape.walls())];
        for (route, turn) in routes.iter().zip(&scripted.turns) {
            escape.step(route).unwrap();
            grids.push(text(escape.walls()));
            prop_assert_eq!((escape.position(), escape.last_turn().unwrap().keeper_fuel), (turn.position, 0));
        }
        prop_assert_eq!(grids, scripted.grids().collect::<Vec<_>>());
        prop_assert_eq!(escape.outcome(), Some(scripted.outcome));
        Replay::from(escape.finish("me").unwrap()).verify().unwrap();
    }
}

#[test]
fn a_bad_route_changes_nothing_and_the_keeper_of_a_game_by_hand_is_verified() {
    let mut escape = EscapeGame::new(Plugin::load("rain").unwrap())
        .start()
        .unwrap();
    for route in [&[4][..], &[2; 82]] {
        assert!(
            escape
                .step(route)
                .unwrap_err()
                .to_string()
                .contains("at most 81 directions")
        );
    }
    assert_eq!(escape.turn(), 1);
    escape.step(&[2, 3]).unwrap();
    let replay = Replay::from(escape.finish("me").unwrap());
    assert_eq!(escape.outcome(), Some(LabyrinthOutcome::RunnerFault));
    assert!(escape.step(&[]).is_err());

    let folder = Folder::new();
    folder.write("game.minos", replay.to_bytes().unwrap());
    folder
        .minos("verify game.minos rain")
        .expect(0, &["follow those keepers", "a person's"]);
    folder
        .minos("verify game.minos spin")
        .expect(1, &["does not verify"]);
    folder
        .minos("verify game.minos rain rain")
        .expect(2, &["needs 1 keeper: rain"]);
}
