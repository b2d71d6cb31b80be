//! The `[timing]` table while it is being written, when it still matters which keys were given.

use super::maps::{self, MapFile};
use super::plan::{DEFAULT_RANDOM_MAPS, TimingPlan, TimingSettings, Told};
use crate::contest::edition::Edition;
use crate::error::Error;
use crate::referee::builtin;
use crate::referee::patterns::identity;
use crate::setting::Settings;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct TimingDraft {
    settings: TimingSettings,
    /// The keys that were given, each with the folder that its paths are relative to.
    given: HashMap<&'static str, PathBuf>,
}

impl TimingDraft {
    pub fn set_key(&mut self, key: &str, words: &[String], folder: &Path) -> Result<(), String> {
        let setting = TimingSettings::setting(key).ok_or("there is no such key")?;
        self.given.insert(setting.name.key, folder.to_owned());
        setting.set(&mut self.settings, words)
    }

    fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.given.contains_key(key))
    }

    /// Puts random maps in place of those that cannot be found, and gives the reason if it does.
    pub fn drop_missing_maps(&mut self) -> Option<Error> {
        self.settings.void.clear();
        if self.settings.team_maps > 0
            && self
                .plan(Edition::NEWEST)
                .is_ok_and(|plan| plan.map_count() == 0)
        {
            self.given.insert("random_maps", PathBuf::new());
            self.settings.random_maps = DEFAULT_RANDOM_MAPS;
            return Some(Error::new("the entries bring its maps"));
        }
        let missing = maps::find(&self.settings.maps, self.given.get("maps")?).err()?;
        self.given.remove("maps");
        self.given.insert("random_maps", PathBuf::new());
        self.settings.random_maps = DEFAULT_RANDOM_MAPS;
        Some(missing)
    }

    pub fn plan(&self, edition: Edition) -> Result<TimingPlan, Error> {
        let mut settings = self.settings.clone();
        let takes_team_maps = settings.team_maps > 0;
        if settings.team_max_frequency > 0 && !takes_team_maps {
            return Err(Error::new("team_max_frequency is set, but team_maps is 0"));
        }
        let speaks_of_random_maps = self.has_any(&["random_maps", "random_max_frequency"])
            || self.has_any(&["size"]) && !takes_team_maps;
        let (patterns, folder) = match self.given.get("maps") {
            Some(folder) => (settings.maps.clone(), folder.as_path()),
            None if speaks_of_random_maps || takes_team_maps => (Vec::new(), Path::new("")),
            None => (
                builtin::MAPS.iter().map(|map| map.name.into()).collect(),
                Path::new(""),
            ),
        };
        if (self.has_any(&["maps"]) || takes_team_maps) && !speaks_of_random_maps {
            settings.random_maps = 0;
        }
        let (maps, files) = maps::read(&patterns, folder, edition)?;
        let mut plan = TimingPlan::new(settings, maps, files);
        self.name_void_maps(&mut plan);
        check_what_is_told(&plan)?;
        plan.check()?;
        Ok(plan)
    }

    /// Turns the paths of void maps into their names, since either may be given.
    fn name_void_maps(&self, plan: &mut TimingPlan) {
        let Some(folder) = self.given.get("void") else {
            return;
        };
        for void in &mut plan.settings.void {
            let path = identity(&folder.join(&void));
            let is_meant = |file: &MapFile| identity(&file.path) == path;
            if let Some(index) = plan.files.iter().position(is_meant) {
                void.clone_from(&plan.maps[index].name);
            }
        }
        plan.settings.void.sort();
        plan.settings.void.dedup();
    }
}

/// A plan like the final's, on other maps.
pub fn ladder_of(
    final_plan: &TimingPlan,
    random_maps: u32,
    specs: &[String],
    folder: &Path,
    shares_maps: bool,
) -> Result<TimingPlan, Error> {
    let (maps, files) = maps::read(specs, folder, Edition::NEWEST)?;
    for (map, file) in maps.iter().zip(&files) {
        // Everyone has the built-in maps, so a ladder gives nothing away by using one.
        let is_built_in = file.path.to_str().and_then(builtin::map).is_some();
        if !is_built_in
            && !shares_maps
            && final_plan.maps.iter().any(|secret| secret.hash == map.hash)
        {
            let cause = "this is one of the final's maps, which the ladder would give away; `share_maps = true` allows that";
            return Err(Error::in_file(&file.path, cause));
        }
    }
    let settings = TimingSettings {
        random_maps,
        team_maps: 0,
        team_max_frequency: 0,
        void: Vec::new(),
        ..final_plan.settings.clone()
    };
    let plan = TimingPlan::new(settings, maps, files);
    check_what_is_told(&plan)?;
    plan.check()?;
    Ok(plan)
}

/// Checks that no walker would be told an L that a door of its map is above.
fn check_what_is_told(plan: &TimingPlan) -> Result<(), Error> {
    let settings = &plan.settings;
    // The list is sorted, so its first number is its least.
    let is_number = |told: &&Told| matches!(told, Told::Number(_));
    let Some(&Told::Number(least)) = settings.max_frequency.iter().find(is_number) else {
        return Ok(());
    };
    for map in &plan.files {
        let too_low = |error| {
            Error::in_file(
                &map.path,
                format!("{error}, which max_frequency would tell walkers"),
            )
        };
        map.maze.check_periods(least).map_err(too_low)?;
    }
    match settings.random_max_frequency.last() {
        Some(&drawn) if least < drawn && settings.random_maps > 0 => Err(Error::new(format!(
            "max_frequency {least} is below random_max_frequency {drawn}"
        ))),
        _ => Ok(()),
    }
}
