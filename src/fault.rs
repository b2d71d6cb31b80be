//! Faults: the ways a plugin loses by its own doing. A fault is a result, not a host error.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

/// The result of whatever a plugin can get wrong. The fault is boxed, so that the success path of a
/// host call stays in registers.
pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

/// Why a plugin's game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FaultKind {
    /// It does not compile or link, or lacks a function that its role needs.
    Load,
    /// It raised an error, trapped, or misused a host function.
    Error,
    /// It returned something that is not a valid answer.
    BadAnswer,
    /// It called a function that its role or the rules deny.
    Forbidden,
    /// It passed a fuel budget.
    Fuel,
    /// It passed the memory cap.
    Memory,
    /// The worker process died while it ran, or the machine could not give it memory.
    Crash,
    /// It took far more CPU time than its fuel could need.
    Watchdog,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Load => "load",
            Self::Error => "error",
            Self::BadAnswer => "bad-answer",
            Self::Forbidden => "forbidden",
            Self::Fuel => "fuel",
            Self::Memory => "memory",
            Self::Crash => "crash",
            Self::Watchdog => "watchdog",
        })
    }
}

/// What went wrong, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fault {
    /// The sort of fault.
    pub kind: FaultKind,
    /// The name of the plugin at fault.
    pub plugin: String,
    /// The turn on which the call began; 0 is the pre-game.
    pub turn: u32,
    /// The cause. It may hold a script's own text.
    pub message: String,
    /// False for the kinds that depend on the machine: `crash` and `watchdog`.
    pub repeatable: bool,
    /// The script file, where the language has one.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The column in that line, from 1.
    pub column: Option<u32>,
    /// What to try.
    pub hint: Option<String>,
    /// The calls in progress, innermost first.
    pub stack: Vec<Frame>,
}

/// One call in progress.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    /// The function's name, as far as the language knows it.
    pub function: String,
    /// Its file.
    pub file: Option<String>,
    /// The line that it had reached.
    pub line: Option<u32>,
    /// Its local variables in the order of their declarations, as far as they are known.
    #[serde(default)]
    pub locals: Vec<Local>,
}

/// A local variable at the moment of a fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Local {
    /// Its name in the script.
    pub name: String,
    /// Its value as the language would write it, cut short.
    pub value: String,
}

impl Frame {
    /// A frame of which nothing but the function is known.
    pub(crate) fn of(function: String) -> Self {
        Self {
            function,
            file: None,
            line: None,
            locals: Vec::new(),
        }
    }
}

/// JSON leaves out an empty `locals`, so that a fault from version 0.1.0 is written as it was read.
/// A worker's messages cannot leave a field out.
impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let has_locals = !self.locals.is_empty() || !out.is_human_readable();
        let mut frame = out.serialize_struct("Frame", 3 + usize::from(has_locals))?;
        frame.serialize_field("function", &self.function)?;
        frame.serialize_field("file", &self.file)?;
        frame.serialize_field("line", &self.line)?;
        if has_locals {
            frame.serialize_field("locals", &self.locals)?;
        }
        frame.end()
    }
}

impl Fault {
    /// The message of [`Self::given_up`], when there is no other reason.
    pub(crate) const GAVE_UP: &str = "the player gave up";

    /// How a stepped game that was left unfinished is recorded. The rules know no resignation.
    pub(crate) fn given_up(player: &str, turn: u32, message: &str) -> Self {
        Self {
            plugin: player.to_owned(),
            turn,
            ..*Self::error(message)
        }
    }

    /// The most frames that a fault keeps.
    pub(crate) const MAX_FRAMES: usize = 12;

    #[cold]
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            plugin: String::new(),
            turn: 0,
            message: message.into(),
            repeatable: !matches!(kind, FaultKind::Crash | FaultKind::Watchdog),
            file: None,
            line: None,
            column: None,
            hint: None,
            stack: Vec::new(),
        })
    }

    pub(crate) fn error(message: impl Into<String>) -> Box<Self> {
        Self::new(FaultKind::Error, message)
    }

    /// A fuel fault with no message. The seat writes that, since it knows which budget
    /// set the limit.
    pub(crate) fn out_of_fuel() -> Box<Self> {
        Self::new(FaultKind::Fuel, "")
    }

    pub(crate) fn with_hint(mut self: Box<Self>, hint: impl Into<String>) -> Box<Self> {
        self.hint = Some(hint.into());
        self
    }

    /// Attaches the stack, and points at its innermost line unless the place is known already.
    pub(crate) fn with_stack(mut self: Box<Self>, mut stack: Vec<Frame>) -> Box<Self> {
        stack.truncate(Self::MAX_FRAMES);
        let innermost = stack.iter().find(|frame| frame.line.is_some());
        if self.line.is_none()
            && let Some(frame) = innermost
        {
            self.file.clone_from(&frame.file);
            self.line = frame.line;
        }
        self.stack = stack;
        self
    }
}
