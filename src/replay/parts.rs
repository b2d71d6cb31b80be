//! A replay file in two parts, so that the games on one map can share the work and the
//! bytes of that map.
//!
//! Each part is a gzip member. Joined, with the game's first, they are an ordinary replay file.

use super::file::{FORMAT, MAX_BYTES};
use super::{Replay, TimingReplay, checksum, gzip};
use crate::error::Error;
use serde_json::json;

/// The end of a replay file, which holds its map.
pub struct MapPart {
    pub bytes: Vec<u8>,
    checksum_share: u128,
    unpacked_length: usize,
}

impl Replay {
    /// The part that holds the map. There is none in a game that has no map.
    pub(crate) fn map_part(&self) -> Result<Option<MapPart>, Error> {
        let Self::Timing(replay) = self else {
            return Ok(None);
        };
        let mut json = br#"{"map":"#.to_vec();
        serde_json::to_writer(&mut json, &replay.map).map_err(Error::new)?;
        json.push(b'}');
        let checksum_share = checksum::share_of(&json).map_err(Error::new)?;
        // It continues the object that the game's part begins.
        json[0] = b',';
        Ok(Some(MapPart {
            bytes: gzip::pack_quickly(&json).map_err(Error::new)?,
            checksum_share,
            unpacked_length: json.len(),
        }))
    }

    /// All of the file that comes before `map`, which is the [`Self::map_part`] of any game
    /// on the same map.
    pub(crate) fn game_part(&self, map: Option<&MapPart>) -> Result<Vec<u8>, Error> {
        let json = match (self, map) {
            (Self::Timing(replay), Some(map)) => replay.json_before(map, self.version())?,
            _ => self.to_json()?,
        };
        gzip::pack_quickly(&json).map_err(Error::new)
    }
}

impl TimingReplay {
    fn json_before(&self, map: &MapPart, version: u64) -> Result<Vec<u8>, Error> {
        // Naming every field makes the compiler ask for a new one here too.
        let Self {
            record,
            par,
            engine,
            seed,
            budgets,
            params,
            rules,
            map: _,
            walkers,
        } = self;
        let small = json!({
            "version": version,
            "game": "timing",
            "par": par,
            "engine": engine,
            "seed": seed,
            "budgets": budgets,
            "params": params,
            "rules": rules,
            "walkers": walkers,
        })
        .to_string();
        let small_entries = &small[1..small.len() - 1];
        // A replay is known by its first key, and a record is too long to copy into a tree.
        let mut json = format!(r#"{{"format":"{FORMAT}",{small_entries},"record":"#).into_bytes();
        serde_json::to_writer(&mut json, record).map_err(Error::new)?;
        json.push(b'}');
        let own_share = checksum::share_of(&json).map_err(Error::new)?;
        let checksum = checksum::of_shares(own_share.wrapping_add(map.checksum_share));
        json.pop();
        json.extend(format!(r#","{}":"{checksum}""#, checksum::KEY).bytes());
        if (json.len() + map.unpacked_length) as u64 > MAX_BYTES {
            return Err(Error::new(
                "the replay would unpack to over the limit of 512MiB",
            ));
        }
        Ok(json)
    }
}
