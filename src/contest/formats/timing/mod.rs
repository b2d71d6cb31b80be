//! The Timing maze as a contest: every entry walks every map, at every radius and every L.

mod draft;
pub mod hunt;
pub mod map_check;
mod map_scores;
mod maps;
mod plan;
mod presentation;
mod ranking;
mod sparring;
pub mod study;
mod team_maps;
mod walk;
pub mod workshop;

use crate::api::Language;
use crate::catalog::Catalog;
use crate::contest::edition::Edition;
use crate::contest::format::{Format, FormatDraft, GameKind, MapRules, RoleName, Stage};
use crate::contest::frozen;
use crate::contest::measures::{Ranking, Sheet};
use crate::contest::sparring::{Sparring, SparringOptions};
use crate::contest::statistics::{self, Better};
use crate::contest::summary::Summary;
use crate::error::Error;
use crate::referee::Pool;
use crate::setting::Settings;
use crate::timing::Walker;
use draft::TimingDraft;
use plan::{MapSource, TimingPlan, TimingSettings, Told};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

pub static KIND: GameKind = GameKind {
    name: "timing",
    title: "Timing maze",
    roles: &[RoleName {
        name: "walker",
        function: "step",
        list_title: "Games",
        list_headings: &["Map", "Radius", "L", "Turns", "Par", "Score", "Fuel"],
    }],
    outcomes: &walk::OUTCOMES,
    rounds: "maps",
    opponent: "map",
    better_mark: Better::Higher,
    csv_headings: presentation::CSV_HEADINGS,
    result_heading: "Score",
    settings: || TimingSettings::names().collect(),
    catalog: Catalog::of::<Walker>,
    starters: &[
        (
            Language::Lua,
            include_str!("../../../../scripts/kits/lua/timing.lua"),
        ),
        (
            Language::Rhai,
            include_str!("../../../../scripts/kits/rhai/timing.rhai"),
        ),
        (
            Language::Python,
            include_str!("../../../../scripts/kits/python/timing.py"),
        ),
    ],
    answers_by_returning: true,
    draft: || Box::new(TimingDraft::default()),
    restore: |stored, attachment| Ok(Arc::new(TimingPlan::restore(stored, attachment)?)),
};

impl FormatDraft for TimingDraft {
    fn set(&mut self, key: &str, words: &[String], folder: &Path) -> Result<(), String> {
        self.set_key(key, words, folder)
    }

    fn do_without_missing_files(&mut self) -> Option<String> {
        let missing = self.drop_missing_maps()?;
        Some(format!(
            "{missing}, so random maps take the place of the contest's own"
        ))
    }

    fn finish(&self, edition: Edition) -> Result<Arc<dyn Format>, Error> {
        Ok(Arc::new(self.plan(edition)?))
    }
}

