//! All that a contest file says. It is read whole before the data folder is touched.

use super::roster::{self, Roster};
use super::settings::{Joining, LiveSettings};
use crate::api::PythonSetup;
use crate::contest::{Contest, Draft, Edition, Field, PythonAccess, Rulebook};
use crate::error::Error;
use crate::referee::{Player, files};
use crate::seed;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Plan {
    pub file: PathBuf,
    pub settings: LiveSettings,
    pub seed: Option<String>,
    pub house: Vec<Player>,
    /// The house players that bring maps, and where those are.
    pub house_maps: Vec<(String, PathBuf)>,
    pub roster: Option<Roster>,
    /// A hash of the file, and of the maps that it names.
    pub hash: String,
    /// These two have no entries, and not yet their seeds.
    the_final: Contest,
    ladder: Contest,
}

impl Plan {
    pub fn read(file: &Path, data_folder: &Path) -> Result<Self, Error> {
        let mut draft = Draft::read(file)?;
        draft.results = Some(data_folder.to_owned());
        let settings = LiveSettings::read(file)?;
        let rules = draft.rulebook()?;
        let mut house = house(&draft, &rules, file)?;
        let nobody = || Field {
            files: house.files.clone(),
            ..Field::default()
        };
        let the_final = draft.contest_under(rules.clone(), nobody())?;
        let format = rules.format.for_ladder(
            settings.practice_rounds,
            &settings.practice_maps,
            draft.folder(),
            settings.shares_maps,
        );
        let format = format.map_err(|error| {
            Error::in_file(file, format!("practice_rounds and practice_maps: {error}"))
        })?;
        draft.publish.logs = true;
        draft.publish.source = false;
        let mut ladder = draft.contest_under(Rulebook { format, ..rules }, nobody())?;
        // The final's maps are private on the ladder too.
        ladder.python.clone_from(&the_final.python);
        if let Some(python) = &the_final.python {
            python
                .check_for_strangers()
                .map_err(|error| Error::in_file(file, error))?;
            house
                .players
                .iter_mut()
                .for_each(|player| python.admit(player));
        }
        Ok(Self {
            file: file.to_owned(),
            roster: match &settings.joining {
                Joining::Roster(path) => Some(roster::read(path)?),
                _ => None,
            },
            hash: seed::digest_of(&[
                &files::read(file, files::MAX_SOURCE_BYTES)?,
                the_final.commitment().as_bytes(),
            ]),
            settings,
            seed: draft.has_own_seed.then_some(draft.seed),
            house: house.players,
            house_maps: house
                .maps
                .into_iter()
                .map(|(name, folder)| (name, folder.path))
                .collect(),
            the_final,
            ladder,
        })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(&self.file, cause)
    }

    pub fn rules(&self) -> &Rulebook {
        &self.the_final.rules
    }

    pub fn commitment(&self, secret: &str) -> String {
        self.the_final.rules.commitment(secret)
    }

    pub fn python_setup(&self) -> Option<Arc<PythonSetup>> {
        self.the_final.python.as_ref().map(PythonAccess::setup)
    }

    pub fn house_names(&self) -> Vec<String> {
        self.house.iter().map(|each| each.name.clone()).collect()
    }

    pub fn house_hash(&self) -> String {
        let house = self.house.iter();
        let words = house.flat_map(|each| {
            [
                &each.name[..],
                each.plugin_in(0).hash(),
                each.plugin_in(1).hash(),
            ]
        });
        seed::digest_of(&words.map(str::as_bytes).collect::<Vec<_>>())
    }

    pub fn the_final(&self, secret: &str, edition: Edition) -> Contest {
        let mut contest = self.the_final.clone().with_secret(secret);
        contest.manifest.edition = edition;
        contest
    }

    pub fn ladder(&self, secret: &str, edition: Edition) -> Contest {
        // Teams see the ladder's seeds, from which no hash leads back to the final's.
        let ladder_secret = seed::hash_of(&[b"minos ladder 1", secret.as_bytes()]);
        let mut contest = self.ladder.clone().with_secret(&ladder_secret.to_hex());
        contest.manifest.edition = edition;
        contest.manifest.commitment = self.commitment(secret);
        contest.into_ladder()
    }
}

/// The file's entries. One that cannot play is the staff's slip, and an error.
fn house(draft: &Draft, rules: &Rulebook, file: &Path) -> Result<Field, Error> {
    let mut house = Field::default();
    for found in draft.intake()?.found {
        house.files.insert(found.name.clone(), found.handed_in());
        let name = found.name;
        house
            .maps
            .extend(found.maps.map(|folder| (name.clone(), folder)));
        let cannot_play = |cause: &str| {
            Error::in_file(
                file,
                format!("the house player `{name}` cannot play: {cause}"),
            )
        };
        let player = found.player.map_err(|cause| cannot_play(&cause))?;
        if !rules.kind().has_roles_for(&player) {
            return Err(cannot_play("the game has only one role"));
        }
        house.players.push(Player { name, ..player });
    }
    Ok(house)
}
