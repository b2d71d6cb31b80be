//! Rhai's values as text, cut to an extent. Rhai's own formatting has no bound, and panics on a
//! value that is in use.

use crate::runtime::extent::Extent;
use crate::text::counted;
use rhai::{Dynamic, FnPtr};

pub fn show(value: &Dynamic, extent: Extent) -> String {
    let mut writer = Writer {
        extent,
        entries_left: extent.entries,
        text: String::new(),
    };
    writer.value(value, 0);
    writer.text
}

struct Writer {
    extent: Extent,
    entries_left: usize,
    text: String,
}

impl Writer {
    /// `depth` counts the arrays and maps that enclose the value.
    fn value(&mut self, value: &Dynamic, depth: usize) {
        if value.is_locked() {
            self.text += "<in use>";
        } else if let Ok(array) = value.as_array_ref() {
            self.text += "[";
            self.entries(&mut array.iter().map(|inner| (None, inner)), depth);
            self.text += "]";
        } else if let Ok(map) = value.as_map_ref() {
            self.text += "#{";
            self.entries(
                &mut map.iter().map(|(key, inner)| (Some(key.as_str()), inner)),
                depth,
            );
            self.text += "}";
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.text += &self.extent.quote(text.as_bytes());
        } else if let Ok(blob) = value.as_blob_ref() {
            self.text += &format!("<blob of {}>", counted(blob.len(), "byte"));
        } else if value.is::<FnPtr>() {
            self.text += "<function>";
        } else {
            self.text += &format!("{:?}", value.flatten_clone());
        }
    }

    fn entries(
        &mut self,
        entries: &mut dyn Iterator<Item = (Option<&str>, &Dynamic)>,
        depth: usize,
    ) {
        for (index, (key, inner)) in entries.enumerate() {
            if index > 0 {
                self.text += ", ";
            }
            if depth == self.extent.depth || index == self.extent.width || self.entries_left == 0 {
                self.text += "…";
                return;
            }
            self.entries_left -= 1;
            if let Some(key) = key {
                self.text += &self.extent.quote(key.as_bytes());
                self.text += ": ";
            }
            self.value(inner, depth + 1);
        }
    }
}
