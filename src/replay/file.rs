//! The replay file: one gzip-compressed JSON object.

use super::{Replay, checksum, gzip};
use crate::dynalab::Scoring;
use crate::dynalab::scoring::Formula;
use crate::error::Error;
use crate::text;
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: &str = "minos-replay";
/// The newest version. Version 2 changed only Dynalab: how `eleusis` scores, and the
/// rule `on_miss`.
const VERSION: u64 = 3;
/// The most that a replay may unpack to. A game on the largest map needs a third of this.
pub(super) const MAX_BYTES: u64 = 512 << 20;

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    replay: &'a Replay,
}

/// The keys that every version has.
#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u64>,
    game: Option<String>,
    checksum: Option<String>,
}

impl Replay {
    /// The content of a replay file. The same game always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        gzip::pack(&self.to_json()?).map_err(Error::new)
    }

    /// The oldest version that holds it, so that as many programs as possible can read the file.
    pub(super) fn version(&self) -> u64 {
        match self {
            Self::Timing(_) => 1,
            Self::Dynalab(duel) => match duel.formula {
                Formula::MeanTime => 1,
                Formula::Sorting if duel.scoring() == Scoring::Eleusis => 3,
                Formula::Halves | Formula::Sorting => 2,
            },
        }
    }

    /// Whether a file that begins with these bytes is a replay as Minos writes one.
    pub(crate) fn begins_with(head: &[u8]) -> bool {
        let opening = format!(r#"{{"format":"{FORMAT}""#);
        gzip::unpack_start(head, opening.len()) == opening.as_bytes()
    }

    /// What the file unpacks to.
    pub(crate) fn to_json(&self) -> Result<Vec<u8>, Error> {
        let mut json = serde_json::to_string(&Versioned {
            format: FORMAT,
            version: self.version(),
            replay: self,
        })
        .map_err(Error::new)?;
        let entry = format!(
            r#","{}":"{}""#,
            checksum::KEY,
            checksum::of(&json).map_err(Error::new)?
        );
        json.insert_str(json.len() - 1, &entry);
        if json.len() as u64 > MAX_BYTES {
            return Err(Error::new(
                "the replay would unpack to over the limit of 512MiB; play fewer seeds or turns",
            ));
        }
        Ok(json.into_bytes())
    }

    /// Reads a replay file of this or any earlier version, packed or not. [`Self::verify`]
    /// checks its moves.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let unpacked = gzip::unpack(bytes, MAX_BYTES)
            .map_err(|error| Error::new(format!("the replay is cut short or damaged ({error})")))?
            .ok_or_else(|| Error::new("the replay unpacks to more than the limit of 512MiB"))?;
        let decoded = if gzip::is_packed(bytes) {
            str::from_utf8(&unpacked)
                .map_err(|error| Error::new(format!("the replay is damaged ({error})")))?
                .into()
        } else {
            // Minos writes only packed replays, so a person has saved this one.
            text::decode(bytes)
        };
        let json = &*decoded;
        if json.trim().is_empty() {
            return Err(Error::new("the file is empty"));
        }
        let heading: Heading = serde_json::from_str(json).map_err(unreadable)?;
        if heading.format.as_deref() != Some(FORMAT) {
            return Err(Error::new(
                "this is not a Minos replay; `--replay FILE` on `run` or `duel` writes one",
            ));
        }
        match heading.version {
            Some(1..=VERSION) => {}
            None | Some(0) => {
                return Err(Error::new(
                    "the replay has been edited or damaged: it has no version",
                ));
            }
            Some(version) => {
                return Err(Error::new(format!(
                    "the replay is version {version}, and this Minos reads up to {VERSION}: it \
                     needs a newer Minos"
                )));
            }
        }
        if heading.checksum != Some(checksum::of(json).map_err(unreadable)?) {
            return Err(Error::new(
                "the replay has been edited or damaged: its checksum does not match",
            ));
        }
        // Reading the enum by its tag would first copy every value into a tree.
        let replay = match heading.game.as_deref() {
            Some("timing") => serde_json::from_str(json).map(Self::Timing),
            Some("dynalab") => serde_json::from_str(json).map(Self::Dynalab),
            _ => {
                return Err(Error::new(
                    "the replay is of a game that this Minos does not know",
                ));
            }
        };
        replay.map_err(|error| Error::new(format!("the replay is misshapen: {}", brief(&error))))
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    let what = if error.is_eof() {
        "the replay is cut short"
    } else {
        "this is not a Minos replay, or it is damaged"
    };
    Error::new(format!("{what} ({})", brief(&error)))
}

/// The start of a parser's error, which may quote what it did not expect at any length.
fn brief(error: &serde_json::Error) -> String {
    text::shortened(&error.to_string(), 300)
}
