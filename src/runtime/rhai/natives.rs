//! Defining library functions of our own, and calling Rhai's from behind them.

use super::meter::RhaiResult;
use rhai::{
    Array, Blob, Dynamic, Engine, FuncRegistration, ImmutableString, Map, Module,
    NativeCallContext, RhaiFunc, Shared,
};
use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

/// Calls Rhai's own function of that name, as a method.
pub fn call_unguarded(
    unguarded: &Engine,
    context: &NativeCallContext,
    name: &str,
    args: &mut [&mut Dynamic],
) -> RhaiResult {
    let state = context.global_runtime_state();
    let position = context.call_position();
    NativeCallContext::new_with_all_fields(unguarded, name, None, state, position)
        .call_native_fn_raw(name, true, args)
}

/// Adds a function. Each letter of `signature` is a parameter's type, and `D` takes any.
pub fn define(
    module: &mut Module,
    name: &str,
    signature: &str,
    body: impl Fn(NativeCallContext, &mut [&mut Dynamic]) -> RhaiResult + 'static,
) {
    let types = signature.chars().map(|letter| match letter {
        'A' => TypeId::of::<Array>(),
        'B' => TypeId::of::<Blob>(),
        'S' => TypeId::of::<ImmutableString>(),
        'M' => TypeId::of::<Map>(),
        'I' => TypeId::of::<i64>(),
        'F' => TypeId::of::<f64>(),
        'C' => TypeId::of::<char>(),
        'R' => TypeId::of::<Range<i64>>(),
        'Q' => TypeId::of::<RangeInclusive<i64>>(),
        _ => TypeId::of::<Dynamic>(),
    });
    let func = Shared::new(
        move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
            body(context.ok_or("no script is running")?, args)
        },
    );
    // It is declared pure so that constants get this far; the real function refuses to change one.
    let function = RhaiFunc::Method {
        func,
        has_context: true,
        is_pure: true,
        is_volatile: true,
    };
    FuncRegistration::new(name).set_into_module_raw(module, types.collect::<Vec<_>>(), function);
}
