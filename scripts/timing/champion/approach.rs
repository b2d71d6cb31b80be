//! Heads for a known place: the target once it has been seen, or unsearched ground that is
//! far away.

use crate::geometry::Point;
use crate::knowledge::Knowledge;
use crate::router::{Move, Query, Router};

/// Fuel kept back for the rest of the turn.
const FUEL_RESERVE: i64 = 500_000;
/// How many cells beyond the charted ground a route may stray.
const MARGIN: i32 = 2;
/// What each step left over is taken to cost, in usual waits, when a route stops short of its goal.
const SHORTFALL_COST: f32 = 3.0;

/// The route to `goal`. If that lies beyond the chart or the fuel, the route to the most promising
/// cell on the way.
pub fn approach(router: &mut Router, known: &Knowledge, goal: Point) -> Vec<Move> {
    let area = known
        .chart
        .charted
        .grown(MARGIN)
        .overlap(known.perimeter.possible());
    let query = Query {
        area,
        glimpsed_caution: 2.5,
        unseen_caution: 1.2,
        fuel_reserve: FUEL_RESERVE,
    };
    let step_cost = SHORTFALL_COST * known.usual_wait();
    let (mut best, mut best_rank) = (known.here, (true, f32::INFINITY));
    router.search(known, query, |visit| {
        // New ground comes first, or the walker would settle in the dead end nearest to the goal.
        let rank = (
            known.chart.has_seen(visit.cell),
            visit.turns + step_cost * visit.cell.steps_to(goal) as f32,
        );
        if visit.cell == goal || rank < best_rank && visit.cell != known.here {
            (best, best_rank) = (visit.cell, rank);
        }
        visit.cell != goal
    });
    router.route(known, best)
}
