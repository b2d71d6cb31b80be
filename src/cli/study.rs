//! `--by-map` and `--vary`, which `bench` and `compare` share.

use super::practice::PracticeFlags;
use super::terminal::{self, DIM};
use crate::contest::study::{Study, StudyRow};
use crate::contest::{Candidate, Rulebook};
use crate::text;
use crate::timing::Variant;
use anyhow::{Result, ensure};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct StudyFlags {
    /// Add a row for each map and radius, with the turns lost in the search and in the approach
    #[arg(long)]
    pub by_map: bool,
    /// Also play each map file mirrored, turned, with its ends swapped and with other ends, and
    /// report those apart
    #[arg(long)]
    vary: bool,
}

/// What the flags asked for.
#[derive(Default)]
pub struct Findings {
    names: Vec<String>,
    rows: Vec<StudyRow>,
    by_map: bool,
    vary: bool,
}

impl StudyFlags {
    pub fn check(&self, rules: &Rulebook) -> Result<()> {
        let format = &rules.format;
        ensure!(
            !(self.by_map || self.vary) || format.map_rules().is_some(),
            "--by-map and --vary are for the Timing maze"
        );
        let has_file = (0..format.round_count()).any(|round| format.fixed_stage(round).is_some());
        ensure!(
            !self.vary || has_file,
            "--vary needs a map file; name some with --maze"
        );
        Ok(())
    }

    pub fn study(
        &self,
        rules: &Rulebook,
        strategies: &[Candidate],
        flags: &PracticeFlags,
        seed_count: u32,
    ) -> Result<Findings> {
        let Self { by_map, vary } = *self;
        if !by_map && !vary {
            return Ok(Findings::default());
        }
        let mut conditions = rules.conditions.clone();
        conditions
            .params
            .extend(strategies.iter().flat_map(|each| each.params.clone()));
        let walkers: Vec<_> = strategies.iter().map(|each| &each.player.runner).collect();
        let study = Study {
            format: &rules.format,
            conditions: &conditions,
            walkers: &walkers,
            first_seed: &flags.seed,
            seed_count,
            should_vary: vary,
        };
        let bar = terminal::progress(0, "rows");
        let rows = study.run(&flags.jobs.pool(), &terminal::growing(&bar))?;
        Ok(Findings {
            names: strategies.iter().map(|each| each.spec.clone()).collect(),
            rows,
            by_map,
            vary,
        })
    }
}

impl Findings {
    /// The name of each column of `--vary`, and a walker's mean score on the map files in it.
    fn varied(&self, walker: usize) -> impl Iterator<Item = (String, f64)> {
        [None]
            .into_iter()
            .chain(Variant::ALL.map(Some))
            .map(move |variant| {
                let is_wanted =
                    |row: &&StudyRow| row.walker == walker && row.is_file && row.variant == variant;
                let scores: Vec<_> = self
                    .rows
                    .iter()
                    .filter(is_wanted)
                    .map(|row| row.score)
                    .collect();
                let name = variant.map_or("given".to_owned(), |variant| variant.to_string());
                (name, scores.iter().sum::<f64>() / scores.len() as f64)
            })
    }

    pub fn add_to(&self, object: &mut Value) {
        let named = |walker: usize, mut row: Value| {
            row["walker"] = self.names[walker].as_str().into();
            row
        };
        if self.by_map {
            object["by_map"] = self
                .rows
                .iter()
                .map(|row| named(row.walker, json!(row)))
                .collect();
        }
        if self.vary {
            let row = |walker| named(walker, self.varied(walker).collect());
            object["varied"] = (0..self.names.len()).map(row).collect();
        }
    }

    pub fn show(&self) {
        let name = |walker: usize| text::shortened(&self.names[walker], 40);
        if self.by_map {
            let cells = |row: &StudyRow| {
                let variant = row
                    .variant
                    .map(|variant| format!(", {variant}"))
                    .unwrap_or_default();
                vec![
                    format!("{}{variant}", row.map),
                    row.setting.clone().unwrap_or_default(),
                    name(row.walker),
                    format!("{:.3}", row.score),
                    format!("{}/{}", row.arrived, row.games),
                    format!("{:.0}", row.par),
                    format!("+{:.0}", row.search),
                    format!("+{:.0}", row.approach),
                    text::percentage(row.seen),
                ]
            };
            let headings = [
                "Map",
                "Setting",
                "Walker",
                ">Score",
                ">Arrived",
                ">Par",
                ">Search",
                ">Approach",
                ">Seen",
            ];
            say!("");
            terminal::say_table(&headings, self.rows.iter().map(cells));
            say!(
                "{DIM}The turns lost until the target was first seen, those lost after, and how much of the maze had been seen by then.{DIM:#}"
            );
        }
        if self.vary {
            let cells = |walker| {
                [name(walker)]
                    .into_iter()
                    .chain(self.varied(walker).map(|(_, score)| format!("{score:.3}")))
                    .collect()
            };
            say!("");
            terminal::say_table(
                &[
                    "Walker",
                    ">As given",
                    ">Mirrored",
                    ">Turned",
                    ">Swapped",
                    ">Other ends",
                ],
                (0..self.names.len()).map(cells),
            );
            say!(
                "{DIM}Mean scores on the map files. To watch one game, add --variant to `minos run`.{DIM:#}"
            );
        }
    }
}
