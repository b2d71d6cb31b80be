//! The versions of a contest's results.

use serde::{Deserialize, Serialize};

/// Which release's way of finding entries, scoring and writing tables a contest's results follow.
///
/// Stored results keep their edition, so that they verify for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub enum Edition {
    /// A manifest of this edition does not name it, so it is the default.
    #[default]
    First = 1,
    Second = 2,
    Third = 3,
}

impl Edition {
    pub const NEWEST: Self = Self::Third;
    /// The only engine that wrote the first edition.
    pub const FIRST_ENGINE: &str = "0.1.0";
}

impl From<Edition> for u32 {
    fn from(edition: Edition) -> Self {
        edition as Self
    }
}

impl TryFrom<u32> for Edition {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self::First),
            2 => Ok(Self::Second),
            3 => Ok(Self::Third),
            _ => Err(format!("there is no version {version}")),
        }
    }
}
