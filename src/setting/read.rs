//! Readers for the kinds of value that several settings have.

use crate::fuel::Amount;
use crate::text;
use std::time::Duration;

/// Reads a whole number from `least` to `most`. It may have a unit, as in `10k`.
pub fn whole(word: &str, least: u32, most: u32) -> Result<u32, String> {
    let amount = word.parse::<Amount>().ok().and_then(Amount::get);
    amount
        .and_then(|count| u32::try_from(count).ok())
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| format!("must be a whole number from {least} to {most}, not `{word}`"))
}

/// Reads a length of time with its unit, such as `90s`, `20m` or `1.5h`.
pub fn duration(word: &str) -> Result<Duration, String> {
    let (number, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let unit_seconds = match unit.to_lowercase().as_str() {
        "ms" => Some(0.001),
        "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        _ => None,
    };
    let count = number.trim().parse::<f64>().ok();
    let time = count
        .zip(unit_seconds)
        .and_then(|(count, seconds)| Duration::try_from_secs_f64(count * seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| format!("`{word}` is not a time; write one like 90s, 20m or 1.5h"))
}

pub fn switch(word: &str) -> Result<bool, String> {
    choice(word, &[true, false])
}

/// The choice that is shown as `word`, in any case, and with dashes or underscores.
pub fn choice<T: Copy + ToString>(word: &str, choices: &[T]) -> Result<T, String> {
    let plain = |word: &str| word.to_lowercase().replace('_', "-");
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|name| plain(name) == plain(word)) {
        Some(index) => Ok(choices[index]),
        None => {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let suggestion = text::suggestion(word, &names);
            Err(format!("`{word}` is not allowed; {suggestion}"))
        }
    }
}

/// Shows each variant of an enum as files spell it, so that [`choice`] can read it.
macro_rules! shown_as_in_files {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                serde::Serialize::serialize(self, out)
            }
        }
    )+};
}

pub(crate) use shown_as_in_files;
