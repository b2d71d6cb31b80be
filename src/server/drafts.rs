//! A team's work in the editor: its present draft, and the versions that are kept beside it.
//!
//! A save names the revision that it builds on, so nobody overwrites what they have not seen. One
//! that cannot take the draft's place yet is set aside, where it is just as safe.

use super::answers::{Draft, DraftVersion, SourceFile};
use super::ledger::Ledger;
use super::refusal::Refusal;
use super::team::TeamId;
use super::{clock, quota};
use crate::contest::GameKind;
use crate::text;
use serde::Deserialize;
use std::collections::HashSet;

const MOST_FILES: usize = 200;
const MAX_NAME_BYTES: usize = 200;
const MOST_VERSIONS: usize = 100;
/// For this long, one browser's saves rewrite one version.
const VERSION_SPAN_MS: i64 = 5 * 60_000;

#[derive(Deserialize)]
pub struct Save {
    revision: u32,
    files: Vec<SourceFile>,
    /// A random name for the browser that saves.
    editor: Option<String>,
    /// Whether to keep it without making it the draft.
    #[serde(default)]
    is_aside: bool,
    /// Whether the version before it must be kept, however young that is.
    #[serde(default)]
    is_new_version: bool,
}

pub enum Saved {
    /// The draft now has this revision.
    As(u32),
    /// The save built on an old revision, and nothing has changed.
    TooLate,
}

/// The version that is the draft.
pub fn present(versions: &[DraftVersion]) -> Option<&DraftVersion> {
    let in_line = versions.iter().filter(|each| each.revision.is_some());
    in_line.max_by_key(|each| each.revision)
}

/// A team's draft. With none, it has the files of its entry, or else of the starter.
pub fn read(ledger: &Ledger, team: TeamId, kind: &GameKind) -> Result<Draft, Refusal> {
    let database = ledger.database();
    let versions = database.draft_versions(team)?;
    if let Some(version) = present(&versions) {
        return Ok(Draft {
            revision: version.revision.unwrap_or_default(),
            files: database.draft_files(team, version.id)?,
            saved: Some(version.clone()),
        });
    }
    let entry = ledger.register().team(team)?.entry().map(|entry| entry.id);
    let upload = entry.map(|id| database.upload(id)).transpose()?;
    drop(database);
    let source = upload.map(|upload| upload.source(ledger.policy.python.as_ref()));
    let (language, starter) = kind.starters[0];
    Ok(Draft {
        revision: 0,
        files: match source {
            Some(source) if source.can_be_edited => source.files,
            _ => vec![SourceFile::main(language, starter)],
        },
        saved: None,
    })
}

pub fn save(ledger: &Ledger, team: TeamId, kind: &GameKind, save: Save) -> Result<Saved, Refusal> {
    check(&save)?;
    let mut database = ledger.database();
    let versions = database.draft_versions(team)?;
    let present = present(&versions);
    let revision = present.and_then(|each| each.revision).unwrap_or(0);
    if !save.is_aside && save.revision != revision {
        return Ok(Saved::TooLate);
    }
    let now_ms = clock::now_ms();
    let rewritten = version_to_rewrite(&versions, &save, now_ms);
    let sizes = save
        .files
        .iter()
        .map(|file| file.name.len() + file.text.len());
    let new = DraftVersion {
        id: rewritten.map_or(database.next_draft_id()?, |each| each.id),
        revision: (!save.is_aside).then_some(revision + 1),
        editor: save.editor,
        game: kind.name.to_owned(),
        began_ms: rewritten.map_or(now_ms, |each| each.began_ms),
        time_ms: now_ms,
        bytes: sizes.sum::<usize>() as u32,
        names: save.files.iter().map(|file| file.name.clone()).collect(),
    };

    let mut kept = vec![&new];
    kept.extend(present.filter(|_| save.is_aside));
    let mut dropped_versions = Vec::new();
    for version in &versions {
        if kept.iter().any(|each| each.id == version.id) {
            continue;
        }
        let is_full = kept.len() >= MOST_VERSIONS
            || DraftVersion::bytes_of(kept.iter().copied().chain([version])) > quota::DRAFT_BYTES;
        if is_full {
            dropped_versions.push(version.id);
        } else {
            kept.push(version);
        }
    }
    let dropped_uploads =
        quota::make_room(ledger.register().team(team)?, DraftVersion::bytes_of(kept))?;
    database.write_if_room(|change| {
        dropped_versions
            .iter()
            .try_for_each(|&id| change.drop_draft(id))?;
        dropped_uploads
            .iter()
            .try_for_each(|&id| change.drop_upload(id))?;
        change.put_draft(team, &new, &save.files)
    })?;
    ledger.register().note_dropped(team, &dropped_uploads);
    Ok(Saved::As(new.revision.unwrap_or(revision)))
}

/// The version that this browser saved last, if the save only goes on with that.
fn version_to_rewrite<'a>(
    versions: &'a [DraftVersion],
    save: &Save,
    now_ms: i64,
) -> Option<&'a DraftVersion> {
    if save.is_new_version || save.editor.is_none() {
        return None;
    }
    let last = versions.iter().find(|each| each.editor == save.editor)?;
    let goes_on = last.revision == (!save.is_aside).then_some(save.revision);
    let is_young = (0..VERSION_SPAN_MS).contains(&(now_ms - last.began_ms));
    (goes_on && is_young).then_some(last)
}

fn check(save: &Save) -> Result<(), Refusal> {
    if !(1..=MOST_FILES).contains(&save.files.len()) {
        return Err(Refusal::malformed(format!(
            "a draft has 1 to {MOST_FILES} files"
        )));
    }
    if save
        .editor
        .as_ref()
        .is_some_and(|editor| editor.len() > MAX_NAME_BYTES)
    {
        return Err(Refusal::malformed(format!(
            "`editor` may have {MAX_NAME_BYTES} bytes"
        )));
    }
    let mut seen = HashSet::new();
    for SourceFile { name, .. } in &save.files {
        let is_plain =
            |part: &str| !["", ".", ".."].contains(&part) && !part.contains(char::is_control);
        let cause = if name.len() > MAX_NAME_BYTES || !name.split(['/', '\\']).all(is_plain) {
            format!("is not a path inside the strategy's folder, of up to {MAX_NAME_BYTES} bytes")
        } else if !seen.insert(name) {
            "is the name of two files".to_owned()
        } else {
            continue;
        };
        let name = text::one_line(&text::shortened(name, 80));
        return Err(Refusal::malformed(format!("`{name}` {cause}")));
    }
    Ok(())
}
