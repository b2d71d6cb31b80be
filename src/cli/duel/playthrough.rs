//! `duel --show`: a labyrinth's turns as text. Each cell is two characters, its ground and what stands on it.

use super::duel;
use super::terminal::{BOLD, DIM};
use crate::dynalab::{Geometry, Order, Rules, Turn};
use crate::replay::LabyrinthReplay;
use crate::text::{self, counted};

const LINE_WIDTH: usize = 110;
pub const AXES: [char; 6] = ['x', 'y', 'z', 'w', 'v', 'u'];
const KEY: &str = "## wall  ++ new wall  - just opened  @ runner  A exit  <^>v* walked  x stopped by  ! bumped from";

/// One cell, as it is after a turn.
#[derive(Clone, Copy)]
pub struct Tile {
    pub is_wall: bool,
    pub changed: bool,
    pub mark: Mark,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Nothing,
    Exit,
    Runner,
    /// The runner left it in this direction.
    Walked(u8),
    /// It was the wall that ended the walk.
    Stopped,
    /// A route that is being drafted leaves it in this direction, or ends there.
    Planned(Option<u8>),
    Bumped,
}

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
    let name = |&direction: &u8| direction_name(direction);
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

pub fn direction_name(direction: u8) -> String {
    match Geometry::axis_of(direction) {
        (0 | 1, _) => ["L", "U", "R", "D"][usize::from(direction)].to_owned(),
        (axis, forward) => format!("({}{})", if forward { '+' } else { '-' }, AXES[axis]),
    }
}

/// Where an x-y slice lies on the other axes, as `z=0 w=2`.
pub fn slice_name(geometry: &Geometry, slice: u32) -> String {
    let first_cell = slice * geometry.size * geometry.size;
    let place = |axis: u32| format!("{}={}", AXES[axis as usize], geometry.coord(first_cell, axis));
    (2..geometry.dimensions).map(place).collect::<Vec<_>>().join(" ")
}

/// `walls` are those after the turn, and `origin` is the runner's cell before it.
pub fn tiles(geometry: &Geometry, walls: &[bool], origin: u32, order: Order, turn: &Turn) -> Vec<Tile> {
    let mut tiles: Vec<_> =
        walls.iter().map(|&is_wall| Tile { is_wall, changed: false, mark: Mark::Nothing }).collect();
    turn.changes.iter().for_each(|&cell| tiles[cell as usize].changed = true);
    let mut mark = |cell: u32, mark| tiles[cell as usize].mark = mark;
    mark(geometry.exit(), Mark::Exit);
    let mut at = turn.bump.filter(|_| order == Order::Foresight).unwrap_or(origin);
    for &direction in turn.route.iter().take(turn.walked as usize) {
        mark(at, Mark::Walked(direction));
        at = geometry.neighbor(at, direction).unwrap_or(at);
    }
    let next = turn.route.get(turn.walked as usize).and_then(|&direction| geometry.neighbor(at, direction));
    // A fault can end a turn before its walk.
    let was_wall = |cell: &u32| walls[*cell as usize] != (order == Order::WalkFirst && turn.changes.contains(cell));
    next.filter(|cell| at != geometry.exit() && was_wall(cell)).into_iter().for_each(|cell| mark(cell, Mark::Stopped));
    if turn.bump.is_some() {
        mark(if order == Order::Foresight { origin } else { at }, Mark::Bumped);
    }
    mark(turn.position, Mark::Runner);
    tiles
}

fn characters(Tile { is_wall, changed, mark }: Tile) -> [char; 2] {
    let ground = [['.', '-'], ['#', '+']][usize::from(is_wall)][usize::from(changed)];
    let over = match mark {
        Mark::Nothing | Mark::Planned(_) if is_wall => ground,
        Mark::Nothing | Mark::Planned(_) => ' ',
        Mark::Exit => 'A',
        Mark::Runner => '@',
        Mark::Walked(direction) => *['<', '^', '>', 'v'].get(usize::from(direction)).unwrap_or(&'*'),
        Mark::Stopped => 'x',
        Mark::Bumped => '!',
    };
    [ground, over]
}

fn draw(geometry: &Geometry, walls: &[bool], origin: u32, order: Order, turn: &Turn) {
    let cells: Vec<_> = tiles(geometry, walls, origin, order, turn).into_iter().map(characters).collect();
    let (size, label) = (geometry.size as usize, |slice: usize| slice_name(geometry, slice as u32));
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
