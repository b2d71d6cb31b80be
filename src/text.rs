//! Text from users and scripts: decoding it as it was saved, and showing it harmlessly.

use encoding_rs::{Encoding, UTF_8, mem::decode_latin1};
use std::borrow::Cow;
use std::time::Duration;

/// Decodes a file that a person saved: as its byte-order mark says, or else as UTF-8, or
/// else as Latin-1.
///
/// A detector will not do, since a wrong guess would change a seed, and so every game.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed && Encoding::for_bom(bytes).is_none() {
        decode_latin1(bytes)
    } else {
        text
    }
}

/// [`decode`], with one kind of line ending, so that equal texts hash and cost the same.
pub fn decode_lines(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Spells out whatever could drive a terminal or reorder a line. Newlines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let harmful = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(harmful) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if harmful(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// [`printable`] on one line, for names in tables and headings.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// At most `limit` bytes of the text, with a mark when some was cut.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(limit)])
    }
}

/// The names, keywords and numbers of a script.
pub fn words(source: &str) -> impl Iterator<Item = &str> {
    source
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = shortened(word, 64).to_lowercase();
    let distance = |candidate: &str| {
        strsim::damerau_levenshtein(&lower, &shortened(candidate, 64).to_lowercase())
    };
    let others = candidates
        .into_iter()
        .filter(|&candidate| candidate != word);
    let (slips, best) = others
        .map(|candidate| (distance(candidate), candidate))
        .min()?;
    (slips <= (lower.len() / 3).max(1)).then_some(best)
}

/// The tail of a message about an unknown word: the nearest choice, or else all of them.
pub fn suggestion(word: &str, choices: &[&str]) -> String {
    match nearest(word, choices.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the choices are {}", choices.join(", ")),
    }
}

/// The first `most` names with commas between, and a count of the rest.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(most)
        .map(|name| shortened(name, 100))
        .collect();
    match names.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// `1 turn`, `2 turns`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A length of time to about two figures: `0.4 s`, `35 s`, `12 min`, `18 hours`.
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..10.0 => format!("{seconds:.1} s"),
        seconds @ ..120.0 => format!("{seconds:.0} s"),
        seconds @ ..7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds @ ..259_200.0 => format!("{:.0} hours", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> String {
    // A NUL is all that shlex refuses.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(word).unwrap_or_default().into_owned()
}

/// [`shell_word`], for a path that must not be taken for a flag.
pub fn shell_path(path: &str) -> String {
    shell_word(&if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.to_owned()
    })
}

/// It rounds down, so that only the whole is 100%.
pub fn percentage(share: f64) -> String {
    format!("{:.1}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "-- é\r\nx = 1\r";
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(unit)
                .collect()
        };
        let files: [Vec<u8>; 5] = [
            text.into(),
            format!("\u{feff}{text}").into(),
            text.chars().map(|c| c as u8).collect(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode_lines(&file), "-- é\nx = 1\n");
        }
    }

    #[test]
    fn every_latin_1_character_is_read_as_itself() {
        for byte in 0..=u8::MAX {
            let expected = format!("seed = '{}s'", char::from(byte));
            let file = [b"seed = '", &[byte][..], b"s'"].concat();
            assert_eq!(decode(&file), expected);
        }
    }

    #[test]
    fn terminal_controls_are_spelled_out() {
        assert_eq!(
            printable("a\x1b[2J\r\u{9b}\u{202e}\né"),
            "a\\u{1b}[2J\\r\\u{9b}\\u{202e}\né"
        );
    }

    #[test]
    fn shell_words_stay_one_word() {
        assert_eq!(shell_word("a.lua"), "a.lua");
        for word in ["", "it's $(x)", "a=1,2 é", "a\0b"] {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }
}
