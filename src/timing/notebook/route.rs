//! Earliest-arrival search over the notebook.

use super::doors::{Area, Notebook};
use crate::number::lcm;
use crate::timing::maze::{Cell, Direction};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NEVER: u64 = i64::MAX as u64;
const FUEL_PER_CELL_REACHED: u64 = 40;

/// Dijkstra on arrival time over the seen ground, the goal, and one cell more all round.
pub struct Search<'a> {
    notebook: &'a Notebook,
    area: Area,
    from: Cell,
    departure: u64,
    unknown_cost: u64,
    arrivals: Vec<u64>,
    entered_by: Vec<Direction>,
    frontier: BinaryHeap<Reverse<(u64, Cell)>>,
    work: u64,
}

impl<'a> Search<'a> {
    /// Starts a search. `departure` is the last turn that has been used up.
    pub fn new(
        notebook: &'a Notebook,
        from: Cell,
        departure: u64,
        goal: Option<Cell>,
        unknown_cost: u64,
    ) -> Self {
        let possible = notebook.possible();
        let mut area = notebook.seen;
        area.include(goal.filter(|&goal| possible.contains(goal)).unwrap_or(from));
        let area = area.grown(1, &possible);
        let cells = area.side(0) * area.side(1);
        let mut search = Self {
            notebook,
            area,
            from,
            departure,
            unknown_cost,
            arrivals: vec![NEVER; cells],
            entered_by: vec![Direction::Left; cells],
            frontier: BinaryHeap::from([Reverse((departure, from))]),
            work: cells as u64,
        };
        search.arrivals[index(&area, from)] = departure;
        search
    }

    /// Searches until the goal is settled, and gives it back if it can be reached.
    pub fn reach(&mut self, goal: Cell) -> Option<Cell> {
        if !self.area.contains(goal) {
            return None;
        }
        std::iter::from_fn(|| self.settle_next())
            .find(|&(_, cell)| cell == goal)
            .map(|_| goal)
    }

    /// The cell with the most unseen cells in sight for each turn of travel.
    pub fn explore(&mut self, radius: u32) -> Option<Cell> {
        // The largest square inside the drone's circle.
        let sight = (radius.min(4000) * 7 / 10) as i32;
        let unseen = UnseenCounts::new(
            self.notebook,
            self.area.grown(sight, &self.notebook.possible()),
        );
        self.work += unseen.sums.len() as u64;
        let most = (2 * sight as u128 + 1).pow(2);
        let mut best: Option<(u128, u128, Cell)> = None;
        while let Some((arrival, cell)) = self.settle_next() {
            let gain = u128::from(unseen.around(cell, sight));
            let turns = u128::from(arrival - self.departure);
            let beats_best = |gain: u128| {
                best.is_none_or(|(best_gain, best_turns, _)| gain * best_turns > best_gain * turns)
            };
            if !beats_best(most) {
                break;
            }
            if gain > 0 && turns > 0 && beats_best(gain) {
                best = Some((gain, turns, cell));
            }
        }
        best.map(|(.., cell)| cell)
    }

    /// The moves to a settled cell, last first, and the turn of arrival.
    pub fn route_to(&self, end: Cell) -> (Vec<(Cell, Direction)>, i64) {
        let mut moves = Vec::new();
        let mut cell = end;
        while cell != self.from {
            let side = self.entered_by[index(&self.area, cell)];
            cell = side.opposite().from(cell);
            moves.push((cell, side));
        }
        (moves, self.arrivals[index(&self.area, end)] as i64)
    }

    pub fn price(&self) -> u64 {
        self.work
    }

    /// Takes the next cell in order of arrival, and offers its neighbours. Gives the
    /// turn and the cell.
    fn settle_next(&mut self) -> Option<(u64, Cell)> {
        let mut entries = std::iter::from_fn(|| self.frontier.pop());
        let Reverse((turn, cell)) = entries
            .find(|Reverse((turn, cell))| *turn == self.arrivals[index(&self.area, *cell)])?;
        self.work += FUEL_PER_CELL_REACHED;
        for side in Direction::ALL {
            let next = side.from(cell);
            if !self.area.contains(next) || self.arrivals[index(&self.area, next)] <= turn + 1 {
                continue;
            }
            let slot = index(&self.area, next);
            let arrival = self.cross(cell, side, turn);
            if arrival < self.arrivals[slot] {
                self.arrivals[slot] = arrival;
                self.entered_by[slot] = side;
                self.frontier.push(Reverse((arrival, next)));
            }
        }
        Some((turn, cell))
    }

    /// The turn on which a walker that is in `cell` after turn `after` can expect to cross.
    fn cross(&self, cell: Cell, side: Direction, after: u64) -> u64 {
        let [near, far] = self.notebook.crossing(cell, side);
        if self.notebook.rules_out(&near) || self.notebook.rules_out(&far) {
            return NEVER;
        }
        let sure = (after + 1)
            .checked_next_multiple_of(lcm(near.multiple.into(), far.multiple.into()))
            .unwrap_or(NEVER);
        if self.unknown_cost == 0 || (near.period().is_some() && far.period().is_some()) {
            return sure;
        }
        let least_period = u64::from(near.least.max(far.least));
        let guessed = after.saturating_add(self.unknown_cost.saturating_mul(least_period));
        sure.min(guessed)
    }
}

fn index(area: &Area, [x, y]: Cell) -> usize {
    (y - area.low[1]) as usize * area.side(0) + (x - area.low[0]) as usize
}

/// Running sums, from which the unseen cells of any rectangle are four lookups.
struct UnseenCounts {
    area: Area,
    sums: Vec<u32>,
}

impl UnseenCounts {
    fn new(notebook: &Notebook, area: Area) -> Self {
        let stride = area.side(0) + 1;
        let mut sums = vec![0; stride * (area.side(1) + 1)];
        for (row, y) in (area.low[1]..=area.high[1]).enumerate() {
            let mut in_row = 0;
            for (column, x) in (area.low[0]..=area.high[0]).enumerate() {
                in_row += u32::from(!notebook.is_seen([x, y]));
                sums[(row + 1) * stride + column + 1] = sums[row * stride + column + 1] + in_row;
            }
        }
        Self { area, sums }
    }

    fn around(&self, centre: Cell, sight: i32) -> u32 {
        let Area { low, high } = Area {
            low: centre,
            high: centre,
        }
        .grown(sight, &self.area);
        let stride = self.area.side(0) + 1;
        let sum = |x: i32, y: i32| {
            self.sums[(y - self.area.low[1]) as usize * stride + (x - self.area.low[0]) as usize]
        };
        sum(high[0] + 1, high[1] + 1) + sum(low[0], low[1])
            - sum(low[0], high[1] + 1)
            - sum(high[0] + 1, low[1])
    }
}
