//! The `[dynalab]` table: the rules of a duel, and how many seeds each pair meets on.

use crate::dynalab::{PRESET, Rules};
use crate::setting::read::whole;
use crate::setting::{Form, Name, Setting, Settings, setting};
use serde::{Deserialize, Serialize};

const MOST_SEEDS: u32 = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct DynalabPlan {
    pub rules: Rules,
    pub seeds: u32,
}

impl Default for DynalabPlan {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            seeds: 10,
        }
    }
}

impl Settings for DynalabPlan {
    const ALL: &[Setting<Self>] = &[setting!(
        seeds,
        Form::One("N"),
        |word| whole(word, 1, MOST_SEEDS),
        "How many seeds each pair meets on [default: 10]"
    )
    .only_in_contests()];
}

impl DynalabPlan {
    /// Every key of the table. The preset comes first, since the rules override it.
    pub fn all_names() -> Vec<Name> {
        [PRESET]
            .into_iter()
            .chain(Self::names())
            .chain(Rules::names())
            .collect()
    }

    pub fn set_key(&mut self, key: &str, words: &[String]) -> Result<(), String> {
        if let Some(own) = Self::setting(key) {
            own.set(self, words)
        } else if let Some(rule) = Rules::setting(key) {
            rule.set(&mut self.rules, words)
        } else {
            self.rules = Rules::preset(&words.join(",")).map_err(|error| error.to_string())?;
            Ok(())
        }
    }
}
