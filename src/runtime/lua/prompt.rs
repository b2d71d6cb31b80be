//! Evaluates what is typed at the debugger's prompt, as if it stood in the strategy's own code.
//!
//! Most of a Lua script's state is in top-level `local`s, which only its functions can see. So the
//! text is compiled with variables of the same names, and those are then joined to the real ones.

use super::binder::{self, Quoting};
use super::meter::meter;
use super::peek::{Peeked, Upvalue};
use super::{chunks, trace};
use crate::api::Value;
use crate::text;
use mlua::ffi::{self, lua_State};

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::ffi::c_int;

// The arguments of `evaluate`.
const GLOBALS: c_int = 1;
const ENTRY: c_int = 2;
pub const ARGUMENT_COUNT: c_int = 2;

/// Takes the table of globals and the function that the game would call next. Replaces the text in
/// the sandbox's `prompt` with its values.
pub unsafe extern "C-unwind" fn evaluate(state: *mut lua_State) -> c_int {
    // SAFETY: called by Lua with a lent sandbox. Only `compile` and `join_variables` own memory,
    // and neither raises.
    unsafe {
        if !compile(state) {
            ffi::lua_error(state);
        }
        ffi::lua_call(state, 0, 1);
        join_variables(state);
        ffi::lua_insert(state, 1);
        ffi::lua_settop(state, 1);
        ffi::lua_call(state, 0, ffi::LUA_MULTRET);
        binder::join_arguments(state, Quoting::Quoted);
        if let Value::Text(shown) = binder::read_up_to(state, 1, 1 << 20) {
            (*meter().sandbox()).prompt.replace(shown);
        }
    }
    0
}

/// Pushes a chunk that returns the text as a function, or else a syntax error.
unsafe fn compile(state: *mut lua_State) -> bool {
    // SAFETY: the caller is `evaluate`. What was peeked at is dropped before the next
    // chunk is compiled.
    unsafe {
        let typed = (*meter().sandbox()).prompt.take();
        let is_sound = |source: &&String| {
            ffi::lua_settop(state, ARGUMENT_COUNT);
            chunks::compile(state, trace::PRELUDE_CHUNK, source)
        };
        let as_expression = format!("return {typed}");
        let Some(body) = [&as_expression, &typed].into_iter().find(is_sound) else {
            return false;
        };
        ffi::lua_settop(state, ARGUMENT_COUNT);
        let declarations: String = {
            let variables = variables(state);
            let words: BTreeSet<_> = text::words(&typed).collect();
            let named = words
                .into_iter()
                .filter(|word| variables.contains_key(word.as_bytes()));
            named.map(|name| format!("local {name} ")).collect()
        };
        let source = format!("{declarations}return function(...) {body}\nend");
        chunks::compile(state, trace::PRELUDE_CHUNK, &source)
    }
}

/// Joins the upvalues of the function on top of the stack to the script's variables of
/// the same names.
unsafe fn join_variables(state: *mut lua_State) {
    // SAFETY: the caller is `evaluate`, and Lua neither runs nor allocates here.
    unsafe {
        let variables = variables(state);
        if let Peeked::LuaFunction(typed) = Peeked::on_stack(state, ffi::lua_gettop(state)) {
            for upvalue in typed.upvalues() {
                if let Some(real) = variables.get(upvalue.name) {
                    upvalue.join(state, real);
                }
            }
        }
    }
}

/// The local variables that the script's functions have captured. Of two with one name, the entry's
/// own wins, then a global, then one from the main file.
unsafe fn variables<'a>(state: *mut lua_State) -> HashMap<&'a [u8], Upvalue<'a>> {
    // SAFETY: the caller is a part of `evaluate`, and drops the result before Lua runs.
    let [globals, entry] = [GLOBALS, ENTRY].map(|slot| unsafe { Peeked::on_stack(state, slot) });
    let is_in_main = |upvalue: &Upvalue| upvalue.owner.chunk == b"@main.lua";
    let mut variables = HashMap::new();
    for upvalue in reachable_upvalues([entry, globals]) {
        let kept = variables.entry(upvalue.name).or_insert(upvalue);
        if is_in_main(&upvalue) && !is_in_main(kept) {
            *kept = upvalue;
        }
    }
    if let Peeked::Table(globals) = globals {
        for (key, _) in globals.slots().flatten() {
            if let Peeked::Text(name) = key {
                variables.remove(name);
            }
        }
    }
    if let Peeked::LuaFunction(entry) = entry {
        variables.extend(entry.upvalues().map(|upvalue| (upvalue.name, upvalue)));
    }
    variables.remove(b"_ENV".as_slice());
    variables
}

/// The upvalues of every function that can be reached from `roots`, nearest first.
fn reachable_upvalues<'a>(roots: [Peeked<'a>; 2]) -> Vec<Upvalue<'a>> {
    let mut found = Vec::new();
    let mut pending = VecDeque::from(roots);
    let mut seen_tables = HashSet::new();
    let mut seen_functions = HashSet::new();
    let leads_on = |value: &Peeked| matches!(value, Peeked::Table(_) | Peeked::LuaFunction(_));
    while let Some(value) = pending.pop_front() {
        match value {
            Peeked::Table(table) if seen_tables.insert(table) => {
                let values = table.slots().flatten().map(|(_, value)| value);
                pending.extend(values.filter(leads_on));
            }
            Peeked::LuaFunction(function) if seen_functions.insert(function.address) => {
                pending.extend(function.upvalues().map(|upvalue| upvalue.value));
                found.extend(function.upvalues());
            }
            _ => {}
        }
    }
    found
}
