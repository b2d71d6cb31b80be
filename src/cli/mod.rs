//! The command line: a file or folder for each subcommand, what they share, and the only
//! code that prints.

#[macro_use]
mod terminal;

mod advice;
mod api;
#[cfg(feature = "server")]
mod backup;
mod bench;
mod browser;
mod check;
mod compare;
mod contest_flags;
mod course;
mod debugger;
mod diagnostic;
mod duel;
mod entry_list;
mod flags;
mod gym;
mod kit;
mod list;
mod map;
mod map_check;
mod map_hunt;
mod merge;
mod new;
mod play;
mod practice;
mod profile;
#[cfg(feature = "server")]
mod race;
mod report;
mod rerun;
mod run;
#[cfg(feature = "server")]
mod serve;
mod setting_flags;
mod standings;
mod study;
#[cfg(feature = "server")]
mod submit;
mod sweep;
mod test;
mod tiles;
mod tournament;
mod verify;
mod view;
mod watch;

use crate::{referee, runtime};
use clap::{CommandFactory, Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;
use terminal::Status;

const EXAMPLES: &str = "\
Examples:
  minos run explorer --view             Watch a built-in walker solve a random maze
  minos new mine --game timing          Start a strategy of your own
  minos run mine --watch                Play it again at every save
  minos duel sleuth+rows naive+rings    Play Dynalab
  minos tournament mine explorer        Rank several strategies

Exit status: 0 when a game was played out, 1 when a plugin faulted, 2 for bad usage or input.";

/// A referee for maze-programming contests, with strategies in Lua, Rhai and wasm.
#[derive(Parser)]
#[command(
    name = "minos",
    version,
    after_help = EXAMPLES,
    max_term_width = 110,
    args_override_self = true
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// The Python that plays .py strategies [default: python3]
    #[arg(long, global = true, value_name = "PATH", help_heading = "Python")]
    python: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Run(run::Args),
    Duel(duel::Args),
    #[command(subcommand)]
    Play(play::Args),
    Test(test::Args),
    Check(check::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Tournament(tournament::Args),
    Merge(merge::Args),
    Rerun(rerun::Args),
    Report(report::Args),
    #[cfg(feature = "server")]
    Serve(serve::Args),
    #[cfg(feature = "server")]
    Race(race::Args),
    #[cfg(feature = "server")]
    Submit(submit::Args),
    #[cfg(feature = "server")]
    Backup(backup::Args),
    List(list::Args),
    #[command(subcommand)]
    Map(map::Args),
    View(view::Args),
    Verify(verify::Args),
    Api(api::Args),
    /// Print a completion script for your shell
    #[command(
        after_help = "Example:\n  minos completions bash > ~/.local/share/bash-completion/completions/minos"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    referee::serve_if_worker();
    referee::warn_if_unconfined(terminal::warn);
    let arguments: Vec<_> = std::env::args_os().collect();
    let result = match arguments.get(1) {
        Some(first) if first == gym::ARGUMENT => gym::run(gym::Args::parse_from(&arguments[1..])),
        _ => run_command(CommandLine::parse_from(course::respell(&arguments))),
    };
    ExitCode::from(result.unwrap_or_else(|error| terminal::report(&error)) as u8)
}

fn run_command(line: CommandLine) -> anyhow::Result<Status> {
    if let Some(program) = line.python {
        runtime::choose_python(program);
    }
    match line.command {
        Command::New(args) => new::run(args),
        Command::Api(args) => api::run(args),
        Command::Run(args) => run::run(args),
        Command::Duel(args) => duel::run(args),
        Command::Play(args) => play::run(args),
        Command::Test(args) => test::run(args),
        Command::Check(args) => check::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Tournament(args) => tournament::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Rerun(args) => rerun::run(args),
        Command::Report(args) => report::run(args),
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(args),
        #[cfg(feature = "server")]
        Command::Race(args) => race::run(args),
        #[cfg(feature = "server")]
        Command::Submit(args) => submit::run(args),
        #[cfg(feature = "server")]
        Command::Backup(args) => backup::run(args),
        Command::List(args) => list::run(args),
        Command::Map(args) => map::run(args),
        Command::View(args) => view::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "minos", &mut script);
    say!("{}", String::from_utf8_lossy(&script).trim_end());
    Ok(Status::Done)
}
