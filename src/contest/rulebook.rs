//! All that decides a contest apart from its entries and its secret: what staff commit
//! to beforehand.

use super::conditions::Conditions;
use super::format::{Format, GameKind, MapRules, ReadAttachment, Reader};
use super::formats::game_named;
use super::frozen;
use crate::error::Error;
use crate::seed;
use crate::setting::Settings;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// A game's rules, with the conditions that every game has.
#[derive(Clone)]
pub struct Rulebook {
    pub conditions: Conditions,
    pub format: Arc<dyn Format>,
}

/// A rulebook as a manifest holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRules {
    #[serde(flatten)]
    conditions: Conditions,
    /// The format's own rules, under one key, which is the game's name.
    #[serde(flatten)]
    format: BTreeMap<String, Value>,
}

impl Rulebook {
    pub fn kind(&self) -> &'static GameKind {
        self.format.kind()
    }

    /// There are none unless entries may bring maps.
    pub fn team_maps(&self) -> Option<&dyn MapRules> {
        self.format
            .map_rules()
            .filter(|rules| rules.limits().count > 0)
    }

    pub fn stored(&self) -> StoredRules {
        let format = [(self.kind().name.to_owned(), self.format.stored())].into();
        StoredRules {
            conditions: self.conditions.clone(),
            format,
        }
    }

    pub fn restore(stored: &StoredRules, attachment: ReadAttachment) -> Result<Self, Error> {
        let [(game, rules)] = Vec::from_iter(&stored.format)[..] else {
            return Err(Error::new("its rules are not those of one game"));
        };
        let format = (game_named(game).map_err(Error::new)?.restore)(rules, attachment)?;
        Ok(Self {
            conditions: stored.conditions.clone(),
            format,
        })
    }

    /// Each key of the contest file, with its value.
    pub fn shown(&self) -> Vec<(String, String)> {
        self.with_conditions(self.format.shown_rules(Reader::Staff))
    }

    /// [`Self::shown`], without what must stay secret until the contest is played.
    pub fn announced(&self) -> Vec<(String, String)> {
        self.with_conditions(self.format.shown_rules(Reader::Entrant))
    }

    fn with_conditions(&self, rules: Vec<(&'static str, String)>) -> Vec<(String, String)> {
        let python = self.conditions.python.into_iter().flat_map(|limits| {
            [
                ("python fuel_per_second", limits.fuel_per_second.to_string()),
                ("python memory", limits.memory.to_string()),
            ]
        });
        let keys = rules
            .into_iter()
            .chain(self.conditions.budgets.shown())
            .chain(python);
        let params = self
            .conditions
            .params
            .iter()
            .map(|(name, value)| (format!("param {name}"), value.clone()));
        keys.map(|(key, value)| (key.to_owned(), value))
            .chain(params)
            .collect()
    }

    /// The names of the rounds that are dropped from the standings.
    pub fn void_rounds(&self) -> Vec<String> {
        let void = (0..self.format.round_count()).filter(|&round| self.format.is_void(round));
        void.map(|round| self.format.round_name(round)).collect()
    }

    /// The hash that binds staff to the secret and to these rules, without revealing the secret.
    pub fn commitment(&self, secret: &str) -> String {
        let budgets = frozen::object(frozen::budgets(self.conditions.budgets));
        let mut fields = vec![
            ("budgets", budgets),
            ("params", self.frozen_params()),
            (self.kind().name, self.format.committed()),
        ];
        fields.extend(
            self.conditions
                .python
                .map(|limits| ("python", frozen::python(limits))),
        );
        let rules = frozen::object(fields);
        let hash = seed::hash_of(&[b"minos commitment 1", secret.as_bytes(), rules.as_bytes()]);
        hash.to_hex().to_string()
    }

    pub fn round_seed(&self, secret: &str, round: usize) -> blake3::Hash {
        seed::hash_of(&[
            b"minos round 1",
            secret.as_bytes(),
            self.format.round_label(round).as_bytes(),
        ])
    }

    /// A hash of the inputs that all games share, which goes into each one's key.
    pub fn shared_inputs(&self, engine: &str) -> blake3::Hash {
        let inputs = frozen::list([
            frozen::text(engine),
            frozen::sorted_object(frozen::budgets(self.conditions.budgets)),
            self.frozen_params(),
            self.format.key_of_rules(),
        ]);
        seed::hash_of(&[inputs.as_bytes()])
    }

    fn frozen_params(&self) -> String {
        let params = self.conditions.params.iter();
        frozen::object(params.map(|(name, value)| (name.as_str(), frozen::text(value))))
    }
}

/// Whether someone who has the commitment, or a game's seed, could find the secret by trying
/// phrases: it is short, or has few different characters.
pub fn is_guessable(secret: &str) -> bool {
    secret.chars().count() < 20 || secret.chars().collect::<HashSet<_>>().len() < 8
}
