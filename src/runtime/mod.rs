//! The languages. Each implements the binder once, and none knows a game.

mod compiled;
mod extent;
mod leash;
mod lookalikes;
mod lua;
mod modules;
mod python;
mod quotations;
mod rhai;
mod stop;
mod synopsis;
mod wasm;

pub use self::rhai::{CountingAllocator, leaked_bytes};
pub use leash::{ChildProcess, Leash};
pub use python::{
    Importable, Interpreter as PythonInterpreter, Processes as PythonProcesses, Sharing,
    check_confinable as check_python_confinable, check_setup as check_python,
    choose_interpreter as choose_python,
};
pub use quotations::without_source;
pub use synopsis::{Synopsis, script_functions};
pub use wasm::{address_space_is_limited, machine_code as wasm_machine_code};

use crate::api::{Language, Monitor, Plugin, Program, Role};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::text;
use compiled::Compiled;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// How stacks and profiles name the code outside any function.
const TOP_LEVEL: &str = "(top level)";

/// Compiles a plugin for a role, ready to be profiled or not. None of its code runs yet.
pub fn compile<R: Role>(
    plugin: &Plugin,
    profile: bool,
    monitor: &dyn Monitor,
) -> Fallible<Box<dyn Program<R>>> {
    match plugin.language() {
        Language::Lua => Ok(lua::compile(plugin)),
        Language::Rhai => rhai::compile(plugin, monitor),
        Language::Wasm => wasm::compile(plugin, profile, monitor),
        Language::Python => Ok(python::compile(plugin)),
        Language::Human => Err(Fault::new(
            FaultKind::Load,
            "a person's game cannot be played again",
        )),
    }
}

/// The first syntax error in the main file of a Lua or Rhai plugin.
pub fn syntax_error(plugin: &Plugin) -> Option<Box<Fault>> {
    match plugin.language() {
        Language::Lua => lua::syntax_error(plugin),
        Language::Rhai => rhai::syntax_error(plugin),
        _ => None,
    }
}

/// This thread's one value of type `T`, such as a role's bindings in a language.
fn per_thread<T: Any>(make: impl FnOnce() -> T) -> Rc<T> {
    thread_local!(static MADE: RefCell<HashMap<TypeId, Rc<dyn Any>>> = RefCell::default());
    let known = MADE.with_borrow(|made| made.get(&TypeId::of::<T>()).cloned());
    known
        .and_then(|value| value.downcast().ok())
        .unwrap_or_else(|| {
            let value = Rc::new(make());
            MADE.with_borrow_mut(|made| made.insert(TypeId::of::<T>(), value.clone()));
            value
        })
}

/// Suggests what an unknown name was meant to be: one of the host's, or else a word of the script.
fn suggest_name(
    fault: Box<Fault>,
    name: &str,
    host_names: &[&'static str],
    plugin: &Plugin,
) -> Box<Fault> {
    match text::nearest(name, host_names.iter().copied())
        .or_else(|| text::nearest(name, plugin.words()))
    {
        Some(near) => fault.with_hint(format!("did you mean `{near}`?")),
        None => fault,
    }
}
