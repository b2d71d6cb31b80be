//! A C header. Every name takes a prefix, since C has one namespace and its library uses `random`.

use super::{Catalog, Function, GENERATED, is_text};
use crate::api::Kind;

const HEADING: &str = r#"#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Put this before each function that the host calls: `MINOS_EXPORT(step) int32_t step(void) { … }`. */
#define MINOS_EXPORT(name) __attribute__((export_name(#name)))
#define MINOS_IMPORT(name) __attribute__((import_module("minos"), import_name(#name)))"#;

impl Catalog {
    pub fn to_c(&self) -> String {
        let heading = format!("/* The host's functions. {GENERATED} */\n{HEADING}");
        self.render(
            &heading,
            ["/**", "*/"],
            |each| format!("#define MINOS_{} ({})", each.name, each.value),
            declaration,
        )
    }
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Nothing => "void",
        Kind::Bool => "bool",
        Kind::Int => "int32_t",
        Kind::Long => "int64_t",
        Kind::Float | Kind::Any => "double",
        Kind::Text | Kind::Words => "const char *",
        Kind::Bytes => "size_t",
    }
}

fn declaration(function: &Function) -> String {
    let name = function.name();
    let result = type_of(function.result);
    let typed = |name: &str, kind| format!("{} {name}", type_of(kind)).replace("* ", "*");
    let parameters = match function.result {
        Kind::Bytes => "uint8_t *buffer, size_t capacity".to_owned(),
        _ if function.parameters.is_empty() => "void".to_owned(),
        _ => function.list(typed),
    };
    if !function.takes_text() {
        return format!("MINOS_IMPORT({name}) {result} minos_{name}({parameters});");
    }
    let raw = function
        .list(|name, kind| typed(name, kind) + if is_text(kind) { ", size_t length" } else { "" });
    let arguments = function.list(|name, kind| {
        if is_text(kind) {
            format!("{name}, __builtin_strlen({name})")
        } else {
            name.to_owned()
        }
    });
    let give = if function.result == Kind::Nothing {
        ""
    } else {
        "return "
    };
    format!(
        "static inline {result} minos_{name}({parameters}) {{\n  MINOS_IMPORT({name}) {result} minos_raw_{name}({raw});\n  \
         {give}minos_raw_{name}({arguments});\n}}"
    )
}
