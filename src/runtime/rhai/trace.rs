//! Turns Rhai's errors into faults.

use super::binder::{self, Bindings};
use super::engine::MAX_CALL_DEPTH;
use super::locals::LocalsAtStop;
use super::meter::InstanceMeter;
use super::modules::CompiledFiles;
use super::prices;
use super::unit::{self, MAIN};
use crate::api::{Meta, Plugin};
use crate::fault::{Fault, Frame};
use crate::runtime::{TOP_LEVEL, modules, suggest_name};
use rhai::{Dynamic, EvalAltResult};

pub const IN_USE_HINT: &str = "`list.filter(…)`, `sort`, `map` and the like lock `list` while they \
    call back; call them on a copy of it";

/// The name of the debugger's prompt, as a function and as a file. Faults leave it out.
pub const PROMPT: &str = "(prompt)";

/// `stop` is the host's own reason for ending the call, if it had one; the error then only
/// tells the place.
pub fn fault_from<R>(
    mut error: Box<EvalAltResult>,
    stop: Option<Box<Fault>>,
    entry: &str,
    bindings: &Bindings<R>,
    files: &CompiledFiles,
) -> Box<Fault> {
    let mut function = entry.to_owned();
    let mut file = if entry == PROMPT { PROMPT } else { MAIN }.to_owned();
    let mut stack = Vec::new();
    let position = loop {
        let position = error.take_position();
        if let Some(line) = position.line().filter(|_| file != PROMPT) {
            stack.push(Frame {
                file: Some(file.clone()),
                line: Some(line as u32),
                ..Frame::of(function)
            });
        }
        error = match *error {
            EvalAltResult::ErrorInFunctionCall(name, source, inner, _) => {
                file = if source.is_empty() { file } else { source };
                function = unit::shown_name(&name).to_owned();
                inner
            }
            EvalAltResult::ErrorInModule(module, inner, _) => {
                file = module;
                function = TOP_LEVEL.to_owned();
                inner
            }
            _ => break position,
        };
    };
    stack.reverse();
    if let Some(finder) = &files.locals_finder {
        finder.fill(&mut stack);
    }
    if let EvalAltResult::ErrorRuntime(thrown, _) = &*error
        && let Some(at_stop) = thrown.read_lock::<LocalsAtStop>()
        && let Some(innermost) = stack
            .first_mut()
            .filter(|_| !position.is_none() && file != PROMPT)
    {
        innermost.locals.clone_from(&at_stop.0);
    }
    let mut fault = stop.unwrap_or_else(|| describe(&error, bindings, &files.plugin));
    if fault.line.is_none() && file != PROMPT {
        unit::locate(&mut fault, &file, position);
    }
    fault.with_stack(stack)
}

fn describe<R>(error: &EvalAltResult, bindings: &Bindings<R>, plugin: &Plugin) -> Box<Fault> {
    let names: Vec<_> = bindings
        .metas
        .iter()
        .map(Meta::name)
        .chain(bindings.constants.keys().copied())
        .collect();
    match error {
        EvalAltResult::ErrorRuntime(thrown, _) => Fault::error(thrown_text(thrown)),
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            suggest_name(Fault::error(error.to_string()), name, &names, plugin)
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let fault = Fault::error(
                error
                    .to_string()
                    .replace("&str | ImmutableString | String", "string"),
            );
            let name = call.split(' ').next().unwrap_or_default();
            match bindings.metas.iter().find(|meta| meta.name() == name) {
                Some(meta) => fault.with_hint(format!("call it as `{}`", meta.signature)),
                None if name == "timestamp" => fault
                    .with_hint("a strategy has no clock; `turn()` and `fuel_left()` tell the time"),
                None if name.starts_with(char::is_alphabetic) => {
                    suggest_name(fault, name, &names, plugin)
                }
                None => fault,
            }
        }
        EvalAltResult::ErrorDataRace(what, _) => {
            let what = if what.starts_with('`') {
                what
            } else {
                "a variable"
            };
            Fault::error(format!(
                "{what} was used while one of its own methods was running"
            ))
            .with_hint(IN_USE_HINT)
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            Fault::error(format!("calls nest more than {MAX_CALL_DEPTH} deep"))
                .with_hint("if the recursion does end, use a loop and an array as its stack")
        }
        EvalAltResult::ErrorModuleNotFound(name, _) => {
            // Rhai says the same of `name::f()` when the file is there and was never imported.
            let files = plugin
                .scripts()
                .filter_map(|(file, _)| file.strip_suffix(".rhai"));
            let is_named = |path: &&str| path.rsplit('/').next() == Some(name);
            let is_imported = plugin.mentions(&format!("import \"{name}\""));
            let hint = match files
                .filter(is_named)
                .find(|path| path == name || !is_imported)
            {
                Some(path) => format!("add `import \"{path}\" as {name};` at the top of the file"),
                None => modules::hint_for_missing(plugin, name, "/"),
            };
            Fault::error(error.to_string()).with_hint(hint)
        }
        _ => Fault::error(error.to_string()),
    }
}

/// A thrown value, spelled out only if it is small.
fn thrown_text(thrown: &Dynamic) -> String {
    let allowance = InstanceMeter::with_fuel(1000);
    match prices::weigh(&allowance, thrown, 0) {
        Ok(weight) if thrown.is_string() || weight.values + weight.text_bytes < 2000 => {
            thrown.to_string()
        }
        _ => binder::read(thrown).to_string(),
    }
}
