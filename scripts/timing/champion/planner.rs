//! Chooses where to go: the target once it has been seen, and until then the viewpoint that finds it soonest.

use crate::Knowledge;
use crate::geometry::Point;
use crate::router::{Caution, Move, Router, mean_wait};

const APPROACH_GLIMPSED: f32 = 1.2;
const APPROACH_UNSEEN: f32 = 1.2;
const EXPLORE_GLIMPSED: f32 = 1.2;
const EXPLORE_UNSEEN: f32 = 1.2;
const MARGIN: f32 = 8.0;
const OVERHEAD: f32 = 1.0;
const LOYALTY: f32 = 1.1;

/// The route to `goal`. If that lies beyond the chart or the fuel, the route to the most promising cell on the way.
pub fn approach(router: &mut Router, known: &Knowledge, goal: Point) -> Vec<Move> {
    let area = known.chart.charted.grown(2).overlap(known.perimeter.possible());
    let caution = Caution { glimpsed: APPROACH_GLIMPSED, unseen: APPROACH_UNSEEN };
    let pace = 3.0 * mean_wait(known.census.unseen_rate());
    let (mut best, mut best_estimate) = (known.here, f32::INFINITY);
    router.search(&known.chart, &known.census, caution, area, known.here, |cell, turns| {
        let estimate = turns + pace * cell.steps_to(goal) as f32;
        if cell == goal || estimate < best_estimate && cell != known.here {
            (best, best_estimate) = (cell, estimate);
        }
        cell != goal
    });
    router.route(&known.chart, known.here, best)
}

/// The route to the viewpoint that uncovers the most chance of the target for each turn of travel.
pub fn explore(router: &mut Router, known: &mut Knowledge, previous: Option<Point>) -> Vec<Move> {
    known.prospects.weigh(&known.perimeter);
    let area = known.chart.charted.grown(MARGIN as i32).overlap(known.perimeter.possible());
    let caution = Caution { glimpsed: EXPLORE_GLIMPSED, unseen: EXPLORE_UNSEEN };
    let overhead = OVERHEAD * known.radius as f32 * mean_wait(known.census.unseen_rate());
    let most = known.prospects.most_uncovered() as f32 * LOYALTY;
    let (mut best, mut best_yield) = (None, 0.0);
    router.search(&known.chart, &known.census, caution, area, known.here, |cell, turns| {
        let loyalty = if previous.is_some_and(|goal| goal.steps_to(cell) <= known.radius / 2) { LOYALTY } else { 1.0 };
        let cell_yield = loyalty * known.prospects.uncovered_from(cell) as f32 / (turns + overhead);
        if cell_yield > best_yield {
            (best, best_yield) = (Some(cell), cell_yield);
        }
        most / (turns + overhead) > best_yield
    });
    match best {
        Some(viewpoint) => router.route(&known.chart, known.here, viewpoint),
        None => {
            let far_away = known.prospects.nearest(known.here);
            approach(router, known, far_away)
        }
    }
}
