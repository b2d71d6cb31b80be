//! Lets functions see top-level `let` and `const`, as authors expect and Rhai does not provide.
//!
//! Each top-level definition is followed by a read of `@name`, at which the variable becomes
//! shared and is listed here. A name that a function cannot find in its own scope is then served
//! from the list.

use super::meter::InstanceMeter;
use super::unit::PUBLISH;
use rhai::{Dynamic, EvalContext, Module};
use std::cell::RefCell;
use std::collections::HashMap;

/// Rhai looks a name up by trying every variable, and then every function.
const TRIES_PER_FUEL: usize = 32;

#[derive(Default)]
pub struct Globals {
    /// For each name, the files that define it.
    by_name: RefCell<HashMap<String, Vec<(String, Dynamic)>>>,
}

impl Globals {
    /// Resolves a name that is not a known local variable.
    pub fn resolve(
        &self,
        name: &str,
        context: &mut EvalContext,
        meter: &InstanceMeter,
        constants: &HashMap<&str, i64>,
    ) -> Option<Dynamic> {
        if let Some(name) = name.strip_prefix(PUBLISH) {
            self.publish(name, context);
            return Some(Dynamic::UNIT);
        }
        let pay_for = |tries: usize| meter.charge((tries / TRIES_PER_FUEL) as u64);
        pay_for(context.scope().len());
        if context.scope().contains(name) {
            return None;
        }
        match self.by_name.borrow().get(name) {
            Some(definitions) => {
                pay_for(definitions.len());
                let own = definitions
                    .iter()
                    .find(|(file, _)| Some(file.as_str()) == context.source());
                own.or(definitions.first()).map(|(_, value)| value.clone())
            }
            None if let Some(&constant) = constants.get(name) => Some(constant.into()),
            None => {
                let functions_in = |module: &Module| {
                    let (_variables, functions, _iterators) = module.count();
                    functions
                };
                pay_for(context.iter_namespaces().map(functions_in).sum());
                None
            }
        }
    }

    fn publish(&self, name: &str, context: &mut EvalContext) {
        let file = context.source().unwrap_or_default().to_owned();
        let shared = match context.scope_mut().get_mut(name) {
            Some(variable) => {
                *variable = variable.take().into_shared();
                variable.clone()
            }
            None => context
                .scope()
                .get(name)
                .cloned()
                .unwrap_or_default()
                .into_read_only()
                .into_shared(),
        };
        let mut by_name = self.by_name.borrow_mut();
        let definitions = by_name.entry(name.to_owned()).or_default();
        definitions.retain(|(other, _)| *other != file);
        definitions.push((file, shared));
    }
}
