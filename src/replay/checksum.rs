//! A hash of the values in a JSON text, so that it survives any layout, key order or encoding.
//!
//! It is taken while parsing: a tree of the values would need up to a hundred times the
//! text's memory.

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// The key, at the top level, that holds the checksum and is left out of it.
pub const KEY: &str = "checksum";

/// The checksum of a JSON text.
pub fn of(json: &str) -> serde_json::Result<String> {
    let mut hasher = Hasher::default();
    Feed {
        hasher: &mut hasher,
        top_level: true,
    }
    .deserialize(&mut serde_json::Deserializer::from_str(json))?;
    Ok(hasher.finish_as_text())
}

/// What an object's entries add to the checksum of any object that has them.
pub fn share_of(json: &[u8]) -> serde_json::Result<u128> {
    serde_json::Deserializer::from_slice(json).deserialize_map(Sum { top_level: true })
}

/// The checksum of the object whose entries' shares add up to this, with wrapping.
pub fn of_shares(sum: u128) -> String {
    Hasher::default()
        .update(b"{")
        .update(&sum.to_le_bytes())
        .finish_as_text()
}

/// A hasher that gathers small pieces first, since BLAKE3 is several times quicker on long inputs.
#[derive(Default)]
struct Hasher {
    inner: blake3::Hasher,
    pending: Vec<u8>,
}

impl Hasher {
    const BATCH_BYTES: usize = 8 << 10;

    #[inline(always)]
    fn update(&mut self, bytes: &[u8]) -> &mut Self {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= Self::BATCH_BYTES {
            self.hash_whole_batches();
        }
        self
    }

    #[cold]
    fn hash_whole_batches(&mut self) {
        let whole = self.pending.len() / Self::BATCH_BYTES * Self::BATCH_BYTES;
        self.inner.update(self.pending.drain(..whole).as_slice());
    }

    fn finish_as_text(&mut self) -> String {
        self.finish().to_hex()[..32].to_owned()
    }

    /// Gives the hash, and starts again.
    fn finish(&mut self) -> blake3::Hash {
        let hash = self
            .inner
            .update(self.pending.drain(..).as_slice())
            .finalize();
        self.inner.reset();
        hash
    }
}

/// Feeds one value to a hasher.
struct Feed<'a> {
    hasher: &'a mut Hasher,
    top_level: bool,
}

impl<'a> Feed<'a> {
    fn nested(hasher: &'a mut Hasher) -> Self {
        Self {
            hasher,
            top_level: false,
        }
    }

    #[inline(always)]
    fn tagged<E>(self, tag: u8, bytes: &[u8]) -> Result<(), E> {
        self.hasher.pending.push(tag);
        self.hasher.update(bytes);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Feed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Feed<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.tagged(b'n', &[])
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.tagged(b'b', &[flag.into()])
    }

    fn visit_u64<E>(self, whole: u64) -> Result<(), E> {
        self.tagged(b'u', &whole.to_le_bytes())
    }

    fn visit_i64<E>(self, negative: i64) -> Result<(), E> {
        self.tagged(b'd', &(negative as f64).to_le_bytes())
    }

    /// Many tools write `3.0` back as `3`, and `-0.0` as `0`.
    fn visit_f64<E>(self, float: f64) -> Result<(), E> {
        if (float as u64) as f64 == float {
            self.tagged(b'u', &(float as u64).to_le_bytes())
        } else {
            self.tagged(b'd', &float.to_le_bytes())
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.hasher
            .update(b"s")
            .update(&(text.len() as u64).to_le_bytes())
            .update(text.as_bytes());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.hasher.update(b"[");
        while items
            .next_element_seed(Feed::nested(self.hasher))?
            .is_some()
        {}
        self.tagged(b']', &[])
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        let sum = Sum {
            top_level: self.top_level,
        }
        .visit_map(entries)?;
        self.tagged(b'{', &sum.to_le_bytes())
    }
}

/// Adds up the hashes of an object's entries, so that their order does not count.
struct Sum {
    top_level: bool,
}

impl<'de> Visitor<'de> for Sum {
    type Value = u128;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<u128, A::Error> {
        let mut sum = 0u128;
        let mut entry = Hasher::default();
        while let Some(key) = entries.next_key::<String>()? {
            if self.top_level && key == KEY {
                entries.next_value::<IgnoredAny>()?;
                continue;
            }
            Feed::nested(&mut entry).visit_str::<A::Error>(&key)?;
            entries.next_value_seed(Feed::nested(&mut entry))?;
            let hash = entry.finish();
            let (halves, _) = hash.as_bytes().as_chunks();
            sum = sum.wrapping_add(u128::from_le_bytes(halves[0]));
        }
        Ok(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::of;
    use std::collections::HashSet;

    #[test]
    fn layout_key_order_and_the_spelling_of_values_do_not_count() {
        let plain = of(r#"{"a":[3.0,-2.0,"é"],"b":{"c":null,"d":true}}"#).unwrap();
        assert_eq!(
            of(r#"{ "b": {"d": true, "c": null}, "checksum": "x", "a": [3, -2, "\u00e9"] }"#)
                .unwrap(),
            plain
        );
    }

    #[test]
    fn values_that_differ_in_content_or_in_nesting_have_different_checksums() {
        let texts = r#"[] {} null false 0 0.5 -1 "" "0" [1,2] [2,1] [[1],2] [[1,2]] ["a","b"] ["ab",""]
            {"a":1,"b":2} {"a":2,"b":1} [{"checksum":1}] [{"checksum":2}] 9007199254740992 9007199254740993"#;
        let checksums: HashSet<_> = texts
            .split_whitespace()
            .map(|text| of(text).unwrap())
            .collect();
        assert_eq!(checksums.len(), texts.split_whitespace().count());
    }
}
