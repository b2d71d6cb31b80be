//! Meters one function.
//!
//! The fuel is kept in a local, and in the counter across calls. Prices are added up while
//! rewriting, and what is *owed* is taken from the local only where paths that owe different
//! amounts meet. Overruns are looked for on entry, in each round of a loop and before each bulk
//! operation, so only straight-line code can pass its budget.
//!
//! A function that may go deep checks on entry that its frame fits in the room on the stack. It
//! takes the frame out of that room for the length of each call that may go deep. Keeping the room
//! in a local instead costs a saved register.

use super::lookup::{LookupLocals, TableLookup};
use super::shape::FunctionShape;
use crate::runtime::wasm::counter::{FUEL_AT, ROOM_AT};
use std::collections::HashSet;
use wasm_encoder::{BlockType, Encode, InstructionSink, MemArg, ValType};
use wasmparser::{FunctionBody, Operator, Result};

const ENTRY_PRICE: i64 = 1;
/// Each local starts as zero.
const LOCALS_PER_FUEL: u64 = 32;

/// An instruction's price, and its price for each byte or element. These are part of the
/// engine version.
fn price(operator: &Operator) -> (i64, Option<i64>) {
    use Operator::*;
    match operator {
        Nop | Drop | Block { .. } | Loop { .. } | Else | End | Return | Unreachable => (0, None),
        MemoryCopy { .. } | MemoryFill { .. } => (1, Some(1)),
        // The rest of the dear ones call into the runtime.
        MemoryInit { .. } | TableFill { .. } => (20, Some(1)),
        TableInit { .. } | TableCopy { .. } => (20, Some(8)),
        RefFunc { .. } | ElemDrop { .. } | DataDrop { .. } => (20, None),
        MemoryGrow { .. } => (200, Some(0)),
        TableGrow { .. } => (200, Some(1)),
        _ => (1, None),
    }
}

/// What the module says about a function.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// Its position among the functions that have bodies.
    pub position: usize,
    pub type_index: u32,
    pub parameters: u32,
    pub imported_functions: u32,
    /// Whether the function at each position can never go deep.
    pub is_shallow: &'a [bool],
    /// The index of the counter's memory.
    pub counter: u32,
    pub lookup: Option<&'a TableLookup>,
}

impl Surroundings<'_> {
    fn may_go_deep(&self, function_index: u32) -> bool {
        let position = function_index.checked_sub(self.imported_functions);
        position.is_some_and(|position| !self.is_shallow[position as usize])
    }

    fn counter_field(&self, offset: usize) -> MemArg {
        MemArg {
            offset: offset as u64,
            align: 3,
            memory_index: self.counter,
        }
    }
}

/// The body of a valid function, with the counting in it.
pub fn metered(
    body: &FunctionBody,
    shape: &FunctionShape,
    surroundings: Surroundings,
) -> Result<Vec<u8>> {
    let original = |from: usize, to: usize| {
        &body.as_bytes()[from - body.range().start..to - body.range().start]
    };
    let mut locals = body.get_locals_reader()?;
    let groups = locals.get_count();
    let first_group = locals.original_position();
    for _ in 0..groups {
        locals.read()?;
    }
    let mut code = Vec::new();
    (groups + 2).encode(&mut code);
    code.extend(original(first_group, locals.original_position()));
    // wasm limits a function's locals, so only one that may look up gets all three spare ones.
    let spare_count = if surroundings.lookup.is_some() { 3 } else { 1 };
    for (count, added) in [(1u32, ValType::I64), (spare_count, ValType::I32)] {
        count.encode(&mut code);
        added.encode(&mut code);
    }

    let first_added = shape.locals as u32;
    let takes_room = shape.nests_calls && !surroundings.is_shallow[surroundings.position];
    let mut meter = Meter {
        code,
        surroundings,
        fuel: first_added,
        spare: [1, 2, 3].map(|nth| first_added + nth),
        frame_bytes: takes_room.then(|| shape.frame_bytes()),
        owed: ENTRY_PRICE + (shape.locals / LOCALS_PER_FUEL) as i64,
        labels: Vec::new(),
    };
    meter.begin();
    let table_targets = table_targets(body)?;
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        let (operator, at) = operators.read_with_offset()?;
        let bytes = original(at, operators.original_position());
        meter.add(&operator, bytes, table_targets.contains(&at));
    }
    meter.finish();
    Ok(meter.code)
}

