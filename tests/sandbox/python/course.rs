//! Players that were written for the course's simulator.

use super::{SMALL_OPEN_MAP, play};
use crate::support::Folder;
use serde_json::{Value, json};

/// A class whose `move` has this body.
fn player(name: &str, body: &str) -> String {
    format!(
        "import constants\nfrom timing_maze_state import TimingMazeState\n\nclass {name}:\n    \
         def __init__(self, rng, logger, precomp_dir, maximum_door_frequency, radius):\n        \
         self.given = locals()\n        self.turn = 0\n\n    \
         def move(self, current_percept: TimingMazeState):\n        self.turn += 1\n        {body}\n"
    )
}

/// A 5x5 map whose inner doors are all open on even turns.
fn map(start: [usize; 2], end: [usize; 2]) -> String {
    let doors =
        |x: usize, y: usize| [x > 0, y > 0, x < 4, y < 4].map(|is_inner| 2 * u32::from(is_inner));
    let columns: Vec<Vec<_>> = (0..5)
        .map(|x| (0..5).map(|y| doors(x, y)).collect())
        .collect();
    json!({"frequencies": columns, "start_pos": start, "end_pos": end}).to_string()
}

/// What the player prints on each turn, as JSON.
fn printed(expression: &str, map: &str, flags: &str) -> Vec<Value> {
    let body = format!(
        "p = current_percept; print(__import__('json').dumps({expression})); return constants.RIGHT"
    );
    let ran = Folder::new()
        .write("bot.py", player("Player", &body))
        .write("map.json", map)
        .minos(&format!("run bot.py --maze map.json {flags}"));
    ran.expect(0, &[]);
    let lines = ran
        .stderr
        .lines()
        .map(|line| line.split_once("] ").unwrap().1);
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
#[ignore = "needs Python 3.10"]
fn cells_come_breadth_first_from_the_walker_and_doors_left_up_right_down() {
    let cells = "list(dict.fromkeys((x, y) for x, y, *_ in p.maze_state))";
    let in_the_open = printed(cells, &map([2, 2], [0, 0]), "-r 1 --max-turns 1");
    let expected = json!([
        [0, 0],
        [-1, 0],
        [0, -1],
        [1, 0],
        [0, 1],
        [-1, -1],
        [-1, 1],
        [1, -1],
        [1, 1]
    ]);
    assert_eq!(in_the_open, [expected]);

    let in_a_corner = printed("p.maze_state", &map([0, 0], [4, 4]), "-r 1 --max-turns 3");
    let first_turn = json!([
        [0, 0, 0, 3],
        [0, 0, 1, 3],
        [0, 0, 2, 1],
        [0, 0, 3, 1],
        [1, 0, 0, 1],
        [1, 0, 1, 3],
        [1, 0, 3, 1],
        [0, 1, 0, 3],
        [0, 1, 1, 1],
        [0, 1, 2, 1],
        [1, 1, 0, 1],
        [1, 1, 1, 1]
    ]);
    assert_eq!(in_a_corner[0], first_turn);
    assert_eq!(in_a_corner[1][2], json!([0, 0, 2, 2]));
    // It has left the corner, so the cell on its left is the second.
    assert_eq!(in_a_corner[2][4], json!([-1, 0, 1, 3]));
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_player_that_takes_the_first_open_door_of_its_own_cell_depends_on_that_order() {
    let body = "return next((side for _, _, side, state in current_percept.maze_state[:4] if state == constants.OPEN), -1)";
    let folder = Folder::new();
    folder
        .write("bot.py", player("Player", body))
        .write("map.json", map([2, 2], [0, 0]));
    // It goes left twice and up twice. By rows, the first four doors would be those of a far cell.
    let result = folder.json("run bot.py --maze map.json -r 3 --max-turns 20");
    assert_eq!(
        (&result["outcome"], &result["turns"]),
        (&json!("reached"), &json!(8))
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_target_s_place_exists_only_while_it_is_visible() {
    let facts = "[p.is_end_visible, getattr(p, 'end_x', 'absent'), getattr(p, 'end_y', 'absent'), p.start_x, p.start_y]";
    let turns = printed(facts, &map([0, 0], [2, 1]), "-r 1 --max-turns 3");
    assert_eq!(turns[0], json!([false, "absent", "absent", 0, 0]));
    assert_eq!(turns[2], json!([true, 1, 1, -1, 0]));
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_class_is_given_the_course_s_five_keywords_and_its_recursion_limit() {
    let body = "g = self.given; open(g['precomp_dir'] + '/a', 'w').close(); \
        g['logger'].info('%s', [g['maximum_door_frequency'], g['radius'], constants.map_dim, 0 <= g['rng'].random() < 1]); \
        g['logger'].debug('too much'); deep = lambda n: n and deep(n - 1); return deep(15_000) - 1";
    let ran = play(&player("Player", body), "-r 4 --tell-max-frequency 7");
    ran.expect(0, &["[7, 4, 9, True]"]);
    assert_eq!(ran.json()["notices"], json!([]));
    assert!(!ran.stderr.contains("too much"));
}

#[test]
#[ignore = "needs Python 3.10"]
fn an_exception_or_a_wrong_answer_spends_the_turn_and_is_counted() {
    let body = "return [lambda: -1, lambda: 1 // 0, lambda: None, lambda: True, lambda: 1.0, lambda: 4, lambda: -1][self.turn - 1]()";
    let ran = play(&player("Player", body), "--max-turns 7");
    ran.expect(
        0,
        &[
            "on 5 of 7 turns",
            "the first was on turn 2, at line 11: ZeroDivisionError",
            "move at line 11",
        ],
    );
    assert_eq!(ran.json()["tally"]["waited"], 7);
    assert_eq!(
        ran.stderr.matches("ZeroDivisionError").count(),
        2,
        "{ran:?}"
    );

    let checked = Folder::new()
        .write("bot.py", player("Player", "return 9"))
        .minos("check bot.py --size 4x4 --max-turns 2");
    checked.expect(0, &["it returned 9, not an int from -1 to 3"]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn another_class_is_named_after_a_colon_and_the_class_s_own_modules_win() {
    let folder = Folder::new();
    folder
        .write(
            "players/five/bot.py",
            player("Five", "print(constants.OURS); return constants.WAIT"),
        )
        .write("players/Five.py", "from players.five.bot import Five")
        .write("constants.py", "WAIT = -1\nOURS = 'our own constants'");
    let flags = format!("{SMALL_OPEN_MAP} --max-turns 1");
    let run = |strategy: &str| folder.minos(&format!("run {strategy} {flags}"));
    run("players/Five.py:Five").expect(0, &["our own constants", "Five did not arrive"]);
    run("players/Five.py").expect(1, &["there is no class `Player`", "give FILE.py:Five"]);
    run("players/Five.py:Six").expect(1, &["there is no class `Six`"]);
    run("players/Six.py:Six").expect(2, &["players/Six.py"]);
    let contest = folder
        .json("tournament players/Five.py:Five greedy --size 4x4 --random-maps 1 --max-turns 2");
    assert!(
        contest["standings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|line| line["faults"] == 0 && line["reason"].is_null()),
        "{contest}"
    );
}
