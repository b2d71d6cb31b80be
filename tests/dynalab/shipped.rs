//! The scripts under scripts/dynalab.

use crate::harness::*;
use crate::support::{Folder, repo};
use serde_json::Value;

const PRESETS: [&str; 6] = [
    "newcomer",
    "classic",
    "deduction",
    "hunter",
    "stepwise",
    "hardcore",
];
const RUNNERS: [&str; 3] = ["naive.wat", "odds.rhai", "sleuth/main.lua"];
const KEEPERS: [&str; 15] = [
    "switch.wat",
    "rows.rhai",
    "rings.lua",
    "life.lua",
    "gates.rhai",
    "blocker.lua",
    "learner.rhai",
    "rain.lua",
    "spin.lua",
    "pong.lua",
    "relay.lua",
    "blinkers.lua",
    "xor.lua",
    "riffle.lua",
    "dice.lua",
];

fn name(file: &str) -> &str {
    file.split(['.', '/']).next().unwrap()
}

fn claims_to_be_legal(file: &str, preset: &str) -> bool {
    let source = std::fs::read_to_string(repo(&format!("scripts/dynalab/{file}"))).unwrap();
    let claim = source
        .lines()
        .find(|line| line.contains("Legal in"))
        .unwrap();
    // The two allow the same calls.
    let preset = if preset == "deduction" {
        "classic"
    } else {
        preset
    };
    claim.contains("every preset") || claim.contains(preset)
}

/// The exit status of a short duel of the script against itself.
fn status(file: &str, flags: &str) -> i32 {
    let player = if RUNNERS.contains(&file) {
        format!("{}+switch", name(file))
    } else {
        format!("naive+{}", name(file))
    };
    duel(
        &Folder::new(),
        &format!("{player} {player} --max-turns 3 {flags}"),
    )
    .ran
    .status
}

#[test]
fn each_script_is_legal_in_just_the_presets_that_it_names() {
    for file in RUNNERS.into_iter().chain(KEEPERS) {
        for preset in PRESETS {
            let status = status(file, &format!("--preset {preset}"));
            assert_eq!(
                status == 0,
                claims_to_be_legal(file, preset),
                "{file} in {preset}"
            );
        }
    }
}

#[test]
fn each_script_plays_in_any_size_and_dimension() {
    for file in RUNNERS.into_iter().chain(KEEPERS) {
        for (size, dimensions) in [(2, 2), (3, 2), (20, 2), (4, 4), (2, 6)] {
            let flags =
                format!("--preset hardcore --size {size} --dimensions {dimensions} --overdraft 0");
            assert_eq!(status(file, &flags), 0, "{file} with {flags}");
        }
    }
}

#[test]
fn each_runner_plays_without_memory() {
    for file in RUNNERS {
        assert_eq!(status(file, "--runner-memory false"), 0, "{file}");
    }
}

/// The times of sleuth and of naive in each of this keeper's labyrinths.
fn races(folder: &Folder, keeper: &str, flags: &str) -> Vec<[f64; 2]> {
    let result = duel(
        folder,
        &format!("sleuth+{keeper} naive+{keeper} {flags} --json"),
    )
    .ran
    .expect(0, &[])
    .json();
    let race = |race: &[Value; 2]| {
        assert!(
            race[0]["runner"].as_str().unwrap().starts_with("sleuth")
                && race[0]["seed"] == race[1]["seed"]
        );
        race.each_ref()
            .map(|labyrinth| labyrinth["time"].as_f64().unwrap())
    };
    list(&result["labyrinths"])
        .as_chunks()
        .0
        .iter()
        .map(race)
        .collect()
}

#[track_caller]
fn check_median_escape_within_five_turns(races: &[[f64; 2]]) {
    assert!(
        2 * races.iter().filter(|[sleuth, _]| *sleuth <= 5.0).count() > races.len(),
        "{races:?}"
    );
}

/// Asserts that over these keepers sleuth wins nine races in ten, and escapes quickly.
#[track_caller]
fn check_sleuth_outruns_naive(keepers: &[&str], flags: &str) {
    let races: Vec<_> = keepers
        .iter()
        .flat_map(|keeper| races(&Folder::new(), keeper, flags))
        .collect();
    let wins = races
        .iter()
        .filter(|[sleuth, naive]| sleuth < naive)
        .count();
    assert!(
        wins * 10 >= races.len() * 9,
        "{wins} wins in {} against {keepers:?}",
        races.len()
    );
    check_median_escape_within_five_turns(&races);
}

#[test]
fn sleuth_outruns_naive_under_classic_over_100_seeds() {
    for keeper in ["switch", "rows", "rings", "life", "gates"] {
        check_sleuth_outruns_naive(&[keeper], "--seeds 100");
    }
}

#[test]
fn sleuth_needs_no_helpers_in_three_dimensions() {
    check_sleuth_outruns_naive(
        &["switch", "rows", "rings", "life", "gates"],
        "--preset hardcore --seeds 2",
    );
}

