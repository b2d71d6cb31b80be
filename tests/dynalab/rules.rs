//! The rules that the worked examples leave out, and the ways of setting them.

use crate::harness::*;
use crate::support::{Folder, repo};
use serde_json::{Value, json};

#[test]
fn under_walk_first_the_runner_is_out_before_the_walls_move() {
    let runner = routes("lua", &["DDRR"]);
    let keeper = grids("lua", &["S11/011/00A", "S00/100/11A"]);
    let result = labyrinth(&runner, &keeper, "--size 3 --order walk-first");
    check(
        &result,
        json!({"outcome": "escaped", "time": 1.0, "grid": digits("S11/011/00A")}),
    );
}

#[test]
fn under_walk_first_the_keeper_sees_the_walk_and_then_bumps() {
    let keeper =
        lua("function transform() print(runner_position()) set_wall_on(runner_position()) end");
    let result = labyrinth(
        &routes("lua", &["DDRR"]),
        &keeper,
        "--preset stepwise --size 3 --max-turns 1",
    );
    assert_eq!(log(&result, "keeper"), ["3"]);
    assert_eq!(
        [each_turn(&result, "route"), each_turn(&result, "bump")],
        [json!([[3]]), json!([4])]
    );
}

#[test]
fn an_unlimited_route_is_cut_at_the_number_of_cells() {
    let result = labyrinth(
        &routes("lua", &["RLRLRLRLRRDD"]),
        &idle_keeper(),
        "--size 3 --max-turns 1",
    );
    check(&result, json!({"outcome": "turn-limit", "position": 1}));
}

#[test]
fn higher_axes_take_the_directions_after_down() {
    let result = labyrinth(
        &routes("lua", &["5", "7", "46", "57RD"]),
        &idle_keeper(),
        "--size 2 --dimensions 4",
    );
    assert_eq!(each_turn(&result, "position"), json!([4, 12, 0, 15]));
}

