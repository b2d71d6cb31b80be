//! What the guest and the referee say to each other. `guest/minos_guest/channel.py` is
//! the other side.

use super::binder::Returned;
use crate::api::Value;
use crate::fault::{Fallible, Fault, FaultKind, Frame};
use crate::text;
use serde::Deserialize;
use serde_json::{Value as Json, json};

const BYTES_FOLLOW: u8 = b'B';
/// Asks a guest that waits for a result where it is, and ends it.
pub const SAY_WHERE: &[u8] = b"W";

const MAX_NAME_BYTES: usize = 200;
const MAX_HINT_BYTES: usize = 500;
/// The types that a message names. Any other is an `object`.
const KNOWN_TYPES: [&str; 8] = [
    "list",
    "tuple",
    "dict",
    "set",
    "function",
    "generator",
    "ndarray",
    "int of over 64 bits",
];

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GuestMessage {
    Call {
        function: String,
        arguments: Vec<Json>,
    },
    /// The top-level code has run, and defined these of the role's entries.
    Loaded(Vec<String>),
    Returned {
        value: Json,
        notice: Option<String>,
    },
    Fault(GuestFault),
}

impl GuestMessage {
    pub fn parse(bytes: &[u8]) -> Fallible<Self> {
        serde_json::from_slice(bytes).map_err(|_| garbled())
    }
}

pub fn garbled() -> Box<Fault> {
    Fault::error("the player wrote to the referee's own channel")
}

/// An exception, or only a place.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GuestFault {
    kind: Option<FaultKind>,
    message: String,
    hint: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    stack: Vec<Frame>,
}

impl GuestFault {
    /// A guest cannot claim a kind that would earn it a second try, or fail to load in the
    /// middle of a call.
    pub fn into_fault(mut self, is_loading: bool) -> Box<Fault> {
        let kind = match self.kind {
            Some(FaultKind::Load) if is_loading => FaultKind::Load,
            Some(FaultKind::Memory) => FaultKind::Memory,
            _ => FaultKind::Error,
        };
        let mut fault = Fault::new(kind, std::mem::take(&mut self.message));
        fault.hint = self
            .hint
            .take()
            .map(|hint| text::shortened(&hint, MAX_HINT_BYTES));
        self.give_place_to(fault)
    }

    pub fn give_place_to(mut self, mut fault: Box<Fault>) -> Box<Fault> {
        let shortened = |name: &String| text::shortened(name, MAX_NAME_BYTES);
        for frame in &mut self.stack {
            frame.function = shortened(&frame.function);
            frame.file = frame.file.as_ref().map(shortened);
        }
        fault.file = self.file.as_ref().map(shortened);
        fault.line = self.line;
        fault.column = self.column;
        fault.with_stack(self.stack)
    }
}

pub fn value_of(json: Json) -> Value {
    match json {
        Json::Null => Value::Nothing,
        Json::Bool(flag) => Value::Bool(flag),
        Json::String(string) => Value::Text(string),
        _ if let Some(whole) = json.as_i64() => Value::Int(whole),
        _ if let Some(Ok(float)) = json["float"].as_str().map(str::parse) => Value::Float(float),
        _ => {
            let known = KNOWN_TYPES.into_iter().find(|name| json["other"] == *name);
            Value::Other(known.unwrap_or("object"))
        }
    }
}

pub fn load(declarations: Json) -> Vec<u8> {
    json!({"load": declarations}).to_string().into_bytes()
}

pub fn enter(entry: &str) -> Vec<u8> {
    json!({"enter": entry}).to_string().into_bytes()
}

pub fn result(returned: Returned) -> Vec<u8> {
    let value = match returned {
        Returned::Bytes(bytes) => return [&[BYTES_FOLLOW], &bytes[..]].concat(),
        Returned::Value(Value::Nothing | Value::Other(_)) => "null".to_owned(),
        Returned::Value(Value::Text(string)) => Json::from(string).to_string(),
        // Python's reader of JSON knows these words.
        Returned::Value(Value::Float(float)) => format!("{float:?}").replace("inf", "Infinity"),
        Returned::Value(flag_or_whole) => flag_or_whole.to_string(),
    };
    format!(r#"{{"result": {value}}}"#).into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_guest_cannot_pass_its_fault_off_as_the_machine_s() {
        let kind_of = |claimed: &str, is_loading| {
            let message = json!({"fault": {"kind": claimed}}).to_string();
            let Ok(GuestMessage::Fault(fault)) = GuestMessage::parse(message.as_bytes()) else {
                panic!("{message}");
            };
            fault.into_fault(is_loading).kind
        };
        assert_eq!(kind_of("crash", false), FaultKind::Error);
        assert_eq!(kind_of("watchdog", true), FaultKind::Error);
        assert_eq!(kind_of("load", false), FaultKind::Error);
        assert_eq!(kind_of("load", true), FaultKind::Load);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn a_float_crosses_exactly(float in any::<f64>()) {
            prop_assert_eq!(value_of(json!({"float": format!("{float:?}")})), Value::Float(float));
            let sent: Json = serde_json::from_slice(&result(Returned::Value(Value::Float(float)))).unwrap();
            prop_assert_eq!(sent["result"].as_f64(), Some(float));
        }
    }
}
