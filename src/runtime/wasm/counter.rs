//! The memory that the meter adds to a module. The host and the meter's code can reach it, and the
//! guest's own cannot.

use crate::api::Window;
use std::mem::offset_of;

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
    /// How often the host answered the function that has a table, and how often the table did.
    host_questions: u32,
    table_questions: u32,
    /// The cells that the table covers. The width is zero while there is no table.
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

pub const FUEL_AT: usize = offset_of!(Header, fuel);
pub const ROOM_AT: usize = offset_of!(Header, room);
pub const TABLE_QUESTIONS_AT: usize = offset_of!(Header, table_questions);
pub const LEFT_AT: usize = offset_of!(Header, left);
pub const TOP_AT: usize = offset_of!(Header, top);
pub const WIDTH_AT: usize = offset_of!(Header, width);
pub const HEIGHT_AT: usize = offset_of!(Header, height);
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
    pub fn count_host_question(mut self) {
        let questions = &mut self.header().host_questions;
        *questions = u32::from_le(*questions).wrapping_add(1).to_le();
    }

    /// Gives the count of questions that the host answered, and starts it again.
    pub fn take_host_questions(mut self) -> usize {
        u32::from_le(std::mem::take(&mut self.header().host_questions)) as usize
    }

    /// Gives the count of questions that the table answered, and starts it again.
    pub fn take_table_questions(mut self) -> usize {
        u32::from_le(std::mem::take(&mut self.header().table_questions)) as usize
    }

    /// Says which cells the table answers for.
    pub fn offer_table(mut self, window: Window) {
        let header = self.header();
        header.left = window.left.to_le();
        header.top = window.top.to_le();
        header.width = window.width.to_le();
        header.height = window.height.to_le();
    }

    pub fn withdraw_table(mut self) {
        self.header().width = 0;
    }
}
