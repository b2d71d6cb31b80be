//! Finds the local variables of a fault's frames, in a second playing of its game.
//!
//! Rhai has dropped them by the time that an error reaches the host. But a game repeats exactly, so
//! the second time it is known which lines will be on the stack. Each call's variables are noted
//! whenever one of those lines reads a variable, and at a probe that is put before each of their
//! statements. Probes cost no fuel.
//!
//! A script that the host stops at the read of a variable needs none of this for its innermost
//! frame: its error carries [`LocalsAtStop`].

use super::engine::strict_engine;
use super::heap;
use super::meter::InstanceMeter;
use super::show::show;
use super::survey::Tokens;
use super::unit::{self, Unit};
use crate::api::Plugin;
use crate::fault::{Fallible, Fault, FaultKind, Frame, Local};
use crate::runtime::TOP_LEVEL;
use crate::runtime::extent::{Extent, MOST_LOCALS};
use crate::text;
use rhai::{ASTNode, Dynamic, Engine, EvalContext, FnPtr, Token};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A probe is this word and the number of the line that it stands for.
const PROBE: &str = "minos_probe_of_line";
/// Rhai counts a probe once as a statement, and once as an expression.
const OPERATIONS_PER_PROBE: u64 = 2;
/// Showing variables takes far longer than running a line. So when the fault is a lack of fuel, a
/// line that has been reached this often shows none until only the last of the fuel is left.
const BUSY_LINE_VISITS: u64 = 1000;
const LAST_FUEL: i64 = 100_000;

/// The variables of the call in which a stopped script was unwound.
#[derive(Clone)]
pub struct LocalsAtStop(pub Vec<Local>);

/// The last variables of the call that is running, oldest first.
pub fn in_scope(context: &EvalContext) -> Vec<Local> {
    let newest_first = context.scope().iter_raw();
    let mut locals: Vec<_> = newest_first
        .filter(|(_, _, value)| value.is_locked() || !value.is::<FnPtr>())
        .take(MOST_LOCALS)
        .map(|(name, _, value)| Local {
            name: text::shortened(name, 80),
            value: show(value, Extent::BRIEF),
        })
        .collect();
    locals.reverse();
    locals
}

pub struct LocalsFinder {
    /// The turn of the fault. Nothing is noted on any other.
    turn: u32,
    is_that_turn: Cell<bool>,
    runs_out_of_fuel: bool,
    /// How often this call has reached each line.
    visits: RefCell<BTreeMap<u32, u64>>,
    /// The lines on the fault's stack, by file.
    lines: BTreeMap<String, BTreeSet<u32>>,
    /// For each variable on those lines, the address of its name in the syntax tree, and the line.
    lines_by_name_address: RefCell<BTreeMap<usize, u32>>,
    /// The names of the script's functions. The other frames of a stack are those of
    /// Rhai's library.
    functions: RefCell<BTreeSet<String>>,
    /// The last note of each call, outermost first.
    notes: RefCell<Vec<Note>>,
}

struct Note {
    call_level: usize,
    line: u32,
    locals: Vec<Local>,
}

impl LocalsFinder {
    /// `fault` is from the first playing, and names files as the user knows them.
    pub fn new(fault: &Fault, plugin: &Plugin) -> Self {
        let lines_in = |file: &str| {
            let shown = Some(plugin.shown_path(file));
            let frames = fault.stack.iter().filter(|frame| frame.file == shown);
            frames.filter_map(|frame| frame.line).collect()
        };
        Self {
            turn: fault.turn,
            is_that_turn: Cell::new(false),
            runs_out_of_fuel: fault.kind == FaultKind::Fuel,
            visits: RefCell::default(),
            lines: plugin
                .scripts()
                .map(|(file, _)| (file.to_owned(), lines_in(file)))
                .collect(),
            lines_by_name_address: RefCell::default(),
            functions: RefCell::new([TOP_LEVEL.to_owned()].into()),
            notes: RefCell::default(),
        }
    }

    /// A file compiled again with its probes, at the price of `plain`.
    pub fn with_probes(&self, plugin: &Plugin, file: &str, plain: &Unit) -> Fallible<Rc<Unit>> {
        let lines = &self.lines[file];
        let source = insert_probes(unit::without_shebang(&plugin.sources()[file]), lines);
        let mut parser = strict_engine();
        parser
            .register_custom_syntax([PROBE, "$int$"], false, |_, _| Ok(Dynamic::UNIT))
            .ok();
        let unit = Unit {
            tokens: plain.tokens,
            fuel: plain.fuel,
            ..Unit::compile(parser, file, &source)?
        };
        let functions = unit
            .ast
            .iter_fn_def()
            .map(|function| unit::shown_name(&function.name).to_owned());
        self.functions.borrow_mut().extend(functions);
        unit.ast.walk(&mut |path: &[ASTNode]| {
            if let Some(node) = path.last()
                && let Some(name) = unit::variable_name(node)
                && let Some(line) = node.position().line().map(|line| line as u32)
                && lines.contains(&line)
            {
                self.lines_by_name_address
                    .borrow_mut()
                    .insert(name.as_ptr().addr(), line);
            }
            true
        });
        Ok(Rc::new(unit))
    }

