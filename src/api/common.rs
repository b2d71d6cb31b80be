//! The host functions that every role has.

use super::{Binder, Host, LOOKUP, Meta, Role, Shape, Value, Words};
use crate::fault::{Fallible, Fault};
use crate::{number, text};

/// The permission to draw random numbers.
pub const MAY_DRAW: u32 = 1;

/// The declaration of `print`. Runtimes also send their languages' own ways of printing through it.
pub const PRINT: Meta = Meta::new("print(text)", 100, "Writes a line to the log.").plus("1 a byte");

/// Intake looks for this name, to tell whether a strategy has data files.
pub const READ_DATA: Meta = Meta::new(
    "read_data(path)",
    100,
    "The text of a data file of the strategy's folder. A fault if there is none. Only in Lua and \
     Rhai; Python has `open`.",
)
.plus("1 for 4 bytes");

const DATA_BYTES_PER_FUEL: usize = 4;
const MAX_PLOT_NAME_BYTES: usize = 64;

pub fn declare<R: Role>(api: &mut impl Binder<R>) {
    api.section("Basics");
    let doc = "What this call can still spend before it borrows: negative while borrowing, 2^63 - \
        1 if unlimited.";
    api.function(
        Meta::new("fuel_left()", LOOKUP, doc),
        |host: &mut Host<R>, ()| {
            Ok(host
                .hidden_fuel
                .map_or(i64::MAX, |hidden| host.fuel - hidden))
        },
    );
    let doc = "A number from 0 to n - 1, from this role's own seeded stream.";
    api.function(
        Meta::new("random(n)", 20, doc).needs(MAY_DRAW),
        |host: &mut Host<R>, (n,): (i32,)| {
            if n < 1 {
                return Err(Fault::error(format!(
                    "random(n): `n` must be at least 1, not {n}"
                )));
            }
            Ok(host.stream("random")?.below(n as u64) as i32)
        },
    );
    let doc =
        "The value given by `--param NAME=VALUE`, read as the fallback's type; else the fallback.";
    api.function(
        Meta::new("param(name, fallback)", 100, doc).plus("1 a byte"),
        param,
    );
    api.script_function(READ_DATA, read_data);
    api.function(PRINT, |host: &mut Host<R>, (Words(text),)| {
        host.print(&text)
    });
    let doc =
        "Adds a point to the named graph in the viewer. A value that is not finite is skipped.";
    api.function(
        Meta::new("plot(name, value)", 100, doc).plus("1 a byte"),
        plot,
    );

    let doc = "The greatest common divisor; gcd(0, n) is n.";
    api.function(
        Meta::new("gcd(a, b)", 30, doc),
        |_: &mut Host<R>, (a, b): (i64, i64)| {
            fitting("gcd", number::gcd(a.unsigned_abs(), b.unsigned_abs()))
        },
    );
    let doc = "The least common multiple; 0 if either is 0. Overflow is a fault.";
    api.function(
        Meta::new("lcm(a, b)", 30, doc),
        |_: &mut Host<R>, (a, b): (i64, i64)| {
            fitting("lcm", number::lcm(a.unsigned_abs(), b.unsigned_abs()))
        },
    );
    declare_queues(api);
}

fn declare_queues<R: Role>(api: &mut impl Binder<R>) {
    api.section("Priority queues");
    let doc = "Adds a value to a queue. Queues are numbered 0 to 255, start empty and last between \
        turns.";
    api.function(
        Meta::new("queue_push(queue, priority, value)", 30, doc),
        |host: &mut Host<R>, (queue, priority, value)| {
            let cap = host.memory_cap();
            host.queues.push(queue, priority, value, cap)
        },
    );
    let doc = "Removes and returns the value of lowest priority, the oldest among equals. A fault \
        if empty.";
    api.function(
        Meta::new("queue_pop(queue)", 50, doc),
        |host: &mut Host<R>, (queue,)| host.queues.pop(queue),
    );
    let doc = "The lowest priority in a queue. A fault if empty.";
    api.function(
        Meta::new("queue_priority(queue)", LOOKUP, doc),
        |host: &mut Host<R>, (queue,)| host.queues.lowest_priority(queue),
    );
    let doc = "How many values a queue holds.";
    api.function(
        Meta::new("queue_len(queue)", LOOKUP, doc),
        |host: &mut Host<R>, (queue,)| host.queues.len(queue),
    );
    let doc = "Empties a queue.";
    api.function(
        Meta::new("queue_clear(queue)", 30, doc),
        |host: &mut Host<R>, (queue,)| host.queues.clear(queue),
    );
}

fn fitting(name: &str, result: u64) -> Fallible<i64> {
    i64::try_from(result)
        .map_err(|_| Fault::error(format!("the result of `{name}` does not fit in 64 bits")))
}

fn param<R: Role>(host: &mut Host<R>, (name, fallback): (String, Value)) -> Fallible<Value> {
    let given = host.context.params.get(&name).cloned();
    let fallback_bytes = if let Value::Text(string) = &fallback {
        string.len()
    } else {
        0
    };
    host.charge((name.len() + given.as_ref().map_or(0, String::len) + fallback_bytes) as u64)?;
    if let Value::Nothing | Value::Other(_) = fallback {
        let cause = fallback.mismatch("a number, a boolean or text").message;
        return Err(Fault::error(format!(
            "param(name, fallback): `fallback` {cause}"
        )));
    }
    let Some(given) = given else {
        return Ok(fallback);
    };
    let word = given.trim().to_ascii_lowercase();
    let float = || word.parse().ok().filter(|float: &f64| float.is_finite());
    let flag = word.parse::<bool>().ok();
    let (value, wanted) = match fallback {
        Value::Int(_) => {
            let whole = word
                .parse()
                .ok()
                .or_else(|| Value::Float(float()?).as_whole());
            (whole.map(Value::Int), "a whole number")
        }
        // Floats are all that wasm has, so they stand for booleans too.
        Value::Float(_) => (
            float().or(flag.map(f64::from)).map(Value::Float),
            "a number",
        ),
        Value::Bool(_) => {
            let bit = word.parse::<u8>().ok().map(|bit| bit != 0);
            (flag.or(bit).map(Value::Bool), "true or false")
        }
        _ => return Ok(Value::Text(given)),
    };
    value.ok_or_else(|| {
        Fault::error(format!(
            "--param {name}={given} must be {wanted}, like its fallback {fallback}"
        ))
    })
}

fn read_data<R: Role>(host: &mut Host<R>, (path,): (String,)) -> Fallible<String> {
    host.charge((path.len() / DATA_BYTES_PER_FUEL) as u64)?;
    let files = host.files.clone();
    let Some(content) = files.get(path.trim_start_matches("./")) else {
        let paths = || files.keys().map(String::as_str);
        let hint = match text::nearest(&path, paths()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "a data file is a text file of the strategy's folder that is under data/, or whose \
                 path a script spells out in quotes. The strategy's files are {}",
                text::listed(paths(), 12)
            ),
        };
        return Err(
            Fault::error(format!("read_data(path): there is no data file `{path}`"))
                .with_hint(hint),
        );
    };
    host.charge((content.len() / DATA_BYTES_PER_FUEL) as u64)?;
    Ok(content.clone())
}

fn plot<R: Role>(host: &mut Host<R>, (name, value): (String, f64)) -> Fallible<()> {
    host.charge(name.len() as u64)?;
    if !value.is_finite() {
        return Ok(());
    }
    host.draw(Shape::Plot {
        name: text::shortened(&name, MAX_PLOT_NAME_BYTES),
        value,
    })
}
