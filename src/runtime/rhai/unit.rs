//! One file of a Rhai plugin, compiled once for any number of instances.

use super::engine::strict_engine;
use super::insertions::{self, Insertions};
use super::survey::{Survey, Tokens};
use crate::api::Plugin;
use crate::fault::{Fallible, Fault, FaultKind};
use crate::runtime::{Compiled, lookalikes};
use crate::text;
use rhai::{
    AST, ASTNode, Engine, Expr, Module, ParseError, ParseErrorType, Position, ScriptFuncDef,
    Shared, Stmt,
};
use std::rc::Rc;

pub const MAIN: &str = "main.rhai";
/// Marks the pseudo-variable that follows each top-level `let`; see `globals.rs`.
pub const PUBLISH: char = '@';

const SWITCH_HINT: &str = "a case of `switch` must be written out, and cannot be a constant's \
    name; write `if dir == LEFT { … } else if dir == UP { … }`, or the numbers that `minos api` \
    lists";

const MAX_KEYS: u64 = 10_000;
/// This many are about a second's work, and twice what the longest map needs.
const MAX_COMPARISONS: u64 = MAX_KEYS * MAX_KEYS;
/// What a token can come to in the syntax tree.
const BYTES_PER_TOKEN: usize = 200;

pub struct Unit {
    pub ast: AST,
    /// The most bytes that one operation could scan because of the source alone.
    pub longest_literal: usize,
    pub tokens: u64,
    /// The price of compiling it.
    pub fuel: u64,
    pub insertions: Insertions,
}

impl Unit {
    pub fn of(plugin: &Plugin, file: &str) -> Fallible<Rc<Self>> {
        let missing = || Fault::new(FaultKind::Load, "there is no main file");
        let source = plugin.sources().get(file).ok_or_else(missing)?;
        let compiled = Compiled::get(&format!("{}{file}", plugin.hash()), || {
            let unit = Self::afresh(plugin, file).map(Rc::new);
            let tokens = unit.as_ref().map_or(0, |unit| unit.tokens as usize);
            (unit, source.len() + (tokens + 10) * BYTES_PER_TOKEN)
        });
        Result::clone(&compiled)
    }

    /// Compiles a file without the cache.
    pub fn afresh(plugin: &Plugin, file: &str) -> Fallible<Self> {
        let source = plugin.sources().get(file).map_or("", String::as_str);
        Self::compile(strict_engine(), file, without_shebang(source)).map_err(|mut fault| {
            lookalikes::point_at(&mut fault, plugin, "//");
            fault
        })
    }

    pub fn compile(mut engine: Engine, file: &str, source: &str) -> Fallible<Self> {
        let (survey, insertions) = survey(file, source)?;
        // The author's own text goes first, so that a syntax error is in its terms.

        let mut ast = parse(&engine, file, source)?;
        if let Some(changed) = insertions.applied_to(source) {
            drop(ast);
            insertions::declare(&mut engine);
            ast = parse(&engine, file, &changed)?;
        }
        Ok(Self {
            longest_literal: longest_literal(source, &ast),
            ast,
            tokens: survey.tokens,
            fuel: survey.fuel(),
            insertions,
        })
    }
}

/// Empties a first line that starts with `#!`.
pub fn without_shebang(source: &str) -> &str {
    if source.starts_with("#!") {
        source.trim_start_matches(|c| c != '\n')
    } else {
        source
    }
}

/// Refuses a file that would take long to parse.
fn survey(file: &str, source: &str) -> Fallible<(Survey, Insertions)> {
    let mut survey = Survey::default();
    let mut insertions = Insertions::default();
    for located in Tokens::of(source) {
        survey.add(&located.token);
        insertions.add(&located);
        let mut fault = if survey.keys() > MAX_KEYS {
            Fault::new(
                FaultKind::Load,
                format!("this map has more than {MAX_KEYS} keys, the limit"),
            )
        } else if survey.comparisons > MAX_COMPARISONS {
            Fault::new(
                FaultKind::Load,
                "by here the file has too many keys and names to compile quickly",
            )
        } else {
            continue;
        };
        locate(&mut fault, file, located.position);
        return Err(fault.with_hint("keep data in an array, and fill a map from it in a loop"));
    }
    Ok((survey, insertions))
}

fn longest_literal(source: &str, ast: &AST) -> usize {
    // Ranges and imports are tried one by one. Each takes as long as scanning this many bytes.
    const BYTES_PER_RANGE: usize = 32;
    const BYTES_PER_IMPORT: usize = 8;
    let mut longest = text::words(source).map(str::len).max().unwrap_or(0);
    let mut imports = 0;
    ast.walk(&mut |path: &[ASTNode]| {
        longest = longest.max(match path.last() {
            Some(ASTNode::Expr(Expr::StringConstant(text, _))) => text.len(),
            Some(ASTNode::Stmt(Stmt::Switch(switch, _))) => {
                let (_, cases) = &**switch;
                cases.ranges.len() * BYTES_PER_RANGE
            }
            Some(ASTNode::Stmt(Stmt::Import(..))) => {
                imports += 1;
                imports * BYTES_PER_IMPORT
            }
            _ => 0,
        });
        true
    });
    longest
}

/// A function's statements, which Rhai shows only to a walk of the tree.
pub fn body(function: &Shared<ScriptFuncDef>) -> Vec<Stmt> {
    let mut alone = Module::new();
    alone.set_script_fn(function.clone());
    let mut statements = Vec::new();
    AST::new([], alone).walk(&mut |path: &[ASTNode]| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// The name of the variable that a node reads. The hook for variables is given this very string.
pub fn variable_name<'a>(node: &ASTNode<'a>) -> Option<&'a str> {
    let ASTNode::Expr(Expr::Variable(variable, ..)) = node else {
        return None;
    };
    let (_, name, ..) = &**variable;
    Some(name)
}

/// Rhai names a closure after its hash.
pub fn shown_name(function: &str) -> &str {
    if function.starts_with("anon$") {
        "(closure)"
    } else {
        function
    }
}

fn parse(engine: &Engine, file: &str, source: &str) -> Fallible<AST> {
    let mut parsed = engine
        .compile(source)
        .map_err(|ParseError(cause, position)| {
            let mut fault = Fault::new(FaultKind::Load, cause.to_string());
            locate(&mut fault, file, position);
            if *cause == ParseErrorType::ExprExpected("a literal".into()) {
                fault = fault.with_hint(SWITCH_HINT);
            }
            fault
        })?;
    parsed.set_source(file);
    let statements = parsed
        .statements()
        .iter()
        .flat_map(|statement| [Some(statement.clone()), publisher(statement)]);
    Ok(AST::new_with_source(
        statements.flatten(),
        parsed.shared_lib().clone(),
        file,
    ))
}

fn publisher(statement: &Stmt) -> Option<Stmt> {
    let Stmt::Var(definition, _, position) = statement else {
        return None;
    };
    let (defined, ..) = &**definition;
    let name = format!("{PUBLISH}{}", defined.name);
    // The variable has no index, no namespace and no hash, so Rhai asks the hook for it by name.
    let variable = Box::new((None, name.into(), Default::default(), 0));
    let read = Expr::Variable(variable, None, *position);
    Some(Stmt::Expr(Box::new(read)))
}

/// Points a fault at a position, if Rhai has kept one.
pub fn locate(fault: &mut Fault, file: &str, position: Position) {
    if let Some(line) = position.line() {
        fault.file = Some(file.to_owned());
        fault.line = Some(line as u32);
        fault.column = position.position().map(|column| column as u32);
    }
}
