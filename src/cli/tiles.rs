//! A labyrinth's turn as cells to draw, and the names of its directions and slices, for
//! `duel --show` and `play`.

use crate::dynalab::{Geometry, Order, Turn};

pub const AXES: [char; 6] = ['x', 'y', 'z', 'w', 'v', 'u'];

/// One cell, as it is after a turn.
#[derive(Clone, Copy)]
pub struct Tile {
    pub is_wall: bool,
    pub changed: bool,
    pub mark: Marker,
}

#[derive(Clone, Copy)]
pub enum Marker {
    Nothing,
    Exit,
    Runner,
    /// The runner left it in this direction.
    Walked(u8),
    /// This wall ended the walk.
    Stopped,
    /// A route that is being drafted leaves it in this direction, or ends there.
    Planned(Option<u8>),
    Bumped,
    /// The runner was sent back to the start from it.
    Restarted,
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
    let place = |axis: u32| {
        format!(
            "{}={}",
            AXES[axis as usize],
            geometry.coord(first_cell, axis)
        )
    };
    (2..geometry.dimensions)
        .map(place)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The cells of the grid after a turn. `walls` are those after it, and `origin` is the runner's
/// cell before it.
pub fn tiles(
    geometry: &Geometry,
    walls: &[bool],
    origin: u32,
    order: Order,
    turn: &Turn,
) -> Vec<Tile> {
    let mut tiles: Vec<_> = walls
        .iter()
        .map(|&is_wall| Tile {
            is_wall,
            changed: false,
            mark: Marker::Nothing,
        })
        .collect();
    for &cell in &turn.changes {
        tiles[cell as usize].changed = true;
    }
    let mut mark = |cell: u32, mark| tiles[cell as usize].mark = mark;
    mark(geometry.exit(), Marker::Exit);
    let mut at = turn
        .bump
        .filter(|_| order == Order::Foresight)
        .unwrap_or(origin);
    for &direction in turn.route.iter().take(turn.walked as usize) {
        mark(at, Marker::Walked(direction));
        at = geometry.neighbor(at, direction).unwrap_or(at);
    }
    let next = turn
        .route
        .get(turn.walked as usize)
        .and_then(|&direction| geometry.neighbor(at, direction));
    // A fault can end a turn before its walk.
    let was_wall = |cell: &u32| {
        walls[*cell as usize] != (order == Order::WalkFirst && turn.changes.contains(cell))
    };
    if let Some(cell) = next
        && at != geometry.exit()
        && was_wall(&cell)
    {
        mark(cell, Marker::Stopped);
    }
    if turn.bump.is_some() {
        let from = match order {
            Order::Foresight => origin,
            Order::WalkFirst => at,
        };
        mark(from, Marker::Bumped);
    }
    if let Some(cell) = turn.restarted_from {
        mark(cell, Marker::Restarted);
    }
    mark(turn.position, Marker::Runner);
    tiles
}
