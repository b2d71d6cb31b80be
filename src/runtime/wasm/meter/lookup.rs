//! The code that the meter puts in place of a call, to look its answer up in the host's table.
//! `../answers.rs` writes that table.

use crate::api::ANSWERS_PER_CELL;
use crate::runtime::wasm::counter::{
    FUEL_AT, HEADER_BYTES, HEIGHT_AT, LEFT_AT, TABLE_QUESTIONS_AT, TOP_AT, WIDTH_AT,
};
use std::cell::Cell;
use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

/// Each call that tries the table adds code and branches, which the limits on compiling do not
/// count. So only this many calls in a module do, and only in functions with few values.
const MAX_SITES: u32 = 64;
pub const MAX_CALLER_VALUES: u64 = 1000;

/// An import whose answers may be in the table.
pub struct TableLookup {
    import: u32,
    price: i64,
    /// The index of the counter's memory.
    counter: u32,
    sites_left: Cell<u32>,
}

/// The locals that the meter has added to the calling function.
#[derive(Clone, Copy)]
pub struct LookupLocals {
    pub fuel: u32,
    pub x: u32,
    pub y: u32,
    pub side: u32,
}

impl TableLookup {
    pub fn new(import: u32, price: u32, counter: u32) -> Self {
        Self {
            import,
            price: price.into(),
            counter,
            sites_left: Cell::new(MAX_SITES),
        }
    }

    /// Whether this call is to try the table. If so, it uses up one of the module's sites.
    pub fn claim_site(&self, callee: u32) -> bool {
        let is_claimed = callee == self.import && self.sites_left.get() > 0;
        if is_claimed {
            self.sites_left.update(|left| left - 1);
        }
        is_claimed
    }

    /// Goes before a call of the import, when nothing is owed. It opens a block, and leaves that
    /// with the table's answer. If there is none, it goes on with the arguments as they were.
    pub fn try_table(&self, code: &mut InstructionSink, locals: LookupLocals) {
        let LookupLocals { x, y, side, .. } = locals;
        code.local_set(side).local_set(y).local_set(x);
        code.block(BlockType::Result(ValType::I32));
        code.block(BlockType::Empty);
        self.leave_unless_answerable(code, locals);
        self.answer_from_table(code, locals);
        code.br(1).end();
        code.local_get(x).local_get(y).local_get(side);
    }

    /// Leaves the block unless the table has the answer and the guest can pay for it, so every
    /// fault is the host's to find. A guest that has no table leaves at the first test.
    fn leave_unless_answerable(&self, code: &mut InstructionSink, locals: LookupLocals) {
        self.distance(code, locals.x, LEFT_AT);
        self.read(code, WIDTH_AT).i32_ge_u().br_if(0);
        self.distance(code, locals.y, TOP_AT);
        self.read(code, HEIGHT_AT).i32_ge_u().br_if(0);
        code.local_get(locals.side);
        code.i32_const(ANSWERS_PER_CELL as i32).i32_ge_u().br_if(0);
        code.local_get(locals.fuel);
        code.i64_const(self.price).i64_lt_s().br_if(0);
    }

    fn answer_from_table(&self, code: &mut InstructionSink, locals: LookupLocals) {
        // The answer is at ((y - top) × width + (x - left)) × 4 + side.
        self.distance(code, locals.y, TOP_AT);
        self.read(code, WIDTH_AT).i32_mul();
        self.distance(code, locals.x, LEFT_AT);
        code.i32_add().i32_const(ANSWERS_PER_CELL as i32).i32_mul();
        code.local_get(locals.side).i32_add();
        code.i32_load8_u(self.field(HEADER_BYTES));

        code.i32_const(0).local_get(locals.fuel);
        code.i64_const(self.price).i64_sub().local_tee(locals.fuel);
        code.i64_store(self.field(FUEL_AT));

        code.i32_const(0);
        self.read(code, TABLE_QUESTIONS_AT).i32_const(1).i32_add();
        code.i32_store(self.field(TABLE_QUESTIONS_AT));
    }

    /// Pushes how far a coordinate lies beyond one of the table's edges.
    fn distance(&self, code: &mut InstructionSink, coordinate: u32, edge_at: usize) {
        code.local_get(coordinate);
        self.read(code, edge_at).i32_sub();
    }

    fn read<'a, 'b>(
        &self,
        code: &'a mut InstructionSink<'b>,
        offset: usize,
    ) -> &'a mut InstructionSink<'b> {
        code.i32_const(0).i32_load(self.field(offset))
    }

    fn field(&self, offset: usize) -> MemArg {
        MemArg {
            offset: offset as u64,
            align: 0,
            memory_index: self.counter,
        }
    }
}
