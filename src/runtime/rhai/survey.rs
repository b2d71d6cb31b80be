//! A look through Rhai text before it is parsed, since parsing is not metered and some of it takes
//! quadratic time.

use rhai::{InputStream, Position, Token, TokenizeState, get_next_token};
use std::collections::HashSet;

/// The parser's comparing of two names takes about this many times less than that of two keys.
const NAME_COMPARISONS_PER_STEP: u64 = 4;

/// Reads tokens as Rhai's parser would, in linear time.
pub struct Tokens<'a> {
    text: Text<'a>,
    state: TokenizeState,
    position: Position,
    /// For each open brace, whether a string goes on after it.
    braces: Vec<bool>,
    is_in_a_string: bool,
}

impl<'a> Tokens<'a> {
    pub fn of(source: &'a str) -> Self {
        Self {
            text: Text { source, offset: 0 },
            state: TokenizeState::default(),
            position: Position::START,
            braces: Vec::new(),
            is_in_a_string: false,
        }
    }
}

/// A token, and where it lies.
pub struct Located {
    pub token: Token,
    pub position: Position,
    /// The offset of the byte after it.
    pub end: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Located;

    fn next(&mut self) -> Option<Located> {
        let (token, position) = get_next_token(&mut self.text, &mut self.state, &mut self.position);
        let follows_a_string = std::mem::take(&mut self.is_in_a_string);
        match token {
            // The parser stops at the same place, and reports it.
            Token::EOF | Token::LexError(_) => return None,
            Token::InterpolatedString(_) => self.is_in_a_string = true,
            Token::LeftBrace | Token::MapStart => self.braces.push(follows_a_string),
            Token::RightBrace if self.braces.pop() == Some(true) => {
                self.state.is_within_text_terminated_by = Some("`".into());
            }
            _ => {}
        }
        let end = self.text.offset;
        Some(Located {
            token,
            position,
            end,
        })
    }
}

struct Text<'a> {
    source: &'a str,
    offset: usize,
}

impl InputStream for Text<'_> {
    fn unget(&mut self, letter: char) {
        self.offset -= letter.len_utf8();
    }

    fn get_next(&mut self) -> Option<char> {
        self.peek_next()
            .inspect(|letter| self.offset += letter.len_utf8())
    }

    fn peek_next(&mut self) -> Option<char> {
        self.source[self.offset..].chars().next()
    }
}

/// What is known of the text between a pair of braces.
#[derive(Default)]
struct Braces {
    keys: u64,
    declarations: u64,
}

/// Adds up the work that parsing will be.
#[derive(Default)]
pub struct Survey {
    pub tokens: u64,
    /// The parser compares each key of a map with all before it, and each name with those
    /// that it has met.
    pub comparisons: u64,
    innermost: Braces,
    outer: Vec<Braces>,
    declarations_in_reach: u64,
    names: HashSet<String>,
    /// A name is a key if a colon follows, so it is counted one token late.
    pending_name: Option<String>,
    follows_a_dot: bool,
}

impl Survey {
    pub fn add(&mut self, token: &Token) {
        self.tokens += 1;
        if let Some(name) = self.pending_name.take().filter(|_| *token != Token::Colon) {
            self.names.insert(name);
            self.count_lookup();
        }
        match token {
            Token::Identifier(name) if !self.follows_a_dot => {
                self.pending_name = Some(name.to_string())
            }
            // Each function and closure gets a copy of the list of imports.
            Token::Fn | Token::Pipe | Token::Or => self.count_lookup(),
            Token::Let | Token::Const | Token::Import => {
                self.innermost.declarations += 1;
                self.declarations_in_reach += 1;
            }
            Token::Colon => {
                self.comparisons += self.innermost.keys;
                self.innermost.keys += 1;
            }
            Token::LeftBrace | Token::MapStart => {
                self.outer.push(std::mem::take(&mut self.innermost))
            }
            Token::RightBrace => {
                self.declarations_in_reach -= self.innermost.declarations;
                self.innermost = self.outer.pop().unwrap_or_default();
            }
            _ => {}
        }
        self.follows_a_dot = *token == Token::Period;
    }

    fn count_lookup(&mut self) {
        self.comparisons +=
            (self.declarations_in_reach + self.names.len() as u64) / NAME_COMPARISONS_PER_STEP;
    }

    /// The keys so far of the map that is being read.
    pub fn keys(&self) -> u64 {
        self.innermost.keys
    }

    /// What the parsing costs when a running script asks for it.
    pub fn fuel(&self) -> u64 {
        self.tokens + self.comparisons / 32
    }
}
