//! One of several parts of a contest.

use std::fmt;
use std::str::FromStr;

/// One part of a contest, written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// Which part it is, from 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MOST: u32 = 10_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = |(index, count): (&str, &str)| index.parse().ok().zip(count.parse().ok());
        match text.split_once('/').and_then(numbers) {
            Some((index, count)) if (1..=count).contains(&index) && count <= Self::MOST => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write it as I/N, with I from 1 to N, and N up to {}",
                Self::MOST
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}
