//! Gradescope's export: a folder `submission_ID` for each person or group, and a file that says
//! whose each is.

use super::owned::OwnedFile;
use super::submission::Owner;
use crate::error::Error;
use crate::referee::intake::Node;
use crate::text;
use serde::Deserialize;
use std::collections::HashMap;

const METADATA: &str = "submission_metadata.yml";
/// The file also holds an autograder's output for every attempt.
const MAX_METADATA_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Submission {
    #[serde(default, rename = ":submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: String,
}

/// Who handed in each folder, by the folder's name.
#[derive(Default)]
pub struct Owners(HashMap<String, Submission>);

pub fn is_metadata(node: &Node) -> bool {
    node.name == METADATA
}

impl Owners {
    pub fn add_from(&mut self, metadata: &Node) -> Result<(), Error> {
        let bytes = metadata.read(MAX_METADATA_BYTES)?;
        // The library's own limits suit a file of settings, and not a large class's history.
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_events: 100_000_000, max_nodes: 100_000_000 },
        };
        let read = serde_saphyr::from_str_with_options(&text::decode(&bytes), options);
        let read: HashMap<_, _> = read.map_err(|error| {
            let cause = error.without_snippet().to_string();
            let advice = "export it from Gradescope again, or delete it to name the entries by \
                their folders";
            Error::in_file(&metadata.path, format!("{cause}; {advice}"))
        })?;
        self.0.extend(read);
        Ok(())
    }

    pub fn recognise(&self, node: &Node) -> Option<OwnedFile> {
        let id = node.name.strip_prefix("submission_")?;
        let submitters = self.0.get(&node.name)?.submitters.iter();
        let mut names: Vec<_> = submitters.map(|each| each.name.as_str()).collect();
        names.sort_unstable();
        Some(OwnedFile::upload(
            Owner::new(&names.join(" & "), id)?,
            node.clone(),
        ))
    }
}
