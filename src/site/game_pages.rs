//! Games in the viewer. The pages of a folder share one copy of the viewer, and one of each map.

use super::addresses;
use super::upkeep::{self, GAME_FILES};
use crate::contest::layout::{MAP_SCRIPT, VIEWER_PAGE, VIEWER_SCRIPT};
use crate::contest::{AnyRecord, Contest, Fixture, Store};
use crate::error::Error;
use crate::referee::files;
use crate::referee::output::OutputKind;
use crate::replay::{MapPart, Replay};
use crate::sync::lock;
use crate::text;
use crate::viewer::{self, ContestPage, Link};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

/// A `games` folder that is being written, from any number of threads.
pub struct GameFolder {
    path: PathBuf,
    /// The names of the files that belong in it.
    files: Mutex<HashSet<String>>,
    /// The pages' names, by game number.
    pages: Mutex<BTreeMap<usize, String>>,
}

/// The map of a round, which is packed when a page first needs it.
#[derive(Default)]
pub struct RoundMap(OnceLock<Result<Option<PackedMap>, Error>>);

struct PackedMap {
    part: MapPart,
    file_name: String,
}

/// Neighbours in the same round share its map, which is dropped with the last of them.
pub fn with_maps(
    fixtures: impl Iterator<Item = Fixture> + Send,
) -> impl Iterator<Item = (Fixture, Arc<RoundMap>)> + Send {
    let mut round = None;
    let mut map = Arc::default();
    fixtures.map(move |fixture| {
        if round.replace(fixture.round.number) != Some(fixture.round.number) {
            map = Arc::default();
        }
        (fixture, Arc::clone(&map))
    })
}

/// Reads the record of a game that is known to be sound. There is none if it was too long to keep.
pub fn stored_record(
    contest: &Contest,
    store: &Store,
    fixture: &Fixture,
) -> Result<Option<Box<dyn AnyRecord>>, Error> {
    let summary = store.summary(&contest.key(fixture), contest.kind())?;
    fixture.round.stage.learn_from(&summary);
    store.record(contest, fixture)
}

impl RoundMap {
    fn packed(&self, replay: &Replay) -> Result<Option<&PackedMap>, Error> {
        let named = |part: MapPart| PackedMap {
            file_name: addresses::map_script(&part.bytes),
            part,
        };
        let packed = self.0.get_or_init(|| Ok(replay.map_part()?.map(named)));
        packed.as_ref().map(Option::as_ref).map_err(Error::clone)
    }
}

impl GameFolder {
    /// Makes the folder inside a site or a packet, with `script` as its viewer.
    pub fn open(parent: &Path, script: &str) -> Result<Self, Error> {
        let path = parent.join(addresses::GAMES);
        files::make_folder(&path)?;
        upkeep::update(
            &path.join(addresses::VIEWER_SCRIPT),
            &VIEWER_SCRIPT,
            script.as_bytes(),
        )?;
        Ok(Self {
            path,
            files: Mutex::default(),
            pages: Mutex::default(),
        })
    }

    pub fn write_page(
        &self,
        contest: &Contest,
        fixture: &Fixture,
        map: &RoundMap,
        record: Box<dyn AnyRecord>,
        links: &[Link],
    ) -> Result<(), Error> {
        let replay = contest.replay(fixture, record);
        let map = map.packed(&replay)?;
        if let Some(map) = map {
            let script = || viewer::map_script(&map.part.bytes);
            self.write_once(&map.file_name, &MAP_SCRIPT, script)?;
        }
        let key = contest.key(fixture);
        let page = ContestPage {
            title: &text::one_line(&contest.describe(fixture)),
            links,
            command: &format!("minos rerun RESULTS {key}"),
            download_name: &format!("{key}.minos"),
            game_part: &replay.game_part(map.map(|map| &map.part))?,
            map_url: map.map(|map| map.file_name.as_str()),
            viewer_url: addresses::VIEWER_SCRIPT,
        };
        let name = format!("{}.html", addresses::game_stem(contest, fixture));
        self.write_once(&name, &VIEWER_PAGE, || page.html())?;
        lock(&self.pages).insert(fixture.number, name);
        Ok(())
    }

    /// A name stands for one content, so a second call with it does nothing.
    pub fn write_once(
        &self,
        name: &str,
        kind: &OutputKind,
        content: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        if !lock(&self.files).insert(name.to_owned()) {
            return Ok(());
        }
        upkeep::update(&self.path.join(name), kind, content().as_bytes())
    }

    /// Removes what earlier runs left, and gives the pages' names by game number.
    pub fn finish(self) -> Result<BTreeMap<usize, String>, Error> {
        upkeep::sweep(&self.path, GAME_FILES, &lock(&self.files))?;
        Ok(std::mem::take(&mut lock(&self.pages)))
    }
}
