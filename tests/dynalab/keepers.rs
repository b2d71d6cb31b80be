//! The built-in keepers do what `minos list` and the manual say.

use crate::harness::*;
use crate::support::{Folder, repo};
use serde_json::Value;

const SIZE: usize = 9;
const TURNS: usize = 12;

/// Walls by row and column.
type Grid = Vec<Vec<bool>>;

/// The first grid, and the grid after each turn.
fn grids_of(keeper: &str) -> Vec<Grid> {
    let folder = Folder::new();
    folder.write("idle.lua", "function step() end");
    let Played { replay, .. } = duel(
        &folder,
        &format!("idle.lua+{keeper} idle.lua+{keeper} --max-turns {TURNS}"),
    );
    let rows = |walls: Vec<bool>| walls.chunks(SIZE).map(<[bool]>::to_vec).collect();
    history(&replay["labyrinths"][0])
        .into_iter()
        .map(rows)
        .collect()
}

/// Asserts that each grid is what the rule gives for `(x, y, turn)`, but for the few walls that
/// `fill_holes` opens.
#[track_caller]
fn check_rule(keeper: &str, is_wall: impl Fn(&[Grid], usize, usize, usize) -> bool) {
    let grids = grids_of(keeper);
    for turn in 1..=TURNS {
        let mut opened = 0;
        for (x, y) in (1..SIZE * SIZE - 1).map(|cell| (cell % SIZE, cell / SIZE)) {
            let expected = is_wall(&grids, x, y, turn);
            let found = grids[turn][y][x];
            assert!(
                expected || !found,
                "{keeper} has a wall at {x}, {y} on turn {turn}"
            );
            opened += usize::from(expected && !found);
        }
        assert!(
            opened < SIZE,
            "{keeper} lacks {opened} walls on turn {turn}"
        );
    }
}

fn before(place: usize) -> usize {
    (place + SIZE - 1) % SIZE
}

#[test]
fn the_keepers_that_go_by_cells_follow_their_rules() {
    check_rule("rain", |grids, x, y, turn| grids[turn - 1][before(y)][x]);
    check_rule("spin", |grids, x, y, turn| grids[turn - 1][SIZE - 1 - x][y]);
    check_rule("riffle", |grids, x, y, turn| {
        grids[turn - 1][y][[0, 5, 1, 6, 2, 7, 3, 8, 4][x]]
    });
    check_rule("xor", |grids, x, y, turn| {
        grids[turn - 1][y][before(x)] != grids[turn - 1][before(y)][x]
    });
    check_rule("blinkers", |grids, x, y, turn| {
        let switches = (1..=turn)
            .filter(|earlier| earlier % (1 + (x + y) % 3) == 0)
            .count();
        grids[0][y][x] != (switches % 2 == 1)
    });
}

#[track_caller]
fn only_gap(barrier: impl Iterator<Item = bool>) -> usize {
    let gaps: Vec<_> = barrier
        .enumerate()
        .filter(|(_, is_wall)| !is_wall)
        .collect();
    assert_eq!(gaps.len(), 1);
    gaps[0].0
}

#[test]
fn the_gaps_of_pong_turn_back_only_at_the_ends() {
    let grids = grids_of("pong");
    for x in [1, 3, 5, 7] {
        let gaps: Vec<_> = grids
            .iter()
            .map(|grid| only_gap(grid.iter().map(|row| row[x])))
            .collect();
        for three in gaps.windows(3) {
            assert_eq!(three[0].abs_diff(three[1]), 1);
            assert_eq!(
                three[0] == three[2],
                [0, SIZE - 1].contains(&three[1]),
                "{gaps:?}"
            );
        }
    }
}

#[test]
fn the_gaps_of_relay_move_in_turn() {
    let grids = grids_of("relay");
    for turn in 1..=TURNS {
        for barrier in 0..4 {
            let gap = |turn: usize| only_gap(grids[turn][2 * barrier + 1].iter().copied());
            let step = usize::from((turn - 1) % 4 == barrier);
            assert_eq!(gap(turn), (gap(turn - 1) + step) % SIZE);
        }
    }
}

#[test]
fn the_list_and_the_manual_give_each_keepers_grade_and_rule() {
    let folder = Folder::new();
    let manual = std::fs::read_to_string(repo("docs/dynalab.md")).unwrap();
    let listed = folder.json("list");
    let table = folder.minos("list").stdout;
    let is_keeper = |each: &&Value| each["kind"] == "keeper";
    let keepers: Vec<_> = list(&listed["built_ins"])
        .iter()
        .filter(is_keeper)
        .collect();
    assert!(keepers.len() >= 12);
    for keeper in keepers {
        let [name, grade, rule] =
            ["name", "grade", "summary"].map(|key| keeper[key].as_str().unwrap());
        assert!(
            manual.contains(&format!("| `{name}` | {grade} | {rule} |")),
            "{name}"
        );
        let is_its_row = |row: &str| [name, grade, rule].iter().all(|part| row.contains(part));
        assert!(table.lines().any(is_its_row), "{name}");
    }
}
