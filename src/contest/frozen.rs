//! The text that commitments and the keys of games are hashed from: JSON with no spaces, in an
//! order that is spelt out.
//!
//! No `Serialize` of a struct is used, so adding or moving a field cannot change it. A rule
//! that is added later is written last, and only when its value differs from how games went
//! before it existed.

use crate::api::PythonLimits;
use crate::fuel::{Amount, Budgets};
use serde_json::Value;

/// A JSON object, of fields whose values are JSON text already.
pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let fields = fields
        .into_iter()
        .map(|(key, value)| format!("{}:{value}", text(key)));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
}

/// A JSON list, of items that are JSON text already.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(","))
}

pub fn text(value: impl ToString) -> String {
    Value::from(value.to_string()).to_string()
}

pub fn amount(amount: Amount) -> String {
    amount
        .get()
        .map_or_else(|| text("unlimited"), |count| count.to_string())
}

pub fn budgets(budgets: Budgets) -> [(&'static str, String); 5] {
    // Naming every field makes the compiler ask what a new one does to commitments.
    let Budgets {
        setup_fuel,
        step_fuel,
        total_fuel,
        overdraft,
        memory,
    } = budgets;
    [
        ("setup_fuel", amount(setup_fuel)),
        ("step_fuel", amount(step_fuel)),
        ("total_fuel", amount(total_fuel)),
        ("overdraft", overdraft.to_string()),
        ("memory", amount(memory)),
    ]
}

pub fn python(limits: PythonLimits) -> String {
    let PythonLimits {
        fuel_per_second,
        memory,
    } = limits;
    object([
        ("fuel_per_second", amount(fuel_per_second)),
        ("memory", amount(memory)),
    ])
}

/// [`object`], with its keys in alphabetical order.
pub fn sorted_object<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort();
    object(fields)
}
