//! `import`, from the plugin's own files only. A module is compiled when it is first imported.

use super::heap;
use super::locals::LocalsFinder;
use super::meter::{InstanceMeter, RhaiResult};
use super::unit::{MAIN, Unit};
use crate::api::Plugin;
use crate::fault::{Fallible, Fault, FaultKind};
use crate::runtime::modules;
use rhai::{
    Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, Position, Scope, Shared,
};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

const IMPORT_FUEL: u64 = 20;
const PATH_BYTES_PER_FUEL: u64 = 16;
/// Syntax trees lie outside the memory cap. No single file can have this many.
const MAX_TOKENS: u64 = 1 << 20;

/// The files that one seat has compiled, for all its instances.
pub struct CompiledFiles {
    pub plugin: Plugin,
    pub main: Rc<Unit>,
    /// There is one only when a game is played again for a fault of this plugin.
    pub locals_finder: Option<Rc<LocalsFinder>>,
    units: RefCell<BTreeMap<String, Rc<Unit>>>,
    tokens: Cell<u64>,
}

impl CompiledFiles {
    pub fn new(plugin: &Plugin, expected_fault: Option<&Fault>) -> Fallible<Self> {
        let own_fault = expected_fault.filter(|fault| fault.plugin == plugin.name());
        let locals_finder = own_fault.map(|fault| Rc::new(LocalsFinder::new(fault, plugin)));
        let main = unit_of(plugin, MAIN, locals_finder.as_deref())?;
        Ok(Self {
            plugin: plugin.clone(),
            locals_finder,
            tokens: Cell::new(main.tokens),
            units: RefCell::new([(MAIN.to_owned(), main.clone())].into()),
            main,
        })
    }

    pub fn get(&self, file: &str) -> Option<Rc<Unit>> {
        self.units.borrow().get(file).cloned()
    }

    /// The seat pays for compiling once, whether or not an earlier game has left the result behind.
    fn compile(&self, meter: &InstanceMeter, file: &str) -> RhaiResult<Rc<Unit>> {
        if let Some(unit) = self.get(file) {
            return Ok(unit);
        }
        let paused = heap::pause();
        let compiled = unit_of(&self.plugin, file, self.locals_finder.as_deref()).and_then(|unit| {
            self.tokens.update(|tokens| tokens + unit.tokens);
            if self.tokens.get() > MAX_TOKENS {
                let message = format!(
                    "with `{file}`, the files in use have more than {MAX_TOKENS} tokens, the limit"
                );
                return Err(Fault::new(FaultKind::Load, message));
            }
            self.units
                .borrow_mut()
                .insert(file.to_owned(), unit.clone());
            Ok(unit)
        });
        drop(paused);
        let unit = compiled.map_err(|fault| meter.halt(fault))?;
        meter.prepay(unit.fuel, 0).map(|()| unit)
    }
}

fn unit_of(
    plugin: &Plugin,
    file: &str,
    locals_finder: Option<&LocalsFinder>,
) -> Fallible<Rc<Unit>> {
    let unit = Unit::of(plugin, file)?;
    match locals_finder {
        Some(finder) => finder.with_probes(plugin, file, &unit),
        None => Ok(unit),
    }
}

/// Each module's top-level code runs once for an instance.
pub struct Resolver {
    files: Rc<CompiledFiles>,
    loaded: RefCell<BTreeMap<String, Shared<Module>>>,
    /// The modules whose top-level code is running, outermost first.
    loading: RefCell<Vec<String>>,
}

impl Resolver {
    pub fn new(files: Rc<CompiledFiles>) -> Self {
        Self {
            files,
            loaded: RefCell::default(),
            loading: RefCell::default(),
        }
    }

    /// The message for the cycle that importing `file` now would close, if it would.
    fn cycle_through(&self, file: &str) -> Option<String> {
        let loading = self.loading.borrow();
        let lap: Vec<_> = loading
            .iter()
            .map(String::as_str)
            .skip_while(|other| *other != file)
            .collect();
        (!lap.is_empty()).then(|| modules::cycle_message(&lap))
    }
}

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        _: &Engine,
        _: Option<&str>,
        path: &str,
        position: Position,
    ) -> RhaiResult<Shared<Module>> {
        Err(EvalAltResult::ErrorModuleNotFound(path.to_owned(), position).into())
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        state: &mut GlobalRuntimeState,
        _: &mut Scope,
        path: &str,
        position: Position,
    ) -> RhaiResult<Shared<Module>> {
        InstanceMeter::with_running(|meter| {
            meter.prepay(IMPORT_FUEL + path.len() as u64 / PATH_BYTES_PER_FUEL, 0)
        })?;
        let importer = state.source().unwrap_or_default();
        let beside = modules::folder_of(importer);
        let candidates = [
            format!("{beside}{path}.rhai"),
            format!("{path}.rhai"),
            path.to_owned(),
            format!("{beside}{path}"),
        ];
        let find = |path: &String| modules::find(&self.files.plugin, path);
        // In tests/heap.rhai, "heap" means the module at the top, if there is one.
        let found = candidates.iter().filter_map(find);
        let Some(file) = found.min_by_key(|&file| file == importer) else {
            return self.resolve(engine, None, path, position);
        };
        if let Some(known) = self.loaded.borrow().get(file) {
            return Ok(known.clone());
        }
        if let Some(message) = self.cycle_through(file) {
            return Err(EvalAltResult::ErrorRuntime(message.into(), position).into());
        }
        let unit = InstanceMeter::with_running(|meter| {
            self.files
                .compile(meter, file)
                .inspect(|unit| meter.admit(file, unit))
        })?;
        self.loading.borrow_mut().push(file.to_owned());
        let module = Module::eval_ast_as_new_raw(engine, &mut Scope::new(), state, &unit.ast);
        self.loading.borrow_mut().pop();
        let in_module = |error| EvalAltResult::ErrorInModule(file.to_owned(), error, position);
        let module = Shared::new(module.map_err(in_module)?);
        self.loaded
            .borrow_mut()
            .insert(file.to_owned(), module.clone());
        Ok(module)
    }
}
