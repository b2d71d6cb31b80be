//! Chooses where to go: the target once it has been seen, and until then the viewpoint that finds it soonest.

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
const ENOUGH_VISITS: u32 = 6000;
/// What each step left over is taken to cost, in usual waits, when a route stops short of its goal.
const SHORTFALL_COST: f32 = 3.0;
/// The current destination is favoured by this factor, which stops the walker dithering between equals.
const LOYALTY: f32 = 1.03;
/// A route whose pace is below this share of the usual wait looks like a lane, and designers' lanes lead somewhere.
const LANE_PACE: f32 = 0.8;

/// The route to `goal`. If that lies beyond the chart or the fuel, the route to the most promising cell on the way.
pub fn approach(router: &mut Router, known: &Knowledge, goal: Point) -> Vec<Move> {
    let area = known.chart.charted.grown(APPROACH_MARGIN).overlap(known.perimeter.possible());
    let query = Query { area, glimpsed_caution: 2.5, unseen_caution: 1.2, fuel_reserve: FUEL_RESERVE };
    let (step_cost, goal_is_uncharted) = (SHORTFALL_COST * known.usual_wait(), !area.contains(goal));
    let (mut best, mut best_rank) = (known.here, (true, f32::INFINITY));
    router.search(known, query, |visit| {
        // Only new ground can lead to an uncharted goal, however near to it a charted dead end may be.
        let leads_nowhere = goal_is_uncharted && known.chart.has_seen(visit.cell);
        let rank = (leads_nowhere, visit.turns + step_cost * visit.cell.steps_to(goal) as f32);
        if visit.cell == goal || rank < best_rank && visit.cell != known.here {
            (best, best_rank) = (visit.cell, rank);
        }
        visit.cell != goal
    });
    router.route(known, best)
}

/// The route to the viewpoint that uncovers the most chance of the target for each turn of travel.
pub fn explore(router: &mut Router, known: &mut Knowledge, destination: Option<Point>) -> Vec<Move> {
    let area = known.chart.charted.grown(EXPLORE_MARGIN).overlap(known.perimeter.possible());
    known.prospects.weigh(&known.perimeter, area.grown(known.radius));
    // A third of the fuel is kept in case no viewpoint turns up.
    let query = Query { area, glimpsed_caution: 1.2, unseen_caution: 2.0, fuel_reserve: minos::fuel_left() / 3 };

    // A route is also charged for a few more moves at its final pace: the best viewpoint is a good place to go on from.
    let (moves_onward, lane_pace) = (3.0 + 0.15 * known.radius as f32, LANE_PACE * known.usual_wait());
    let worth = |uncovered: u32, turns: f32, pace: f32| {
        uncovered as f32 * (lane_pace / pace).max(1.0).powi(2) / (turns + moves_onward * pace)
    };
    let most_uncovered = known.prospects.most_uncovered();
    let (mut best, mut best_worth, mut visits) = (None, 0.0, 0);
    router.search(known, query, |visit| {
        let near_destination = destination.is_some_and(|cell| cell.steps_to(visit.cell) <= known.radius / 2);
        let loyalty = if near_destination { LOYALTY } else { 1.0 };
        let cell_worth = loyalty * worth(known.prospects.uncovered_from(visit.cell), visit.turns, visit.pace);
        if cell_worth > best_worth {
            (best, best_worth) = (Some(visit.cell), cell_worth);
        }
        visits += 1;
        best.is_none() || visits < ENOUGH_VISITS && LOYALTY * worth(most_uncovered, visit.turns, 1.0) > best_worth
    });
    match best {
        Some(viewpoint) => router.route(known, viewpoint),
        None => {
            let far_away = known.prospects.nearest(&known.perimeter, known.here);
            approach(router, known, far_away)
        }
    }
}