/// The offsets of the blocks that a `br_table` leads to.
fn table_targets(body: &FunctionBody) -> Result<HashSet<usize>> {
    let mut open = Vec::new();
    let mut found = HashSet::new();
    for operator in body.get_operators_reader()?.into_iter_with_offsets() {
        match operator? {
            (Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. }, at) => {
                open.push(at)
            }
            (Operator::End, _) => drop(open.pop()),
            (Operator::BrTable { targets }, _) => {
                for depth in targets.targets().chain([Ok(targets.default())]) {
                    found.extend(open.iter().nth_back(depth? as usize));
                }
            }
            _ => {}
        }
    }
    Ok(found)
}

/// A place that a branch can lead to. All paths must arrive there owing the same.
#[derive(Clone, Copy)]
enum Label {
    /// The start of a loop, where nothing may be owed.
    Loop,
    /// The end of a block, where nothing may be owed.
    PaidUp,
    /// The end of a block that takes and gives no values. The first branch to it sets the amount,
    /// and so pays nothing on the way; later branches pay the difference.
    Agreed(Option<i64>),
}

struct Meter<'a> {
    code: Vec<u8>,
    surroundings: Surroundings<'a>,
    /// The added local that holds the fuel.
    fuel: u32,
    /// Added locals that hold one instruction's operands for a moment.
    spare: [u32; 3],
    /// This is `None` if the function is shallow or nests no calls. Such frames lie only at the top
    /// of the stack, so they need no counting.
    frame_bytes: Option<i64>,
    owed: i64,
    /// The innermost is last. Around them all lies the block for running out of fuel, and around
    /// that the one for running out of room.
    labels: Vec<Label>,
}

