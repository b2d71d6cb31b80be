//! What the editor is told.

use super::team::Watched;
use crate::api::Language;
use crate::catalog::Reference;
use crate::fault::Fault;
use crate::practice::Verdict;
use crate::server::team::{RoleFault, SubmissionId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// All that the editor needs to know of a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Kit {
    /// By the suffix of their language.
    pub starters: BTreeMap<&'static str, Vec<SourceFile>>,
    pub reference: Reference,
    pub choices: Vec<DropDown>,
    /// The rules of a practice game.
    pub rules: Vec<(String, String)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn main(language: Language, text: &str) -> Self {
        Self {
            name: language.main_file().to_owned(),
            text: text.to_owned(),
        }
    }
}

/// What an upload holds.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Source {
    pub files: Vec<SourceFile>,
    /// The names of its files that are not text, which a draft cannot hold.
    pub binary: Vec<String>,
    pub can_be_edited: bool,
}

/// One of the editor's lists of choices.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DropDown {
    pub key: &'static str,
    pub title: String,
    pub options: Vec<Choice>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    pub value: String,
    pub title: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draft {
    pub revision: u32,
    pub files: Vec<SourceFile>,
    /// There is none at revision 0.
    pub saved: Option<DraftVersion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftSaved {
    pub revision: u32,
}

/// The answer to a save that built on an old revision.
#[derive(Serialize)]
pub struct DraftConflict {
    pub error: &'static str,
    #[serde(flatten)]
    pub draft: Draft,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftVersion {
    pub id: u32,
    /// One that was set aside has none.
    pub revision: Option<u32>,
    /// The browser that saved it.
    pub editor: Option<String>,
    /// The game of the contest in which it was saved.
    pub game: String,
    /// The times of its first save and of its last.
    pub began_ms: i64,
    pub time_ms: i64,
    pub bytes: u32,
    /// The names of its files.
    pub names: Vec<String>,
}

impl DraftVersion {
    pub fn bytes_of<'a>(versions: impl IntoIterator<Item = &'a Self>) -> u64 {
        versions.into_iter().map(|each| u64::from(each.bytes)).sum()
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftVersions {
    /// The one that was saved last is first.
    pub versions: Vec<DraftVersion>,
}

/// What an open editor keeps asking, to learn what teammates have done.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamNews {
    pub revision: u32,
    /// The team's latest submission.
    pub latest: Option<SubmissionId>,
    pub entry: Option<SubmissionId>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Syntax {
    /// The file's first syntax error.
    pub fault: Option<Fault>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PracticeGame {
    pub summary: String,
    pub faults: Vec<RoleFault>,
    pub fuel: Vec<String>,
    #[serde(flatten)]
    pub watched: Watched,
}

/// How a draft did against the entry. Each pair of figures is the entry's and then the draft's.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    pub entry: SubmissionId,
    pub entry_number: usize,
    pub verdict: Verdict,
    /// Whether these are all the games that the rules hold.
    pub is_exact: bool,
    pub is_out_of_time: bool,
    pub pairs: usize,
    pub scores: [f64; 2],
    pub faults: [usize; 2],
    /// Where the mean gain lies, with 95% confidence.
    pub interval: [f64; 2],
    /// The pairs in which the draft did better, worse and the same.
    pub tally: [usize; 3],
    pub legend: &'static str,
    pub regressions: Vec<Regression>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Regression {
    pub title: String,
    pub gain: f64,
    pub endings: [String; 2],
    /// A practice game that is given this plays the same again.
    pub trial: crate::contest::Trial,
}
