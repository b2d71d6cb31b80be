//! What the host of a race decides.

use crate::api::{Params, Plugin};
use crate::dynalab::Rules;
use crate::error::Error;
use crate::fuel::{Amount, Budgets};
use crate::referee::EscapeGame;
use std::time::Duration;

/// A page draws every cell of every grid so far.
const MOST_CELLS: u64 = 1000;
const MOST_TURNS: u32 = 400;

#[derive(Clone)]
pub struct Terms {
    pub rules: Rules,
    pub budgets: Budgets,
    /// The first race's, if it is not to be random.
    pub seed: Option<String>,
    /// The time for each turn.
    pub clock: Duration,
    /// The time for choosing a keeper.
    pub prepare: Option<Duration>,
}

impl Terms {
    /// `deduction`, on a grid whose next state a person can picture in half a minute.
    pub fn usual_rules() -> Result<Rules, Error> {
        Ok(Rules {
            size: 7,
            initial_walls: Amount::new(22),
            max_turns: 12,
            ..Rules::preset("deduction")?
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.rules.check()?;
        let cells = u64::from(self.rules.size).pow(self.rules.dimensions);
        if cells > MOST_CELLS || self.rules.max_turns > MOST_TURNS {
            return Err(Error::new(format!(
                "a race by hand has at most {MOST_CELLS} cells and {MOST_TURNS} turns, and these rules give {cells} and {}",
                self.rules.max_turns
            )));
        }
        Ok(())
    }

    pub(super) fn game(&self, keeper: Plugin, seed: &str) -> EscapeGame {
        EscapeGame {
            rules: self.rules.clone(),
            seed: seed.to_owned(),
            budgets: self.budgets,
            params: Params::new(),
            keeper,
        }
    }
}
