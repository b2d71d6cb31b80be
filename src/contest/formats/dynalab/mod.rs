//! Dynalab as a contest: every runner enters every rival's labyrinth, on every seed.

mod labyrinth;
mod plan;
mod presentation;
mod ranking;
mod sparring;

use crate::api::Language;
use crate::catalog::Catalog;
use crate::contest::edition::Edition;
use crate::contest::format::{Format, FormatDraft, GameKind, RoleName, Stage};
use crate::contest::frozen;
use crate::contest::measures::{Ranking, Sheet, Working};
use crate::contest::sparring::{Sparring, SparringOptions};
use crate::contest::statistics::Better;
use crate::contest::summary::Summary;
use crate::dynalab::{self, OnMiss, Rules, Scoring};
use crate::error::Error;
use crate::referee::Pool;
use plan::DynalabPlan;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

pub static KIND: GameKind = GameKind {
    name: "dynalab",
    title: "Dynalab",
    roles: &[
        RoleName {
            name: "runner",
            function: "step",
            list_title: "As runner",
            list_headings: &["Keeper", "Round", "Time", "Fuel"],
        },
        RoleName {
            name: "keeper",
            function: "transform",
            list_title: "As keeper",
            list_headings: &["Runner", "Round", "Time", "Fuel"],
        },
    ],
    outcomes: &labyrinth::OUTCOMES,
    rounds: "seeds",
    opponent: "rival",
    better_mark: Better::Lower,
    csv_headings: presentation::CSV_HEADINGS,
    result_heading: "Time",
    settings: DynalabPlan::all_names,
    catalog: Catalog::of::<dynalab::RunnerOrKeeper>,
    starters: &[
        (
            Language::Lua,
            include_str!("../../../../scripts/kits/lua/dynalab.lua"),
        ),
        (
            Language::Rhai,
            include_str!("../../../../scripts/kits/rhai/dynalab.rhai"),
        ),
        (
            Language::Python,
            include_str!("../../../../scripts/kits/python/dynalab.py"),
        ),
    ],
    answers_by_returning: false,
    draft: || Box::new(DynalabPlan::default()),
    restore: |stored, _| {
        DynalabPlan::deserialize(stored)
            .map_err(Error::new)?
            .finish(Edition::NEWEST)
    },
};

impl FormatDraft for DynalabPlan {
    fn set(&mut self, key: &str, words: &[String], _: &Path) -> Result<(), String> {
        self.set_key(key, words)
    }

    fn finish(&self, _: Edition) -> Result<Arc<dyn Format>, Error> {
        self.rules.check()?;
        if self.seeds == 0 {
            return Err(Error::new("seeds is out of range"));
        }
        Ok(Arc::new(self.clone()))
    }
}

impl Format for DynalabPlan {
    fn kind(&self) -> &'static GameKind {
        &KIND
    }

    fn round_count(&self) -> usize {
        self.seeds as usize
    }

    fn setting_count(&self) -> usize {
        1
    }

    fn last_turn(&self) -> u32 {
        self.rules.max_turns
    }

    fn ending_on(&self, turn: u32) -> Arc<dyn Format> {
        let mut plan = self.clone();
        plan.rules.max_turns = turn;
        Arc::new(plan)
    }

    fn for_ladder(
        &self,
        rounds: u32,
        maps: &[String],
        _: &Path,
        _: bool,
    ) -> Result<Arc<dyn Format>, Error> {
        if !maps.is_empty() {
            return Err(Error::new("Dynalab has no maps"));
        }
        let plan = Self {
            seeds: rounds,
            ..self.clone()
        };
        plan.finish(Edition::NEWEST)
    }

    fn stage(self: Arc<Self>, _round: usize, seed: &str) -> Box<dyn Stage> {
        Box::new(labyrinth::SeedStage::new(&self.rules, seed))
    }

    /// The seed reaches a labyrinth only through its players.
    fn fixed_stage(&self, _round: usize) -> Option<&str> {
        Some("")
    }

    fn time(&self, summary: &Summary) -> f64 {
        summary.time.unwrap_or_default()
    }

    fn mark(&self, summary: &Summary) -> u32 {
        labyrinth::half_turns(summary)
    }

    fn workings(&self, sheet: &Sheet, entry: usize) -> Vec<Working> {
        ranking::workings(sheet, entry)
    }

    fn rank(&self, sheet: &Sheet) -> Ranking {
        ranking::rank(&self.rules, sheet)
    }

    fn sparring(
        self: Arc<Self>,
        options: SparringOptions,
        pool: &Pool,
    ) -> Result<Box<dyn Sparring>, Error> {
        Ok(Box::new(sparring::Duels::new(&self.rules, options, pool)?))
    }

    fn longest_record(&self, turns: u32) -> u64 {
        // In a turn, each cell may be changed, and may be a step of the route.
        let cells = u64::from(self.rules.size).pow(self.rules.dimensions);
        let route = self.rules.longest_route() as u64;
        (u64::from(turns) + 1) * (7 * cells + 3 * route + 300)
    }

    fn stored(&self) -> Value {
        json!(self)
    }

    fn committed(&self) -> String {
        let rules = frozen::object(frozen_rules(&self.rules));
        frozen::object([("rules", rules), ("seeds", self.seeds.to_string())])
    }

    fn round_label(&self, round: usize) -> String {
        format!("labyrinths {}", round + 1)
    }

    fn key_of_rules(&self) -> String {
        // Scoring changes no game.
        frozen::sorted_object(frozen_rules(&Rules {
            scoring: Scoring::Race,
            ..self.rules.clone()
        }))
    }

    fn key_of_game(&self, round: usize, _setting: usize) -> (usize, Option<String>) {
        (round + 1, None)
    }
}

fn frozen_rules(rules: &Rules) -> Vec<(&'static str, String)> {
    // Naming every field makes the compiler ask what a new one does to commitments.
    let Rules {
        size,
        dimensions,
        initial_walls,
        changes_per_turn,
        change_stock,
        order,
        stride,
        keeper_may,
        helpers,
        runner_memory,
        max_turns,
        scoring,
        on_miss,
    } = rules;
    let mut fields = vec![
        ("size", size.to_string()),
        ("dimensions", dimensions.to_string()),
        ("initial_walls", frozen::amount(*initial_walls)),
        ("changes_per_turn", frozen::amount(*changes_per_turn)),
        ("change_stock", frozen::amount(*change_stock)),
        ("order", frozen::text(order)),
        ("stride", frozen::amount(*stride)),
        (
            "keeper_may",
            frozen::list(keeper_may.iter().map(frozen::text)),
        ),
        ("helpers", helpers.to_string()),
        ("runner_memory", runner_memory.to_string()),
        ("max_turns", max_turns.to_string()),
        ("scoring", frozen::text(scoring)),
    ];
    if *on_miss != OnMiss::Stay {
        fields.push(("on_miss", frozen::text(on_miss)));
    }
    fields
}
