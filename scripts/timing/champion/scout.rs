//! Chooses where to go until the target has been seen: the viewpoint that should find it soonest.

use crate::appraiser::Appraiser;
use crate::approach::approach;
use crate::geometry::{Point, Rect};
use crate::knowledge::Knowledge;
use crate::minos;
use crate::router::{Move, Query, Router};

/// How many cells beyond the charted ground a route may stray.
const MARGIN: i32 = 8;
/// A local search covers this many cells beyond the view, and this many to each side of the
/// current route.
const LOCAL_REACH: i32 = 5;
const ROUTE_REACH: i32 = 2;
/// Its viewpoint is taken if it is worth this share of the one that the last wide search chose.
const GOOD_ENOUGH: f32 = 0.4;
const MOST_TURNS_BETWEEN_WIDE_SEARCHES: u32 = 120;
/// A search that has compared this many viewpoints settles for the best of them.
const ENOUGH_VISITS: u32 = 3000;
/// What a partly known crossing and an unseen one cost, in mean waits.
const GLIMPSED_CAUTION: f32 = 1.2;
const UNSEEN_CAUTION: f32 = 1.6;

/// The next viewpoint is nearly always close by, so most searches are local and only a few cover
/// the whole chart.
#[derive(Default)]
pub struct Scout {
    worth_of_last_wide_search: f32,
    next_wide_search: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Local,
    Wide,
}

impl Scout {
    /// The route to the viewpoint that is worth the most. `route` is what is left of the last one.
    pub fn explore(
        &mut self,
        router: &mut Router,
        known: &mut Knowledge,
        route: &[Move],
    ) -> Vec<Move> {
        let turn = known.chart.turn;
        if turn < self.next_wide_search
            && let Some((viewpoint, worth)) = best_viewpoint(router, known, route, Scope::Local)
            && worth > GOOD_ENOUGH * self.worth_of_last_wide_search
        {
            return router.route(known, viewpoint);
        }
        let Some((viewpoint, worth)) = best_viewpoint(router, known, route, Scope::Wide) else {
            let far_away = known.prospects.nearest(&known.perimeter, known.here);
            return approach(router, known, far_away);
        };
        self.worth_of_last_wide_search = worth;
        self.next_wide_search = turn + (turn / 8).min(MOST_TURNS_BETWEEN_WIDE_SEARCHES);
        router.route(known, viewpoint)
    }
}

fn best_viewpoint(
    router: &mut Router,
    known: &mut Knowledge,
    route: &[Move],
    scope: Scope,
) -> Option<(Point, f32)> {
    let mut area = known
        .chart
        .charted
        .grown(MARGIN)
        .overlap(known.perimeter.possible());
    if scope == Scope::Local {
        let nearby = Rect::around(known.here, 0, 0).grown(known.radius + LOCAL_REACH);
        let along_route = route
            .iter()
            .map(|step| Rect::around(step.from, ROUTE_REACH, ROUTE_REACH));
        area = area.overlap(along_route.fold(nearby, Rect::hull));
    }
    known.prospects.weigh(
        &known.perimeter,
        area.grown(known.radius),
        !known.census.looks_random(),
    );
    // A quarter of the fuel is kept in case no viewpoint turns up.
    let query = Query {
        area,
        glimpsed_caution: GLIMPSED_CAUTION,
        unseen_caution: UNSEEN_CAUTION,
        fuel_reserve: minos::fuel_left() / 4,
    };

    let appraiser = Appraiser::new(
        known,
        route
            .first()
            .map(|last| last.from.neighbour(last.direction)),
    );
    // Only a wide search goes on in the hope of a distant lane.
    let hope = if scope == Scope::Wide {
        appraiser.lure(1.0)
    } else {
        1.0
    };
    let (mut best, mut best_worth, mut visits) = (None, 0.0, 0);
    router.search(known, query, |visit| {
        if let Some(worth) = appraiser.worth_above(&visit, best_worth) {
            (best, best_worth) = (Some(visit.cell), worth);
        }
        visits += 1;
        best.is_none()
            || visits < ENOUGH_VISITS && hope * appraiser.ceiling(visit.turns) > best_worth
    });
    best.map(|viewpoint| (viewpoint, best_worth))
}
