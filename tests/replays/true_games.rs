//! Whatever the engine plays is recorded in full, and verifies.

use crate::harness::{DUEL, PLAYER, RUN, folder, record, saved};
use crate::support::{Folder, needs, repo};
use minos::{LabyrinthOutcome, Maze, Replay, TimingOutcome};
use serde_json::{Value, json};

/// Records a game, and checks the file with and without the plugins.
#[track_caller]
fn check(folder: &Folder, command: &str, plugins: &str) -> Value {
    let replay = record(folder, command);
    let file = saved(folder);
    assert!(
        Replay::from_bytes(&file).unwrap().to_bytes().unwrap() == file,
        "{command} does not round-trip"
    );
    folder
        .minos("verify game.minos")
        .expect(0, &["game.minos is a true replay"]);
    let again = folder.minos(&format!("verify game.minos {plugins}"));
    assert_eq!(again.expect(0, &["the plugins play it again"]).stderr, "");
    replay
}

#[test]
fn a_timing_replay_holds_the_rules_the_map_the_plugin_and_every_turn() {
    let replay = check(
        &folder(),
        &format!("{RUN} -r 3 -s monday --param pace=2"),
        "walker.lua",
    );
    assert_eq!(
        replay["rules"],
        json!({"radius": 3, "max_frequency": 2, "max_turns": 10000, "helpers": true})
    );
    assert_eq!(
        [&replay["seed"], &replay["params"]["pace"]],
        ["monday", "2"]
    );
    assert_eq!(
        [
            &replay["version"],
            &replay["par"],
            &replay["budgets"]["step_fuel"]
        ],
        [1, 6, 5000]
    );
    assert_eq!(
        replay["map"]["doors"].as_array().unwrap()[16..20],
        [1, 0, 2, 0]
    );
    assert!(
        replay["walkers"][0]["plugin"]["hash"]
            .as_str()
            .unwrap()
            .len()
            >= 32
    );
    assert_eq!(
        [&replay["record"]["moves"], &replay["record"]["outcome"]],
        ["RR.u~RRR", "reached"]
    );
    let fuel = &replay["record"]["fuel"];
    assert!(fuel[4].as_u64() > Some(5000) && fuel[5] == 0, "{fuel}");
}

#[test]
fn a_duel_replay_holds_routes_wall_changes_and_bumps() {
    let replay = check(&folder(), DUEL, "one.lua two.lua");
    let record = &replay["labyrinths"][1]["record"];
    assert_eq!(record["initial"], "0000000100000000000000000");
    let turn =
        ["route", "changes", "bump", "walked", "position"].map(|key| &record["turns"][1][key]);
    assert_eq!(json!(turn), json!([[2], [2], 3, 1, 4]));
    assert_eq!(
        (&record["outcome"], &record["time"]),
        (&json!("escaped"), &json!(3.0))
    );
}

#[test]
fn games_of_the_built_in_walkers_verify() {
    for (walker, map) in [
        ("greedy", "difficult"),
        ("explorer", "medium"),
        ("champion", "easy"),
    ] {
        check(
            &Folder::new(),
            &format!("run {walker} --maze {map} --max-turns 200"),
            walker,
        );
    }
}

#[test]
fn a_swap_is_recorded_and_needs_both_plugins_to_be_played_again() {
    let folder = Folder::new();
    let replay = check(
        &folder,
        "run greedy --swap 20:explorer --size 30x30 -r 3",
        "greedy explorer",
    );
    assert_eq!(replay["walkers"][1]["from_turn"], 20);
    folder
        .minos("verify game.minos greedy")
        .expect(2, &["2 plugins"]);
}

#[test]
fn duels_verify_under_every_preset() {
    let players = "naive+switch sleuth+rings naive+life";
    for preset in [
        "newcomer",
        "classic",
        "deduction",
        "hunter",
        "stepwise",
        "hardcore",
    ] {
        check(
            &Folder::new(),
            &format!("duel {players} --preset {preset} --max-turns 6 --seeds 2"),
            players,
        );
    }
}

#[test]
fn every_way_in_which_a_walker_can_fault_verifies() {
    let cases = [
        ("function step(", "", "load", 0),
        (
            "function setup() error('no') end function step() end",
            "",
            "error",
            0,
        ),
        (
            "function step() return turn() < 3 and WAIT or 'north' end",
            "",
            "bad-answer",
            3,
        ),
        (
            "function step() while turn() == 2 do end return WAIT end",
            "",
            "fuel",
            2,
        ),
        (
            "function step() while turn() == 2 do end return WAIT end",
            "--total-fuel 9k",
            "fuel",
            2,
        ),
        (
            "function setup() while true do end end function step() end",
            "--setup-fuel 9k",
            "fuel",
            0,
        ),
    ];
    for (source, flags, kind, turn) in cases {
        let replay = check(
            folder().write("walker.lua", source),
            &format!("{RUN} {flags}"),
            "walker.lua",
        );
        let fault = &replay["record"]["fault"];
        assert_eq!(
            json!([fault["kind"], fault["turn"]]),
            json!([kind, turn]),
            "{source}"
        );
    }
    let swapped = format!("{RUN} --swap 6:late.lua");
    let replay = check(
        folder().write("late.lua", "error('no')"),
        &swapped,
        "walker.lua late.lua",
    );
    assert_eq!(replay["record"]["moves"], "RR.u~R!");
}

