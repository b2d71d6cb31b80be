//! Rules files: a preset, and any rule or budget keys, in TOML.

use super::rules::Rules;
use crate::error::Error;
use crate::fuel::Budgets;
use crate::text;
use std::collections::{BTreeMap, HashSet};
use toml::{Spanned, Value};

const VERSION: &str = "1";

/// All that a rules file can set.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub rules: Rules,
    pub budgets: Budgets,
}

impl Settings {
    /// Applies a file's keys over `preset`, or else over the preset that the file names.
    pub fn from_toml(bytes: &[u8], preset: Option<&str>) -> Result<Self, Error> {
        let source = text::decode_lines(bytes);
        let at = |offset: usize, cause: &dyn std::fmt::Display| {
            Error::new(format!(
                "line {}: {cause}",
                1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
            ))
        };
        let entries: BTreeMap<Spanned<String>, Value> =
            toml::from_str(&source).map_err(|error| at(error.span().map_or(0, |span| span.start), &error.message()))?;
        let mut entries: Vec<_> =
            entries.iter().map(|(key, value)| (key.span().start, key.get_ref(), toml_word(value))).collect();
        entries.sort_by_key(|(offset, key, _)| (*key != "version", *key != "preset", *offset));

        let mut settings = Self { rules: preset.map_or(Ok(Rules::default()), Rules::preset)?, ..Self::default() };
        let mut seen = HashSet::new();
        for (offset, key, value) in entries {
            let applied = match key.as_str() {
                _ if !seen.insert(key.replace('-', "_")) => Err(Error::new(format!("`{key}` is set twice"))),
                "version" if value == VERSION => Ok(()),
                "version" if value.parse().is_ok_and(|version: u64| version > 1) => {
                    Err(Error::new(format!("version {value} needs a newer Minos")))
                }
                "version" => Err(Error::new(format!("version must be {VERSION}, not `{value}`"))),
                "preset" => Rules::preset(preset.unwrap_or(&value)).map(|rules| settings.rules = rules),
                key => settings.set(key, &value),
            };
            applied.map_err(|error| at(offset, &error))?;
        }
        Ok(settings)
    }

    /// Sets a rule or a budget. Dashes may stand for underscores, as in the flags.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let key = key.replace('-', "_");
        if Budgets::KEYS.contains(&key.as_str()) {
            self.budgets.set(&key, value).map_err(Error::new)
        } else if Rules::KEYS.contains(&key.as_str()) {
            self.rules.set(&key, value)
        } else {
            let keys = [&["preset"][..], &Rules::KEYS, &Budgets::KEYS].concat();
            Err(Error::new(format!("there is no key `{key}`; {}", text::suggestion(&key, &keys))))
        }
    }
}

/// A TOML value as the flag of the same name would take it.
pub fn toml_word(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Array(items) => items.iter().map(toml_word).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const SAMPLE: &[u8] = include_bytes!("../../tests/formats/rules-v1.toml");

    fn check_read_or_refused_with_a_line(file: &[u8]) {
        match Settings::from_toml(file, None) {
            Ok(Settings { rules, .. }) => assert!(rules.check().is_err() || rules.longest_route() > 0),
            Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }

    fn lines() -> impl Strategy<Value = String> {
        let keys = [&["version", "preset", "é", "a.b", "[size]"][..], &Rules::KEYS, &Budgets::KEYS].concat();
        let value =
            r#"-?[0-9]{1,22}|[0-9]\.[0-9]e?[0-9]{0,3}|"[0-9a-zé,. ]{0,30}"|\[\[?1?\]\]?|nan|true|\{\}?|1979-05-27"#;
        (prop::sample::select(keys), value).prop_map(|(key, value)| format!("{key} = {value}\n"))
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(1000))]

        #[test]
        fn any_value_for_any_key_is_read_or_refused(lines in prop::collection::vec(lines(), 1..3)) {
            check_read_or_refused_with_a_line(lines.concat().as_bytes());
        }

        #[test]
        fn a_damaged_file_is_read_or_refused(at in 0..SAMPLE.len(), lost in 0..20usize, noise: [u8; 3], kept in 0..4usize) {
            let rest = SAMPLE.get(at + lost..).unwrap_or_default();
            check_read_or_refused_with_a_line(&[&SAMPLE[..at], &noise[..kept], rest].concat());
        }

        #[test]
        fn any_bytes_are_read_or_refused(file: Vec<u8>) {
            check_read_or_refused_with_a_line(&file);
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(Settings::from_toml(format!("size = {}", "[".repeat(100_000)).as_bytes(), None).is_err());
    }
}
