//! Walks, in words and in tables.

use super::plan::{TimingPlan, TimingSettings, Told};
use super::walk::score;
use crate::contest::format::{Columns, GameRow, Presentation, Reader};
use crate::contest::statistics::rounded;
use crate::fuel;
use crate::setting::Settings;
use crate::text::counted;

pub const CSV_HEADINGS: Columns<&[&str]> = Columns {
    first: &[
        "entry",
        "map",
        "radius",
        "max_frequency",
        "outcome",
        "turns",
        "par",
        "score",
        "fuel",
    ],
    last: &["max_frequency_setting", "void"],
};

impl Presentation for TimingPlan {
    fn shown_rules(&self, reader: Reader) -> Vec<(&'static str, String)> {
        let of_staff = self.maps.iter().filter(|map| map.author.is_none());
        let mut maps: Vec<_> = of_staff.map(|map| map.name.clone()).collect();
        if reader == Reader::Entrant && !maps.is_empty() {
            maps = vec![counted(maps.len(), "secret map")];
        }
        let settings = self.settings.clone();
        let mut rules = TimingSettings { maps, ..settings }.shown();
        rules.retain(|(key, value)| match *key {
            "void" => reader == Reader::Staff,
            "team_maps" | "team_max_frequency" => value != "0",
            _ => true,
        });
        rules
    }

    fn round_name(&self, round: usize) -> String {
        self.map_name(round)
    }

    fn setting_name(&self, setting: usize) -> Option<String> {
        let radius = self.settings.radius[self.settings.radius_index(setting)];
        Some(match self.told(setting) {
            Told::Map => format!("radius {radius}"),
            told => format!("radius {radius}, L = {told}"),
        })
    }

    fn describe(&self, round: usize, setting: usize, names: &[&str]) -> String {
        let rules = self.rules(round, setting);
        format!(
            "{} on {}, radius {}, L = {}",
            names[0],
            self.map_name(round),
            rules.radius,
            rules.max_frequency
        )
    }

    fn csv_cells(&self, game: &GameRow) -> Columns<Vec<String>> {
        let rules = self.rules(game.round, game.setting);
        let summary = game.summary;
        Columns {
            first: vec![
                game.names[0].to_owned(),
                self.map_name(game.round),
                rules.radius.to_string(),
                rules.max_frequency.to_string(),
                summary.outcome.word.to_owned(),
                summary.turns.to_string(),
                summary.par.map(|par| par.to_string()).unwrap_or_default(),
                rounded(score(summary)).to_string(),
                summary.fuel[0].to_string(),
            ],
            last: vec![
                self.told(game.setting).to_string(),
                (!self.counts(game.round)).to_string(),
            ],
        }
    }

    fn list_cells(&self, game: &GameRow, _role: usize) -> Vec<String> {
        let rules = self.rules(game.round, game.setting);
        let summary = game.summary;
        vec![
            self.map_name(game.round),
            rules.radius.to_string(),
            rules.max_frequency.to_string(),
            summary.turns.to_string(),
            summary.par.map_or("–".into(), |par| par.to_string()),
            if self.counts(game.round) {
                format!("{:.3}", score(summary))
            } else {
                "void".into()
            },
            fuel::rounded(summary.fuel[0] as u64),
        ]
    }
}