    /// Lets an instance's engine run the probes.
    pub fn install(self: Rc<Self>, engine: &mut Engine, meter: Rc<InstanceMeter>) {
        meter.watched_variables.set(usize::MAX);
        engine
            .register_custom_syntax([PROBE, "$int$"], false, move |context, inputs| {
                meter.refund_operations(OPERATIONS_PER_PROBE);
                let line = inputs[0].get_literal_value::<i64>().unwrap_or_default();
                self.note(context, line as u32, meter.fuel.get());
                Ok(Dynamic::UNIT)
            })
            .ok();
    }

    pub fn begin_call(&self, turn: u32) {
        self.is_that_turn.set(turn == self.turn);
        self.notes.borrow_mut().clear();
        self.visits.borrow_mut().clear();
    }

    pub fn reach_variable(&self, name: &str, context: &EvalContext, fuel_left: i64) {
        if let Some(&line) = self
            .lines_by_name_address
            .borrow()
            .get(&name.as_ptr().addr())
        {
            self.note(context, line, fuel_left);
        }
    }

    fn note(&self, context: &EvalContext, line: u32, fuel_left: i64) {
        if !self.is_that_turn.get() {
            return;
        }
        let _paused = heap::pause();
        let mut visits = self.visits.borrow_mut();
        let visits = visits.entry(line).or_default();
        *visits += 1;
        let is_early = self.runs_out_of_fuel && fuel_left > LAST_FUEL;
        // An empty note still replaces the earlier one, whose values are out of date.
        let locals = if is_early && *visits > BUSY_LINE_VISITS {
            Vec::new()
        } else {
            in_scope(context)
        };
        let call_level = context.call_level();
        let mut notes = self.notes.borrow_mut();
        notes.retain(|note| note.call_level < call_level);
        notes.push(Note {
            call_level,
            line,
            locals,
        });
    }

    /// Gives the frames of a whole stack their variables. Notes that are left over come from calls
    /// that have returned.
    pub fn fill(&self, innermost_first: &mut [Frame]) {
        let mut notes = self.notes.take().into_iter().peekable();
        let is_in_script = |frame: &&mut Frame| self.functions.borrow().contains(&frame.function);
        for frame in innermost_first.iter_mut().rev().filter(is_in_script) {
            if let Some(note) = notes.next_if(|note| Some(note.line) == frame.line) {
                frame.locals = note.locals;
            }
        }
    }
}

/// Where a statement begins.
struct StatementStart {
    /// The end of the token before it.
    offset: usize,
    line: u32,
}

/// Puts a probe before each statement that begins on one of the lines, or else before the one that
/// reaches into it.
fn insert_probes(source: &str, lines: &BTreeSet<u32>) -> String {
    let starts = statement_starts(source);
    let mut probes = BTreeMap::new();
    for &line in lines {
        let earlier = starts.partition_point(|start| start.line < line);
        let end = starts.partition_point(|start| start.line <= line);
        let first = earlier.min(end.saturating_sub(1));
        for start in &starts[first..end] {
            probes.entry(start.offset).or_insert(line);
        }
    }
    let mut probed = String::new();
    let mut copied = 0;
    for (offset, line) in probes {
        probed += &source[copied..offset];
        probed += &format!(" {PROBE} {line}; ");
        copied = offset;
    }
    probed + &source[copied..]
}

fn statement_starts(source: &str) -> Vec<StatementStart> {
    let mut starts = Vec::new();
    let mut previous = Token::SemiColon;
    let mut offset = 0;
    // The brace that follows `switch` opens its cases, which are no statements.
    let mut awaits_cases = false;
    for located in Tokens::of(source) {
        let is_start = match (&previous, &located.token) {
            (Token::LeftBrace, _) if std::mem::take(&mut awaits_cases) => false,
            (_, Token::RightBrace) => false,
            (Token::SemiColon | Token::LeftBrace, _) => true,
            (Token::RightBrace, next) => cannot_follow_an_expression(next),
            _ => false,
        };
        if is_start {
            let line = located.position.line().unwrap_or(0) as u32;
            starts.push(StatementStart { offset, line });
        }
        awaits_cases |= located.token == Token::Switch;
        previous = located.token;
        offset = located.end;
    }
    starts
}

fn cannot_follow_an_expression(token: &Token) -> bool {
    use Token::{Const, Do, For, Identifier, If, Let, Loop, Reserved, Return, Switch, Throw, Try};
    matches!(
        token,
        Identifier(_)
            | Reserved(_)
            | Let
            | Const
            | If
            | Switch
            | For
            | Loop
            | Do
            | Try
            | Throw
            | Return
    )
}
