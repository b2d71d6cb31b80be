//! `**` and `switch`, which Rhai carries out itself, where no library function can stand in.
//!
//! Its `**` on floats rounds as the platform does, and its `switch` hashes a value of any size in
//! one operation. A function's syntax tree cannot be changed from outside, so `insertions.rs` puts
//! an operator of ours after each in the source. They are defined here.

use super::insertions::{PAY, WRAP};
use super::meter::InstanceMeter;
use super::natives::{call_unguarded, define};
use super::prices::weigh;
use rhai::{Dynamic, Engine, Module};
use std::rc::Rc;

/// Rhai leaves an operator to the library when an operand has a type that it does not know.
#[derive(Clone)]
struct Exponent(Dynamic);

/// `unguarded` has Rhai's own `**`.
pub fn define_all(module: &mut Module, unguarded: Rc<Engine>) {
    define(module, PAY, "DD", |_, args| {
        let value = args[1].take();
        if !value.is_int() {
            InstanceMeter::with_running(|meter| {
                let weight = weigh(meter, &value, 0)?;
                meter.prepay(weight.values / 8 + weight.text_bytes / 512, 0)
            })?;
        }
        Ok(value)
    });
    define(module, WRAP, "DD", |_, args| {
        Ok(Dynamic::from(Exponent(args[1].take())))
    });
    define(module, "**", "DD", move |context, args| {
        let mut exponent = match args[1].take().try_cast_result() {
            Ok(Exponent(exponent)) => exponent,
            Err(value) => return Ok(Dynamic::from(Exponent(value))),
        };
        let float = |value: &Dynamic| {
            value
                .as_float()
                .or(value.as_int().map(|whole| whole as f64))
        };
        if let (Ok(base), Ok(power)) = (float(args[0]), float(&exponent))
            && (args[0].is_float() || exponent.is_float())
        {
            return Ok(libm::pow(base, power).into());
        }
        call_unguarded(&unguarded, &context, "**", &mut [args[0], &mut exponent])
    });
}
