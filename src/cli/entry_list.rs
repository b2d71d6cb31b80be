//! `minos tournament --list`

use super::terminal::{self, BOLD};
use crate::contest::entries::{Found, Intake, LeftOut, MAPS_ALONE};
use crate::referee::intake;
use crate::text::counted;
use serde_json::{Value, json};

pub fn show(intake: &Intake, json: bool) {
    if json {
        return terminal::say_json(json!({
            "entries": intake.found.iter().map(entry_json).collect::<Vec<_>>(),
            "left_out": intake.left_out.iter().map(left_out_json).collect::<Vec<_>>(),
        }));
    }
    terminal::say_table(
        &["Entry", "Read from", "Note"],
        intake.found.iter().map(entry_row),
    );
    if !intake.left_out.is_empty() {
        let row = |each: &LeftOut| {
            let (_, reason) = each.why.described();
            vec![each.path.display().to_string(), reason.to_owned()]
        };
        say!("");
        terminal::say_table(&["Left out", "Why"], intake.left_out.iter().map(row));
    }
    let refused = intake
        .found
        .iter()
        .filter(|each| {
            each.player
                .as_ref()
                .is_err_and(|reason| reason != MAPS_ALONE)
        })
        .count();
    say!(
        "\n{BOLD}Entries: {}{BOLD:#}, of which {refused} cannot be read; {} left out. Nothing was compiled or played.",
        intake.found.len(),
        counted(intake.left_out.len(), "file")
    );
}

/// Tells of the files that staff may have expected to see ranked.
pub fn note_left_out(left_out: &[LeftOut]) {
    if left_out.iter().any(|each| each.why.may_surprise()) {
        note!(
            "{} left out; --list says why.",
            counted(left_out.len(), "file")
        );
    }
}

fn files(entry: &Found) -> Vec<String> {
    entry
        .files()
        .iter()
        .map(|path| path.display().to_string())
        .collect()
}

fn entry_row(entry: &Found) -> Vec<String> {
    let source = match (files(entry).join(", "), &entry.player) {
        (files, Ok(_)) if files.is_empty() => "built in".to_owned(),
        (files, _) => files,
    };
    let late = entry.is_late.then_some("late");
    let maps = entry.maps.as_ref().map(|folder| {
        format!(
            "{} in maps/",
            counted(intake::map_files(folder).len(), "file")
        )
    });
    let notes: Vec<_> = late
        .into_iter()
        .chain(maps.as_deref())
        .chain(entry.player.as_ref().err().map(String::as_str))
        .collect();
    vec![entry.name.clone(), source, notes.join("; ")]
}

fn entry_json(entry: &Found) -> Value {
    let player = entry.player.as_ref().ok();
    let keeper = player.filter(|player| player.is_pair());
    json!({
        "entry": entry.name,
        "files": files(entry),
        "late": entry.is_late,
        "plugin": player.map(|player| &player.runner.id),
        "keeper": keeper.map(|player| &player.keeper.id),
        "reason": entry.player.as_ref().err(),
    })
}

fn left_out_json(LeftOut { path, why }: &LeftOut) -> Value {
    let (kind, reason) = why.described();
    json!({"path": path.to_string_lossy(), "kind": kind, "reason": reason})
}
