//! Type stubs for Python. The functions themselves are made when a player starts.

use super::{Catalog, Function, GENERATED};
use crate::api::Kind;

const HEADING: &str = "
from builtins import print as print
from typing import Final, TypeVar

_T = TypeVar(\"_T\", int, float, bool, str)
";

/// The width that the stubs' own formatter keeps to.
const LINE_WIDTH: usize = 100;

impl Catalog {
    pub fn to_python(&self) -> String {
        let mut stubs = format!("# {GENERATED}\n{HEADING}\n");
        for constant in &self.constants {
            stubs += &format!(
                "{}: Final = {}\n{}\n",
                constant.name,
                constant.value,
                docstring(constant.doc, "")
            );
        }
        // A player's `print` is Python's own, and it reads its files with `open`.
        for function in self
            .functions
            .iter()
            .filter(|function| !["print", "read_data"].contains(&function.name()))
        {
            stubs += &format!(
                "\n{}\n{}\n",
                signature(function),
                docstring(&function.doc(), "    ")
            );
        }
        stubs
    }
}

fn signature(function: &Function) -> String {
    let mut parameters =
        function.list(|name, kind| format!("{}: {}", parameter_name(name), type_of(kind)));
    if !parameters.is_empty() {
        parameters += ", /";
    }
    format!(
        "def {}({parameters}) -> {}:",
        function.name(),
        type_of(function.result)
    )
}

fn parameter_name(name: &str) -> &str {
    if name == "from" { "from_" } else { name }
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Nothing => "None",
        Kind::Bool => "bool",
        Kind::Int | Kind::Long => "int",
        Kind::Float => "float",
        Kind::Text | Kind::Words => "str",
        Kind::Any => "_T",
        Kind::Bytes => "bytes",
    }
}

fn docstring(text: &str, indent: &str) -> String {
    const QUOTES: &str = "\"\"\"";
    let mut wrapped = format!("{indent}{QUOTES}");
    let mut line_start = 0;
    for (index, word) in text.split(' ').enumerate() {
        if wrapped.len() - line_start + word.len() + QUOTES.len() >= LINE_WIDTH {
            line_start = wrapped.len() + 1;
            wrapped += &format!("\n{indent}");
        } else if index > 0 {
            wrapped += " ";
        }
        wrapped += word;
    }
    wrapped + QUOTES
}
