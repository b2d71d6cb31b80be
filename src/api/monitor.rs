//! Whoever watches a game from outside it.

use super::{Agent, Evaluation, Language, Pause, Role};
use crate::fault::{Fallible, Fault};
use crate::fuel::Amount;
use std::any::Any;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

/// The nanoseconds that a role's fuel has earned and its calls have not taken. A seat only keeps it
/// for the monitor.
#[derive(Clone, Copy, Default)]
pub struct TimeCredit(pub i64);

/// A monitor is told whenever a plugin is about to use the machine.
pub trait Monitor {
    /// A plugin is about to run on at most `fuel`. An error takes the place of that call.
    fn enter(&self, _language: Language, _fuel: Amount, _credit: TimeCredit) -> Fallible<()> {
        Ok(())
    }

    /// The call has this much of its fuel left. Only Rhai says so, now and then.
    fn note_fuel_left(&self, _fuel_left: u64) {}

    fn leave(&self, _fuel_spent: u64, _credit: &mut TimeCredit) {}

    /// A plugin is about to be compiled. An error takes the place of that.
    fn enter_compiler(&self) -> Fallible<()> {
        Ok(())
    }

    fn leave_compiler(&self) {}

    /// What the compiler made of a metered wasm module under these settings, if that can be
    /// had without compiling it here. It is run unchecked, so it must come from the compiler
    /// and nowhere else.
    fn machine_code(&self, _settings: u64, _module: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Passes a request to whoever keeps the game's Python processes. There is no answer if that
    /// is this process.
    fn ask_about_python(&self, _request: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Puts a question to whoever is stepping the game. There is no answer if they have gone.
    fn ask_player(&self, _question: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Takes an instance that has made its last call. Freeing one can overflow the stack,
    /// outside any call.
    fn discard(&self, _instance: Box<dyn Any>) {}

    /// The time from now on goes to this role, in a game that has several.
    fn note_role(&self, _role: usize) {}

    /// A plugin has been given something that follows from the game's seed.
    fn note_seed_used(&self) {}

    fn print(&self, _turn: u32, _text: &str) {}

    /// Whether it wants [`Self::pause`] to be called before each turn's call.
    fn has_breakpoint(&self) -> bool {
        false
    }

    /// Returns at once to let the call go ahead. If it evaluates anything, it must never return.
    fn pause(&self, _pause: Pause, _evaluate: &mut dyn FnMut(&str) -> Evaluation) {}

    /// The fault that this game is known to end in, if it is played again to find that fault's
    /// local variables.
    fn expected_fault(&self) -> Option<&Fault> {
        None
    }
}

/// The monitor of a game played in-process.
pub struct Unwatched;

impl Monitor for Unwatched {}

/// An instance that lasts between calls, and goes to the monitor in the end.
pub(super) struct Lasting<R: Role> {
    agent: ManuallyDrop<Box<dyn Agent<R>>>,
    monitor: Rc<dyn Monitor>,
}

impl<R: Role> Lasting<R> {
    pub fn new(agent: Box<dyn Agent<R>>, monitor: &Rc<dyn Monitor>) -> Self {
        Self {
            agent: ManuallyDrop::new(agent),
            monitor: monitor.clone(),
        }
    }
}

impl<R: Role> Deref for Lasting<R> {
    type Target = dyn Agent<R>;

    fn deref(&self) -> &Self::Target {
        &**self.agent
    }
}

impl<R: Role> DerefMut for Lasting<R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut **self.agent
    }
}

impl<R: Role> Drop for Lasting<R> {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let agent = unsafe { ManuallyDrop::take(&mut self.agent) };
        self.monitor.discard(Box::new(agent));
    }
}
