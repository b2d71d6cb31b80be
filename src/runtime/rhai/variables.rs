//! The hook that Rhai calls at every read of a variable.

use super::binder::Bindings;
use super::globals::Globals;
use super::heap;
use super::locals::{self, LocalsAtStop, LocalsFinder};
use super::meter::{InstanceMeter, RhaiResult};
use rhai::{Dynamic, EvalAltResult, EvalContext, Position};
use std::rc::Rc;

pub struct Variables<R> {
    meter: Rc<InstanceMeter>,
    bindings: Rc<Bindings<R>>,
    globals: Globals,
    locals_finder: Option<Rc<LocalsFinder>>,
}

impl<R> Variables<R> {
    pub fn new(
        meter: Rc<InstanceMeter>,
        bindings: Rc<Bindings<R>>,
        locals_finder: Option<Rc<LocalsFinder>>,
    ) -> Self {
        Self {
            locals_finder,
            meter,
            bindings,
            globals: Globals::default(),
        }
    }

    /// `local_index` is 0 unless the variable is known to be local. `None` leaves the read to Rhai.
    #[inline(always)]
    pub fn read(
        &self,
        name: &str,
        local_index: usize,
        context: EvalContext,
    ) -> RhaiResult<Option<Dynamic>> {
        if local_index > self.meter.watched_variables.get() {
            Ok(None)
        } else {
            self.read_watched(name, local_index, context)
        }
    }

    /// Out of line, so that reading a local variable stays a few instructions.
    #[inline(never)]
    fn read_watched(
        &self,
        name: &str,
        local_index: usize,
        mut context: EvalContext,
    ) -> RhaiResult<Option<Dynamic>> {
        let Self {
            meter,
            bindings,
            globals,
            locals_finder,
        } = self;
        if let Some(finder) = locals_finder {
            finder.reach_variable(name, &context, meter.fuel.get());
        }
        if meter.check().is_err() {
            let _paused = heap::pause();
            let locals = Dynamic::from(LocalsAtStop(locals::in_scope(&context)));
            return Err(EvalAltResult::ErrorRuntime(locals, Position::NONE).into());
        }
        if let Some(profiler) = &meter.profiler {
            let _paused = heap::pause();
            profiler.borrow_mut().reach_variable(name, meter.fuel.get());
        }
        let value = if local_index > 0 {
            None
        } else {
            globals.resolve(name, &mut context, meter, &bindings.constants)
        };
        // Rhai would find out later, with no place to show, or panic.
        if value.as_ref().is_some_and(Dynamic::is_locked) {
            return Err(EvalAltResult::ErrorDataRace(format!("`{name}`"), Position::NONE).into());
        }
        Ok(value)
    }
}