impl Meter<'_> {
    /// The body goes in a block that stands for the function's own label, so no branch
    /// needs changing. That block borrows the function's type, and so takes the parameters
    /// only to drop them.
    fn begin(&mut self) {
        let Surroundings {
            type_index,
            parameters,
            ..
        } = self.surroundings;
        let mut code = self.emit();
        code.block(BlockType::Empty).block(BlockType::Empty);
        for parameter in 0..parameters {
            code.local_get(parameter);
        }
        code.block(BlockType::FunctionType(type_index));
        for _ in 0..parameters {
            code.drop();
        }
        self.labels.push(Label::PaidUp);
        self.load();
        self.check();
        self.check_room();
    }

    fn check_room(&mut self) {
        let Some(frame_bytes) = self.frame_bytes else {
            return;
        };
        let room = self.surroundings.counter_field(ROOM_AT);
        let out_of_room = self.labels.len() as u32 + 1;
        let mut code = self.emit();
        code.i32_const(0).i64_load(room);
        code.i64_const(frame_bytes).i64_lt_s().br_if(out_of_room);
    }

    /// The room that this function's frame takes while an instruction runs. A tail call
    /// gives the frame up.
    fn room_held_during(&self, operator: &Operator) -> Option<i64> {
        let may_go_deep = match *operator {
            Operator::Call { function_index } => self.surroundings.may_go_deep(function_index),
            Operator::CallIndirect { .. } | Operator::CallRef { .. } => true,
            _ => false,
        };
        self.frame_bytes.filter(|_| may_go_deep)
    }

    fn change_room(&mut self, bytes: i64) {
        let room = self.surroundings.counter_field(ROOM_AT);
        let mut code = self.emit();
        code.i32_const(0).i32_const(0).i64_load(room);
        code.i64_const(bytes).i64_add().i64_store(room);
    }

    /// Returns, and closes the two blocks that lead to a trap. Each leaves -1 in the
    /// field that ran out.
    fn finish(&mut self) {
        self.store();
        self.emit().return_();
        for exhausted in [FUEL_AT, ROOM_AT] {
            let field = self.surroundings.counter_field(exhausted);
            let mut code = self.emit();
            code.end();
            code.i32_const(0)
                .i64_const(-1)
                .i64_store(field)
                .unreachable();
        }
        self.emit().end();
    }

    fn add(&mut self, operator: &Operator, bytes: &[u8], is_table_target: bool) {
        use Operator::*;
        let (flat, per_unit) = price(operator);
        self.owed += flat;
        if let Some(price) = per_unit {
            self.charge_by_length(price);
        }
        match *operator {
            Block {
                blockty: wasmparser::BlockType::Empty,
            } if !is_table_target => self.labels.push(Label::Agreed(None)),
            Block { .. } => self.labels.push(Label::PaidUp),
            Loop { .. } => {
                self.pay_down_to(0);
                self.labels.push(Label::Loop);
            }
            If { .. } => {
                self.pay_down_to(0);
                self.labels.push(Label::PaidUp);
            }
            End if matches!(self.labels.last(), Some(Label::Loop)) => drop(self.labels.pop()),
            End => {
                self.prepare_branch(0);
                self.labels.pop();
            }
            Else | BrTable { .. } => self.pay_down_to(0),
            // Only the way that is taken pays, which keeps a chain of tests cheap.
            BrIf {
                relative_depth: depth,
            } if let Label::Agreed(Some(agreed)) = *self.label(depth) => {
                let owed = self.owed;
                self.emit().if_(BlockType::Empty);
                self.pay_down_to(agreed);
                self.emit().br(depth + 1).end();
                self.owed = owed;
                return;
            }
            Br { relative_depth }
            | BrIf { relative_depth }
            | BrOnNull { relative_depth }
            | BrOnNonNull { relative_depth }
            | BrOnCast { relative_depth, .. }
            | BrOnCastFail { relative_depth, .. } => self.prepare_branch(relative_depth),
            Call { function_index }
                if let Some(lookup) = self.surroundings.lookup
                    && lookup.claim_site(function_index) =>
            {
                return self.look_up(lookup, bytes);
            }
            Call { .. } | CallIndirect { .. } | CallRef { .. } | Unreachable => self.store(),
            // The host may charge for what is added.
            MemoryGrow { .. } | TableGrow { .. } => self.store(),
            Return | ReturnCall { .. } | ReturnCallIndirect { .. } | ReturnCallRef { .. } => {
                self.store()
            }
            _ => {}
        }
        if let Some(frame_bytes) = self.room_held_during(operator) {
            self.change_room(-frame_bytes);
            self.code.extend(bytes);
            self.change_room(frame_bytes);
        } else {
            self.code.extend(bytes);
        }
        match operator {
            Loop { .. } => self.check(),
            Call { .. }
            | CallIndirect { .. }
            | CallRef { .. }
            | MemoryGrow { .. }
            | TableGrow { .. } => self.load(),
            _ => {}
        }
    }

    /// Tries the table, and makes the call as usual if that fails. Either way, the local and the
    /// counter are left with the same fuel.
    fn look_up(&mut self, lookup: &TableLookup, call: &[u8]) {
        self.pay_down_to(0);
        let fuel = self.fuel;
        let [x, y, side] = self.spare;
        lookup.try_table(&mut self.emit(), LookupLocals { fuel, x, y, side });
        self.store();
        self.code.extend(call);
        self.load();
        self.emit().end();
    }

    fn emit(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn label(&mut self, depth: u32) -> &mut Label {
        let index = self.labels.len() - 1 - depth as usize;
        &mut self.labels[index]
    }

    fn prepare_branch(&mut self, depth: u32) {
        let owed = self.owed;
        let wanted = if let Label::Agreed(agreed) = self.label(depth) {
            *agreed.get_or_insert(owed)
        } else {
            0
        };
        self.pay_down_to(wanted);
    }

    fn pay_down_to(&mut self, owed: i64) {
        let fuel = self.fuel;
        let payment = self.owed - owed;
        self.owed = owed;
        if payment != 0 {
            self.emit()
                .local_get(fuel)
                .i64_const(-payment)
                .i64_add()
                .local_set(fuel);
        }
    }

    /// The length is on top of the stack.
    fn charge_by_length(&mut self, price: i64) {
        let fuel = self.fuel;
        let length = self.spare[0];
        self.emit()
            .local_tee(length)
            .local_get(fuel)
            .local_get(length)
            .i64_extend_i32_u();
        self.emit()
            .i64_const(price)
            .i64_mul()
            .i64_sub()
            .local_set(fuel);
        self.check();
    }

    fn check(&mut self) {
        let Self { fuel, owed, .. } = *self;
        let out_of_fuel = self.labels.len() as u32;
        self.emit()
            .local_get(fuel)
            .i64_const(owed)
            .i64_lt_s()
            .br_if(out_of_fuel);
    }

    fn store(&mut self) {
        let fuel = self.fuel;
        let counter = self.surroundings.counter_field(FUEL_AT);
        self.pay_down_to(0);
        self.emit().i32_const(0).local_get(fuel).i64_store(counter);
    }

    fn load(&mut self) {
        let fuel = self.fuel;
        let counter = self.surroundings.counter_field(FUEL_AT);
        self.emit().i32_const(0).i64_load(counter).local_set(fuel);
    }
}
