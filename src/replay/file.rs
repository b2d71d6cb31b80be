//! The replay file: one gzip-compressed JSON object.

use super::Replay;
use crate::error::Error;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde_json::{Map, Value};
use std::io::{BufWriter, Read};

const FORMAT: &str = "minos-replay";
const VERSION: u64 = 1;
/// Once unpacked. A game on the largest map needs a third of this.
const MAX_BYTES: u64 = 512 << 20;

impl Replay {
    /// The content of a replay file. The same game always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let Value::Object(mut keys) = serde_json::to_value(self).map_err(Error::new)? else {
            return Err(Error::new("a replay must be an object"));
        };
        keys.extend([("format".into(), FORMAT.into()), ("version".into(), VERSION.into())]);
        keys.insert("checksum".into(), checksum(&keys).into());
        let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
        serde_json::to_writer(&mut packer, &keys).map_err(Error::new)?;
        packer.into_inner().map_err(Error::new)?.finish().map_err(Error::new)
    }

    /// Reads a replay file of this or any earlier version, packed or not. [`Self::verify`] checks its moves.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut unpacked = Vec::new();
        let json = if bytes.starts_with(&[0x1f, 0x8b]) {
            let read = GzDecoder::new(bytes).take(MAX_BYTES + 1).read_to_end(&mut unpacked);
            if read.map_err(|error| Error::new(format!("the replay is cut short or damaged ({error})")))? as u64
                > MAX_BYTES
            {
                return Err(Error::new("the replay unpacks to more than the limit of 512MiB"));
            }
            &unpacked
        } else {
            bytes
        };
        let mut keys: Map<String, Value> = serde_json::from_str(&crate::text::decode(json))
            .map_err(|error| Error::new(format!("this is not a replay, or it is cut short ({error})")))?;
        if keys.get("format").is_none_or(|format| format != FORMAT) {
            return Err(Error::new("this is not a Minos replay"));
        }
        if let Some(version) = keys.get("version").and_then(Value::as_u64).filter(|&version| version > VERSION) {
            return Err(Error::new(format!(
                "the replay is version {version}, and this Minos reads up to {VERSION}: it needs a newer Minos"
            )));
        }
        if keys.remove("checksum").is_none_or(|stated| stated != checksum(&keys)) {
            return Err(Error::new("the replay has been edited or damaged: its checksum does not match"));
        }
        serde_json::from_value(Value::Object(keys))
            .map_err(|error| Error::new(format!("the replay is misshapen: {error}")))
    }
}

/// A hash of the values themselves, so that it survives any layout of the JSON.
fn checksum(keys: &Map<String, Value>) -> String {
    let mut bytes = Vec::new();
    flatten_object(keys, &mut bytes);
    crate::seed::digest_of(&[&bytes])
}

fn flatten_object(keys: &Map<String, Value>, out: &mut Vec<u8>) {
    let mut sorted: Vec<_> = keys.iter().collect();
    sorted.sort_by_key(|(key, _)| *key);
    out.push(b'{');
    for (key, value) in sorted {
        flatten(&key.as_str().into(), out);
        flatten(value, out);
    }
    out.push(b'}');
}

fn flatten(value: &Value, out: &mut Vec<u8>) {
    let mut tagged = |tag: u8, word: u64| out.extend([tag].into_iter().chain(word.to_le_bytes()));
    match value {
        Value::Null => out.push(b'n'),
        Value::Bool(flag) => out.push(if *flag { b't' } else { b'f' }),
        Value::Number(number) => match (number.as_u64(), number.as_f64().unwrap_or_default()) {
            (Some(whole), _) if whole > 1 << 53 => tagged(b'u', whole),
            (_, float) => tagged(b'd', float.to_bits()),
        },
        Value::String(text) => {
            tagged(b's', text.len() as u64);
            out.extend(text.bytes());
        }
        Value::Array(items) => {
            tagged(b'[', items.len() as u64);
            items.iter().for_each(|item| flatten(item, out));
        }
        Value::Object(keys) => flatten_object(keys, out),
    }
}
