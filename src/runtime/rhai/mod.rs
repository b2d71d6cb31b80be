//! Rhai, metered by its progress hook and by the global allocator.

mod binder;
mod draining;
mod engine;
mod globals;
mod heap;
mod insertions;
mod library;
mod locals;
mod meter;
mod modules;
mod natives;
mod operators;
mod prices;
mod profiler;
mod show;
mod sorting;
mod survey;
mod trace;
mod unit;
mod variables;

pub use heap::CountingAllocator;

use super::extent::Extent;
use super::{TOP_LEVEL, per_thread};
use crate::api::{
    Agent, EntryPoint, Evaluation, Host, Monitor, PRINT, Plugin, Program, Role, Value,
};
use crate::fault::{Fallible, Fault, FaultKind};
use binder::Bindings;
use meter::InstanceMeter;
use modules::CompiledFiles;
use rhai::{
    Caches, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Position, Scope, Stmt,
    StmtBlock,
};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use unit::{MAIN, Unit};
use variables::Variables;

/// What an instance leaves behind is counted in whole blocks, so that bookkeeping does not
/// count as a leak.
const LEAK_BLOCK_BYTES: i64 = 1 << 10;

thread_local!(static LEAKED_BYTES: Cell<u64> = const { Cell::new(0) });

/// The memory that scripts' reference cycles have cost this thread for good.
pub fn leaked_bytes() -> u64 {
    LEAKED_BYTES.get()
}

pub fn syntax_error(plugin: &Plugin) -> Option<Box<Fault>> {
    unit::Unit::afresh(plugin, unit::MAIN).err()
}

pub fn compile<R: Role>(plugin: &Plugin, monitor: &dyn Monitor) -> Fallible<Box<dyn Program<R>>> {
    if !heap::allocator_is_installed() {
        let message =
            "Rhai plugins need `minos::CountingAllocator` as the program's global allocator";
        return Err(Fault::new(FaultKind::Load, message));
    }
    let files = Rc::new(CompiledFiles::new(plugin, monitor.expected_fault())?);
    let main = files.main.clone();
    let entry = |entry: &EntryPoint| {
        main.ast
            .iter_fn_def()
            .find(|function| function.name == entry.name && function.params.is_empty())
    };
    // Entries run as blocks, not calls: Rhai would overwrite the place of a termination with
    // that of the call.
    let entries = R::ENTRIES
        .iter()
        .map(|each| entry(each).map(|function| block(unit::body(function))))
        .collect();
    let top_level = block(main.ast.statements().to_vec());
    let bindings = per_thread(Bindings::new);
    Ok(Box::new(Rc::new(Script {
        files,
        top_level,
        entries,
        bindings,
        leaked: Cell::new(0),
    })))
}

fn block(statements: Vec<Stmt>) -> Expr {
    let block = StmtBlock::new(statements, Position::NONE, Position::NONE);
    Expr::Stmt(Box::new(block))
}

struct Script<R> {
    files: Rc<CompiledFiles>,
    top_level: Expr,
    entries: Vec<Option<Expr>>,
    bindings: Rc<Bindings<R>>,
    /// What this seat's earlier instances left. It counts against later ones, or a role without
    /// memory could leak freely.
    leaked: Cell<i64>,
}

impl<R: Role> Program<R> for Rc<Script<R>> {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        let mut instance = self.instance(host);
        instance.run(host, &self.top_level, Purpose::TopLevel)?;
        Ok(Box::new(instance))
    }

    fn start_for_tests(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        let mut instance = self.instance(host);
        if let Some(machine) = &mut instance.machine {
            machine
                .engine
                .register_global_module(library::assertions().into());
        }
        Ok(Box::new(instance))
    }
}

