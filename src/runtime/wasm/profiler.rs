//! Attributes fuel to functions, exactly.
//!
//! The metered module is rewritten to tell the host which function is running, on entry and after
//! every call. The meter has not seen those instructions, so the game is the same.

use super::outline::Outline;
use crate::api::{Place, Profile};
use std::collections::BTreeMap;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{
    CodeSection, EntityType, ImportSection, Instruction, Module, SectionId, TypeSection, ValType,
};
use wasmparser::{FunctionBody, ImportSectionReader, Operator, Parser, TypeSectionReader};

/// A plugin may not import from here itself.
pub const MODULE: &str = "minos:profiler";
/// The import that is told the index of the function that runs from now on.
pub const REPORT: &str = "running";

#[derive(Default)]
pub struct Profiler {
    /// The fuel that each function has spent in this call.
    spent: BTreeMap<u32, u64>,
    running: Option<u32>,
    /// The fuel when that function began to run.
    since: i64,
}

impl Profiler {
    pub fn begin(&mut self, fuel: i64) {
        self.since = fuel;
    }

    pub fn switch_to(&mut self, function: Option<u32>, fuel: i64) {
        let fuel = fuel.max(0);
        // Before the first report of a call there is no function to charge, so the first one pays.
        if let Some(payer) = self.running.or(function) {
            *self.spent.entry(payer).or_default() += (self.since - fuel).max(0) as u64;
        }
        self.running = function;
        self.since = fuel;
    }

    pub fn finish(&mut self, fuel: i64, outline: &Outline, profile: &mut Profile) {
        self.switch_to(None, fuel);
        for (function, spent) in std::mem::take(&mut self.spent) {
            let place = Place {
                function: outline.name(function),
                file: None,
                line: None,
            };
            profile.places.add(place, spent);
        }
    }
}

pub fn instrument(binary: &[u8], outline: &Outline) -> wasmtime::Result<Vec<u8>> {
    let mut module = Module::new();
    let mut rewriter = Rewriter {
        outline,
        next_function: outline.imported_functions,
        imported: false,
    };
    rewriter.parse_core_module(&mut module, Parser::new(0), binary)?;
    Ok(module.finish())
}

/// Adds one type and one import, each the last of its kind.
struct Rewriter<'a> {
    outline: &'a Outline,
    next_function: u32,
    imported: bool,
}

impl Rewriter<'_> {
    fn add_import(&mut self, imports: &mut ImportSection) {
        imports.import(MODULE, REPORT, EntityType::Function(self.outline.types));
        self.imported = true;
    }
}

impl Reencode for Rewriter<'_> {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(function + u32::from(function >= self.outline.imported_functions))
    }

    fn parse_type_section(
        &mut self,
        types: &mut TypeSection,
        section: TypeSectionReader,
    ) -> Result<(), Error> {
        utils::parse_type_section(self, types, section)?;
        types.ty().function([ValType::I32], []);
        Ok(())
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: ImportSectionReader,
    ) -> Result<(), Error> {
        utils::parse_import_section(self, imports, section)?;
        self.add_import(imports);
        Ok(())
    }

    fn intersperse_section_hook(
        &mut self,
        module: &mut Module,
        _: Option<SectionId>,
        next: Option<SectionId>,
    ) -> Result<(), Error> {
        if next == Some(SectionId::Function) && !self.imported {
            let mut imports = ImportSection::new();
            self.add_import(&mut imports);
            module.section(&imports);
        }
        Ok(())
    }

    fn parse_function_body(
        &mut self,
        code: &mut CodeSection,
        body: FunctionBody,
    ) -> Result<(), Error> {
        let report = [
            Instruction::I32Const(self.next_function as i32),
            Instruction::Call(self.outline.imported_functions),
        ];
        self.next_function += 1;
        let mut function = self.new_function_with_parsed_locals(&body)?;
        let mut is_report_due = true;
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            if is_report_due {
                function.instruction(&report[0]).instruction(&report[1]);
            }
            is_report_due = matches!(
                operator,
                Operator::Call { .. } | Operator::CallIndirect { .. } | Operator::CallRef { .. }
            );
            function.instruction(&self.instruction(operator)?);
        }
        code.function(&function);
        Ok(())
    }
}