#[test]
fn the_keepers_that_watch_the_runner_hold_naive_longer_than_sleuth() {
    for (keeper, preset) in [("blocker", "hunter"), ("learner", "hardcore")] {
        let races = races(
            &Folder::new(),
            keeper,
            &format!("--preset {preset} --seeds 5 --max-turns 20"),
        );
        assert!(
            races
                .iter()
                .filter(|[sleuth, naive]| *naive > 10.0 && sleuth < naive)
                .count()
                >= 3,
            "{races:?}"
        );
    }
}

#[test]
fn sleuth_never_borrows_fuel_under_any_preset() {
    let folder = Folder::new();
    folder.write(
        "noise.lua",
        "function initiate() end
         function transform()
           local hash = 0
           for cell = 0, cell_count() - 1 do hash = (hash * 31 + (is_wall(cell) and 2 or 1)) % 1000003 end
           for cell = 0, cell_count() - 1 do
             hash = (hash * 7919 + 13) % 1000003
             if is_wall(cell) ~= (hash % 10 < 6) and changes_left() > 2 then switch_wall(cell) end
           end
           fill_holes()
         end",
    );
    // A grid that stands still is the dearest to forecast, since it rules out so little.
    folder.write("still.lua", "function transform() end");
    for (preset, keeper) in PRESETS
        .into_iter()
        .flat_map(|preset| [(preset, "noise.lua"), (preset, "still.lua")])
    {
        // A stride of 1 keeps it inside for long enough to try all its theories; restarts would
        // refuse that stride.
        let flags = format!(
            "--preset {preset} --on-miss stay --overdraft 0 --stride 1 --max-turns 20 --json"
        );
        let result = duel(&folder, &format!("sleuth+{keeper} naive+{keeper} {flags}"))
            .ran
            .json();
        assert_ne!(
            result["labyrinths"][0]["outcome"], "runner-fault",
            "{preset}, {keeper}"
        );
        assert!(
            result["labyrinths"][0]["turn"].as_u64().unwrap() >= 5,
            "{preset}: {result}"
        );
    }
}

#[test]
fn sleuth_plays_the_same_built_in_from_its_folder_and_as_one_listed_file() {
    let folder = Folder::new();
    folder.write("listed.lua", folder.minos("list sleuth").stdout);
    let routes = |runner: &str| {
        let Played { replay, .. } = duel(&folder, &format!("'{runner}+gates' naive+gates"));
        each_turn(&replay["labyrinths"][0], "route")
    };
    assert!(list(&routes("sleuth")).len() > 2);
    assert_eq!(
        [
            routes("listed.lua"),
            routes(&repo("scripts/dynalab/sleuth"))
        ],
        [routes("sleuth"), routes("sleuth")]
    );
}

#[test]
fn sleuth_infers_rules_that_are_not_shipped() {
    let rules = [
        ("quarter.lua", "was(y, 8 - x)"),
        ("columns.lua", "was(x, y + 1 + x % 3)"),
        (
            "alternate.lua",
            "turn() % 2 == 0 and was(x + 1, y) or turn() % 2 == 1 and was(x, y + 1)",
        ),
        ("parity.lua", "was(x - 1, y) ~= was(x + 1, y)"),
        ("stripes.lua", "(x + 2 * y + turn()) % 3 == 0"),
    ];
    let folder = Folder::new();
    for (file, rule) in rules {
        let source = format!(
            "local function was(x, y) return was_wall(x % 9 + y % 9 * 9) end
             function initiate() while changes_left() > 0 do set_wall_on(random(81)) end fill_holes() end
             function transform()
               for cell = 0, 80 do
                 local x, y = cell % 9, cell // 9
                 if ({rule}) ~= was_wall(cell) then switch_wall(cell) end
               end
               fill_holes()
             end"
        );
        // Only its own time counts here: naive gets through some of these by luck sooner than any
        // rule can be seen.
        check_median_escape_within_five_turns(&races(
            folder.write(file, source),
            file,
            "--seeds 10",
        ));
    }
}

#[test]
fn sleuth_never_borrows_fuel_where_nearly_every_formula_nearly_fits() {
    let folder = Folder::new();
    folder.write(
        "specks.lua",
        "function transform()
           for cell = 0, cell_count() - 1 do
             if (random(100) < param('walls', 0)) ~= is_wall(cell) then switch_wall(cell) end
           end
           fill_holes()
         end",
    );
    for (size, walls) in [(9, 3), (9, 97), (12, 3), (12, 97)] {
        let rules = "--keeper-may random --stride 1 --max-turns 10 --overdraft 0 --seeds 2";
        let flags = format!("{rules} --size {size} --param walls={walls}");
        duel(
            &folder,
            &format!("sleuth+specks.lua naive+specks.lua {flags}"),
        )
        .ran
        .expect(0, &[]);
    }
}

#[test]
fn sleuth_never_borrows_fuel_on_the_largest_grids_that_seat_each_expert() {
    for (size, keeper) in [9, 12, 20]
        .into_iter()
        .flat_map(|size| ["life", "blinkers", "dice"].map(|keeper| (size, keeper)))
    {
        let rules = format!(
            "--preset deduction --size {size} --initial-walls {}",
            size * size / 2
        );
        let players = format!("sleuth+{keeper} naive+{keeper}");
        duel(
            &Folder::new(),
            &format!("{players} {rules} --overdraft 0 --max-turns 8"),
        )
        .ran
        .expect(0, &[]);
    }
}
