//! All that the walker has seen and inferred.

use crate::census::Census;
use crate::chart::Chart;
use crate::geometry::Point;
use crate::minos;
use crate::pace::{Pace, mean_wait};
use crate::perimeter::Perimeter;
use crate::prospects::Prospects;
use crate::view::View;

const MOST_TURNS_BETWEEN_CENSUSES: u32 = 32;

pub struct Knowledge {
    pub radius: i32,
    pub here: Point,
    pub target: Option<Point>,
    /// The walker's own recent pace.
    pub pace: Pace,
    /// How many moves it has made since it last searched new ground.
    pub fruitless_moves: i32,
    pub perimeter: Perimeter,
    pub chart: Chart,
    pub census: Census,
    pub prospects: Prospects,
    view: View,
    arrived_on: u32,
    next_census: u32,
}

impl Knowledge {
    pub fn new() -> Self {
        let (width, height) = (minos::maze_width(), minos::maze_height());
        let radius = minos::radius().min(width + height);
        Self {
            radius,
            here: Point::default(),
            target: None,
            pace: Pace {
                turns_a_move: 2.0,
                streak: 0,
            },
            fruitless_moves: 0,
            perimeter: Perimeter::new(width, height),
            chart: Chart::new(width, height),
            census: Census::new(minos::max_frequency() as u32),
            prospects: Prospects::new(width, height, radius),
            view: View::default(),
            arrived_on: 1,
            next_census: 1,
        }
    }

    /// Takes in this turn's view, and says whether any belief about the doors may have changed.
    pub fn look(&mut self, turn: u32) -> bool {
        let here = Point {
            x: -minos::start_dx(),
            y: -minos::start_dy(),
        };
        if here != self.here {
            let (wait, period) = (
                (turn - self.arrived_on) as f32,
                self.chart.crossing(self.here, here),
            );
            self.pace = self.pace.after_move(wait, period, self.usual_wait());
            self.fruitless_moves += 1;
            (self.here, self.arrived_on) = (here, turn);
        }
        self.view.read(here);
        self.perimeter.narrow(here, self.radius, self.view.visible);
        if minos::target_visible() {
            self.target = Some(here.shifted(minos::target_dx(), minos::target_dy()));
        } else if self.target.is_none() && self.prospects.mark_searched(here) {
            self.fruitless_moves = 0;
        }
        let (surprised, census_due) = (
            self.chart.record(&self.view, here, turn),
            turn >= self.next_census,
        );
        if census_due {
            self.census.revise(&self.chart, self.perimeter.possible());
            // Beliefs change quickly at first, and then settle.
            self.next_census = turn + (1 + turn / 16).min(MOST_TURNS_BETWEEN_CENSUSES);
        }
        surprised || census_due
    }

    /// The mean wait at a crossing of which nothing has been seen.
    pub fn usual_wait(&self) -> f32 {
        mean_wait(self.census.unseen_rate())
    }
}
