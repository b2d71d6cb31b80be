//! Draws the walker towards a likely corner from afar. The ground on the way needs searching too,
//! so the trip is cheap.

use crate::geometry::Point;
use crate::knowledge::Knowledge;
use crate::prospects::WEIGHT_SCALE;

/// The chance credited for reaching a corner that lies one side's length from the start.
const DESIGNED_PRIZE: f32 = 0.06;
/// A random maze's corners are no likelier than the rest. They still pull a little, because a far
/// target has a high par, and so is worth more when it is found.
const RANDOM_PRIZE: f32 = 0.015;
/// The spots that stand for a corner, by how far in each lies, as a share of the side.
const INSETS: [f32; 3] = [0.0, 0.05, 0.1];
/// The prize is spread over the steps to go and this many more, which bounds the pull of a corner
/// close by.
const EXTRA_STEPS: f32 = 20.0;

pub struct Landmark {
    place: Point,
    distance: f32,
    /// The weight credited for each step nearer.
    pull: f32,
}

impl Landmark {
    /// The unsearched corner that pulls hardest. Until the perimeter is found, its place is
    /// an estimate.
    pub fn strongest(known: &Knowledge) -> Self {
        let (across, down) = (known.perimeter.across, known.perimeter.down);
        let prize = if known.census.looks_random() {
            RANDOM_PRIZE
        } else {
            DESIGNED_PRIZE
        };
        let mut strongest = Self {
            place: known.here,
            distance: 0.0,
            pull: 0.0,
        };
        for (x, y) in [(0.0_f32, 0.0_f32), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)] {
            for inset in INSETS {
                let place = Point {
                    x: across.estimate((x - inset).abs()),
                    y: down.estimate((y - inset).abs()),
                };
                if !known.prospects.is_unsearched(place) {
                    continue;
                }
                let remoteness = across.share(place.x).powi(2) + down.share(place.y).powi(2);
                let distance = place.distance_to(known.here);
                let steps = (distance - known.radius as f32).max(0.0) + EXTRA_STEPS;
                let pull = WEIGHT_SCALE * prize * remoteness / steps;
                if pull > strongest.pull {
                    strongest = Self {
                        place,
                        distance,
                        pull,
                    };
                }
            }
        }
        strongest
    }

    /// The weight earned by moving to a cell; negative if that leads away.
    pub fn credit(&self, cell: Point) -> f32 {
        self.pull * (self.distance - self.place.distance_to(cell))
    }
}
