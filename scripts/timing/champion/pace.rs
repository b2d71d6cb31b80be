//! Turns per move, averaged over the last few moves of a route. Fast ground tends to carry on beyond the view.

/// The weight of the latest move.
const RESPONSE: f32 = 0.15;
/// A short wait at a slow crossing is mostly luck, so the crossing's mean wait is given this much of the say.
const PERIOD_WEIGHT: f32 = 0.6;

/// The turns that a crossing with this many openings a turn takes on average, met at a random moment.
pub fn mean_wait(rate: f32) -> f32 {
    0.5 + 0.5 / rate
}

/// The pace after one more move, which took `wait` turns. `period` is the crossing's, or 0 if that is not proved.
pub fn after_move(pace: f32, wait: f32, period: u32) -> f32 {
    let typical = if period == 0 { wait } else { wait + PERIOD_WEIGHT * (mean_wait(1.0 / period as f32) - wait) };
    pace + RESPONSE * (typical - pace)
}
