//! A role's functions and constants, as a Python process is told of them and calls them.

use crate::api::{Args, Binder, Body, Bulk, Host, Kind, Meta, Output, Reader, Role, Value};
use crate::fault::{Fallible, Fault};
use serde_json::json;
use std::collections::BTreeMap;

/// What a host function gives back.
pub enum Returned {
    Value(Value),
    Bytes(Vec<u8>),
}

type Function<R> = Box<dyn Fn(&mut Host<R>, &mut Arguments) -> Fallible<Returned>>;

pub struct Bindings<R> {
    constants: BTreeMap<&'static str, i32>,
    functions: BTreeMap<&'static str, (Meta, Function<R>)>,
}

impl<R: Role> Bindings<R> {
    pub fn new() -> Self {
        let mut bindings = Self {
            constants: BTreeMap::new(),
            functions: BTreeMap::new(),
        };
        R::declare_all(&mut bindings);
        bindings
    }

    /// What the guest makes its module `minos` from.
    pub fn declarations(&self) -> serde_json::Value {
        let parameters: BTreeMap<_, Vec<_>> = self
            .functions
            .iter()
            .map(|(name, (meta, _))| (name, meta.parameters().collect()))
            .collect();
        let entries: Vec<_> = R::ENTRIES.iter().map(|entry| entry.name).collect();
        json!({"constants": self.constants, "functions": parameters, "entries": entries})
    }

    pub fn call(
        &self,
        host: &mut Host<R>,
        name: &str,
        arguments: Vec<Value>,
    ) -> Fallible<Returned> {
        let Some((meta, function)) = self.functions.get(name) else {
            return Err(Fault::error(format!("there is no function `{name}`")));
        };
        let mut arguments = Arguments(arguments.into_iter());
        host.invoke(meta, |host| function(host, &mut arguments))
    }
}

impl<R: Role> Binder<R> for Bindings<R> {
    fn constant(&mut self, name: &'static str, value: i32, _doc: &'static str) {
        self.constants.insert(name, value);
    }

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<R, A, T>) {
        let function: Function<R> = Box::new(move |host, arguments| {
            let result = body(host, A::read(arguments, &meta)?)?;
            Ok(Returned::Value(result.into_value()))
        });
        self.functions.insert(meta.name(), (meta, function));
    }

    fn bulk(&mut self, meta: Meta, bulk: Bulk<R>) {
        let function: Function<R> = Box::new(move |host, _| {
            let mut bytes = vec![0; (bulk.measure)(host)?];
            (bulk.fill)(&host.role, &mut bytes);
            Ok(Returned::Bytes(bytes))
        });
        self.functions.insert(meta.name(), (meta, function));
    }
}

struct Arguments(std::vec::IntoIter<Value>);

impl Reader for Arguments {
    fn value(&mut self, _kind: Kind) -> Fallible<Value> {
        Ok(self.0.next().unwrap_or(Value::Nothing))
    }
}
