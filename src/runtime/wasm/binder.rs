//! All that a module may import: a role's host functions from `minos`, and the system's.

use super::guest::{Guest, bytes, memory_and_guest, try_short_cut, with_host};
use super::meter::HOST_MODULE;
use super::shortage::unloadable;
use super::system::{self, SystemFunction};
use super::{engine, profiler};
use crate::api::{AnswerTable, Args, Binder, Body, Bulk, Kind, Meta, Output, Reader, Role, Value};
use crate::fault::{Fallible, Fault};
use crate::text;
use std::mem::MaybeUninit;
use wasmtime::{
    Caller, Engine, ExternType, FuncType, InstancePre, Linker, Module, Val, ValRaw, ValType,
};

type Slots = [MaybeUninit<ValRaw>];

pub struct Bindings<R: 'static> {
    pub answer_table: Option<(Meta, AnswerTable<R>)>,
    linker: Linker<Guest<R>>,
    /// The name and type of each of the role's functions.
    imports: Vec<(&'static str, FuncType)>,
    /// The first definition that failed, which would be a mistake in a role.
    failure: wasmtime::Result<()>,
}

impl<R: Role> Bindings<R> {
    pub fn new() -> Result<Self, String> {
        let mut bindings = Self {
            answer_table: None,
            linker: Linker::new(engine::shared()?),
            imports: Vec::new(),
            failure: Ok(()),
        };
        R::declare_all(&mut bindings);
        let failure = std::mem::replace(&mut bindings.failure, Ok(()));
        let linked = failure
            .and(link_system(&mut bindings.linker))
            .and(link_profiler(&mut bindings.linker));
        linked.map(|()| bindings).map_err(|error| error.to_string())
    }

    pub fn link(&self, module: &Module) -> Fallible<InstancePre<Guest<R>>> {
        check_imports(module, &self.imports)?;
        self.linker.instantiate_pre(module).map_err(|error| {
            unloadable(error)
                .with_hint("a module may import from `minos` and from WASI preview 1 (wasip1)")
        })
    }

    /// # Safety
    /// `body` reads the slots that `parameters` flatten to, and writes the one of `result`.
    unsafe fn define(
        &mut self,
        name: &'static str,
        parameters: &[Kind],
        result: Kind,
        body: impl Fn(Caller<Guest<R>>, &mut Slots) -> wasmtime::Result<()> + Send + Sync + 'static,
    ) {
        let signature = signature(self.linker.engine(), parameters, result);
        self.imports.push((name, signature.clone()));
        // SAFETY: the caller has promised that the body fits the signature.
        let defined = unsafe {
            self.linker
                .func_new_unchecked(HOST_MODULE, name, signature, body)
        };
        if let Err(error) = defined {
            self.failure = Err(error);
        }
    }
}

