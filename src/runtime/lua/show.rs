//! Lua's values as text, in the syntax of a table constructor. The same table always gives
//! the same text.

use super::peek::{LuaTable, Peeked};
use crate::runtime::extent::Extent;
use std::cmp::Ordering;

const FUEL_PER_VALUE: usize = 40;

/// A table that has been emptied keeps its slots, so the search for entries has a limit of its own.
const SLOTS_PER_ENTRY: usize = 1000;

pub struct Shown {
    pub text: String,
    /// The price of the work, which the caller must charge.
    pub fuel: i64,
}

/// Shows a value without running any metamethod.
pub fn show(value: Peeked, extent: Extent) -> Shown {
    let mut writer = Writer {
        extent,
        enclosing: Vec::new(),
        entries_seen: 0,
        slots_seen: 0,
        text: String::new(),
    };
    writer.value(value);
    let fuel = (1 + writer.entries_seen) * FUEL_PER_VALUE + writer.slots_seen + writer.text.len();
    Shown {
        text: writer.text,
        fuel: fuel as i64,
    }
}

struct Writer {
    extent: Extent,
    /// The tables that are being written, outermost first.
    enclosing: Vec<LuaTable>,
    entries_seen: usize,
    slots_seen: usize,
    text: String,
}

impl Writer {
    fn value(&mut self, value: Peeked) {
        let text = match value {
            Peeked::Table(table) if self.enclosing.contains(&table) => "<cycle>",
            Peeked::Table(table) => return self.table(table),
            Peeked::Nil => "nil",
            Peeked::Boolean(flag) => &flag.to_string(),
            Peeked::Integer(whole) => &whole.to_string(),
            Peeked::Float(float) if float.is_nan() => "nan",
            Peeked::Float(float) => &format!("{float:?}"),
            Peeked::Text(bytes) => &self.extent.quote(bytes),
            Peeked::LuaFunction(_) | Peeked::CFunction => "<function>",
            Peeked::Other(type_name) => &format!("<{type_name}>"),
        };
        self.text += text;
    }

    fn table(&mut self, table: LuaTable) {
        let (mut entries, is_whole) = self.first_entries(table);
        entries.sort_by(|(one, _), (other, _)| key_order(one, other));
        self.enclosing.push(table);
        self.text += "{";
        let mut separator = "";
        let mut next_index = 1;
        for (key, value) in entries {
            self.text += std::mem::replace(&mut separator, ", ");
            match key {
                Peeked::Integer(index) if index == next_index => next_index += 1,
                _ => self.key(key),
            }
            self.value(value);
        }
        if !is_whole {
            self.text.extend([separator, "…"]);
        }
        self.text += "}";
        self.enclosing.pop();
    }

    fn key(&mut self, key: Peeked) {
        match key {
            Peeked::Text(bytes) if bytes.len() <= self.extent.string_bytes && is_name(bytes) => {
                self.text += &String::from_utf8_lossy(bytes);
            }
            _ => {
                self.text += "[";
                self.value(key);
                self.text += "]";
            }
        }
        self.text += " = ";
    }

    /// As many entries as the extent has room for, and whether those are all.
    fn first_entries<'a>(&mut self, table: LuaTable) -> (Vec<(Peeked<'a>, Peeked<'a>)>, bool) {
        let room = if self.enclosing.len() < self.extent.depth {
            self.extent
                .width
                .min(self.extent.entries - self.entries_seen)
        } else {
            0
        };
        let mut entries = Vec::new();
        for slot in table.slots() {
            self.slots_seen += 1;
            let has_looked_enough = self.slots_seen > self.extent.entries * SLOTS_PER_ENTRY;
            if has_looked_enough || slot.is_some() && entries.len() == room {
                return (entries, false);
            }
            self.entries_seen += usize::from(slot.is_some());
            entries.extend(slot);
        }
        (entries, true)
    }
}

/// Integers come first, then floats, then strings. Other keys keep the order of `next`,
/// which repeats too.
fn key_order(one: &Peeked, other: &Peeked) -> Ordering {
    /// Comparing more of two strings than this would be work that no one pays for.
    const COMPARED_BYTES: usize = 64;
    let rank = |key: &Peeked| match key {
        Peeked::Integer(_) => 0,
        Peeked::Float(_) => 1,
        Peeked::Text(_) => 2,
        _ => 3,
    };
    match (one, other) {
        (Peeked::Integer(one), Peeked::Integer(other)) => one.cmp(other),
        (Peeked::Float(one), Peeked::Float(other)) => one.total_cmp(other),
        (Peeked::Text(one), Peeked::Text(other)) => {
            one[..one.len().min(COMPARED_BYTES)].cmp(&other[..other.len().min(COMPARED_BYTES)])
        }
        _ => rank(one).cmp(&rank(other)),
    }
}

fn is_name(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
