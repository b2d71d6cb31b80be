//! Rhai's standard library, with a guard in front of each function that could do much for one operation's price.

use super::session::{RhaiResult, Session};
use crate::runtime::per_thread;
use rhai::packages::{Package, StandardPackage};
use rhai::{
    Array, Blob, Dynamic, Engine, FnPtr, FuncRegistration, ImmutableString, Map, Module, NativeCallContext,
    OptimizationLevel, RhaiFunc, Shared,
};
use std::any::TypeId;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 200;
const MAX_EXPRESSION_DEPTH: usize = 128;
const MAX_VARIABLES: usize = 1000;
const MAX_FUNCTIONS: usize = 2000;
/// How deep a value may nest and still be printed or compared, both of which recurse natively.
const MAX_NESTING: usize = 100;
const VALUE_BYTES: u64 = size_of::<Dynamic>() as u64;
/// A short string in an array.
const PIECE_BYTES: u64 = 56;

/// The fuel that a call needs and the bytes that it will allocate.
type Estimate = fn(&Session, &[&mut Dynamic]) -> RhaiResult<(u64, u64)>;

/// Names, signatures, estimate. In a signature: Array, Blob, String, Map, Integer, Char, Dynamic, Range, inclusive Q.
const GUARDS: &[(&[&str], &[&str], Estimate)] = &[
    (&["shift", "reverse"], &["A", "B"], moves_all),
    (&["remove", "chop"], &["AI", "BI"], moves_all),
    (&["insert"], &["AID", "BII"], moves_all),
    (&["drain", "retain"], &["AR", "AQ", "AII", "BR", "BQ", "BII"], moves_all),
    (&["splice"], &["ARA", "AQA", "AIIA", "BRB", "BQB", "BIIB"], moves_all),
    (&["contains"], &["BI", "SS", "SC"], scans_all),
    (&["index_of"], &["SS", "SC", "SSI", "SCI"], scans_all),
    (&["remove"], &["SS", "SC"], scans_all),
    (&["trim", "make_upper", "make_lower", "to_upper", "to_lower"], &["S"], scans_all),
    (&["sort", "sort_desc", "order", "order_desc"], &["A"], sorts),
    (&["pad"], &["AID", "BII", "SIC", "SIS"], pads),
    (&["blob"], &["I", "II"], |_, args| Ok((0, count(args[0])))),
    (&["to_array"], &["B"], |_, args| Ok((0, length(args[0]) * VALUE_BYTES))),
    (&["to_chars"], &["S"], |_, args| Ok((0, length(args[0]) * VALUE_BYTES))),
    (&["parse_json"], &["S"], |_, args| Ok((length(args[0]), length(args[0]) * 32))),
    (&["split", "split_rev"], &["SS", "SC", "SSI", "SCI"], splits),
    (&["split"], &["S"], splits),
    (&["replace"], &["SSS", "SSC", "SCS", "SCC"], replaces),
    (&["print", "debug", "to_string", "to_debug", "to_json"], &["M"], shows),
    (&["print", "debug", "to_string", "to_debug"], &["A"], shows),
    (&["==", "!="], &["AA", "MM"], |session, args| Ok((weigh(session, args[0], 0)?.values / 8, 0))),
];

/// An engine whose limits are the same in debug and release builds, and that has no functions yet.
pub fn strict_engine() -> Engine {
    // Only the first call counts, and all pass the same seed.
    rhai::config::hashing::set_hashing_seed(Some([1, 2, 3, 4])).ok();
    let mut engine = Engine::new_raw();
    // The optimiser would run script code at compile time, unmetered. Interning would make fuel depend on hashes.
    engine.set_optimization_level(OptimizationLevel::None).set_max_strings_interned(0);
    engine.set_max_call_levels(MAX_CALL_DEPTH).set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    engine.set_max_variables(MAX_VARIABLES).set_max_functions(MAX_FUNCTIONS).disable_symbol("eval");
    engine
}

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

fn overrides(standard: Shared<Module>) -> Module {
    let mut unguarded = strict_engine();
    unguarded.register_global_module(standard);
    unguarded.on_progress(|_| Session::with_running(|session| Ok(session.tick())).unwrap_or(Some(Dynamic::UNIT)));
    let unguarded = Rc::new(unguarded);
    let mut module = Module::new();
    for &(names, signatures, estimate) in GUARDS {
        for (&name, signature) in
            names.iter().flat_map(|name| signatures.iter().map(move |signature| (name, signature)))
        {
            let unguarded = unguarded.clone();
            define(&mut module, name, signature, move |context, args| {
                Session::with_running(|session| {
                    let (fuel, bytes) = estimate(session, args)?;
                    session.prepay(fuel, bytes)
                })?;
                // The engine prints what these two return.
                let name = match name {
                    "print" => "to_string",
                    "debug" => "to_debug",
                    name => name,
                };
                let (state, position) = (context.global_runtime_state(), context.call_position());
                NativeCallContext::new_with_all_fields(&unguarded, name, None, state, position)
                    .call_native_fn_raw(name, true, args)
            });
        }
    }
    for (name, signatures) in [("sleep", &["I", "F"][..]), ("get_fn_metadata_list", &["", "S", "SI"])] {
        for signature in signatures {
            define(&mut module, name, signature, move |_, _| Err(format!("`{name}` is not available").into()));
        }
    }
    // Rhai's own `print` takes one value; Lua's authors expect several.
    for signature in ["DD", "DDD", "DDDD", "DDDDD", "DDDDDD"] {
        define(&mut module, "print", signature, |context, args| {
            let mut line = ImmutableString::new();
            for (index, arg) in args.iter_mut().enumerate() {
                line += if index == 0 { "" } else { "\t" };
                line += context.call_native_fn_raw("to_string", true, &mut [arg])?.into_immutable_string()?;
            }
            Ok(line.into())
        });
    }
    portable_maths(&mut module);
    module
}

