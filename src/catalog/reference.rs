//! The reference, in Markdown.

use super::{Catalog, Function, is_text, wasm_type};
use crate::api::Kind;

impl Catalog {
    /// A chapter for each role, then one for the functions that all have.
    pub fn reference(roles: &[(&str, Self)]) -> String {
        let has = |catalog: &Self, wanted: &Function| {
            catalog
                .functions
                .iter()
                .any(|each| (each.section, each.name()) == (wanted.section, wanted.name()))
        };
        let is_common =
            |function: &&Function| roles.iter().all(|(_, catalog)| has(catalog, function));
        let mut page = String::new();
        for (title, catalog) in roles {
            page += &format!("\n## {title}\n\n| You define | Meaning |\n| --- | --- |\n");
            page.extend(
                catalog
                    .entries
                    .iter()
                    .map(|entry| format!("| `{}()` | {} |\n", entry.name, entry.doc)),
            );
            page += "\n| Constant | Value | Meaning |\n| --- | --- | --- |\n";
            page.extend(
                catalog
                    .constants
                    .iter()
                    .map(|each| format!("| `{}` | {} | {} |\n", each.name, each.value, each.doc)),
            );
            page += &sections(
                &catalog
                    .functions
                    .iter()
                    .filter(|function| !is_common(function))
                    .collect::<Vec<_>>(),
            );
        }
        let common: Vec<_> = roles
            .iter()
            .take(1)
            .flat_map(|(_, catalog)| &catalog.functions)
            .filter(is_common)
            .collect();
        page + "\n## In every role\n" + sections(&common).as_str()
    }
}

fn sections(functions: &[&Function]) -> String {
    let section = |functions: &[&Function]| {
        let shared: Vec<_> = functions[0]
            .needs
            .iter()
            .filter(|what| functions.iter().all(|each| each.needs.contains(what)))
            .collect();
        let preamble: String = shared
            .iter()
            .map(|what| format!("Each needs {what}.\n\n"))
            .collect();
        let row = |function: &&Function| {
            let own: String = function
                .needs
                .iter()
                .filter(|what| !shared.contains(what))
                .map(|what| format!(" Needs {what}."))
                .collect();
            let signature = function.meta.signature;
            let doc = function.meta.doc.replace('*', "×");
            format!(
                "| `{signature}` | {doc}{own} | {} | `{}` |\n",
                function.price(),
                wasm_signature(function)
            )
        };
        let rows: String = functions.iter().map(row).collect();
        format!(
            "\n### {}\n\n{preamble}| Function | Meaning | Fuel | wasm |\n| --- | --- | --- | --- |\n{rows}",
            functions[0].section
        )
    };
    functions
        .chunk_by(|one, next| one.section == next.section)
        .map(section)
        .collect()
}

fn wasm_signature(function: &Function) -> String {
    let parameters = function.list(|_, kind| {
        if is_text(kind) {
            "i32, i32"
        } else {
            wasm_type(kind)
        }
        .to_owned()
    });
    match function.result {
        Kind::Nothing => format!("({parameters})"),
        Kind::Text => "none".to_owned(),
        Kind::Bytes => "(i32, i32) → i32".to_owned(),
        kind => format!("({parameters}) → {}", wasm_type(kind)),
    }
}
