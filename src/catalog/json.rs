//! The reference as data, for the editor in the browser.

use super::{Catalog, Function};
use serde::Serialize;

/// A catalog, as JSON has it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reference {
    entries: Vec<ReferenceEntry>,
    constants: Vec<ReferenceConstant>,
    sections: Vec<ReferenceSection>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReferenceEntry {
    name: &'static str,
    doc: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReferenceConstant {
    name: &'static str,
    value: i64,
    doc: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReferenceSection {
    title: &'static str,
    functions: Vec<ReferenceFunction>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReferenceFunction {
    name: &'static str,
    signature: &'static str,
    doc: String,
    price: String,
}

impl Catalog {
    pub fn to_json(&self) -> Reference {
        let entries = self.entries.iter().map(|entry| ReferenceEntry {
            name: entry.name,
            doc: entry.doc,
        });
        let constants = self.constants.iter().map(|each| ReferenceConstant {
            name: each.name,
            value: each.value.into(),
            doc: each.doc,
        });
        let sections = self
            .functions
            .chunk_by(|one, next| one.section == next.section);
        let sections = sections.map(|functions| ReferenceSection {
            title: functions[0].section,
            functions: functions.iter().map(Function::to_json).collect(),
        });
        Reference {
            entries: entries.collect(),
            constants: constants.collect(),
            sections: sections.collect(),
        }
    }
}

impl Function {
    fn to_json(&self) -> ReferenceFunction {
        ReferenceFunction {
            name: self.name(),
            signature: self.meta.signature,
            doc: self.meaning(),
            price: self.price(),
        }
    }
}
