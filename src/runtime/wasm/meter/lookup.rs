//! The function that the meter adds to look an answer up in the host's table, which
//! `../answers.rs` writes.

use crate::runtime::wasm::counter::{FUEL_AT, HEADER_BYTES, LENGTHS_AT, QUESTIONS_AT, STARTS_AT};
use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, ValType};

/// An import of three `i32`s whose answers may be in the table.
#[derive(Clone, Copy)]
pub struct TableLookup {
    pub import: u32,
    pub type_index: u32,
    pub price: u32,
    /// The index of the added function.
    pub function: u32,
    /// The index of the counter's memory.
    pub counter: u32,
}

impl TableLookup {
    /// Stands for a call of the import. A guest that has no table pays only for the test.
    pub fn call(&self, code: &mut InstructionSink) {
        code.i32_const(0).i32_load(self.field(LENGTHS_AT));
        code.if_(BlockType::FunctionType(self.type_index));
        code.call(self.function);
        code.else_().call(self.import).end();
    }

    /// The added function. It leaves to the import what the table lacks, and what the guest
    /// cannot pay for.
    pub fn body(&self) -> Function {
        // The arguments are locals 0 to 2.
        const INDEX: u32 = 3;
        const POSITION: u32 = 4;
        const FUEL_LEFT: u32 = 5;
        let mut function = Function::new([(2, ValType::I32), (1, ValType::I64)]);
        let mut code = function.instructions();
        code.block(BlockType::Empty);

        // The table runs row by row, so the second argument changes slowest.
        for argument in [1, 0, 2] {
            let start = self.field(STARTS_AT + 4 * argument);
            let length = self.field(LENGTHS_AT + 4 * argument);
            code.local_get(argument as u32);
            code.i32_const(0).i32_load(start).i32_sub();
            code.local_tee(POSITION);
            code.i32_const(0).i32_load(length).i32_ge_u().br_if(0);
            code.local_get(INDEX);
            code.i32_const(0).i32_load(length).i32_mul();
            code.local_get(POSITION).i32_add().local_set(INDEX);
        }

        let fuel = self.field(FUEL_AT);
        code.i32_const(0).i64_load(fuel);
        code.i64_const(self.price.into()).i64_sub();
        code.local_tee(FUEL_LEFT).i64_const(0).i64_lt_s().br_if(0);
        code.i32_const(0).local_get(FUEL_LEFT).i64_store(fuel);

        let questions = self.field(QUESTIONS_AT);
        code.i32_const(0).i32_const(0).i32_load(questions);
        code.i32_const(1).i32_add().i32_store(questions);

        code.local_get(INDEX).i32_load8_u(self.field(HEADER_BYTES));
        code.return_().end();

        // A tail call keeps this function out of a fault's stack.
        code.local_get(0).local_get(1).local_get(2);
        code.return_call(self.import).end();
        function
    }

    fn field(&self, offset: usize) -> MemArg {
        MemArg {
            offset: offset as u64,
            align: 0,
            memory_index: self.counter,
        }
    }
}
