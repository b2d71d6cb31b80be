//! Rewrites a module so that it counts its own fuel, and the depth of its calls.
//!
//! wasmtime's own fuel slows short loops by up to 40%, and charges for data segments on some
//! systems only. The counter here is a second memory, which the host can address and the guest
//! cannot: a guest that names it is not valid.

mod body;
mod depth;
mod lookup;
mod sections;
mod shape;
#[cfg(test)]
mod tests;

pub use shape::FunctionShape;

use super::counter;
use crate::api::Meta;
use body::Surroundings;
use lookup::TableLookup;
use sections::Sections;
use wasm_encoder::{CodeSection, ExportKind, MemoryType, SectionId};
use wasmparser::types::Types;
use wasmparser::{
    FuncType, FunctionBody, Import, Parser, Payload, Result, TypeRef, ValType, ValidPayload,
    Validator, WasmFeatures,
};

/// The module that a role's functions are imported from.
pub const HOST_MODULE: &str = "minos";
/// The start function becomes this export, so that the host can fill the counter first.
pub const START: &str = "minos:start";

/// What a guest may use. Anything added must have its branches and its costs known to [`body`].
const FEATURES: WasmFeatures = WasmFeatures::WASM3
    .difference(WasmFeatures::GC_TYPES)
    .difference(WasmFeatures::EXCEPTIONS)
    .difference(WasmFeatures::THREADS)
    .difference(WasmFeatures::RELAXED_SIMD)
    .difference(WasmFeatures::MULTI_MEMORY)
    .difference(WasmFeatures::MEMORY64);

pub struct Metered {
    /// Everything of the original has the index that it had.
    pub binary: Vec<u8>,
    /// The shape of each function that had a body.
    pub shapes: Vec<FunctionShape>,
    /// Whether it looks for a table of answers.
    pub reads_table: bool,
}

/// Validates a module and adds the meter. `tabulated` is the host function that may have a
/// table of answers.
pub fn add(binary: &[u8], tabulated: Option<&Meta>) -> Result<Metered> {
    let (mut parts, types) = ModuleParts::validated(binary)?;
    let counter_index = types.as_ref().memory_count();
    let lookup = tabulated.and_then(|meta| parts.lookup_of(meta, &types));
    let is_shallow = depth::shallow_functions(&parts.shapes);

    let mut code = CodeSection::new();
    for (position, (type_index, original)) in parts.bodies.iter().enumerate() {
        let shape = &parts.shapes[position];
        let may_look_up = shape.values_followed().max(shape.locals) <= lookup::MAX_CALLER_VALUES;
        let surroundings = Surroundings {
            position,
            type_index: *type_index,
            parameters: signature(&types, *type_index).params().len() as u32,
            imported_functions: parts.imported_functions.len() as u32,
            is_shallow: &is_shallow,
            counter: counter_index,
            lookup: lookup.as_ref().filter(|_| may_look_up),
        };
        code.raw(&body::metered(original, shape, surroundings)?);
    }

    let sections = &mut parts.sections;
    let mut counter_bytes = counter::HEADER_BYTES as u64;
    if lookup.is_some() {
        counter_bytes += counter::MAX_ANSWERS as u64;
    }
    let memory = MemoryType {
        minimum: counter_bytes,
        maximum: Some(counter_bytes),
        page_size_log2: Some(0),
        memory64: false,
        shared: false,
    };
    sections.append(SectionId::Memory, &[&memory])?;
    sections.append(
        SectionId::Export,
        &[&counter::EXPORT, &ExportKind::Memory, &counter_index],
    )?;
    if let Some(start) = parts.start {
        sections.append(SectionId::Export, &[&START, &ExportKind::Func, &start])?;
    }
    Ok(Metered {
        binary: sections.with_code(&code),
        shapes: parts.shapes,
        reads_table: lookup.is_some(),
    })
}

/// A valid module, taken apart.
#[derive(Default)]
struct ModuleParts<'a> {
    /// All but the start section and the custom ones.
    sections: Sections,
    start: Option<u32>,
    imported_functions: Vec<Import<'a>>,
    /// The type index and the body of each other function.
    bodies: Vec<(u32, FunctionBody<'a>)>,
    shapes: Vec<FunctionShape>,
}

impl<'a> ModuleParts<'a> {
    fn validated(binary: &'a [u8]) -> Result<(Self, Types)> {
        let mut validator = Validator::new_with_features(FEATURES);
        let mut parser = Parser::new(0);
        parser.set_features(FEATURES);
        let mut parts = Self::default();
        for payload in parser.parse_all(binary) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => {
                    let type_index = function.ty;
                    let imported = parts.imported_functions.len() as u32;
                    let validator = function.into_validator(Default::default());
                    parts
                        .shapes
                        .push(FunctionShape::of(validator, &body, imported)?);
                    parts.bodies.push((type_index, body));
                }
                ValidPayload::End(types) => return Ok((parts, types)),
                _ => parts.keep(payload, binary)?,
            }
        }
        unreachable!("a parser ends with the module's end or with an error")
    }

    fn keep(&mut self, payload: Payload<'a>, binary: &[u8]) -> Result<()> {
        if let Payload::ImportSection(imports) = &payload {
            for import in imports.clone().into_imports() {
                let import = import?;
                if matches!(import.ty, TypeRef::Func(_)) {
                    self.imported_functions.push(import);
                }
            }
        }
        match payload {
            Payload::CustomSection(_) => {}
            Payload::StartSection { func, .. } => self.start = Some(func),
            other => {
                if let Some((id, range)) = other.as_section() {
                    self.sections.push(id, &binary[range]);
                }
            }
        }
        Ok(())
    }

    /// Gives `None` unless the module imports this function with the right type.
    fn lookup_of(&self, meta: &Meta, types: &Types) -> Option<TableLookup> {
        let mut imports = self.imported_functions.iter();
        let import =
            imports.position(|each| each.module == HOST_MODULE && each.name == meta.name())?;
        let TypeRef::Func(type_index) = self.imported_functions[import].ty else {
            return None;
        };
        let wanted = FuncType::new([ValType::I32; 3], [ValType::I32]);
        let counter = types.as_ref().memory_count();
        (*signature(types, type_index) == wanted)
            .then(|| TableLookup::new(import as u32, meta.price, counter))
    }
}

fn signature(types: &Types, type_index: u32) -> &FuncType {
    types[types.as_ref().core_type_at_in_module(type_index)].unwrap_func()
}
