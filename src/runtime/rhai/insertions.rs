//! The text that goes into a file's source before it is parsed; `operators.rs` says why.

use super::survey::Located;
use rhai::{Engine, Token};

/// `() @ value` pays for hashing the value.
pub const PAY: &str = "@";
/// `() $ value` makes an exponent, as `() ** value` does at a higher precedence.
pub const WRAP: &str = "$";

/// What goes into one file.
#[derive(Default)]
pub struct Insertions(Vec<Insertion>);

struct Insertion {
    offset: usize,
    /// The line and column of the token before it.
    line: u32,
    column: u32,
    text: &'static str,
}

impl Insertions {
    pub fn add(&mut self, located: &Located) {
        let text = match located.token {
            // It binds to the right, so this is `a ** (() ** b)`.
            Token::PowerOf => " () ** ",
            Token::PowerOfAssign => " () $ ",
            Token::Switch => " () @ ",
            _ => return,
        };
        self.0.push(Insertion {
            offset: located.end,
            line: located.position.line().unwrap_or(0) as u32,
            column: located.position.position().unwrap_or(0) as u32,
            text,
        });
    }

    /// The source with the insertions, if there are any. Only an engine that has been through
    /// [`declare`] parses it.
    pub fn applied_to(&self, source: &str) -> Option<String> {
        let mut changed = String::new();
        let mut copied = 0;
        for Insertion { offset, text, .. } in &self.0 {
            changed.extend([&source[copied..*offset], text]);
            copied = *offset;
        }
        (copied > 0).then(|| changed + &source[copied..])
    }

    /// Where a place in the changed source lies in the author's.
    pub fn original_column(&self, line: u32, mut column: u32) -> u32 {
        for insertion in &self.0 {
            if insertion.line == line && column > insertion.column {
                let shifted_back = column.saturating_sub(insertion.text.len() as u32);
                column = shifted_back.max(insertion.column);
            }
        }
        column
    }
}

/// Lets an engine parse the inserted operators. They bind as loosely as an operator can.
pub fn declare(engine: &mut Engine) {
    for symbol in [PAY, WRAP] {
        engine.register_custom_operator(symbol, 2).ok();
    }
}
