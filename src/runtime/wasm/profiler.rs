//! Attributes fuel to functions, exactly.
//!
//! The module is rewritten to tell the host which function is running, on entry and after every call. The host gives
//! back the fuel for those two instructions, so the game is the same.

use super::guest::{Guest, settle};
use super::outline::Outline;
use crate::api::{Place, Profile, Role};
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, EntityType, ImportSection, Instruction, Module, SectionId, TypeSection, ValType};
use wasmparser::{CustomSectionReader, FunctionBody, ImportSectionReader, Operator, Parser, TypeSectionReader};
use wasmtime::{Caller, Linker};

/// A plugin may not import from here itself, or it would be given fuel.
pub const MODULE: &str = "minos:profiler";
const REPORT: &str = "running";
const REPORT_FUEL: i64 = 2;

pub fn link<R: Role>(linker: &mut Linker<Guest<R>>) -> wasmtime::Result<()> {
    linker.func_wrap(MODULE, REPORT, |mut caller: Caller<Guest<R>>, function: u32| {
        // SAFETY: guest code only runs inside `Instance::run`, which lends the host for that long.
        let host = unsafe { &mut *caller.data().host };
        host.fuel += REPORT_FUEL;
        settle(&mut caller, host);
        switch_to(&mut caller.data_mut().profile, function as usize, host.fuel);
    })?;
    Ok(())
}

fn switch_to((spent, running, since): &mut (Vec<u64>, usize, i64), function: usize, fuel: i64) {
    // Before the first report of a call there is no function to charge, so the first one pays.
    let payer = if *running == usize::MAX { function } else { *running };
    if payer != usize::MAX {
        spent.resize(spent.len().max(payer + 1), 0);
        spent[payer] += (*since - fuel.max(0)).max(0) as u64;
    }
    (*running, *since) = (function, fuel.max(0));
}

pub fn finish(state: &mut (Vec<u64>, usize, i64), fuel: i64, outline: &Outline, profile: &mut Profile) {
    switch_to(state, usize::MAX, fuel);
    for (function, spent) in state.0.drain(..).enumerate().filter(|(_, spent)| *spent > 0) {
        let place = Place { function: outline.name(function as u32), file: None, line: None };
        *profile.places.entry(place).or_default() += spent;
    }
}

pub fn instrument(binary: &[u8], outline: &Outline) -> wasmtime::Result<Vec<u8>> {
    let mut module = Module::new();
    let mut rewriter = Rewriter { outline, next_function: outline.imported_functions, imported: false };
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

    fn parse_type_section(&mut self, types: &mut TypeSection, section: TypeSectionReader) -> Result<(), Error> {
        utils::parse_type_section(self, types, section)?;
        types.ty().function([ValType::I32], []);
        Ok(())
    }

    fn parse_import_section(&mut self, imports: &mut ImportSection, section: ImportSectionReader) -> Result<(), Error> {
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

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody) -> Result<(), Error> {
        let report =
            [Instruction::I32Const(self.next_function as i32), Instruction::Call(self.outline.imported_functions)];
        self.next_function += 1;
        let mut function = self.new_function_with_parsed_locals(&body)?;
        let mut due = true;
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            if due {
                function.instruction(&report[0]).instruction(&report[1]);
            }
            due = matches!(operator, Operator::Call { .. } | Operator::CallIndirect { .. } | Operator::CallRef { .. });
            function.instruction(&self.instruction(operator)?);
        }
        code.function(&function);
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}
