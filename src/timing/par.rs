//! Par: the earliest arrival for a walker that knows the whole map.

use super::maze::{Cell, Direction, Maze};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The highest par that is told. A JSON reader could not hold a higher number exactly.
const MAX_PAR: u64 = 1 << 53;

/// One crossing of a route.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub turn: u64,
    pub direction: Direction,
    pub to: Cell,
}

impl Maze {
    /// The fewest turns in which the target can be reached, or `None` above 2⁵³.
    pub fn par(&self) -> Option<u64> {
        self.best_arrival(self.start, 0)
    }

    /// The earliest arrival for a walker that is in this cell after this turn.
    pub(super) fn best_arrival(&self, from: Cell, turn: u64) -> Option<u64> {
        search(self, from, turn).map(|(arrivals, _)| arrivals[self.index(self.target)])
    }
}

pub fn shown_par(par: Option<u64>) -> String {
    par.map_or("above 2^53".to_owned(), |par| par.to_string())
}

/// A warning, if not even the best route arrives by the last turn.
pub fn out_of_reach(par: Option<u64>, max_turns: u32) -> Option<String> {
    par.is_none_or(|par| par > max_turns.into()).then(|| {
        format!(
            "par is {}, so no walker can arrive within the turn limit of {max_turns}",
            shown_par(par)
        )
    })
}

/// A route that arrives on par.
pub fn best_route(maze: &Maze) -> Option<Vec<Move>> {
    let (arrivals, entered_by) = search(maze, maze.start, 0)?;
    let mut route = Vec::new();
    let mut cell = maze.target;
    while cell != maze.start {
        let direction = entered_by[maze.index(cell)];
        route.push(Move {
            turn: arrivals[maze.index(cell)],
            direction,
            to: cell,
        });
        cell = direction.opposite().from(cell);
    }
    route.reverse();
    Some(route)
}

/// A turn and a cell in one number, which a heap orders without branching: earliest first,
/// then by x and y.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrival(Reverse<u128>);

impl Arrival {
    fn new(turn: u64, [x, y]: Cell) -> Self {
        Self(Reverse(
            u128::from(turn) << 64 | (x as u128) << 32 | y as u128,
        ))
    }

    fn parts(self) -> (u64, Cell) {
        let Self(Reverse(bits)) = self;
        ((bits >> 64) as u64, [(bits >> 32) as i32, bits as i32])
    }
}

/// Dijkstra on arrival time, which is sound because waiting is allowed. It stops at the target, and
/// gives each cell's arrival and the direction in which it was entered.
fn search(maze: &Maze, from: Cell, turn: u64) -> Option<(Vec<u64>, Vec<Direction>)> {
    let mut arrivals = vec![MAX_PAR + 1; maze.cell_count()];
    let mut entered_by = vec![Direction::Left; maze.cell_count()];
    arrivals[maze.index(from)] = turn;
    let mut frontier = BinaryHeap::from([Arrival::new(turn, from)]);
    while let Some((turn, cell)) = frontier.pop().map(Arrival::parts) {
        if cell == maze.target {
            return Some((arrivals, entered_by));
        }
        if turn > arrivals[maze.index(cell)] {
            continue;
        }
        for side in Direction::ALL {
            let next = side.from(cell);
            if !maze.contains(next) || arrivals[maze.index(next)] <= turn + 1 {
                continue;
            }
            let arrival = maze
                .crossing(cell, side)
                .map_or(u64::MAX, |period| (turn + 1).next_multiple_of(period));
            if arrival < arrivals[maze.index(next)] {
                arrivals[maze.index(next)] = arrival;
                entered_by[maze.index(next)] = side;
                frontier.push(Arrival::new(arrival, next));
            }
        }
    }
    None
}
