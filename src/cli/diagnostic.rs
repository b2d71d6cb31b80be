//! A fault, shown as a compiler would show it.

use crate::api::Plugin;
use crate::fault::{Fault, FaultKind, Frame, Local};
use crate::text;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// A line of local variables is broken before it passes this many characters.
const LOCALS_WIDTH: usize = 90;

/// `plugins` are searched for the source. `command` is one that makes the fault happen again.
pub fn show<'a>(fault: &Fault, plugins: impl IntoIterator<Item = &'a Plugin>, command: &str) {
    let clean = |words: &str| text::printable(words).into_owned();
    let path = text::one_line(fault.file.as_deref().unwrap_or(&fault.plugin));
    let when = if fault.turn == 0 {
        "before the game".to_owned()
    } else {
        format!("on turn {}", fault.turn)
    };
    let plugins = Vec::from_iter(plugins);
    let (culprit, source) = plugins
        .iter()
        .find_map(|&plugin| Some((plugin, plugin.shown_source(fault.file.as_deref()?)?)))
        .unzip();
    let line = source
        .zip(fault.line)
        .and_then(|(source, line)| source.lines().nth((line as usize).checked_sub(1)?))
        .map(clean);

    let title = Level::ERROR.primary_title(clean(&fault.message));
    let mut group = Group::with_title(if fault.kind == FaultKind::Error {
        title
    } else {
        title.id(fault.kind.to_string())
    });
    group = match &line {
        Some(line) if !line.trim_ascii().is_empty() => {
            let snippet = Snippet::source(line)
                .path(&path)
                .line_start(fault.line.unwrap_or(1) as usize);
            group.element(
                snippet.annotation(AnnotationKind::Primary.span(span(line, fault)).label(&when)),
            )
        }
        _ => {
            let origin = fault
                .line
                .iter()
                .fold(Origin::path(&path), |origin, &line| {
                    origin.line(line as usize)
                });
            group.element(origin).element(Level::NOTE.message(&when))
        }
    };
    if !fault.stack.is_empty() {
        group = group.element(
            Level::NOTE
                .with_name("stack")
                .message(stack_lines(fault).join("\n")),
        );
    }
    if let Some(hint) = &fault.hint {
        group = group.element(Level::HELP.message(clean(hint)));
    }
    let is_timed = plugins.iter().any(|plugin| plugin.language().is_timed());
    let again = if fault.repeatable && !is_timed {
        "reproduce"
    } else {
        "may not repeat"
    };
    group = group.element(Level::NOTE.with_name(again).message(clean(command)));
    if !is_timed
        && culprit.is_some_and(|plugin| plugin.language().can_evaluate())
        && let Some(command) = with_break(command, fault)
    {
        group = group.element(Level::NOTE.with_name("debug").message(clean(&command)));
    }
    note!("{}\n", Renderer::styled().render(&[group]));
}

/// This process's own command, which gives the same game again.
pub fn own_command() -> String {
    let mut arguments = std::env::args_os().skip(1);
    let mut command = "minos".to_owned();
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--watch" | "--view" => {}
            "--break" => drop(arguments.next()),
            word if word.starts_with("--break=") => {}
            word => command.extend([" ", &text::shell_word(word)]),
        }
    }
    command
}

/// The command that stops before the turn of a fault, if `command` is one that can.
fn with_break(command: &str, fault: &Fault) -> Option<String> {
    let words: Vec<_> = command
        .split(' ')
        .filter(|word| *word != "--json")
        .collect();
    let can_stop = matches!(words[..], ["minos", "run" | "duel", ..]);
    (can_stop && fault.turn > 0).then(|| format!("{} --break {}", words.join(" "), fault.turn))
}

/// Each call in progress, with its local variables under it.
pub fn stack_lines(fault: &Fault) -> Vec<String> {
    let mut lines = Vec::new();
    for frame in &fault.stack {
        lines.push(describe(frame));
        let mut rows: Vec<String> = Vec::new();
        for Local { name, value } in &frame.locals {
            let local = text::one_line(&format!("{name} = {value}"));
            match rows.last_mut() {
                Some(row) if row.chars().count() + local.chars().count() <= LOCALS_WIDTH => {
                    row.extend([", ", &local])
                }
                _ => rows.push(format!("    {local}")),
            }
        }
        lines.extend(rows);
    }
    lines
}

fn describe(frame: &Frame) -> String {
    text::one_line(&match (&frame.file, frame.line) {
        (Some(file), Some(line)) => format!("{} at {file}:{line}", frame.function),
        _ => frame.function.clone(),
    })
}

/// The word at the fault's column, or else a name that its message quotes, or else the whole line.
fn span(line: &str, fault: &Fault) -> std::ops::Range<usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let word_at = |start: usize| {
        let first = line[start..].chars().next().map_or(0, char::len_utf8);
        start
            ..start
                + line[start..]
                    .find(|c| !is_word(c))
                    .unwrap_or(line.len() - start)
                    .max(first)
    };
    let at_column = fault
        .column
        .and_then(|column| line.char_indices().nth((column as usize).checked_sub(1)?));
    let quoted = fault
        .message
        .split(['\'', '`'])
        .nth(1)
        .filter(|name| name.len() > 1 && name.chars().all(is_word));
    match (at_column, quoted.and_then(|name| line.find(name))) {
        (Some((start, _)), _) | (None, Some(start)) => word_at(start),
        (None, None) => line.len() - line.trim_start().len()..line.trim_end().len(),
    }
}
