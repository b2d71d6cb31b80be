//! The host's half of answering a function inside the guest. The guest's half is in
//! `meter/lookup.rs`.
//!
//! Writing out an answer takes a tenth of the time of a call to the host. So a guest that keeps
//! asking a good part of all the questions gets a table of them before each of its calls. The
//! answers and their price are the same either way.

use super::counter::{Counter, HEADER_BYTES, MAX_ANSWERS};
use crate::api::{AnswerTable, Host, Meta, Role};
use wasmtime::{AsContextMut, Memory};

/// A table repays its making once it saves this many calls, and one more for every few
/// answers in it.
const LEAST_QUESTIONS: usize = 64;
const ANSWERS_PER_QUESTION: usize = 8;

/// Decides when an instance gets a table, and writes it.
pub struct TableWriter<R> {
    meta: Meta,
    table: AnswerTable<R>,
    /// The counter's memory.
    memory: Memory,
    /// How many questions were asked in the call before the last.
    earlier_questions: u32,
}

impl<R: Role> TableWriter<R> {
    pub fn new(meta: Meta, table: AnswerTable<R>, memory: Memory) -> Self {
        Self {
            meta,
            table,
            memory,
            earlier_questions: 0,
        }
    }

    /// Gives the next call a table if the last two would have repaid one. Their fuel has then
    /// paid for its time.
    pub fn before_call(&mut self, host: &Host<R>, counter: Counter, store: impl AsContextMut) {
        let last_questions = counter.take_questions();
        let expected = last_questions.min(self.earlier_questions) as usize;
        self.earlier_questions = last_questions;
        counter.withdraw_table();
        if expected >= LEAST_QUESTIONS && host.only_charges(&self.meta) {
            self.write_if_it_pays(expected, &host.role, counter, store);
        }
    }

    fn write_if_it_pays(
        &self,
        expected: usize,
        role: &R,
        counter: Counter,
        mut store: impl AsContextMut,
    ) {
        let ranges = (self.table.ranges)(role);
        let answers: usize = ranges.iter().map(ExactSizeIterator::len).product();
        if answers <= MAX_ANSWERS && expected >= LEAST_QUESTIONS + answers / ANSWERS_PER_QUESTION {
            let room = &mut self.memory.data_mut(&mut store)[HEADER_BYTES..];
            (self.table.fill)(role, &mut room[..answers]);
            counter.set_table_ranges(ranges);
        }
    }
}
