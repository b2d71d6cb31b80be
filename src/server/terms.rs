//! What a commitment was made of, by which an amendment can say what it changed.

use crate::contest::Rulebook;
use crate::error::Error;
use crate::seed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    /// The rules as entrants are told them.
    announced: Vec<(String, String)>,
    /// Hashes of what they are not told.
    maps: String,
    secret: String,
    /// This is outside the commitment, but changes a final.
    pub void: Vec<String>,
}

impl Terms {
    pub fn new(rules: &Rulebook, secret: &str) -> Result<Self, Error> {
        let maps = rules.format.attachments()?;
        Ok(Self {
            announced: rules.announced(),
            maps: seed::digest_of(&maps.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            secret: seed::digest_of(&[b"minos terms 1", secret.as_bytes()]),
            void: match rules.team_maps() {
                Some(rules) => rules.void_names().to_vec(),
                None => rules.void_rounds(),
            },
        })
    }

    /// Each difference from the earlier terms, in words that name no secret map.
    pub fn changes_from(&self, earlier: &Self) -> Vec<String> {
        let value = |terms: &Self, key: &str| {
            let found = terms.announced.iter().find(|(other, _)| other == key);
            found
                .map(|(_, value)| value.clone())
                .filter(|value| !value.is_empty())
        };
        let gone = earlier
            .announced
            .iter()
            .filter(|(key, _)| self.announced.iter().all(|(other, _)| other != key));
        let mut changes = Vec::new();
        for (key, _) in self.announced.iter().chain(gone) {
            let [before, now] =
                [earlier, self].map(|terms| value(terms, key).unwrap_or("none".to_owned()));
            if before != now {
                changes.push(format!("{key} from {before} to {now}"));
            }
        }
        if self.maps != earlier.maps {
            changes.push("the secret maps".to_owned());
        }
        if self.secret != earlier.secret {
            changes.push("the seed".to_owned());
        }
        changes
    }
}
