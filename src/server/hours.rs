//! When a contest opens, freezes and closes.

use super::clock;
use super::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    Open,
    Frozen,
    Closed,
    Revealed,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::Open => "open",
            Self::Frozen => "frozen",
            Self::Closed => "closed",
            Self::Revealed => "revealed",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Hours {
    /// The first moment at which a submission counts.
    pub opens_ms: i64,
    /// The first moment at which none does.
    pub closes_ms: Option<i64>,
    /// How long before the close the public board stops.
    pub freeze_ms: Option<i64>,
    pub is_revealed: bool,
}

impl Hours {
    pub fn freezes_ms(&self) -> Option<i64> {
        Some(self.closes_ms?.saturating_sub(self.freeze_ms?))
    }

    /// Whether the public board stands still. Once it has frozen it stays so through the close,
    /// until the reveal.
    pub fn is_board_frozen(&self, now_ms: i64) -> bool {
        let has_frozen = self.freezes_ms().is_some_and(|freezes| now_ms >= freezes);
        has_frozen && now_ms >= self.opens_ms && !self.is_revealed
    }

    pub fn phase(&self, now_ms: i64) -> Phase {
        if self.is_revealed {
            Phase::Revealed
        } else if self.closes_ms.is_some_and(|closes| now_ms >= closes) {
            Phase::Closed
        } else if now_ms < self.opens_ms {
            Phase::Before
        } else if self.is_board_frozen(now_ms) {
            Phase::Frozen
        } else {
            Phase::Open
        }
    }

    pub fn check_open(&self, now_ms: i64) -> Result<(), Refusal> {
        if self.phase(now_ms) == Phase::Before {
            let opens = clock::shown(self.opens_ms);
            return Err(Refusal::forbidden(format!("the contest opens at {opens}")));
        }
        self.check_not_closed(now_ms)
    }

    pub fn check_not_closed(&self, now_ms: i64) -> Result<(), Refusal> {
        if !matches!(self.phase(now_ms), Phase::Closed | Phase::Revealed) {
            return Ok(());
        }
        let closed = clock::shown(self.closes_ms.unwrap_or(now_ms));
        Err(Refusal::forbidden(format!(
            "the contest closed at {closed}"
        )))
    }
}
