//! One game as a row of the store. Whatever is packed here can be unpacked here.

use super::format::{AnyRecord, GameKind};
use super::schedule::{Contest, Fixture};
use super::summary::Summary;
use crate::error::Error;
use crate::referee::files::MAX_DATA_BYTES;
use crate::replay::gzip;
use rusqlite::types::{FromSql, Value};
use std::io::{self, BufWriter, Write};

pub const SUMMARY_COLUMNS: &str = "outcome, turns, par, time, fuel, keeper_fuel, fault, digest";
/// The longest record that is kept. This is half of a replay's limit, which leaves room for
/// the largest map.
pub const MAX_RECORD_BYTES: u64 = MAX_DATA_BYTES / 2;
const MAX_LADDER_RECORD_BYTES: usize = 64 << 10;
const MAX_LADDER_JOURNAL_BYTES: usize = 4 << 10;
/// The shortest JSON that is worth packing.
const LEAST_PACKED_BYTES: usize = 1024;

pub struct StoredGame {
    pub summary: Summary,
    /// The record as JSON, perhaps in gzip. It is empty if it was not kept.
    packed_record: Vec<u8>,
}

impl StoredGame {
    /// What a contest's store keeps of a game that has just been played.
    pub fn new(
        contest: &Contest,
        fixture: &Fixture,
        record: Box<dyn AnyRecord>,
    ) -> Result<Self, Error> {
        if contest.is_ladder() {
            return Self::on_a_ladder(contest.is_timed(fixture), record);
        }
        Self::whole(&*contest.as_published(fixture, record))
    }

    fn whole(record: &dyn AnyRecord) -> Result<Self, Error> {
        Ok(Self {
            summary: record.summary(),
            packed_record: json_of(record).map_or(Ok(Vec::new()), pack)?,
        })
    }

    /// Keeps a record only if the game might not repeat, and then only so much of it.
    fn on_a_ladder(is_timed: bool, mut record: Box<dyn AnyRecord>) -> Result<Self, Error> {
        let summary = record.summary();
        if is_timed || !summary.is_repeatable() {
            for journal in record.journals() {
                journal.shorten_to(MAX_LADDER_JOURNAL_BYTES);
            }
            let game = Self::whole(&*record)?;
            if game.packed_record.len() <= MAX_LADDER_RECORD_BYTES {
                return Ok(game);
            }
        }
        Ok(Self {
            summary,
            packed_record: Vec::new(),
        })
    }

    /// Reads a row of [`SUMMARY_COLUMNS`] and then the record. An error says what is damaged.
    pub fn read(row: &rusqlite::Row, kind: &GameKind) -> Result<Self, String> {
        Ok(Self {
            summary: read_summary(row, kind)?,
            packed_record: column(row, 8)?,
        })
    }

    /// The game's row: [`SUMMARY_COLUMNS`], the record and the key.
    pub fn into_columns(self, key: String) -> Vec<Value> {
        let Summary {
            outcome,
            turns,
            par,
            time,
            fuel,
            fault,
            digest,
        } = self.summary;
        vec![
            outcome.word.to_owned().into(),
            turns.into(),
            par.into(),
            time.into(),
            fuel.first().copied().into(),
            fuel.get(1).copied().into(),
            fault
                .and_then(|fault| serde_json::to_string(&fault).ok())
                .into(),
            digest.into(),
            self.packed_record.into(),
            key.into(),
        ]
    }

    /// Whether the record was short enough to keep.
    pub fn has_record(&self) -> bool {
        !self.packed_record.is_empty()
    }

    /// Unpacks the record, if it was kept. An error says what is damaged.
    pub fn record(&self, fixture: &Fixture) -> Result<Option<Box<dyn AnyRecord>>, String> {
        if !self.has_record() {
            return Ok(None);
        }
        let unreadable =
            |error: &dyn std::error::Error| format!("its record cannot be read ({error})");
        let json = unpack(&self.packed_record).map_err(|error| unreadable(&error))?;
        let record = fixture.round.stage.read(fixture.setting, &json);
        record.map(Some).map_err(|error| unreadable(&error))
    }
}

/// Reads a row that begins with [`SUMMARY_COLUMNS`]. An error says what is damaged.
pub fn read_summary(row: &rusqlite::Row, kind: &GameKind) -> Result<Summary, String> {
    let word: String = column(row, 0)?;
    let outcome = kind.outcomes.iter().find(|outcome| outcome.word == word);
    let fuel: Vec<i64> = [column(row, 4)?, column::<Option<_>>(row, 5)?]
        .into_iter()
        .flatten()
        .collect();
    let fault = column::<Option<String>>(row, 6)?.map(|json| serde_json::from_str(&json));
    if fuel.len() != kind.roles.len() {
        return Err("its fuel is not one count for each role".into());
    }
    Ok(Summary {
        outcome: *outcome.ok_or("its outcome is not one of the game's")?,
        turns: column(row, 1)?,
        par: column(row, 2)?,
        time: column(row, 3)?,
        fuel,
        fault: fault
            .transpose()
            .map_err(|error| format!("its fault cannot be read ({error})"))?,
        digest: column(row, 7)?,
    })
}

fn column<T: FromSql>(row: &rusqlite::Row, index: usize) -> Result<T, String> {
    row.get(index)
        .map_err(|error| format!("its row cannot be read ({error})"))
}

/// A record as JSON, unless that is longer than [`MAX_RECORD_BYTES`].
pub fn json_of(record: &dyn AnyRecord) -> Option<Vec<u8>> {
    let mut json = Capped(Vec::new());
    let mut writer = BufWriter::new(&mut json as &mut dyn Write);
    record.write_json(&mut writer).ok()?;
    writer.into_inner().ok()?;
    Some(json.0)
}

/// A buffer that stops taking bytes at the limit, so that a huge record costs no more than that.
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > MAX_RECORD_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn pack(json: Vec<u8>) -> Result<Vec<u8>, Error> {
    if json.len() < LEAST_PACKED_BYTES {
        Ok(json)
    } else {
        gzip::pack_quickly(&json).map_err(Error::new)
    }
}

pub fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    let json = gzip::unpack(packed, MAX_DATA_BYTES)?.ok_or(io::ErrorKind::FileTooLarge)?;
    Ok(json.into_owned())
}
