//! A person in a plugin's seat.

use crate::api::{Agent, Entrant, EntryPoint, Host, Language, Plugin, Program, Role, Value};
use crate::fault::{Fallible, Fault};
use std::rc::Rc;

/// How replays name the person.
pub fn plugin() -> Plugin {
    Plugin::new("you", "you", Language::Human, Vec::new())
}

/// Seats a person. `step` gives each turn's answer, or `None` to give up. The rules know no
/// resignation, so that is a fault.
pub fn entrant<R: Role>(step: impl Fn(&mut Host<R>) -> Option<Value> + 'static) -> Entrant<R> {
    Entrant {
        plugin: plugin(),
        program: Ok(Box::new(Person(Rc::new(step)))),
    }
}

struct Person<F>(Rc<F>);

impl<R: Role, F: Fn(&mut Host<R>) -> Option<Value> + 'static> Program<R> for Person<F> {
    fn start(&self, _: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        Ok(Box::new(Self(self.0.clone())))
    }
}

impl<R: Role, F: Fn(&mut Host<R>) -> Option<Value>> Agent<R> for Person<F> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        entry.name == "step"
    }

    fn call(&mut self, host: &mut Host<R>, _: &EntryPoint) -> Fallible<Value> {
        self.0(host).ok_or_else(|| Fault::error("the player gave up"))
    }
}