impl Format for TimingPlan {
    fn kind(&self) -> &'static GameKind {
        &KIND
    }

    fn round_count(&self) -> usize {
        self.map_count()
    }

    fn setting_count(&self) -> usize {
        self.settings.count()
    }

    fn last_turn(&self) -> u32 {
        self.settings.max_turns
    }

    fn private_files(&self) -> Vec<&Path> {
        let paths = self.files.iter().map(|file| file.path.as_path());
        // A built-in map has a name and no file.
        paths
            .filter(|path| path.is_dir() || path.ancestors().any(Path::is_file))
            .collect()
    }

    fn ending_on(&self, turn: u32) -> Arc<dyn Format> {
        let mut plan = self.clone();
        plan.settings.max_turns = turn;
        Arc::new(plan)
    }

    fn for_ladder(
        &self,
        rounds: u32,
        maps: &[String],
        folder: &Path,
        shares_maps: bool,
    ) -> Result<Arc<dyn Format>, Error> {
        Ok(Arc::new(draft::ladder_of(
            self,
            rounds,
            maps,
            folder,
            shares_maps,
        )?))
    }

    fn stage(self: Arc<Self>, round: usize, seed: &str) -> Box<dyn Stage> {
        Box::new(walk::MapStage::new(self, round, seed))
    }

    fn fixed_stage(&self, round: usize) -> Option<&str> {
        self.maps.get(round).map(|map| map.hash.as_str())
    }

    fn time(&self, summary: &Summary) -> f64 {
        f64::from(if summary.arrived() {
            summary.turns
        } else {
            self.settings.max_turns + 1
        })
    }

    fn score(&self, summary: &Summary) -> Option<f64> {
        Some(walk::score(summary))
    }

    fn mark(&self, summary: &Summary) -> u32 {
        statistics::score_units(walk::score(summary))
    }

    fn rank(&self, sheet: &Sheet) -> Ranking {
        ranking::rank(self, sheet)
    }

    fn map_rules(&self) -> Option<&dyn MapRules> {
        Some(self)
    }

    fn is_void(&self, round: usize) -> bool {
        !self.counts(round)
    }

    fn warnings(&self) -> Vec<String> {
        self.maps_out_of_reach()
    }

    fn sparring(self: Arc<Self>, _: SparringOptions, _: &Pool) -> Result<Box<dyn Sparring>, Error> {
        Ok(Box::new(sparring::Walks(self)))
    }

    fn longest_record(&self, turns: u32) -> u64 {
        // A turn is a letter, and a count of fuel.
        u64::from(turns) * 22
    }

    fn stored(&self) -> Value {
        json!(self)
    }

    fn attachments(&self) -> Result<Vec<Vec<u8>>, Error> {
        let played = self.files.iter().map(|file| &file.maze);
        let mazes = played.chain(self.left_out.iter().flat_map(|map| &map.maze));
        mazes
            .map(|maze| serde_json::to_vec(maze).map_err(Error::new))
            .collect()
    }

    fn committed(&self) -> String {
        // Naming every field makes the compiler ask what a new one does to commitments.
        let TimingSettings {
            maps: _,
            random_maps,
            size,
            random_max_frequency,
            radius,
            max_frequency,
            max_turns,
            helpers,
            team_maps,
            team_max_frequency,
            void: _,
        } = &self.settings;
        let told = max_frequency.iter().map(|told| match told {
            Told::Number(number) => number.to_string(),
            word => frozen::text(word),
        });
        let always = [
            ("maps", maps::committed(&self.maps)),
            ("random_maps", random_maps.to_string()),
            ("size", frozen::text(size)),
            ("random_max_frequency", frozen::list(random_max_frequency)),
            ("radius", frozen::list(radius)),
            ("max_frequency", frozen::list(told)),
            ("max_turns", max_turns.to_string()),
            ("helpers", helpers.to_string()),
        ];
        let when_set = [
            ("team_maps", team_maps),
            ("team_max_frequency", team_max_frequency),
        ];
        let set = when_set.into_iter().filter(|(_, number)| **number > 0);
        frozen::object(
            always
                .into_iter()
                .chain(set.map(|(key, number)| (key, number.to_string()))),
        )
    }

    fn round_label(&self, round: usize) -> String {
        match self.source(round) {
            MapSource::File(index) => format!("map {}", self.maps[index].hash),
            MapSource::Random {
                max_frequency,
                number,
            } => format!("random {max_frequency} {number}"),
        }
    }

    fn key_of_rules(&self) -> String {
        format!("[{},{}]", self.settings.max_turns, self.settings.helpers)
    }

    fn key_of_game(&self, round: usize, setting: usize) -> (usize, Option<String>) {
        let (number, map) = match self.source(round) {
            MapSource::File(index) => (0, self.maps[index].hash.clone()),
            MapSource::Random {
                max_frequency,
                number,
            } => (number, format!("{} {max_frequency}", self.settings.size)),
        };
        let rules = self.rules(round, setting);
        (
            number,
            Some(format!("{map} {} {}", rules.radius, rules.max_frequency)),
        )
    }
}
