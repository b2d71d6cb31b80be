//! Where targets tend to be. People who design mazes favour the corners, the centre, and ground far
//! from the start. A random maze favours nothing, but a far target scores more there too.

use crate::perimeter::Axis;

/// The odds of a target placed in a corner or at the centre, against 1 for a target
/// placed anywhere.
const CORNER_ODDS: f32 = 0.2;
const CENTRE_ODDS: f32 = 0.06;
/// The share of its chance that the start's side of the maze loses, fading to nothing over a share
/// of the side.
const NEAR_DISCOUNT: f32 = 0.85;
const NEAR_REACH: f32 = 0.7;

/// A band of columns or of rows, with the chance that each kind of target lies in it.
pub struct Strip {
    anywhere: f32,
    at_an_end: f32,
    in_the_middle: f32,
    /// Falls from 1 at the start to 0.
    nearness: f32,
}

impl Strip {
    /// The `width` cells from `first`. Its chances are averaged over all the places where the maze
    /// may begin. Only a `designed` maze favours its ends and its middle.
    pub fn new(axis: Axis, first: i32, width: i32, designed: bool) -> Self {
        let (low, high) = (
            axis.share(first - axis.first_max),
            axis.share(first + width - axis.first_min),
        );
        let dilution = width as f32 / (axis.first_max - axis.first_min + width) as f32;
        // For a target spread evenly between two shares of the side.
        let chance =
            |from: f32, to: f32| dilution * (high.min(to) - low.max(from)).max(0.0) / (to - from);
        let nearness = (1.0 - (axis.share(first) / NEAR_REACH).powi(2))
            .max(0.0)
            .powi(2);
        let favour = if designed { 1.0 } else { 0.0 };
        Self {
            anywhere: chance(0.0, 1.0),
            at_an_end: favour
                * (chance(0.0, 0.01) + chance(0.0, 0.1) + chance(0.9, 1.0) + chance(0.99, 1.0))
                / 4.0,
            in_the_middle: favour * chance(0.45, 0.55),
            nearness,
        }
    }

    /// The relative chance that the target lies where this strip crosses another.
    pub fn chance_where_it_meets(&self, other: &Self) -> f32 {
        let placed = self.anywhere * other.anywhere
            + CORNER_ODDS * self.at_an_end * other.at_an_end
            + CENTRE_ODDS * self.in_the_middle * other.in_the_middle;
        placed * (1.0 - NEAR_DISCOUNT * self.nearness * other.nearness)
    }
}
