//! The seam between games and languages.
//!
//! A [`Role`] declares its functions once, to any [`Binder`]; each runtime implements the binder
//! once and hands back a [`Program`]. A game drives it through a [`Seat`], which keeps the budgets.

mod answer_table;
mod common;
mod debugging;
mod host;
mod journal;
mod monitor;
mod plugin;
mod profile;
mod python_setup;
mod queues;
mod seat;
mod value;

pub use answer_table::{ANSWERS_PER_CELL, AnswerTable, Window};
pub use common::{MAY_DRAW, PRINT, READ_DATA};
pub use debugging::{Evaluation, Pause};
pub use host::Host;
pub use journal::{Drawing, Journal, LogLine, Shape};
pub use monitor::{Monitor, TimeCredit, Unwatched};
pub use plugin::{Language, Plugin, PluginId};
pub use profile::{FuelByPlace, Place, Profile};
pub use python_setup::{Confinement, PythonLimits, PythonSetup};
pub use seat::{Call, Entrant, GameContext, Params, Seat};
pub use value::{Arg, Args, Kind, Output, Reader, Value, Words};

use crate::fault::{Fallible, Fault};

/// The price of a host function that only looks something up.
pub const LOOKUP: u32 = 10;

/// What a plugin plays as. The type is the state that its host functions see.
pub trait Role: Sized + 'static {
    /// The functions that the plugin defines.
    const ENTRIES: &'static [EntryPoint];
    /// For each permission bit, what a caller needs. [`MAY_DRAW`] is the same bit in every role.
    const PERMISSIONS: &'static [(u32, &'static str)];

    /// Declares the role's own constants and functions.
    fn declare(binder: &mut impl Binder<Self>);

    /// Declares everything that a plugin in this role can call.
    fn declare_all(binder: &mut impl Binder<Self>) {
        Self::declare(binder);
        common::declare(binder);
    }
}

/// Receives a role's declarations. The bodies are generic so that they inline into each runtime's
/// native function.
pub trait Binder<R: Role> {
    /// Starts a group of declarations in the reference.
    fn section(&mut self, _title: &'static str) {}

    fn constant(&mut self, name: &'static str, value: i32, doc: &'static str);

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<R, A, T>);

    /// A function of `N` integers that is called so often that its commonest case has a short cut.
    /// That gives the same answer as the body, or none. Only a runtime whose own calls are quick
    /// enough to show the difference takes it.
    fn with_short_cut<A: Args, const N: usize>(
        &mut self,
        meta: Meta,
        _short_cut: impl Fn(&R, [i32; N]) -> Option<i32> + Send + Sync + 'static,
        body: impl Body<R, A, i32>,
    ) {
        self.function(meta, body);
    }

    /// Offers all the answers of a function that was declared with a short cut. A role may do this
    /// for one function.
    fn answer_table(&mut self, _meta: Meta, _table: AnswerTable<R>) {}

    /// A function that only script languages have, since it returns text. Others leave it out.
    fn script_function<A: Args>(&mut self, _meta: Meta, _body: impl Body<R, A, String>) {}

    /// A function that returns many small numbers: a list in Lua, a blob in Rhai, bytes in guest
    /// memory in wasm.
    fn bulk(&mut self, meta: Meta, bulk: Bulk<R>);
}

/// The body of a host function.
pub trait Body<R: Role, A, T>: Fn(&mut Host<R>, A) -> Fallible<T> + Send + Sync + 'static {}

impl<R: Role, A, T, F: Fn(&mut Host<R>, A) -> Fallible<T> + Send + Sync + 'static> Body<R, A, T>
    for F
{
}

/// The body of a bulk function, in two steps so that wasm can be written in place.
pub struct Bulk<R: Role> {
    /// Charges for the bytes and says how many there are.
    pub measure: fn(&mut Host<R>) -> Fallible<usize>,
    pub fill: fn(&R, &mut [u8]),
}

/// Everything about a host function but its body. It feeds the meter, the reference and the
/// guest bindings.
#[derive(Clone, Copy)]
pub struct Meta {
    /// The name and parameters, as the reference shows them: `door(dx, dy, dir)`.
    pub signature: &'static str,
    pub doc: &'static str,
    pub price: u32,
    /// What the body charges on top of the price, in words.
    pub surcharge: &'static str,
    /// The permission bits that the caller must hold.
    pub needs: u32,
}

impl Meta {
    pub const fn new(signature: &'static str, price: u32, doc: &'static str) -> Self {
        Self {
            signature,
            doc,
            price,
            surcharge: "",
            needs: 0,
        }
    }

    pub const fn plus(self, surcharge: &'static str) -> Self {
        Self { surcharge, ..self }
    }

    pub const fn needs(self, permissions: u32) -> Self {
        Self {
            needs: self.needs | permissions,
            ..self
        }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.signature
            .split(['(', ',', ')', ' '])
            .skip(1)
            .filter(|name| !name.is_empty())
    }
}

/// A function that the plugin defines and the host calls.
#[derive(Clone, Copy)]
pub struct EntryPoint {
    /// Its position in [`Role::ENTRIES`].
    pub index: usize,
    pub name: &'static str,
    pub doc: &'static str,
}

/// A plugin compiled for one role.
pub trait Program<R: Role> {
    /// Makes a fresh instance and runs its top-level code.
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>>;

    /// Makes a fresh instance that has `assert`, and has not run the main file.
    fn start_for_tests(&self, _host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        Err(cannot_evaluate())
    }
}

/// One running instance. It spends from [`Host::fuel`], and is never called again after a fault.
pub trait Agent<R: Role> {
    fn defines(&mut self, entry: &EntryPoint) -> bool;

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value>;

    /// Runs source text, which sees the variables that `entry` would.
    fn evaluate(&mut self, _host: &mut Host<R>, _entry: &EntryPoint, _source: &str) -> Evaluation {
        Evaluation::Mistake(cannot_evaluate())
    }

    /// Straight after a call: the file and line that gave its answer, where the
    /// language knows them.
    fn place_of_answer(&self) -> Option<(String, u32)> {
        None
    }
}

fn cannot_evaluate() -> Box<Fault> {
    Fault::error("only Lua and Rhai can evaluate source text")
}
