//! A fault, shown as a compiler would show it.

use crate::api::Plugin;
use crate::fault::{Fault, FaultKind, Frame};
use crate::text;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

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
    let source = plugins
        .iter()
        .find_map(|plugin| plugin.shown_source(fault.file.as_deref()?));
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
        Some(line) if !line.trim().is_empty() => {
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
        let frames: Vec<_> = fault.stack.iter().map(describe).collect();
        group = group.element(Level::NOTE.with_name("stack").message(frames.join("\n")));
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
    note!("{}\n", Renderer::styled().render(&[group]));
}

/// This process's own command, which gives the same game again.
pub fn own_command() -> String {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned());
    let words = arguments
        .filter(|word| word != "--watch" && word != "--view")
        .map(|word| text::shell_word(&word));
    format!("minos {}", words.collect::<Vec<_>>().join(" "))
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
