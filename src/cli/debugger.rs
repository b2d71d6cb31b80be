//! `--break`: a prompt before a turn, at which expressions are evaluated in the strategy.

use super::diagnostic;
use super::terminal::{self, BAD, BOLD, DIM};
use crate::api::{Evaluation, Pause, Plugin};
use crate::error::Error;
use crate::fault::Fault;
use crate::referee::{Breakpoint, Job, PausedGame, builtin};
use crate::text;
use std::io::{self, BufRead, IsTerminal, Write};

const COMMANDS: &str = "Type an expression, or: step, break TURN, continue, quit.";

#[derive(clap::Args)]
#[command(next_help_heading = "Debugging")]
pub struct BreakFlag {
    /// Stop before this turn, at a prompt that evaluates Lua or Rhai in the strategy
    #[arg(
        long = "break",
        value_name = "TURN",
        value_parser = super::flags::positive(),
        conflicts_with_all = ["watch", "json"]
    )]
    turn: Option<u32>,
}

impl BreakFlag {
    pub fn is_given(&self) -> bool {
        self.turn.is_some()
    }

    /// The debugger stops in the user's own scripts, or if there are none, in the built-in ones.
    pub fn debugger<'a>(
        &self,
        plugins: impl Iterator<Item = &'a Plugin>,
    ) -> Result<Debugger, Error> {
        let Some(turn) = self.turn else {
            return Ok(Debugger::default());
        };
        let is_built_in = |plugin: &&Plugin| {
            builtin::PLUGINS
                .iter()
                .any(|each| each.path == plugin.origin && each.name == plugin.name())
        };
        let mut scripts = Vec::from_iter(plugins);
        if scripts.iter().any(|plugin| plugin.language().is_timed()) {
            return Err(Error::new(
                "--break plays the game again at each stop, and a game with Python in it may not \
                 repeat",
            ));
        }
        scripts.retain(|plugin| plugin.language().can_evaluate());
        if scripts.is_empty() {
            return Err(Error::new("--break needs a strategy in Lua or Rhai"));
        }
        if !scripts.iter().all(is_built_in) {
            scripts.retain(|plugin| !is_built_in(plugin));
        }
        let plugins = scripts
            .iter()
            .map(|plugin| plugin.hash().to_owned())
            .collect();
        Ok(Debugger {
            first_stop: Some(Breakpoint {
                turn,
                calls_to_skip: 0,
                plugins,
            }),
            has_stopped: false,
        })
    }
}

/// Without `--break` it does nothing.
#[derive(Default)]
pub struct Debugger {
    first_stop: Option<Breakpoint>,
    has_stopped: bool,
}

/// What ends a stop.
enum Command {
    Step,
    Break(u32),
    /// The instance has been stopped for good, so the same place must be reached again.
    Restart,
    Continue,
    Quit,
}

impl Debugger {
    /// Takes the user through a game, until they continue or it ends; the caller then plays it
    /// whole. Gives the number of its printed lines that have been shown. `place` tells the game
    /// from the command's others, if it has any.
    pub fn lead_through<J: Job>(&mut self, game: &J, place: &str) -> Result<usize, Error> {
        let Some(mut breakpoint) = self.first_stop.clone() else {
            return Ok(0);
        };
        let mut lines_shown = 0;
        loop {
            let mut lines_printed = 0;
            let mut print_new = |turn: u32, line: &str| {
                lines_printed += 1;
                if lines_printed > lines_shown {
                    terminal::note_print("", turn, line);
                }
            };
            let paused = PausedGame::reach(game, &breakpoint, &mut print_new)?;
            let Some(mut paused) = paused else {
                return Ok(lines_printed);
            };
            lines_shown = lines_printed;
            self.announce(&paused.pause, place);
            match converse(&mut paused)? {
                Command::Step => breakpoint.calls_to_skip += 1,
                Command::Break(turn) => {
                    breakpoint.turn = turn;
                    breakpoint.calls_to_skip = 0;
                }
                Command::Restart => {}
                Command::Continue => return Ok(lines_shown),
                Command::Quit => {
                    drop(paused);
                    std::process::exit(0);
                }
            }
        }
    }

    /// Call this once every game has been played.
    pub fn warn_if_never_stopped(&self) {
        if let Some(Breakpoint { turn, .. }) =
            self.first_stop.as_ref().filter(|_| !self.has_stopped)
        {
            terminal::warn(&format!(
                "--break {turn} stopped nothing: the game ended before the strategy was called on \
                 that turn"
            ));
        }
    }

    fn announce(
        &mut self,
        Pause {
            turn,
            plugin,
            function,
        }: &Pause,
        place: &str,
    ) {
        let who = text::one_line(&format!("`{function}` of {}{place}", plugin.name));
        note!("{BOLD}Before turn {turn}{BOLD:#}: {who}");
        if !std::mem::replace(&mut self.has_stopped, true) {
            note!("{DIM}{COMMANDS}{DIM:#}");
        }
    }
}

/// Evaluates each line that is typed, up to the first command.
fn converse(game: &mut PausedGame) -> Result<Command, Error> {
    loop {
        let Some(line) =
            read_line().map_err(|error| Error::new(format!("cannot read the prompt: {error}")))?
        else {
            return Ok(Command::Quit);
        };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["step"] => return Ok(Command::Step),
            ["continue"] => return Ok(Command::Continue),
            ["quit"] => return Ok(Command::Quit),
            ["help"] => note!("{COMMANDS}"),
            ["break", ref turn @ ..] => match turn.join(" ").parse() {
                Ok(turn @ 1..) => return Ok(Command::Break(turn)),
                _ => note!("{BAD}error{BAD:#}: write it as `break TURN`, with a turn from 1"),
            },
            _ => match game.evaluate(&line, &mut |_, printed| {
                say!("{}", text::printable(printed))
            }) {
                Evaluation::Value(value) if value.is_empty() => {}
                Evaluation::Value(value) => say!("{}", text::printable(&value)),
                Evaluation::Mistake(fault) => show_error(&fault),
                Evaluation::Fatal(fault) => {
                    show_error(&fault);
                    return Ok(Command::Restart);
                }
            },
        }
    }
}

/// Gives nothing at the end of the input.
fn read_line() -> io::Result<Option<String>> {
    let mut input = io::stdin().lock();
    if input.is_terminal() {
        io::stderr().write_all(b"> ")?;
    }
    let mut line = Vec::new();
    let is_at_end = input.read_until(b'\n', &mut line)? == 0;
    Ok((!is_at_end).then(|| String::from_utf8_lossy(&line).trim().to_owned()))
}

fn show_error(fault: &Fault) {
    note!("{BAD}error{BAD:#}: {}", text::printable(&fault.message));
    for line in diagnostic::stack_lines(fault) {
        note!("  {line}");
    }
    if let Some(hint) = &fault.hint {
        note!("  {BOLD}help{BOLD:#}: {}", text::printable(hint));
    }
}
