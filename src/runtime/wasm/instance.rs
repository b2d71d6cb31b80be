//! Making an instance of a linked module, and calling it on the host's fuel.

use super::answers::TableWriter;
use super::counter::{self, Counter};
use super::guest::Guest;
use super::meter;
use super::shortage::{self, unloadable};
use super::unit::Unit;
use crate::api::{Agent, AnswerTable, EntryPoint, Host, Meta, Program, Role, Value};
use crate::fault::{Fallible, Fault, Frame};
use std::rc::Rc;
use wasmtime::{InstancePre, Store, Trap, TypedFunc};

/// The price of calling a start function.
const START_FUEL: i64 = 2;
/// How a stack shows all that runs before the first entry.
const START: &str = "(start)";

pub struct Linked<R: 'static> {
    pub unit: Rc<Unit>,
    pub linked: InstancePre<Guest<R>>,
    /// The function whose answers the module looks for in a table, if it does.
    pub answer_table: Option<(Meta, AnswerTable<R>)>,
}

impl<R: Role> Program<R> for Linked<R> {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        // SAFETY: the meter took the start function out, so no guest code runs before the counter
        // is set below. From then on, all of it runs inside `run`.
        let guest = unsafe { Guest::new(host.memory_cap()) };
        let mut store = Store::new(self.unit.module.engine(), guest);
        store.limiter(|guest| &mut guest.memory_cap);
        let instance = self
            .linked
            .instantiate(&mut store)
            .map_err(|error| located(explain(&error, store.data()), Vec::new(), START))?;
        let memory = instance
            .get_memory(&mut store, counter::EXPORT)
            .ok_or_else(|| unloadable("it has no meter"))?;
        // SAFETY: the handle is kept in the store that owns the memory.
        let counter = unsafe { Counter::new(memory.data_ptr(&store)) };
        store.data_mut().counter = counter;

        if host.pays_for_instances {
            let memory_price = store.data_mut().memory_cap.begin_charging(counter);
            host.charge(self.unit.outline.counts.instance_fuel() + memory_price)
                .map_err(|fault| located(fault, Vec::new(), START))?;
        }
        if instance.get_func(&mut store, meter::START).is_some() {
            host.fuel -= START_FUEL;
        }
        run(&self.unit, &mut store, host, START, |store| {
            initialize(instance, store)
        })?;

        let entries = R::ENTRIES
            .iter()
            .map(|entry| Export::find(instance, &mut store, entry.name))
            .collect::<Fallible<_>>()?;
        let table_writer = self
            .answer_table
            .map(|(meta, table)| TableWriter::new(meta, table, memory));
        Ok(Box::new(Instance {
            unit: self.unit.clone(),
            store,
            entries,
            table_writer,
        }))
    }
}

fn initialize<R>(
    instance: wasmtime::Instance,
    store: &mut Store<Guest<R>>,
) -> wasmtime::Result<()> {
    store.data_mut().system.is_starting = true;
    for name in [meter::START, "_initialize"] {
        if let Ok(function) = instance.get_typed_func::<(), ()>(&mut *store, name) {
            store.data().counter.empty_the_stack();
            function.call(&mut *store, ())?;
        }
    }
    store.data_mut().system.is_starting = false;
    Ok(())
}

enum Export {
    Missing,
    Silent(TypedFunc<(), ()>),
    Answering(TypedFunc<(), i32>),
}

impl Export {
    fn find<T>(instance: wasmtime::Instance, store: &mut Store<T>, name: &str) -> Fallible<Self> {
        let Some(function) = instance.get_func(&mut *store, name) else {
            return Ok(Self::Missing);
        };
        let answering = function.typed(&*store).map(Self::Answering);
        let either = answering.or_else(|_| function.typed(&*store).map(Self::Silent));
        either.map_err(|_| {
            unloadable(format!(
                "`{name}` must take nothing, and return an i32 or nothing"
            ))
        })
    }

    #[inline]
    fn call<T>(&self, store: &mut Store<T>) -> wasmtime::Result<Value> {
        match self {
            Self::Answering(function) => Ok(Value::Int(function.call(store, ())?.into())),
            Self::Silent(function) => function.call(store, ()).map(|()| Value::Nothing),
            Self::Missing => Ok(Value::Nothing),
        }
    }
}

struct Instance<R: 'static> {
    unit: Rc<Unit>,
    store: Store<Guest<R>>,
    /// They are in the order of [`Role::ENTRIES`].
    entries: Vec<Export>,
    table_writer: Option<TableWriter<R>>,
}

impl<R: Role> Agent<R> for Instance<R> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        !matches!(self.entries[entry.index], Export::Missing)
    }

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value> {
        if let Some(writer) = &mut self.table_writer {
            writer.before_call(host, self.store.data().counter, &mut self.store);
        }
        let export = &self.entries[entry.index];
        run(&self.unit, &mut self.store, host, entry.name, |store| {
            export.call(store)
        })
    }
}

/// Runs guest code on the host's fuel.
#[inline]
fn run<R: Role, T>(
    unit: &Unit,
    store: &mut Store<Guest<R>>,
    host: &mut Host<R>,
    name: &str,
    work: impl FnOnce(&mut Store<Guest<R>>) -> wasmtime::Result<T>,
) -> Fallible<T> {
    let granted = host.fuel;
    let guest = store.data_mut();
    guest.host = &raw mut *host;
    guest.counter.set_fuel(granted);
    guest.counter.empty_the_stack();
    guest.profiler.begin(granted);
    guest.system.clock.begin_call(granted);
    let result = work(store);

    let guest = store.data_mut();
    host.fuel = guest.counter.fuel();
    if !guest.system.unfinished_line.is_empty() {
        let line = std::mem::take(&mut guest.system.unfinished_line);
        // An overrun shows in the fuel.
        host.print(&String::from_utf8_lossy(&line)).ok();
    }
    guest.system.clock.catch_up(host.fuel);
    if let Some(profile) = &mut host.profile {
        guest.profiler.finish(host.fuel, &unit.outline, profile);
    }
    let error = match result {
        Ok(value) if host.fuel >= 0 => return Ok(value),
        // Straight-line code can pass its budget without a trap.
        Ok(_) => return Err(located(Fault::out_of_fuel(), Vec::new(), name)),
        Err(error) => error,
    };
    let fault = match guest.fault.take() {
        Some(fault) => fault,
        None if host.fuel < 0 => Fault::out_of_fuel(),
        None => {
            // The counter is stale after a trap.
            host.fuel = granted;
            if guest.counter.has_overflowed() {
                Fault::error(Trap::StackOverflow.to_string())
                    .with_hint("if the recursion does end, use a loop and an array as its stack")
            } else {
                explain(&error, guest)
            }
        }
    };
    Err(located(fault, unit.stack_of(&error), name))
}

/// Gives a fault its stack, or if that is empty, the one function that is known to have run.
#[cold]
fn located(fault: Box<Fault>, mut stack: Vec<String>, outermost: &str) -> Box<Fault> {
    if stack.is_empty() {
        stack.push(outermost.to_owned());
    }
    fault.with_stack(stack.into_iter().map(Frame::of).collect())
}

#[cold]
fn explain<R>(error: &wasmtime::Error, guest: &Guest<R>) -> Box<Fault> {
    let cap = &guest.memory_cap;
    match (cap.refused_bytes, error.downcast_ref::<Trap>()) {
        (Some(wanted), _) => Fault::out_of_memory(wanted, cap.most_bytes),
        (None, Some(trap)) => Fault::error(trap.to_string()),
        (None, None) => shortage::failure(error),
    }
}