impl<R: Role> Script<R> {
    fn instance(self: &Rc<Self>, host: &Host<R>) -> Instance<R> {
        let meter = Rc::new(InstanceMeter::new(host));
        meter.admit(MAIN, &self.files.main);
        meter.heap_use.live.set(self.leaked.get());
        let engine = self.engine(&meter);
        let mut state = engine.new_global_runtime_state();
        state.lib.push(self.files.main.ast.shared_lib().clone());
        state.source = Some(MAIN.into());
        let machine = Machine {
            engine,
            state,
            caches: heap::caches(),
            scope: Scope::new(),
            returned_at: Position::NONE,
        };
        Instance {
            script: self.clone(),
            meter,
            machine: Some(machine),
            is_stopped: false,
        }
    }

    fn engine(&self, meter: &Rc<InstanceMeter>) -> Engine {
        let mut engine = engine::strict_engine();
        library::install(&mut engine);
        engine.register_global_module(self.bindings.module.clone());
        engine.set_module_resolver(modules::Resolver::new(self.files.clone()));

        let hook = meter.clone();
        engine.on_progress(move |_| hook.tick());

        let locals_finder = &self.files.locals_finder;
        if let Some(finder) = locals_finder.clone() {
            finder.install(&mut engine, meter.clone());
        }
        let variables = Variables::new(meter.clone(), self.bindings.clone(), locals_finder.clone());
        #[expect(
            deprecated,
            reason = "Rhai marks its less stable hooks this way; the version is pinned"
        )]
        engine.on_var(move |name, local_index, context| variables.read(name, local_index, context));

        let hook = meter.clone();
        #[expect(
            deprecated,
            reason = "Rhai marks its less stable hooks this way; the version is pinned"
        )]
        engine.on_missing_function(move |_, args, _, _| {
            hook.charge(prices::failed_call(args.len()));
            Ok(None)
        });

        let hook = meter.clone();
        let print = move |text: &str| {
            let work = |host: &mut Host<R>| host.invoke(&PRINT, |host| host.print(text));
            // SAFETY: this engine only runs in role `R`.
            let printed = unsafe { hook.with_host(|_| (), work) };
            // A fault stops the meter, so the script ends at its next operation.
            drop(printed);
        };
        engine
            .on_print(print.clone())
            .on_debug(move |text, _, _| print(text));
        engine
    }
}

/// Why a block is run.
#[derive(Clone, Copy)]
enum Purpose {
    TopLevel,
    /// The block is the body of the function with this name.
    EntryPoint(&'static str),
    Prompt,
}

struct Machine {
    engine: Engine,
    state: GlobalRuntimeState,
    caches: Caches,
    scope: Scope<'static>,
    /// There is no position if the last call ended without `return`.
    returned_at: Position,
}

impl Machine {
    fn evaluate(&mut self, block: &Expr, purpose: Purpose) -> meter::RhaiResult<Value> {
        let mut context = EvalContext::new(
            &self.engine,
            &mut self.state,
            &mut self.caches,
            &mut self.scope,
            None,
        );
        #[expect(
            deprecated,
            reason = "Rhai marks its less stable hooks this way; the version is pinned"
        )]
        let result = context
            .eval_expression_tree_raw(&block.into(), matches!(purpose, Purpose::EntryPoint(_)));
        self.scope.clear();
        self.returned_at = Position::NONE;
        let answer = result.or_else(|error| match *error {
            EvalAltResult::Return(value, position) => {
                self.returned_at = position;
                Ok(value)
            }
            EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(error),
        })?;
        let _paused = heap::pause();
        Ok(match purpose {
            Purpose::Prompt if !answer.is_unit() => {
                Value::Text(show::show(&answer, Extent::PRINTED))
            }
            _ => binder::read(&answer),
        })
    }
}

struct Instance<R> {
    script: Rc<Script<R>>,
    meter: Rc<InstanceMeter>,
    /// This is `None` only while the instance is dropped.
    machine: Option<Machine>,
    /// Whether it has had a fault that no script could catch.
    is_stopped: bool,
}

