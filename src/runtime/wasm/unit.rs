//! A module that has been checked, metered and compiled.

use super::outline::Outline;
use super::shortage::{self, unloadable};
use super::{engine, limits, meter, profiler, segments};
use crate::api::{Meta, Monitor, Plugin};
use crate::fault::{Fallible, Fault};
use crate::runtime::compiled::Compiled;
use std::borrow::Cow;
use std::rc::Rc;
use wasmtime::{Module, WasmBacktrace};

/// A compiled module keeps a file open, so the smallest must still count for something.
const LEAST_UNIT_BYTES: usize = 1 << 20;
/// A Rust guest's panic ends in several frames from these paths, which say nothing of its cause.
const PANIC_MACHINERY: [&str; 4] = [
    "__rustc::",
    "std::panicking::",
    "std::sys::",
    "core::panicking::",
];

pub struct Unit {
    pub module: Module,
    pub outline: Outline,
    /// Whether its code looks for a table of answers.
    pub reads_table: bool,
    is_profiled: bool,
}

impl Unit {
    /// Compiles a plugin, unless this thread has lately done so. `tabulated` is as for
    /// [`meter::add`].
    pub fn get(
        plugin: &Plugin,
        tabulated: Option<&Meta>,
        profile: bool,
        monitor: &dyn Monitor,
    ) -> Fallible<Rc<Self>> {
        let tabulated_name = tabulated.map_or("", Meta::name);
        let key = format!("{} {tabulated_name} {profile}", plugin.hash());
        let unit = Compiled::get(&key, || {
            let unit = Self::compile(plugin, tabulated, profile, monitor).map(Rc::new);
            let code_bytes = unit.as_ref().map_or(0, |unit| unit.code_bytes());
            let bytes = code_bytes + plugin.content_bytes();
            (unit, bytes.max(LEAST_UNIT_BYTES))
        });
        Result::clone(&unit)
    }

    fn compile(
        plugin: &Plugin,
        tabulated: Option<&Meta>,
        is_profiled: bool,
        monitor: &dyn Monitor,
    ) -> Fallible<Self> {
        let mut binary =
            wat::parse_bytes(plugin.module()).map_err(|error| text_fault(&error.to_string()))?;
        let mut outline = Outline::read(&binary).map_err(unloadable)?;
        if outline.counts.segments > limits::MAX_SEGMENTS
            && let Some(joined) = segments::joined(&binary)
        {
            outline = Outline::read(&joined).map_err(unloadable)?;
            binary = Cow::Owned(joined);
        }
        limits::check_sizes(&outline).map_err(unloadable)?;
        let metered =
            meter::add(&binary, tabulated).map_err(|error| unloadable(outline.place(&error)))?;
        limits::check_shapes(&outline, &metered.shapes).map_err(unloadable)?;

        let engine = engine::shared().map_err(unloadable)?;
        let mut module = engine::load(engine, &metered.binary, monitor)
            .map_err(|error| shortage::failure(&error))?;
        let reserved = profiler::MODULE;
        if module.imports().any(|import| import.module() == reserved) {
            return Err(unloadable(format!(
                "the module `{reserved}` is the host's own"
            )));
        }
        if is_profiled {
            module = profiler::instrument(&metered.binary, &outline)
                .and_then(|instrumented| Module::new(engine, instrumented))
                .map_err(unloadable)?;
        }
        Ok(Self {
            module,
            outline,
            reads_table: metered.reads_table,
            is_profiled,
        })
    }

    fn code_bytes(&self) -> usize {
        let image = self.module.image_range();
        image.end.addr() - image.start.addr()
    }

    /// The functions that were running when a call trapped, innermost first.
    pub fn stack_of(&self, error: &wasmtime::Error) -> Vec<String> {
        let frames = error
            .downcast_ref::<WasmBacktrace>()
            .map_or(&[][..], WasmBacktrace::frames);
        // The profiler's import comes before every function that has a body.
        let shift = u32::from(self.is_profiled);
        frames
            .iter()
            .map(|frame| self.outline.name(frame.func_index() - shift))
            .skip_while(|name| PANIC_MACHINERY.iter().any(|path| name.starts_with(path)))
            .collect()
    }
}

/// `wat` gives its place only inside its message: `cause\n --> <anon>:line:column\n…`.
fn text_fault(report: &str) -> Box<Fault> {
    let mut fault = unloadable(report.lines().next().unwrap_or_default());
    let place = report
        .split_once("<anon>:")
        .and_then(|(_, rest)| rest.lines().next()?.split_once(':'));
    if let Some((line, column)) = place {
        fault.line = line.parse().ok();
        fault.column = column.parse().ok();
    }
    fault
}
