//! The memory that the meter adds to a module. The host and the meter's code can reach it, and the
//! guest's own cannot.

use std::mem::offset_of;
use std::ops::Range;

/// The name that the memory is exported under.
pub const EXPORT: &str = "minos:fuel";
/// What the calls in progress may come to, in the bytes that the meter counts for their frames.
pub const STACK_BYTES: i64 = 128 << 20;
/// The room for a table of answers, which follows the header in a module that can use one.
pub const MAX_ANSWERS: usize = 1 << 20;

/// The start of the memory. Like all of wasm's memory, it is little-endian.
#[repr(C)]
struct Header {
    /// The fuel left. It is exact during a host call and after a return.
    fuel: i64,
    /// The room on the stack for the function that is running and all that it calls, or -1
    /// after an overflow.
    room: i64,
    /// How often the function that has a table was called.
    questions: u32,
    /// The first value of each argument that the table covers.
    starts: [i32; 3],
    /// How many values of each argument the table covers. They are zero while there is no table.
    lengths: [u32; 3],
}

pub const FUEL_AT: usize = offset_of!(Header, fuel);
pub const ROOM_AT: usize = offset_of!(Header, room);
pub const QUESTIONS_AT: usize = offset_of!(Header, questions);
pub const STARTS_AT: usize = offset_of!(Header, starts);
pub const LENGTHS_AT: usize = offset_of!(Header, lengths);
pub const HEADER_BYTES: usize = size_of::<Header>();

/// Whether a memory of this size is the counter. A guest's own memory is whole pages, so it never
/// has these sizes.
pub fn is_counter_size(bytes: usize) -> bool {
    bytes == HEADER_BYTES || bytes == HEADER_BYTES + MAX_ANSWERS
}

/// The host's handle on an instance's counter.
#[derive(Clone, Copy)]
pub struct Counter(*mut Header);

// SAFETY: a handle is kept only in the store that owns the memory, so the two change
// threads together.
unsafe impl Send for Counter {}

impl Counter {
    /// # Safety
    /// `memory` is the start of the counter's memory, which cannot grow and so cannot move. The
    /// handle is used only while the store lives, and never while guest code is executing.
    pub unsafe fn new(memory: *mut u8) -> Self {
        Self(memory.cast())
    }

    /// Stands in for the counter while an instance is being made.
    ///
    /// # Safety
    /// The handle is replaced before it is used.
    pub unsafe fn missing() -> Self {
        Self(std::ptr::null_mut())
    }

    #[inline(always)]
    fn header(&mut self) -> &mut Header {
        // SAFETY: the constructors' callers promised that the memory is alive, and that no guest
        // code touches it now.
        unsafe { &mut *self.0 }
    }

    #[inline(always)]
    pub fn fuel(mut self) -> i64 {
        i64::from_le(self.header().fuel)
    }

    #[inline(always)]
    pub fn set_fuel(mut self, fuel: i64) {
        self.header().fuel = fuel.to_le();
    }

    /// The host does this before each of its calls.
    #[inline(always)]
    pub fn empty_the_stack(mut self) {
        self.header().room = STACK_BYTES.to_le();
    }

    pub fn has_overflowed(mut self) -> bool {
        i64::from_le(self.header().room) < 0
    }

    #[inline(always)]
    pub fn count_question(mut self) {
        let questions = &mut self.header().questions;
        *questions = u32::from_le(*questions).wrapping_add(1).to_le();
    }

    /// Gives the count of questions, and starts it again.
    pub fn take_questions(mut self) -> u32 {
        u32::from_le(std::mem::take(&mut self.header().questions))
    }

    /// Says which arguments the table answers for.
    pub fn set_table_ranges(mut self, ranges: [Range<i32>; 3]) {
        let header = self.header();
        for (argument, range) in ranges.into_iter().enumerate() {
            header.starts[argument] = range.start.to_le();
            header.lengths[argument] = (range.len() as u32).to_le();
        }
    }

    pub fn withdraw_table(mut self) {
        self.header().lengths = [0; 3];
    }
}