impl<R: Role> Instance<R> {
    fn run(&mut self, host: &mut Host<R>, block: &Expr, purpose: Purpose) -> Fallible<Value> {
        let (meter, Some(machine)) = (&self.meter, &mut self.machine) else {
            return Ok(Value::Nothing);
        };
        if let (Some(profiler), Expr::Stmt(statements)) = (&meter.profiler, block) {
            let first = statements
                .statements()
                .first()
                .map_or(Position::NONE, |statement| statement.position());
            profiler.borrow_mut().begin(MAIN, first, host.fuel);
        }
        if let Some(finder) = &self.script.files.locals_finder {
            finder.begin_call(host.turn);
        }
        // Rhai panics on a few misuses of shared values. The instance is never entered again.
        let result = meter.run(host, || {
            catch_unwind(AssertUnwindSafe(|| machine.evaluate(block, purpose)))
        });
        if let (Some(profiler), Some(profile)) = (&meter.profiler, &mut host.profile) {
            profiler
                .borrow_mut()
                .finish(host.fuel, &self.script.files.plugin, profile);
        }
        let stop = meter.stop.take().map(|stop| stop.fault);
        self.is_stopped = stop.is_some() || result.is_err();
        let mut fault = match (result, stop) {
            (Ok(Ok(value)), None) => return Ok(value),
            (Ok(Err(error)), stop) => {
                let name = match purpose {
                    Purpose::TopLevel => TOP_LEVEL,
                    Purpose::EntryPoint(name) => name,
                    Purpose::Prompt => trace::PROMPT,
                };
                trace::fault_from(error, stop, name, &self.script.bindings, &self.script.files)
            }
            (_, Some(stop)) => stop,
            (Err(_), None) => {
                Fault::error("Rhai gave up, most likely on a variable that was in use")
                    .with_hint(trace::IN_USE_HINT)
            }
        };
        let unit = fault
            .file
            .as_ref()
            .and_then(|file| self.script.files.get(file));
        if let (Some(unit), Some(line), Some(column)) = (unit, fault.line, &mut fault.column) {
            *column = unit.insertions.original_column(line, *column);
        }
        Err(fault)
    }
}

impl<R: Role> Agent<R> for Instance<R> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        self.script.entries[entry.index].is_some()
    }

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value> {
        let script = self.script.clone();
        match &script.entries[entry.index] {
            Some(body) => self.run(host, body, Purpose::EntryPoint(entry.name)),
            None => Ok(Value::Nothing),
        }
    }

    fn evaluate(&mut self, host: &mut Host<R>, _entry: &EntryPoint, source: &str) -> Evaluation {
        let typed = match Unit::compile(engine::strict_engine(), trace::PROMPT, source) {
            Ok(unit) => unit.ast,
            Err(fault) => return Evaluation::Mistake(fault),
        };
        if let Some(machine) = &mut self.machine
            && typed.has_functions()
        {
            machine.state.lib.push(typed.shared_lib().clone());
            // The caches remember which functions were not found.
            machine.caches = heap::caches();
        }
        match self.run(host, &block(typed.statements().to_vec()), Purpose::Prompt) {
            Ok(Value::Text(shown)) => Evaluation::Value(shown),
            Ok(_) => Evaluation::Value(String::new()),
            Err(fault) if self.is_stopped => Evaluation::Fatal(fault),
            Err(fault) => Evaluation::Mistake(fault),
        }
    }

    fn place_of_answer(&self) -> Option<(String, u32)> {
        Some((
            MAIN.to_owned(),
            self.machine.as_ref()?.returned_at.line()? as u32,
        ))
    }
}

impl<R> Drop for Instance<R> {
    fn drop(&mut self) {
        let counting = self.meter.heap_use.count();
        self.machine = None;
        drop(counting);
        let left_behind = (self.meter.heap_use.all_held() - self.script.leaked.get()).max(0);
        let leaked = left_behind / LEAK_BLOCK_BYTES * LEAK_BLOCK_BYTES;
        self.script.leaked.set(self.script.leaked.get() + leaked);
        LEAKED_BYTES.set(LEAKED_BYTES.get() + leaked as u64);
    }
}
