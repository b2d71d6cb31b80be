//! Rhai's standard library, with a guard in front of each function that could do much for one
//! operation's price.

use super::engine::strict_engine;
use super::meter::InstanceMeter;
use super::natives::{call_unguarded, define};
use super::prices::{GUARDS, pay_for_move};
use super::{draining, operators, sorting};
use crate::runtime::per_thread;
use rhai::packages::{Package, StandardPackage};
use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FuncRegistration, ImmutableString, Module, Shared,
};
use std::rc::Rc;

const PLAIN_NAN: u64 = 0x7ff8 << 48;

/// Gives an engine the guarded library, which is built once a thread.
pub fn install(engine: &mut Engine) {
    struct Library([Shared<Module>; 2]);
    let library = per_thread(|| {
        let standard = StandardPackage::new().as_shared_module();
        Library([standard.clone(), overrides(standard).into()])
    });
    for module in &library.0 {
        engine.register_global_module(module.clone());
    }
}

/// `assert(condition)` and `assert(condition, message)`, which Rhai lacks, for a strategy's tests.
pub fn assertions() -> Module {
    let mut module = Module::new();
    for signature in ["D", "DD"] {
        define(&mut module, "assert", signature, |context, args| {
            if args[0].as_bool() == Ok(true) {
                return Ok(Dynamic::UNIT);
            }
            let message = args
                .get(1)
                .map_or("assertion failed".into(), |message| message.flatten_clone());
            Err(EvalAltResult::ErrorRuntime(message, context.call_position()).into())
        });
    }
    module
}

fn overrides(standard: Shared<Module>) -> Module {
    let mut unguarded = strict_engine();
    unguarded.register_global_module(standard);
    unguarded.on_progress(|_| {
        InstanceMeter::with_running(|meter| Ok(meter.tick())).unwrap_or(Some(Dynamic::UNIT))
    });
    let unguarded = Rc::new(unguarded);
    let mut module = Module::new();
    guard_costly_functions(&mut module, &unguarded);
    write_one_nan(&mut module, &unguarded);
    withhold_functions(&mut module);
    print_several_values(&mut module);
    price_moves(&mut module);
    sorting::define(&mut module);
    draining::define(&mut module);
    operators::define_all(&mut module, unguarded);
    portable_maths(&mut module);
    module
}

fn guard_costly_functions(module: &mut Module, unguarded: &Rc<Engine>) {
    for &(names, signatures, estimate) in GUARDS {
        for &name in names {
            // The engine prints what these two return.
            let real_name = match name {
                "print" => "to_string",
                "debug" => "to_debug",
                name => name,
            };
            for signature in signatures {
                let unguarded = unguarded.clone();
                define(module, name, signature, move |context, args| {
                    InstanceMeter::with_running(|meter| {
                        let cost = estimate(meter, args)?;
                        meter.prepay(cost.fuel, cost.bytes)
                    })?;
                    call_unguarded(&unguarded, &context, real_name, args).and_then(pay_for_move)
                });
            }
        }
    }
}

/// The sign of a computed NaN differs between processors, and a blob would show it.
fn write_one_nan(module: &mut Module, unguarded: &Rc<Engine>) {
    for name in ["write_le", "write_be"] {
        for signature in ["BRF", "BQF", "BIIF"] {
            let unguarded = unguarded.clone();
            define(module, name, signature, move |context, args| {
                if let Some(number) = args
                    .last_mut()
                    .filter(|last| last.as_float().is_ok_and(f64::is_nan))
                {
                    **number = f64::from_bits(PLAIN_NAN).into();
                }
                call_unguarded(&unguarded, &context, name, args)
            });
        }
    }
}

fn withhold_functions(module: &mut Module) {
    let withheld: [(&str, &[&str]); 2] = [
        ("sleep", &["I", "F"]),
        ("get_fn_metadata_list", &["", "S", "SI"]),
    ];
    for (name, signatures) in withheld {
        for signature in signatures {
            define(module, name, signature, move |_, _| {
                Err(format!("`{name}` is not available").into())
            });
        }
    }
}

/// Rhai's own `print` takes one value; Lua's authors expect several.
fn print_several_values(module: &mut Module) {
    for signature in ["DD", "DDD", "DDDD", "DDDDD", "DDDDDD"] {
        define(module, "print", signature, |context, args| {
            let mut line = ImmutableString::new();
            for (index, arg) in args.iter_mut().enumerate() {
                line += if index == 0 { "" } else { "\t" };
                line += context
                    .call_native_fn_raw("to_string", true, &mut [arg])?
                    .into_immutable_string()?;
            }
            Ok(line.into())
        });
    }
}

/// These two are called too often to go through a guard.
fn price_moves(module: &mut Module) {
    FuncRegistration::new("take")
        .with_purity(false)
        .set_into_module(module, |value: &mut Dynamic| {
            if value.is_read_only() {
                Err("a constant cannot be taken".into())
            } else {
                pay_for_move(value.take())
            }
        });
    FuncRegistration::new("pop")
        .with_purity(false)
        .set_into_module(module, |array: &mut Array| {
            pay_for_move(array.pop().unwrap_or_default())
        });
}

/// The platform's `libm` rounds differently from one system to another.
fn portable_maths(module: &mut Module) {
    type Unary = fn(f64) -> f64;
    type Binary = fn(f64, f64) -> f64;
    #[rustfmt::skip]
    let unary: [(&str, Unary); 15] = [
        ("sin", libm::sin), ("cos", libm::cos), ("tan", libm::tan), ("asin", libm::asin), ("acos", libm::acos),
        ("atan", libm::atan), ("sinh", libm::sinh), ("cosh", libm::cosh), ("tanh", libm::tanh), ("asinh", libm::asinh),
        ("acosh", libm::acosh), ("atanh", libm::atanh), ("exp", libm::exp), ("ln", libm::log), ("log", libm::log10),
    ];
    let binary: [(&str, Binary); 3] = [
        ("atan", libm::atan2),
        ("hypot", libm::hypot),
        ("log", |x, base| libm::log(x) / libm::log(base)),
    ];
    for (name, function) in unary {
        define(module, name, "F", move |_, args| {
            Ok(function(args[0].as_float()?).into())
        });
    }
    for (name, function) in binary {
        define(module, name, "FF", move |_, args| {
            Ok(function(args[0].as_float()?, args[1].as_float()?).into())
        });
    }
}
