//! A role's host functions as imports from the module `minos`.

use super::guest::{Guest, bytes, try_short_cut, with_host};
use super::{engine, profiler, toolchains};
use crate::api::{Args, Binder, Body, Bulk, Kind, Meta, Output, Reader, Role, Value};
use crate::fault::{Fallible, Fault};
use std::mem::MaybeUninit;
use wasmtime::{Caller, FuncType, Linker, ValRaw, ValType};

pub const MODULE: &str = "minos";

type Slots = [MaybeUninit<ValRaw>];

pub struct Bindings<R: 'static> {
    pub linker: Linker<Guest<R>>,
    /// Each import's name and type.
    pub imports: Vec<(&'static str, FuncType)>,
    /// The first definition that failed, which would be a mistake in a role.
    failure: wasmtime::Result<()>,
}

impl<R: Role> Bindings<R> {
    pub fn new() -> Result<Self, String> {
        let mut bindings = Self {
            linker: Linker::new(engine::shared()?),
            imports: Vec::new(),
            failure: Ok(()),
        };
        R::declare_all(&mut bindings);
        let failure = std::mem::replace(&mut bindings.failure, Ok(()));
        let linked = failure
            .and(toolchains::link(&mut bindings.linker))
            .and(profiler::link(&mut bindings.linker));
        linked.map(|()| bindings).map_err(|error| error.to_string())
    }

    /// # Safety
    /// `body` reads the slots that `parameters` flatten to, and writes the one of `result`.
    unsafe fn define(
        &mut self,
        name: &'static str,
        (parameters, result): (&[Kind], Kind),
        body: impl Fn(Caller<Guest<R>>, &mut Slots) -> wasmtime::Result<()> + Send + Sync + 'static,
    ) {
        let signature = signature_of(self.linker.engine(), parameters, result);
        self.imports.push((name, signature.clone()));
        // SAFETY: passed on from the caller.
        if let Err(error) = unsafe {
            self.linker
                .func_new_unchecked(MODULE, name, signature, body)
        } {
            self.failure = Err(error);
        }
    }
}

/// This stands apart from `define`, which is compiled once for each host function.
fn signature_of(engine: &wasmtime::Engine, parameters: &[Kind], result: Kind) -> FuncType {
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
            self.define(meta.name(), (A::KINDS, T::KIND), move |caller, slots| {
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
        // SAFETY: as for any function, and the assertion covers the short cut.
        unsafe { self.define(meta.name(), (A::KINDS, Kind::Int), either) }
    }

    /// Takes a buffer and its capacity, and gives the length. A buffer that is too small is left alone.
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
        // SAFETY: as the closure says.
        unsafe { self.define(meta.name(), (&[Kind::Bytes], Kind::Int), call) }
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
        body(
            host,
            A::read(
                &mut Parameters {
                    caller,
                    slot: slots.as_ptr(),
                },
                meta,
            )?,
        )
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

/// Kept out of line, so that a short cut has fewer registers to save.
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
                let (start, length) = (self.next().get_u32(), self.next().get_u32());
                Value::Text(
                    String::from_utf8_lossy(
                        bytes(self.caller, start, length).map_err(Fault::error)?,
                    )
                    .into_owned(),
                )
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
