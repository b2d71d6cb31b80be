//! A role's host functions as one Rhai module, shared by all instances on a thread.

use super::heap;
use super::meter::{InstanceMeter, RhaiResult};
use super::unit::{self, MAIN};
use crate::api::{Args, Binder, Body, Bulk, Host, Kind, Meta, Output, Reader, Role, Value};
use crate::fault::Fallible;
use rhai::{Dynamic, FuncRegistration, Module, NativeCallContext, RhaiFunc, Shared};
use std::any::TypeId;
use std::collections::HashMap;
use std::marker::PhantomData;

pub struct Bindings<R> {
    pub module: Shared<Module>,
    pub constants: HashMap<&'static str, i64>,
    pub metas: Vec<Meta>,
    role: PhantomData<R>,
}

impl<R: Role> Bindings<R> {
    pub fn new() -> Self {
        let mut bindings = Self {
            module: Shared::default(),
            constants: HashMap::new(),
            metas: Vec::new(),
            role: PhantomData,
        };
        R::declare_all(&mut bindings);
        bindings
    }

    /// Parameters are untyped, so that a wrong argument gets the host's message and not
    /// "function not found".
    fn define(
        &mut self,
        meta: Meta,
        body: impl Fn(&InstanceMeter, &NativeCallContext, &[&mut Dynamic]) -> RhaiResult + 'static,
    ) {
        let func = Shared::new(
            move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
                let context = context.ok_or("no script is running")?;
                InstanceMeter::with_running(|meter| body(meter, &context, args))
            },
        );
        let function = RhaiFunc::Pure {
            func,
            has_context: true,
            is_pure: true,
            is_volatile: true,
        };
        self.register(meta, function);
    }

    /// This stands apart from `define`, which is compiled once for each host function.
    #[inline(never)]
    fn register(&mut self, meta: Meta, function: RhaiFunc) {
        let types = vec![TypeId::of::<Dynamic>(); meta.parameters().count()];
        FuncRegistration::new(meta.name()).set_into_module_raw(
            Shared::make_mut(&mut self.module),
            types,
            function,
        );
        self.metas.push(meta);
    }
}

impl<R: Role> Binder<R> for Bindings<R> {
    fn constant(&mut self, name: &'static str, value: i32, _doc: &'static str) {
        self.constants.insert(name, value.into());
    }

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<R, A, T>) {
        // `print` is a keyword, and reaches the host through the engine's own hook.
        if matches!(A::KINDS, [Kind::Words]) {
            return;
        }
        self.define(meta, move |meter, context, args| {
            let result = call(meter, context, &meta, |host| {
                body(host, A::read(&mut args.iter(), &meta)?)
            })?;
            Ok(match result.into_value() {
                Value::Nothing | Value::Other(_) => Dynamic::UNIT,
                Value::Bool(flag) => flag.into(),
                Value::Int(whole) => whole.into(),
                Value::Float(float) => float.into(),
                Value::Text(text) => {
                    let copy = text.as_str().into();
                    let _paused = heap::pause();
                    drop(text);
                    copy
                }
            })
        });
    }

    fn script_function<A: Args>(&mut self, meta: Meta, body: impl Body<R, A, String>) {
        self.function(meta, body);
    }

    fn bulk(&mut self, meta: Meta, bulk: Bulk<R>) {
        self.define(meta, move |meter, context, _| {
            let length = call(meter, context, &meta, bulk.measure)?;
            meter.prepay(0, length as u64)?;
            let mut blob = vec![0; length];
            let fill = |host: &mut Host<R>| {
                (bulk.fill)(&host.role, &mut blob);
                Ok(())
            };
            // SAFETY: this module is only given to instances in role `R`.
            unsafe { meter.with_host(|_| (), fill) }?;
            Ok(Dynamic::from_blob(blob))
        });
    }
}

#[inline(always)]
fn call<R: Role, T>(
    meter: &InstanceMeter,
    context: &NativeCallContext,
    meta: &Meta,
    body: impl FnOnce(&mut Host<R>) -> Fallible<T>,
) -> RhaiResult<T> {
    let file = || context.call_source().unwrap_or(MAIN);
    let work = |host: &mut Host<R>| {
        if let Some(profiler) = &meter.profiler {
            profiler
                .borrow_mut()
                .reach_call(file(), context.call_position(), host.fuel);
        }
        host.invoke(meta, body)
    };
    // SAFETY: this module is only given to instances in role `R`.
    unsafe {
        meter.with_host(
            |fault| unit::locate(fault, file(), context.call_position()),
            work,
        )
    }
}

pub fn read(value: &Dynamic) -> Value {
    if let Ok(whole) = value.as_int() {
        Value::Int(whole)
    } else if let Ok(flag) = value.as_bool() {
        Value::Bool(flag)
    } else if let Ok(float) = value.as_float() {
        Value::Float(float)
    } else if let Ok(text) = value.as_immutable_string_ref() {
        Value::Text(text.to_string())
    } else if value.is_unit() {
        Value::Nothing
    } else {
        Value::Other(value.type_name())
    }
}

impl Reader for std::slice::Iter<'_, &mut Dynamic> {
    #[inline(always)]
    fn value(&mut self, _kind: Kind) -> Fallible<Value> {
        let Some(value) = self.next() else {
            return Ok(Value::Nothing);
        };
        Ok(value.as_int().map_or_else(|_| read(value), Value::Int))
    }
}
