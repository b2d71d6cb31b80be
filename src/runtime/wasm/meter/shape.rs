//! Validates one function, and measures what its calls and its compiling will take.

use crate::runtime::wasm::counter::STACK_BYTES;
use std::collections::{BTreeSet, HashMap};
use wasmparser::{FrameKind, FuncValidator, FunctionBody, Operator, Result, ValidatorResources};

const MAX_CALL_DEPTH: i64 = 100_000;
/// The first byte of every SIMD instruction.
const VECTOR_PREFIX: u8 = 0xfd;

#[derive(Default)]
pub struct FunctionShape {
    body_bytes: u64,
    uses_vectors: bool,
    /// The parameters count as locals.
    pub locals: u64,
    used_locals: u64,
    /// The locals whose values may come from another run of straight-line code.
    travelling_locals: u64,
    most_operands: u64,
    /// A loop counts twice.
    branch_points: u64,
    pub loop_depth: u64,
    /// Instructions that use a table, each of which becomes much machine code.
    pub table_uses: u64,
    /// Whether it calls a function that is not the host's, and waits for it.
    pub nests_calls: bool,
    /// The functions that it calls by name, each by its position among those that have bodies.
    pub callees: BTreeSet<usize>,
    pub calls_indirectly: bool,
}

#[derive(Clone, Copy, Default)]
struct LocalUse {
    /// The run of straight-line code in which it was last set, from 1.
    set_in_run: u64,
    travels: bool,
}

impl FunctionShape {
    pub fn of(
        mut validator: FuncValidator<ValidatorResources>,
        body: &FunctionBody,
        imported_functions: u32,
    ) -> Result<Self> {
        use Operator::*;
        validator.read_locals(&mut body.get_binary_reader())?;
        let mut shape = Self {
            body_bytes: body.range().len() as u64,
            locals: validator.len_locals().into(),
            ..Self::default()
        };
        let mut locals = HashMap::<u32, LocalUse>::new();
        let mut operators = body.get_operators_reader()?;
        let mut run = 1;
        let mut open_loops = 0;
        while !operators.eof() {
            let (operator, offset) = operators.read_with_offset()?;
            let innermost = validator.get_control_frame(0).map(|frame| frame.kind);
            if matches!(operator, End) && innermost == Some(FrameKind::Loop) {
                open_loops -= 1;
            }
            validator.op(offset, &operator)?;
            shape.uses_vectors |= body.as_bytes()[offset - body.range().start] == VECTOR_PREFIX;
            shape.most_operands = shape
                .most_operands
                .max(validator.operand_stack_height().into());
            shape.note_call(&operator, imported_functions);
            match operator {
                LocalGet { local_index } | LocalSet { local_index } | LocalTee { local_index } => {
                    let local = locals.entry(local_index).or_default();
                    if matches!(operator, LocalGet { .. }) {
                        local.travels |= local.set_in_run != run;
                    } else {
                        local.set_in_run = run;
                    }
                }
                Loop { .. } => {
                    open_loops += 1;
                    shape.loop_depth = shape.loop_depth.max(open_loops);
                    shape.branch_points += 2;
                    run += 1;
                }
                Block { .. } | If { .. } | BrIf { .. } | BrOnNull { .. } | BrOnNonNull { .. } => {
                    shape.branch_points += 1;
                    run += 1;
                }
                Else | End => run += 1,
                CallIndirect { .. }
                | ReturnCallIndirect { .. }
                | TableGet { .. }
                | TableSet { .. }
                | TableGrow { .. }
                | TableFill { .. }
                | TableCopy { .. }
                | TableInit { .. } => {
                    shape.table_uses += 1;
                    shape.branch_points += 1;
                }
                _ => {}
            }
        }
        operators.finish()?;
        shape.used_locals = locals.len() as u64;
        shape.travelling_locals = locals.values().filter(|local| local.travels).count() as u64;
        Ok(shape)
    }

    fn note_call(&mut self, operator: &Operator, imported_functions: u32) {
        use Operator::*;
        match *operator {
            Call { function_index } | ReturnCall { function_index } => {
                let Some(callee) = function_index.checked_sub(imported_functions) else {
                    return;
                };
                self.callees.insert(callee as usize);
            }
            CallIndirect { .. }
            | CallRef { .. }
            | ReturnCallIndirect { .. }
            | ReturnCallRef { .. } => self.calls_indirectly = true,
            _ => return,
        }
        self.nests_calls |= matches!(operator, Call { .. } | CallIndirect { .. } | CallRef { .. });
    }

    /// What a call counts for on the stack: the same everywhere, and more than its machine frame
    /// anywhere. The compiler may keep any value that the body computes, and it takes 4 bytes of
    /// code to compute one and use it.
    pub fn frame_bytes(&self) -> i64 {
        let value_bytes = if self.uses_vectors { 16 } else { 8 };
        let bytes =
            256 + 16 * (self.locals + self.most_operands) + value_bytes * self.body_bytes / 4;
        (bytes as i64).max(STACK_BYTES / MAX_CALL_DEPTH)
    }

    /// The compiler follows each value across each branch, at up to 50 bytes and half a
    /// microsecond a time.
    pub fn values_across_branches(&self) -> u64 {
        self.locals + self.values_followed() * self.branch_points
    }

    pub fn values_followed(&self) -> u64 {
        self.travelling_locals + self.most_operands + self.used_locals / 16
    }
}
