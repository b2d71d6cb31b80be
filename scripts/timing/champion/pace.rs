//! How the last few moves of a route have gone. Fast ground tends to carry on beyond the view.

/// The weight of the latest move.
const RESPONSE: f32 = 0.15;
/// A short wait at a slow crossing is mostly luck, so the crossing's mean wait is given this much
/// of the say.
const PERIOD_WEIGHT: f32 = 0.6;
/// A crossing is quick if its period is proved to be less than this many usual waits.
const QUICK_PERIOD: f32 = 1.5;

/// The turns that a crossing with this many openings a turn takes on average, met at a
/// random moment.
pub fn mean_wait(rate: f32) -> f32 {
    0.5 + 0.5 / rate
}

#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub turns_a_move: f32,
    /// How many quick crossings in a row the route ends with.
    pub streak: u32,
}

impl Pace {
    /// The pace after one more move, which took `wait` turns. `period` is the crossing's, or 0 if
    /// that is not proved.
    pub fn after_move(self, wait: f32, period: u32, usual_wait: f32) -> Self {
        let (proved, period) = (period != 0, period as f32);
        let typical = if proved {
            wait + PERIOD_WEIGHT * (0.5 + 0.5 * period - wait)
        } else {
            wait
        };
        Self {
            turns_a_move: self.turns_a_move + RESPONSE * (typical - self.turns_a_move),
            streak: if proved && period < QUICK_PERIOD * usual_wait {
                self.streak + 1
            } else {
                0
            },
        }
    }
}