fn define(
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
    let func = Shared::new(move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
        body(context.ok_or("no script is running")?, args)
    });
    // Declared pure so that constants get this far; the real function refuses to change one.
    let function = RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).set_into_module_raw(module, types.collect::<Vec<_>>(), function);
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
    let binary: [(&str, Binary); 3] =
        [("atan", libm::atan2), ("hypot", libm::hypot), ("log", |x, base| libm::log(x) / libm::log(base))];
    for (name, function) in unary {
        define(module, name, "F", move |_, args| Ok(function(args[0].as_float()?).into()));
    }
    for (name, function) in binary {
        define(module, name, "FF", move |_, args| Ok(function(args[0].as_float()?, args[1].as_float()?).into()));
    }
}

fn count(value: &Dynamic) -> u64 {
    value.as_int().map_or(0, |count| count.max(0) as u64)
}

/// Elements of an array, bytes of a blob, string or character.
fn length(value: &Dynamic) -> u64 {
    let sized = value.as_array_ref().map(|array| array.len()).or_else(|_| value.as_blob_ref().map(|blob| blob.len()));
    let text =
        || value.as_immutable_string_ref().map(|text| text.len()).or_else(|_| value.as_char().map(char::len_utf8));
    sized.or_else(|_| text()).unwrap_or(0) as u64
}

fn moves_all(_: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    Ok((length(args[0]) * if args[0].is_array() { VALUE_BYTES } else { 1 } / 512, 0))
}

fn scans_all(_: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    Ok((args.iter().take(2).map(|arg| length(arg)).sum::<u64>() / 32, 0))
}

fn sorts(session: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    let comparisons = length(args[0]) * u64::from(length(args[0]).max(1).ilog2());
    Ok(((comparisons / 4).saturating_mul(1 + session.string_surcharge()), 0))
}

fn pads(session: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    let added = count(args[1]).saturating_sub(length(args[0]));
    if args[0].is_array() {
        return Ok((added / 8, added.saturating_mul(weigh(session, args[2], 0)?.values * VALUE_BYTES)));
    }
    if args[2].is_string() && length(args[2]) == 0 {
        return Err("`pad` needs something to pad with".into());
    }
    Ok((if args[0].is_string() { count(args[1]) / 4 } else { 0 }, added))
}

/// How often the second argument, or else white space, occurs in the first.
fn matches(args: &[&mut Dynamic]) -> RhaiResult<u64> {
    let text = args[0].as_immutable_string_ref()?;
    Ok(match args.get(1).map(|pattern| (pattern.as_char(), pattern.as_immutable_string_ref())) {
        Some((Ok(letter), _)) => text.matches(letter).count(),
        Some((_, Ok(pattern))) => text.matches(pattern.as_str()).count(),
        _ => text.split_whitespace().count(),
    } as u64)
}

fn splits(session: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    let pieces = matches(args)?;
    Ok((scans_all(session, args)?.0 + pieces / 2, pieces * PIECE_BYTES))
}

fn replaces(session: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    let found = matches(args)?;
    Ok((scans_all(session, args)?.0 + found / 4, found.saturating_mul(length(args[2]))))
}

fn shows(session: &Session, args: &[&mut Dynamic]) -> RhaiResult<(u64, u64)> {
    let weight = weigh(session, args[0], 0)?;
    Ok((weight.values * 2 + weight.text_bytes / 16, weight.values * 3 + weight.text_bytes))
}

#[derive(Default)]
pub struct Weight {
    pub values: u64,
    pub text_bytes: u64,
}

/// Measures a value, failing on one that nests too deep, holds itself, or is larger than the fuel could pay for.
pub fn weigh(session: &Session, value: &Dynamic, depth: usize) -> RhaiResult<Weight> {
    if depth > MAX_NESTING || value.is_locked() {
        return Err(format!("the value holds itself, or nests more than {MAX_NESTING} deep").into());
    }
    let mut total = Weight { values: 1, text_bytes: 0 };
    let mut add = |key_bytes: usize, inner: &Dynamic| -> RhaiResult<()> {
        let weight = weigh(session, inner, depth + 1)?;
        total.values += weight.values;
        total.text_bytes += weight.text_bytes + key_bytes as u64;
        Ok(())
    };
    if let Ok(array) = value.as_array_ref() {
        array.iter().try_for_each(|inner| add(0, inner))?;
    } else if let Ok(map) = value.as_map_ref() {
        map.iter().try_for_each(|(key, inner)| add(key.len(), inner))?;
    } else if let Some(function) = value.read_lock::<FnPtr>() {
        // Captured variables are shared, so a small heap can hold a huge tree of them: pay on the way.
        for inner in function.iter_curry() {
            add(0, inner)?;
        }
        session.prepay(total.values, 0)?;
    } else if value.is_blob() {
        total.values += length(value) / 4;
    } else {
        total.text_bytes = length(value);
    }
    Ok(total)
}
