//! What a plugin defines and uses, read from its text without running it. A mistake in the text
//! spoils only its part.

mod findings;
mod script;
mod tokens;

pub use findings::Synopsis;
pub use script::functions as script_functions;

use crate::api::{Language, Plugin};
use wasmparser::{CompositeInnerType, ExternalKind, Parser, Payload, TypeRef};

impl Synopsis {
    pub fn of(plugin: &Plugin) -> Self {
        match plugin.language() {
            Language::Lua | Language::Rhai | Language::Python => script::synopsis(plugin),
            Language::Wasm => {
                let mut synopsis = Self::default();
                if let Ok(binary) = wat::parse_bytes(plugin.module()) {
                    synopsis.read_module(&binary).ok();
                }
                synopsis
            }
            Language::Human => Self::default(),
        }
    }

    /// Whether the host could call one of these functions in the plugin's main file.
    pub fn is_entered_by(plugin: &Plugin, entry_points: &[&str]) -> bool {
        if plugin.language() != Language::Wasm {
            return script::defines_any(plugin.language(), plugin.main_source(), entry_points);
        }
        let exports = Self::of(plugin).defines;
        entry_points.iter().any(|name| exports.contains(*name))
    }

    fn read_module(&mut self, binary: &[u8]) -> wasmparser::Result<()> {
        let mut type_is_an_answer = Vec::new();
        let mut function_types = Vec::new();
        for payload in Parser::new(0).parse_all(binary) {
            match payload? {
                Payload::TypeSection(groups) => {
                    for group in groups {
                        type_is_an_answer.extend(group?.types().map(|each| {
                            match &each.composite_type.inner {
                                CompositeInnerType::Func(function) => {
                                    function.params().is_empty() && !function.results().is_empty()
                                }
                                _ => false,
                            }
                        }));
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        if let TypeRef::Func(index) = import.ty {
                            function_types.push(index);
                            self.uses.insert(import.name.to_owned());
                        }
                    }
                }
                Payload::FunctionSection(functions) => {
                    function_types.extend(functions.into_iter().map_while(Result::ok))
                }
                Payload::ExportSection(exports) => {
                    let exports = exports.into_iter().map_while(Result::ok);
                    for export in exports.filter(|export| export.kind == ExternalKind::Func) {
                        let own_type = function_types.get(export.index as usize);
                        self.returns_a_value |= own_type.is_some_and(|&index| {
                            type_is_an_answer.get(index as usize) == Some(&true)
                        });
                        self.defines.insert(export.name.to_owned());
                    }
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
