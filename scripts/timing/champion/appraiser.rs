//! What a viewpoint is worth: the chance of the target that it uncovers, for each turn of travel.

use crate::geometry::Point;
use crate::knowledge::Knowledge;
use crate::landmark::Landmark;
use crate::router::Visit;

/// The current destination is favoured by this factor, which stops the walker dithering
/// between equals.
const LOYALTY: f32 = 1.03;
/// The factor is applied again for each such number of fruitless moves, up to a limit. Otherwise
/// two viewpoints that each look better from the way to the other could hold the walker for ever.
const MOVES_TO_GROW_LOYAL: i32 = 8;
const MOST_LOYALTY: f32 = 1000.0;
/// A route is charged for this many more moves at its final pace, so that it ends somewhere good to
/// go on from.
const MOVES_ONWARD: f32 = 6.0;
/// The landmark may scale what a viewpoint uncovers only within these factors, or scraps on the way
/// would win.
const LEAST_SWAY: f32 = 0.3;
const MOST_SWAY: f32 = 4.0;
/// The ceiling allows for this much sway: the most is rare, and allowing for it would lengthen
/// every search.
const LIKELY_SWAY: f32 = 1.5;
/// A route is on a lane if it ends with this many quick crossings, at a pace below this share of
/// the usual wait.
const LANE_STREAK: u32 = 6;
const LANE_PACE: f32 = 0.8;
/// How strongly the unexplored end of a lane attracts. Divided by the radius: a far-seeing drone
/// needs few hints.
const LANE_LURE: f32 = 250.0;

pub struct Appraiser<'a> {
    known: &'a Knowledge,
    destination: Option<Point>,
    loyalty: f32,
    landmark: Landmark,
    lane_pace: f32,
    most_uncovered: f32,
}

impl<'a> Appraiser<'a> {
    pub fn new(known: &'a Knowledge, destination: Option<Point>) -> Self {
        Self {
            known,
            destination,
            loyalty: LOYALTY
                .powi(1 + known.fruitless_moves / MOVES_TO_GROW_LOYAL)
                .min(MOST_LOYALTY),
            landmark: Landmark::strongest(known),
            lane_pace: LANE_PACE * known.usual_wait(),
            most_uncovered: known.prospects.most_uncovered() as f32,
        }
    }

    /// The viewpoint's worth, if that is above `rival`.
    pub fn worth_above(&self, visit: &Visit, rival: f32) -> Option<f32> {
        let prospects = &self.known.prospects;
        // Most viewpoints fail on this bound, at a sixth of the price of the real figure.
        let at_most = prospects.in_square_around(visit.cell);
        if at_most == 0 {
            return None;
        }
        let (credit, worth_of_gain) = (self.landmark.credit(visit.cell), self.worth_of_gain(visit));
        let worth = |weight: f32| {
            (weight + credit).clamp(LEAST_SWAY * weight, MOST_SWAY * weight) * worth_of_gain
        };
        if worth(at_most as f32) <= rival {
            return None;
        }
        Some(worth(prospects.uncovered_from(visit.cell) as f32)).filter(|&worth| worth > rival)
    }

    fn worth_of_gain(&self, &Visit { cell, turns, pace }: &Visit) -> f32 {
        let mut worth = 1.0 / (turns + MOVES_ONWARD * pace.turns_a_move);
        // Designers' lanes lead somewhere, so one that runs on into the unknown is worth a long
        // walk back.
        let on_a_lane = pace.streak >= LANE_STREAK && pace.turns_a_move < self.lane_pace;
        if on_a_lane
            && self
                .known
                .chart
                .may_lead_on(cell, (2.0 * pace.turns_a_move + 1.0) as u32)
        {
            worth *= self.lure(pace.turns_a_move);
        }
        if self
            .destination
            .is_some_and(|destination| destination.steps_to(cell) <= self.known.radius / 2)
        {
            worth *= self.loyalty;
        }
        worth
    }

    /// About the most that a viewpoint this many turns away could be worth, lanes aside.
    pub fn ceiling(&self, turns: f32) -> f32 {
        LIKELY_SWAY * self.loyalty * self.most_uncovered / (turns + MOVES_ONWARD)
    }

    /// The factor by which the end of a lane with this pace is favoured.
    pub fn lure(&self, turns_a_move: f32) -> f32 {
        if self.known.census.looks_random() {
            // Nobody laid this lane, so it leads nowhere.
            return 1.0;
        }
        1.0 + LANE_LURE / self.known.radius as f32 * (self.lane_pace / turns_a_move - 1.0).max(0.0)
    }
}
