//! What a viewpoint is worth: the chance of the target that it uncovers, for each turn of travel.

use crate::geometry::Point;
use crate::knowledge::Knowledge;
use crate::router::Visit;

/// The current destination is favoured by this factor, which stops the walker dithering between equals.
const LOYALTY: f32 = 1.03;
/// A route whose pace is below this share of the usual wait is taken to be on a lane.
const LANE_PACE: f32 = 0.8;
/// How strongly the unexplored end of a lane attracts. Divided by the radius: a far-seeing drone needs few hints.
const LANE_LURE: f32 = 250.0;

pub struct Appraiser<'a> {
    known: &'a Knowledge,
    destination: Option<Point>,
    /// A route is charged for this many more moves at its final pace, so that it ends somewhere good to go on from.
    moves_onward: f32,
    lane_pace: f32,
    most_uncovered: u32,
}

impl<'a> Appraiser<'a> {
    pub fn new(known: &'a Knowledge, destination: Option<Point>) -> Self {
        Self {
            known,
            destination,
            moves_onward: 3.0 + 0.15 * known.radius as f32,
            lane_pace: LANE_PACE * known.usual_wait(),
            most_uncovered: known.prospects.most_uncovered(),
        }
    }

    pub fn worth(&self, &Visit { cell, turns, pace }: &Visit) -> f32 {
        let mut worth = self.per_turn(self.known.prospects.uncovered_from(cell), turns, pace);
        // Designers' lanes lead somewhere, so one that runs on into the unknown is worth a long walk back.
        if pace < self.lane_pace && self.known.chart.may_lead_on(cell, (2.0 * pace + 1.0) as u32) {
            worth *= self.lure(pace);
        }
        if self.destination.is_some_and(|destination| destination.steps_to(cell) <= self.known.radius / 2) {
            worth *= LOYALTY;
        }
        worth
    }

    /// About the most that a viewpoint this many turns away could be worth.
    pub fn ceiling(&self, turns: f32) -> f32 {
        self.per_turn(self.most_uncovered, turns, 1.0) * self.lure(1.0) * LOYALTY
    }

    fn per_turn(&self, uncovered: u32, turns: f32, pace: f32) -> f32 {
        uncovered as f32 / (turns + self.moves_onward * pace)
    }

    fn lure(&self, pace: f32) -> f32 {
        1.0 + LANE_LURE / self.known.radius as f32 * (self.lane_pace / pace - 1.0).max(0.0)
    }
}
