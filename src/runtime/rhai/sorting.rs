//! `sort`, `order` and `dedup` with a comparison of the script's own.
//!
//! Rhai's versions swallow the comparison's errors, and call it as often as the compiler's own
//! sort happens to.

use super::meter::RhaiResult;
use rhai::{Array, Dynamic, FnPtr, FuncRegistration, ImmutableString, Module, NativeCallContext};

pub fn define(module: &mut Module) {
    for name in ["sort", "sort_by"] {
        FuncRegistration::new(name)
            .with_purity(false)
            .set_into_module(module, sort);
    }
    for name in ["order", "order_by"] {
        let order = |context: NativeCallContext,
                     mut array: Array,
                     comparison: FnPtr|
         -> RhaiResult<Array> {
            sort(context, &mut array, comparison).map(|()| array)
        };
        FuncRegistration::new(name).set_into_module(module, order);
    }
    FuncRegistration::new("dedup")
        .with_purity(false)
        .set_into_module(module, dedup);
    // Both also take a function by its name.
    type Method = fn(NativeCallContext, &mut Array, FnPtr) -> RhaiResult<()>;
    for (name, method) in [("sort", sort as Method), ("dedup", dedup)] {
        let by_name =
            move |context: NativeCallContext, array: &mut Array, function: ImmutableString| {
                method(context, array, FnPtr::new(function)?)
            };
        FuncRegistration::new(name)
            .with_purity(false)
            .set_into_module(module, by_name);
    }
}

/// A stable merge sort of positions, so that an error leaves the array as it was.
fn sort(context: NativeCallContext, array: &mut Array, comparison: FnPtr) -> RhaiResult<()> {
    let is_before = |one: usize, other: usize| -> RhaiResult<bool> {
        let answer =
            comparison.call_raw(&context, None, [array[one].clone(), array[other].clone()])?;
        let sign = answer
            .as_int()
            .map(|sign| sign < 0)
            .or_else(|_| answer.as_float().map(|sign| sign < 0.0));
        let wrong =
            |kind| format!("a comparison must give a number or a boolean, not {kind}").into();
        sign.or_else(|_| answer.as_bool()).map_err(wrong)
    };
    let mut order: Vec<_> = (0..array.len()).collect();
    let mut run = 1;
    while run < order.len() {
        let mut merged = Vec::with_capacity(order.len());
        for pair in order.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (Some(&first), Some(&second)) = (left.first(), right.first()) {
                let side = if is_before(second, first)? {
                    &mut right
                } else {
                    &mut left
                };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        order = merged;
        run *= 2;
    }
    *array = order.into_iter().map(|index| array[index].take()).collect();
    Ok(())
}

fn dedup(context: NativeCallContext, array: &mut Array, is_same: FnPtr) -> RhaiResult<()> {
    let mut kept: Vec<Dynamic> = Vec::new();
    for value in array.iter() {
        let repeats =
            |last: &Dynamic| is_same.call_within_context(&context, (last.clone(), value.clone()));
        if !kept.last().map_or(Ok(false), repeats)? {
            kept.push(value.clone());
        }
    }
    *array = kept;
    Ok(())
}