#[test]
fn the_stock_is_charged_only_for_changes_that_land() {
    let keeper = lua("function transform()
        print(changes_left())
        for cell = 1, ({ 2, 4, 2, 2, 1, 1 })[turn()] do switch_wall(cell) end
        print(changes_left())
      end");
    let result = labyrinth(
        &idle_runner(),
        &keeper,
        "--changes-per-turn 3 --change-stock 5 --max-turns 6",
    );
    assert_eq!(each_turn(&result, "refused"), json!([0, 4, 0, 2, 0, 1]));
    assert_eq!(
        log(&result, "keeper").join(" "),
        "3 1 3 -1 3 1 1 -1 1 0 0 -1"
    );
}

#[test]
fn the_start_and_the_exit_never_change() {
    let keeper = calling(
        "lua",
        KEEPER,
        "set_wall_on(0) set_wall_on(8)",
        &["switch_wall(0) switch_wall(8)".into()],
    );
    let result = labyrinth(
        &idle_runner(),
        &keeper,
        "--size 3 --initial-walls 0 --max-turns 1",
    );
    check(
        &result,
        json!({"outcome": "turn-limit", "grid": "000000000"}),
    );
}

#[test]
fn an_illegal_first_grid_gives_the_runner_time_zero() {
    for (grid, walls, cause) in [
        ("S11/011/00A", 3, "initial_walls allows 3"),
        ("S10/100/00A", 9, "no path"),
    ] {
        let result = labyrinth(
            &idle_runner(),
            &grids("lua", &[grid]),
            &format!("--size 3 --initial-walls {walls}"),
        );
        check_fault(&result, "keeper", "bad-answer", &[cause]);
        check(&result, json!({"time": 0.0, "turn": 0}));
    }
}

#[test]
fn the_runners_path_holds_the_start_and_the_bumps() {
    let keeper = lua("function transform()
        local path = {}
        for index = 0, runner_path_len() - 1 do path[#path + 1] = runner_path(index) end
        print(table.concat(path, ' '))
        if turn() == 2 then set_wall_on(4) end
      end");
    let flags = "--size 3 --max-turns 3 --keeper-may set_wall,turn,path";
    let result = labyrinth(&routes("lua", &["RD", "U"]), &keeper, flags);
    assert_eq!(log(&result, "keeper"), ["0", "0 1 4", "0 1 4 5 2"]);
}

#[test]
fn a_runner_sees_the_first_grid_in_setup_and_earlier_grids_later() {
    let runner = lua("function setup() print(is_wall(1), distance(0, 8)) end
        function step() if turn() == 3 then print(past_wall(0, 1), past_wall(1, 1), past_wall(2, 1)) end end");
    let keeper = grids("lua", &["S11/011/00A", "S00/100/11A"]);
    let result = labyrinth(&runner, &keeper, "--size 3 --max-turns 3");
    assert_eq!(log(&result, "runner"), ["true\t4", "false\tfalse\ttrue"]);
}

#[test]
fn one_file_plays_both_roles_as_instances_that_share_nothing() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "function initiate() secret = 1 end function transform() assert(not seen) end
         function step() seen = assert(not secret) route_shortest(position(), cell_count() - 1) end",
    );
    let result = duel(&folder, "a.lua a.lua --json")
        .ran
        .expect(0, &[])
        .json();
    check(
        &result["labyrinths"][0],
        json!({"runner": "a", "keeper": "a#2", "seed": "0", "time": 1.0}),
    );
}

fn rules_of(folder: &Folder, flags: &str) -> Value {
    let Played { replay, .. } = duel(folder, &format!("naive+life naive+life {flags}"));
    json!({"rules": replay["rules"], "budgets": replay["budgets"]})
}

#[test]
fn each_preset_is_classic_with_its_own_flags() {
    let watching = "--change-stock 60 --keeper-may set_wall,turn,memory,position --scoring race";
    let presets = [
        (
            "newcomer",
            "--size 5 --initial-walls 10 --keeper-may none --max-turns 20 --scoring race"
                .to_owned(),
        ),
        ("deduction", "--on-miss restart".to_owned()),
        (
            "hunter",
            format!("{watching} --changes-per-turn 8 --max-turns 61"),
        ),
        (
            "stepwise",
            format!(
                "{watching} --changes-per-turn 4 --order walk-first --stride 1 --max-turns 400"
            ),
        ),
        (
            "hardcore",
            "--size 7 --dimensions 3 --initial-walls 200 --no-help --max-turns 100 \
             --keeper-may set_wall,turn,memory,position,path,random"
                .to_owned(),
        ),
    ];
    let folder = Folder::new();
    for (preset, flags) in presets {
        assert_eq!(
            rules_of(&folder, &format!("--preset {preset}")),
            rules_of(&folder, &flags),
            "{preset}"
        );
    }
    let classic = json!({
        "size": 9, "dimensions": 2, "initial_walls": 36, "changes_per_turn": "unlimited", "change_stock": "unlimited",
        "order": "foresight", "stride": "unlimited", "keeper_may": ["set_wall", "turn", "memory"], "helpers": true,
        "runner_memory": true, "max_turns": 60, "scoring": "eleusis", "on_miss": "stay"
    });
    assert_eq!(rules_of(&folder, "")["rules"], classic);
}

#[test]
fn a_rules_file_sets_what_the_flags_do_and_flags_win() {
    let folder = Folder::new();
    let file = "size = 4\nkeeper_may = [\"memory\", \"turn\"]\nchange_stock = \"unlimited\"\nhelpers = false\n\
                step_fuel = \"2M\"\noverdraft = 1\nversion = 1\npreset = \"hunter\"\n";
    folder.write("rules.toml", file).write(
        "windows.toml",
        format!("\u{feff}{}", file.replace('\n', "\r\n")),
    );
    let flags = "--preset hunter --keeper-may turn,memory --change-stock unlimited --no-help --step-fuel 2M --overdraft 1";
    let expected = rules_of(&folder, &format!("{flags} --size 4"));
    assert_eq!(rules_of(&folder, "--rules rules.toml"), expected);
    assert_eq!(rules_of(&folder, "--rules windows.toml"), expected);
    assert_eq!(
        rules_of(&folder, "--size 6 --rules rules.toml"),
        rules_of(&folder, &format!("{flags} --size 6"))
    );
}

#[test]
fn the_sample_rules_file_of_version_1_is_read() {
    let rules = json!({
        "size": 4, "dimensions": 3, "initial_walls": 20, "changes_per_turn": 12, "change_stock": "unlimited",
        "order": "walk-first", "stride": 2, "keeper_may": ["set_wall", "memory", "path"], "helpers": false,
        "runner_memory": false, "max_turns": 30, "scoring": "eleusis", "on_miss": "stay"
    });
    let budgets = json!({
        "setup_fuel": 50_000_000, "step_fuel": 2_000_000, "total_fuel": "unlimited", "overdraft": 1, "memory": 32 << 20
    });
    let read = rules_of(
        &Folder::new(),
        &format!("--rules '{}'", repo("tests/formats/rules-v1.toml")),
    );
    assert_eq!(read, json!({"rules": rules, "budgets": budgets}));
}
