//! The mean of par over turns: overall, and by map, radius and L.

use super::map_scores::Scores;
use super::plan::{MapSource, TimingPlan};
use crate::contest::edition::Edition;
use crate::contest::measures::{Grid, Measure, Ranking, Sheet};
use crate::contest::statistics::{self, Better, SCORE_UNITS};
use std::collections::HashMap;

/// With more random maps than this, those of one L share a column.
const MOST_RANDOM_COLUMNS: usize = 40;

pub fn rank(plan: &TimingPlan, sheet: &Sheet) -> Ranking {
    if plan.settings.team_maps == 0 {
        return rank_by_marks(plan, sheet);
    }
    let counted = Sheet {
        names: sheet.names.clone(),
        marks: &Scores::new(plan, sheet).counted_marks(),
        ..*sheet
    };
    Ranking {
        explanation: "The score is the mean of par over turns, with 0 for not arriving: 1 is perfect. A \
            walker's game on its own map counts as its rivals' mean there, plus its usual margin over them.",
        ..rank_by_marks(plan, &counted)
    }
}

fn rank_by_marks(plan: &TimingPlan, sheet: &Sheet) -> Ranking {
    let rounds: Vec<_> = (0..plan.map_count())
        .filter(|&round| plan.counts(round))
        .collect();
    let per_round = sheet.numbering.games_per_round();
    let marks = rounds
        .iter()
        .flat_map(|round| &sheet.marks[round * per_round..][..per_round]);
    let scores: Vec<_> = marks.map(|mark| mark.value).collect();
    let figures = statistics::mean_scores(&scores, rounds.len(), plan.settings.count());
    let score = Measure {
        key: "score",
        title: "Score",
        meaning: "Par over your turns, or 0 if you do not arrive, averaged over the games. 1 is perfect.",
        decides: true,
        decimals: 3,
        better: Better::Higher,
        since: Edition::First,
        figures: figures.into_iter().map(Some).collect(),
    };

    let settings = &plan.settings;
    let (maps, map_columns) = map_columns(plan, &rounds);
    let means =
        |count, column_of: &dyn Fn(usize, usize) -> usize| means(sheet, &rounds, count, column_of);
    let grids = vec![
        Grid {
            key: "by_map",
            title: "By map",
            caption: "Random maps are named by their L and their number.",
            rows: means(maps.len(), &|round, _| map_columns[&round]),
            is_redundant: false,
            ..grid_of_scores(&maps)
        },
        Grid {
            key: "by_radius",
            title: "By radius",
            caption: "How far the drone sees.",
            rows: means(settings.radius.len(), &|_, setting| {
                settings.radius_index(setting)
            }),
            ..grid_of_scores(&settings.radius)
        },
        Grid {
            key: "by_max_frequency",
            title: "By L",
            caption: "The largest period that walkers are told of.",
            rows: means(settings.max_frequency.len(), &|_, setting| {
                settings.told_index(setting)
            }),
            ..grid_of_scores(&settings.max_frequency)
        },
    ];
    Ranking {
        measures: vec![score],
        grids,
        scoring: None,
        explanation: "The score is the mean of par over turns, with 0 for not arriving: 1 is perfect.",
    }
}

fn grid_of_scores(columns: &[impl ToString]) -> Grid {
    Grid {
        key: "",
        title: "",
        caption: "",
        decimals: 2,
        scale: [0.0, 1.0],
        columns: columns.iter().map(ToString::to_string).collect(),
        is_redundant: columns.len() == 1,
        rows: Vec::new(),
        races: None,
    }
}

/// The names of the columns, and the column of each round.
fn map_columns(plan: &TimingPlan, rounds: &[usize]) -> (Vec<String>, HashMap<usize, usize>) {
    let is_pooled = plan.map_count() - plan.maps.len() > MOST_RANDOM_COLUMNS;
    let mut names = Vec::new();
    let mut pools = HashMap::new();
    let mut columns = HashMap::new();
    for &round in rounds {
        let mut add = |name| {
            names.push(name);
            names.len() - 1
        };
        let column = match plan.source(round) {
            MapSource::Random { max_frequency, .. } if is_pooled => *pools
                .entry(max_frequency)
                .or_insert_with(|| add(format!("random/{max_frequency}"))),
            _ => add(plan.map_name(round)),
        };
        columns.insert(round, column);
    }
    (names, columns)
}

/// Each entry's mean score in each column. `column_of` takes a round and a setting.
fn means(
    sheet: &Sheet,
    rounds: &[usize],
    columns: usize,
    column_of: &dyn Fn(usize, usize) -> usize,
) -> Vec<Vec<Option<f64>>> {
    let row = |entry: usize| {
        let mut sums = vec![0u64; columns];
        let mut counts = vec![0u32; columns];
        for &round in rounds {
            for setting in 0..sheet.numbering.settings {
                let column = column_of(round, setting);
                let number = sheet.numbering.number(round, &[entry], setting);
                sums[column] += u64::from(sheet.marks[number].value);
                counts[column] += 1;
            }
        }
        let mean = |(sum, count): (u64, u32)| Some(sum as f64 / SCORE_UNITS / f64::from(count));
        sums.into_iter().zip(counts).map(mean).collect()
    };
    (0..sheet.names.len()).map(row).collect()
}
