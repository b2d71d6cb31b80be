//! Dijkstra's search on arrival time: exact through known crossings, and priced by the census through the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::census::{Census, Guess};
use crate::chart::Chart;
use crate::geometry::{Point, Rect, opposite};
use crate::minos;

/// Time is kept in fractions of a turn, since guessed waits are not whole.
const TICKS: u32 = 8;
const NEVER: u32 = u32::MAX;
/// Distant arrivals are capped here, which keeps their cells reachable.
const LATEST: u32 = NEVER - 1;
/// A search stops when the turn's fuel falls to this.
const FUEL_RESERVE: i64 = 400_000;
const CELLS_BETWEEN_FUEL_CHECKS: usize = 64;

/// What a guessed crossing costs, as a multiple of its mean wait.
#[derive(Clone, Copy)]
pub struct Caution {
    pub glimpsed: f32,
    pub unseen: f32,
}

/// The turns that a crossing takes on average, met at a random moment.
pub fn mean_wait(rate: f32) -> f32 {
    0.5 + 0.5 / rate
}

#[derive(Clone, Copy)]
pub struct Move {
    pub from: Point,
    pub direction: usize,
    /// The turn on which it should be made.
    pub due: u32,
}

pub struct Router {
    /// By chart index: the earliest arrival, in ticks, and the direction of the move that makes it.
    /// Cells outside the search hold 0, which nothing can better.
    arrivals: Vec<u32>,
    entries: Vec<u8>,
    searched: Vec<std::ops::Range<usize>>,
    /// Arrival in the high half and chart index in the low.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Router {
    pub fn new(chart: &Chart) -> Self {
        let cells = chart.cells.len();
        Self { arrivals: vec![0; cells], entries: vec![0; cells], searched: Vec::new(), queue: BinaryHeap::new() }
    }

    /// Offers `visit` each cell of `area` in order of arrival, with the turns that it takes to get there,
    /// until `visit` returns false or the fuel runs low.
    pub fn search(
        &mut self,
        chart: &Chart,
        census: &Census,
        caution: Caution,
        area: Rect,
        here: Point,
        mut visit: impl FnMut(Point, f32) -> bool,
    ) {
        self.reset(chart.window, area.overlap(chart.window.grown(-1)));
        let (origin, now) = (chart.window.index(here), (chart.turn - 1).saturating_mul(TICKS));
        let unseen_wait = ticks(caution.unseen * mean_wait(census.unseen_rate()));
        let guess_arrival = |index: usize, beyond: usize, direction: usize, time: u32| {
            let (near, far) = (&chart.cells[index].doors[direction], &chart.cells[beyond].doors[opposite(direction)]);
            if !near.was_seen() && !far.was_seen() {
                return after(time, unseen_wait);
            }
            match census.crossing(near, far, chart.turn) {
                Guess::Period(period) => next_opening(time, period),
                Guess::Rate(0.0) => NEVER,
                Guess::Rate(rate) => after(time, ticks(caution.glimpsed * mean_wait(rate))),
            }
        };

        self.reach(origin, 0, now);
        let mut visited = 0;
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (time, index) = ((entry >> 32) as u32, entry as u32 as usize);
            if time > self.arrivals[index] {
                continue;
            }
            visited += 1;
            if !visit(chart.window.point(index), (time - now) as f32 / TICKS as f32)
                || visited % CELLS_BETWEEN_FUEL_CHECKS == 0 && minos::fuel_left() < FUEL_RESERVE
            {
                return;
            }
            for (direction, &period) in chart.cells[index].crossings.iter().enumerate() {
                let beyond = chart.neighbour(index, direction);
                if self.arrivals[beyond] <= time {
                    continue;
                }
                let arrival = if period != 0 {
                    next_opening(time, period)
                } else if index != origin {
                    guess_arrival(index, beyond, direction, time)
                } else if minos::can_move(direction as i32) {
                    after(time, TICKS)
                } else {
                    guess_arrival(index, beyond, direction, after(time, TICKS))
                };
                if arrival < self.arrivals[beyond] {
                    self.reach(beyond, direction, arrival);
                }
            }
        }
    }

    /// The moves to a cell that the last search visited, last move first.
    pub fn route(&self, chart: &Chart, here: Point, mut goal: Point) -> Vec<Move> {
        let mut moves = Vec::new();
        while goal != here {
            let index = chart.window.index(goal);
            let direction = self.entries[index] as usize;
            goal = goal.neighbour(opposite(direction));
            moves.push(Move { from: goal, direction, due: self.arrivals[index].div_ceil(TICKS) });
        }
        moves
    }

    fn reset(&mut self, window: Rect, area: Rect) {
        self.queue.clear();
        for row in self.searched.drain(..) {
            self.arrivals[row].fill(0);
        }
        for y in area.top..=area.bottom {
            let start = window.index(Point { x: area.left, y });
            self.arrivals[start..start + area.width()].fill(NEVER);
            self.searched.push(start..start + area.width());
        }
    }

    fn reach(&mut self, index: usize, direction: usize, time: u32) {
        self.arrivals[index] = time;
        self.entries[index] = direction as u8;
        self.queue.push(Reverse(u64::from(time) << 32 | index as u64));
    }
}

fn ticks(turns: f32) -> u32 {
    ((turns * TICKS as f32) as u32).max(TICKS)
}

fn after(time: u32, wait: u32) -> u32 {
    time.saturating_add(wait).min(LATEST)
}

fn next_opening(time: u32, period: u32) -> u32 {
    let wait = period - time / TICKS % period;
    // A guessed arrival keeps its fraction of a turn, so that fractions add up along the route.
    after(time, wait.min(LATEST / TICKS) * TICKS)
}