#[test]
fn every_way_in_which_a_labyrinth_can_end_verifies_in_both_orders() {
    let borrow = "while fuel_left() > 0 do end";
    let seal = "set_wall_on(1) set_wall_on(5)";
    let cases = [
        (
            "function initiate() error('no') end".to_owned(),
            "keeper-fault",
            0,
        ),
        (format!("function initiate() {seal} end"), "keeper-fault", 0),
        (
            format!("function transform() {seal} end"),
            "keeper-fault",
            1,
        ),
        (
            format!("function transform() {borrow} {seal} end"),
            "keeper-fault",
            2,
        ),
        (
            "function transform() assert(turn() < 2) end".to_owned(),
            "keeper-fault",
            2,
        ),
        (
            "function setup() error('no') end".to_owned(),
            "runner-fault",
            0,
        ),
        (
            format!("function step() assert(turn() < 2) end function transform() {borrow} end"),
            "runner-fault",
            2,
        ),
        (format!("function step() {borrow} end"), "turn-limit", 6),
        (
            "function transform() for cell = 1, 23 do switch_wall(cell) end end".to_owned(),
            "escaped",
            3,
        ),
    ];
    for (change, outcome, turns) in cases {
        for order in ["foresight", "walk-first"] {
            let folder = folder();
            let source = format!("{} {change}", PLAYER.replace("{RIGHT},", "{RIGHT, RIGHT},"));
            folder.write("one.lua", &source).write("two.lua", &source);
            let flags = format!("--order {order} --step-fuel 50k --changes-per-turn 5");
            let replay = check(&folder, &format!("{DUEL} {flags}"), "one.lua two.lua");
            let record = &replay["labyrinths"][0]["record"];
            let ending = (
                record["outcome"].as_str().unwrap(),
                record["turns"].as_array().unwrap().len(),
            );
            assert_eq!(ending, (outcome, turns), "{order}: {change}");
        }
    }
}

#[test]
fn the_same_game_gives_the_same_file() {
    for command in [RUN, DUEL] {
        let [first, second] =
            [folder(), folder()].map(|folder| (record(&folder, command), saved(&folder)));
        assert_eq!(first, second);
    }
}

/// Never arrives, and spends a different amount of fuel on each turn, which is the hardest
/// thing to pack.
const FIDGET: &str = "function step()
  for _ = 1, random(3000) do end
  return target_visible() and WAIT or random(5) - 1
end";

#[track_caller]
fn check_size(map_flags: &str) {
    let folder = Folder::new();
    let replay = record(
        folder.write("fidget.lua", FIDGET),
        &format!("run fidget.lua -r 1 {map_flags}"),
    );
    assert_eq!(
        replay["record"]["moves"].as_str().unwrap().len(),
        10_000,
        "{map_flags}"
    );
    assert_eq!(replay["map"]["doors"].as_array().unwrap().len(), 40_000);
    let bytes = saved(&folder).len();
    assert!(bytes < 100_000, "{map_flags}: {bytes} bytes");
}

#[test]
fn ten_thousand_turns_on_a_hundred_by_a_hundred_are_under_100_kb() {
    ["--maze difficult", "-m 5", "-m 150"]
        .into_iter()
        .for_each(check_size);
}

#[test]
#[ignore = "needs MINOS_COURSE"]
fn ten_thousand_turns_on_each_course_map_are_under_100_kb() {
    let course = needs("MINOS_COURSE");
    let maps: Vec<_> = std::fs::read_dir(format!("{course}/maps"))
        .unwrap()
        .map(|map| map.unwrap().path())
        .collect();
    assert!(!maps.is_empty());
    for map in maps {
        let map = map.canonicalize().unwrap();
        check_size(&format!(
            "--maze {}",
            shlex::try_quote(map.to_str().unwrap()).unwrap()
        ));
    }
}

/// With no plugins, so that a change of fuel prices does not matter.
fn sample(name: &str) -> Replay {
    let folder = Folder::new();
    let path = repo(&format!("tests/formats/{name}"));
    folder.write("sample.minos", std::fs::read(&path).unwrap());
    folder
        .minos("verify sample.minos")
        .expect(0, &["is a true replay"]);
    folder
        .minos("view sample.minos -o sample.html")
        .expect(0, &[]);
    Replay::load(path).unwrap()
}

#[test]
fn a_version_1_timing_replay_still_opens() {
    let Replay::Timing(replay) = sample("replay-timing-v1.minos") else {
        panic!("not a Timing maze game")
    };
    assert_eq!(
        (replay.record.moves.as_str(), replay.par),
        ("RR.u~R!", Some(6))
    );
    assert_eq!(replay.record.outcome, TimingOutcome::Fault);
}

#[test]
fn a_version_2_duel_replay_keeps_its_placings_and_restarts() {
    let Replay::Dynalab(replay) = sample("replay-dynalab-v2.minos") else {
        panic!("not a duel")
    };
    assert_eq!(replay.standings[0].runner_placing, Some(1.0));
    let mut turns = replay.labyrinths.iter().flat_map(|each| &each.record.turns);
    assert!(turns.any(|turn| turn.restarted_from == Some(13)));
}

#[test]
fn a_version_1_duel_replay_still_opens() {
    use LabyrinthOutcome::*;
    let Replay::Dynalab(replay) = sample("replay-dynalab-v1.minos") else {
        panic!("not a duel")
    };
    let outcomes: Vec<_> = replay
        .labyrinths
        .iter()
        .map(|labyrinth| labyrinth.record.outcome)
        .collect();
    assert_eq!(
        outcomes,
        [
            Escaped,
            KeeperFault,
            TurnLimit,
            KeeperFault,
            RunnerFault,
            RunnerFault
        ]
    );
    assert_eq!(replay.standings[0].player, "one");
}

#[test]
fn a_version_1_map_still_opens() {
    let map = Maze::load(repo("tests/formats/map-v1.json")).unwrap();
    assert_eq!(
        (map.size(), map.max_frequency(), map.par()),
        ((3, 2), 5, Some(8))
    );
}
