//! Labyrinths, in words and in tables.

use super::labyrinth::{KEEPER, RUNNER};
use super::plan::DynalabPlan;
use crate::contest::format::{Columns, GameRow, Presentation, Reader};
use crate::fuel;
use crate::setting::Settings;

pub const CSV_HEADINGS: Columns<&[&str]> = Columns {
    first: &[
        "runner",
        "keeper",
        "round",
        "outcome",
        "turns",
        "time",
        "runner_fuel",
        "keeper_fuel",
    ],
    last: &[],
};

impl Presentation for DynalabPlan {
    fn shown_rules(&self, _: Reader) -> Vec<(&'static str, String)> {
        [self.rules.shown(), self.shown()].concat()
    }

    fn round_name(&self, round: usize) -> String {
        format!("round {}", round + 1)
    }

    fn describe(&self, round: usize, _setting: usize, names: &[&str]) -> String {
        format!(
            "{} in {}'s labyrinth, {}",
            names[RUNNER],
            names[KEEPER],
            self.round_name(round)
        )
    }

    fn csv_cells(&self, game: &GameRow) -> Columns<Vec<String>> {
        let summary = game.summary;
        Columns {
            first: vec![
                game.names[RUNNER].to_owned(),
                game.names[KEEPER].to_owned(),
                (game.round + 1).to_string(),
                summary.outcome.word.to_owned(),
                summary.turns.to_string(),
                summary.time.unwrap_or_default().to_string(),
                summary.fuel[RUNNER].to_string(),
                summary.fuel[KEEPER].to_string(),
            ],
            last: Vec::new(),
        }
    }

    fn list_cells(&self, game: &GameRow, role: usize) -> Vec<String> {
        let rival = if role == RUNNER { KEEPER } else { RUNNER };
        vec![
            game.names[rival].to_owned(),
            (game.round + 1).to_string(),
            game.summary.time.unwrap_or_default().to_string(),
            fuel::rounded(game.summary.fuel[role] as u64),
        ]
    }
}
