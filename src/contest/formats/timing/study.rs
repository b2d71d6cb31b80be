//! How walkers fare on each map of some rules, and on variants of those maps.

use crate::api::Plugin;
use crate::contest::conditions::Conditions;
use crate::contest::format::Format;
use crate::error::Error;
use crate::referee::rematch::ReadyGame;
use crate::referee::{Pool, TimingGame, Worker};
use crate::seed;
use crate::timing::{Outcome, Split, Variant};
use serde::Serialize;
use std::sync::Arc;

const RANDOM_MAPS: &str = "random maps";

pub struct Study<'a> {
    pub format: &'a Arc<dyn Format>,
    pub conditions: &'a Conditions,
    pub walkers: &'a [&'a Plugin],
    pub first_seed: &'a str,
    /// The maps share these, and each gets at least one.
    pub seed_count: u32,
    pub should_vary: bool,
}

/// One walker's games on one map at one setting. All the random maps share a row, and its figures
/// are means.
#[derive(Serialize)]
pub struct StudyRow {
    #[serde(skip)]
    pub walker: usize,
    pub map: String,
    #[serde(skip)]
    pub is_file: bool,
    pub variant: Option<Variant>,
    pub setting: Option<String>,
    pub games: usize,
    pub arrived: usize,
    pub score: f64,
    pub par: f64,
    pub search: f64,
    pub approach: f64,
    pub seen: f64,
}

struct Played {
    has_arrived: bool,
    score: f64,
    /// With par. There is none if an arrival is too late to count.
    split: Option<(u64, Split)>,
}

impl Study<'_> {
    /// `progress` is told how many rows there are, and how many more are done.
    pub fn run(&self, pool: &Pool, progress: &dyn Fn(u64, u64)) -> Result<Vec<StudyRow>, Error> {
        let format = self.format;
        let (files, random): (Vec<_>, Vec<_>) =
            (0..format.round_count()).partition(|&round| format.fixed_stage(round).is_some());
        let variants = Variant::ALL
            .map(Some)
            .into_iter()
            .filter(|_| self.should_vary);
        let variants = Vec::from_iter([None].into_iter().chain(variants));
        let of_files = files.iter().flat_map(|round| {
            variants
                .iter()
                .map(move |&variant| (std::slice::from_ref(round), variant))
        });
        let stages = of_files.chain((!random.is_empty()).then_some((&random[..], None)));
        let mut rows = Vec::new();
        for (rounds, variant) in stages {
            for setting in 0..format.setting_count() {
                rows.extend(
                    (0..self.walkers.len()).map(|walker| (rounds, variant, setting, walker)),
                );
            }
        }
        let total = rows.len() as u64;
        let play_row = |worker: &mut Worker, (rounds, variant, setting, walker)| {
            self.row(rounds, variant, setting, walker, worker)
        };
        pool.map_all(rows.into_iter(), play_row, &|more| progress(total, more))
    }

    fn row(
        &self,
        rounds: &[usize],
        variant: Option<Variant>,
        setting: usize,
        walker: usize,
        worker: &mut Worker,
    ) -> Result<StudyRow, Error> {
        let format = self.format;
        let is_file = format.fixed_stage(rounds[0]).is_some();
        // Seeds take the maps in turn, as they do in `minos bench`.
        let turns = (0..self.seed_count.max(rounds[0] as u32 + 1))
            .map(|index| (index, index as usize % format.round_count()));
        let mut games = Vec::new();
        for (index, round) in turns.filter(|(_, round)| rounds.contains(round)) {
            let stage = format
                .clone()
                .stage(round, &seed::nth(self.first_seed, index));
            let ReadyGame::Timing(mut game) =
                stage.game(setting, self.conditions, &[self.walkers[walker]])
            else {
                return Err(Error::new("only the Timing maze has maps"));
            };
            if let Some(variant) = variant {
                game.maze = game.maze.varied(variant, self.first_seed).into();
            }
            games.push(play(&game, worker)?);
            if is_file && !worker.last_job_used_seed() {
                break;
            }
        }
        let splits: Vec<_> = games.iter().filter_map(|game| game.split).collect();
        let mean = |part: fn(u64, Split) -> f64| {
            splits
                .iter()
                .map(|&(par, split)| part(par, split))
                .sum::<f64>()
                / splits.len() as f64
        };
        Ok(StudyRow {
            walker,
            map: if is_file {
                format.round_name(rounds[0])
            } else {
                RANDOM_MAPS.to_owned()
            },
            is_file,
            variant,
            setting: format.setting_name(setting),
            games: games.len(),
            arrived: games.iter().filter(|game| game.has_arrived).count(),
            score: games.iter().map(|game| game.score).sum::<f64>() / games.len() as f64,
            par: mean(|par, _| par as f64),
            search: mean(|_, split| split.search as f64),
            approach: mean(|_, split| split.approach as f64),
            seen: mean(|_, split| split.seen),
        })
    }
}

fn play(game: &TimingGame, worker: &mut Worker) -> Result<Played, Error> {
    let (record, _) = worker.run(game)?;
    let (par, has_arrived) = (game.maze.par(), record.outcome == Outcome::Reached);
    Ok(Played {
        has_arrived,
        score: par
            .filter(|_| has_arrived)
            .map_or(0.0, |par| par as f64 / f64::from(record.turns())),
        split: par.zip(Split::of(&game.maze, game.rules.radius, &record)),
    })
}
