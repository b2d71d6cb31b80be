//! Dijkstra's search on arrival time: exact through known crossings, and priced by the census
//! through the rest.

use std::ops::Range;

use crate::agenda::Agenda;
use crate::census::Guess;
use crate::geometry::{Point, Rect, opposite};
use crate::knowledge::Knowledge;
use crate::minos;
use crate::pace::{Pace, mean_wait};

/// Time is kept in fractions of a turn, since guessed waits are not whole.
const TICKS_A_TURN: u32 = 8;
const NEVER: u32 = u32::MAX;
/// Distant arrivals are capped here, which keeps their cells reachable.
const LATEST: u32 = NEVER - 1;
const VISITS_BETWEEN_FUEL_CHECKS: u32 = 64;

pub struct Query {
    pub area: Rect,
    /// What a crossing costs, as a multiple of its mean wait, when it is partly known and when it
    /// is wholly unseen.
    pub glimpsed_caution: f32,
    pub unseen_caution: f32,
    /// The search stops when the turn's fuel falls to this.
    pub fuel_reserve: i64,
}

/// A cell, the turns that it takes to get there, and the pace at the end of that route.
pub struct Visit {
    pub cell: Point,
    pub turns: f32,
    pub pace: Pace,
}

pub struct Move {
    pub from: Point,
    pub direction: usize,
    /// The turn on which it should be made.
    pub due: u32,
}

/// The best way found to a cell. Outside the search, `arrival` is 0, which nothing can better.
#[derive(Clone, Copy, Default)]
struct Label {
    arrival: u32,
    direction: usize,
    pace: Pace,
}

pub struct Router {
    /// How many cells the last search visited.
    pub visits: u32,
    /// Indexed as the chart's cells are.
    labels: Vec<Label>,
    rows_searched: Vec<Range<usize>>,
    /// Indices and their arrivals. A move takes a turn at least, so the order within a turn does
    /// not matter.
    agenda: Agenda<(usize, u32)>,
}

impl Router {
    pub fn new(window: Rect) -> Self {
        Self {
            visits: 0,
            labels: vec![Label::default(); window.area()],
            rows_searched: Vec::new(),
            agenda: Agenda::new(),
        }
    }

    /// Offers `visit` each cell in order of arrival, until it returns false or the fuel runs low.
    pub fn search(
        &mut self,
        known: &Knowledge,
        query: Query,
        mut visit: impl FnMut(Visit) -> bool,
    ) {
        let chart = &known.chart;
        let (origin, now) = (
            chart.window.index(known.here),
            (chart.turn - 1).saturating_mul(TICKS_A_TURN),
        );
        let usual_wait = known.usual_wait();
        let unseen_wait = ticks(query.unseen_caution * usual_wait);
        let guess_arrival = |index, direction, time| match known
            .census
            .crossing(chart, index, direction)
        {
            None => after(time, unseen_wait),
            Some(Guess::Period(period)) => next_opening(time, period),
            Some(Guess::Rate(0.0)) => NEVER,
            Some(Guess::Rate(rate)) => after(time, ticks(query.glimpsed_caution * mean_wait(rate))),
        };

        self.reset(chart.window, query.area.overlap(chart.window.grown(-1)));
        self.reach(
            origin,
            Label {
                arrival: now,
                direction: 0,
                pace: known.pace,
            },
            now,
        );
        while let Some(index) = self.next_reached() {
            let Label {
                arrival: time,
                pace,
                ..
            } = self.labels[index];
            self.visits += 1;
            let low_on_fuel = self.visits.is_multiple_of(VISITS_BETWEEN_FUEL_CHECKS)
                && minos::fuel_left() < query.fuel_reserve;
            if !visit(Visit {
                cell: chart.window.point(index),
                turns: turns(time - now),
                pace,
            }) || low_on_fuel
            {
                return;
            }
            for (direction, &period) in chart.cells[index].crossings.iter().enumerate() {
                let beyond = chart.neighbour(index, direction);
                if self.labels[beyond].arrival <= time {
                    continue;
                }
                let arrival = if period != 0 {
                    next_opening(time, period)
                } else if index == origin && minos::can_move(direction as i32) {
                    after(time, TICKS_A_TURN)
                } else {
                    // The walker can see that its own crossing is shut for this turn.
                    guess_arrival(
                        index,
                        direction,
                        if index == origin {
                            after(time, TICKS_A_TURN)
                        } else {
                            time
                        },
                    )
                };
                if arrival < self.labels[beyond].arrival {
                    let pace = pace.after_move(turns(arrival - time), period, usual_wait);
                    self.reach(
                        beyond,
                        Label {
                            arrival,
                            direction,
                            pace,
                        },
                        now,
                    );
                }
            }
        }
    }

    /// The moves to a cell that the last search visited, last move first.
    pub fn route(&self, known: &Knowledge, mut cell: Point) -> Vec<Move> {
        let mut moves = Vec::new();
        while cell != known.here {
            let Label {
                arrival, direction, ..
            } = self.labels[known.chart.window.index(cell)];
            cell = cell.neighbour(opposite(direction));
            moves.push(Move {
                from: cell,
                direction,
                due: arrival.div_ceil(TICKS_A_TURN),
            });
        }
        moves
    }

    fn reset(&mut self, window: Rect, area: Rect) {
        self.visits = 0;
        self.agenda.clear();
        for row in self.rows_searched.drain(..) {
            self.labels[row]
                .iter_mut()
                .for_each(|label| label.arrival = 0);
        }
        for y in area.top..=area.bottom {
            let start = window.index(Point { x: area.left, y });
            let row = start..start + area.width();
            self.labels[row.clone()]
                .iter_mut()
                .for_each(|label| label.arrival = NEVER);
            self.rows_searched.push(row);
        }
    }

    fn reach(&mut self, index: usize, label: Label, now: u32) {
        self.labels[index] = label;
        self.agenda.push(
            ((label.arrival - now) / TICKS_A_TURN) as usize,
            (index, label.arrival),
        );
    }

    fn next_reached(&mut self) -> Option<usize> {
        loop {
            let (index, arrival) = self.agenda.pop()?;
            if arrival == self.labels[index].arrival {
                return Some(index);
            }
        }
    }
}

fn ticks(turns: f32) -> u32 {
    ((turns * TICKS_A_TURN as f32) as u32).max(TICKS_A_TURN)
}

fn turns(ticks: u32) -> f32 {
    ticks as f32 / TICKS_A_TURN as f32
}

fn after(time: u32, wait: u32) -> u32 {
    time.saturating_add(wait).min(LATEST)
}

fn next_opening(time: u32, period: u32) -> u32 {
    let wait = period - time / TICKS_A_TURN % period;
    // A guessed arrival keeps its fraction of a turn, so that fractions add up along the route.
    after(time, wait.min(LATEST / TICKS_A_TURN) * TICKS_A_TURN)
}
