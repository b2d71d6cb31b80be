//! Output. Results go to standard output and all else to standard error; colour only
//! where it is wanted.
//!
//! Nothing here cleans text: pass what came from a user through `text::printable` or
//! `text::one_line` first.

use crate::replay::ENGINE_VERSION;
use crate::text;
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Arguments;
use std::io::{ErrorKind, Write};

/// The version of every `--json` output. Keys may be added without changing it.
const JSON_VERSION: u32 = 1;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Is said under every result that Python had a part in.
pub const TIMED: &str = "Python is timed, not counted, so its games may not repeat.";

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// A plugin faulted, or a check found something untrue.
    Faulted = 1,
    BadInput = 2,
}

impl Status {
    pub fn faulted_if(faulted: bool) -> Self {
        if faulted { Self::Faulted } else { Self::Done }
    }
}

/// Prints a line of the result.
macro_rules! say {
    ($($format:tt)*) => { $crate::cli::terminal::say_line(format_args!($($format)*)) };
}

/// Prints a line that is not part of the result.
macro_rules! note {
    ($($format:tt)*) => { $crate::cli::terminal::note_line(format_args!($($format)*)) };
}

/// The body of `say!`. A reader that has seen enough ends the process quietly, and workers follow
/// when their pipes close.
pub fn say_line(line: Arguments) {
    match anstream::stdout().write_all(format!("{line}\n").as_bytes()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            std::process::exit(report(&anyhow::anyhow!("cannot write the output: {error}")) as i32)
        }
    }
}

pub fn note_line(line: Arguments) {
    anstream::stderr()
        .write_all(format!("{line}\n").as_bytes())
        .ok();
}

pub fn warn(message: &str) {
    note!("{WARN}warning{WARN:#}: {}", text::printable(message));
}

pub fn report(error: &anyhow::Error) -> Status {
    note!(
        "{BAD}error{BAD:#}: {}",
        text::printable(&format!("{error:#}"))
    );
    Status::BadInput
}

/// Prints an object on one line, with the versions added.
pub fn say_json(mut object: serde_json::Value) {
    object["version"] = JSON_VERSION.into();
    object["engine"] = ENGINE_VERSION.into();
    // JSON leaves these raw, and some terminals obey them.
    let escape = |c: char| {
        if c.is_control() {
            format!("\\u{:04x}", c as u32)
        } else {
            c.to_string()
        }
    };
    let json = object.to_string();
    say!(
        "{}",
        if json.contains(char::is_control) {
            json.chars().map(escape).collect()
        } else {
            json
        }
    );
}

/// [`say_json`], with the keys of a second object added.
pub fn say_json_with(mut object: serde_json::Value, more: serde_json::Value) {
    for (key, value) in more.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    say_json(object);
}

/// Prints a table. A heading that starts with `>` is over a column aligned to the right.
/// Cells are cleaned.
pub fn say_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    say_rows(headings, &mut rows.into_iter());
}

fn say_rows(headings: &[&str], rows: &mut dyn Iterator<Item = Vec<String>>) {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(
        headings
            .iter()
            .map(|heading| heading.trim_start_matches('>')),
    );
    table.add_rows(rows.map(|row| {
        row.iter()
            .map(|cell| text::one_line(cell))
            .collect::<Vec<_>>()
    }));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((2, 0));
        column.set_cell_alignment(if heading.starts_with('>') {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    for (index, line) in table.lines().enumerate() {
        let style = if index == 0 { BOLD } else { Style::new() };
        say!("{style}{}{style:#}", line.trim_end());
    }
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress(total: u64, unit: &str) -> ProgressBar {
    bar(total, &format!("{unit}, {{eta}} left"))
}

/// A bar like [`progress`]'s, for work that knows better than the bar how long it will take.
pub fn progress_with_message(total: u64) -> ProgressBar {
    bar(total, "{msg}")
}

fn bar(total: u64, ending: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {ending}"));
    let bar = ProgressBar::new(total).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Moves a bar for work that tells its total, and how much more is done.
pub fn growing(bar: &ProgressBar) -> impl Fn(u64, u64) {
    |total, more| {
        bar.set_length(total);
        bar.inc(more);
    }
}

/// Shows a line that a script printed.
pub fn note_print(who: &str, turn: u32, line: &str) {
    let who = if who.is_empty() {
        String::new()
    } else {
        format!("{}, ", text::one_line(who))
    };
    let when = if turn == 0 {
        "pre-game".to_owned()
    } else {
        format!("turn {turn}")
    };
    note!(
        "{DIM}[{who}{when}]{DIM:#} {}",
        text::printable(line).replace('\n', "\n    ")
    );
}
