//! A strategy's own tests. Each runs in a fresh instance, on turn 1 of a game, so that it can
//! call the host.

use super::games::{Job, LabyrinthGame, TimingGame, enter};
use crate::api::{
    Agent, Entrant, EntryPoint, Evaluation, Host, Language, Monitor, Plugin, Program, Role, Value,
};
use crate::fault::{Fallible, Fault};
use crate::runtime::script_functions;
use crate::timing;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const PREFIX: &str = "test_";

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub file: String,
    pub function: String,
    /// False if it is local, private or a field of a table, so that nothing outside its file can
    /// call it by name.
    pub is_global: bool,
}

/// The `test_*` functions of a plugin's test files, in order of file and line.
pub fn find_tests(plugin: &Plugin) -> Vec<Test> {
    let mut tests = Vec::new();
    for (file, source) in plugin.scripts().filter(|(file, _)| is_test_file(file)) {
        let functions = script_functions(plugin.language(), source).into_iter();
        tests.extend(
            functions
                .filter(|function| function.name.starts_with(PREFIX))
                .map(|function| Test {
                    file: file.to_owned(),
                    function: function.name.to_owned(),
                    is_global: function.is_global,
                }),
        );
    }
    tests
}

fn is_test_file(file: &str) -> bool {
    let path = file.rsplit_once('.').map_or(file, |(path, _suffix)| path);
    let is_named_for_tests = |part: &str| {
        ["test", "tests"].contains(&part) || part.starts_with(PREFIX) || part.ends_with("_test")
    };
    path.split('/').any(is_named_for_tests)
}

/// The game in which a test takes the place of the walker or the runner.
#[derive(Clone, Serialize, Deserialize)]
pub enum TestBed {
    Timing(TimingGame),
    Dynalab(LabyrinthGame),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TestJob {
    pub bed: TestBed,
    pub test: Test,
}

impl Job for TestJob {
    const TAG: u8 = 9;
    /// A test passes if it has no fault.
    type Output = Option<Fault>;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        match &self.bed {
            TestBed::Timing(game) => {
                let context = game.context(monitor);
                let entrant = self.entrant(enter(&game.walker, &context));
                let (record, _) =
                    timing::play(game.maze.clone(), game.rules, &context, entrant, Vec::new());
                record.fault
            }
            TestBed::Dynalab(game) => {
                let (record, _) = game.run_with(monitor, |context| {
                    self.entrant(enter(&game.runner, context))
                });
                record.fault
            }
        }
    }
}

impl TestJob {
    fn entrant<R: Role>(&self, Entrant { plugin, program }: Entrant<R>) -> Entrant<R> {
        let Test { file, function, .. } = &self.test;
        let (load, call) = match plugin.language() {
            Language::Rhai => (
                format!("import {file:?} as tests;"),
                format!("tests::{function}();"),
            ),
            // A `do` makes it a statement. As an expression it would be a tail call, which loses
            // the function's name.
            _ => (
                format!("do require {file:?} end"),
                format!("do {function}() end"),
            ),
        };
        let program = program.map(|strategy| {
            Box::new(TestProgram {
                strategy,
                load,
                call,
            }) as Box<dyn Program<R>>
        });
        Entrant { plugin, program }
    }
}

/// Runs `load` in place of the main file, and `call` in place of `step`.
struct TestProgram<R> {
    strategy: Box<dyn Program<R>>,
    load: String,
    call: String,
}

impl<R: Role> Program<R> for TestProgram<R> {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        // A test may call the functions of every role.
        host.denied = 0;
        let mut instance = self.strategy.start_for_tests(host)?;
        must_succeed(instance.evaluate(host, &R::ENTRIES[0], &self.load))?;
        Ok(Box::new(TestAgent {
            instance,
            call: self.call.clone(),
        }))
    }
}

struct TestAgent<R> {
    instance: Box<dyn Agent<R>>,
    call: String,
}

impl<R: Role> Agent<R> for TestAgent<R> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        entry.name == "step"
    }

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value> {
        must_succeed(self.instance.evaluate(host, entry, &self.call))?;
        Ok(Value::Int(timing::WAIT.into()))
    }
}

fn must_succeed(evaluation: Evaluation) -> Fallible<()> {
    match evaluation {
        Evaluation::Value(_) => Ok(()),
        Evaluation::Mistake(fault) | Evaluation::Fatal(fault) => Err(fault),
    }
}
