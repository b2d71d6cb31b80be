//! Finds the functions that can never go deep, so that calling them costs no counting.

use super::shape::FunctionShape;

/// The most that a shallow function and all that it calls may take of the stack. The machine's has
/// room for this.
const MAX_SHALLOW_BYTES: i64 = 1 << 20;

/// Whether each function is shallow: it leads to no recursion and no indirect call, and
/// to little stack.
pub fn shallow_functions(shapes: &[FunctionShape]) -> Vec<bool> {
    let mut callers = vec![Vec::new(); shapes.len()];
    for (caller, shape) in shapes.iter().enumerate() {
        for &callee in &shape.callees {
            callers[callee].push(caller);
        }
    }
    // A function is judged once all its callees have proved shallow, which never happens to one
    // that recurses.
    let mut callees_left: Vec<_> = shapes.iter().map(|shape| shape.callees.len()).collect();
    let mut ready: Vec<_> = (0..shapes.len())
        .filter(|&function| callees_left[function] == 0)
        .collect();
    let mut deepest_callee = vec![0; shapes.len()];
    let mut is_shallow = vec![false; shapes.len()];
    while let Some(function) = ready.pop() {
        let stack_bytes = shapes[function].frame_bytes() + deepest_callee[function];
        if shapes[function].calls_indirectly || stack_bytes > MAX_SHALLOW_BYTES {
            continue;
        }
        is_shallow[function] = true;
        for &caller in &callers[function] {
            deepest_callee[caller] = stack_bytes.max(deepest_callee[caller]);
            callees_left[caller] -= 1;
            if callees_left[caller] == 0 {
                ready.push(caller);
            }
        }
    }
    is_shallow
}