/// The linker would refuse a wrong import too, but could not say what was meant.
fn check_imports(module: &Module, offered: &[(&'static str, FuncType)]) -> Fallible<()> {
    for import in module
        .imports()
        .filter(|import| import.module() == HOST_MODULE)
    {
        let name = import.name();
        let Some((_, wanted)) = offered.iter().find(|(known, _)| *known == name) else {
            let fault = unloadable(format!("this game has no function `{name}` to import"));
            return Err(
                match text::nearest(name, offered.iter().map(|(known, _)| *known)) {
                    Some(near) => fault.with_hint(format!("did you mean `{near}`?")),
                    None => fault,
                },
            );
        };
        if !matches!(import.ty(), ExternType::Func(found) if FuncType::eq(wanted, &found)) {
            return Err(unloadable(format!("the import `{name}` must be {wanted}")));
        }
    }
    Ok(())
}

fn link_system<R: Role>(linker: &mut Linker<Guest<R>>) -> wasmtime::Result<()> {
    for (module, functions) in system::MODULES {
        for function in functions {
            let signature = signature(linker.engine(), function.parameters, function.result);
            linker.func_new(
                module,
                function.name,
                signature,
                |caller, arguments, results| {
                    if let Some(result) = call_system(function, caller, arguments)? {
                        results[0] = result;
                    }
                    Ok(())
                },
            )?;
        }
    }
    Ok(())
}

fn call_system<R: Role>(
    function: &SystemFunction,
    mut caller: Caller<Guest<R>>,
    arguments: &[Val],
) -> wasmtime::Result<Option<Val>> {
    with_host(&mut caller, &function.meta, |host, caller| {
        let (memory, guest) = memory_and_guest(caller);
        guest.system.clock.catch_up(host.fuel);
        (function.body)(&mut system::SystemCall {
            arguments,
            host,
            memory,
            state: &mut guest.system,
        })
    })
}

fn link_profiler<R: Role>(linker: &mut Linker<Guest<R>>) -> wasmtime::Result<()> {
    let report = |mut caller: Caller<Guest<R>>, function: u32| {
        let guest = caller.data_mut();
        guest
            .profiler
            .switch_to(Some(function), guest.counter.fuel());
    };
    linker.func_wrap(profiler::MODULE, profiler::REPORT, report)?;
    Ok(())
}

/// This stands apart from `define`, which is compiled once for each host function.
fn signature(engine: &Engine, parameters: &[Kind], result: Kind) -> FuncType {
    let parameters: Vec<_> = parameters.iter().flat_map(|&kind| flatten(kind)).collect();
    FuncType::new(engine, parameters, flatten(result))
}

fn flatten(kind: Kind) -> Vec<ValType> {
    match kind {
        Kind::Nothing => vec![],
        Kind::Bool | Kind::Int => vec![ValType::I32],
        Kind::Long => vec![ValType::I64],
        Kind::Float | Kind::Any => vec![ValType::F64],
        Kind::Text | Kind::Words | Kind::Bytes => vec![ValType::I32, ValType::I32],
    }
}

impl<R: Role> Binder<R> for Bindings<R> {
    fn constant(&mut self, _name: &'static str, _value: i32, _doc: &'static str) {}

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<R, A, T>) {
        // SAFETY: `Parameters` reads by the same kinds that are flattened here.
        unsafe {
            self.define(meta.name(), A::KINDS, T::KIND, move |caller, slots| {
                call(&meta, &body, caller, slots)
            })
        }
    }

    fn with_short_cut<A: Args, const N: usize>(
        &mut self,
        meta: Meta,
        short_cut: impl Fn(&R, [i32; N]) -> Option<i32> + Send + Sync + 'static,
        body: impl Body<R, A, i32>,
    ) {
        assert!(
            A::KINDS == [Kind::Int; N],
            "a short cut takes its body's arguments"
        );
        let either = move |mut caller: Caller<Guest<R>>, slots: &mut Slots| {
            let mut parameters = Parameters {
                caller: &mut caller,
                slot: slots.as_ptr(),
            };
            let arguments = std::array::from_fn(|_| parameters.next().get_i32());
            match try_short_cut(caller.data_mut(), &meta, |role| short_cut(role, arguments)) {
                Some(answer) => give(slots, ValRaw::i32(answer)),
                None => call_apart(&meta, &body, caller, slots),
            }
        };
        // SAFETY: the body reads by these kinds, and the assertion says that the
        // short cut does too.
        unsafe { self.define(meta.name(), A::KINDS, Kind::Int, either) }
    }

    fn answer_table(&mut self, meta: Meta, table: AnswerTable<R>) {
        self.answer_table = Some((meta, table));
    }

    /// The import takes a buffer and its capacity, and gives the length. A buffer that is too small
    /// is left alone.
    fn bulk(&mut self, meta: Meta, bulk: Bulk<R>) {
        let call = move |mut caller: Caller<Guest<R>>, slots: &mut Slots| {
            // SAFETY: the type has two i32 parameters.
            let [start, capacity] =
                [0, 1].map(|index| unsafe { slots[index].assume_init() }.get_u32());
            let length = with_host(&mut caller, &meta, |host, caller| {
                let length = (bulk.measure)(host)? as u32;
                if length <= capacity {
                    let refused =
                        |cause| Fault::error(format!("{}: the buffer {cause}", meta.name()));
                    (bulk.fill)(&host.role, bytes(caller, start, length).map_err(refused)?);
                }
                Ok(length)
            })?;
            give(slots, ValRaw::u32(length))
        };
        // SAFETY: the closure reads two i32s and writes one.
        unsafe { self.define(meta.name(), &[Kind::Bytes], Kind::Int, call) }
    }
}

#[inline(always)]
fn call<R: Role, A: Args, T: Output>(
    meta: &Meta,
    body: &impl Body<R, A, T>,
    mut caller: Caller<Guest<R>>,
    slots: &mut Slots,
) -> wasmtime::Result<()> {
    let result = with_host(&mut caller, meta, |host, caller| {
        let slot = slots.as_ptr();
        let arguments = A::read(&mut Parameters { caller, slot }, meta)?;
        body(host, arguments)
    })?;
    let raw = match (T::KIND, result.into_value()) {
        (Kind::Nothing, _) => return Ok(()),
        (Kind::Bool, Value::Bool(flag)) => ValRaw::i32(flag.into()),
        (Kind::Int, Value::Int(whole)) => ValRaw::i32(whole as i32),
        (Kind::Long, Value::Int(whole)) => ValRaw::i64(whole),
        (_, Value::Float(float)) => ValRaw::f64(float.to_bits()),
        _ => ValRaw::i64(0),
    };
    give(slots, raw)
}

/// This is kept out of line, so that a short cut has fewer registers to save.
#[cold]
#[inline(never)]
fn call_apart<R: Role, A: Args>(
    meta: &Meta,
    body: &impl Body<R, A, i32>,
    caller: Caller<Guest<R>>,
    slots: &mut Slots,
) -> wasmtime::Result<()> {
    call(meta, body, caller, slots)
}

#[inline(always)]
fn give(slots: &mut Slots, result: ValRaw) -> wasmtime::Result<()> {
    // SAFETY: wasmtime gives a slot for the result.
    unsafe { slots.get_unchecked_mut(0) }.write(result);
    Ok(())
}

struct Parameters<'a, 'c, R: 'static> {
    caller: &'a mut Caller<'c, Guest<R>>,
    slot: *const MaybeUninit<ValRaw>,
}

impl<R> Parameters<'_, '_, R> {
    #[inline(always)]
    fn next(&mut self) -> ValRaw {
        // SAFETY: wasmtime has written a slot for each parameter, and no more are read.
        unsafe {
            let raw = (*self.slot).assume_init();
            self.slot = self.slot.add(1);
            raw
        }
    }
}

impl<R: Role> Reader for Parameters<'_, '_, R> {
    #[inline(always)]
    fn value(&mut self, kind: Kind) -> Fallible<Value> {
        Ok(match kind {
            Kind::Bool => Value::Bool(self.next().get_i32() != 0),
            Kind::Int | Kind::Long => Value::Int(self.whole(kind)?),
            Kind::Float | Kind::Any => Value::Float(f64::from_bits(self.next().get_f64())),
            _ => {
                let start = self.next().get_u32();
                let length = self.next().get_u32();
                let text = bytes(self.caller, start, length).map_err(Fault::error)?;
                Value::Text(String::from_utf8_lossy(text).into_owned())
            }
        })
    }

    #[inline(always)]
    fn whole(&mut self, kind: Kind) -> Fallible<i64> {
        Ok(if kind == Kind::Long {
            self.next().get_i64()
        } else {
            self.next().get_i32().into()
        })
    }
}
