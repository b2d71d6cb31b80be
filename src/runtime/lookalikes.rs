//! Characters that come with code pasted from a document or a web page, and look like the ones that
//! a language wants.

use crate::api::Plugin;
use crate::fault::Fault;

/// Points a syntax error at such a character, if its line has one where it matters. `comment`
/// starts a line's comment.
pub fn point_at(fault: &mut Fault, plugin: &Plugin, comment: &str) {
    let source = fault
        .file
        .as_ref()
        .and_then(|file| plugin.sources().get(file));
    let index = fault.line.and_then(|line| line.checked_sub(1));
    if let (Some(source), Some(index)) = (source, index)
        && let Some(line) = source.lines().nth(index as usize)
        && let Some((column, character)) = first_in_code(line, comment)
        && let Some((name, remedy)) = describe(character)
    {
        let code = u32::from(character);
        fault.column = Some(column);
        fault.hint = Some(format!("this is {name} (U+{code:04X}); {remedy}"));
    }
}

/// What a character is called, and what to do about it.
fn describe(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' => ("a curly quote", "type a straight \" instead"),
        '‘' | '’' => ("a curly quote", "type a straight ' instead"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", "type a plain space instead"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "delete it")
        }
        '–' | '—' | '−' => ("a dash", "type - instead"),
        '…' => ("an ellipsis", "type dots instead"),
        other if other.is_whitespace() && !other.is_ascii() => {
            ("an unusual space", "type a plain space instead")
        }
        _ => return None,
    })
}

/// The first lookalike outside strings and comments, with its column from 1. Failing that, it is a
/// curly quote that was meant to close a string.
fn first_in_code(line: &str, comment: &str) -> Option<(u32, char)> {
    let mut open_quote = None;
    let mut false_closer = None;
    let mut is_escaped = false;
    for (column, (offset, character)) in (1..).zip(line.char_indices()) {
        match (open_quote, character) {
            (None, _) if line[offset..].starts_with(comment) => break,
            (None, '"' | '\'' | '`') => open_quote = Some(character),
            (None, _) if describe(character).is_some() => return Some((column, character)),
            (Some(quote), _) if character == quote && !is_escaped => {
                open_quote = None;
                false_closer = None;
            }
            (Some('"'), '“' | '”') | (Some('\''), '‘' | '’') => {
                false_closer = false_closer.or(Some((column, character)));
            }
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    false_closer
}
