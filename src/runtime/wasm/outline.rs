//! A quick look through a module, before it is validated: its functions' names, and how much it has
//! of everything.

use std::collections::HashMap;
use std::ops::Range;
use wasmparser::{
    BinaryReaderError, CompositeInnerType, ConstExpr, Data, DataKind, Element, ElementItems,
    ElementKind, ExternalKind, KnownCustom, Name, Parser, Payload, Result, TableInit, TypeRef,
};

#[derive(Default)]
pub struct Outline {
    pub imported_functions: u32,
    pub types: u32,
    pub counts: Counts,
    names: HashMap<u32, String>,
    /// Where each function that is not imported lies.
    bodies: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Counts {
    pub code_bytes: u64,
    pub functions: u64,
    /// A call costs 1 however many values it moves.
    pub most_signature_values: u64,
    pub imports: u64,
    pub exports: u64,
    pub globals: u64,
    pub segments: u64,
    pub elements: u64,
    pub data_bytes: u64,
    pub expression_bytes: u64,
}

impl Counts {
    /// The work of making an instance, apart from its memory and tables. A small module's is free.
    pub fn instance_fuel(&self) -> u64 {
        const FREE: u64 = 1000;
        let cheap_items = self.imports + self.functions / 4 + self.expression_bytes / 4;
        let dear_items = self.segments + self.elements + self.globals;
        (2 * cheap_items + 20 * dear_items + self.data_bytes / 16).saturating_sub(FREE)
    }

    fn add_expression(&mut self, expression: &ConstExpr) {
        self.expression_bytes += expression.get_binary_reader().bytes_remaining() as u64;
    }

    fn add_element_segment(&mut self, segment: Element) -> Result<()> {
        self.segments += 1;
        if let ElementKind::Active { offset_expr, .. } = &segment.kind {
            self.add_expression(offset_expr);
        }
        match segment.items {
            ElementItems::Functions(functions) => self.elements += u64::from(functions.count()),
            ElementItems::Expressions(_, expressions) => {
                for expression in expressions {
                    self.elements += 1;
                    self.add_expression(&expression?);
                }
            }
        }
        Ok(())
    }

    fn add_data_segment(&mut self, segment: Data) {
        self.segments += 1;
        if let DataKind::Active { offset_expr, .. } = &segment.kind {
            self.add_expression(offset_expr);
            self.data_bytes += segment.data.len() as u64;
        }
    }
}

impl Outline {
    pub fn read(binary: &[u8]) -> Result<Self> {
        let mut outline = Self::default();
        for payload in Parser::new(0).parse_all(binary) {
            outline.add(payload?)?;
        }
        Ok(outline)
    }

    fn add(&mut self, payload: Payload) -> Result<()> {
        let counts = &mut self.counts;
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    for each in group?.types() {
                        self.types += 1;
                        if let CompositeInnerType::Func(function) = &each.composite_type.inner {
                            let values = function.params().len() + function.results().len();
                            counts.most_signature_values =
                                counts.most_signature_values.max(values as u64);
                        }
                    }
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    counts.imports += 1;
                    self.imported_functions += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::TableSection(tables) => {
                for table in tables {
                    if let TableInit::Expr(expression) = table?.init {
                        counts.add_expression(&expression);
                    }
                }
            }
            Payload::GlobalSection(globals) => {
                for global in globals {
                    counts.globals += 1;
                    counts.add_expression(&global?.init_expr);
                }
            }
            Payload::ExportSection(exports) => {
                counts.exports += u64::from(exports.count());
                let functions = exports
                    .into_iter()
                    .flatten()
                    .filter(|export| export.kind == ExternalKind::Func);
                self.names
                    .extend(functions.map(|export| (export.index, export.name.to_owned())));
            }
            Payload::ElementSection(segments) => {
                for segment in segments {
                    counts.add_element_segment(segment?)?;
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    counts.add_data_segment(segment?);
                }
            }
            Payload::CodeSectionStart { count, size, .. } => {
                counts.functions += u64::from(count);
                counts.code_bytes += u64::from(size);
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body.range()),
            Payload::CustomSection(section) => self.read_names(section.as_known()),
            _ => {}
        }
        Ok(())
    }

    /// The reason that the module is not valid, with the function that it lies in.
    pub fn place(&self, error: &BinaryReaderError) -> String {
        match self
            .functions()
            .find(|(_, body)| body.contains(&error.offset()))
        {
            Some((function, _)) => format!("in `{}`: {error}", self.name(function)),
            None => error.to_string(),
        }
    }

    /// The index and place of each function that is not imported.
    pub fn functions(&self) -> impl Iterator<Item = (u32, &Range<usize>)> {
        (self.imported_functions..).zip(&self.bodies)
    }

    fn read_names(&mut self, section: KnownCustom) {
        let KnownCustom::Name(parts) = section else {
            return;
        };
        for part in parts.into_iter().map_while(Result::ok) {
            if let Name::Function(names) = part {
                self.names.extend(
                    names
                        .into_iter()
                        .map_while(Result::ok)
                        .map(|each| (each.index, each.name.to_owned())),
                );
            }
        }
    }

    pub fn name(&self, function: u32) -> String {
        match self.names.get(&function) {
            Some(name) => {
                crate::text::shortened(&format!("{:#}", rustc_demangle::demangle(name)), 200)
            }
            None => format!("function {function}"),
        }
    }
}
