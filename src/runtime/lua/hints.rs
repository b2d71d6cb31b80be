//! What to tell the author of a Lua script that has faulted. Lua gives the cause of an
//! error only as text.

use crate::api::Plugin;
use crate::fault::{Fault, FaultKind};
use crate::runtime::{lookalikes, modules, suggest_name};
use crate::text;

/// The names that Lua 5.5 or the sandbox lacks, each as a script writes it, with what
/// to do instead.
const ABSENT: &[(&[&str], &str)] = &[
    (&["unpack"], "in Lua 5.5 this is `table.unpack`"),
    (&["math.pow"], "Lua 5.5 has no `math.pow`; write `x ^ y`"),
    (&["math.mod"], "Lua 5.5 has no `math.mod`; write `x % y`"),
    (
        &["math.log10"],
        "Lua 5.5 has no `math.log10`; write `math.log(x, 10)`",
    ),
    (&["math.atan2"], "in Lua 5.5 this is `math.atan(y, x)`"),
    (
        &["table.getn", "table.maxn"],
        "in Lua 5.5 the length of a list is `#list`",
    ),
    (
        &["table.foreach", "table.foreachi"],
        "write a loop: `for key, value in pairs(t) do … end`",
    ),
    (&["string.gfind"], "in Lua 5.5 this is `string.gmatch`"),
    (&["bit32", "bit"], BITS),
    (&["loadstring"], "in Lua 5.5 this is `load`"),
    (
        &["setfenv", "getfenv"],
        "in Lua 5.5 a function's environment is its `_ENV`, or the fourth argument of `load`",
    ),
    (
        &["module"],
        "in Lua 5.5 a module is a file that returns a table",
    ),
    (
        &["dofile", "loadfile"],
        "`require` loads the other files of the strategy's folder",
    ),
    (
        &["io"],
        "a strategy has no clock, files or environment; `print` writes to the log, and \
         `read_data(path)` reads a file of its folder",
    ),
    (
        &["os"],
        "a strategy has no clock, files or environment; `turn()` and `fuel_left()` tell the time",
    ),
    (
        &["debug"],
        "a strategy has no `debug` library; `--break TURN` stops a game to look inside it",
    ),
];
const BITS: &str =
    "Lua 5.5 has operators for bits: `a & b`, `a | b`, `a ~ b`, `~a`, `a << n` and `a >> n`";

const FOREIGN_OPERATORS: [(&str, &str); 5] = [
    ("!=", "~="),
    ("!", "not"),
    ("&&", "and"),
    ("||", "or"),
    ("++", "x = x + 1"),
];

/// Adds a hint, unless the fault has one or there is none to give. `host_names` are those of
/// the role's API.
pub fn add(mut fault: Box<Fault>, host_names: &[&'static str], plugin: &Plugin) -> Box<Fault> {
    if fault.hint.is_some() {
        return fault;
    }
    let message = fault.message.clone();
    let quoted_after = |opening: &str| Some(message.split_once(opening)?.1.split_once('\'')?.0);
    if let Some(name) = quoted_after("attempt to assign to const variable '") {
        fault.hint = is_loop_variable(name, plugin).then(|| {
            format!(
                "in Lua 5.5 a loop's variable cannot be changed; begin the loop's body with `local \
                 {name} = {name}`, or use `while` to skip ahead"
            )
        });
    } else if fault.kind == FaultKind::Load {
        fault.hint = foreign_operator(&fault, plugin);
        lookalikes::point_at(&mut fault, plugin, "--");
    } else if let Some(name) = quoted_after("module '").filter(|_| message.ends_with("' not found"))
    {
        let library = remedy(|absent| absent == name && ["bit", "bit32", "os"].contains(&name));
        fault.hint = library.or_else(|| Some(modules::hint_for_missing(plugin, name, ".")));
    } else if let Some(name) = quoted_after("a nil value (global '") {
        match remedy(|absent| absent == name) {
            Some(remedy) => fault.hint = Some(remedy),
            None => return suggest_name(fault, name, host_names, plugin),
        }
    } else if let Some((_, variable)) = message.split_once("a nil value (")
        && let Some(name) = variable.split('\'').nth(1)
    {
        // This is a field, or a variable that was set as in `local pow = math.pow`.
        fault.hint = remedy(|absent| match absent.split_once('.') {
            Some((_, field)) => field == name && plugin.mentions(absent),
            None => absent == name && plugin.mentions(&format!("{name} = {name}")),
        });
    }
    fault
}

/// What to write for an operator of another language, if a syntax error is at one.
fn foreign_operator(fault: &Fault, plugin: &Plugin) -> Option<String> {
    let source = plugin.sources().get(fault.file.as_ref()?)?;
    let line = source.lines().nth(fault.line?.checked_sub(1)? as usize)?;
    let (_, token) = fault.message.strip_suffix('\'')?.rsplit_once("near '")?;
    let has = |operator: &str| operator.starts_with(token) && line.contains(operator);
    if let Some((operator, remedy)) = FOREIGN_OPERATORS.iter().find(|(operator, _)| has(operator)) {
        return Some(format!("Lua has no `{operator}`; write `{remedy}`"));
    }
    let is_assignment =
        ["+", "-", "*", "/", "//", "%", ".."].contains(&token) && has(&format!("{token}="));
    is_assignment.then(|| format!("Lua has no `{token}=`; write `x = x {token} y`"))
}

fn remedy(is_meant: impl Fn(&str) -> bool) -> Option<String> {
    let (_, remedy) = ABSENT
        .iter()
        .find(|(names, _)| names.iter().any(|name| is_meant(name)))?;
    Some((*remedy).to_owned())
}

fn is_loop_variable(name: &str, plugin: &Plugin) -> bool {
    plugin.scripts().any(|(_, source)| {
        let mut pairs = text::words(source).zip(text::words(source).skip(1));
        pairs.any(|pair| pair == ("for", name))
    })
}
