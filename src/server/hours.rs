//! When a contest opens, freezes and closes.
//!
//! The freeze and the close are facts once they have happened. No clock undoes them; only staff do.

use super::clock;
use super::refusal::Refusal;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Before,
    Open,
    Frozen,
    Closed,
    Revealed,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hours {
    /// The first moment at which a submission counts.
    pub opens_ms: i64,
    /// The first moment at which none does.
    pub closes_ms: Option<i64>,
    /// How long before the close the public board freezes.
    pub freeze_ms: Option<i64>,
    pub frozen_since_ms: Option<i64>,
    pub has_closed: bool,
    pub is_revealed: bool,
}

impl Hours {
    pub fn freezes_ms(&self) -> Option<i64> {
        let planned = || Some(self.closes_ms?.saturating_sub(self.freeze_ms?));
        self.frozen_since_ms.or_else(planned)
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen_since_ms.is_some()
    }

    /// The hours, with all that has happened by this time.
    pub fn as_of(mut self, now_ms: i64) -> Self {
        let has_come = |moment_ms: &i64| now_ms >= *moment_ms;
        self.has_closed |= self.is_revealed || self.closes_ms.as_ref().is_some_and(has_come);
        if !self.is_frozen() && !self.is_revealed && has_come(&self.opens_ms) {
            self.frozen_since_ms = self.freezes_ms().filter(has_come);
        }
        self
    }

    /// Moves the close. One that is still to come reopens the contest.
    pub fn close_at(&mut self, closes_ms: Option<i64>, now_ms: i64) {
        self.closes_ms = closes_ms;
        self.has_closed = closes_ms.is_some_and(|closes_ms| now_ms >= closes_ms);
    }

    pub fn check_not_revealed(&self) -> Result<(), Refusal> {
        if self.is_revealed {
            return Err(Refusal::conflict(
                "the final is revealed, and cannot change",
            ));
        }
        Ok(())
    }
}

/// A time, and the hours as they then stood.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time_ms: i64,
    pub hours: Hours,
}

impl Moment {
    pub fn phase(&self) -> Phase {
        let hours = &self.hours;
        if hours.is_revealed {
            Phase::Revealed
        } else if hours.has_closed {
            Phase::Closed
        } else if hours.is_frozen() {
            Phase::Frozen
        } else if self.time_ms < hours.opens_ms {
            Phase::Before
        } else {
            Phase::Open
        }
    }

    pub fn check_open(&self) -> Result<(), Refusal> {
        if self.phase() == Phase::Before {
            let opens = clock::shown(self.hours.opens_ms);
            return Err(Refusal::forbidden(format!("the contest opens at {opens}")));
        }
        self.check_not_closed()
    }

    pub fn check_not_closed(&self) -> Result<(), Refusal> {
        if !self.hours.has_closed {
            return Ok(());
        }
        let closed = clock::shown(self.hours.closes_ms.unwrap_or(self.time_ms));
        Err(Refusal::forbidden(format!(
            "the contest closed at {closed}"
        )))
    }
}
