//! What holds in every game, in 2, 3 and 4 dimensions. The geometry here owes nothing
//! to the engine's.

use crate::harness::*;
use crate::support::{Folder, seeded_cases};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};

#[derive(Clone, Copy, Debug)]
struct Cube {
    size: usize,
    dimensions: u32,
}

fn cubes() -> impl Strategy<Value = [Cube; 3]> {
    (3..8usize, 2..5usize, 2..4usize).prop_map(|(flat, solid, hyper)| {
        [(flat, 2), (solid, 3), (hyper, 4)].map(|(size, dimensions)| Cube { size, dimensions })
    })
}

impl Cube {
    fn flags(self, seed: u32) -> String {
        format!(
            "--size {} --dimensions {} -s {seed} --initial-walls unlimited",
            self.size, self.dimensions
        )
    }

    fn exit(self) -> usize {
        self.size.pow(self.dimensions) - 1
    }

    fn place(self, cell: usize) -> Vec<usize> {
        (0..self.dimensions)
            .map(|axis| cell / self.size.pow(axis) % self.size)
            .collect()
    }

    fn apart(self, a: usize, b: usize) -> usize {
        self.place(a)
            .into_iter()
            .zip(self.place(b))
            .map(|(a, b)| a.abs_diff(b))
            .sum()
    }

    /// For each open cell that is joined to the exit, a shortest route there.
    fn routes(self, walls: &[bool]) -> HashMap<usize, String> {
        let mut routes = HashMap::from([(self.exit(), String::new())]);
        let mut pending = VecDeque::from([self.exit()]);
        while let Some(cell) = pending.pop_front() {
            for other in
                (0..self.exit()).filter(|&other| !walls[other] && self.apart(cell, other) == 1)
            {
                let axis = cell.abs_diff(other).ilog(self.size) as usize;
                let route = format!(
                    "{}{}",
                    [["L", "R"], ["U", "D"], ["4", "5"], ["6", "7"]][axis]
                        [usize::from(cell > other)],
                    routes[&cell]
                );
                routes.entry(other).or_insert_with(|| {
                    pending.push_back(other);
                    route
                });
            }
        }
        routes
    }

    fn landing(self, routes: &HashMap<usize, String>, from: usize) -> usize {
        let joined = routes.iter().filter(|(cell, _)| **cell != self.exit());
        *joined
            .min_by_key(|(cell, route)| (self.apart(from, **cell), route.len(), **cell))
            .unwrap()
            .0
    }
}

const SCRAMBLER: &str = "function transform()
    for cell = 0, cell_count() - 1 do if random(2) == 0 then switch_wall(cell) end end
    fill_holes()
  end
  initiate = transform";
const WANDER: &str = "for _ = 1, 3 do route_add(random(2 * dimensions())) end";

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn after_every_turn_the_runner_stands_on_an_open_cell_joined_to_the_exit(cubes in cubes(), seed: u32) {
        for (cube, order) in cubes.into_iter().flat_map(|cube| [(cube, "foresight"), (cube, "walk-first")]) {
            let flags = format!("{} --keeper-may random --max-turns 15 --order {order}", cube.flags(seed));
            let result = labyrinth(&lua(format!("function step() {WANDER} end")), &lua(SCRAMBLER), &flags);
            prop_assert_eq!(&result["status"], 0);
            let mut before = 0;
            for (turn, walls) in list(&result["record"]["turns"]).iter().zip(&history(&result)[1..]) {
                let routes = cube.routes(walls);
                let after = number(&turn["position"]);
                prop_assert!(routes.contains_key(&0) && routes.contains_key(&after));
                if order == "foresight" {
                    prop_assert_eq!(turn["bump"].as_u64().map_or(before, |cell| cell as usize), cube.landing(&routes, before));
                }
                before = after;
            }
        }
    }

    #[test]
    fn a_runner_told_the_next_grid_escapes_at_once(cubes in cubes(), seed: u32, wait in 1..6usize) {
        for cube in cubes {
            let play = |told: &str, turn: usize| {
                let runner = lua(format!("function step() if turn() == {turn} then {told} else {WANDER} end end"));
                let flags = format!("{} --keeper-may random --max-turns {turn}", cube.flags(seed));
                labyrinth(&runner, &lua(SCRAMBLER), &flags)
            };
            // The rehearsal ends early if the wanderer strays out.
            let rehearsal = play("", wait);
            let turn = number(&rehearsal["turn"]);
            let positions = each_turn(&rehearsal, "position");
            let next = history(&rehearsal).pop().unwrap();
            let routes = cube.routes(&next);
            let from = if turn == 1 { 0 } else { number(&positions[turn - 2]) };
            let by_hand = format!(
                "for dir in ('{}'):gmatch('.') do route_add(tonumber(dir) or ('LURD'):find(dir) - 1) end",
                routes[&cube.landing(&routes, from)]
            );
            let with_helpers = format!(
                "for cell, wall in ('{}'):gmatch('()(.)') do predict_wall(cell - 1, wall == '1') end
                 route_predicted(predicted_position(), cell_count() - 1)",
                rehearsal["grid"].as_str().unwrap()
            );
            for told in [by_hand, with_helpers] {
                check(&play(&told, turn), json!({"outcome": "escaped", "turn": turn}));
            }
        }
    }

    #[test]
    fn listing_the_players_in_another_order_changes_no_result(
        cubes in cubes(),
        seed: u32,
        shuffled in Just(vec!["odds+rows", "naive+life", "naive+rings"]).prop_shuffle(),
        scoring in prop::sample::select(vec!["race", "eleusis"]),
    ) {
        for cube in cubes {
            let results = |players: &[&str]| {
                let arguments = format!("{} {} --scoring {scoring} --max-turns 5", players.join(" "), cube.flags(seed));
                let Played { replay, .. } = duel(&Folder::new(), &arguments);
                let mut labyrinths: Vec<_> = list(&replay["labyrinths"]).iter().map(Value::to_string).collect();
                labyrinths.sort();
                (labyrinths, replay["standings"].clone())
            };
            prop_assert_eq!(results(&shuffled), results(&[shuffled[1], shuffled[2], shuffled[0]]));
        }
    }

    #[test]
    fn a_keeper_without_memory_gives_the_same_grid_for_the_same_grid(cubes in cubes(), seed: u32) {
        // One wall hops about, by everything that might betray the turn.
        let keeper = lua("function initiate() set_wall_on(1 + random(5)) end
          function transform()
            calls = (calls or 0) + 1
            queue_push(0, 0, 0)
            local mix = 0
            for byte in table.concat({ calls, queue_len(0), fuel_left(), changes_left(), tostring({}) }):gmatch('.') do
              mix = (mix * 31 + byte:byte()) % 1000003
            end
            for cell = 1, 5 do if is_wall(cell) then switch_wall(cell) mix = mix + cell end end
            switch_wall(1 + mix % 5)
          end");
        for cube in cubes {
            let is_consistent = |grants: &str| {
                let flags = format!("{} --keeper-may {grants} --total-fuel 5M --change-stock 500", cube.flags(seed));
                let grids = history(&labyrinth(&idle_runner(), &keeper, &flags));
                let mut sequels = HashMap::new();
                assert_eq!(grids.len(), 61);
                grids.windows(2).all(|pair| *sequels.entry(&pair[0]).or_insert(&pair[1]) == &pair[1])
            };
            prop_assert!(is_consistent("set_wall"));
            prop_assert!(!is_consistent("set_wall,memory"));
        }
    }
}
