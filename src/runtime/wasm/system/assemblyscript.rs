//! What AssemblyScript's standard library expects a JavaScript host to give it.

use super::call::{
    INERT, RANDOM, SystemBody, SystemCall, SystemFunction, SystemResult, exit, region,
};
use crate::api::Kind::{self, Float, Int, Nothing};
use crate::api::{Meta, PRINT};
use crate::fault::{Fallible, Fault};

/// The price of turning one of `trace`'s numbers into text, apart from that of its bytes.
const NUMBER_FUEL: u64 = 30;

#[rustfmt::skip]
pub const FUNCTIONS: &[SystemFunction] = &[
    function(PRINT, "console.log", &[Int], Nothing, log),
    function(PRINT, "console.debug", &[Int], Nothing, log),
    function(PRINT, "console.info", &[Int], Nothing, log),
    function(PRINT, "console.warn", &[Int], Nothing, log),
    function(PRINT, "console.error", &[Int], Nothing, log),
    function(INERT, "console.assert", &[Int, Int], Nothing, log_unless_true),
    function(PRINT, "trace", &[Int, Int, Float, Float, Float, Float, Float], Nothing, trace),
    // There is no real time for these to report.
    function(INERT, "console.time", &[Int], Nothing, |_| Ok(None)),
    function(INERT, "console.timeLog", &[Int], Nothing, |_| Ok(None)),
    function(INERT, "console.timeEnd", &[Int], Nothing, |_| Ok(None)),
    function(INERT, "Date.now", &[], Float, whole_milliseconds),
    function(INERT, "performance.now", &[], Float, milliseconds),
    function(RANDOM, "seed", &[], Float, seed),
    function(INERT, "abort", &[Int, Int, Int, Int], Nothing, abort),
    function(INERT, "process.exit", &[Int], Nothing, exit),
];

const fn function(
    meta: Meta,
    name: &'static str,
    parameters: &'static [Kind],
    result: Kind,
    body: SystemBody,
) -> SystemFunction {
    SystemFunction {
        name,
        parameters,
        result,
        meta,
        body,
    }
}

fn log(call: &mut SystemCall) -> SystemResult {
    let text = string(call, call.int(0))?;
    call.host.print(&text)?;
    Ok(None)
}

/// As in JavaScript, a failed `console.assert` prints and goes on. It is the built-in
/// `assert` that aborts.
fn log_unless_true(call: &mut SystemCall) -> SystemResult {
    let [condition, message] = call.ints();
    if condition == 0 {
        call.host.charge(PRINT.price.into())?;
        let text = match string(call, message)? {
            message if message.is_empty() => "Assertion failed".to_owned(),
            message => format!("Assertion failed: {message}"),
        };
        call.host.print(&text)?;
    }
    Ok(None)
}

/// Prints a message and the first so many of five numbers.
fn trace(call: &mut SystemCall) -> SystemResult {
    let [message, count] = call.ints();
    let mut text = string(call, message)?;
    for number in call.arguments[2..].iter().take(count as usize) {
        call.host.charge(NUMBER_FUEL)?;
        text += &format!(" {}", number.unwrap_f64());
    }
    call.host.print(&text)?;
    Ok(None)
}

fn whole_milliseconds(call: &mut SystemCall) -> SystemResult {
    let millis = call.state.clock.nanos() / 1_000_000;
    Ok(Some((millis as f64).into()))
}

fn milliseconds(call: &mut SystemCall) -> SystemResult {
    let millis = call.state.clock.nanos() as f64 / 1e6;
    Ok(Some(millis.into()))
}

fn seed(call: &mut SystemCall) -> SystemResult {
    // A float holds 53 bits exactly.
    let bits = call.host.stream("Math.random")?.bits() >> 11;
    Ok(Some((bits as f64).into()))
}

fn abort(call: &mut SystemCall) -> SystemResult {
    let [message, file, line, column] = call.ints();
    // Either may be null.
    let message = string(call, message).unwrap_or_default();
    let file = string(call, file).unwrap_or_default();
    Err(Fault::error(format!(
        "aborted at {file}:{line}:{column}: {message}"
    )))
}

/// AssemblyScript keeps a string in UTF-16, with its length in bytes just before it.
fn string(call: &mut SystemCall, address: u32) -> Fallible<String> {
    let length = call.read_u32(address.wrapping_sub(4))?;
    let (pairs, _) = region(&mut call.memory, address, length)?.as_chunks();
    let units: Vec<_> = pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    Ok(String::from_utf16_lossy(&units))
}
