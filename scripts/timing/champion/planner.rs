//! Chooses where to go: the target once it has been seen, and until then the viewpoint that finds it soonest.

use crate::appraiser::Appraiser;
use crate::geometry::Point;
use crate::knowledge::Knowledge;
use crate::minos;
use crate::router::{Move, Query, Router};

/// Fuel kept back for the rest of the turn.
const FUEL_RESERVE: i64 = 500_000;
/// How many cells beyond the charted ground a route may stray.
const APPROACH_MARGIN: i32 = 2;
const EXPLORE_MARGIN: i32 = 8;
/// An explorer that has compared this many viewpoints settles for the best of them.
const ENOUGH_VISITS: u32 = 4000;
/// What each step left over is taken to cost, in usual waits, when a route stops short of its goal.
const SHORTFALL_COST: f32 = 3.0;

/// The route to `goal`. If that lies beyond the chart or the fuel, the route to the most promising cell on the way.
pub fn approach(router: &mut Router, known: &Knowledge, goal: Point) -> Vec<Move> {
    let area = known.chart.charted.grown(APPROACH_MARGIN).overlap(known.perimeter.possible());
    let query = Query { area, glimpsed_caution: 2.5, unseen_caution: 1.2, fuel_reserve: FUEL_RESERVE };
    let step_cost = SHORTFALL_COST * known.usual_wait();
    let (mut best, mut best_rank) = (known.here, (true, f32::INFINITY));
    router.search(known, query, |visit| {
        // New ground comes first, or the walker would settle in the dead end nearest to the goal.
        let rank = (known.chart.has_seen(visit.cell), visit.turns + step_cost * visit.cell.steps_to(goal) as f32);
        if visit.cell == goal || rank < best_rank && visit.cell != known.here {
            (best, best_rank) = (visit.cell, rank);
        }
        visit.cell != goal
    });
    router.route(known, best)
}

/// The route to the viewpoint that is worth the most.
pub fn explore(router: &mut Router, known: &mut Knowledge, destination: Option<Point>) -> Vec<Move> {
    let area = known.chart.charted.grown(EXPLORE_MARGIN).overlap(known.perimeter.possible());
    known.prospects.weigh(&known.perimeter, area.grown(known.radius));
    // A quarter of the fuel is kept in case no viewpoint turns up.
    let query = Query { area, glimpsed_caution: 1.2, unseen_caution: 2.0, fuel_reserve: minos::fuel_left() / 4 };

    let appraiser = Appraiser::new(known, destination);
    let (mut best, mut best_worth, mut visits) = (None, 0.0, 0);
    router.search(known, query, |visit| {
        let worth = appraiser.worth(&visit);
        if worth > best_worth {
            (best, best_worth) = (Some(visit.cell), worth);
        }
        visits += 1;
        best.is_none() || visits < ENOUGH_VISITS && appraiser.ceiling(visit.turns) > best_worth
    });
    match best {
        Some(viewpoint) => router.route(known, viewpoint),
        None => {
            let far_away = known.prospects.nearest(&known.perimeter, known.here);
            approach(router, known, far_away)
        }
    }
}
