//! What the library functions that could do much for one operation's price must pay.

use super::meter::{InstanceMeter, RhaiResult};
use super::survey::{Survey, Tokens};
use rhai::{Dynamic, FnPtr, Token};

/// How deep a value may nest and still be printed or compared, both of which recurse natively.
const MAX_NESTING: usize = 100;
const VALUE_BYTES: u64 = size_of::<Dynamic>() as u64;
/// What a short string takes in an array.
const PIECE_BYTES: u64 = 56;

/// What a call will cost.
#[derive(Default)]
pub struct Cost {
    pub fuel: u64,
    /// How much it will allocate.
    pub bytes: u64,
}

impl Cost {
    fn of_fuel(fuel: u64) -> Self {
        Self { fuel, bytes: 0 }
    }

    fn of_bytes(bytes: u64) -> Self {
        Self { fuel: 0, bytes }
    }
}

pub type Estimate = fn(&InstanceMeter, &[&mut Dynamic]) -> RhaiResult<Cost>;

/// Each row has names, signatures and an estimate. The letters of a signature stand for Array,
/// Blob, String, Map, Integer, Char, Dynamic and Range, and Q for an inclusive range.
pub const GUARDS: &[(&[&str], &[&str], Estimate)] = &[
    (&["shift", "reverse"], &["A", "B"], moves_all),
    (&["remove", "chop"], &["AI", "BI"], moves_all),
    (&["insert"], &["AID", "BII"], moves_all),
    (
        &["drain", "retain"],
        &["AR", "AQ", "AII", "BR", "BQ", "BII"],
        moves_all,
    ),
    (
        &["splice"],
        &["ARA", "AQA", "AIIA", "BRB", "BQB", "BIIB"],
        moves_all,
    ),
    (&["remove"], &["MS"], |_, _| Ok(Cost::default())),
    (&["split"], &["AI"], |_, _| Ok(Cost::default())),
    (&["contains"], &["BI", "SS", "SC"], scans_all),
    (&["index_of"], &["SS", "SC", "SSI", "SCI"], scans_all),
    (&["remove"], &["SS", "SC"], scans_all),
    (
        &["trim", "make_upper", "make_lower", "to_upper", "to_lower"],
        &["S"],
        scans_all,
    ),
    (&["sort", "sort_desc", "order", "order_desc"], &["A"], sorts),
    (&["pad"], &["AID", "BII", "SIC", "SIS"], pads),
    (&["blob"], &["I", "II"], |_, args| {
        Ok(Cost::of_bytes(count(args[0])))
    }),
    (&["to_array"], &["B"], |_, args| {
        Ok(Cost::of_bytes(length(args[0]) * VALUE_BYTES))
    }),
    (&["to_chars"], &["S"], |_, args| {
        Ok(Cost::of_bytes(length(args[0]) * VALUE_BYTES))
    }),
    (&["parse_json"], &["S"], parses),
    (&["split", "split_rev"], &["SS", "SC", "SSI", "SCI"], splits),
    (&["split"], &["S"], splits),
    (&["replace"], &["SSS", "SSC", "SCS", "SCC"], replaces),
    (
        &["print", "debug", "to_string", "to_debug", "to_json"],
        &["M"],
        shows,
    ),
    (&["print", "debug", "to_string", "to_debug"], &["A"], shows),
    (&["==", "!="], &["AA", "MM"], |meter, args| {
        Ok(Cost::of_fuel(weigh(meter, args[0], 0)?.values / 8))
    }),
];

/// Before Rhai gives up on a call, it may try every way of taking each of the first 16
/// arguments as untyped.
pub fn failed_call(arguments: usize) -> u64 {
    (1 << arguments.min(16)) / 4
}

fn count(value: &Dynamic) -> u64 {
    value.as_int().map_or(0, |count| count.max(0) as u64)
}

/// The number of elements in an array, or of bytes in a blob, string or character.
fn length(value: &Dynamic) -> u64 {
    let length = if let Ok(array) = value.as_array_ref() {
        array.len()
    } else if let Ok(blob) = value.as_blob_ref() {
        blob.len()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        text.len()
    } else {
        value.as_char().map_or(0, char::len_utf8)
    };
    length as u64
}

fn moves_all(_: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let element_bytes = if args[0].is_array() { VALUE_BYTES } else { 1 };
    Ok(Cost::of_fuel(length(args[0]) * element_bytes / 512))
}

fn scans_all(_: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let bytes_scanned: u64 = args.iter().take(2).map(|arg| length(arg)).sum();
    Ok(Cost::of_fuel(bytes_scanned / 32))
}

fn sorts(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let comparisons = length(args[0]) * u64::from(length(args[0]).max(1).ilog2());
    let fuel = (comparisons / 4).saturating_mul(1 + meter.string_surcharge());
    Ok(Cost::of_fuel(fuel))
}

