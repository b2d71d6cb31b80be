//! The champion walker for the Timing maze. docs/champion.md explains the method.

#[macro_use]
#[path = "../../kits/rust/minos_timing.rs"]
mod minos;

mod allowance;
mod census;
mod chart;
mod door;
mod geometry;
mod perimeter;
mod planner;
mod prospects;
mod router;
mod view;

use allowance::Allowance;
use census::Census;
use chart::Chart;
use geometry::Point;
use perimeter::Perimeter;
use prospects::Prospects;
use router::{Move, Router};
use view::View;

const REPLAN_FUEL: f32 = 300_000.0;

/// All that the walker has seen and inferred.
struct Knowledge {
    radius: i32,
    here: Point,
    target: Option<Point>,
    perimeter: Perimeter,
    chart: Chart,
    census: Census,
    prospects: Prospects,
}

struct Champion {
    known: Knowledge,
    view: View,
    router: Router,
    allowance: Allowance,
    /// The moves still to make, last first.
    route: Vec<Move>,
    news: bool,
    next_plan: u32,
    next_census: u32,
}

impl Champion {
    fn new() -> Self {
        let (width, height) = (minos::maze_width(), minos::maze_height());
        let radius = minos::radius().min(width + height);
        let chart = Chart::new(width, height);
        let router = Router::new(&chart);
        let known = Knowledge {
            radius,
            here: Point::default(),
            target: None,
            perimeter: Perimeter::new(width, height),
            chart,
            census: Census::new(minos::max_frequency() as u32),
            prospects: Prospects::new(width, height, radius),
        };
        Self {
            known,
            view: View::default(),
            router,
            allowance: Allowance::new(),
            route: Vec::new(),
            news: true,
            next_plan: 0,
            next_census: 0,
        }
    }

    fn step(&mut self) -> i32 {
        let (fuel, turn) = (minos::fuel_left(), minos::turn() as u32);
        self.look(turn);
        let here = self.known.here;
        if (0..4).any(minos::can_move) && self.allowance.in_credit() {
            let next = self.route.last().filter(|next| next.from == here);
            if next.is_none_or(|next| next.due < turn) || self.news && turn >= self.next_plan {
                self.plan(turn);
            }
        }
        let next = self.route.pop_if(|next| next.from == here && minos::can_move(next.direction as i32));
        self.allowance.end_turn(fuel - minos::fuel_left());
        next.map_or(minos::WAIT, |next| next.direction as i32)
    }

    fn look(&mut self, turn: u32) {
        let known = &mut self.known;
        known.here = Point { x: -minos::start_dx(), y: -minos::start_dy() };
        self.view.read(known.here);
        known.perimeter.narrow(known.here, known.radius, self.view.visible);
        self.news |= known.chart.record(&self.view, known.here, turn);
        if known.target.is_none() {
            known.prospects.mark_searched(known.here);
            if minos::target_visible() {
                known.target = Some(known.here.shifted(minos::target_dx(), minos::target_dy()));
                self.route.clear();
            }
        }
        if turn >= self.next_census {
            known.census.revise(&known.chart);
            self.next_census = turn + 1 + (turn / 16).min(30);
        }
    }

    fn plan(&mut self, turn: u32) {
        let fuel = minos::fuel_left();
        let previous = self.route.first().map(|last| last.from.neighbour(last.direction));
        self.route = match self.known.target {
            Some(target) => planner::approach(&mut self.router, &self.known, target),
            None => planner::explore(&mut self.router, &mut self.known, previous),
        };
        self.news = false;
        self.next_plan = turn + (((fuel - minos::fuel_left()) as f32 / REPLAN_FUEL) as u32).min(turn / 16);
    }
}

walker!(Champion);
