//! `duel --show`: a labyrinth's turns as text. Each cell is two characters, its ground and what stands on it.

use super::duel;
use super::terminal::{BOLD, DIM};
use crate::dynalab::{Geometry, Order, Rules, Turn};
use crate::replay::LabyrinthReplay;
use crate::text::{self, counted};

const LINE_WIDTH: usize = 110;
const AXES: [char; 6] = ['x', 'y', 'z', 'w', 'v', 'u'];
const KEY: &str = "# wall  + new wall  - just opened  @ runner  A exit  <^>v* walked  ! bumped from here";

pub fn show(LabyrinthReplay { runner, keeper, seed, record }: &LabyrinthReplay, rules: &Rules) {
    let geometry = Geometry::new(rules.size, rules.dimensions);
    let [runner, keeper, seed] = [runner, keeper, seed].map(|name| text::one_line(name));
    say!("{BOLD}{runner} in the labyrinth of {keeper}, seed {seed}{BOLD:#}\n{DIM}{KEY}{DIM:#}\n\nBefore the game");
    let (mut walls, mut position) = (record.initial_walls(), 0);
    draw(&geometry, &walls, position, rules.order, &Turn::default());
    for (number, turn) in (1..).zip(&record.turns) {
        turn.changes.iter().for_each(|&cell| walls[cell as usize] ^= true);
        say!("Turn {number}: {}", narrate(turn, rules.order));
        draw(&geometry, &walls, position, rules.order, turn);
        position = turn.position;
    }
    say!("{BOLD}Time {}{BOLD:#}: {}\n", record.time, duel::ending(record));
}

fn narrate(turn: &Turn, order: Order) -> String {
    let name = |&direction: &u8| match direction as usize {
        flat @ 0..4 => ["L", "U", "R", "D"][flat].to_owned(),
        deep => format!("({}{})", ["-", "+"][deep % 2], AXES[deep / 2]),
    };
    let route = match turn.route.len() {
        0 if turn.runner_idle => "the runner idles".to_owned(),
        0 => "no route".to_owned(),
        _ => format!("route {}", text::shortened(&turn.route.iter().map(name).collect::<String>(), 200)),
    };
    let walls = match turn.refused {
        0 if turn.keeper_idle => "the keeper idles".to_owned(),
        0 => format!("{} changed", counted(turn.changes.len(), "cell")),
        refused => format!("{} refused", counted(refused, "change")),
    };
    let bump = turn.bump.map(|cell| format!("; bumped to cell {cell}")).unwrap_or_default();
    let walk = format!("walked {}", turn.walked);
    match order {
        Order::Foresight => format!("{route}; {walls}{bump}; {walk}; now in cell {}", turn.position),
        Order::WalkFirst => format!("{route}; {walk}; {walls}{bump}; now in cell {}", turn.position),
    }
}

/// `walls` are those after the turn, and `origin` is the runner's cell before it.
fn draw(geometry: &Geometry, walls: &[bool], origin: u32, order: Order, turn: &Turn) {
    let mut cells: Vec<_> = walls.iter().map(|&wall| if wall { ['#', '#'] } else { ['.', ' '] }).collect();
    for &cell in &turn.changes {
        cells[cell as usize] = if walls[cell as usize] { ['+', '+'] } else { ['-', ' '] };
    }
    cells[geometry.exit() as usize][1] = 'A';
    let mut at = turn.bump.filter(|_| order == Order::Foresight).unwrap_or(origin);
    for &direction in turn.route.iter().take(turn.walked as usize) {
        cells[at as usize][1] = *['<', '^', '>', 'v'].get(direction as usize).unwrap_or(&'*');
        at = geometry.neighbor(at, direction).unwrap_or(at);
    }
    if turn.bump.is_some() {
        cells[if order == Order::Foresight { origin } else { at } as usize][1] = '!';
    }
    cells[turn.position as usize][1] = '@';

    let size = geometry.size as usize;
    let label = |slice: usize| {
        let axes = (2..geometry.dimensions)
            .map(|axis| format!("{}={}", AXES[axis as usize], geometry.coord((slice * size * size) as u32, axis)));
        axes.collect::<Vec<_>>().join(" ")
    };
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
        (0..size).for_each(|row| line(&|_, slice| slice[row * size..][..size].as_flattened().iter().collect()));
        say!("");
    }
}