fn pads(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let wanted_length = count(args[1]);
    let added = wanted_length.saturating_sub(length(args[0]));
    if args[0].is_array() {
        let element_bytes = weigh(meter, args[2], 0)?.values * VALUE_BYTES;
        return Ok(Cost {
            fuel: added / 8,
            bytes: added.saturating_mul(element_bytes),
        });
    }
    if args[2].is_string() && length(args[2]) == 0 {
        return Err("`pad` needs something to pad with".into());
    }
    let fuel = if args[0].is_string() {
        wanted_length / 4
    } else {
        0
    };
    Ok(Cost { fuel, bytes: added })
}

/// How often the second argument, or else white space, occurs in the first.
fn matches(args: &[&mut Dynamic]) -> RhaiResult<u64> {
    let text = args[0].as_immutable_string_ref()?;
    let count = match args.get(1) {
        Some(pattern) if let Ok(letter) = pattern.as_char() => text.matches(letter).count(),
        Some(pattern) if let Ok(part) = pattern.as_immutable_string_ref() => {
            text.matches(part.as_str()).count()
        }
        _ => text.split_whitespace().count(),
    };
    Ok(count as u64)
}

fn splits(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let pieces = matches(args)?;
    Ok(Cost {
        fuel: scans_all(meter, args)?.fuel + pieces / 2,
        bytes: pieces * PIECE_BYTES,
    })
}

fn replaces(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let found = matches(args)?;
    Ok(Cost {
        fuel: scans_all(meter, args)?.fuel + found / 4,
        bytes: found.saturating_mul(length(args[2])),
    })
}

/// Rhai reads JSON as an expression, and would run it with no guard in front of any function.
fn parses(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let text = args[0].as_immutable_string_ref()?;
    let mut survey = Survey::default();
    meter.prepay(text.len() as u64, text.len() as u64 * 32)?;
    for token in Tokens::of(&text).map(|located| located.token) {
        match token {
            Token::Reserved(word) if *word == "null" => {}
            Token::Identifier(_) | Token::Reserved(_) | Token::Switch | Token::PowerOf => {
                return Err(format!("`{token}` has no place in JSON").into());
            }
            _ => survey.add(&token),
        }
    }
    Ok(Cost::of_fuel(survey.fuel()))
}

fn shows(meter: &InstanceMeter, args: &[&mut Dynamic]) -> RhaiResult<Cost> {
    let weight = weigh(meter, args[0], 0)?;
    Ok(Cost {
        fuel: weight.values * 2 + weight.text_bytes / 16,
        bytes: weight.values * 3 + weight.text_bytes,
    })
}

#[derive(Default)]
pub struct Weight {
    pub values: u64,
    pub text_bytes: u64,
}

/// Measures a value, failing on one that nests too deep, holds itself, or is larger than the fuel
/// could pay for.
pub fn weigh(meter: &InstanceMeter, value: &Dynamic, depth: usize) -> RhaiResult<Weight> {
    if depth > MAX_NESTING || value.is_locked() {
        return Err(
            format!("the value holds itself, or nests more than {MAX_NESTING} deep").into(),
        );
    }
    let mut total = Weight {
        values: 1,
        text_bytes: 0,
    };
    let mut add = |key_bytes: usize, inner: &Dynamic| -> RhaiResult<()> {
        let weight = weigh(meter, inner, depth + 1)?;
        total.values += weight.values;
        total.text_bytes += weight.text_bytes + key_bytes as u64;
        Ok(())
    };
    // The walk is paid for as it goes, since a script can catch its failure.
    if let Ok(array) = value.as_array_ref() {
        meter.prepay(array.len() as u64 / 16, 0)?;
        array.iter().try_for_each(|inner| add(0, inner))?;
    } else if let Ok(map) = value.as_map_ref() {
        meter.prepay(map.len() as u64 / 16, 0)?;
        map.iter()
            .try_for_each(|(key, inner)| add(key.len(), inner))?;
    } else if let Some(function) = value.read_lock::<FnPtr>() {
        // Captured variables are shared, so a small heap can hold a huge tree of them:
        // pay on the way.
        for inner in function.iter_curry() {
            add(0, inner)?;
        }
        meter.prepay(total.values, 0)?;
    } else if value.is_blob() {
        total.values += length(value) / 4;
    } else {
        total.text_bytes = length(value);
    }
    Ok(total)
}

/// Pays for a value that was moved out of its place. Nothing is allocated, but Rhai walks all of it
/// when it is stored.
#[inline]
pub fn pay_for_move(value: Dynamic) -> RhaiResult {
    if value.is_array() || value.is_map() {
        InstanceMeter::with_running(|meter| meter.prepay(walk_length(&value) / 16, 0))?;
    }
    Ok(value)
}

/// A list or map counts for more than a number, since entering one waits on memory.
fn walk_length(value: &Dynamic) -> u64 {
    if value.is_shared() {
        1
    } else if let Ok(array) = value.as_array_ref() {
        16 + array.iter().map(walk_length).sum::<u64>()
    } else if let Ok(map) = value.as_map_ref() {
        16 + 2 * map.len() as u64 + map.values().map(walk_length).sum::<u64>()
    } else {
        1
    }
}
