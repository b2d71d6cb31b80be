//! The words and marks of a script, without its comments and the text of its strings.

use crate::api::Language;

/// What stands for any string.
const STRING: &str = "\"";

pub fn tokens(language: Language, source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if let Some(length) = comment_length(language, rest) {
            length
        } else if let Some(length) = string_length(language, rest) {
            tokens.push(STRING);
            length
        } else {
            let word_length = rest
                .find(|letter| !is_in_word(letter))
                .unwrap_or(rest.len());
            let is_double = ["==", "..", "~=", "!=", "<=", ">="]
                .iter()
                .any(|mark| rest.starts_with(mark));
            let length = if is_double {
                2
            } else {
                word_length.max(first.len_utf8())
            };
            tokens.push(&rest[..length]);
            length
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length up to the end of `close`, which is looked for from `start`. What is never closed
/// runs to the end.
fn through(text: &str, start: usize, close: &str) -> usize {
    text[start..]
        .find(close)
        .map_or(text.len(), |at| start + at + close.len())
}

fn comment_length(language: Language, text: &str) -> Option<usize> {
    if language == Language::Python {
        return text.starts_with('#').then(|| through(text, 1, "\n"));
    }
    match (language, text.get(..2)?) {
        (Language::Lua, "--") => Some(
            long_bracket_length(&text[2..])
                .map_or_else(|| through(text, 2, "\n"), |length| 2 + length),
        ),
        (Language::Rhai, "//") => Some(through(text, 2, "\n")),
        (Language::Rhai, "/*") => Some(through(text, 2, "*/")),
        _ => None,
    }
}

/// Lua's `[[…]]` or `[==[…]==]`.
fn long_bracket_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = inside.len() - inside.trim_start_matches('=').len();
    inside[level..]
        .starts_with('[')
        .then(|| through(text, level + 2, &format!("]{}]", "=".repeat(level))))
}

fn string_length(language: Language, text: &str) -> Option<usize> {
    if let (Language::Python, Some(quotes @ ("\"\"\"" | "'''"))) = (language, text.get(..3)) {
        return Some(through(text, 3, quotes));
    }
    match (language, text.bytes().next()?) {
        (_, quote @ (b'"' | b'\'')) => {
            let mut is_escaped = false;
            let end = text.bytes().skip(1).position(|byte| {
                let ends = !is_escaped && (byte == quote || byte == b'\n');
                is_escaped = !is_escaped && byte == b'\\';
                ends
            });
            Some(end.map_or(text.len(), |end| end + 2))
        }
        (Language::Lua, b'[') => long_bracket_length(text),
        (Language::Rhai, b'`') => Some(through(text, 1, "`")),
        _ => None,
    }
}
