//! `duel --show`: a labyrinth's turns as text. Each cell is two characters, its ground and
//! what stands on it.

use super::verdict;
use crate::cli::terminal::{BOLD, DIM};
use crate::cli::tiles::{Marker, Tile, direction_name, slice_name, tiles};
use crate::dynalab::{Geometry, OnMiss, Order, Rules, Turn};
use crate::replay::LabyrinthReplay;
use crate::text::{self, counted};

const LINE_WIDTH: usize = 110;
const KEY: &str = "## wall  ++ new wall  - just opened  @ runner  A exit  <^>v* walked  x stopped by  ! bumped from";

pub fn show(
    LabyrinthReplay {
        runner,
        keeper,
        seed,
        record,
    }: &LabyrinthReplay,
    rules: &Rules,
) {
    let geometry = Geometry::new(rules.size, rules.dimensions);
    let [runner, keeper, seed] = [runner, keeper, seed].map(|name| text::one_line(name));
    let restart_key = match rules.on_miss {
        OnMiss::Stay => "",
        OnMiss::Restart => "  o sent back from",
    };
    say!(
        "{BOLD}{runner} in the labyrinth of {keeper}, seed {seed}{BOLD:#}\n{DIM}{KEY}{restart_key}{DIM:#}\n\nBefore the game"
    );
    let mut walls = record.initial_walls();
    let mut position = 0;
    draw(&geometry, &walls, position, rules.order, &Turn::default());
    for (number, turn) in (1..).zip(&record.turns) {
        turn.changes
            .iter()
            .for_each(|&cell| walls[cell as usize] ^= true);
        say!("Turn {number}: {}", narrate(turn, rules.order));
        draw(&geometry, &walls, position, rules.order, turn);
        position = turn.position;
    }
    say!(
        "{BOLD}Time {}{BOLD:#}: {}\n",
        record.time,
        verdict::ending(record)
    );
}

fn narrate(turn: &Turn, order: Order) -> String {
    let name = |&direction: &u8| direction_name(direction);
    let route = match turn.route.len() {
        0 if turn.runner_idle => "the runner idles".to_owned(),
        0 => "no route".to_owned(),
        _ => format!(
            "route {}",
            text::shortened(&turn.route.iter().map(name).collect::<String>(), 200)
        ),
    };
    let walls = match turn.refused {
        0 if turn.keeper_idle => "the keeper idles".to_owned(),
        0 => format!("{} changed", counted(turn.changes.len(), "cell")),
        refused => format!("{} refused", counted(refused, "change")),
    };
    let bump = turn
        .bump
        .map(|cell| format!("; bumped to cell {cell}"))
        .unwrap_or_default();
    let walk = format!("walked {}", turn.walked);
    let place = match turn.restarted_from {
        Some(cell) => format!("sent back to the start from cell {cell}"),
        None => format!("now in cell {}", turn.position),
    };
    match order {
        Order::Foresight => format!("{route}; {walls}{bump}; {walk}; {place}"),
        Order::WalkFirst => format!("{route}; {walk}; {walls}{bump}; {place}"),
    }
}

fn characters(
    Tile {
        is_wall,
        changed,
        mark,
    }: Tile,
) -> [char; 2] {
    let ground = [['.', '-'], ['#', '+']][usize::from(is_wall)][usize::from(changed)];
    let over = match mark {
        Marker::Nothing | Marker::Planned(_) if is_wall => ground,
        Marker::Nothing | Marker::Planned(_) => ' ',
        Marker::Exit => 'A',
        Marker::Runner => '@',
        Marker::Walked(direction) => *['<', '^', '>', 'v']
            .get(usize::from(direction))
            .unwrap_or(&'*'),
        Marker::Stopped => 'x',
        Marker::Bumped => '!',
        Marker::Restarted => 'o',
    };
    [ground, over]
}

fn draw(geometry: &Geometry, walls: &[bool], origin: u32, order: Order, turn: &Turn) {
    let cells: Vec<_> = tiles(geometry, walls, origin, order, turn)
        .into_iter()
        .map(characters)
        .collect();
    let size = geometry.size as usize;
    let label = |slice: usize| slice_name(geometry, slice as u32);
    let slices: Vec<_> = cells.chunks(size * size).enumerate().collect();
    let width = (2 * size).max(label(slices.len() - 1).len()) + 3;
    for band in slices.chunks((LINE_WIDTH / width).clamp(1, size)) {
        let line = |part: &dyn Fn(usize, &[[char; 2]]) -> String| {
            say!(
                "  {}",
                band.iter()
                    .map(|&(index, slice)| format!("{:width$}", part(index, slice)))
                    .collect::<String>()
                    .trim_end()
            );
        };
        if geometry.dimensions > 2 {
            line(&|index, _| label(index));
        }
        (0..size).for_each(|row| {
            line(&|_, slice| slice[row * size..][..size].as_flattened().iter().collect())
        });
        say!("");
    }
}
