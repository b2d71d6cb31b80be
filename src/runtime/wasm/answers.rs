//! The host's half of answering a function inside the guest. The guest's half is in
//! `meter/lookup.rs`.
//!
//! Writing out an answer takes a tenth of the time of a call to the host. So a guest that keeps
//! asking gets a table of the nearest cells before each of its calls, in proportion to its
//! questions. The answers and their price are the same either way.

use super::counter::{Counter, HEADER_BYTES, MAX_ANSWERS};
use crate::api::{ANSWERS_PER_CELL, AnswerTable, Host, Meta, Role};
use wasmtime::{AsContextMut, Memory};

/// Fewer questions than this do not repay the making of a table.
const LEAST_QUESTIONS: usize = 64;
/// A larger table would hold more of the answers, but waste more time on those that nobody wants.
const ANSWERS_PER_QUESTION: usize = 2;
/// A table has wasted time if it held more than this many answers for each one that was used.
const ANSWERS_PER_USE: usize = 8;
/// A guest whose table wasted time goes without one for this many calls.
const CALLS_OF_REST: u32 = 100;

/// Decides when an instance gets a table, and writes it.
pub struct TableWriter<R> {
    meta: Meta,
    table: AnswerTable<R>,
    /// The counter's memory.
    memory: Memory,
    /// How many questions were asked in the call before the last.
    earlier_questions: usize,
    /// The size of the last call's table, which is zero if it had none.
    answers_written: usize,
    rest_left: u32,
}

impl<R: Role> TableWriter<R> {
    pub fn new(meta: Meta, table: AnswerTable<R>, memory: Memory) -> Self {
        Self {
            meta,
            table,
            memory,
            earlier_questions: 0,
            answers_written: 0,
            rest_left: 0,
        }
    }

    /// Gives the next call a table if the last two would have repaid one. Their fuel has then
    /// paid for its time.
    pub fn before_call(&mut self, host: &Host<R>, counter: Counter, store: impl AsContextMut) {
        let uses = counter.take_table_questions();
        let last_questions = uses + counter.take_host_questions();
        let expected = last_questions.min(self.earlier_questions);
        self.earlier_questions = last_questions;

        counter.withdraw_table();
        if std::mem::take(&mut self.answers_written) > uses * ANSWERS_PER_USE {
            self.rest_left = CALLS_OF_REST;
        }
        if self.rest_left > 0 {
            self.rest_left -= 1;
        } else if expected >= LEAST_QUESTIONS && host.only_charges(&self.meta) {
            self.write(expected, &host.role, counter, store);
        }
    }

    fn write(
        &mut self,
        questions: usize,
        role: &R,
        counter: Counter,
        mut store: impl AsContextMut,
    ) {
        let most_answers = (questions * ANSWERS_PER_QUESTION).min(MAX_ANSWERS);
        let window = (self.table.nearest_cells)(role, most_answers / ANSWERS_PER_CELL);
        self.answers_written = window.side_count();
        let room = &mut self.memory.data_mut(&mut store)[HEADER_BYTES..];
        (self.table.fill)(role, window, &mut room[..self.answers_written]);
        counter.offer_table(window);
    }
}
