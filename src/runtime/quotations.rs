//! Taking a plugin's source out of a fault's message, for readers who are not its author.
//!
//! The languages give their messages only as text, and quote whatever they were reading: one token,
//! but that may be a string of many lines.

use crate::api::{Language, Plugin};

const OMITTED: &str = "…";

/// The message without any code or string of the plugin's. Names stay, as they do in a stack, and
/// so do the words that the script chose to raise.
pub fn without_source(message: &str, plugin: &Plugin) -> String {
    let mut public = String::new();
    let mut rest = message;
    // A token may hold quotes and line breaks, so nothing after its opening words is kept.
    let openings = words_before_a_token(plugin.language()).iter();
    let token_at = openings
        .filter_map(|words| Some(message.find(words)? + words.len()))
        .min();
    if let Some(at) = token_at {
        rest = &message[..at];
    }
    while let Some((before, quoted, after)) = next_quotation(rest) {
        let is_name = quoted
            .chars()
            .all(|c| c.is_alphanumeric() || "_.$/-".contains(c));
        let has_words = quoted.contains(char::is_alphanumeric);
        // Lua cuts a long chunk short.
        let is_source = has_words && !is_name && plugin.mentions(quoted.trim_end_matches("..."));
        public += before;
        public += if is_source { OMITTED } else { quoted };
        public += &after[..1];
        rest = &after[1..];
    }
    public += rest;
    if token_at.is_some() {
        public += OMITTED;
        public.extend(rest.chars().last().filter(|&last| last == '\''));
    }
    public
}

fn words_before_a_token(language: Language) -> &'static [&'static str] {
    match language {
        Language::Lua => &[" near '", "(constant '"],
        Language::Rhai => &[
            "Unexpected '",
            "Invalid escape sequence: '",
            "Invalid number: '",
            "Invalid character: '",
            "Variable name is not proper: '",
            "Duplicated property for object map literal: ",
            "Property not found: ",
        ],
        _ => &[],
    }
}

/// The text up to and with an opening quote, what is quoted, and the rest from the closing quote.
fn next_quotation(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(['\'', '"', '`'])
        .find_map(|(at, quote)| {
            let is_apostrophe = text[..at].ends_with(char::is_alphanumeric);
            let (before, rest) = text.split_at(at + 1);
            // Lua quotes the text of a chunk that `load` was given, with any quotes of its own.
            let closing = if before.ends_with("[string \"") {
                "\"]"
            } else {
                quote
            };
            let (quoted, after) = rest.split_at(rest.find(closing).filter(|_| !is_apostrophe)?);
            Some((before, quoted, after))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn public(language: Language, source: &str, message: &str) -> String {
        without_source(message, &Plugin::from_bytes("a", language, source))
    }

    #[test]
    fn code_and_strings_go_and_names_and_the_language_s_own_words_stay() {
        for (message, expected) in [
            ("'=' expected near '[[a 'b'\nc]]'", "'=' expected near '…'"),
            ("'end' expected near <eof>", "'end' expected near <eof>"),
            ("a nil value (global 'plan')", "a nil value (global 'plan')"),
            ("a nil value (field 'the plan')", "a nil value (field '…')"),
            (
                "[string \"x = \"the plan\"...\"]:1: oh",
                "[string \"…\"]:1: oh",
            ),
            ("it's the plan, isn't it", "it's the plan, isn't it"),
        ] {
            assert_eq!(
                public(Language::Lua, "x = \"the plan\" isn", message),
                expected
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn a_public_message_stays_as_it_is(message in "(['\"`aé ]| near '|\\[string \"|\"\\]){0,12}") {
            let once = public(Language::Lua, &message, &message);
            prop_assert_eq!(public(Language::Lua, &message, &once), once);
        }
    }
}
