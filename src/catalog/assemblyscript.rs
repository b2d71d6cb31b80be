//! AssemblyScript bindings.

use super::{Catalog, Function, GENERATED, is_text, wasm_type};
use crate::api::Kind;

impl Catalog {
    pub fn to_assemblyscript(&self) -> String {
        let heading = format!("// The host's functions. {GENERATED}");
        self.render(
            &heading,
            ["/**", "*/"],
            |each| format!("export const {}: i32 = {};", each.name, each.value),
            declaration,
        )
    }
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Nothing => "void",
        Kind::Bool => "bool",
        Kind::Text | Kind::Words => "string",
        number => wasm_type(number),
    }
}

fn declaration(function: &Function) -> String {
    let name = function.name();
    let result = type_of(function.result);
    let external = format!("@external(\"minos\", \"{name}\")");
    let typed = |name: &str, kind| format!("{name}: {}", type_of(kind));
    if function.result == Kind::Bytes {
        return format!(
            "export function {name}(buffer: Uint8Array): i32 {{\n  return raw_{name}(buffer.dataStart, buffer.length);\n}}\n\
             {external}\ndeclare function raw_{name}(start: usize, capacity: i32): i32;"
        );
    }
    let parameters = function.list(typed);
    let Some((text, _)) = function.parameters.iter().find(|&&(_, kind)| is_text(kind)) else {
        return format!("{external}\nexport declare function {name}({parameters}): {result};");
    };
    let raw = function.list(|name, kind| {
        if is_text(kind) {
            "start: usize, length: i32".to_owned()
        } else {
            typed(name, kind)
        }
    });
    let arguments = function.list(|name, kind| {
        if is_text(kind) {
            "changetype<usize>(utf8), utf8.byteLength"
        } else {
            name
        }
        .to_owned()
    });
    let give = if function.result == Kind::Nothing {
        ""
    } else {
        "return "
    };
    format!(
        "export function {name}({parameters}): {result} {{\n  const utf8 = String.UTF8.encode({text});\n  {give}raw_{name}({arguments});\n}}\n\
         {external}\ndeclare function raw_{name}({raw}): {result};"
    )
}
